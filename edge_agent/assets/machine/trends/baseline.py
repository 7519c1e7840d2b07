"""The normal level of one scalar quantity, learned from its first readings and then frozen."""

from dataclasses import dataclass, field
from typing import Any

from edge_agent.assets.machine.trends.history import LevelHistory

MIN_READINGS = 12
# The first level is provisional, since a day's load and ambient cycle may raise it.
LEARNING_READINGS, LEARNING_S = 24, 86400.0
QUANTILE = 0.9  # so that the higher of two operating states is the baseline
MIN_VIBRATION_SETTLING_S, MIN_TEMPERATURE_SETTLING_S = 300.0, 3 * 3600.0
# The most by which later readings raise the first level, so that a fault is not learned.
MAX_VIBRATION_ADJUSTMENT_RATIO, MAX_TEMPERATURE_ADJUSTMENT_C = 1.4, 10.0


@dataclass(slots=True)
class ScalarBaseline:
    is_temperature: bool
    max_learning_s: float = LEARNING_S
    level: float | None = None
    ceiling: float | None = None  # a higher reading is not learned
    reading_count: int = 0
    start_s: float | None = None
    readings: LevelHistory | None = field(default_factory=LevelHistory)  # None once frozen

    def add_level(self, time_s: float, level: float) -> None:
        if (readings := self.readings) is None:
            return
        self.start_s = time_s if self.start_s is None else min(self.start_s, time_s)
        self.reading_count += 1
        elapsed_s = time_s - self.start_s
        bucket_count = len(readings.levels)
        if self.ceiling is None or level <= self.ceiling:
            readings.add_level(time_s, level)
        settling_s = MIN_TEMPERATURE_SETTLING_S if self.is_temperature else MIN_VIBRATION_SETTLING_S
        if self.reading_count < MIN_READINGS or elapsed_s < min(settling_s, self.max_learning_s):
            return
        if self.level is None or len(readings.levels) != bucket_count:
            self.level = sorted(readings.levels)[int(QUANTILE * (len(readings.levels) - 1))]
        if self.ceiling is None and self.is_temperature:
            self.ceiling = self.level + MAX_TEMPERATURE_ADJUSTMENT_C
        elif self.ceiling is None:
            self.ceiling = self.level * MAX_VIBRATION_ADJUSTMENT_RATIO
        if self.reading_count >= LEARNING_READINGS and elapsed_s >= self.max_learning_s:
            self.readings = None

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "ScalarBaseline":
        """`stored` is the dataclass as orjson serializes it."""
        stored = dict(stored)
        stored["readings"] = stored["readings"] and LevelHistory.from_json(stored["readings"])
        return cls(**stored)
