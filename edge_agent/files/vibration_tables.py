"""Reads vibration from a table with a column for each channel."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.sentinels import mask_sentinels
from edge_agent.core.signals import Capture, Flags, Floats
from edge_agent.files.column_names import extract_unit, find_name, format_names, normalize_name
from edge_agent.files.header import is_measurement
from edge_agent.files.limits import MAX_WAVEFORM_TABLE_VALUES
from edge_agent.files.loop_names import SignalNames
from edge_agent.files.options import ReadOptions
from edge_agent.files.signal_columns import SignalReader
from edge_agent.files.table import Table
from edge_agent.files.time_columns import TimeReader, find_time_columns
from edge_agent.files.timestamps import TimeBase, Timestamps, convert_to_uniform_seconds
from edge_agent.files.vibration import (
    MIN_RATE_HZ,
    MIN_UNITLESS_RATE_HZ,
    RATE_NAMES,
    build_capture,
    find_speed_names,
    is_channel,
    normalize_unit,
)

_LABEL_NAMES = ("fault", "target", "condition", "state")
_GAP_S = 0.002  # exceeds the error of timestamps rounded to milliseconds
_MIN_CAPTURE_SAMPLES = 256
_MIN_TREND_STEP_S = 0.1
_MAX_NON_SAMPLE_ROWS = 16  # consecutive blank or text rows


def is_waveform_table(table: Table, machines: SignalNames, options: ReadOptions) -> bool:
    """Return whether columns named like trends hold waveforms: signed, undated or fast ones."""
    cells = [
        cell
        for signals in machines.values()
        for quantity, column in signals.items()
        if quantity != "temperature"
        for cell in table.examples[column]
    ]
    # A sentinel such as -9999 repeats, whereas a waveform has many distinct negative values.
    if len({cell for cell in cells if cell.startswith(("-", "−"))}) > 2:
        return True
    if not (time := find_time_columns(table, options)):
        return not (options.period_s or options.fallback_period_s)
    timestamps = TimeReader(table, time, options).read_sample()
    times = np.unique(timestamps.time_s[np.isfinite(timestamps.time_s)])
    if timestamps.time_base is TimeBase.UNITLESS and not options.period_s:
        # The times may be milliseconds or sample counts, so the names must state a level.
        return not any("rms" in normalize_name(name) for name in table.names)
    return len(times) < 2 or bool(np.median(np.diff(times)) < _MIN_TREND_STEP_S)


def read_waveforms(table: Table, name: str, options: ReadOptions) -> list[Capture]:
    """Read one capture per continuous segment of the time column, or one if there is none."""
    time = find_time_columns(table, options)
    time_names = time.names if time else []
    _check_layout(table)
    numeric_columns = [
        column
        for column, cells in table.examples.items()
        if 2 * sum(map(is_measurement, cells)) > len(cells) and column not in time_names
    ]
    rate_column = find_name(
        [column for column in numeric_columns if len(set(table.examples[column])) == 1], *RATE_NAMES
    )
    if not numeric_columns:
        raise PlantwatchError(f"has no column of numbers among {format_names(table.names)}")
    if not (time or rate_column or options.rate_hz):
        raise _build_layout_error(table)
    time_reader = TimeReader(table, time, options) if time else None
    readers = [
        SignalReader(column, table.create_number_reader(options)) for column in numeric_columns
    ]
    for block in table.iter_blocks(
        [*numeric_columns, *time_names],
        table.select_float_columns(numeric_columns, options),
        MAX_WAVEFORM_TABLE_VALUES,
    ):
        for reader in readers:
            reader.add(block)
        if time_reader:
            time_reader.add(block)
    columns, empty_masks = zip(*(reader.finish() for reader in readers), strict=True)
    values = np.stack(columns, axis=1)
    channels = _select_channels(numeric_columns, values)
    for channel in channels:
        mask_sentinels(values[:, channel])
    timestamps = time_reader.finish() if time_reader else None
    rows = np.isfinite(timestamps.time_s) if timestamps else _find_sample_rows(columns, empty_masks)
    values = values[rows]
    if not channels or not len(values):
        raise _build_layout_error(table, "no column is a vibration channel")
    speed_column = next(iter(find_speed_names(numeric_columns)), None)
    units = {_find_unit(table, readers[channel]) for channel in channels}
    unit = units.pop() if len(units) == 1 else None
    indices = {column: index for index, column in enumerate(numeric_columns)}
    if timestamps:
        segments = _split_segments(table, timestamps.select_rows(rows), options)
    elif rate_column:
        segments = [(slice(None), _compute_median(values[:, indices[rate_column]]), 0.0)]
    else:
        segments = [(slice(None), None, 0.0)]
    return [
        build_capture(
            name if len(segments) == 1 else f"{name} #{number}",
            values[segment][:, channels],
            options,
            rate_hz=rate_hz,
            rpm=_compute_median(values[segment, indices[speed_column]]) if speed_column else None,
            unit=unit,
            time_s=start_s,
        )
        for number, (segment, rate_hz, start_s) in enumerate(segments, 1)
    ]


def _check_layout(table: Table) -> None:
    """Reject layouts that would be misread as a waveform or give a misleading error."""
    if not any(table.examples.values()):
        raise PlantwatchError("has a header but no rows")
    if len(table.names) == 1 and "  " in table.names[0]:
        raise PlantwatchError("has fixed-width columns: export it with commas or tabs")
    if find_name(table.names[:1], "frequency", "frequency_hz", "freq", "freq_hz", "frequenz", "hz"):
        raise PlantwatchError("is a spectrum, by its first column: export the time waveform")
    key = find_name(table.names, "channel", "axis", "sensor", "direction")
    if key and 1 < len(set(table.examples[key])) <= 8 and find_name(table.names, "value"):
        raise PlantwatchError(f"has a row for each {key!r} in turn: give each a column of its own")


def _build_layout_error(table: Table, cause: str = "") -> PlantwatchError:
    """`cause` is why the table is not a waveform, if --rate would not make it one."""
    advice = cause or "for a waveform, give the sample rate with --rate"
    return PlantwatchError(
        f"has no OP and PV among its columns {format_names(table.names)}. For a loop, name them "
        "with --op and --pv; for a machine's trend, use --velocity, --acceleration or "
        f"--temperature; {advice}"
    )


def _find_sample_rows(columns: Sequence[Floats], empty_masks: Sequence[Flags]) -> Flags:
    """Return a mask of sample rows. It includes lost samples, but not blank lines or a footer."""
    has_number = np.isfinite(columns).any(axis=0)
    if has_number.all():
        return np.asarray(has_number)
    run_ids = np.cumsum(has_number)
    is_interior = (run_ids > 0) & (run_ids < run_ids[-1])
    has_text = ~np.all(empty_masks, axis=0)
    is_long_run = np.bincount(run_ids)[run_ids] > _MAX_NON_SAMPLE_ROWS
    is_outage = np.bincount(run_ids, has_text)[run_ids] > _MAX_NON_SAMPLE_ROWS
    return has_number | (is_interior & (has_text | is_long_run)) | (has_text & is_outage)


def _select_channels(names: list[str], values: Floats) -> list[int]:
    """Return the indices of the vibration columns. Counters rarely decrease and are excluded."""
    steps = np.diff(values[:100_000], axis=0)
    is_counter = ((steps < 0).sum(axis=0) <= len(steps) / 500) & (steps > 0).any(axis=0)
    channels = [
        i
        for i, name in enumerate(names)
        if is_channel(name) and normalize_name(name) not in _LABEL_NAMES
    ]
    # Unnamed columns to the left of a counter are hours and minutes. Any other constant column is a
    # failed sensor.
    first_channel = max(
        (i + 1 for i in channels[:-1] if is_counter[i] and names[i] == str(i)), default=0
    )
    return [i for i in channels if i >= first_channel and not is_counter[i]]


def _split_segments(
    table: Table, timestamps: Timestamps, options: ReadOptions
) -> list[tuple[slice, float | None, float]]:
    """Return the rows, sample rate and start time of each continuous segment."""
    time_s = convert_to_uniform_seconds(
        timestamps.time_s, timestamps.time_base, options.timezone, transitions={}
    )
    steps = np.diff(time_s)
    if options.rate_hz and not steps.any():  # every row repeats the capture's timestamp
        return [(slice(None), None, float(time_s[0]))]
    if not (steps > 0).any() or (steps < 0).mean() > 0.01:
        raise _build_layout_error(
            table, "a waveform needs rows that run oldest first" if steps.any() else ""
        )
    median_step_s = float(np.median(steps[steps > 0]))
    gaps = np.flatnonzero((steps < 0) | (steps > max(3 * median_step_s, _GAP_S))) + 1
    spans = list(pairwise([0, *gaps.tolist(), len(time_s)]))
    spans = [span for span in spans if span[1] - span[0] >= _MIN_CAPTURE_SAMPLES] or spans[:1]
    start, stop = max(spans, key=lambda span: span[1] - span[0])
    duration_s = time_s[stop - 1] - time_s[start]
    rate_hz = float(f"{(stop - 1 - start) / duration_s:.5g}") if duration_s else 0.0
    # With --rate, ignore a unitless time column (it may count samples) or a low-resolution one.
    is_rate_reliable = not options.rate_hz or (
        timestamps.time_base is not TimeBase.UNITLESS and steps.all()
    )
    if timestamps.time_base is TimeBase.UNITLESS and options.rate_hz:
        time_s = time_s * rate_hz / options.rate_hz
    elif timestamps.time_base is TimeBase.UNITLESS and 1 <= rate_hz < MIN_UNITLESS_RATE_HZ:
        raise PlantwatchError(
            f"has times {1 / rate_hz:.4g} apart, with no unit, which is ambiguous: for a waveform, "
            "add the unit to the column name, as in 'time_ms', or give the sample rate with "
            "--rate; for a loop, name its columns with --op and --pv"
        )
    if is_rate_reliable and rate_hz < MIN_RATE_HZ:
        cause = f"its times give {rate_hz:g} Hz, and a waveform needs {MIN_RATE_HZ:g} Hz or more"
        is_rate_certain = timestamps.time_base is not TimeBase.UNITLESS and steps.all()
        raise _build_layout_error(table, cause if is_rate_certain else "")
    return [
        (slice(a, b), rate_hz if is_rate_reliable else None, float(time_s[a])) for a, b in spans
    ]


def _find_unit(table: Table, reader: SignalReader) -> str | None:
    stated_unit = next(iter(reader.units), "") or table.units.get(reader.name, "").strip("()[]")
    return normalize_unit(stated_unit or extract_unit(reader.name))


def _compute_median(values: Floats) -> float | None:
    return float(np.nanmedian(values)) if np.isfinite(values).any() else None
