"""Decides which channels of a capture contain information about the bearing."""

from dataclasses import dataclass, replace

import numpy as np

from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.detectors import baseline_deviation, sensor
from edge_agent.assets.machine.detectors.sensor import SensorFault
from edge_agent.assets.machine.detectors.sensor_clipping import detect_clipping
from edge_agent.assets.machine.detectors.sensor_drift import detect_drift
from edge_agent.assets.machine.detectors.sensor_dropouts import (
    detect_held_values,
    detect_silence,
    detect_zeroed_samples,
)
from edge_agent.assets.machine.detectors.sensor_spikes import (
    detect_spikes,
    is_impact_on_other_channel,
)
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Finding, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats

MIN_SAMPLES = 256
STOPPED_RPM, MAX_PLAUSIBLE_RPM = 1.0, 1e6
STOPPED = Reason(ReasonCode.STOPPED, "the machine is stopped")
BELOW_BASELINE = Reason(ReasonCode.STOPPED, f"{STOPPED.text}: vibration is far below its baseline")
_UNRESOLVED = Reason(
    ReasonCode.LOW_SIGNAL, "vibration is below the sensor's resolution: the machine may be stopped"
)
_INPUT_NOISE = Reason(
    ReasonCode.LOW_SIGNAL,
    "only the input's own noise: the machine is stopped or the sensor is off it",
)
_NO_CHANNELS = Reason(ReasonCode.NO_DATA, "no channels")


@dataclass(frozen=True, slots=True)
class _IdleChannel:
    """A channel that cannot be evaluated, although its sensor is not faulty."""

    reason: Reason
    rms_change_db: float = 0.0


ChannelState = SensorFault | _IdleChannel | None  # None: the channel is usable


def check_channels(
    capture: Capture, baseline: Baseline | None
) -> tuple[Capture, Floats, list[ChannelState]]:
    """The capture with a usable speed or none, its channels as rows, and the state of each."""
    if capture.rpm is not None and not capture.rpm >= 0:  # a reversing drive's is negative
        capture = replace(capture, rpm=-capture.rpm)
    if capture.rpm is not None and not capture.rpm < MAX_PLAUSIBLE_RPM:
        capture = replace(capture, rpm=None)
    with np.errstate(over="ignore", invalid="ignore"):  # `check_values` reports such values
        signals = np.ascontiguousarray(capture.samples.T, dtype=np.float32)
        states = [
            _check_channel(capture, channel, signal, baseline)
            for channel, signal in enumerate(signals)
        ]
    for channel, state in enumerate(states):
        if (
            isinstance(state, _IdleChannel)
            and state.rms_change_db < baseline_deviation.SILENT_DB
            and None in states
        ):
            states[channel] = SensorFault("flatline", "it is silent while the machine runs")
        elif (
            isinstance(state, SensorFault)
            and state.kind == "spikes"
            and any(
                other_state is None and is_impact_on_other_channel(signals[channel], other_signal)
                for other_state, other_signal in zip(states, signals, strict=True)
            )
        ):
            states[channel] = None
    return capture, signals, states


def _check_channel(
    capture: Capture, channel: int, signal: Floats, baseline: Baseline | None
) -> ChannelState:
    if len(signal) < MIN_SAMPLES:
        text = f"the capture has {len(signal)} samples, and {MIN_SAMPLES} are needed"
        return _IdleChannel(Reason(ReasonCode.TOO_FEW_SAMPLES, text))
    if fault := sensor.check_values(signal):
        return fault
    if capture.rpm is not None and capture.rpm < STOPPED_RPM:
        return _IdleChannel(STOPPED)
    if sensor.is_flat(signal):
        return SensorFault("flatline", f"every sample is {signal[0]:z.4g}")
    bias = float(signal.mean())
    centred = signal - bias
    rms = float(np.sqrt(centred @ centred / len(centred)))
    drift = None
    statistics = baseline.get_statistics(capture, channel) if baseline else None
    if statistics and statistics.capture_count >= baseline_deviation.MIN_STOP_DETECTION_CAPTURES:
        rms_change_db = baseline_deviation.compute_rms_change_db(rms, statistics)
        if rms_change_db < baseline_deviation.DEAD_DB:
            return SensorFault(
                "flatline", f"the signal is {-rms_change_db:.0f} dB below its baseline"
            )
        if rms_change_db < baseline_deviation.STOPPED_DB:
            return _IdleChannel(BELOW_BASELINE, rms_change_db)
        drift = (
            baseline_deviation.detect_bias_drift(bias, rms, statistics)
            if statistics.is_usable
            else None
        )
    if sensor.is_unresolved(signal):
        return _IdleChannel(_UNRESOLVED)
    scale = max(abs(bias), 1)
    if rms < sensor.IDLE_RMS_FRACTION * scale and sensor.is_input_noise(centred):
        if rms < sensor.DEAD_RMS_FRACTION * scale:
            return SensorFault("flatline", f"only noise of {rms:.1g} RMS is left")
        return _IdleChannel(_INPUT_NOISE)
    return _detect_signal_fault(capture, signal, centred, rms) or drift


def _detect_signal_fault(
    capture: Capture, signal: Floats, centred: Floats, rms: float
) -> SensorFault | None:
    """Faults in the plausible, varying `signal` of a running machine, by precedence."""
    steps = signal[1:] - signal[:-1]
    return (
        detect_held_values(signal, steps, capture.rate_hz)
        or detect_clipping(signal, rms)
        or detect_silence(steps, capture.rate_hz)
        or detect_zeroed_samples(signal, rms)
        or detect_drift(centred, rms**2, capture.rate_hz, capture.rpm)
        or detect_spikes(centred, capture.rate_hz, capture.rpm)
    )


def get_sensor_faults(states: list[ChannelState]) -> dict[int, SensorFault]:
    return {
        channel: state for channel, state in enumerate(states) if isinstance(state, SensorFault)
    }


def build_sensor_finding(states: list[ChannelState], model: str) -> Finding:
    faults = get_sensor_faults(states)
    if not faults and None in states:
        return Finding(SENSOR, Verdict.HEALTHY, model=model)
    if not faults:
        reasons = (state.reason for state in states if isinstance(state, _IdleChannel))
        return Finding.create_unknown(SENSOR, next(reasons, _NO_CHANNELS))
    channel, fault = next(iter(faults.items()))
    reason = f"channel {channel}: {fault.reason}" if len(states) > 1 else fault.reason
    if len(faults) < len(states):
        reason += f"; {len(states) - len(faults)} of {len(states)} channels still work"
    severity = Severity.PLAN if len(faults) == len(states) else Severity.WATCH
    finding = Finding.create_fault(SENSOR, fault.kind, 1.0, reason)
    return replace(finding, severity=severity, model=model)
