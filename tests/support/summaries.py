"""Simulated hourly summaries, written to a state directory."""

import time
from contextlib import closing

from edge_agent.core.summaries import HOUR_S, SummaryUpdate
from edge_agent.store.history import HistoryConfig
from edge_agent.store.summaries import SummaryStore

LOOP_FAULTS = ("stiction", "sensor", "oscillation", "performance")


def make_hour(impact=0.0, fault="stiction:stiction", unknown=(), interval_s=100.0):
    """A loop's hour, which has `fault` if `impact` is above 0. `unknown` lists fault ids."""
    columns = ["observed", *(f"evaluated:{name}" for name in LOOP_FAULTS if name not in unknown)]
    columns += [f"fault:{fault}:watch"] if impact else []
    means = {"interval": interval_s, "indicator:valve_travel_op_per_hour:": 20 + 10 * impact}
    if impact or "stiction" not in unknown:
        return dict.fromkeys([*columns, "evaluated"], 1.0) | means | {"impact": impact}
    return dict.fromkeys([*columns, "unknown:manual_mode"], 1.0) | means


def write_hours(directory, end_hour, hours_by_asset):
    """Each asset's list of summaries ends at `end_hour`. None is an hour without data."""
    directory.mkdir(parents=True, exist_ok=True)
    updates = [
        SummaryUpdate(
            asset_id,
            {hour: item for hour, item in enumerate(hours, end_hour - len(hours)) if item},
            end_hour * HOUR_S,
        )
        for asset_id, hours in hours_by_asset.items()
    ]
    store = SummaryStore(directory, HistoryConfig())
    with closing(store.database):
        store.save_updates(updates, time.time())
