"""Judges scalar trends against fixed limits, their baselines and their rates of rise."""

from collections.abc import Sequence
from dataclasses import replace

from edge_agent.assets.detector import Detector, DetectorInput
from edge_agent.assets.machine.level_faults import (
    HIGH_LEVEL,
    RISING_LEVEL,
    TEMPERATURE_FAULT,
    VIBRATION_FAULT,
    create_zone_fault,
    score_excess,
    score_level,
)
from edge_agent.assets.machine.trends.forecast import (
    DAY_S,
    MIN_RISE_DURATION_S,
    build_forecast_indicators,
    find_steady_rise,
)
from edge_agent.assets.machine.trends.window import (
    ACCELERATION,
    VELOCITY,
    TemperatureTrendWindow,
    Trend,
    VibrationTrendWindow,
)
from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.faults import TEMPERATURE, VIBRATION
from edge_agent.core.finding import Finding, Findings, IndicatorValue, Severity, Verdict
from edge_agent.core.reasons import WAITING_FOR_DATA, Reason, ReasonCode

# The limits over the baseline. The second applies to a level that has risen steadily for days.
RISE_RATIO, STEADY_RISE_RATIO = 2.0, 1.6
RISE_C, STEADY_RISE_C = 20.0, 15.0
MIN_STEADY_RISE_S = 3 * DAY_S  # longer than a daily cycle
MIN_STEADY_RISE_C_PER_DAY = 0.3  # faster than the seasons
MIN_RISEN_TEMPERATURE_C = 55.0  # the weather, or a start from cold, explains a lower one
# Rises that need a planned repair, whatever the absolute level.
PLAN_RISE_RATIO, PLAN_RISE_C = 4.0, 30.0
URGENT_EXCESS_C = 10.0
SCORE_HALF_WIDTH_C = 2.0

_LEARNING = Reason(ReasonCode.LEARNING, "learning a baseline")
_NO_BASELINE = Reason(ReasonCode.LIMITED_SENSITIVITY, "no baseline yet: judged by its limit alone")
_NO_TEMPERATURE_UNIT = Reason(
    ReasonCode.UNIT_UNKNOWN, "the temperature is above its limit if it is in °C: give its unit"
)


class VibrationTrendDetector(Detector[VibrationTrendWindow]):
    faults = (VIBRATION_FAULT,)
    window_type = VibrationTrendWindow
    has_labels = False

    def detect_faults(
        self, inputs: Sequence[DetectorInput[VibrationTrendWindow]]
    ) -> list[Findings]:
        return [{VIBRATION: _evaluate_vibration(item.window)} for item in inputs]


class TemperatureTrendDetector(Detector[TemperatureTrendWindow]):
    faults = (TEMPERATURE_FAULT,)
    window_type = TemperatureTrendWindow
    has_labels = False

    def detect_faults(
        self, inputs: Sequence[DetectorInput[TemperatureTrendWindow]]
    ) -> list[Findings]:
        return [{TEMPERATURE: _evaluate_temperature(item.window)} for item in inputs]


def _evaluate_vibration(window: VibrationTrendWindow) -> Finding:
    findings = [
        _evaluate_vibration_trend(quantity, window.trends[quantity], window.zone_limits)
        for quantity in (VELOCITY, ACCELERATION)
        if quantity in window.trends
    ]
    indicators = {name: value for item in findings for name, value in item.indicators.items()}
    return replace(max(findings, key=_rank_finding), indicators=indicators)


def _rank_finding(finding: Finding) -> tuple[bool, bool, int, float]:
    verdict = finding.verdict
    return (
        verdict is Verdict.FAULT,
        verdict is Verdict.UNKNOWN,
        finding.severity.rank,
        finding.score,
    )


def _evaluate_vibration_trend(quantity: str, trend: Trend, limits: ZoneLimits) -> Finding:
    """A velocity without a unit is taken as mm/s: in any other usual unit it would be higher."""
    if (level := trend.level) is None:
        return Finding.create_unknown(VIBRATION, trend.condition or WAITING_FOR_DATA)
    indicators: dict[str, IndicatorValue] = {}
    if quantity == VELOCITY:
        indicators = {"velocity_rms_mm_s": level, "zone": limits.get_zone(level)}
        indicators |= build_forecast_indicators(trend.history, level, limits)
    elif trend.is_calibrated:
        indicators["acceleration_rms_g"] = level
    finding = Finding.create_unknown(VIBRATION, _LEARNING)
    if trend.baseline:
        indicators[f"{quantity}_over_baseline"] = level / trend.baseline
        finding = _compare_vibration(quantity, level, trend.baseline, trend, limits)
    if quantity == VELOCITY:
        finding = _apply_zones(finding, level, limits, is_calibrated=trend.is_calibrated)
    return _apply_condition(finding, trend, indicators)


def _compare_vibration(
    quantity: str, level: float, baseline: float, trend: Trend, limits: ZoneLimits
) -> Finding:
    ratio = level / baseline
    is_steady = ratio > RISE_RATIO / STEADY_RISE_RATIO and bool(
        find_steady_rise(trend.history, MIN_STEADY_RISE_S)
    )
    limit = baseline * (STEADY_RISE_RATIO if is_steady else RISE_RATIO)
    if quantity == VELOCITY and trend.is_calibrated:
        limit = max(limit, baseline + limits.significant_change_mm_s, limits.a_mm_s)
    score = score_level(level, limit)
    if level <= limit:
        return Finding(VIBRATION, Verdict.HEALTHY, score=score)
    text = f"{quantity} is {ratio:.1f} times its baseline{' and rising' * is_steady}"
    is_planned = quantity == ACCELERATION and ratio > PLAN_RISE_RATIO
    finding = Finding.create_fault(VIBRATION, RISING_LEVEL, score, text)
    return replace(finding, severity=Severity.PLAN if is_planned else Severity.WATCH)


def _apply_zones(
    relative: Finding, velocity_mm_s: float, limits: ZoneLimits, *, is_calibrated: bool
) -> Finding:
    """Combine the baseline's finding, `relative`, with the zone of `velocity_mm_s`."""
    has_risen = relative.verdict is Verdict.FAULT
    score = max(relative.score, score_level(velocity_mm_s, limits.b_mm_s))
    if velocity_mm_s > limits.b_mm_s:
        diagnosis, detail = (
            (RISING_LEVEL, f"; {relative.reason}") if has_risen else (HIGH_LEVEL, "")
        )
        return replace(create_zone_fault(diagnosis, velocity_mm_s, limits, detail), score=score)
    if relative.verdict is Verdict.UNKNOWN and is_calibrated:
        return Finding(VIBRATION, Verdict.HEALTHY, score=score).replace_reason(_NO_BASELINE)
    return relative if relative.verdict is Verdict.UNKNOWN else replace(relative, score=score)


def _evaluate_temperature(window: TemperatureTrendWindow) -> Finding:
    trend, limit_c = window.trends[TEMPERATURE], window.temperature_limit_c
    if (level := trend.level) is None:
        return Finding.create_unknown(TEMPERATURE, trend.condition or WAITING_FOR_DATA)
    indicators: dict[str, IndicatorValue] = {"temperature_c": level}
    if rise := find_steady_rise(trend.history, MIN_RISE_DURATION_S):
        indicators["temperature_rise_c_per_day"] = rise.recent_per_day
    finding = Finding(TEMPERATURE, Verdict.HEALTHY).replace_reason(_NO_BASELINE)
    if trend.baseline is not None:
        indicators["temperature_over_baseline_c"] = level - trend.baseline
        is_steady = (
            rise is not None
            and rise.duration_s >= MIN_STEADY_RISE_S
            and rise.mean_per_day >= MIN_STEADY_RISE_C_PER_DAY
        )
        finding = _compare_temperature(level, trend.baseline, is_steady=is_steady)
    if trend.is_calibrated:
        score = max(finding.score, score_excess(level - limit_c, SCORE_HALF_WIDTH_C))
        finding = replace(finding, score=score)
        if level > limit_c:
            text = f"{level:.0f} °C is above the limit of {limit_c:g} °C"
            severity = Severity.URGENT if level > limit_c + URGENT_EXCESS_C else Severity.PLAN
            finding = Finding.create_fault(TEMPERATURE, HIGH_LEVEL, score, text)
            return replace(finding, severity=severity, indicators=indicators)  # even if stopped
    elif level > limit_c and finding.verdict is Verdict.HEALTHY:
        finding = Finding.create_unknown(TEMPERATURE, _NO_TEMPERATURE_UNIT)
    return _apply_condition(finding, trend, indicators)


def _compare_temperature(level_c: float, baseline_c: float, *, is_steady: bool) -> Finding:
    limit_c = max(baseline_c + (STEADY_RISE_C if is_steady else RISE_C), MIN_RISEN_TEMPERATURE_C)
    score = score_excess(level_c - limit_c, SCORE_HALF_WIDTH_C)
    if level_c <= limit_c:
        return Finding(TEMPERATURE, Verdict.HEALTHY, score=score)
    rise_c = level_c - baseline_c
    text = f"{level_c:.0f} °C is {rise_c:.0f} °C above its baseline{' and rising' * is_steady}"
    finding = Finding.create_fault(TEMPERATURE, RISING_LEVEL, score, text)
    return replace(finding, severity=Severity.PLAN if rise_c > PLAN_RISE_C else Severity.WATCH)


def _apply_condition(
    finding: Finding, trend: Trend, indicators: dict[str, IndicatorValue]
) -> Finding:
    """A frozen value can show a fault, but not health. A stopped machine shows neither."""
    condition = trend.condition
    if condition and (finding.verdict is not Verdict.FAULT or condition.code is ReasonCode.STOPPED):
        finding = Finding.create_unknown(finding.fault, condition)
    return replace(finding, indicators=indicators)
