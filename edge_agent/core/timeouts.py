"""Timeouts for inputs whose reporting interval is not configured."""

import math
from collections import deque
from collections.abc import Iterable

MIN_CYCLIC_TIMEOUT_S = 60.0
# Until a second capture gives the real interval, captures are assumed to be at most hourly.
FIRST_CAPTURE_TIMEOUT_S = 3 * 3600.0
INTERVAL_HISTORY = 32
TIMEOUT_INTERVALS = 3
# The longest intervals may be outages. One that recurs more often than this is the schedule.
MAX_OUTAGE_COUNT = 2
MAX_SINGLE_INTERVAL_S = 86400.0  # a longer one counts only once it has recurred


class AdaptiveTimeout:
    """A multiple of the longest recurring interval between reports, unless `fixed_s` is given."""

    def __init__(self, minimum_s: float, initial_s: float, fixed_s: float | None) -> None:
        self._minimum_s = minimum_s
        self._fixed_s = fixed_s
        self._timeout_s = fixed_s or initial_s
        self._last_received_s: float | None = None
        self.intervals_s: deque[float] = deque(maxlen=INTERVAL_HISTORY)

    def has_expired(self, last_received_s: float, monotonic_s: float) -> bool:
        """Also learns the interval from each change of `last_received_s`."""
        if last_received_s != self._last_received_s:
            if self._last_received_s is not None:
                self.add_intervals([last_received_s - self._last_received_s])
            self._last_received_s = last_received_s
        return monotonic_s - last_received_s > self._timeout_s

    def add_intervals(self, intervals_s: Iterable[float]) -> None:
        self.intervals_s.extend(filter(math.isfinite, intervals_s))
        if self._fixed_s or not self.intervals_s:
            return
        ordered = sorted(self.intervals_s, reverse=True)
        interval_s = ordered[min(MAX_OUTAGE_COUNT, len(ordered) // 2)]
        if len(ordered) == 1:
            interval_s = min(interval_s, MAX_SINGLE_INTERVAL_S)
        self._timeout_s = max(self._minimum_s, TIMEOUT_INTERVALS * interval_s)


def create_capture_timeout(fixed_s: float | None) -> AdaptiveTimeout:
    return AdaptiveTimeout(MIN_CYCLIC_TIMEOUT_S, FIRST_CAPTURE_TIMEOUT_S, fixed_s)
