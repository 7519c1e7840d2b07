"""Filters one scalar tag's readings: drops repeats, and detects frozen values."""

from dataclasses import dataclass, field
from statistics import median_low

LEVEL_READINGS = 3
CHANGE_HISTORY = 8
MIN_KNOWN_CHANGES = 2
MAX_TYPICAL_INTERVAL_S = 86400.0
MAX_REJECTED_READINGS = 3  # after this many advancing, earlier times, the clock has stepped back
MIN_FROZEN_READINGS = 20
MIN_COARSE_FROZEN_S = 86400.0  # a coarsely rounded value is constant for long periods


@dataclass(slots=True)
class ReadingFilter:
    last_time_s: float | None = None  # of the newest message
    reading_time_s: float = 0.0  # of the newest reading that was counted
    change_time_s: float = 0.0
    rejected_time_s: float = 0.0
    rejected_count: int = 0
    repeat_count: int = 0
    values: list[float] = field(default_factory=list)
    change_intervals_s: list[float] = field(default_factory=list)
    change_sizes: list[float] = field(default_factory=list)

    @property
    def level(self) -> float:
        return median_low(self.values)

    def accept_time(self, time_s: float) -> bool:
        """False for a message that repeats or precedes the newest one."""
        if self.last_time_s is not None and time_s <= self.last_time_s:
            if time_s == self.last_time_s:
                return False
            is_advancing = time_s > self.rejected_time_s
            self.rejected_count = self.rejected_count + 1 if is_advancing else 1
            self.rejected_time_s = time_s
            if self.rejected_count <= MAX_REJECTED_READINGS:
                return False
            self.reading_time_s = self.change_time_s = time_s
        self.last_time_s, self.rejected_count = time_s, 0
        return True

    def add_value(self, time_s: float, value: float) -> bool:
        """False if `value` is the last reading again, as when a PLC polls a slow sensor."""
        if self.values and value == self.values[-1]:
            if time_s - self.reading_time_s < self._get_typical_interval_s():
                return False
            self.repeat_count += 1
        else:
            if self.values:
                self.change_intervals_s.append(time_s - self.change_time_s)
                self.change_sizes.append(abs(value - self.values[-1]))
                del self.change_intervals_s[:-CHANGE_HISTORY], self.change_sizes[:-CHANGE_HISTORY]
            self.change_time_s, self.repeat_count = time_s, 0
        self.reading_time_s = time_s
        self.values.append(value)
        del self.values[:-LEVEL_READINGS]
        return True

    def is_frozen(self, coarse_step: float) -> bool:
        """A tag whose changes are all at least `coarse_step` is frozen only after a day."""
        if self.repeat_count < MIN_FROZEN_READINGS:
            return False
        is_coarse = min(self.change_sizes, default=0.0) >= coarse_step > 0
        return not is_coarse or self.reading_time_s - self.change_time_s >= MIN_COARSE_FROZEN_S

    def _get_typical_interval_s(self) -> float:
        if len(self.change_intervals_s) < MIN_KNOWN_CHANGES:
            return 0.0
        return min(median_low(self.change_intervals_s), MAX_TYPICAL_INTERVAL_S)
