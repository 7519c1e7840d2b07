"""Splits a whole loop record into windows, with the same grid as live data."""

from collections.abc import Iterator

import numpy as np

from edge_agent.assets.loop.grid import BAD_QUALITY, HISTORY, HOP, LoopGrid
from edge_agent.assets.loop.grid_windows import PV
from edge_agent.assets.loop.sample_rate import select_averaging_period
from edge_agent.core.signals import LoopRecord, LoopWindow

# A record with more windows than this gets a longer hop, which still covers every sample.
MAX_OVERLAPPING_WINDOWS = 500
MAX_HOP = HISTORY - 48
SAME_CELL_PERIODS = 0.99


def iter_loop_windows(record: LoopRecord) -> Iterator[LoopWindow]:
    """The windows that the daemon would extract from `record`, and one more at its end."""
    signals = {
        "op": record.op,
        "pv": record.pv,
        "sp": record.sp,
        "mode": record.manual,
        "position": record.position,
    }
    rows = {role: values for role, values in signals.items() if values is not None}
    with np.errstate(over="ignore"):  # a value that overflows float32 becomes BAD
        values = np.array(list(rows.values()), dtype=np.float32)
    values[~np.isfinite(values)] = BAD_QUALITY
    period_s = select_averaging_period(record.time_s, record.op, record.period_s)
    if record.pv_reported is not None:
        # A row just after a PV report may map to the same cell, and must not erase it.
        report_s = np.maximum.accumulate(np.where(record.pv_reported, record.time_s, -np.inf))
        values[PV, record.time_s - report_s > SAME_CELL_PERIODS * period_s] = np.nan
    hop = min(max(HOP, len(record.time_s) // MAX_OVERLAPPING_WINDOWS), MAX_HOP)
    return LoopGrid(period_s, list(rows), hop=hop).iter_windows(record.time_s, values)
