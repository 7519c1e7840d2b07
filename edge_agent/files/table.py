"""A table that is read in blocks of rows, so that a large export need not fit in memory."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.header import is_value
from edge_agent.files.limits import MAX_CELL_TEXT_BYTES, MAX_ROWS, MAX_VALUES, check_limit
from edge_agent.files.numbers import NumberReader, infer_decimal_separator
from edge_agent.files.options import ReadOptions

WHITESPACE = " \t\r\n\xa0\0"
_EXAMPLE_COUNT = 20
_HUNDREDS = re.compile(r"^[-+]?\d{3}$", re.MULTILINE)
_TEXT_TYPES = (pl.String, pl.Categorical, pl.Enum)


@dataclass(frozen=True, eq=False)
class Table:
    """Column names, sample rows and a function that reads the data.

    `read_blocks(columns, float_columns)` yields `columns`, as text unless the format is typed, and
    may be called repeatedly. As an optimization it may parse `float_columns`, whose decimal
    separator is a point, to Float64.
    """

    names: list[str]
    read_blocks: Callable[[Sequence[str], Sequence[str]], Iterator[pl.DataFrame]]
    first_rows: Sequence[Sequence[object]]
    units: dict[str, str] = field(default_factory=dict)
    sheet: str = ""
    separator: str = ""  # of delimited text

    def iter_blocks(
        self, columns: Sequence[str], float_columns: Sequence[str] = (), limit: int = MAX_VALUES
    ) -> Iterator[pl.DataFrame]:
        value_count = row_count = 0
        for block in self.read_blocks(list(dict.fromkeys(columns)), float_columns):
            value_count += block.height * block.width
            row_count += block.height
            check_limit(value_count, limit, "values")
            check_limit(row_count, MAX_ROWS, "rows")
            yield block
        if not value_count:
            raise PlantwatchError("has a header but no rows")

    def select_float_columns(
        self, numeric_columns: Sequence[str], options: ReadOptions
    ) -> Sequence[str]:
        return numeric_columns if (options.decimal or self._decimal_separator) == "." else ()

    def create_number_reader(
        self, options: ReadOptions, default_separator: str | None = None
    ) -> NumberReader:
        return NumberReader(
            options,
            table_separator=self._decimal_separator,
            default_separator=default_separator or self.infer_default_separator(),
        )

    def infer_default_separator(self, percent_columns: Sequence[str] = ()) -> str:
        """Return "," for a semicolon-delimited table, and otherwise ".".

        Points in all of `percent_columns` override this, since percentages are below 1,000.
        """
        if self.separator != ";":
            return "."
        cells = [cell for name in percent_columns for cell in self.examples[name] if is_value(cell)]
        return "." if cells and all("." in cell for cell in cells) else ","

    @cached_property
    def examples(self) -> dict[str, tuple[str, ...]]:
        """The first non-empty cells of each column."""

        def list_nonempty_cells(column: int, rows: Sequence[Sequence[object]]) -> list[str]:
            cells = [row[column] for row in rows if column < len(row)]
            return [text for cell in cells if cell is not None and (text := str(cell).strip())]

        examples = {}
        for column, name in enumerate(self.names):
            cells = list_nonempty_cells(column, self.first_rows[:_EXAMPLE_COUNT])
            if len(cells) < _EXAMPLE_COUNT:
                cells = list_nonempty_cells(column, self.first_rows)
            examples[name] = tuple(cells[:_EXAMPLE_COUNT])
        return examples

    @cached_property
    def _decimal_separator(self) -> str | None:
        cells = list(chain.from_iterable(self.examples.values()))
        separator = infer_decimal_separator(cells)
        if separator or self.separator != ",":
            return separator
        # Between commas 1.234 is a decimal, unless a cell such as 987 suggests thousands.
        text = "\n".join(map(str, chain.from_iterable(self.first_rows)))
        has_decimals = any("." in cell and is_value(cell) for cell in cells)
        return "." if has_decimals and "," not in text and not _HUNDREDS.search(text) else None


def check_text_size(cells: pl.DataFrame) -> None:
    """Limit the text in `cells`. A file may store a repeated string once, but parsing copies it."""
    columns = (column.cast(pl.String) for column in cells if column.dtype in _TEXT_TYPES)
    byte_count = sum(int(column.str.len_bytes().cast(pl.Int64).sum()) for column in columns)
    check_limit(byte_count, MAX_CELL_TEXT_BYTES, "bytes of text in its cells")


def trim_cells(column: pl.Series) -> pl.Series:
    """Return `column` as trimmed text, with null for an empty cell."""
    return column.cast(pl.String).str.strip_chars(WHITESPACE).replace("", None)
