"""Detects a vibration signal that saturates its converter or amplifier."""

import numpy as np

from edge_agent.assets.machine.detectors.sensor import SensorFault
from edge_agent.core.signals import Floats

# Below it, only the tips of impacts are lost, and their rate is still measurable.
MIN_CLIPPED_FRACTION = 0.005

# A converter clips to one exact value.
BINS_PER_RANGE = 200
MIN_AT_LIMIT_SAMPLES = 3
MIN_AT_LIMIT_DENSITY_RATIO = 3  # to the adjacent bin

# An amplifier clips to a value plus noise.
LIMIT_WIDTH_RMS_FRACTION = 0.08
MIN_NEAR_LIMIT_SAMPLES = 30
# Above the maximum, the samples are the signal itself, with one-sided spikes beyond it.
MIN_NEAR_LIMIT_FRACTION, MAX_NEAR_LIMIT_FRACTION = 0.03, 0.5
MIN_NEAR_TO_EXACT_RATIO = 10  # below it, the limit is one level of a converter
ADJACENT_BIN_COUNT = 2
MIN_NEAR_LIMIT_DENSITY_RATIO = 7  # to the adjacent bins; a pure tone reaches 2.6
MAX_BIAS_STEP_CROSSINGS = 30  # of the middle of the range


def detect_clipping(signal: Floats, rms: float) -> SensorFault | None:
    high, low = signal.max(), signal.min()
    span, sides = float(high - low), (high - signal, signal - low)
    clipped_count = sum(count_at_limit(side, span / BINS_PER_RANGE) for side in sides)
    if not clipped_count and (
        near_count := sum(_count_near_limit(side, LIMIT_WIDTH_RMS_FRACTION * rms) for side in sides)
    ):
        # A single step in the bias also gives two levels, but does not alternate between them.
        is_upper = sides[0] < span / 2
        crossing_count = np.count_nonzero(is_upper[1:] != is_upper[:-1])
        clipped_count = near_count if crossing_count > MAX_BIAS_STEP_CROSSINGS else 0
    fraction = clipped_count / len(signal)
    if fraction < MIN_CLIPPED_FRACTION:
        return None
    if np.count_nonzero(signal == 0) >= fraction * len(signal) and _is_far_from_zero(signal):
        return SensorFault("dropouts", f"{fraction:.1%} of the samples fall from the bias to zero")
    return SensorFault("clipping", f"{fraction:.1%} of the samples sit at the limit")


def count_at_limit(distances: Floats, width: float) -> int:
    """The number of zero `distances`, or 0 unless it far exceeds that in the next `width`."""
    count = np.count_nonzero(distances == 0)
    if count < max(MIN_AT_LIMIT_SAMPLES, MIN_CLIPPED_FRACTION * len(distances) / 2):  # two limits
        return 0
    others = distances[distances > 0]
    adjacent_count = np.count_nonzero(others <= others.min() + width)
    return int(count) if count > MIN_AT_LIMIT_DENSITY_RATIO * adjacent_count else 0


def _count_near_limit(distances: Floats, width: float) -> int:
    """The number of `distances` below `width`, or 0 unless it far exceeds the adjacent bins'."""
    count = np.count_nonzero(distances < width)
    min_count = max(MIN_NEAR_LIMIT_SAMPLES, MIN_NEAR_LIMIT_FRACTION * len(distances))
    if not min_count < count < MAX_NEAR_LIMIT_FRACTION * len(distances):
        return 0
    if np.count_nonzero(distances == 0) > count / MIN_NEAR_TO_EXACT_RATIO:
        return 0
    adjacent_count = np.count_nonzero(distances < (1 + ADJACENT_BIN_COUNT) * width) - count
    adjacent_density = adjacent_count / ADJACENT_BIN_COUNT
    return int(count) if count > MIN_NEAR_LIMIT_DENSITY_RATIO * adjacent_density else 0


def _is_far_from_zero(signal: Floats) -> bool:
    magnitudes = np.abs(signal[signal != 0])
    return bool(magnitudes.min() > magnitudes.std())
