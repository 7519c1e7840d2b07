"""Small files that would expand beyond memory are refused, and the process survives."""

import io
import zipfile

import h5py
import numpy as np
import polars as pl
import pytest
import xlsxwriter
import xlwt

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import arrays, read_recordings, workbook


def write_workbook(path, rows_xml):
    """Write a workbook with `rows_xml`, whose shared string 0 has 32,000 characters."""
    template = io.BytesIO()
    with xlsxwriter.Workbook(template) as book:
        book.add_worksheet().write(0, 0, "x" * 32_000)
    with zipfile.ZipFile(template) as source, zipfile.ZipFile(path, "w") as archive:
        for name in source.namelist():
            content = source.read(name).decode()
            archive.writestr(name, content.replace("</sheetData>", f"{rows_xml}</sheetData>"))


@pytest.fixture(autouse=True)
def reduce_load_limit(monkeypatch):
    monkeypatch.setattr(workbook, "_MAX_LOAD_BYTES", 2**27)


@pytest.mark.parametrize(
    "rows_xml",
    [
        '<row r="900000000"><c r="D900000000"><v>1</v></c></row>',
        '<row r="99999"><c r="XFD99999"><v>1</v></c></row>',
        "<row r='900000000'><c><v>1</v></c></row>",
        "".join(f'<row r="{i}"><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(2, 20_000)),
    ],
    ids=["remote row", "remote column", "no address", "repeated string"],
)
def test_workbook_that_would_exhaust_memory_is_refused(tmp_path, rows_xml):
    write_workbook(tmp_path / "a.xlsx", rows_xml)
    with pytest.raises(PlantwatchError, match="cells in a sheet"):
        read_recordings(tmp_path / "a.xlsx")


def test_sparse_xls_workbook_is_refused(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    sheet.write(0, 0, 1)
    sheet.write(65_535, 255, 1)
    book.save(tmp_path / "a.xls")
    with pytest.raises(PlantwatchError, match="cells in a sheet"):
        read_recordings(tmp_path / "a.xls")


def test_array_size_is_checked_before_decompression(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive, archive.open("a.npy", "w") as file:
        header = {"descr": "<i2", "fortran_order": False, "shape": (500_000_000,)}
        np.lib.format.write_array_header_1_0(file, header)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("signal", (10**10,), "i2", chunks=True)
    for path in tmp_path.iterdir():
        with pytest.raises(PlantwatchError, match=r"exceeds the limit of .* values"):
            read_recordings(path)


def test_repeated_parquet_string_is_refused(tmp_path):
    text = pl.Series(["x" * 32_000], dtype=pl.Categorical).gather([0] * 10_000)
    pl.DataFrame({"op": text, "pv": 1, "time_s": range(10_000)}).write_parquet(tmp_path / "a.pq")
    with pytest.raises(PlantwatchError, match="bytes of text"):
        read_recordings(tmp_path / "a.pq")


def test_failed_allocation_is_an_error_of_that_file(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "build_recordings", lambda *_: np.empty(2**60, np.uint8))
    np.savez(tmp_path / "a.npz", signal=np.zeros(100))
    with pytest.raises(PlantwatchError, match=r"a\.npz: does not fit in the available memory"):
        read_recordings(tmp_path / "a.npz")
