"""The style, axes and peak-preserving decimation that all plots use."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from edge_agent.core.signals import Floats

Fields = dict[str, Any]

# Greys, and blue for a second signal. Orange is reserved for faults.
INK, GREY, FAINT, GRID = "#263238", "#6b767d", "#b4bcc1", "#e6e9eb"
STEEL, ABNORMAL = "#4d7391", "#c25400"
FONT = "Segoe UI, Roboto, Helvetica Neue, Arial, sans-serif"
MAX_POINTS = 3000
# Timestamps outside 1990 to 2200 are plotted as elapsed time, not as dates.
MIN_DATE_S, MAX_DATE_S = 6.3e8, 7.3e9


@dataclass(frozen=True, slots=True)
class Plot:
    """`caption` explains the plot, and is also its text alternative."""

    id: str
    title: str
    caption: str
    traces: list[Fields]
    layout: Fields
    width: str = "full"  # or "wide", "half", "narrow": its fraction of a row on a desktop
    tall: bool = False

    @property
    def figure(self) -> Fields:
        style = {
            "font": {"family": FONT, "size": 12, "color": INK},
            "margin": {"l": 56, "r": 12, "t": 16, "b": 44},
            "showlegend": len(self.traces) > 1,
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
            "hovermode": "closest",
        }
        return {"data": self.traces, "layout": style | self.layout}


def build_axis(title: str, **overrides: Any) -> Fields:
    """`title` is escaped: Plotly interprets markup, and a unit is untrusted input."""
    style = {"gridcolor": GRID, "linecolor": GREY, "showline": True, "zeroline": False}
    text = {"text": escape(title, quote=False), "standoff": 8, "font": {"size": 12}}
    ticks = {"ticks": "outside", "ticklen": 3, "exponentformat": "power"}
    return style | {"title": text, "automargin": True} | ticks | overrides


def build_time_axis(time_s: Floats) -> tuple[Floats, Fields]:
    """The x values and their axis. The browser converts dates to its time zone."""
    end_s = float(time_s[-1]) if len(time_s) else 0.0
    if MIN_DATE_S < end_s < MAX_DATE_S:
        return np.round(time_s * 1000), build_axis("Time", type="date", tickangle=0)
    unit, unit_s = ("h", 3600) if end_s > 6 * 3600 else ("min", 60) if end_s > 600 else ("s", 1)
    return np.round(time_s / unit_s, 5), build_axis(f"Elapsed time ({unit})")


def build_line_trace(
    name: str, x: Floats, y: Floats, colour: str = INK, dash: str = "solid"
) -> Fields:
    x, y = decimate_series(x, y)
    style = {"color": colour, "width": 1.2, "dash": dash}
    return {"name": name, "x": x, "y": y, "mode": "lines", "line": style}


def decimate_series(x: Floats, y: Floats, limit: int = MAX_POINTS) -> tuple[Floats, Floats]:
    """At most `limit` points: the minimum, maximum and first NaN of each bucket."""
    y = np.where(np.isfinite(y), y, np.nan)
    if len(y) > limit:
        bucket_size = -(-len(y) // (limit // 3))
        buckets = np.pad(y, (0, -len(y) % bucket_size), mode="edge").reshape(-1, bucket_size)
        gaps = np.isnan(buckets)
        minima = np.where(gaps, np.inf, buckets).argmin(axis=1)
        maxima = np.where(gaps, -np.inf, buckets).argmax(axis=1)
        first_gaps = np.where(gaps.any(axis=1), gaps.argmax(axis=1), minima)
        indices = np.unique(
            np.stack([minima, maxima, first_gaps]) + np.arange(0, len(y), bucket_size)
        )
        x, y = x[indices], y[indices]
    return np.ascontiguousarray(x), y
