"""The static description of a fault kind. Detectors declare these; other code only reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from edge_agent.core.finding import NORMAL, Severity

# The fault ids that notes and training labels also use.
STICTION = "stiction"
BEARING = "bearing"
SENSOR = "sensor"
OSCILLATION = "oscillation"
PERFORMANCE = "performance"
VIBRATION = "vibration"
TEMPERATURE = "temperature"


class Ne107(IntEnum):
    """NAMUR NE107 status, numbered as in OPC UA DI. The numbers do not order severity."""

    NORMAL = 0
    FAILURE = 1
    CHECK_FUNCTION = 2
    OFF_SPEC = 3
    MAINTENANCE_REQUIRED = 4


@dataclass(frozen=True, slots=True)
class VoteRule:
    """Raise when the last `raise_windows` scores average `raise_score` or more; clear likewise."""

    raise_score: float = 0.7
    raise_windows: int = 5
    clear_score: float = 0.3
    clear_windows: int = 10


@dataclass(frozen=True, slots=True)
class DiagnosisSpec:
    """Overrides for one diagnosis. An empty field takes the fault's default."""

    label: str = ""
    action: str = ""
    ne107: Ne107 | None = None


class IndicatorSpec(NamedTuple):
    """How pages show an indicator. `{unit}` in `unit` is replaced by the signal's unit."""

    label: str
    unit: str = ""


_NO_OVERRIDES = DiagnosisSpec()


@dataclass(frozen=True, slots=True, eq=False)
class FaultSpec:
    """`title` names the fault, and `subject` the monitored part while it has no fault."""

    id: str
    title: str
    subject: str
    action: str | Mapping[Severity, str]
    diagnoses: Mapping[str, DiagnosisSpec] = field(default_factory=dict)
    ne107: Ne107 = Ne107.MAINTENANCE_REQUIRED
    vote_rule: VoteRule = VoteRule()
    alarms_by_default: bool = True
    indicators: Mapping[str, IndicatorSpec] = field(default_factory=dict)  # in display order

    def get_action(self, diagnosis: str, severity: Severity) -> str:
        default = self.action if isinstance(self.action, str) else self.action[severity]
        return self.diagnoses.get(diagnosis, _NO_OVERRIDES).action or default

    def get_status(self, diagnosis: str) -> Ne107:
        return self.diagnoses.get(diagnosis, _NO_OVERRIDES).ne107 or self.ne107

    def format_title(self, diagnosis: str) -> str:
        """For example, "Bearing damage: outer race"."""
        if diagnosis in ("", NORMAL, self.id):
            return self.title
        label = self.diagnoses.get(diagnosis, _NO_OVERRIDES).label
        return f"{self.title}: {label or diagnosis.replace('_', ' ')}"
