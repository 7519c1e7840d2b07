"""Reduces one loop's signals and findings to what the analysis across loops needs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_agent.analysis.cycles import Cycle, find_cycles
from edge_agent.analysis.series import MIN_VALID_FRACTION, Series
from edge_agent.core.finding import Findings
from edge_agent.core.signals import Floats, LoopRecord, LoopTrace

MIN_SAMPLES = 64
MAX_RECORD_SAMPLES = 65_536  # the newest of a longer record are analysed
MAX_HELD_PERIODS = 8
# A coarser trace is searched for cycles that the finer one holds fewer of than this.
MAX_COARSE_CYCLE_COUNT = 32
# An operator's set point changes a few times, and a master's at most samples.
MIN_SP_CHANGE_COUNT = 20


@dataclass(frozen=True, slots=True, eq=False)
class LoopSummary:
    key: str  # unique in one analysis
    name: str
    findings: Findings  # from the loop's own detectors
    cycles: Sequence[Cycle]
    op: Series | None
    moving_sp: Series | None
    has_position: bool
    area: str  # the configured area, or the file


def summarise_loop(
    key: str, name: str, traces: Sequence[LoopTrace], findings: Findings, area: str = ""
) -> LoopSummary:
    """`traces` are of one loop, finest first. A coarser one is searched only for slower cycles."""
    finest, moving_sp = traces[0], None
    if finest.sp is not None and (np.abs(np.diff(finest.sp)) > 0).sum() >= MIN_SP_CHANGE_COUNT:
        moving_sp = Series.from_samples(finest.sp, finest.period_s, finest.end_s)
    cycles: list[Cycle] = []
    ops, min_period_s = [], 0.0
    for trace in traces:
        ops.append(Series.from_samples(trace.op, trace.period_s, trace.end_s))
        has_sp = trace.sp is not None and np.isfinite(trace.sp).mean() >= MIN_VALID_FRACTION
        signals: list[Floats] = [trace.pv - trace.sp] if has_sp and trace.sp is not None else []
        if moving_sp or not has_sp:  # a slave that follows a cycling SP has little error
            signals.append(trace.pv)
        for samples in signals:
            error = Series.from_samples(samples, trace.period_s, trace.end_s)
            if error and len(error.values) >= MIN_SAMPLES:
                cycles += find_cycles(error, ops[-1], min_period_s)
        min_period_s = len(trace.pv) * trace.period_s / MAX_COARSE_CYCLE_COUNT
    has_position = finest.position is not None and bool(np.isfinite(finest.position).any())
    return LoopSummary(key, name, findings, cycles, ops[0], moving_sp, has_position, area)


def convert_to_trace(record: LoopRecord) -> LoopTrace:
    """The newest MAX_RECORD_SAMPLES periods of a record that has samples, on a regular grid."""
    end_s, period_s = float(record.time_s[-1]), record.period_s
    count = min(round((end_s - record.time_s[0]) / period_s) + 1, MAX_RECORD_SAMPLES)
    time_s = end_s - period_s * np.arange(count)[::-1]
    rows = np.maximum(np.searchsorted(record.time_s, time_s + period_s / 2) - 1, 0)
    gaps = np.where(time_s - record.time_s[rows] > MAX_HELD_PERIODS * period_s, np.nan, 0)
    sp, position = (
        None if values is None else values[rows] + gaps for values in (record.sp, record.position)
    )
    op, pv = record.op[rows] + gaps, record.pv[rows] + gaps
    return LoopTrace(period_s, end_s, op, pv, sp, position=position)
