"""Finds the columns that hold a table's time, and reads them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.files.column_names import (
    SECONDS_PER_UNIT,
    extract_unit,
    find_name,
    find_time_names,
    resolve_option_name,
)
from edge_agent.files.date_formats import (
    TIME_OF_DAY_PATTERN,
    has_time_of_day,
    is_date,
    normalize_date,
)
from edge_agent.files.dates import DateReader
from edge_agent.files.header import SAMPLE_ROWS, is_measurement
from edge_agent.files.limits import MAX_COLUMNS
from edge_agent.files.options import ReadOptions
from edge_agent.files.signal_columns import extract_cell_units, strip_cell_units
from edge_agent.files.table import Table, trim_cells
from edge_agent.files.timestamps import (
    DAY_S,
    HOUR_S,
    SPREADSHEET_EPOCH_DAYS,
    TimeBase,
    Timestamps,
    convert_numeric_timestamps,
)

# Requires a colon or two points, since 12.30 is a number.
_TIME_OF_DAY = re.compile(rf"(?=\d\d?(:|\.\d\d\.)){TIME_OF_DAY_PATTERN}")
# Hours may exceed 24 or follow a day count. Excel saves a time with milliseconds as mm:ss.0.
_DURATION = re.compile(r"^(?:(?:(\d+) days?,? )?(\d+):)?(\d\d):(\d\d(?:[.,]\d+)?)$")
_MINUTES_AND_SECONDS = re.compile(r"\d\d:\d\d[.,]\d+")
_DECIMAL = re.compile(r"-?\d{1,7}([.,]\d+)?")
_WITH_TIME_UNIT = re.compile(rf"[-+\d.,eE]+\s*(?:{'|'.join(SECONDS_PER_UNIT)})")
_MAX_EPOCH_DAYS = 115_740  # in the year 2286: keeps an outlier within the range of pl.Date
_SAMPLE_CELL_COUNT = 9  # some exports have rows of types and counts below the header


@dataclass(frozen=True, slots=True)
class TimeColumns:
    """The columns of a timestamp. `date` is set if date and time are separate columns."""

    time: str
    date: str | None = None

    @property
    def names(self) -> list[str]:
        return [self.date, self.time] if self.date else [self.time]


def find_time_columns(table: Table, options: ReadOptions) -> TimeColumns | None:
    """Find the time by `options.time`, or else by content and name. Dates outrank numbers."""
    dates = [name for name in table.names if _classify_column(table, name) == "dates"]
    times_of_day = [
        name
        for name in table.names
        if _classify_column(table, name) in ("times_of_day", "durations")
    ]
    named = [name for name in find_time_names(table.names) if _classify_column(table, name)]
    date = find_name(table.names, "date", "datum")
    datetimes = [name for name in dates if _has_time_of_day(table, name)]
    if options.time:
        time = resolve_option_name(table.names, options.time, "--time")
    elif (
        candidates := find_time_names(datetimes)
        + datetimes
        + find_time_names(times_of_day)
        + times_of_day
        + named
        + dates
    ):
        time = candidates[0]
    elif date and _classify_column(table, date):
        time = date
    elif not (options.period_s or options.fallback_period_s or options.rate_hz) and (
        unparsable := find_time_names(table.names)
    ):
        time = unparsable[0]  # selected so that the error message can quote it
    else:
        return None
    if time in dates and time not in datetimes and times_of_day:
        return TimeColumns(times_of_day[0], time)
    if time in times_of_day and (dates or (date and _classify_column(table, date) == "numbers")):
        return TimeColumns(time, date if date in dates or not dates else dates[0])
    return TimeColumns(time)


def assign_time_columns(
    table: Table, shared_time: TimeColumns | None
) -> dict[str, TimeColumns | None]:
    """Map each column to its time columns. Some historians put one to the left of every tag."""
    times: dict[str, TimeColumns | None] = {}
    kind = _classify_column(table, shared_time.time) if shared_time else None
    heading = find_time_names([shared_time.time]) if shared_time else []
    time_columns = [
        name
        for name in table.names
        if (
            kind == "dates"
            and _classify_column(table, name) == kind
            and _has_time_of_day(table, name)
        )
        or (heading and find_name(heading, re.sub(r" \(\d+\)$", "", name)) and name.endswith(")"))
    ]
    current = shared_time
    for name, next_name in zip(table.names, [*table.names[1:], None], strict=True):
        # Adjacent time columns, such as UTC and local time, describe the same samples.
        if name in time_columns and next_name not in time_columns and len(times) > 1:
            current = current if list(times)[-1] in time_columns else TimeColumns(name)
        times[name] = current
    return times


def _classify_column(table: Table, name: str) -> str | None:
    """Classify a column's first cells as "dates", "times_of_day", "durations" or "numbers"."""
    return _classify_cells(name, table.examples[name][:_SAMPLE_CELL_COUNT])


@lru_cache(maxsize=MAX_COLUMNS)
def _classify_cells(name: str, cells: tuple[str, ...]) -> str | None:
    if cells and all(map(_DECIMAL.fullmatch, cells)):  # fast path for the common case
        return "numbers"
    allow_compact = bool(find_time_names([name]) or find_name([name], "date", "datum"))
    predicates: dict[str, Callable[[str], object]] = {
        # 20240131 may be an id, unless the column name denotes a time.
        "dates": lambda cell: (allow_compact or not cell.isdigit()) and is_date(cell),
        "times_of_day": lambda cell: _TIME_OF_DAY.fullmatch(normalize_date(cell)),
        "durations": _DURATION.match,
        "numbers": is_measurement,
    }
    kinds = (
        kind
        for kind, predicate in predicates.items()
        if 2 * sum(map(bool, map(predicate, cells))) > len(cells)
    )
    return next(kinds, None)


def _has_time_of_day(table: Table, name: str) -> bool:
    return any(map(has_time_of_day, table.examples[name]))


def _has_hours(cell: str) -> bool:
    return cell.count(":") == 2 and bool(_DURATION.match(cell))


def _parse_durations(column: pl.Series) -> Floats:
    parts = (
        trim_cells(column).str.replace(r",(\d+)$", ".${1}").str.extract_groups(_DURATION.pattern)
    )
    days, hours, minutes, seconds = parts.struct.unnest().cast(pl.Float64, strict=False)
    total_s = days.fill_null(0) * DAY_S + hours.fill_null(0) * HOUR_S + minutes * 60 + seconds
    return total_s.to_numpy()


class TimeReader:
    """Reads the time of each row, block by block."""

    def __init__(self, table: Table, columns: TimeColumns, options: ReadOptions) -> None:
        self._table, self._columns = table, columns
        self._kind = _classify_column(table, columns.time)
        cells = table.examples[columns.time][:_SAMPLE_CELL_COUNT]
        self._wraps_hourly = any(map(_MINUTES_AND_SECONDS.fullmatch, cells))
        if self._kind == "times_of_day" and not columns.date and all(map(_has_hours, cells)):
            self._kind = "durations"
        self._has_cell_units = any(map(_WITH_TIME_UNIT.fullmatch, cells))
        self._date_reader = DateReader(options)
        self._number_reader = table.create_number_reader(options)
        self._blocks: list[Floats] = []
        self._nonempty_count = 0

    def add(self, block: pl.DataFrame) -> None:
        column = block[self._columns.time]
        self._nonempty_count += len(column) - column.null_count()
        if self._kind == "dates":
            self._date_reader.add(column)
        elif self._kind == "times_of_day":
            self._date_reader.add(
                (self._format_dates(block) + " " + trim_cells(column)).alias(self._columns.names[0])
            )
        elif self._kind == "durations":
            self._blocks.append(_parse_durations(column))
        elif self._has_cell_units:
            text = trim_cells(column)
            unit_s = extract_cell_units(text).replace_strict(SECONDS_PER_UNIT, default=None)
            self._blocks.append(
                self._number_reader.read(strip_cell_units(text)) * unit_s.to_numpy()
            )
        else:
            self._blocks.append(self._number_reader.read(column))

    def finish(self) -> Timestamps:
        name = self._columns.time
        if self._kind in ("dates", "times_of_day"):
            time_s, has_zone = self._date_reader.finish(continuous=True)
            time_base = TimeBase.UNIFORM if has_zone.any() else TimeBase.LOCAL
            is_undated = self._kind == "times_of_day" and not self._columns.date
            timestamps = Timestamps(time_s, TimeBase.TIME_OF_DAY if is_undated else time_base)
        elif self._kind == "durations":
            time_base = TimeBase.TIME_OF_HOUR if self._wraps_hourly else TimeBase.TIME_OF_DAY
            timestamps = Timestamps(np.concatenate(self._blocks), time_base)
        else:
            unit = "s" if self._has_cell_units else self._table.units.get(name, "")
            unit = unit.strip("()[]").lower()
            values, self._blocks = np.concatenate(self._blocks), []
            timestamps = convert_numeric_timestamps(
                values, unit if unit in SECONDS_PER_UNIT else extract_unit(name)
            )
        # A footer may have a few unparsable cells. More indicate an unsupported format.
        unparsed_count = self._nonempty_count - np.count_nonzero(np.isfinite(timestamps.time_s))
        if unparsed_count == self._nonempty_count or unparsed_count > max(
            10, self._nonempty_count / 50
        ):
            example = "".join(
                f", which starts {cell!r}," for cell in self._table.examples[name][:1]
            )
            raise PlantwatchError(
                f"{unparsed_count or 'the'} cells of column {name!r}{example} are not times: "
                "write them like 2024-01-31 13:00:00, or name another column with --time"
            )
        return timestamps

    def read_sample(self) -> Timestamps:
        """Return the times of the table's first rows, instead of reading it block by block."""
        self.add(next(self._table.iter_blocks(self._columns.names)).head(SAMPLE_ROWS))
        return self.finish()

    def _format_dates(self, block: pl.DataFrame) -> pl.Series:
        """Return each row's date as text, to be joined with its time of day."""
        if not (name := self._columns.date):
            return pl.repeat("1970-01-01", block.height, eager=True)
        if _classify_column(self._table, name) == "numbers":
            serial_dates = pl.Series(self._number_reader.read(block[name]), nan_to_null=True)
            epoch_days = (serial_dates.floor() - SPREADSHEET_EPOCH_DAYS).clip(0, _MAX_EPOCH_DAYS)
            return epoch_days.cast(pl.Int32).cast(pl.Date).cast(pl.String)
        days = trim_cells(block[name]).str.replace(r"[T ]+0?0:00(:00(\.0+)?)?$", "")
        # Some exports give the date only where it changes.
        return days.str.replace(r"^(\d{4})(\d\d)(\d\d)$", "${1}-${2}-${3}").forward_fill()
