"""The stored form of a trend window."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from edge_agent.assets.asset_type import Arrays
from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.trends.window import Trend, TrendWindow, get_window_type
from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.reasons import Reason, ReasonCode


def encode_trend_window(window: TrendWindow) -> tuple[dict[str, Any], Arrays]:
    trends = {
        quantity: [trend.level, trend.baseline, trend.is_calibrated, [*(trend.condition or ())]]
        for quantity, trend in window.trends.items()
    }
    fields = {
        "trends": trends,
        "time_s": window.time_s,
        "zone_limits": list(window.zone_limits),
        "temperature_limit_c": window.temperature_limit_c,
    }
    histories = {quantity: trend.history for quantity, trend in window.trends.items()}
    return fields, {name: np.array([item.times_s, item.levels]) for name, item in histories.items()}


def decode_trend_window(fields: Mapping[str, Any], arrays: Arrays) -> TrendWindow:
    trends = {}
    try:
        for quantity, (level, baseline, is_calibrated, condition) in fields["trends"].items():
            reason = Reason(ReasonCode(condition[0]), condition[1]) if condition else None
            times_s, levels = arrays[quantity].tolist()
            history = LevelHistory(times_s, levels)
            trends[quantity] = Trend(level, baseline, history, is_calibrated, reason)
    except (AttributeError, IndexError, ValueError) as error:
        raise TypeError(f"invalid trends: {error}") from error
    limits = ZoneLimits(*fields["zone_limits"])
    return get_window_type(trends)(fields["time_s"], trends, limits, fields["temperature_limit_c"])
