"""Opens a table in any supported format."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.column_names import find_name, format_names
from edge_agent.files.delimited import open_delimited
from edge_agent.files.header import SAMPLE_ROWS
from edge_agent.files.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_VALUES,
    check_file_access,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.options import DEFAULT_READ_OPTIONS, ReadOptions
from edge_agent.files.table import Table, check_text_size, trim_cells

_PARQUET_BLOCK_VALUES = 4_000_000
_ARCHIVE_SUFFIXES = {".gz", ".zip", ".7z", ".bz2", ".xz", ".zst", ".tar", ".rar"}
_UNSUPPORTED_SUFFIXES = {".xlsb", ".ods", ".npy", ".json", ".jsonl", ".pdf", ".doc", ".docx"}
_UNSUPPORTED_SUFFIXES |= {".mp3", ".flac", ".ogg", ".m4a", ".pkl", ".mf4", ".mdf", ".dxd", ".tdm"}
_FORMAT_ADVICE = "export it as CSV, XLSX, WAV or UFF58"
_SIGNATURE_BYTES = 512
_MARKUP = re.compile(
    rb"\s*(<(\?xml|!doctype|!--|html|head|meta|style|body|div|table|workbook))", re.I
)


def read_table(
    path: Path, options: ReadOptions = DEFAULT_READ_OPTIONS, *, keep_blank_rows: bool = False
) -> pl.DataFrame:
    """Return the rows below the header as trimmed text, with null for an empty cell.

    Cells stay text so that an id such as 007 is preserved. Use `parse_numbers` and `parse_times` on
    the columns that hold numbers or dates.
    """
    with check_file_access(path):
        table, *other_tables = open_tables(path, options)
        if other_tables:
            sheets = format_names([sheet_table.sheet for sheet_table in (table, *other_tables)])
            raise PlantwatchError(f"has the sheets {sheets}: choose one with --sheet")
        cells = pl.concat(table.iter_blocks(table.names, limit=MAX_CELLS))
        rows = pl.DataFrame([trim_cells(column) for column in cells])
        if not keep_blank_rows:
            rows = rows.filter(pl.any_horizontal(pl.all().is_not_null()))
        if rows.is_empty():
            raise PlantwatchError("has a header but no rows")
        # A trailing separator on each line produces an unnamed, empty column.
        return pl.DataFrame(
            [
                column
                for index, column in enumerate(rows)
                if column.name != str(index) or column.null_count() < rows.height
            ]
        )


def find_column(table: pl.DataFrame, *names: str) -> str | None:
    """Return the first of `names` in `table`, ignoring letter case, spacing and units."""
    return find_name(table.columns, *names)


def open_tables(path: Path, options: ReadOptions) -> list[Table]:
    """Open `path` by its content, since exports named .xls or .csv often have another format."""
    suffix = path.suffix.lower()
    if suffix in _ARCHIVE_SUFFIXES:
        raise PlantwatchError(f"is a {suffix} archive, which is not supported: unpack it")
    with path.open("rb") as file:
        head = file.read(_SIGNATURE_BYTES)
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise PlantwatchError(f"is a {suffix} file, which is not supported: {_FORMAT_ADVICE}")
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from edge_agent.files.workbook import open_sheets

        return open_sheets(path, options)
    if suffix in (".parquet", ".pq"):
        return [_open_parquet(path)]
    if _MARKUP.match(head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")):
        from edge_agent.files.markup import open_markup_tables

        return open_markup_tables(path, options)
    if (
        re.search(rb"[\x01-\x08]", head)
        and not head.startswith((b"\xff\xfe", b"\xfe\xff"))
        and "16" not in options.encoding
    ):
        raise PlantwatchError(
            f"is not text, and its binary format is not supported: {_FORMAT_ADVICE}"
        )
    return [open_delimited(path, options)]


def _open_parquet(path: Path) -> Table:
    with translate_format_errors("Parquet"):
        scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
        schema = scan.collect_schema()
        check_limit(len(schema), MAX_COLUMNS, "columns")
        names = [
            name for name, dtype in schema.items() if not dtype.is_nested() and dtype != pl.Binary
        ]
        row_count = scan.select(pl.len()).collect().item()
        sample = scan.select(pl.selectors.by_name(names)).head(SAMPLE_ROWS).collect()
        check_text_size(sample)

    def read_blocks(
        columns: Sequence[str], _float_columns: Sequence[str]
    ) -> Iterator[pl.DataFrame]:
        check_limit(row_count * len(columns), MAX_VALUES, "values")
        check_limit(row_count, MAX_ROWS, "rows")
        block_rows = _PARQUET_BLOCK_VALUES // max(len(columns), 1)
        for start in range(0, row_count, block_rows):
            with translate_format_errors("Parquet"):
                block = (
                    scan.select(pl.selectors.by_name(columns)).slice(start, block_rows).collect()
                )
            check_text_size(block)
            yield block.with_columns(pl.col(pl.Duration).dt.total_microseconds() / 1e6)

    return Table(names, read_blocks, sample.rows())
