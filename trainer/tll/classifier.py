"""Combines the logits of the lexical classifier and the kernel ridge classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_agent.core.signals import Floats
from trainer.tll.glossary import NormalizedText
from trainer.tll.glossary_files import KeywordType
from trainer.tll.kernel_ridge import KernelRidgeClassifier
from trainer.tll.lexical_classifier import LexicalClassifier
from trainer.tll.monitored_parts import find_recording_kinds
from trainer.tll.rules import RuleResult
from trainer.tll.taxonomy import Group

MAX_LEXICAL_WEIGHT = 0.4
# The lexical weight rises linearly from 0 to its maximum at this glossary coverage. A note in a
# language without a glossary is therefore classified from its embedding only.
SUFFICIENT_COVERAGE = 0.4
# Nine in ten real work orders are in the group OTHER, against a quarter of the examples. This is
# subtracted from the logit of any other group that none of the note's keywords supports.
MISSING_KEYWORD_PENALTY = 2.0
# Added when the rules select a group and the note names one of its components. Unfamiliar words,
# as in "oil scav pump bearing", otherwise favour OTHER.
NAMED_COMPONENT_BONUS = 1.5
UNAMBIGUOUS_COMPONENTS = {
    Group.BEARING: {"bearing", "slewing ring"},
    Group.SENSOR: {"sensor", "gauge", "meter", "detector", "encoder", "tachometer", "proximity"}
    | {f"{quantity} switch" for quantity in ("pressure", "level", "flow", "limit")},
}
SUPPORTING_TYPES = {
    Group.BEARING: {KeywordType.BEARING, KeywordType.BEARING_SYMPTOM},
    Group.SENSOR: {KeywordType.SENSOR, KeywordType.SENSOR_SYMPTOM},
    Group.VALVE: {KeywordType.VALVE, KeywordType.VALVE_SYMPTOM},
    Group.NO_FAULT: {KeywordType.OK, KeywordType.ALL_CLEAR, KeywordType.NEGATION},
}


@dataclass(frozen=True, slots=True)
class NoteFeatures:
    """The classifiers' inputs. Every field has one item per note."""

    normalized_texts: Sequence[NormalizedText]
    rule_results: Sequence[RuleResult]
    embeddings: Floats


def combine_logits(
    features: NoteFeatures, lexical: LexicalClassifier, kernel_ridge: KernelRidgeClassifier
) -> list[Floats]:
    """Return the group logits and the phase logits, with columns in enum order."""
    coverage = np.array([[normalized.coverage] for normalized in features.normalized_texts])
    lexical_weight = MAX_LEXICAL_WEIGHT * np.minimum(coverage / SUFFICIENT_COVERAGE, 1)
    lexical_logits = lexical.predict_logits(features.rule_results)
    embedding_logits = kernel_ridge.predict_logits(features.embeddings)
    logits = lexical_weight * lexical_logits + (1 - lexical_weight) * embedding_logits
    group_logits, phase_logits = np.hsplit(logits, [len(Group)])
    offsets = np.array([_compute_keyword_offsets(result) for result in features.rule_results])
    return [group_logits + (coverage >= SUFFICIENT_COVERAGE) * offsets, phase_logits]


def _compute_keyword_offsets(result: RuleResult) -> list[float]:
    types = {keyword_type for _, keyword_type in result.tagged_tokens}
    offsets = {
        group: -MISSING_KEYWORD_PENALTY
        for group, supporting_types in SUPPORTING_TYPES.items()
        if not types & supporting_types
    }
    if not UNAMBIGUOUS_COMPONENTS.get(result.group, set()).isdisjoint(result.terms):
        offsets[result.group] = NAMED_COMPONENT_BONUS
    elif result.group is Group.SENSOR and _is_signal_cable_fault(result, types):
        offsets[Group.SENSOR] = NAMED_COMPONENT_BONUS
    return [offsets.get(group, 0.0) for group in Group]


def _is_signal_cable_fault(result: RuleResult, types: set[KeywordType | None]) -> bool:
    """Whether the note reports a fault of a cable that it attributes to no other equipment."""
    return (
        result.first_instrument in ("cable", "connector")
        and KeywordType.FAULT in types
        and KeywordType.OTHER not in types
        and bool(find_recording_kinds(Group.SENSOR, result))
    )
