"""The input of the scalar detectors: each quantity's present level, baseline and history."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.zones import (
    DEFAULT_TEMPERATURE_LIMIT_C,
    DEFAULT_ZONE_LIMITS,
    ZoneLimits,
)
from edge_agent.core.reasons import Reason

VELOCITY, ACCELERATION, TEMPERATURE = QUANTITIES = ("velocity", "acceleration", "temperature")
UNITS = {VELOCITY: "mm/s", ACCELERATION: "g", TEMPERATURE: "°C"}
# The scale and offset that convert each unit to its quantity's unit in `UNITS`.
UNIT_CONVERSIONS = {
    "mm/s": (1.0, 0.0),
    "in/s": (25.4, 0.0),
    "m/s": (1000.0, 0.0),
    "g": (1.0, 0.0),
    "mg": (0.001, 0.0),
    "m/s2": (1 / 9.80665, 0.0),
    "C": (1.0, 0.0),
    "F": (5 / 9, -160 / 9),
    "K": (1.0, -273.15),
}


@dataclass(frozen=True, slots=True, eq=False)
class Trend:
    """One quantity, in its unit in `UNITS` if `is_calibrated`."""

    level: float | None  # the median of the latest readings; None if the latest is bad
    baseline: float | None  # None while it is being learned
    history: LevelHistory  # of the running machine
    is_calibrated: bool = True
    # Why `level` is no evidence of health, as when it is frozen or the machine is stopped.
    condition: Reason | None = None


@dataclass(frozen=True, slots=True, eq=False)
class TrendWindow:
    """Its subclass selects the detectors that apply."""

    time_s: float
    trends: Mapping[str, Trend]  # by quantity
    zone_limits: ZoneLimits = DEFAULT_ZONE_LIMITS
    temperature_limit_c: float = DEFAULT_TEMPERATURE_LIMIT_C


class VibrationTrendWindow(TrendWindow):
    __slots__ = ()


class TemperatureTrendWindow(TrendWindow):
    __slots__ = ()


class CombinedTrendWindow(VibrationTrendWindow, TemperatureTrendWindow):
    __slots__ = ()


def get_window_type(quantities: Collection[str]) -> type[TrendWindow]:
    if TEMPERATURE not in quantities:
        return VibrationTrendWindow
    return TemperatureTrendWindow if len(quantities) == 1 else CombinedTrendWindow
