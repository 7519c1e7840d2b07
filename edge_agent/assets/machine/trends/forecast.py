"""Detects a steady rise in a level's history, and projects when it reaches the next zone."""

import math
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.finding import IndicatorValue

DAY_S = 86400.0
MIN_RISE_DURATION_S = 1800.0
BLOCK_COUNT, MIN_BLOCK_LENGTH = 4, 4
HISTORY_FRACTIONS = (1.0, 0.5, 0.25)
# Each block's median must exceed the previous one by this many standard errors, and by this
# fraction of the whole rise, which excludes a step.
MIN_STEP_SIGMAS, MIN_STEP_FRACTION = 2.0, 0.1
# Converts the median absolute difference of successive levels to their standard deviation.
SIGMA_PER_DIFFERENCE = 1.05
MIN_PROJECTED_RISE_RATIO = 1.15
MAX_HORIZON_DURATIONS = 2.0  # the earliest crossing, in multiples of the rise's duration
# The range runs from this fraction of an exponential projection to this multiple of a linear one.
EARLIEST_FACTOR, LATEST_FACTOR = 0.4, 2.5


class Rise(NamedTuple):
    start_level: float
    end_level: float
    duration_s: float
    recent_per_day: float  # between its last two blocks
    peak_level: float  # the highest in its last block

    @property
    def mean_per_day(self) -> float:
        return (self.end_level - self.start_level) * DAY_S / self.duration_s


def find_steady_rise(history: LevelHistory, min_duration_s: float) -> Rise | None:
    """The longest recent part of `history` that rises throughout, if one does."""
    if history.duration_s < min_duration_s:
        return None
    for fraction in HISTORY_FRACTIONS:
        length = int(fraction * len(history.levels)) // BLOCK_COUNT
        if length < MIN_BLOCK_LENGTH:
            break
        first = len(history.levels) - BLOCK_COUNT * length
        starts = range(first, len(history.levels), length)
        medians = [median(history.levels[start : start + length]) for start in starts]
        smallest_step = min(after - before for before, after in pairwise(medians))
        if smallest_step <= max(0.0, MIN_STEP_FRACTION * (medians[-1] - medians[0])):
            continue
        differences = (abs(after - before) for before, after in pairwise(history.levels[first:]))
        standard_error = SIGMA_PER_DIFFERENCE * median(differences) / math.sqrt(length)
        times_s = [history.times_s[start + length // 2] for start in starts]
        duration_s, recent_s = times_s[-1] - times_s[0], times_s[-1] - times_s[-2]
        is_significant = smallest_step > MIN_STEP_SIGMAS * standard_error
        if is_significant and duration_s >= min_duration_s and recent_s > 0:
            recent_per_day = (medians[-1] - medians[-2]) * DAY_S / recent_s
            return Rise(
                medians[0], medians[-1], duration_s, recent_per_day, max(history.levels[-length:])
            )
    return None


def project_days(rise: Rise, level: float, limit: float) -> tuple[float, float] | None:
    """The earliest and latest days until `level` reaches `limit`, if `rise` supports them."""
    if not 0 < MIN_PROJECTED_RISE_RATIO * rise.start_level <= min(level, rise.end_level):
        return None
    peak_level = max(level, rise.peak_level)
    if peak_level >= limit:  # the level already fluctuates around the limit
        return None
    slow_per_day, fast_per_day = sorted((rise.mean_per_day, rise.recent_per_day))
    earliest_days = math.log(limit / peak_level) * rise.end_level / fast_per_day
    if earliest_days * DAY_S > MAX_HORIZON_DURATIONS * rise.duration_s:
        return None
    # Close to `limit`, noise decides the crossing, so the range is at least one block wide.
    block_days = rise.duration_s / DAY_S / (BLOCK_COUNT - 1)
    latest_days = max(LATEST_FACTOR * (limit - level) / slow_per_day, block_days)
    return EARLIEST_FACTOR * earliest_days, latest_days


def build_forecast_indicators(
    history: LevelHistory, velocity_mm_s: float, limits: ZoneLimits
) -> dict[str, IndicatorValue]:
    """The rate of rise and the days to the next zone, where `history` supports them."""
    if (rise := find_steady_rise(history, MIN_RISE_DURATION_S)) is None:
        return {}
    indicators: dict[str, IndicatorValue] = {"velocity_rise_mm_s_per_day": rise.recent_per_day}
    if (next_limit := limits.get_next_limit(velocity_mm_s)) and (
        days := project_days(rise, velocity_mm_s, next_limit[1])
    ):
        indicators["next_zone"] = next_limit[0]
        indicators["next_zone_min_days"], indicators["next_zone_max_days"] = days
    return indicators
