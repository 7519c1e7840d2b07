"""Finds a table's header among title, metadata and unit rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.column_names import (
    SECONDS_PER_UNIT,
    find_time_names,
    is_total_label,
    parse_role,
)
from edge_agent.files.limits import MAX_COLUMNS, check_limit

SAMPLE_ROWS = 200

Row = Sequence[str]

MONTH_PATTERN = r"[^\W\d_]{3,12}"
UNIT_PATTERN = (
    r"%(?: ?[A-Za-z]{1,3})?|(?:[°º]|deg) ?[CF]?|[CFK℃℉]"
    r"|[hkMGmcµμ]?(?:Pa|bar[ag]?|[gWVAlLmtNS]|Hz|Nm|Wh)"
    r"|N?m[23²³]|psi[adg]?|rpm|RPM|[gl]p[mh]|GPM|s?cfm|pp[mb]|pH|ips|ft|in|lbs?"
    r"|(?:in|mm) ?(?:H2O|Hg|WC)"
    r"|[nµum]?s|secs?|mins?|h|hours?|[^\W\d][\w²³]{0,3}/[\w²³^]{1,4}"
)
# A number and its unit, for both `re` and Polars.
WITH_UNIT_PATTERN = rf"^\s*([-+−]?[\d.,\s']*\d(?:[eE][-+]?\d+)?)\s*({UNIT_PATTERN})\s*$"

# A number, date or time: digits and their punctuation, and at most a month's name or a suffix.
_VALUE = re.compile(
    r"[-+−(]?[.,]?\d[-+\d\s.,:;_/'eETZ%)]*([AP]M|[A-Z]{1,2}[SD]?T|UTC)?"
    rf"|(\d\d?\.?[-/. ]{MONTH_PATTERN}\.?|{MONTH_PATTERN}\.? \d\d?,?)[-/. ]\d{{2,4}}( .*)?"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|[%°$€£-].{{0,2}}|{UNIT_PATTERN}", re.IGNORECASE)
_WITH_UNIT = re.compile(WITH_UNIT_PATTERN)
_MAX_TOTAL_ROWS = 12


@dataclass(frozen=True, slots=True)
class Header:
    """The columns of a table without a header are numbered from "0"."""

    names: list[str]
    units: dict[str, str]
    first_data_row: int


def is_value(cell: str) -> bool:
    return _VALUE.fullmatch(cell) is not None


def is_measurement(cell: str) -> bool:
    """Like `is_value`, but also accept a number with a unit."""
    return bool(_VALUE.fullmatch(cell) or _WITH_UNIT.match(cell))


def find_header(sample: Sequence[Row]) -> Header:
    """Find the header in `sample`, the first rows of a table, whose cells are trimmed."""
    nonempty_rows = [row for row in sample if any(row)]
    if not nonempty_rows:
        raise PlantwatchError("is empty")
    body = nonempty_rows[len(nonempty_rows) // 2 :][-20:]
    width = max(len(row) for row in body)
    check_limit(max(map(len, nonempty_rows)), MAX_COLUMNS, "columns")
    value_columns = [
        column
        for column, cells in enumerate(zip_longest(*body, fillvalue=""))
        if 2 * sum(map(is_measurement, cells)) > _count_nonempty(cells)
    ]
    if not value_columns:
        return _build_header(sample, _find_first_full_row(sample))
    median_cell_count = median(_count_nonempty(row) for row in body)
    first_data_row = next(
        (
            index
            for index, row in enumerate(sample)
            if _is_data_row(row, value_columns, median_cell_count)
        ),
        len(sample),
    )
    ranks = {
        index: (
            _score_header_row(row),
            all(any(later_row) for later_row in sample[index:first_data_row]),
        )
        for index, row in enumerate(sample[:first_data_row])
        if 2 * _count_nonempty(row) > median_cell_count
        or (_count_nonempty(row) and not row[0] and len(row) == width)
        or (_is_tag_row(row) and 3 * _count_nonempty(row) >= median_cell_count)
    }
    if ranks:
        return _build_header(sample, max(ranks, key=ranks.__getitem__))
    names = [str(column) for column in range(width)]
    # 0,1,2,...
    has_pandas_header = width > 1 and names in [
        list(row) for row in sample[first_data_row : first_data_row + 1]
    ]
    return Header(names, {}, first_data_row + has_pandas_header)


def drop_total_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Drop trailing rows that consist of a label such as "Total" followed only by numbers."""
    row_count = rows.height
    for index in reversed(range(rows.height)[-_MAX_TOTAL_ROWS:]):
        cells = [
            text for cell in rows.row(index) if cell is not None and (text := str(cell).strip())
        ]
        if cells[1:] and is_total_label(cells[0]) and all(map(is_value, cells[1:])):
            row_count = index
        elif cells:
            break
    return rows.head(row_count)


def _is_tag_row(row: Row) -> bool:
    return _count_nonempty(row) > 1 and all(parse_role(cell) for cell in row if cell)


def _get_cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _count_nonempty(row: Row) -> int:
    return sum(map(bool, row))


def _is_data_row(row: Row, value_columns: Sequence[int], median_cell_count: float) -> bool:
    value_count = sum(is_measurement(_get_cell(row, column)) for column in value_columns)
    if 2 * value_count <= len(value_columns) or 3 * _count_nonempty(row) <= 2 * median_cell_count:
        return False
    # A metadata row, such as "Delta_X,0.0002,0.0002", has text in the numeric first column.
    return not (
        find_time_names(row[:1])
        or (value_columns[0] == 0 and row[0] and not is_measurement(row[0]))
    )


def _score_header_row(row: Row) -> float:
    words = [cell for cell in row if cell and not is_value(cell)]
    recognized_count = len(find_time_names(words)) + sum(
        parse_role(word) is not None for word in words
    )
    return len(set(words)) + recognized_count / 2 - (_count_nonempty(row) - len(words)) / 2


def _find_first_full_row(sample: Sequence[Row]) -> int:
    """Find the header of an all-text table, where only the cell count separates it from titles."""
    max_cell_count = max(map(_count_nonempty, sample))
    # A data frame's index column has no name.
    return next(
        i
        for i, row in enumerate(sample)
        if any(row) and _count_nonempty(row[1:]) + 1 >= max_cell_count
    )


def _build_header(sample: Sequence[Row], index: int) -> Header:
    names = list(sample[index])
    role_names = [name for name in names if parse_role(name)]
    if index and len(set(role_names)) < len(role_names):
        names = _add_group_prefixes(names, sample[index - 1])
    names = _deduplicate_names(_move_tags_to_value_columns(names, sample[index + 1 :]))
    if index + 2 < len(sample) and _is_unit_row(sample[index + 1], sample[index + 2]):
        return Header(names, dict(zip(names, sample[index + 1], strict=False)), index + 2)
    return Header(names, {}, index + 1)


def _is_unit_row(row: Row, next_row: Row) -> bool:
    """Return whether `row` holds units. A single unit must be above a number, or it may be data."""
    unit_columns = [
        i for i, cell in enumerate(row) if cell in SECONDS_PER_UNIT or _UNIT.fullmatch(cell)
    ]
    if 2 * len(unit_columns) <= _count_nonempty(row) or any(map(is_value, row)):
        return False
    return len(unit_columns) > 1 or (
        len(row) > 1 and is_value(_get_cell(next_row, unit_columns[0]))
    )


def _add_group_prefixes(names: Row, groups: Row) -> list[str]:
    """Prefix `names` with the possibly merged cells above: "PV" under "FIC7" becomes "FIC7.PV"."""
    prefixed_names, group = [], ""
    for column, name in enumerate(names):
        group = _get_cell(groups, column) or group
        prefixed_names.append(f"{group}.{name}" if group and parse_role(name) else name)
    return prefixed_names


def _move_tags_to_value_columns(names: Row, rows: Sequence[Row]) -> list[str]:
    """Fix PI DataLink headers, which name a tag's time column and leave its value column blank."""
    new_names = [*names]
    for column, name in enumerate(names[:-1]):
        if not names[column + 1] and parse_role(name):
            cells = [_get_cell(row, column) for row in rows[:5]]
            if any(":" in cell and is_value(cell) for cell in cells):
                new_names[column : column + 2] = "Time", name
    return new_names


def _deduplicate_names(names: Row) -> list[str]:
    """Number duplicates: a second "Time" becomes "Time (2)", which is still a time name."""
    name_counts: Counter[str] = Counter()
    unique_names = []
    for column, heading in enumerate(names):
        name = base = heading or str(column)
        while name_counts[name]:
            name_counts[base] += 1
            name = f"{base} ({name_counts[base]})"
        name_counts[name] += 1
        unique_names.append(name)
    return unique_names
