"""The recent daily impact of many assets at once, for rankings."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.summaries import DAY_S, HOURS_PER_DAY, Values
from edge_agent.store.summary_reader import PlantSeries, open_summary_reader

TREND_DAYS = 28
CHANGE_DAYS = 7


class ImpactTrends(NamedTuple):
    """Each has a row for each asset, and is NaN where the asset was not evaluated."""

    daily: Values  # the mean impact of each of the last `TREND_DAYS` UTC days, oldest first
    changes: Values  # the mean impact of the last `CHANGE_DAYS`, minus that of the days before


def load_impact_trends(directory: Path, asset_ids: Sequence[str], now_s: float) -> ImpactTrends:
    """Blocks. An unreadable history gives NaN, since the agent's status already reports it."""
    try:
        with open_summary_reader(directory) as reader:
            end_day = int(reader.find_end_s(now_s) // DAY_S) + 1
            edges = [day * HOURS_PER_DAY for day in range(end_day - TREND_DAYS, end_day + 1)]
            series = reader.load_plant_series(asset_ids, edges)
    except PlantwatchError:
        zeros = np.zeros((len(asset_ids), TREND_DAYS), np.float32)
        series = PlantSeries(zeros, zeros)
    current = series.sum_intervals(-CHANGE_DAYS).compute_impacts()
    previous = series.sum_intervals(-2 * CHANGE_DAYS, -CHANGE_DAYS).compute_impacts()
    return ImpactTrends(series.compute_impacts(), current - previous)
