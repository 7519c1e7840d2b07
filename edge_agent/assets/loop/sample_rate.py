"""Measures a loop's real sample interval, and selects the period at which to evaluate it."""

from array import array

import numpy as np

from edge_agent.core.sentinels import SENTINEL_CODES
from edge_agent.core.signals import Floats

INTERVAL_SAMPLES = 17  # that measure the interval
# The ratios of interval to period beyond which samples are held too long, or averaged.
SLOW_RATIO, FAST_RATIO = 2.5, 1 / 1.5
MAX_REGULAR_INTERVAL_RATIO = 1.2  # of the longest interval to the shortest
# Averaging may remove this fraction of OP's variance, besides white noise: a cycle of six periods.
MAX_LOST_VARIANCE_FRACTION = 0.1
VARIANCE_CELLS = 64
MAX_PROBE_SAMPLES = 4096


class RateProbe:
    """Successive samples of one signal. It is longer if they are faster than `period_s`."""

    def __init__(self, period_s: float) -> None:
        self.times_s, self.values = array("d"), array("d")
        self.interval_s = 0.0
        self.is_complete = False
        self._period_s = period_s
        self._sample_count = INTERVAL_SAMPLES

    def add_sample(self, time_s: float, value: float) -> None:
        self.times_s.append(time_s)
        self.values.append(value)
        if len(self.times_s) == INTERVAL_SAMPLES:
            intervals_s = sorted(map(float.__sub__, self.times_s[1:], self.times_s))
            self.interval_s = round_interval(intervals_s[len(intervals_s) // 2])
            if 0 < self.interval_s < FAST_RATIO * self._period_s:
                sample_count = VARIANCE_CELLS * self._period_s / self.interval_s
                self._sample_count = int(min(sample_count, MAX_PROBE_SAMPLES))
        self.is_complete = len(self.times_s) >= self._sample_count

    def is_scanned(self) -> bool:
        """Whether every report was a change at a fixed interval, so that no deadband spaced it."""
        intervals_s = np.diff(self.times_s)
        is_regular = intervals_s.max() <= MAX_REGULAR_INTERVAL_RATIO * intervals_s.min()
        return bool(is_regular and all(map(float.__ne__, self.values[1:], self.values)))


def round_interval(interval_s: float) -> float:
    return float(f"{interval_s:.3g}")


def select_live_period(
    op: RateProbe, pv: RateProbe, period_s: float, configured_s: float, *, by_exception: bool
) -> float:
    """The period that suits both probes. `period_s` is the current one."""
    interval_s = min(op.interval_s, pv.interval_s)
    if interval_s >= SLOW_RATIO * period_s:
        is_scanned = not by_exception or (op.is_scanned() and pv.is_scanned())
        return interval_s if is_scanned else period_s
    if 0 < interval_s < FAST_RATIO * period_s and period_s > configured_s:
        return configured_s
    return select_averaging_period(np.array(op.times_s), np.array(op.values), period_s)


def select_averaging_period(times_s: Floats, op: Floats, period_s: float) -> float:
    """`period_s`, or the real interval if means over `period_s` would hide OP's movement."""
    if len(times_s) <= INTERVAL_SAMPLES:
        return period_s
    interval_s = round_interval(float(np.median(np.diff(times_s))))
    if not 0 < interval_s < FAST_RATIO * period_s:
        return period_s
    is_valid = np.isfinite(op) & ~np.isin(op, list(SENTINEL_CODES))
    times_s, op = times_s[is_valid], op[is_valid].astype(np.float64)
    if len(op) <= INTERVAL_SAMPLES:
        return period_s
    _, cells, counts = np.unique(times_s // period_s, return_inverse=True, return_counts=True)
    residuals = op - (np.bincount(cells, op) / counts)[cells]
    noise_variance = np.mean(np.diff(op, 2) ** 2) / 6  # exact for white noise on a smooth signal
    lost_variance = np.mean(residuals**2) - noise_variance
    return interval_s if lost_variance > MAX_LOST_VARIANCE_FRACTION * op.var() else period_s
