"""Parses dates, and infers the order of day and month from the whole column."""

import numpy as np
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Flags, Floats
from edge_agent.files.date_formats import DATE_ORDERS, infer_date_formats, normalize_date_column
from edge_agent.files.header import MONTH_PATTERN
from edge_agent.files.months import translate_month
from edge_agent.files.notices import add_notice
from edge_agent.files.numbers import parse_numbers
from edge_agent.files.options import DEFAULT_READ_OPTIONS, ReadOptions
from edge_agent.files.table import WHITESPACE, trim_cells
from edge_agent.files.timestamps import (
    DAY_S,
    SPREADSHEET_EPOCH_DAYS,
    convert_epoch_to_seconds,
    convert_local_to_utc,
)

_UTC = ("Z", "UTC", "GMT")
_YEAR_S = 365 * DAY_S
_MAX_FORMATS = 50


def parse_times(column: pl.Series, options: ReadOptions = DEFAULT_READ_OPTIONS) -> Floats:
    """Parse `column` to seconds since the epoch, with NaN for a cell that is not a date.

    Dates without a zone are in `options.timezone`, or else in UTC. A column of numbers is read as
    epoch times or spreadsheet dates.
    """
    reader = DateReader(options)
    reader.add(column)
    time_s, has_zone = reader.finish()
    if np.isnan(time_s).all():
        numbers = parse_numbers(column, options)
        is_serial_date = (numbers > 20_000) & (numbers < 80_000)
        has_zone = ~is_serial_date
        time_s = np.where(
            is_serial_date,
            (numbers - SPREADSHEET_EPOCH_DAYS) * DAY_S,
            convert_epoch_to_seconds(numbers),
        )
    if options.timezone:
        return np.where(has_zone, time_s, convert_local_to_utc(time_s, options.timezone)[0])
    return time_s


class DateReader:
    """Parses one column, block by block, in every date order that is still consistent with it."""

    def __init__(self, options: ReadOptions) -> None:
        self._orders = [options.date_order] if options.date_order else list(DATE_ORDERS)
        self._blocks_by_order: dict[str, list[Floats]] = {order: [] for order in self._orders}
        self._has_zone_blocks: list[Flags] = []
        self._unparsed_examples: dict[str, str] = {}
        self._ambiguous_example = self._name = ""

    def add(self, column: pl.Series) -> None:
        self._name = column.name
        if isinstance(column.dtype, pl.Datetime):
            times_by_order = dict.fromkeys(DATE_ORDERS, _convert_to_epoch_seconds(column))
            has_zone = np.full(len(column), column.dtype.time_zone is not None)
        else:
            times_by_order, has_zone = self._parse_text(column.cast(pl.String), [])
        if not self._ambiguous_example:  # all orders agree so far, so they share one array
            times_by_order = dict.fromkeys(DATE_ORDERS, times_by_order["dmy"])
        self._has_zone_blocks.append(has_zone)
        for order in list(self._blocks_by_order):
            if order in self._unparsed_examples:
                del self._blocks_by_order[order]
            else:
                self._blocks_by_order[order].append(times_by_order[order])
        if not self._blocks_by_order:
            examples = "; ".join(
                f"{self._unparsed_examples[order]!r} is not {order}" for order in self._orders
            )
            raise PlantwatchError(
                f"the dates in column {self._name!r} do not fit one --date-order: {examples}"
            )

    def finish(self, *, continuous: bool = False) -> tuple[Floats, Flags]:
        """Return each cell's time and whether it has a zone. Times without one are parsed as UTC.

        If `continuous`, the column is from one recording, so a date order that skips months is
        rejected.
        """
        has_zone = np.concatenate(self._has_zone_blocks)
        orders = list(self._blocks_by_order)
        if not self._ambiguous_example:
            orders = orders[:1]
        candidates = [np.concatenate(self._blocks_by_order.pop(order)) for order in orders]
        self._blocks_by_order.clear()
        if len(candidates) == 1:
            return candidates[0], has_zone
        candidates.sort(key=_compute_span_s)
        best = candidates[0]
        # Parsing the day as a two-digit year spreads the dates over decades.
        margin_s = 20 * DAY_S if continuous else 5 * _YEAR_S
        alternatives = [
            candidate
            for candidate in candidates[1:]
            if _compute_span_s(candidate) < _compute_span_s(best) + margin_s
            and not np.array_equal(candidate, best, equal_nan=True)
        ]
        if not alternatives:
            return best, has_zone
        if continuous and _compute_span_s(best) < DAY_S:
            # The date is ambiguous but does not affect the diagnosis: return times of day.
            add_notice(
                f"dates such as {self._ambiguous_example!r} are ambiguous, so only their times of "
                "day are used: --date-order keeps the dates"
            )
            return best - np.nanmin(best) // DAY_S * DAY_S, has_zone
        suggestions = " or ".join(f"--date-order {order}" for order in orders)
        raise PlantwatchError(
            f"dates such as {self._ambiguous_example!r} in column {self._name!r} can be read "
            f"more than one way: give {suggestions}"
        )

    def _parse_text(
        self, text: pl.Series, tried_formats: list[dict[str, str]]
    ) -> tuple[dict[str, Floats], Flags]:
        """Parse `text` in the format of its first date, then recurse on the unparsed cells."""
        # Normalization is slower than parsing, so the first pass skips it. The first pass's format
        # may therefore be retried.
        if not (match := _find_untried_format(text, tried_formats[1:])):
            return dict.fromkeys(DATE_ORDERS, np.full(len(text), np.nan)), np.zeros(len(text), bool)
        if len(tried_formats) > _MAX_FORMATS:
            raise PlantwatchError(f"column {text.name!r} has dates in over {_MAX_FORMATS} formats")
        cell, formats = match
        parsed = {
            date_format: _parse_with_format(text, date_format)
            for date_format in set(formats.values())
        }
        is_unparsed = np.all([np.isnan(time_s) for time_s in parsed.values()], axis=0)
        if len(parsed) > 1 and not is_unparsed.all():
            self._ambiguous_example = self._ambiguous_example or cell
            for order, date_format in formats.items():
                if (is_mismatch := ~is_unparsed & np.isnan(parsed[date_format])).any():
                    self._unparsed_examples.setdefault(order, text[int(is_mismatch.argmax())])
        times_by_order = {order: parsed[date_format] for order, date_format in formats.items()}
        has_zone = np.full(len(text), formats["dmy"].endswith(("%#z", *_UTC)))
        if np.count_nonzero(is_unparsed) > text.null_count():
            remaining = text.filter(is_unparsed)
            remaining = remaining if tried_formats else normalize_date_column(trim_cells(remaining))
            remaining_times, has_zone[is_unparsed] = self._parse_text(
                remaining, [*tried_formats, formats]
            )
            for order in DATE_ORDERS:
                times_by_order[order] = times_by_order[order].copy()
                times_by_order[order][is_unparsed] = remaining_times[order]
        return times_by_order, has_zone


def _find_untried_format(
    cells: pl.Series, tried_formats: list[dict[str, str]]
) -> tuple[str, dict[str, str]] | None:
    cells = cells.drop_nulls() if cells.has_nulls() else cells
    for row in range(len(cells)):  # iteration would convert thousands of cells at once
        cell = cells[row].strip(WHITESPACE)
        if (formats := infer_date_formats(cell)) and formats not in tried_formats:
            return cell, formats
    return None


def _parse_with_format(text: pl.Series, date_format: str) -> Floats:
    if "%b" in date_format:
        text = _translate_months(text)
    return _convert_to_epoch_seconds(
        text.str.to_datetime(date_format, time_unit="us", strict=False, cache=False)
    )


def _translate_months(text: pl.Series) -> pl.Series:
    """Replace the first word of each cell with "Jan" to "Dec" if it is a month name."""
    words = text.str.extract(MONTH_PATTERN, 0)
    months = {word: translate_month(word) or word for word in words.drop_nulls().unique()}
    if all(word.title() == month for word, month in months.items()):
        return text
    return pl.select(
        pl.lit(text).str.replace(MONTH_PATTERN, pl.lit(words.replace(months)))
    ).to_series()


def _convert_to_epoch_seconds(datetimes: pl.Series) -> Floats:
    # `dt.epoch` would run a query, whose fixed cost is significant for a small file.
    is_microseconds = getattr(datetimes.dtype, "time_unit", None) == "us"
    microseconds = datetimes.to_physical() if is_microseconds else datetimes.dt.epoch("us")
    time_s = microseconds.to_numpy() / 1e6
    # %Y also accepts two digits, as a year of the first century.
    time_s[(time_s < -69 * _YEAR_S) | (time_s > 230 * _YEAR_S)] = np.nan
    return time_s


def _compute_span_s(time_s: Floats) -> float:
    return float(np.nanmax(time_s) - np.nanmin(time_s))
