"""Converts a grid's cells to the traces of a window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.sentinels import remove_sentinels
from edge_agent.core.signals import Flags, Floats, LoopTrace, LoopWindow

OP, PV = 0, 1
# Number of reports that a periodic source may miss before the interval counts as a gap.
MAX_MISSED_PERIODS = 8
# Number of periods for which a silent PV or position counts as unchanged while OP moves.
MAX_HELD_PERIODS = 300
POSITION_LOSS_SAMPLES = 16  # without a value, after which a trace has no position


@dataclass(frozen=True, slots=True, eq=False)
class GridWindow(LoopWindow):
    op_reported: Flags | None = None  # as `LoopTrace.pv_reported`


def fill_cells(
    cells: Floats,
    held_values: Floats,
    roles: Sequence[str],
    *,
    by_exception: bool,
    is_position_held: bool,
) -> tuple[Floats, Flags | None]:
    """Return a forward-filled copy of `cells`, and a mask of the reported ones unless all are."""
    values, reported = cells.copy(), None
    if not np.isfinite(values).all():
        reported = ~np.isnan(values)
        columns = np.arange(values.shape[1])
        ages = {}  # in columns since the last report, for the rows that lack a report
        for row in np.flatnonzero(~reported.all(axis=1)).tolist():
            last_reported = np.maximum.accumulate(np.where(reported[row], columns, -1))
            values[row] = np.where(last_reported < 0, held_values[row], values[row, last_reported])
            ages[row] = columns - last_reported
        values[np.isinf(values)] = np.nan
        if not by_exception and OP in ages and PV in ages:
            values[: PV + 1, np.minimum(ages[OP], ages[PV]) > MAX_MISSED_PERIODS] = np.nan
        if "position" in roles and (row := roles.index("position")) in ages:
            max_age = MAX_HELD_PERIODS if is_position_held else MAX_MISSED_PERIODS
            values[row, ages[row] > max_age] = np.nan
    remove_sentinels(values, roles)
    if "running" in roles:
        values[: PV + 1, values[roles.index("running")] == 0] = np.nan
    return values, reported


def compute_valid_means(blocks: Floats) -> Floats:
    """The means over the last axis. A block with less than half of its samples is NaN."""
    means = blocks.mean(axis=2, dtype=np.float64)
    if np.isnan(means).any():
        counts = np.count_nonzero(blocks == blocks, axis=2)
        totals = np.nansum(blocks, axis=2, dtype=np.float64)
        means = np.where(2 * counts >= blocks.shape[2], totals / np.maximum(counts, 1), np.nan)
    return np.asarray(means, np.float32)


def get_row_reports(reported: Flags | None, row: int) -> Flags | None:
    return None if reported is None or reported[row].all() else reported[row]


def build_trace(
    values: Floats, roles: Sequence[str], period_s: float, end_s: float, pv_reported: Flags | None
) -> LoopTrace:
    rows = dict(zip(roles, values, strict=True))
    sp, position = rows.get("sp"), rows.get("position")
    if sp is not None and sp[-1] != sp[-1] and np.isnan(sp).all():
        sp = None
    if position is not None and np.isnan(position[-POSITION_LOSS_SAMPLES:]).all():
        position = None
    manual = rows["mode"] > 0 if "mode" in rows else None
    return LoopTrace(period_s, end_s, rows["op"], rows["pv"], sp, manual, pv_reported, position)
