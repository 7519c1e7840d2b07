"""Turns one scalar quantity's readings into trends. Live data and files both go through it."""

from collections.abc import Mapping
from typing import Any

from edge_agent.assets.machine.detectors.preconditions import STOPPED
from edge_agent.assets.machine.trends.baseline import LEARNING_S, ScalarBaseline
from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.trends.readings import ReadingFilter
from edge_agent.assets.machine.trends.window import (
    ACCELERATION,
    TEMPERATURE,
    UNIT_CONVERSIONS,
    VELOCITY,
    Trend,
)
from edge_agent.core.reasons import WAITING_FOR_DATA, Reason, ReasonCode
from edge_agent.core.sentinels import is_sentinel_code

PLAUSIBLE_RANGES = {VELOCITY: (0.0, 500.0), ACCELERATION: (0.0, 200.0), TEMPERATURE: (-60.0, 600.0)}
# A level below this fraction of the baseline is a stop, within these bounds for each quantity.
STOPPED_FRACTION = 0.25
STOPPED_BOUNDS = {VELOCITY: (0.1, 0.5), ACCELERATION: (0.003, 0.05)}
STOPPED_WITHOUT_BASELINE = {VELOCITY: 0.25, ACCELERATION: 0.02}
COARSE_STEP_FRACTION, COARSE_STEP_C = 0.02, 0.09
# A steady level is evaluated at this interval. The first readings, and those that follow a rise
# or a change of condition, are all evaluated.
MIN_EVALUATION_INTERVAL_S = 60.0
PROMPT_EVALUATION_COUNT = 10
RISE_RATIO, RISE_C = 1.15, 2.0

BAD_READING = Reason(ReasonCode.BAD_QUALITY, "the latest reading is bad or is not a measurement")
FROZEN = Reason(ReasonCode.STALE_DATA, "the value is frozen")
LOW_VIBRATION = Reason(ReasonCode.STOPPED, f"{STOPPED.text}: it hardly vibrates")
ZERO_WHILE_RUNNING = Reason(
    ReasonCode.IMPLAUSIBLE_DATA, "the sensor measures no vibration while the machine runs"
)


class TrendTracker:
    def __init__(self, quantity: str, unit: str | None, max_learning_s: float = LEARNING_S) -> None:
        """`unit` is a key of `UNIT_CONVERSIONS`, or None if it is unknown."""
        self.quantity = quantity
        self.unit = unit
        self.condition: Reason | None = WAITING_FOR_DATA
        self.readings = ReadingFilter()
        self._scale, self._offset = UNIT_CONVERSIONS[unit] if unit else (1.0, 0.0)
        self._max_learning_s = max_learning_s
        self._evaluated_s = 0.0
        self._evaluated_level = 0.0
        self.reset_baseline()

    @property
    def has_unconfirmed_rise(self) -> bool:
        """Whether the newest reading is the highest recent one, and the vote needs more of it."""
        values = self.readings.values
        if self.condition is not None or not values:
            return False
        is_ahead = self._is_risen(values[-1])
        return is_ahead or (self._prompt_count > 0 and values[-1] == max(values))

    def reset_baseline(self) -> None:
        self._baseline = ScalarBaseline(self.quantity == TEMPERATURE, self._max_learning_s)
        self._history = LevelHistory()
        self._prompt_count = PROMPT_EVALUATION_COUNT
        self.readings.values.clear()
        self.condition = WAITING_FOR_DATA

    def convert_value(self, value: float | str) -> float | None:
        """`value` in the quantity's standard unit, or None if it is not a measurement."""
        if isinstance(value, str) or is_sentinel_code(value):
            return None
        converted = value * self._scale + self._offset
        low, high = PLAUSIBLE_RANGES[self.quantity]
        return converted if low <= converted and (converted <= high or not self.unit) else None

    def add_reading(self, time_s: float, value: float | None, is_running: bool | None) -> bool:
        """Return whether an evaluation is due. `value` comes from `convert_value`.

        `is_running` is None if only this quantity's own level can tell.
        """
        previous_condition = self.condition
        if value is None:
            self.condition = BAD_READING
            return previous_condition is not BAD_READING
        if (
            not self.readings.add_value(time_s, value)
            and previous_condition is None
            and (is_running is not False)
        ):
            return False
        level = self.readings.level
        self.condition = self._find_condition(min(level, value), is_running)
        if self.condition is None:
            self._history.add_level(time_s, level)
            self._baseline.add_level(time_s, level)
        if self._is_risen(level) or self.condition is not previous_condition:
            self._prompt_count = PROMPT_EVALUATION_COUNT
        if not self._prompt_count and abs(time_s - self._evaluated_s) < MIN_EVALUATION_INTERVAL_S:
            return False
        self._prompt_count = max(self._prompt_count - 1, 0)
        self._evaluated_s, self._evaluated_level = time_s, level
        return True

    def build_trend(self) -> Trend:
        has_level = self.condition not in (BAD_READING, WAITING_FOR_DATA)
        return Trend(
            self.readings.level if has_level else None,
            self._baseline.level,
            self._history.copy(),
            self.unit is not None,
            self.condition,
        )

    def save_state(self) -> dict[str, Any]:
        return {"readings": self.readings, "baseline": self._baseline, "history": self._history}

    def restore_state(self, stored: Mapping[str, Any]) -> None:
        """The quantity stays unknown until its next reading."""
        self.readings = ReadingFilter(**stored["readings"])
        self._baseline = ScalarBaseline.from_json(stored["baseline"])
        self._history = LevelHistory.from_json(stored["history"])

    def _find_condition(self, level: float, is_running: bool | None) -> Reason | None:
        if is_running is False:
            return STOPPED
        if self.quantity == TEMPERATURE:
            return FROZEN if self.readings.is_frozen(COARSE_STEP_C) else None
        if is_running and (level == 0 or (self._baseline.level and self._is_low(level))):
            return ZERO_WHILE_RUNNING
        if not is_running and self._is_low(level):
            return LOW_VIBRATION
        return FROZEN if self.readings.is_frozen(COARSE_STEP_FRACTION * level) else None

    def _is_risen(self, level: float) -> bool:
        if self.quantity == TEMPERATURE:
            return level > self._evaluated_level + RISE_C
        return level > self._evaluated_level * RISE_RATIO

    def _is_low(self, level: float) -> bool:
        if (baseline := self._baseline.level) is None:
            return level <= (STOPPED_WITHOUT_BASELINE[self.quantity] if self.unit else 0.0)
        if not self.unit:
            return level <= STOPPED_FRACTION * baseline
        low, high = STOPPED_BOUNDS[self.quantity]
        return level <= min(max(STOPPED_FRACTION * baseline, low), high, baseline / 2)


def infer_running(trackers: Mapping[str, TrendTracker], quantity: str) -> bool | None:
    """False if a quantity that shows a stop better than `quantity` does, and otherwise None."""
    for other in (VELOCITY, ACCELERATION):
        if other == quantity:
            break
        if other in trackers and trackers[other].condition in (None, LOW_VIBRATION):
            return None if trackers[other].condition is None else False
    return None
