"""Plots a fault's window scores against its vote thresholds."""

import numpy as np

from edge_agent.core.faults import VoteRule
from edge_agent.core.signals import Floats
from edge_agent.pages.plots import (
    GREY,
    Fields,
    Plot,
    build_axis,
    build_line_trace,
    build_time_axis,
    decimate_series,
)

UNKNOWN_MARKER_Y = -0.15


def plot_votes(
    time_s: Floats, scores: Floats, fault: str, rule: VoteRule | None, *, is_half_width: bool
) -> Plot:
    """`scores` are NaN for unknown windows. `rule` is None for a record from a file."""
    x, x_axis = build_time_axis(time_s)
    traces = [
        build_line_trace("Score", x, scores.round(3))
        | {"mode": "lines+markers", "marker": {"size": 5}}
    ]
    if (unknown := np.isnan(scores)).any():
        unknown_x, unknown_y = decimate_series(x[unknown], np.full(unknown.sum(), UNKNOWN_MARKER_Y))
        marker = {"symbol": "x-thin-open", "size": 6, "color": GREY}
        traces.append(
            {"name": "Unknown", "x": unknown_x, "y": unknown_y, "mode": "markers", "marker": marker}
        )
    y_axis = build_axis(
        "Score (0 to 1)", range=[UNKNOWN_MARKER_Y - 0.07, 1.08], tickvals=[0, 0.5, 1]
    )
    if rule:
        thresholds = [
            _build_threshold_line("raise", rule.raise_score),
            _build_threshold_line("clear", rule.clear_score),
        ]
        caption = (
            f"The alarm is raised when {rule.raise_windows} scores in a row average "
            f"{rule.raise_score:g} or more, and cleared when {rule.clear_windows} average "
            f"{rule.clear_score:g} or less. Unknown ones do not count."
        )
    else:
        thresholds = [_build_threshold_line("fault", 0.5)]
        caption = "The verdict is a fault when the scores average 0.5 or more."
    layout = {"xaxis": x_axis, "yaxis": y_axis, "shapes": thresholds}
    width = "half" if is_half_width else "full"
    return Plot("votes", f"{fault.capitalize()} votes", caption, traces, layout, width)


def _build_threshold_line(name: str, score: float) -> Fields:
    shape = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": score, "y1": score}
    label = {"text": name, "textposition": "end", "yanchor": "bottom", "font": {"size": 11}}
    return shape | {"line": {"color": GREY, "width": 1, "dash": "dash"}, "label": label}
