"""Plots an asset's summaries, with its notes and alarms marked."""

from collections.abc import Mapping, Sequence
from html import escape
from textwrap import shorten, wrap
from typing import NamedTuple

import numpy as np

from edge_agent.core.faults import FaultSpec, IndicatorSpec
from edge_agent.core.signals import Floats
from edge_agent.core.summaries import EVALUATED, FAULT, IMPACT, SummarySeries, Values, format_column
from edge_agent.pages.plots import (
    ABNORMAL,
    FAINT,
    GREY,
    INK,
    STEEL,
    Fields,
    Plot,
    build_axis,
)

MAX_MARKER_CHARACTERS = 200
MARKER_LINE_CHARACTERS = 40
MIN_HEALTHY_FRACTION = 0.25  # of an interval; with less evaluated time it is drawn as unknown
MAX_MARKED_POINTS = 60  # a longer series is drawn without point markers
MIN_IMPACT_AXIS = 100.0


class Marker(NamedTuple):
    time_s: float
    text: str
    url: str


class Timeline(NamedTuple):
    """`edges_s` are the bounds of the intervals of `series`."""

    series: SummarySeries
    edges_s: Floats
    notes: Sequence[Marker]
    alarms: Sequence[Marker]
    step_name: str


def plot_findings(timeline: Timeline, faults: Sequence[FaultSpec]) -> Plot:
    """The impact above, and below it a band for each fault."""
    series, edges_ms = timeline.series, timeline.edges_s * 1000
    impacts = series.get_column(IMPACT)
    top = max(MIN_IMPACT_AXIS, float(np.nan_to_num(impacts).max()))
    is_faulty = np.array([series.sum_columns(FAULT, spec.id) > 0 for spec in faults])
    evaluated = np.array([series.get_column(format_column(EVALUATED, spec.id)) for spec in faults])
    # The newest interval is still incomplete, so any evaluated time counts there.
    is_known = is_faulty | (evaluated >= MIN_HEALTHY_FRACTION)
    is_known[:, -1] |= evaluated[:, -1] > 0
    traces = [
        _build_value_trace("Impact", timeline, impacts) | {"showlegend": False},
        _build_band_trace("Fault", edges_ms, is_faulty, {"color": ABNORMAL, "width": 12}),
        _build_band_trace("Healthy", edges_ms, is_known & ~is_faulty, {"color": FAINT, "width": 6}),
        _build_band_trace(
            "Unknown", edges_ms, ~is_known, {"color": GREY, "width": 1, "dash": "dot"}
        ),
        _build_marker_trace("Alarm", timeline.alarms, 1.08 * top, "triangle-up", ABNORMAL),
        _build_marker_trace("Note", timeline.notes, 1.2 * top, "diamond", STEEL),
        _build_note_lines(timeline.notes, 0, 1.2 * top),
    ]
    labels = {"tickvals": list(range(len(faults))), "ticktext": [spec.subject for spec in faults]}
    layout = {
        "xaxis": build_axis("Time", type="date", anchor="y2", tickangle=0),
        "yaxis": build_axis("Impact", domain=[0.42, 1], range=[-0.04 * top, 1.3 * top]),
        "yaxis2": build_axis(
            "", domain=[0, 0.37], range=[len(faults) - 0.5, -0.5], showgrid=False, **labels
        ),
    }
    caption = (
        f"The mean impact in each {timeline.step_name}, and below it what each detector found, "
        "with or without an alarm. Select an alarm's marker to open its evidence."
    )
    traces = [trace for trace in traces if len(trace["x"])]
    return Plot("history", "Findings and impact", caption, traces, layout, tall=True)


def plot_indicator(
    timeline: Timeline, name: str, spec: IndicatorSpec, values: Values, unit: str
) -> Plot:
    low, high = min(0.0, float(np.nanmin(values))), float(np.nanmax(values))
    traces = [_build_value_trace(spec.label, timeline, values)]
    if timeline.notes:
        traces.append(_build_note_lines(timeline.notes, low, high))
    # An invisible trace gives all plots the same time range.
    span = {"x": timeline.edges_s[[0, -1]] * 1000, "y": [low, low], "hoverinfo": "skip"}
    traces.append(span | {"mode": "lines", "line": {"width": 0}})
    layout = {
        "xaxis": build_axis("Time", type="date", tickangle=0, nticks=4),
        "yaxis": build_axis(unit),
        "showlegend": False,
    }
    caption = f"The mean of each {timeline.step_name}.{' Dotted: notes.' if timeline.notes else ''}"
    return Plot(f"history-{name}", spec.label, caption, traces, layout, "narrow")


def _build_value_trace(name: str, timeline: Timeline, values: Values) -> Fields:
    """A value between two gaps has no line, so it gets a marker."""
    has_value = np.pad(~np.isnan(values), 1)
    is_marked = ~(has_value[:-2] | has_value[2:]) | (len(values) <= MAX_MARKED_POINTS)
    return {
        "name": name,
        "x": (timeline.edges_s[:-1] + timeline.edges_s[1:]) * 500,
        "y": np.ascontiguousarray(values),
        "mode": "lines+markers",
        "line": {"color": INK, "width": 1.2},
        "marker": {"size": 5 * is_marked.astype(int), "opacity": 1, "line": {"width": 0}},
        "yhoverformat": ".3~r",
    }


def _build_band_trace(
    name: str, edges_ms: Floats, is_set: np.ndarray, line: Mapping[str, object]
) -> Fields:
    """A horizontal line for each run of intervals in each row of `is_set`."""
    steps = np.diff(np.pad(is_set.astype(int), ((0, 0), (1, 1))))
    (rows, starts), (_, stops) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    x = np.column_stack([edges_ms[starts], edges_ms[stops], edges_ms[stops]]).ravel()
    y = np.column_stack([rows, rows, np.full(len(rows), np.nan)]).ravel()
    style = {"mode": "lines", "line": line, "hoverinfo": "x+name"}
    return {"name": name, "x": x, "y": y, "yaxis": "y2"} | style


def _build_marker_trace(
    name: str, markers: Sequence[Marker], y: float, symbol: str, colour: str
) -> Fields:
    return {
        "name": name,
        "x": [marker.time_s * 1000 for marker in markers],
        "y": [y] * len(markers),
        "mode": "markers",
        "marker": {"symbol": symbol, "size": 10, "color": colour},
        "hovertext": [_format_hover_text(marker.text) for marker in markers],
        "hoverinfo": "text",
        "customdata": [marker.url for marker in markers],
    }


def _build_note_lines(notes: Sequence[Marker], low: float, high: float) -> Fields:
    return {
        "x": [note.time_s * 1000 for note in notes for _ in range(3)],
        "y": [low, high, None] * len(notes),
        "mode": "lines",
        "line": {"color": STEEL, "width": 1, "dash": "dot"},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _format_hover_text(text: str) -> str:
    """Escaped, since Plotly interprets markup."""
    lines = wrap(shorten(text, MAX_MARKER_CHARACTERS, placeholder=" …"), MARKER_LINE_CHARACTERS)
    return "<br>".join(escape(line, quote=False) for line in lines)
