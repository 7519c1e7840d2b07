"""Estimates the harm of a loop's faults, independently of PV's unit and of the scores."""

import math

from edge_agent.core.faults import OSCILLATION, PERFORMANCE, SENSOR, STICTION
from edge_agent.core.finding import Finding, Findings, Indicators, Verdict
from edge_agent.core.reasons import ReasonCode
from edge_agent.core.signals import Floats

OP_PERCENT_RANGE = (-7.0, 107.0)  # many control systems allow some overrange
OP_FRACTION_RANGE = (0.0, 1.0)
# The values that map to a harm of 0 and of 1, on a logarithmic scale.
OP_SPREAD_RANGE_PERCENT = (0.2, 20.0)
EXCESS_VARIANCE_RANGE = (1.0, 1000.0)  # the reciprocal of the Harris index
DEFAULT_HARM = 0.4  # for a measure that is unavailable
OP_SPREAD_WEIGHT = 0.7  # for faults that move the valve; the excess variance has the remainder
# The impact at a harm of 0 and of 1, by diagnosis or else by fault.
IMPACT_RANGES = {
    SENSOR: (55.0, 90.0),
    STICTION: (30.0, 90.0),
    OSCILLATION: (15.0, 90.0),
    "external": (10.0, 55.0),
    "quantization": (10.0, 55.0),
    PERFORMANCE: (10.0, 55.0),
    "saturation": (20.0, 80.0),
}
DISTURBED_IMPACT_RANGE = (5.0, 14.0)  # below that of any oscillation's source
SPREAD_FRACTION = 0.06  # of the distance to 100, that a source gains for each loop it disturbs


def get_op_percent_scale(low: float, high: float) -> float | None:
    """The factor from OP to percent, given its extremes. None for other units or z-scores."""
    if OP_FRACTION_RANGE[0] <= low and high <= OP_FRACTION_RANGE[1]:
        return 100.0
    is_centred = low < 0 and high < -2 * OP_PERCENT_RANGE[0]
    is_percent = OP_PERCENT_RANGE[0] <= low and high <= OP_PERCENT_RANGE[1] and not is_centred
    return 1.0 if is_percent else None


def estimate_op_spread_percent(op: Floats) -> float | None:
    scale = get_op_percent_scale(float(op.min()), float(op.max()))
    centred = op - op.sum() / len(op)
    return scale and scale * math.sqrt(float(centred @ centred) / len(op))


def compute_loop_impact(findings: Findings) -> float:
    """The highest impact of any fault in `findings`, from 0 to 100."""
    indicators = findings[PERFORMANCE].indicators if PERFORMANCE in findings else {}
    faults = (finding for finding in findings.values() if finding.verdict is Verdict.FAULT)
    return max((_compute_fault_impact(finding, indicators) for finding in faults), default=0.0)


def _compute_fault_impact(finding: Finding, indicators: Indicators) -> float:
    harm = DEFAULT_HARM
    if (harris_index := indicators.get("harris_index")) is not None:
        harm = _scale_logarithmically(1 / max(float(harris_index), 1e-9), EXCESS_VARIANCE_RANGE)
    if finding.diagnosis in ("manual", "saturation"):
        harm = (harm + float(indicators.get(f"{finding.diagnosis}_percent", 100)) / 100) / 2
    elif finding.fault != PERFORMANCE or finding.diagnosis == "noise":
        op_harm = DEFAULT_HARM
        if (op_spread := indicators.get("op_std_percent")) is not None:
            op_harm = _scale_logarithmically(float(op_spread), OP_SPREAD_RANGE_PERCENT)
        harm += OP_SPREAD_WEIGHT * (op_harm - harm)
    default_range = IMPACT_RANGES.get(finding.fault, IMPACT_RANGES[PERFORMANCE])
    low, high = IMPACT_RANGES.get(finding.diagnosis, default_range)
    if finding.reason_code is ReasonCode.DISTURBED:
        low, high = DISTURBED_IMPACT_RANGE
    disturbed_count = float(finding.indicators.get("disturbed_loops", 0))
    remainder = (100 - low - (high - low) * harm) * (1 - SPREAD_FRACTION) ** disturbed_count
    return round(100 - remainder, 1)


def _scale_logarithmically(value: float, value_range: tuple[float, float]) -> float:
    low, high = value_range
    return math.log(min(max(value, low), high) / low) / math.log(high / low)
