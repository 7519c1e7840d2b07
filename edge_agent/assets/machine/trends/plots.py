"""A scalar quantity over time, with its baseline and limits."""

import numpy as np

from edge_agent.assets.machine.trends.window import (
    ACCELERATION,
    TEMPERATURE,
    UNIT_CONVERSIONS,
    UNITS,
    VELOCITY,
    TrendWindow,
)
from edge_agent.assets.machine.zones import ZONES
from edge_agent.core.signals import Floats, TrendRecord
from edge_agent.pages.plots import GREY, STEEL, Plot, build_axis, build_line_trace, build_time_axis

_CAPTIONS = {
    VELOCITY: "RMS velocity against the ISO 20816-3 zones: C needs a repair, D causes damage.",
    ACCELERATION: "RMS acceleration rises early with bearing wear, and with poor lubrication.",
    TEMPERATURE: "A rise over the baseline points to friction, overload or lost cooling.",
}
_ZONE_DASHES = ("dot", "dashdot", "dash")


def plot_trend_window(window: TrendWindow) -> list[Plot]:
    """The history of the running machine, up to its present level."""
    plots = []
    for quantity, trend in window.trends.items():
        times_s, levels = trend.history.times_s, trend.history.levels
        if trend.level is not None:
            times_s, levels = [*times_s, window.time_s], [*levels, trend.level]
        if levels:
            plots.append(_plot_quantity(quantity, np.array(times_s), np.array(levels), window))
    return plots


def plot_trend_record(record: TrendRecord, window: TrendWindow) -> list[Plot]:
    plots = []
    for quantity in window.trends:
        scale, offset = UNIT_CONVERSIONS.get(record.units.get(quantity, ""), (1.0, 0.0))
        levels = record.values[quantity] * scale + offset
        if (is_good := np.isfinite(levels)).any():
            plots.append(_plot_quantity(quantity, record.time_s[is_good], levels[is_good], window))
    return plots


def _plot_quantity(quantity: str, times_s: Floats, levels: Floats, window: TrendWindow) -> Plot:
    trend, title = window.trends[quantity], quantity.capitalize()
    x, x_axis = build_time_axis(times_s)
    lines = [] if trend.baseline is None else [("Baseline", trend.baseline, STEEL, "solid")]
    if quantity == VELOCITY:
        zones = zip(ZONES[1:], window.zone_limits, _ZONE_DASHES, strict=True)
        lines += [(f"Zone {zone} from {limit:g}", limit, GREY, dash) for zone, limit, dash in zones]
    elif quantity == TEMPERATURE and trend.is_calibrated:
        lines.append(("Limit", window.temperature_limit_c, GREY, "dash"))
    traces = [build_line_trace(title, x, levels)]
    traces += [
        build_line_trace(name, x[[0, -1]], np.full(2, level), colour, dash)
        for name, level, colour, dash in lines
    ]
    unit = UNITS[quantity] if trend.is_calibrated else "sensor units"
    range_mode = "normal" if quantity == TEMPERATURE else "tozero"
    layout = {"xaxis": x_axis, "yaxis": build_axis(f"{title} ({unit})", rangemode=range_mode)}
    return Plot(f"{quantity}-trend", f"{title} trend", _CAPTIONS[quantity], traces, layout)
