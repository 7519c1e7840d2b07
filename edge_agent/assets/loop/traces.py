"""Row-wise operations on a `LoopTrace`."""

from dataclasses import replace
from typing import Any

from edge_agent.core.signals import LoopTrace

ROW_NAMES = ("op", "pv", "sp", "manual", "pv_reported", "position")


def get_rows(trace: LoopTrace) -> dict[str, Any]:
    """The arrays that `trace` has, by field name."""
    return {name: row for name in ROW_NAMES if (row := getattr(trace, name)) is not None}


def slice_trace(trace: LoopTrace, start: int, stop: int) -> LoopTrace:
    """The samples from index `start` up to `stop`, both within the trace."""
    rows = {name: row[start:stop] for name, row in get_rows(trace).items()}
    return replace(trace, end_s=trace.end_s - (len(trace.op) - stop) * trace.period_s, **rows)
