"""Splits a normalized note into clauses, and finds the keywords in each clause."""

from collections.abc import Mapping
from typing import NamedTuple

from trainer.tll.glossary_files import KeywordType
from trainer.tll.tokenizer import SEPARATOR

MAX_KEYWORD_TOKENS = 3
COMPONENT_TYPES = frozenset({KeywordType.SENSOR, KeywordType.VALVE, KeywordType.BEARING})


class Mention(NamedTuple):
    """One occurrence of a keyword. `start` and `end` are token indices in the note."""

    keyword_type: KeywordType
    phrase: str
    start: int

    @property
    def end(self) -> int:
        return self.start + self.phrase.count(" ") + 1


class Clause(NamedTuple):
    """`span` is the range of the clause's token indices in the note."""

    span: range
    mentions: list[Mention]

    def find_mention(self, keyword_type: KeywordType) -> Mention | None:
        """Return the first mention of `keyword_type`, or None."""
        matches = (mention for mention in self.mentions if mention.keyword_type is keyword_type)
        return next(matches, None)


def split_clauses(tokens: list[str], keyword_types: Mapping[str, KeywordType]) -> list[Clause]:
    """Split at separators and contrast keywords ("but"). Keywords use longest-match lookup."""
    clauses = []
    mentions: list[Mention] = []
    start = index = 0
    tokens = [*tokens, SEPARATOR]
    while index < len(tokens):
        for token_count in range(min(MAX_KEYWORD_TOKENS, len(tokens) - index), 0, -1):
            phrase = " ".join(tokens[index : index + token_count])
            if keyword_type := keyword_types.get(phrase):
                break
        if phrase == SEPARATOR or keyword_type is KeywordType.CONTRAST:
            clauses.append(Clause(range(start, index), _move_trailing_negation(mentions, index)))
            mentions, start = [], index + token_count
        elif keyword_type:
            mentions.append(Mention(keyword_type, phrase, index))
        index += token_count
    return [clause for clause in clauses if clause.span]


def _move_trailing_negation(mentions: list[Mention], clause_end: int) -> list[Mention]:
    """Move a clause-final negation before the keyword that it negates.

    For example, German "klemmt nicht" is normalized to "sticking not", meaning "not sticking".
    """
    match mentions:
        case [*preceding, negated, Mention(keyword_type=KeywordType.NEGATION) as negation]:
            is_component = negated.keyword_type in COMPONENT_TYPES
            if negation.end == clause_end and negated.end == negation.start and not is_component:
                return [*preceding, negation, negated]
    return mentions
