"""A level's history in bounded memory."""

from dataclasses import dataclass, field
from typing import Any

MAX_BUCKETS = 256
MAX_BUCKET_S = 86400.0  # at this width, the oldest bucket is evicted instead


@dataclass(slots=True)
class LevelHistory:
    """The means of successive time buckets, which widen as the history grows."""

    times_s: list[float] = field(default_factory=list)
    levels: list[float] = field(default_factory=list)
    bucket_s: float = 0.0
    last_bucket_start_s: float = 0.0
    last_bucket_count: int = 0

    @property
    def duration_s(self) -> float:
        return self.times_s[-1] - self.times_s[0] if self.times_s else 0.0

    def add_level(self, time_s: float, level: float) -> None:
        """Buckets later than `time_s` are discarded, since the clock has stepped back."""
        while self.times_s and self.times_s[-1] > time_s:
            del self.times_s[-1], self.levels[-1]
            self.last_bucket_count = 0
        if self.last_bucket_count and time_s - self.last_bucket_start_s < self.bucket_s:
            self.last_bucket_count += 1
            self.times_s[-1] += (time_s - self.times_s[-1]) / self.last_bucket_count
            self.levels[-1] += (level - self.levels[-1]) / self.last_bucket_count
            return
        if len(self.times_s) >= MAX_BUCKETS:
            self._compact_buckets()
        self.times_s.append(time_s)
        self.levels.append(level)
        self.last_bucket_start_s, self.last_bucket_count = time_s, 1

    def copy(self) -> "LevelHistory":
        return LevelHistory(
            self.times_s.copy(),
            self.levels.copy(),
            self.bucket_s,
            self.last_bucket_start_s,
            self.last_bucket_count,
        )

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "LevelHistory":
        """`stored` is the dataclass as orjson serializes it."""
        history = cls(**stored)
        pairs = list(zip(history.times_s, history.levels, strict=True))
        history.times_s = [float(time_s) for time_s, _ in pairs]
        history.levels = [float(level) for _, level in pairs]
        return history

    def _compact_buckets(self) -> None:
        if self.bucket_s >= MAX_BUCKET_S:
            del self.times_s[0], self.levels[0]
            return
        for values in (self.times_s, self.levels):
            pairs = zip(values[::2], values[1::2], strict=False)
            values[:] = [(first + second) / 2 for first, second in pairs]
        # The median, so that one outage does not widen every later bucket.
        pairs = zip(self.times_s, self.times_s[1:], strict=False)
        intervals_s = sorted(second - first for first, second in pairs)
        self.bucket_s = min(intervals_s[len(intervals_s) // 2], MAX_BUCKET_S)
