"""Restricts a file's recordings to the range of `--from` and `--to`."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime

import numpy as np

from edge_agent.core.durations import format_duration, parse_duration
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, TrendRecord
from edge_agent.files.column_names import format_names
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording, get_recording_name

_MIN_DATED_TIME_S = 1e8  # in 1973: a smaller time is elapsed, or a time of day
_ELAPSED = re.compile(r"\s*(\d{1,7}(?:\.\d*)?|\.\d+)\s*[a-z]*\s*")
_TOLERANCE_S = 1e-6


def select_time_range(recordings: Sequence[Recording], options: ReadOptions) -> list[Recording]:
    """Return the parts of `recordings` from `options.from_time` to `options.to_time`, inclusive."""
    if not (options.from_time or options.to_time):
        return list(recordings)
    spans = [span for recording in recordings if (span := _get_span_s(recording))]
    first_s, last_s = min(span[0] for span in spans), max(span[1] for span in spans)
    start_s = _parse_bound(options.from_time, "--from", first_s, options, default=-np.inf)
    end_s = _parse_bound(options.to_time, "--to", first_s, options, default=np.inf)
    if start_s >= end_s:
        raise PlantwatchError(f"--from {options.from_time} is not before --to {options.to_time}")
    parts = [_slice(item, start_s - _TOLERANCE_S, end_s + _TOLERANCE_S) for item in recordings]
    if not any(parts):
        raise PlantwatchError(
            f"has no samples in the range of --from and --to: {_describe_span(first_s, last_s)}"
        )
    pairs = zip(recordings, parts, strict=True)
    if names := [get_recording_name(recording) for recording, part in pairs if not part]:
        add_notice(f"left out {format_names(names)}, with no samples between --from and --to")
    return [part for part in parts if part]


def _parse_bound(
    text: str | None, option: str, first_s: float, options: ReadOptions, default: float
) -> float:
    """Parse a date, or a duration since `first_s`, to the time scale of the recordings."""
    if not text:
        return default
    if match := _ELAPSED.fullmatch(text):
        try:
            return first_s + (parse_duration(text) if float(match[1]) else 0.0)
        except ValueError as error:
            raise PlantwatchError(f"{option} {error}") from error
    import polars as pl

    from edge_agent.files.dates import parse_times

    time_s = float(parse_times(pl.Series(option, [text]), options)[0])
    if np.isnan(time_s):
        raise PlantwatchError(
            f"{option} {text!r} is neither a date, such as '2024-01-31 13:00', nor a duration "
            "since the first sample, such as 90min"
        )
    if first_s < _MIN_DATED_TIME_S:
        raise PlantwatchError(
            f"has no dates, or only ones that need --date-order: give {option} as a duration "
            "since the first sample, such as 90min"
        )
    return time_s


def _get_span_s(recording: Recording) -> tuple[float, float] | None:
    if isinstance(recording, Capture):
        return recording.time_s, recording.time_s + len(recording.samples) / recording.rate_hz
    time_s = recording.time_s
    return (float(time_s[0]), float(time_s[-1])) if len(time_s) else None


def _slice(recording: Recording, start_s: float, end_s: float) -> Recording | None:
    """Return the samples from `start_s` to `end_s`, or None if there are fewer than two."""
    if isinstance(recording, Capture):
        offsets = (np.array([start_s, end_s]) - recording.time_s) * recording.rate_hz
        start, stop = np.ceil(offsets.clip(0, len(recording.samples))).astype(int).tolist()
        time_s = recording.time_s + start / recording.rate_hz
        capture = replace(recording, time_s=time_s, samples=recording.samples[start:stop])
        return capture if stop - start > 1 else None
    rows = slice(*np.searchsorted(recording.time_s, [start_s, end_s]))
    if rows.stop - rows.start < 2:
        return None
    if isinstance(recording, TrendRecord):
        values = {quantity: array[rows] for quantity, array in recording.values.items()}
        return replace(recording, time_s=recording.time_s[rows], values=values)
    arrays = {field.name: getattr(recording, field.name) for field in fields(recording)}
    return replace(
        recording, **{name: array[rows] for name, array in arrays.items() if np.ndim(array)}
    )


def _describe_span(first_s: float, last_s: float) -> str:
    if first_s < _MIN_DATED_TIME_S:
        return f"it lasts {format_duration(last_s - first_s)}"
    first, last = (datetime.fromtimestamp(time_s, UTC) for time_s in (first_s, last_s))
    return f"it covers {first:%Y-%m-%d %H:%M:%S} to {last:%Y-%m-%d %H:%M:%S}"
