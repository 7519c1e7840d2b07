"""The columns and trend graphics of the plant page's table."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from edge_agent.pages.formatting import format_indicators
from edge_agent.review.rows import Row, get_indicator_specs

SPARKLINE_HEIGHT_PX = 20
SPARKLINE_DAY_WIDTH_PX = 2.5
MIN_SPARKLINE_RANGE = 50.0  # of impact, so that a small impact is drawn small


class IndicatorColumn(NamedTuple):
    name: str
    header: str
    unit: str
    is_lower_worse: bool = False


INDICATOR_COLUMNS = (
    IndicatorColumn("oscillation_period_s", "Cycle", ""),
    IndicatorColumn("apparent_stiction_op", "Stiction", "OP"),
    IndicatorColumn("harris_index", "Harris", "index", is_lower_worse=True),
    IndicatorColumn("manual_percent", "Manual", "%"),
    IndicatorColumn("saturation_percent", "Saturated", "%"),
    IndicatorColumn("velocity_rms_mm_s", "Velocity", "mm/s"),
    IndicatorColumn("temperature_c", "Temp.", "°C"),
)


def select_indicator_columns(rows: Sequence[Row]) -> list[IndicatorColumn]:
    """The columns that at least one of `rows` has."""
    return [column for column in INDICATOR_COLUMNS if any(column.name in row for row in rows)]


def format_indicator_cell(row: Row, name: str) -> str:
    if name == "harris_index" and name in row:
        return f"{row[name]:.2f}"
    cells = format_indicators(row, {name: get_indicator_specs()[name]}, None)
    return cells[0].value if cells else ""


def build_sparkline_path(daily_impacts: Iterable[float]) -> str:
    """An SVG path with a bar for each day, none where the impact is NaN, and a dash for zero."""
    days = [(day, impact) for day, impact in enumerate(daily_impacts) if not math.isnan(impact)]
    scale = (SPARKLINE_HEIGHT_PX - 1) / max([MIN_SPARKLINE_RANGE, *(impact for _, impact in days)])
    return "".join(
        f"M{(day + 0.5) * SPARKLINE_DAY_WIDTH_PX:g} {SPARKLINE_HEIGHT_PX}"
        f"v-{1 + round(impact * scale)}"
        for day, impact in days
    )
