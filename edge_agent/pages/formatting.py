"""Formats indicators, numbers and times for pages."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from edge_agent.core.durations import format_duration
from edge_agent.core.faults import IndicatorSpec
from edge_agent.core.finding import Indicators, IndicatorValue

MIN_DATE_S = 1e8  # a smaller time is elapsed time, not a date


class IndicatorRow(NamedTuple):
    label: str
    value: str
    unit: str


def format_indicators(
    indicators: Indicators, specs: Mapping[str, IndicatorSpec], signal_unit: str | None
) -> list[IndicatorRow]:
    """The indicators that have a spec, in the order of `specs`."""
    rows = []
    for name, (label, unit) in specs.items():
        if (value := indicators.get(name)) is None:
            continue
        if unit == "s":
            rows.append(IndicatorRow(label, format_display_duration(float(value)), ""))
        else:
            text = f"{float(value):+.1f}" if unit == "dB" else format_number(value)
            rows.append(IndicatorRow(label, text, unit.replace("{unit}", signal_unit or "")))
    return rows


def format_number(value: IndicatorValue | None, digits: int = 3) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e12 else f"{value:.{digits}g}"


def format_sentence(reason: str) -> str:
    """Capitalize the first character of `reason` only, and append a full stop."""
    return reason and f"{reason[0].upper()}{reason[1:]}."


def format_display_duration(seconds: float) -> str:
    """For example, "4.5 min"."""
    text = format_duration(seconds)
    amount = text.rstrip("dhmins")
    return f"{amount} {text.removeprefix(amount)}"


def format_interval(onset_s: float | None, end_s: float | None) -> str:
    """A sentence that gives a fault's onset and end, or "" without an onset."""
    if onset_s is None:
        return ""
    if end_s is None:
        return f"Since {_format_record_time(onset_s)}."
    return f"From {_format_record_time(onset_s)} to {_format_record_time(end_s)}."


def _format_record_time(time_s: float) -> str:
    if time_s >= MIN_DATE_S and (local_time := to_local_time(time_s)):
        return f"{local_time:%Y-%m-%d %H:%M %Z}"
    return f"t = {max(time_s, 0):,.0f} s"


def to_local_time(time_s: float) -> datetime | None:
    """Convert to the host's time zone. Return None if `time_s` is out of range."""
    try:
        return datetime.fromtimestamp(time_s, UTC).astimezone()
    except (ValueError, OverflowError, OSError):
        return None
