"""Reads CSV and other delimited text."""

import csv
import io
import json
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

import numpy as np
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.header import SAMPLE_ROWS, drop_total_rows, find_header, is_value
from edge_agent.files.limits import MAX_CELLS, MAX_LINE_CHARACTERS, check_limit
from edge_agent.files.options import ReadOptions
from edge_agent.files.table import Table

BLOCK_CHARACTERS = 2**21

_COMMA_NUMBER = re.compile(r"\s*[-+]?\d+(,\d+([eE][-+]?\d+)?)?\s*")

# A line whose only semicolon precedes milliseconds, and that has other separators.
_SEMICOLON_MILLISECONDS = re.compile(r"(?=[^\t|]*[\t|]|[^,]*,[^,]*,)[^;]*\d:\d\d:\d\d;\d{3}\b[^;]*")

Schema = dict[str, type[pl.DataType]]


def open_delimited(path: Path, options: ReadOptions) -> Table:
    with open_text(path, options) as file:
        lines = list(islice(_iter_lines(file), SAMPLE_ROWS))
    separator = _detect_separator(lines, options)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    sample, row_end_lines = [], [0]
    try:
        for row in reader:
            sample.append(list(map(str.strip, row)))
            row_end_lines.append(reader.line_num)
    except csv.Error as error:
        raise PlantwatchError(f"line {reader.line_num} is not CSV: {error}") from error
    header = find_header(sample)
    header_line_count = row_end_lines[header.first_data_row]

    def read_blocks(columns: Sequence[str], float_columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        with open_text(path, options) as file:
            for _ in range(header_line_count):
                file.readline()
            for rows in _iter_blocks(
                file, separator, header.names, float_columns, header_line_count
            ):
                block = drop_total_rows(rows)
                yield block if block.columns == columns else block[columns]

    first_rows = sample[header.first_data_row :]
    return Table(header.names, read_blocks, first_rows, header.units, separator=separator)


@contextmanager
def open_text(path: Path, options: ReadOptions) -> Iterator[TextIO]:
    """Open `path` in the encoding of its byte-order mark, or else in `options.encoding`."""
    with path.open("rb") as binary_file:
        detected_encoding = json.detect_encoding(binary_file.read(4))
    encoding = options.encoding if detected_encoding == "utf-8" else detected_encoding
    try:
        with path.open(encoding=encoding) as file:
            yield file
    except (UnicodeError, LookupError) as error:
        example = "cp1250" if encoding == "cp1252" else "cp1252"
        advice = f": name its encoding, such as --encoding {example}"
        raise PlantwatchError(
            f"is not {encoding.removesuffix('-sig')} text ({error})"
            + advice * (detected_encoding == "utf-8")
        ) from error


def _iter_lines(file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_LINE_CHARACTERS + 1):
        if len(line) > MAX_LINE_CHARACTERS:  # cheaper than a call for each line
            check_limit(len(line), MAX_LINE_CHARACTERS, "characters in a line")
        yield line


def _detect_separator(lines: Sequence[str], options: ReadOptions) -> str:
    """Return the separator that gives the most lines the same field count.

    The comma has the lowest priority in a tie, since it may be a decimal separator.
    """
    text = "".join(lines)
    has_quotes = '"' in text
    candidates = "\t;|" if options.decimal == "," and not has_quotes else "\t;|,"
    nonblank_lines = [line for line in lines if line.strip()]
    if nonblank_lines and nonblank_lines[0].strip('" \n').lower() == "text":
        return "\x1f"  # a single column of notes, which may contain commas and tabs
    second_half = nonblank_lines[len(nonblank_lines) // 2 :]
    if all(map(_COMMA_NUMBER.fullmatch, second_half)) and any(
        re.search(r",0\d", line) for line in second_half
    ):
        return "\t"  # a single column with decimal commas: no field would start like 05
    if all(map(_SEMICOLON_MILLISECONDS.fullmatch, second_half)):
        candidates = candidates.replace(";", "")
    agreement = {}
    for separator in candidates:
        if text.count(separator) < (1 if has_quotes else len(nonblank_lines) / 2):
            continue
        with suppress(csv.Error):
            rows = csv.reader(nonblank_lines, delimiter=separator, skipinitialspace=True)
            widths = Counter(
                map(len, rows)
                if has_quotes
                else (line.count(separator) + 1 for line in nonblank_lines)
            )
            if 2 * widths[1] <= widths.total() > 0:
                modal_count = max(count for width, count in widths.items() if width > 1)
                agreement[separator] = modal_count / widths.total()
    if agreement:
        return max(agreement, key=agreement.__getitem__)
    last_fields = nonblank_lines[-1].split() if nonblank_lines else []
    return " " if len(last_fields) > 1 and all(map(is_value, last_fields)) else "\t"


def _iter_blocks(
    file: TextIO, separator: str, names: list[str], float_columns: Sequence[str], line_offset: int
) -> Iterator[pl.DataFrame]:
    """Yield blocks of rows, each parsed by the fastest method that succeeds.

    The methods are Polars with `float_columns` as Float64, Polars with strings, and `csv`.
    """
    schemas: list[Schema] = [dict.fromkeys(names, pl.String)]
    if float_columns:
        schemas.insert(0, schemas[0] | dict.fromkeys(float_columns, pl.Float64))
    # The overhead is per column and block, so wide tables use larger blocks.
    while text := file.read(BLOCK_CHARACTERS * min(1 + len(names) // 100, 8)):
        text += next(_iter_lines(file), "")
        data = text.encode()
        line_count = int(np.count_nonzero(np.frombuffer(data, np.uint8)[:-1] == ord("\n"))) + 1
        check_limit(line_count * len(names), MAX_CELLS, "mostly empty cells")
        block = _parse_with_polars(data, separator, schemas)
        if block is None or block.height != line_count:
            # A quoted cell may continue past the block's last line.
            lines = chain(io.StringIO(text), _iter_lines(file))
            block, line_count = _parse_with_csv_module(
                lines, line_count, separator, names, line_offset
            )
        line_offset += line_count
        yield block


def _parse_with_polars(
    data: bytes, separator: str, schemas: Sequence[Schema]
) -> pl.DataFrame | None:
    """Parse with the first of `schemas` that fits. Return None for irregular rows or quotes."""
    quote = '"' if b'"' in data else None
    if separator == " " or (quote and not _has_regular_quotes(data, separator)):
        return None
    for schema in schemas:
        with suppress(pl.exceptions.PolarsError):
            return pl.read_csv(
                data,
                has_header=False,
                separator=separator,
                quote_char=quote,
                schema=schema,
                null_values="",
            )
    return None


def _has_regular_quotes(data: bytes, separator: str) -> bool:
    """Return whether all quotes enclose whole cells, which Polars and `csv` parse identically."""
    text = np.frombuffer(b"\n" + data + b"\n", np.uint8)
    quotes = np.flatnonzero(text == ord('"'))
    adjacent_bytes = np.concatenate([text[quotes[::2] - 1], text[quotes[1::2] + 1]])
    return len(quotes) % 2 == 0 and bool(
        np.isin(adjacent_bytes, list(f"{separator}\n".encode())).all()
    )


def _parse_with_csv_module(
    lines: Iterator[str], line_count: int, separator: str, names: list[str], line_offset: int
) -> tuple[pl.DataFrame, int]:
    """Return the rows that start in the first `line_count` lines, and the number of lines read.

    Unlike Polars, `csv` accepts a quote inside an unquoted cell, as in 2" valve.
    """
    rows, lines_read = [], 0
    try:
        for row, row_line_count in _iter_rows(lines, separator):
            lines_read += row_line_count
            if len(row) > len(names) and "".join(row[len(names) :]).strip():
                raise PlantwatchError(
                    f"line {line_offset + lines_read} has {len(row)} fields where the header has "
                    f"{len(names)}: put quotes around cells that contain {separator!r}"
                )
            rows.append(row)
            if lines_read >= line_count:
                break
    except csv.Error as error:
        raise PlantwatchError(
            f"line {line_offset + lines_read + 1} has an unmatched quote: {error}"
        ) from error
    return _build_frame(rows, names), lines_read


def _iter_rows(lines: Iterator[str], separator: str) -> Iterator[tuple[list[str], int]]:
    """Yield each row with its line count.

    List exports separated by tabs or bars do not escape quotes, so there a row that is not valid
    CSV, such as one with the cell `"A" train valve`, is split literally.
    """
    row_lines: list[str] = []
    pending_lines: deque[str] = deque()

    def iter_recorded_lines() -> Iterator[str]:
        while line := pending_lines.popleft() if pending_lines else next(lines, ""):
            row_lines.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(
                iter_recorded_lines(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                yield row, len(row_lines)
                row_lines.clear()
            return
        except csv.Error:
            if separator not in "\t|" or len(row_lines[0]) > csv.field_size_limit():
                raise
            yield row_lines[0].rstrip("\n").split(separator), 1
            pending_lines.extendleft(reversed(row_lines[1:]))
            row_lines.clear()


def _build_frame(rows: Sequence[list[str]], names: list[str]) -> pl.DataFrame:
    width = len(names)
    padded_rows = (row if len(row) == width else (row + [""] * width)[:width] for row in rows)
    columns = list(zip(*padded_rows, strict=True)) or [()] * width
    return pl.DataFrame(
        [
            pl.Series(name, [cell or None for cell in cells], pl.String)
            for name, cells in zip(names, columns, strict=True)
        ]
    )
