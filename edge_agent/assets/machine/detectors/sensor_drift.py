"""Detects bias drift and ski slope: power at frequencies below any that the machine produces."""

import numpy as np
import scipy

from edge_agent.assets.machine.detectors.sensor import SensorFault
from edge_agent.core.signals import Floats

MAX_CUTOFF_HZ = 10.0
MAX_CUTOFF_ORDER = 0.35
DEFAULT_CUTOFF_HZ = 4.0  # where no speed is given
MIN_BLOCK_COUNT, MIN_BLOCKS_PER_COSINE = 64, 8
MIN_DRIFT_POWER_FRACTION, MIN_SKI_SLOPE_POWER_FRACTION = 0.2, 0.5
MIN_RAMP_POWER_FRACTION = 0.93  # in the first cosine; a linear ramp has 0.986
MIN_RAMP_COSINES = 8  # with fewer, any slow signal resembles a ramp
TREND_SEGMENT_COUNT = 8
MIN_MONOTONIC_FRACTION = 0.97  # the net change over the total change; a settling bias is monotonic

# A machine's motion: this fraction of the time is within this fraction of the peak from rest.
MIN_REST_TIME_FRACTION, MAX_REST_LEVEL_FRACTION = 0.3, 0.06
MAX_MOTION_ASYMMETRY = 0.6  # 0 if excursions start and end equally fast, and 1 for a step and decay


def detect_drift(
    centred: Floats, power: float, rate_hz: float, rpm: float | None
) -> SensorFault | None:
    cutoff_hz = min(MAX_CUTOFF_HZ, MAX_CUTOFF_ORDER * rpm / 60) if rpm else DEFAULT_CUTOFF_HZ
    cosine_count = int(2 * cutoff_hz * len(centred) / rate_hz)
    length = len(centred) // max(MIN_BLOCK_COUNT, MIN_BLOCKS_PER_COSINE * cosine_count)
    if not cosine_count or not length:
        return None
    blocks = centred[: len(centred) // length * length].reshape(-1, length)
    means = blocks @ np.full(length, 1 / length, np.float32)
    if means @ means / len(means) < MIN_DRIFT_POWER_FRACTION * power:
        return None
    cosine_power = scipy.fft.dct(means, norm="ortho")[1 : cosine_count + 1] ** 2 / len(means)
    is_ramp = cosine_power[0] > MIN_RAMP_POWER_FRACTION * cosine_power.sum()
    is_resolved_ramp = is_ramp and cosine_count >= MIN_RAMP_COSINES
    min_fraction = MIN_DRIFT_POWER_FRACTION if is_resolved_ramp else MIN_SKI_SLOPE_POWER_FRACTION
    if cosine_power.sum() < min_fraction * power:
        return None
    if _is_machine_motion(means):
        return None
    changes = np.diff([segment.mean() for segment in np.array_split(means, TREND_SEGMENT_COUNT)])
    if is_ramp or abs(changes.sum()) > MIN_MONOTONIC_FRACTION * np.abs(changes).sum():
        return SensorFault("bias_drift", f"the signal's zero moves by {means[-1] - means[0]:.3g}")
    return SensorFault("ski_slope", f"most of the signal lies below {cutoff_hz:.2g} Hz")


def _is_machine_motion(means: Floats) -> bool:
    """Whether the slow signal `means` consists of pulses from a level of rest.

    A DC-coupled sensor measures such pulses when its machine's axes accelerate and brake. Drift
    has no level of rest, and an overloaded amplifier returns to it much more slowly than it left.
    """
    levels = np.sort(means)
    rest_count = round(MIN_REST_TIME_FRACTION * len(levels))
    spreads = levels[rest_count:] - levels[:-rest_count]
    start = int(spreads.argmin())
    excursions = np.abs(means - levels[start + rest_count // 2])
    if spreads[start] > 2 * MAX_REST_LEVEL_FRACTION * excursions.max():
        return False
    slopes = np.diff(excursions)
    return bool(abs(slopes @ np.abs(slopes)) < MAX_MOTION_ASYMMETRY * (slopes @ slopes))
