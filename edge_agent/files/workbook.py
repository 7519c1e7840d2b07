"""Reads Excel workbooks."""

import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import fastexcel
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.column_names import resolve_option_name
from edge_agent.files.header import SAMPLE_ROWS, drop_total_rows, find_header
from edge_agent.files.limits import check_archive, translate_format_errors
from edge_agent.files.options import ReadOptions
from edge_agent.files.table import WHITESPACE, Table, check_text_size

_MAX_SCANNED_BYTES = 2**26
_MAX_LOAD_BYTES = 3 * 2**29
_CELL_BYTES = 200  # an upper bound on the memory for a cell, without its text
# Matches any cell or row address but the usual ones, in columns A to Z and rows below 100,000.
_UNUSUAL_ADDRESS = re.compile(rb"""r(?<=\sr)(?:\s|=(?!"[A-Z]?\d{1,5}"))""")
_UNADDRESSED_CELL = re.compile(rb"<c(?:[/>]|\s(?!r=))|:c[\s/>]")
_MAX_USUAL_GRID_BYTES = 26 * 100_000 * 32
_LOAD_SCRIPT = """
import sys, fastexcel
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
workbook = fastexcel.read_excel(sys.argv[1])
names = workbook.sheet_names
sheets = [workbook.load_sheet(name, header_row=None, dtypes="string") for name in names]
arrays = [sheet.__arrow_c_array__() for sheet in sheets if sheet.height]
"""


def open_sheets(path: Path, options: ReadOptions) -> list[Table]:
    """Open the sheet named by `options.sheet`, or else every visible, non-empty sheet."""
    with translate_format_errors("Excel"):
        if not (zipfile.is_zipfile(path) and _is_small_and_dense(path)):
            _check_load_memory(path)
        workbook = fastexcel.read_excel(path)
        names = workbook.sheet_names
        if options.sheet:
            names = [resolve_option_name(names, options.sheet, "--sheet")]
        sheets = (workbook.load_sheet(name, header_row=None, dtypes="string") for name in names)
        frames = {
            sheet.name: sheet.to_polars()
            for sheet in sheets
            if sheet.height and (options.sheet or sheet.visible == "visible")
        }
    if not frames:
        raise PlantwatchError("is empty")
    for cells in frames.values():
        check_text_size(cells)
    return [build_sheet_table(name, cells) for name, cells in frames.items()]


def build_sheet_table(sheet: str, cells: pl.DataFrame) -> Table:
    sample = [[(cell or "").strip() for cell in row] for row in cells.head(SAMPLE_ROWS).rows()]
    header = find_header(sample)
    # A time of day is dated 1899-12-31 (serial day 0), and a duration over 24 hours January 1900.
    text = pl.all().str.strip_prefix("1899-12-31 ")
    text = text.str.replace(r"^1900-01-(\d\d) ([\d:.]+)$", "${1} days ${2}")
    text = text.str.strip_chars(WHITESPACE).replace("", None)
    rows = cells[header.first_data_row :].select(text)
    rows.columns = header.names
    rows = drop_total_rows(rows)

    def read_blocks(
        columns: Sequence[str], _float_columns: Sequence[str]
    ) -> Iterator[pl.DataFrame]:
        yield pl.DataFrame([rows[name] for name in columns])

    return Table(header.names, read_blocks, rows.head(SAMPLE_ROWS).rows(), header.units, sheet)


def _is_small_and_dense(path: Path) -> bool:
    """Return whether the XLSX workbook at `path` is certain to load in little memory.

    Sheets load as dense grids, with a copy of a shared string in each cell that refers to it.
    """
    with zipfile.ZipFile(path) as archive:
        check_archive(archive)
        members = archive.infolist()
        if sum(member.file_size for member in members) > _MAX_SCANNED_BYTES:
            return False
        parts = {member.filename.lower(): archive.read(member) for member in members}
    strings = b"".join(part for name, part in parts.items() if "sharedstrings" in name)
    string_bytes = max(map(len, strings.split(b"</si>")))
    sheets = [part for part in parts.values() if b"sheetData" in part]
    cell_counts = [sheet.count(b"<c r=") for sheet in sheets]
    if not any(cell_counts) or any(map(_UNUSUAL_ADDRESS.search, sheets)):
        return False
    # Cells without an address, or with a namespace prefix, could be anywhere.
    if any(_UNADDRESSED_CELL.search(sheet) for sheet in sheets):
        return False
    grid_bytes = len(sheets) * _MAX_USUAL_GRID_BYTES
    return grid_bytes + sum(cell_counts) * (_CELL_BYTES + 2 * string_bytes) < _MAX_LOAD_BYTES


def _check_load_memory(path: Path) -> None:
    """Load `path` in a child process, since a failed allocation in fastexcel aborts the process."""
    command = [sys.executable, "-P", "-c", _LOAD_SCRIPT, str(path), str(_MAX_LOAD_BYTES)]
    result = subprocess.run(command, capture_output=True, check=False)
    if b"memory allocation" in result.stderr or result.returncode not in (0, 1):
        raise PlantwatchError(
            f"exceeds the limit of {_MAX_LOAD_BYTES / 2**30:g} GiB for the cells in a sheet, empty "
            "ones included: delete remote cells and long texts, or save it as CSV"
        )
