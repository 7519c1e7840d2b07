"""The evaluation zones of ISO 20816-3, for RMS velocity from 10 to 1,000 Hz."""

from bisect import bisect_left
from typing import Final, NamedTuple

ZONES = "ABCD"


class ZoneLimits(NamedTuple):
    """The upper limits of zones A, B and C."""

    a_mm_s: float
    b_mm_s: float
    c_mm_s: float

    def get_zone(self, velocity_mm_s: float) -> str:
        return ZONES[bisect_left(self, velocity_mm_s)]

    def get_next_limit(self, velocity_mm_s: float) -> tuple[str, float] | None:
        """The zone above that of `velocity_mm_s` and its lower limit, or None in zone D."""
        index = bisect_left(self, velocity_mm_s)
        return (ZONES[index + 1], self[index]) if index < len(self) else None

    @property
    def significant_change_mm_s(self) -> float:
        """The standard's criterion II: a quarter of zone B's upper limit."""
        return self.b_mm_s / 4


# By machine group (1: above 300 kW; 2: 15 to 300 kW) and foundation.
ZONE_LIMITS = {
    (1, "rigid"): ZoneLimits(2.3, 4.5, 7.1),
    (1, "flexible"): ZoneLimits(3.5, 7.1, 11.0),
    (2, "rigid"): ZoneLimits(1.4, 2.8, 4.5),
    (2, "flexible"): ZoneLimits(2.3, 4.5, 7.1),
}
# These limits are also those of group 1 on a rigid foundation.
DEFAULT_GROUP: Final = 2
DEFAULT_FOUNDATION: Final = "flexible"
DEFAULT_ZONE_LIMITS = ZONE_LIMITS[DEFAULT_GROUP, DEFAULT_FOUNDATION]
DEFAULT_TEMPERATURE_LIMIT_C = 95.0
