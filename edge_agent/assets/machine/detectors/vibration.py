"""Judges a waveform's velocity against the ISO zones and the point's baseline."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edge_agent.assets.detector import DETECTOR_FAILED, Detector, DetectorInput
from edge_agent.assets.machine.baseline import MIN_USABLE_CAPTURES
from edge_agent.assets.machine.detectors import vibration_baseline
from edge_agent.assets.machine.detectors.preconditions import (
    MAX_PLAUSIBLE_RPM,
    MIN_SAMPLES,
    STOPPED,
    STOPPED_RPM,
)
from edge_agent.assets.machine.detectors.sensor import check_values, is_flat
from edge_agent.assets.machine.detectors.vibration_baseline import VibrationState
from edge_agent.assets.machine.detectors.vibration_cause import (
    FIRST,
    MIN_CAUSE_POWER_FRACTION,
    SECOND,
    ChannelVelocity,
    classify_orders,
    measure_channel,
)
from edge_agent.assets.machine.level_faults import (
    HIGH_LEVEL,
    VIBRATION_FAULT,
    create_zone_fault,
    score_level,
)
from edge_agent.assets.machine.trends.forecast import build_forecast_indicators
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.faults import BEARING, SENSOR, VIBRATION
from edge_agent.core.finding import Finding, Findings, IndicatorValue, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture

BEARING_FAULT_HOLD_CAPTURES = 20
MIN_RATE_HZ = 200.0
MIN_DURATION_S = 0.05

_NO_SIGNAL = Reason(ReasonCode.LOW_SIGNAL, "no channel has a usable signal")
_TOO_SHORT = Reason(ReasonCode.TOO_FEW_SAMPLES, "the capture is too short to measure velocity")
_RATE_TOO_LOW = Reason(
    ReasonCode.SAMPLE_RATE_TOO_LOW, f"velocity needs a sample rate of {MIN_RATE_HZ:g} Hz"
)
_NO_UNIT = Reason(ReasonCode.UNIT_UNKNOWN, "ISO zones need the signal's unit, such as g or mm/s")
_LEARNING = Reason(
    ReasonCode.LEARNING,
    f"learning a baseline from {MIN_USABLE_CAPTURES} captures, since the signal has no unit",
)
_FROM_BEARING = Reason(ReasonCode.INCONCLUSIVE, "the damaged bearing explains the velocity")
_SHAFT_BELOW_BAND = Reason(
    ReasonCode.LIMITED_SENSITIVITY, "the capture is too short to show imbalance or misalignment"
)


class VibrationDetector(Detector[WaveformWindow]):
    """Runs after the sensor and bearing detector, whose findings it reads."""

    faults = (VIBRATION_FAULT,)
    window_type = WaveformWindow
    has_labels = False

    def detect_faults(self, inputs: Sequence[DetectorInput[WaveformWindow]]) -> list[Findings]:
        return [{VIBRATION: _evaluate_input(item)} for item in inputs]


def _evaluate_input(item: DetectorInput[WaveformWindow]) -> Finding:
    capture, limits = _normalize_speed(item.window.capture), item.window.zone_limits
    if reason := _check_capture(capture, item.findings):
        return Finding.create_unknown(VIBRATION, reason)
    signals = np.ascontiguousarray(capture.samples.T)
    sensor = item.findings.get(SENSOR)
    is_checked = sensor is not None and sensor.verdict is Verdict.HEALTHY and len(signals) == 1
    velocities = [
        measure_channel(capture, channel, signal)
        for channel, signal in enumerate(signals)
        if is_checked or not (check_values(signal) or is_flat(signal))
    ]
    if not velocities:
        return Finding.create_unknown(VIBRATION, _NO_SIGNAL)
    state: VibrationState | None = item.state and item.state.vibration
    has_bearing_fault = BEARING in item.findings and item.findings[BEARING].verdict is Verdict.FAULT
    if state:
        countdown = max(state.bearing_fault_countdown - 1, 0)
        countdown = BEARING_FAULT_HOLD_CAPTURES if has_bearing_fault else countdown
        state.bearing_fault_countdown, has_bearing_fault = countdown, countdown > 0
    findings = [
        _evaluate_channel(capture, velocity, limits, state, has_bearing_fault)
        for velocity in velocities
    ]
    finding, _ = max(zip(findings, velocities, strict=True), key=_rank_channel)
    loudest = max(velocities, key=lambda velocity: velocity.rms)
    if not loudest.spectrum.is_calibrated:
        return finding
    indicators = _build_indicators(loudest, limits)
    if state:
        state.history.add_level(capture.time_s, loudest.rms)
        indicators |= build_forecast_indicators(state.history, loudest.rms, limits)
    return replace(finding, indicators={**finding.indicators, **indicators})


def _normalize_speed(capture: Capture) -> Capture:
    if capture.rpm is None or 0 <= capture.rpm < MAX_PLAUSIBLE_RPM:
        return capture
    return replace(capture, rpm=-capture.rpm if -MAX_PLAUSIBLE_RPM < capture.rpm < 0 else None)


def _check_capture(capture: Capture, findings: Findings) -> Reason | None:
    sensor, bearing = findings.get(SENSOR), findings.get(BEARING)
    if sensor and sensor.verdict is Verdict.UNKNOWN and sensor.reason != DETECTOR_FAILED.text:
        return Reason(sensor.reason_code, sensor.reason)
    if bearing and bearing.reason_code is ReasonCode.STOPPED:
        return Reason(bearing.reason_code, bearing.reason)
    if capture.rpm is not None and capture.rpm < STOPPED_RPM:
        return STOPPED
    if len(capture.samples) < max(MIN_SAMPLES, MIN_DURATION_S * capture.rate_hz):
        return _TOO_SHORT
    return _RATE_TOO_LOW if capture.rate_hz < MIN_RATE_HZ else None


def _evaluate_channel(
    capture: Capture,
    velocity: ChannelVelocity,
    limits: ZoneLimits,
    state: VibrationState | None,
    has_bearing_fault: bool,
) -> Finding:
    if not velocity.spectrum.is_calibrated:
        finding = Finding.create_unknown(VIBRATION, _LEARNING if state else _NO_UNIT)
    elif velocity.rms > limits.b_mm_s:
        return _evaluate_high_level(velocity, limits, has_bearing_fault)
    else:
        finding = Finding(
            VIBRATION, Verdict.HEALTHY, score=score_level(velocity.rms, limits.b_mm_s)
        )
        if capture.rpm and velocity.order_powers is None:
            finding = finding.replace_reason(_SHAFT_BELOW_BAND)
    if state is None:
        return finding
    return _compare_with_baseline(capture, velocity, limits, state, has_bearing_fault, finding)


def _evaluate_high_level(
    velocity: ChannelVelocity, limits: ZoneLimits, has_bearing_fault: bool
) -> Finding:
    power = velocity.rms**2
    min_rotor_power = min(limits.b_mm_s**2, MIN_CAUSE_POWER_FRACTION * power)
    if has_bearing_fault and velocity.rotor_power < min_rotor_power:
        return Finding.create_unknown(VIBRATION, _FROM_BEARING)
    if reason := velocity.find_disturbance(limits.b_mm_s):
        return Finding.create_unknown(VIBRATION, reason)
    if velocity.order_powers is None:
        return create_zone_fault(HIGH_LEVEL, velocity.rms, limits)
    cause = classify_orders(velocity.order_powers, power)
    diagnosis, evidence = cause or (HIGH_LEVEL, "no pattern of shaft orders explains it")
    return create_zone_fault(diagnosis, velocity.rms, limits, f"; {evidence}")


def _compare_with_baseline(
    capture: Capture,
    velocity: ChannelVelocity,
    limits: ZoneLimits,
    state: VibrationState,
    has_bearing_fault: bool,
    finding: Finding,
) -> Finding:
    """`finding` with the baseline's evidence. A level within its limit is also learned."""
    levels = vibration_baseline.extract_levels(velocity)
    statistics = state.baseline.get_statistics(capture, velocity.channel)
    if not has_bearing_fault and vibration_baseline.is_learned_at_standstill(levels, statistics):
        state.baseline.statistics.remove(statistics)
        statistics = state.baseline.get_statistics(capture, velocity.channel)
    min_change = limits.significant_change_mm_s if velocity.spectrum.is_calibrated else 0.0
    rise = vibration_baseline.find_largest_rise(
        levels, statistics, min_change, is_rotor_only=has_bearing_fault
    )
    if rise and rise.level > rise.limit:
        if reason := velocity.find_disturbance(rise.limit):
            return Finding.create_unknown(VIBRATION, reason)
        diagnosis = vibration_baseline.classify_rise(velocity, statistics)
        score = score_level(rise.level, rise.limit)
        finding = Finding.create_fault(VIBRATION, diagnosis, score, rise.describe())
    else:
        state.baseline.update_statistics(statistics, levels)
        if statistics.is_usable:
            score = max(finding.score, score_level(rise.level, rise.limit) if rise else 0.0)
            if finding.verdict is Verdict.UNKNOWN:
                finding = Finding(VIBRATION, Verdict.HEALTHY)
            finding = replace(finding, score=score)
    if not statistics.is_usable:
        return finding
    ratio = math.exp(levels["overall"] - statistics.get_mean("overall"))
    return replace(finding, indicators={"velocity_over_baseline": ratio})


def _rank_channel(pair: tuple[Finding, ChannelVelocity]) -> tuple[bool, bool, float]:
    """By rank: a fault, unknown, then healthy; among equals, the highest velocity."""
    finding, velocity = pair
    return finding.verdict is Verdict.FAULT, finding.verdict is Verdict.UNKNOWN, velocity.rms


def _build_indicators(velocity: ChannelVelocity, limits: ZoneLimits) -> dict[str, IndicatorValue]:
    indicators: dict[str, IndicatorValue] = {
        "velocity_rms_mm_s": velocity.rms,
        "zone": limits.get_zone(velocity.rms),
    }
    if velocity.order_powers is not None:
        indicators["velocity_1x_mm_s"] = math.sqrt(velocity.order_powers[FIRST])
        indicators["velocity_2x_mm_s"] = math.sqrt(velocity.order_powers[SECOND])
    return indicators
