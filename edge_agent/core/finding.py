"""A detector's result for one fault in one window."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from edge_agent.core.reasons import Reason, ReasonCode

NORMAL = "normal"
FAULT_SCORE = 0.5  # the lowest score of a fault verdict

IndicatorValue = float | str | bool
Indicators = Mapping[str, IndicatorValue]


class Verdict(StrEnum):
    FAULT = "fault"
    HEALTHY = "healthy"
    UNKNOWN = "unknown"


class Severity(StrEnum):
    """How soon to act, in ascending order."""

    WATCH = "watch"
    PLAN = "plan"
    URGENT = "urgent"

    @property
    def rank(self) -> int:
        return _SEVERITY_RANKS[self]


_SEVERITY_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


@dataclass(frozen=True, slots=True)
class Finding:
    """`fault` is a `FaultSpec.id`, and `score` is between 0 and 1.

    `indicators` are the measurements behind the verdict: finite Python numbers or text, with the
    unit in the name. `reason` and `reason_code` are either both set or both empty.
    """

    fault: str
    verdict: Verdict
    diagnosis: str = NORMAL
    score: float = 0.0
    reason: str = ""
    reason_code: ReasonCode = ReasonCode.NONE
    severity: Severity = Severity.WATCH
    model: str = ""
    indicators: Indicators = field(default_factory=dict)
    # The number of windows that the vote must average before raising, if above `raise_windows`.
    confirmation_window_count: int = 0
    # The weight of this finding in the aggregate over a whole record.
    weight: float = 1.0

    @classmethod
    def create_unknown(cls, fault: str, reason: Reason) -> "Finding":
        return cls(fault, Verdict.UNKNOWN, "", 0.0, reason.text, reason.code)

    @classmethod
    def create_fault(cls, fault: str, diagnosis: str, score: float, evidence: str) -> "Finding":
        return cls(fault, Verdict.FAULT, diagnosis, score, evidence, ReasonCode.FAULT_EVIDENCE)

    def describe(self) -> dict[str, Any]:
        """The form that `diagnose --json` and the HTTP API publish."""
        return {
            "verdict": self.verdict,
            "fault": self.fault,
            "diagnosis": self.diagnosis,
            "score": round(float(self.score), 3),
            "reason": self.reason,
            "reason_code": self.reason_code,
            "severity": self.severity if self.verdict is Verdict.FAULT else "",
        }

    def replace_reason(self, reason: Reason | None) -> "Finding":
        code, text = reason or (ReasonCode.NONE, "")
        return replace(self, reason=text, reason_code=code)


Findings = Mapping[str, Finding]  # keyed by fault id
