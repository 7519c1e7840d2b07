"""Detects a loop that is out of service or regulates poorly, and measures its performance."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge_agent.assets.detector import Detector, DetectorInput
from edge_agent.assets.loop.detectors.harris_index import (
    compute_autocovariance,
    compute_minimum_variances,
)
from edge_agent.assets.loop.detectors.indicators import round_indicator
from edge_agent.assets.loop.detectors.regulation import ControlError, diagnose_regulation
from edge_agent.assets.loop.detectors.service_time import (
    ServiceTime,
    is_varying,
    measure_service_time,
)
from edge_agent.assets.loop.detectors.usable_data import MIN_SAMPLES, explain_insufficient_data
from edge_agent.assets.loop.features import OP, extract_usable_signals
from edge_agent.assets.loop.impact import estimate_op_spread_percent
from edge_agent.assets.loop.performance_faults import MANUAL, PERFORMANCE_FAULT, SATURATION
from edge_agent.core.durations import format_duration
from edge_agent.core.faults import OSCILLATION, PERFORMANCE, STICTION
from edge_agent.core.finding import Finding, Findings, IndicatorValue, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Floats, LoopWindow

MIN_MANUAL_FRACTION = 0.5
MIN_SATURATED_FRACTION = 0.3
MIN_SATURATED_FRACTION_IF_OSCILLATING = 0.8  # an unstable loop reaches its limits in every cycle
# Without a mode tag, a constant OP means manual only while the error is more than noise.
MIN_CONSTANT_FRACTION, MIN_UNCONTROLLED_CORRELATION = 0.5, 0.5
_OP_CONSTANT = Reason(ReasonCode.OP_CONSTANT, "OP is constant")


class PerformanceDetector(Detector[LoopWindow]):
    faults = (PERFORMANCE_FAULT,)
    window_type = LoopWindow
    tolerated_conditions = frozenset({ReasonCode.MANUAL_MODE})

    def detect_faults(self, inputs: Sequence[DetectorInput[LoopWindow]]) -> list[Findings]:
        usable = [extract_usable_signals(item.window.recent) for item in inputs]
        errors = [
            _measure_error(item.window, signals)
            for item, signals in zip(inputs, usable, strict=True)
        ]
        autocovariances = [compute_autocovariance(error.centred) for error in errors if error]
        minimum_variances = iter(compute_minimum_variances(autocovariances))
        return [
            {PERFORMANCE: _build_finding(item, signals, error, next(minimum_variances))}
            if error
            else self.create_unknown_findings(_explain_missing_error(item.window))
            for item, signals, error in zip(inputs, usable, errors, strict=True)
        ]


def _measure_error(window: LoopWindow, signals: Floats) -> ControlError | None:
    """The error over the usable `signals` or, if they are too few, over both modes."""
    if signals.shape[1] < MIN_SAMPLES:
        signals = extract_usable_signals(replace(window.recent, manual=None))
    if signals.shape[1] < MIN_SAMPLES:
        return None
    return ControlError.from_signals(signals, has_sp=window.recent.sp is not None)


def _explain_missing_error(window: LoopWindow) -> Reason:
    trace = replace(window.recent, manual=None)
    return explain_insufficient_data(trace, extract_usable_signals(trace)) or _OP_CONSTANT


def _build_finding(
    item: DetectorInput[LoopWindow], signals: Floats, error: ControlError, minimum_variance: float
) -> Finding:
    window = item.window
    # The recent trace shows a new problem early, and the slow trace one that recurs.
    times = [measure_service_time(trace) for trace in (window.recent, window.slow) if trace]
    indicators = _build_indicators(times[-1], error, minimum_variance)
    oscillation, stiction = item.findings.get(OSCILLATION), item.findings.get(STICTION)
    is_oscillating = bool(oscillation and oscillation.indicators.get("oscillating"))
    cause = _diagnose_service_time(window, times, error, is_oscillating=is_oscillating)
    if not cause:
        reason = next(iter(item.conditions), None)
        reason = reason or explain_insufficient_data(window.recent, signals)
        if reason := reason or (_OP_CONSTANT if times[0].constant == 1 else None):
            return replace(Finding.create_unknown(PERFORMANCE, reason), indicators=indicators)
        if not (is_oscillating or (stiction and stiction.verdict is Verdict.FAULT)):
            cause = diagnose_regulation(window, error)
    if not cause:
        return Finding(PERFORMANCE, Verdict.HEALTHY, indicators=indicators)
    diagnosis, evidence = cause
    return replace(
        Finding.create_fault(PERFORMANCE, diagnosis, 1.0, evidence),
        severity=Severity.PLAN if diagnosis == SATURATION else Severity.WATCH,
        indicators=indicators,
    )


def _build_indicators(
    time: ServiceTime, error: ControlError, minimum_variance: float
) -> dict[str, IndicatorValue]:
    indicators: dict[str, IndicatorValue] = {
        "manual_percent": round(100 * time.manual, 1),
        "saturation_percent": round(100 * time.saturated, 1),
        "error_mean": round_indicator(error.mean),
        "error_std": round_indicator(math.sqrt(error.variance)),
    }
    if (op_spread := estimate_op_spread_percent(error.signals[OP])) is not None:
        indicators["op_std_percent"] = round_indicator(op_spread)
    if error.variance:
        indicators["harris_index"] = round_indicator(min(minimum_variance / error.mean_square, 1))
    return indicators


def _diagnose_service_time(
    window: LoopWindow, times: Sequence[ServiceTime], error: ControlError, *, is_oscillating: bool
) -> tuple[str, str] | None:
    min_saturated_fraction = (
        MIN_SATURATED_FRACTION_IF_OSCILLATING if is_oscillating else MIN_SATURATED_FRACTION
    )
    for time in reversed(times):
        if time.manual == 1 and is_varying(error.signals[OP]):
            return None  # no operator moves OP so often: the automatic mode has an unknown name
        if time.manual >= MIN_MANUAL_FRACTION:
            return MANUAL, f"in manual {_format_fraction(time.manual, time)}"
        if time.saturated >= min_saturated_fraction:
            return SATURATION, f"OP was at a limit {_format_fraction(time.saturated, time)}"
        if time.constant >= MIN_CONSTANT_FRACTION and _is_uncontrolled(error):
            evidence = f"OP was constant {_format_fraction(time.constant, time)} while PV deviated"
            return MANUAL if window.recent.manual is None else SATURATION, evidence
    return None


def _is_uncontrolled(error: ControlError) -> bool:
    covariance = np.dot(error.centred[1:], error.centred[:-1]) / len(error.centred)
    return bool(covariance + error.mean**2 > MIN_UNCONTROLLED_CORRELATION * error.mean_square)


def _format_fraction(fraction: float, time: ServiceTime) -> str:
    return f"for {fraction:.0%} of the last {format_duration(time.duration_s)}"
