"""Builds loop records from signals that may have separate timestamps."""

from collections.abc import Sequence

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats, LoopRecord
from edge_agent.files.column_names import resolve_option_name
from edge_agent.files.options import ReadOptions
from edge_agent.files.timeline import SignalGroup, Timeline, build_timelines, measure_period
from edge_agent.files.timestamps import TimeBase, Timestamps


def generate_timestamps(row_count: int, period_s: float | None, start_s: float = 0.0) -> Timestamps:
    if not period_s:
        raise PlantwatchError(
            "has no time column: name it with --time, or give the sampling period with --period"
        )
    return Timestamps(start_s + np.arange(row_count) * period_s, TimeBase.UNIFORM)


def build_loop_record(
    name: str, signal_groups: Sequence[SignalGroup], options: ReadOptions
) -> LoopRecord:
    timelines = build_timelines(signal_groups, options)
    periods = [
        measure_period(timeline.time_s)
        for timeline in timelines
        if len(timeline.time_s) > 1 and timeline.signals.keys() & {"op", "pv"}
    ]
    merged = timelines[0] if len(timelines) == 1 else _merge_timelines(timelines)
    signals = merged.signals
    sp, position, mode = signals.get("sp"), signals.get("position"), signals.get("mode")
    pv_reports = signals.get("pv_reports")
    return LoopRecord(
        name=name,
        period_s=options.period_s or min(periods, default=1.0),
        time_s=merged.time_s,
        op=signals["op"],
        pv=signals["pv"],
        sp=None if sp is None or np.isnan(sp).all() else sp,
        manual=None if mode is None else mode == 1,
        pv_reported=None if pv_reports is None or pv_reports.all() else pv_reports > 0,
        position=None if position is None or np.isnan(position).all() else position,
    )


def select_loops(records: list[LoopRecord], options: ReadOptions) -> list[LoopRecord]:
    """Return the loop named by `options.loop`, or all. Raise only if none of them has data."""
    if options.loop:
        name = resolve_option_name([record.name for record in records], options.loop, "--loop")
        records = [record for record in records if record.name == name]
    if all(len(record.time_s) < 2 for record in records):
        raise PlantwatchError("has fewer than two rows with a time: check --time")
    for role in ("op", "pv"):
        if all(np.isnan(getattr(record, role)).all() for record in records):
            raise PlantwatchError(
                f"has no valid number in its {role.upper()} column: its cells are empty, text or "
                "of bad quality"
            )
    return records


def _merge_timelines(timelines: Sequence[Timeline]) -> Timeline:
    """Resample every signal to the union of OP and PV timestamps, with a zero-order hold."""
    op_pv_times = [
        timeline.time_s for timeline in timelines if timeline.signals.keys() & {"op", "pv"}
    ]
    time_s = np.unique(np.concatenate(op_pv_times))
    # Start once OP and PV have both reported: NaN before then would indicate a sensor fault.
    time_s = time_s[time_s >= max((times[0] for times in op_pv_times if len(times)), default=0)]
    signals: dict[str, Floats] = {}
    for timeline in timelines:
        report_counts = np.searchsorted(timeline.time_s, time_s, side="right")
        for role, values in timeline.signals.items():
            signals[role] = np.append(np.nan, values)[report_counts]
        if "pv" in timeline.signals:
            signals["pv_reports"] = np.diff(report_counts, prepend=0.0)
    return Timeline(time_s, signals)
