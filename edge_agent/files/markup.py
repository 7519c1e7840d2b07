"""Reads tables from HTML and SpreadsheetML, which many systems export under the name .xls."""

from html.parser import HTMLParser
from pathlib import Path

import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.column_names import resolve_option_name
from edge_agent.files.delimited import open_text
from edge_agent.files.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_TEXT_BYTES,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.options import ReadOptions
from edge_agent.files.table import Table
from edge_agent.files.workbook import build_sheet_table

_MAX_NESTED_TABLES = 32

Rows = list[list[str]]


def open_markup_tables(path: Path, options: ReadOptions) -> list[Table]:
    """Open the table named by `options.sheet`, or else every table that has several rows."""
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    with open_text(path, options) as file:
        text = file.read()
    parser = _TableParser()
    with translate_format_errors("HTML or XML"):
        parser.feed(text)
        parser.close()
    tables = {name: rows for name, rows in parser.tables.items() if sum(map(any, rows)) > 1}
    if not tables:
        raise PlantwatchError(
            "is HTML or XML without a table, which is not supported: export it as CSV or XLSX"
        )
    if options.sheet:
        name = resolve_option_name(list(tables), options.sheet, "--sheet")
        tables = {name: tables[name]}
    cell_count = sum(len(rows) * max(map(len, rows)) for rows in tables.values())
    check_limit(cell_count, MAX_CELLS, "cells, empty ones included")
    return [build_sheet_table(name, _build_frame(rows)) for name, rows in tables.items()]


def _build_frame(rows: Rows) -> pl.DataFrame:
    return pl.DataFrame(
        pl.Series(
            str(column), [row[column] if column < len(row) else "" for row in rows], pl.String
        )
        for column in range(max(map(len, rows)))
    )


class _TableParser(HTMLParser):
    """Collects the cells of each table. The two formats differ only in their element names."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: dict[str, Rows] = {}
        self._open_tables: list[Rows] = []
        self._sheet_name = ""
        self._cell_count = self._merged_count = 0
        self._is_in_cell = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.rpartition(":")[2]
        attributes = {key.rpartition(":")[2]: value or "" for key, value in attrs}
        if tag == "worksheet":
            self._sheet_name = attributes.get("name", "")
        elif tag == "table":
            check_limit(len(self._open_tables), _MAX_NESTED_TABLES, "nested tables")
            self._open_tables.append([])
            self.tables[self._sheet_name or f"Table {len(self.tables) + 1}"] = self._open_tables[-1]
            self._sheet_name, self._is_in_cell = "", False
        elif tag in ("tr", "row") and self._open_tables:
            self._open_tables[-1].append([])
            self._merged_count, self._is_in_cell = 0, False
        elif tag in ("td", "th", "cell") and self._open_tables and self._open_tables[-1]:
            self._start_cell(self._open_tables[-1][-1], attributes)
        elif tag == "br":
            self.handle_data("\n")
        elif tag == "comment":
            self._is_in_cell = False

    def _start_cell(self, row: list[str], attributes: dict[str, str]) -> None:
        width = max(int(attributes.get("index") or 0), len(row) + self._merged_count + 1)
        self._cell_count += width - len(row)
        check_limit(width, MAX_COLUMNS, "columns")
        check_limit(self._cell_count, MAX_CELLS, "cells, empty ones included")
        row += [""] * (width - len(row))
        span = int(attributes.get("colspan") or 1)
        self._merged_count = max(int(attributes.get("mergeacross") or span - 1), 0)
        self._is_in_cell = True

    def handle_endtag(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "table" and self._open_tables:
            self._open_tables.pop()
        if tag in ("table", "tr", "row", "td", "th", "cell"):
            self._is_in_cell = False

    def handle_data(self, data: str) -> None:
        if self._is_in_cell:
            self._open_tables[-1][-1][-1] += data

    def unknown_decl(self, data: str) -> None:
        if data.startswith("CDATA["):
            self.handle_data(data.removeprefix("CDATA["))
