"""Detects intervals in which a vibration signal is constant, silent or replaced by zeros."""

import numpy as np

from edge_agent.assets.machine.detectors.sensor import MIN_CHANGE_FRACTION, SensorFault
from edge_agent.assets.machine.detectors.sensor_clipping import count_at_limit
from edge_agent.core.signals import Floats

MIN_REPEATED_SAMPLES = 8
FROZEN_RUN_FRACTION = 0.5  # of the capture
# The step into a run is abrupt if it exceeds both multiples, of the smallest and of the mean step.
ABRUPT_SMALLEST_STEP_RATIO, ABRUPT_MEAN_STEP_RATIO = 1.5, 0.01
MIN_RUN_SAMPLES = 10
# Added in proportion to the fraction of values that repeat, which is high on a coarse converter.
MAX_EXTRA_RUN_SAMPLES = 300
MIN_HELD_FRACTION = 0.002  # of the capture

SILENCE_BLOCK_S = 0.02
MIN_SILENCE_BLOCK_SAMPLES = 32
MIN_BLOCK_COUNT = 5
MAX_REPEATED_FRACTION = 0.1  # above it, the converter is too coarse to show silence
SILENT_POWER_RATIO, ACTIVE_POWER_RATIO = 1e-3, 0.2  # to the median block
MIN_SILENT_BLOCKS, MIN_SILENT_FRACTION = 2, 0.005
MAX_ONSET_BLOCKS = 2  # from an active block to a silent one

MIN_ZERO_FRACTION = 0.02
ZERO_BINS_PER_RMS = 200


def detect_held_values(signal: Floats, steps: Floats, rate_hz: float) -> SensorFault | None:
    """Runs of one value that are longer than a coarse converter gives by chance."""
    if np.count_nonzero(steps == 0) < MIN_REPEATED_SAMPLES:
        return None
    ends = np.append(np.flatnonzero(steps), len(steps))
    lengths = np.diff(ends, prepend=-1)
    has_long_run = lengths.max() > FROZEN_RUN_FRACTION * len(signal)
    if has_long_run or len(ends) < MIN_CHANGE_FRACTION * len(signal):
        return SensorFault("flatline", "the signal is frozen for most of the capture")
    # Runs at the extremes are clipping.
    is_inside = (signal[ends] < signal.max()) & (signal[ends] > signal.min())
    # A small or slow signal enters a run by a single converter step.
    jumps = np.abs(steps[ends[:-1]])
    min_jump = max(ABRUPT_SMALLEST_STEP_RATIO * jumps.min(), ABRUPT_MEAN_STEP_RATIO * jumps.mean())
    is_abrupt = np.append(True, jumps > min_jump)
    repeat_fraction = np.count_nonzero(lengths > 1) / len(lengths)
    is_long = lengths >= MIN_RUN_SAMPLES + MAX_EXTRA_RUN_SAMPLES * repeat_fraction
    held_count = lengths[is_inside & is_abrupt & is_long].sum()
    if held_count < max(1, MIN_HELD_FRACTION * len(signal)):
        return None
    lost_ms = 1000 * held_count / rate_hz
    return SensorFault("dropouts", f"the signal stands still for {lost_ms:.0f} ms in all")


def detect_silence(steps: Floats, rate_hz: float) -> SensorFault | None:
    """An intermittent open circuit, which leaves only the input's own noise."""
    length = max(MIN_SILENCE_BLOCK_SAMPLES, round(SILENCE_BLOCK_S * rate_hz))
    blocks = steps[: len(steps) // length * length].reshape(-1, length)
    is_coarse = np.count_nonzero(steps == 0) > MAX_REPEATED_FRACTION * len(steps)
    if len(blocks) < MIN_BLOCK_COUNT or is_coarse:
        return None
    power = np.einsum("ij,ij->i", blocks, blocks)
    median_power = np.sort(power)[len(power) // 2]
    is_silent = power < SILENT_POWER_RATIO * median_power
    if np.count_nonzero(is_silent) < max(MIN_SILENT_BLOCKS, MIN_SILENT_FRACTION * len(power)):
        return None
    # The level also falls during a run-down, but gradually.
    is_active = power > ACTIVE_POWER_RATIO * median_power
    if not (is_silent[MAX_ONSET_BLOCKS:] & is_active[:-MAX_ONSET_BLOCKS]).any():
        return None
    lost_ms = 1000 * np.count_nonzero(is_silent) * length / rate_hz
    return SensorFault("dropouts", f"the signal falls silent for {lost_ms:.0f} ms in all")


def detect_zeroed_samples(signal: Floats, rms: float) -> SensorFault | None:
    """Zeros substituted for scattered samples."""
    if np.count_nonzero(signal == 0) < MIN_ZERO_FRACTION * len(signal):
        return None
    fraction = count_at_limit(np.abs(signal), rms / ZERO_BINS_PER_RMS) / len(signal)
    return SensorFault("dropouts", f"{fraction:.1%} of the samples are zero") if fraction else None
