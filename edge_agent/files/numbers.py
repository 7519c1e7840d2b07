"""Parses numbers with any locale's decimal and thousands separators.

Polars' `decimal_comma` is not used, because it reads the German 1.234 (1234) as 1.234.
"""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.files.header import SAMPLE_ROWS
from edge_agent.files.options import DEFAULT_READ_OPTIONS, ReadOptions

_OTHER_SEPARATOR = {".": ",", ",": "."}
# Matches a line with a number in which the key can only be the decimal separator.
_UNAMBIGUOUS = {
    mark: re.compile(
        rf"^(?![-+]?[1-9]\d{{0,2}}[.,]\d{{3}}$)[-+]?[\d{other}]*[{mark}]\d+(?:[eE][-+]?\d+)?$",
        re.MULTILINE,
    )
    for mark, other in _OTHER_SEPARATOR.items()
}


def parse_numbers(
    column: pl.Series,
    options: ReadOptions = DEFAULT_READ_OPTIONS,
    table: pl.DataFrame | None = None,
) -> Floats:
    """Parse `column` to float64, with NaN for a non-finite or non-numeric cell.

    If `table` is given, an ambiguous value such as 1.234 takes the decimal separator of the table's
    other numbers, and raises `PlantwatchError` if they have none.
    """
    if table is None:
        return NumberReader(options, default_separator=".").read(column)
    cells = (cell for row in table.head(SAMPLE_ROWS).rows() for cell in row if cell)
    return NumberReader(options, table_separator=infer_decimal_separator(cells)).read(column)


def infer_decimal_separator(cells: Iterable[str]) -> str | None:
    """Return the decimal separator if all unambiguous `cells` use the same one, else None."""
    text = "\n".join(cell for cell in cells if "\n" not in cell)
    separators = {
        mark for mark, pattern in _UNAMBIGUOUS.items() if mark in text and pattern.search(text)
    }
    return separators.pop() if len(separators) == 1 else None


class NumberReader:
    """Parses one column, block by block, and retains the decimal separator that it infers.

    An ambiguous column, such as one of 1.234 alone, uses `table_separator`. If that is None, only
    `default_separator` is accepted as a decimal separator.
    """

    def __init__(
        self,
        options: ReadOptions,
        *,
        table_separator: str | None = None,
        default_separator: str | None = None,
    ) -> None:
        self._separator, self._table_separator, self._default_separator = (
            options.decimal,
            table_separator,
            default_separator,
        )

    def read(self, column: pl.Series) -> Floats:
        if not isinstance(dtype := column.dtype, pl.Float64):
            column = self._parse_text(column) if dtype == pl.String else _convert_to_float(column)
        values = column.to_numpy(writable=True)
        values[np.isinf(values)] = np.nan
        return values

    def _parse_text(self, text: pl.Series) -> pl.Series:
        if (self._separator or self._table_separator) == ".":
            numbers = _convert_to_float(text)
            if numbers.null_count() == text.null_count():
                return numbers
        text = _normalize_numbers(text)
        self._separator = self._separator or self._infer_separator(text)
        separator = self._separator or "."
        thousands_separator = _OTHER_SEPARATOR[separator]
        has_thousands = text.str.contains(thousands_separator, literal=True)
        if has_thousands.any():
            invalid_cells = text.filter(
                has_thousands
                & _is_numeric(text)
                & ~text.str.contains(_build_thousands_pattern(thousands_separator))
            )
            if len(invalid_cells):
                raise PlantwatchError(
                    f"column {text.name!r} has {invalid_cells[0]!r} where the decimal separator "
                    f"is {separator!r}: check --decimal, or use one format in the whole column"
                )
            text = text.str.replace_all(thousands_separator, "", literal=True)
        return _convert_to_float(text.str.replace(",", ".", literal=True))

    def _infer_separator(self, text: pl.Series) -> str | None:
        """Return the decimal separator, or None if no cell of `text` contains a separator."""
        if separator := infer_decimal_separator(text.head(20).drop_nulls()):
            return separator
        text = text.filter(_is_numeric(text))
        cells_by_separator = {
            separator: text.filter(text.str.contains(separator, literal=True)) for separator in ".,"
        }
        for separator, cells in cells_by_separator.items():
            if not cells.str.contains(_build_thousands_pattern(separator)).all():
                return separator
        for separator, cells in cells_by_separator.items():
            if (cells.str.count_matches(separator, literal=True) > 1).any():
                return _OTHER_SEPARATOR[separator]
        if not any(map(len, cells_by_separator.values())):
            return None
        if self._table_separator:
            return self._table_separator
        # Three digits follow every separator. In a column that also has 987, 1.234 may mean 1234.
        separator = "," if len(cells_by_separator[","]) else "."
        if separator == self._default_separator and not text.str.contains(r"^[-+]?\d{3}$").any():
            return separator
        raise PlantwatchError(
            f"column {text.name!r} has {cells_by_separator[separator][0]!r}, where {separator!r} "
            "may separate decimals or thousands: write it without thousands marks, or give "
            "--decimal , or --decimal ."
        )


def _convert_to_float(column: pl.Series) -> pl.Series:
    return column.cast(pl.Float64, strict=False)


def _normalize_numbers(text: pl.Series) -> pl.Series:
    """Convert digits to ASCII, drop spaces and "%", and rewrite (1.5) and 1.5- as -1.5."""
    if not text.str.contains(r"[^0-9.,eE+-]|-$").any():
        return text
    text = text.str.normalize("NFKC").str.replace_all(r"[\s'’%\x00]", "").str.replace("−", "-")
    return text.str.replace(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$", "-${1}${2}")


def _is_numeric(text: pl.Series) -> pl.Series:
    return text.str.contains(r"^[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?$")


def _build_thousands_pattern(separator: str) -> str:
    """Return a pattern for numbers in which `separator` is a valid thousands separator."""
    return rf"^[-+]?[1-9]\d{{0,2}}([{separator}]\d{{3}})+([{_OTHER_SEPARATOR[separator]}]\d*)?$"
