"""Parses and formats durations such as "10s"."""

import re

_SECONDS_PER_UNIT = {
    "d": 86400.0,
    "h": 3600.0,
    "min": 60.0,
    "m": 60.0,
    "s": 1.0,
    "ms": 0.001,
    "": 1.0,
}


def parse_duration(text: object) -> float:
    """Convert a duration such as "10s" or "1.5h" to seconds. A bare number is in seconds."""
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*([a-z]*)\s*", str(text))
    if not match or match[2] not in _SECONDS_PER_UNIT or float(match[1]) == 0:
        raise ValueError(f"{text!r} is not a duration: write it like 500ms, 10s, 5min, 8h or 2d")
    return float(match[1]) * _SECONDS_PER_UNIT[match[2]]


def format_duration(seconds: float) -> str:
    """Format `seconds` to three significant digits, in a form that `parse_duration` accepts."""
    unit = next((unit for unit in ("d", "h", "min") if seconds >= 2 * _SECONDS_PER_UNIT[unit]), "s")
    return f"{seconds / _SECONDS_PER_UNIT[unit]:.3g}{unit}"
