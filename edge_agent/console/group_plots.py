"""Plots an oscillation group as stacked trends and stacked spectra, with the source on top."""

from html import escape

import numpy as np

from edge_agent.core.plant import OscillationGroup
from edge_agent.core.signals import Floats
from edge_agent.pages.plots import (
    ABNORMAL,
    INK,
    Fields,
    Plot,
    build_axis,
    build_line_trace,
    build_time_axis,
)

TREND_CYCLE_COUNT = 16
MAX_RELATIVE_FREQUENCY = 5.5  # in multiples of the cycle's frequency
ROW_HEIGHT = 0.85  # as a fraction of the distance between rows
MAX_LABEL_LENGTH = 24


def plot_group(group: OscillationGroup) -> list[Plot]:
    start_s, step_s, values = group.trends
    values = values.astype(float)
    count = values.shape[1]
    shown = slice(-round(TREND_CYCLE_COUNT * group.period_s / step_s), None)
    times, time_axis = build_time_axis((start_s + step_s * np.arange(count))[shown])
    frequencies = np.fft.rfftfreq(count, step_s)
    in_range = frequencies * group.period_s <= MAX_RELATIVE_FREQUENCY
    amplitudes = np.abs(np.fft.rfft(values * np.hanning(count)))[:, in_range]
    unit, unit_s = ("hour", 3600) if group.period_s > 120 else ("minute", 60)
    trends, row_axis = _stack_rows(group, times, values[:, shown])
    spectra, _ = _stack_rows(group, frequencies[in_range] * unit_s, amplitudes)
    layout = {"yaxis": row_axis, "showlegend": False}
    return [
        Plot(
            "group-errors",
            "Trends",
            "Each loop's control error, or its PV where it follows a moving set point, scaled to "
            "one height. The likeliest source is on top.",
            trends,
            layout | {"xaxis": time_axis},
            width="wide",
            tall=True,
        ),
        Plot(
            "group-spectra",
            "Spectra",
            "Their amplitude spectra. Peaks at multiples of the shared frequency are harmonics.",
            spectra,
            layout | {"xaxis": build_axis(f"Cycles per {unit}")},
            width="narrow",
            tall=True,
        ),
    ]


def _stack_rows(group: OscillationGroup, x: Floats, rows: Floats) -> tuple[list[Fields], Fields]:
    """A trace for each row, and the axis that names them."""
    names = [
        escape(member.name[:MAX_LABEL_LENGTH], quote=False) for member in group.members[: len(rows)]
    ]
    scaled = (rows - rows.min(axis=1, keepdims=True)) / (np.ptp(rows, axis=1, keepdims=True) + 1e-9)
    traces = [
        build_line_trace(
            name, x, np.round(ROW_HEIGHT * (row - 0.5) - index, 3), INK if index else ABNORMAL
        )
        | {"hoverinfo": "x+name"}
        for index, (name, row) in enumerate(zip(names, scaled, strict=True))
    ]
    ticks = [-index for index in range(len(names))]
    return traces, build_axis("", tickvals=ticks, ticktext=names, showgrid=False)
