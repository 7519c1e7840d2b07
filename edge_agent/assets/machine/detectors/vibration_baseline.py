"""Compares a channel's velocity with its baseline at the same speed."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from edge_agent.assets.machine.baseline import Baseline, BaselineStatistics
from edge_agent.assets.machine.detectors.vibration_cause import (
    FIRST,
    SECOND,
    ChannelVelocity,
    classify_orders,
)
from edge_agent.assets.machine.level_faults import RISING_LEVEL
from edge_agent.assets.machine.trends.history import LevelHistory

# Load alone can double the vibration.
MIN_RISE_RATIO, MIN_RISE_SIGMAS = 2.5, 4.0
MIN_1X_RISE_RATIO = 2.25  # set on the ADI rig, where rebuilding a balanced rotor reaches 2
# Before a baseline is complete, a shaft order that rises by this ratio is already a fault.
MIN_PROVISIONAL_RISE_RATIO = 3.0
MIN_COMPONENT_FRACTION = 0.5  # of the channel's RMS, for a shaft order's rise to count
# A line that is too weak to detect is learned as this fraction of the channel's RMS.
UNDETECTED_LINE_FRACTION = 0.2
MIN_DETECTED_LINE_FRACTION = 0.22  # the mean over a baseline's captures
# A machine that has started raises its noise floor by this ratio; a rotor fault does not.
MIN_START_FLOOR_RATIO = 5.0
FLOOR_SAMPLE_COUNT = 128
MIN_AMPLITUDE = 1e-30  # keeps the logarithm finite

Levels = dict[str, float]  # natural logarithms of amplitudes; checkpoints store these keys
_COMPONENT_NAMES = {
    "overall": "velocity",
    "1x": "velocity at 1× shaft speed",
    "2x": "velocity at 2× shaft speed",
    "harmonics": "velocity at higher shaft orders",
}


@dataclass(slots=True)
class VibrationState:
    """What the vibration detector learns about one waveform point."""

    baseline: Baseline = field(default_factory=Baseline)
    history: LevelHistory = field(default_factory=LevelHistory)  # of the velocity in mm/s
    # For how many more captures a recent bearing fault explains broadband velocity.
    bearing_fault_countdown: int = 0

    def copy(self) -> "VibrationState":
        return replace(self, baseline=self.baseline.copy_statistics(), history=self.history.copy())

    def to_json(self) -> dict[str, Any]:
        return {"baseline": self.baseline.to_json(), "history": self.history}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "VibrationState":
        baseline = Baseline.from_json(stored["baseline"])
        return cls(baseline, LevelHistory.from_json(stored["history"]))


class BaselineRise(NamedTuple):
    """One component of a channel's velocity, with its baseline and its limit."""

    component: str
    level: float
    baseline: float
    limit: float

    def describe(self) -> str:
        ratio = self.level / self.baseline
        return f"{_COMPONENT_NAMES[self.component]} is {ratio:.1f} times its baseline"


def extract_levels(velocity: ChannelVelocity) -> Levels:
    signal_power = velocity.spectrum.signal_power
    sample = np.sort(signal_power[:: max(1, len(signal_power) // FLOOR_SAMPLE_COUNT)])
    floor = math.sqrt(sample[len(sample) // 2] / velocity.spectrum.step_hz)
    amplitudes = {"overall": velocity.rms, "floor": floor}
    if velocity.order_powers is not None:
        first, second = velocity.order_powers[[FIRST, SECOND]].tolist()
        harmonics = max(float(velocity.order_powers.sum()) - first - second, 0.0)
        for name, power in (("1x", first), ("2x", second), ("harmonics", harmonics)):
            amplitudes[name] = max(math.sqrt(power), UNDETECTED_LINE_FRACTION * velocity.rms)
    return {name: math.log(max(value, MIN_AMPLITUDE)) for name, value in amplitudes.items()}


def is_learned_at_standstill(levels: Levels, statistics: BaselineStatistics) -> bool:
    """Whether a baseline with no shaft line was learned before the machine started."""
    if not statistics.capture_count:
        return False
    if levels["floor"] - statistics.get_mean("floor") < math.log(MIN_START_FLOOR_RATIO):
        return False
    return not statistics.is_usable or ("1x" in levels and not _has_shaft_line(statistics))


def _has_shaft_line(statistics: BaselineStatistics) -> bool:
    if "1x" not in statistics.moments:
        return False
    fraction = math.exp(statistics.get_mean("1x") - statistics.get_mean("overall"))
    return fraction > MIN_DETECTED_LINE_FRACTION


def find_largest_rise(
    levels: Levels, statistics: BaselineStatistics, min_change: float, *, is_rotor_only: bool
) -> BaselineRise | None:
    """The component that is highest relative to its limit, or None without a baseline.

    A limit is at least `min_change` above its baseline. `is_rotor_only` selects 1x and 2x.
    """
    if not (statistics.is_usable or _has_shaft_line(statistics)):
        return None
    names = ["1x", "2x"] if is_rotor_only else ["1x", "2x", "harmonics"]
    names += ["overall"] if statistics.is_usable and not is_rotor_only else []
    rises = []
    for name in names:
        if name not in levels or name not in statistics.moments:
            continue
        if levels[name] - levels["overall"] < math.log(MIN_COMPONENT_FRACTION):
            continue
        baseline = math.exp(statistics.get_mean(name))
        min_ratio = MIN_1X_RISE_RATIO if name == "1x" else MIN_RISE_RATIO
        min_ratio = min_ratio if statistics.is_usable else MIN_PROVISIONAL_RISE_RATIO
        ratio = max(min_ratio, math.exp(min(MIN_RISE_SIGMAS * statistics.compute_std(name), 50)))
        limit = max(ratio * baseline, baseline + min_change)
        rises.append(BaselineRise(name, math.exp(levels[name]), baseline, limit))
    return max(rises, key=lambda rise: rise.level / rise.limit, default=None)


def classify_rise(velocity: ChannelVelocity, statistics: BaselineStatistics) -> str:
    """The diagnosis for the power that `velocity` has gained over its baseline."""
    if velocity.order_powers is None or "1x" not in statistics.moments:
        return RISING_LEVEL
    baseline = {name: math.exp(2 * statistics.get_mean(name)) for name in _COMPONENT_NAMES}
    gained = velocity.order_powers.copy()
    gained[[FIRST, SECOND]] = 0
    gained *= max(1 - baseline["harmonics"] / max(gained.sum(), MIN_AMPLITUDE), 0)
    for index, name in ((FIRST, "1x"), (SECOND, "2x")):
        gained[index] = max(velocity.order_powers[index] - baseline[name], 0)
    cause = classify_orders(gained, max(velocity.rms**2 - baseline["overall"], gained.sum()))
    return cause[0] if cause else RISING_LEVEL
