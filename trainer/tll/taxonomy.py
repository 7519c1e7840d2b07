"""The classes of a note. Has no heavy imports, since the CLI and the hub's web process use it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ALL_KINDS = frozenset({"loop", "vibration"})


class Group(StrEnum):
    BEARING = "bearing"
    SENSOR = "sensor"  # includes cables
    VALVE = "valve"
    NO_FAULT = "no_fault"
    OTHER = "other"


class Phase(StrEnum):
    FOUND = "found"  # observed only
    PLANNED = "planned"  # work is ordered or scheduled
    REPAIRED = "repaired"  # work is done


@dataclass(frozen=True, slots=True)
class NoteClassification:
    """The classification of one note."""

    text: str
    normalized_text: str  # `text` after glossary substitution
    cluster: int
    group: Group
    phase: Phase
    confidence: float  # the probability of `group`, from 0 to 1
    reason: str
    mentions_stiction: bool = False  # false for other valve faults, such as a leak
    recording_kinds: frozenset[str] = ALL_KINDS  # those whose monitored parts the note concerns
    other_faults: Mapping[str, str] = field(default_factory=dict)  # by recording kind
