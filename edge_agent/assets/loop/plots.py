"""A control loop's trends and its PV-OP plot."""

from dataclasses import replace

import numpy as np

from edge_agent.assets.plotter import Plotter
from edge_agent.core.finding import Finding, Indicators
from edge_agent.core.signals import Floats, LoopRecord, LoopTrace, LoopWindow
from edge_agent.pages.formatting import format_display_duration, format_number
from edge_agent.pages.plots import (
    GREY,
    INK,
    MAX_POINTS,
    STEEL,
    Fields,
    Plot,
    build_axis,
    build_line_trace,
    build_time_axis,
)

CYCLES_SHOWN = 8
SAMPLES_SHOWN = 600  # if no oscillation period is known
GAP_PERIODS = 10
MIN_RECENT_CYCLES = 3  # with fewer in the recent trace, the slow trace is shown in detail
# A longer trend is added if its duration is at least this multiple of the shorter one's.
MIN_SLOW_TREND_RATIO, MIN_LONG_TREND_RATIO = 2, 1.2
OP_TITLE, PV_TITLE = "OP (output units)", "PV (process units)"
POSITION_TITLE = "Valve position"


class LoopPlotter(Plotter[LoopRecord, LoopWindow]):
    def plot_window(self, window: LoopWindow, finding: Finding) -> list[Plot]:
        return _plot_window(window, finding.indicators)

    def plot_record(self, record: LoopRecord, window: LoopWindow, finding: Finding) -> list[Plot]:
        """The last few cycles up to the end of `window`, then the whole record."""
        return _build_plots(_slice_last_cycles(record, window.time_s, finding.indicators), record)

    def format_record(self, record: LoopRecord) -> str:
        period = format_display_duration(record.period_s)
        return f"{format_number(len(record.pv))} samples every {period}"


def _plot_window(window: LoopWindow, indicators: Indicators) -> list[Plot]:
    """The last few cycles of an evaluated window, then all of it."""
    recent = _convert_to_record(window.recent)
    slow = _convert_to_record(window.slow) if window.slow else None
    # A cycle too slow for the recent samples was found in the coarser view.
    detailed = (
        slow
        if slow
        and MIN_RECENT_CYCLES * _get_oscillation_period_s(indicators) > _get_duration_s(recent)
        else recent
    )
    plots = _build_plots(_slice_last_cycles(detailed, detailed.time_s[-1], indicators), recent)
    if slow and _get_duration_s(slow) > MIN_SLOW_TREND_RATIO * _get_duration_s(recent):
        period = format_display_duration(slow.period_s)
        caption = f"Means of {period}, which show slow cycles and hide fast ones."
        plots.append(
            Plot("slow-trend", _format_title(slow), caption, *_build_trend(slow), tall=True)
        )
    return plots


def _build_plots(detail: LoopRecord, whole: LoopRecord) -> list[Plot]:
    caption = "Stiction often shows as a triangular OP against a square PV."
    plots = [
        Plot("trend", _format_title(detail), caption, *_build_trend(detail), "wide", tall=True),
        _plot_pv_against_op(detail),
    ]
    if detail.position is not None and np.isfinite(detail.position).any():
        plots.append(_plot_position_against_op(detail, detail.position))
    if _get_duration_s(whole) > MIN_LONG_TREND_RATIO * _get_duration_s(detail):
        caption = "Whether the behaviour lasts, and when it began."
        trend = Plot("long-trend", _format_title(whole), caption, *_build_trend(whole), tall=True)
        # Beside the position plot, it completes that row.
        plots.append(replace(trend, width="wide") if len(plots) > 2 else trend)
    return plots


def _build_trend(record: LoopRecord) -> tuple[list[Fields], Fields]:
    x, x_axis = build_time_axis(record.time_s)
    # A file may skip its gaps; a line across one would show values that were not measured.
    gaps = np.flatnonzero(np.diff(record.time_s) > GAP_PERIODS * record.period_s) + 1
    x = np.insert(x, gaps, x[gaps])
    signals = [("PV", record.pv, INK, "solid", "y"), ("SP", record.sp, GREY, "dash", "y")]
    signals.append(("OP", record.op, STEEL, "solid", "y2"))
    signals.append(("Position", record.position, GREY, "solid", "y2"))
    if record.manual is not None and record.manual.any():
        in_manual = np.where(record.manual, record.op, np.nan)
        signals.append(("OP in manual", in_manual, INK, "dot", "y2"))
    traces = [
        build_line_trace(name, x, np.insert(values, gaps, np.nan), colour, dash) | {"yaxis": y_axis}
        for name, values, colour, dash, y_axis in signals
        if values is not None
    ]
    return traces, {
        "xaxis": x_axis | {"anchor": "y2"},
        "yaxis": build_axis(PV_TITLE, domain=[0.53, 1]),
        "yaxis2": build_axis(OP_TITLE, domain=[0, 0.47]),
    }


def _plot_pv_against_op(record: LoopRecord) -> Plot:
    trace = _build_trace_against_op("PV", record.op, record.pv)
    caption = (
        "A sticky valve draws a loop with flat sides, where OP moves and PV does not. "
        "A smooth ellipse can also come from tuning or an outside disturbance."
    )
    layout = {"xaxis": build_axis(OP_TITLE), "yaxis": build_axis(PV_TITLE)}
    return Plot("pv-op", "PV against OP", caption, [trace], layout, "narrow", tall=True)


def _plot_position_against_op(record: LoopRecord, position: Floats) -> Plot:
    trace = _build_trace_against_op("Position", record.op, position)
    caption = (
        "A healthy valve draws one diagonal line. The length of a horizontal run is the deadband, "
        "and the height of the jump after it is the slip."
    )
    layout = {"xaxis": build_axis(OP_TITLE), "yaxis": build_axis(POSITION_TITLE)}
    return Plot("position-op", "Position against OP", caption, [trace], layout, "narrow", tall=True)


def _build_trace_against_op(name: str, op: Floats, values: Floats) -> Fields:
    step = len(op) // MAX_POINTS + 1
    x, y = (np.ascontiguousarray(row[::step]) for row in (op, values))
    style = {"line": {"color": STEEL, "width": 0.7}, "marker": {"color": INK, "size": 3}}
    return {"name": name, "x": x, "y": y, "mode": "lines+markers", **style}


def _slice_last_cycles(record: LoopRecord, end_s: float, indicators: Indicators) -> LoopRecord:
    span_s = CYCLES_SHOWN * _get_oscillation_period_s(indicators) or SAMPLES_SHOWN * record.period_s
    stop = max(1, int(np.searchsorted(record.time_s, end_s + record.period_s / 2)))
    start = int(np.searchsorted(record.time_s, record.time_s[stop - 1] - span_s))
    rows = {
        name: getattr(record, name) for name in ("time_s", "op", "pv", "sp", "manual", "position")
    }
    return replace(record, **{n: row[start:stop] for n, row in rows.items() if row is not None})


def _get_oscillation_period_s(indicators: Indicators) -> float:
    return float(indicators.get("oscillation_period_s", 0))


def _get_duration_s(record: LoopRecord) -> float:
    return float(record.time_s[-1] - record.time_s[0])


def _format_title(record: LoopRecord) -> str:
    return f"Trend over {format_display_duration(_get_duration_s(record))}"


def _convert_to_record(trace: LoopTrace) -> LoopRecord:
    time_s = trace.end_s - trace.period_s * np.arange(len(trace.pv))[::-1]
    return LoopRecord(
        "",
        trace.period_s,
        time_s,
        trace.op,
        trace.pv,
        trace.sp,
        trace.manual,
        position=trace.position,
    )
