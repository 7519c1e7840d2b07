"""The indicators of a stiction finding: OP's swing, travel and reversals."""

import numpy as np

from edge_agent.assets.loop.features import OP, VIEW_LENGTH, View
from edge_agent.core.finding import IndicatorValue
from edge_agent.core.signals import Floats

_SECONDS_PER_HOUR = 3600


def compute_valve_indicators(op: Floats, period_s: float) -> dict[str, IndicatorValue]:
    """OP's total travel and number of reversals, per hour."""
    moves = op[1:] - op[:-1]
    is_upward = moves[moves != 0] > 0
    hours = len(moves) * period_s / _SECONDS_PER_HOUR
    return {
        "valve_travel_op_per_hour": round_indicator(float(np.abs(moves).sum()) / hours),
        "valve_reversals_per_hour": round_indicator(
            np.count_nonzero(is_upward[1:] != is_upward[:-1]) / hours
        ),
    }


def estimate_apparent_stiction(view: View, period_points: float | None) -> float:
    """OP's median peak-to-peak range per cycle, or its whole range if `period_points` is None."""
    op = view.signals[OP]
    if period_points is None:
        return float(np.ptp(op))
    length = round(period_points) + 1
    cycles = op[VIEW_LENGTH % length :].reshape(-1, length)
    # Subtract each cycle's linear trend, which comes from a change of load or set point.
    detrended = cycles - (cycles[:, -1:] - cycles[:, :1]) * np.linspace(0, 1, length)
    return float(np.median(np.ptp(detrended, axis=1)))


def round_indicator(value: float) -> float:
    return float(f"{value:.3g}")
