"""Rule-based classification of a note's group and phase. rules.yaml lists the keywords."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from trainer.tll.clauses import Clause, split_clauses
from trainer.tll.glossary_files import GlossaryFile, KeywordType, split_entries
from trainer.tll.phases import infer_phase
from trainer.tll.subjects import (
    CLEARED,
    GROUP_BY_KEYWORD_TYPE,
    Subject,
    find_incidental_mentions,
    find_subjects,
    infer_group,
)
from trainer.tll.taxonomy import Group, Phase

FUNCTION_WORD_TYPES = {KeywordType.LOCATION, KeywordType.PROXIMITY, KeywordType.INDICATION}
TOPIC_TYPES = {*GROUP_BY_KEYWORD_TYPE, KeywordType.MACHINE, KeywordType.ALL_CLEAR}


@dataclass(frozen=True, slots=True)
class RuleResult:
    """The rules' prediction, and the intermediate features that the lexical classifier uses."""

    group: Group
    phase: Phase
    reason: str
    mentions_stiction: bool
    tagged_tokens: list[tuple[str, KeywordType | None]]
    features: list[str]
    terms: list[str]  # the note's keywords, without function words
    topic_terms: list[str]  # the terms that name equipment or a symptom, not a state or work
    first_instrument: str | None
    masked_text: str  # the note with placeholders for incidental and cleared components
    is_site_keyword_match: bool  # a site keyword gave `group`, which then overrides the classifiers


class Rules:
    def __init__(self, files: Sequence[GlossaryFile]) -> None:
        self._keyword_types = {
            phrase: keyword_type
            for file in files
            for keyword_type, entries in file.cues.items()
            for phrase in split_entries(entries)
        }
        self._site_keywords = {
            phrase
            for file in files[1:]  # files[0] is rules.yaml
            for entries in file.cues.values()
            for phrase in split_entries(entries)
        }
        self._stiction_phrases = [
            f" {phrase} " for file in files for phrase in split_entries(file.stiction)
        ]

    def apply(self, normalized_text: str) -> RuleResult:
        """Classify a note after glossary substitution."""
        tokens = normalized_text.split()
        clauses = split_clauses(tokens, self._keyword_types)
        subjects = find_subjects(clauses)
        group, group_reason = infer_group(subjects)
        phase, phase_reason = infer_phase(clauses)
        mentions = [mention for clause in clauses for mention in clause.mentions]
        type_by_index = {
            index: mention.keyword_type
            for mention in mentions
            for index in range(mention.start, mention.end)
        }
        masked_text = _build_masked_text(tokens, clauses, subjects)
        return RuleResult(
            group=group,
            phase=phase,
            reason=f"{group_reason}; {phase_reason}",
            mentions_stiction=any(
                phrase in f" {masked_text} " for phrase in self._stiction_phrases
            ),
            tagged_tokens=[(token, type_by_index.get(index)) for index, token in enumerate(tokens)],
            features=_build_features(group, phase, clauses, subjects),
            terms=[
                mention.phrase
                for mention in mentions
                if mention.keyword_type not in FUNCTION_WORD_TYPES
            ],
            topic_terms=[
                mention.phrase for mention in mentions if mention.keyword_type in TOPIC_TYPES
            ],
            first_instrument=next(
                (item.phrase for item in mentions if item.keyword_type is KeywordType.SENSOR), None
            ),
            masked_text=masked_text,
            is_site_keyword_match=any(
                subject.group == group and subject.mention.phrase in self._site_keywords
                for subject in subjects
            ),
        )


def _build_features(
    group: Group, phase: Phase, clauses: list[Clause], subjects: list[Subject]
) -> list[str]:
    """Return categorical features. The shipped lexical classifier stores these strings."""
    features = [f"group={group}", f"phase={phase}", f"both={group},{phase}"]
    features += [
        f"{subject.mention.keyword_type}={'+'.join(sorted(subject.states))}" for subject in subjects
    ]
    features += [
        f"{first.keyword_type}>{second.keyword_type}"
        for clause in clauses
        for first, second in pairwise(clause.mentions)
    ]
    return features + [
        mention.keyword_type
        for clause in clauses
        for mention in clause.mentions
        if mention.keyword_type not in GROUP_BY_KEYWORD_TYPE
    ]


def _build_masked_text(tokens: list[str], clauses: list[Clause], subjects: list[Subject]) -> str:
    """Replace incidental and cleared components with placeholders.

    Otherwise a bag-of-words model would count "new belts, bearings fine" towards the bearing group.
    """
    placeholders = {
        mention: "nearby" for clause in clauses for mention in find_incidental_mentions(clause)
    }
    for subject in subjects:
        if CLEARED in subject.states:
            placeholders |= {
                mention: CLEARED
                for clause in subject.clauses
                for mention in clause.mentions
                if mention.keyword_type in GROUP_BY_KEYWORD_TYPE
            }
    masked_tokens = list(tokens)
    for mention, placeholder in placeholders.items():
        padding = [""] * mention.phrase.count(" ")  # preserves the indices of later mentions
        masked_tokens[mention.start : mention.end] = [placeholder, *padding]
    return " ".join(filter(None, masked_tokens))
