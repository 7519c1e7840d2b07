"""Every combination of layout, time format, number format and file format round-trips."""

import csv
import io
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import numpy as np
import polars as pl
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.files import delimited, read_recordings, read_table
from tests.support.exports import STOCKHOLM

ROW_COUNT = 240
# The last two start twenty minutes before a DST transition.
STARTS = ["2024-01-31T22:40", "2024-12-31T22:40", "2024-03-31T00:40", "2024-10-27T00:40"]
TIME_FORMATS = ["%F %T", "%FT%T%z", "%d.%m.%Y %T", "%m/%d/%Y %I:%M:%S %p", "%d-%b-%y %T", "%F %R"]


@st.composite
def draw_plant(draw):
    """Draw local times, and values of shape [loops, 2 (OP, PV), rows] with a few NaNs."""
    start = datetime.fromisoformat(draw(st.sampled_from(STARTS))).replace(tzinfo=UTC)
    times = [
        (start + timedelta(seconds=10 * row)).astimezone(STOCKHOLM) for row in range(ROW_COUNT)
    ]
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    values = 50 + rng.normal(size=(draw(st.integers(1, 3)), 2, ROW_COUNT)).cumsum(axis=2)
    values[:, 1] *= draw(st.sampled_from([0.01, -1, 1000]))
    values[0, 1, draw(st.lists(st.integers(0, ROW_COUNT - 1), max_size=3))] = np.nan
    return times, values.round(draw(st.integers(1, 4)))


def build_rows(layout, timestamps, values, newest_first):
    loops = {f"FIC{number}": signals.tolist() for number, signals in enumerate(values)}
    order = range(ROW_COUNT)[::-1] if newest_first else range(ROW_COUNT)
    tags = {
        f"{name}.{role}": column
        for name, signals in loops.items()
        for role, column in zip(("MV", "PV"), signals, strict=True)
    }
    if layout == "wide":
        return ["Time", *tags], [[timestamps[i], *(x[i] for x in tags.values())] for i in order]
    if layout == "stacked":
        rows = [
            [timestamps[i], name, op[i], pv[i]] for name, (op, pv) in loops.items() for i in order
        ]
        return ["Time", "Loop", "OP", "PV"], rows
    return ["Tag", "Time", "Value"], [
        [tag, timestamps[i], x[i]] for i in order for tag, x in tags.items()
    ]


def assert_round_trip(path, values):
    records = read_recordings(path)
    assert [record.name for record in records] == [f"FIC{n}" for n in range(len(values))]
    for record, signals in zip(records, values, strict=True):
        assert record.period_s == 10
        np.testing.assert_allclose(np.diff(record.time_s), 10, atol=0.01)
        np.testing.assert_allclose([record.op, record.pv], signals)


layouts = st.sampled_from(["wide", "stacked", "long"])


@given(
    plant=draw_plant(),
    layout=layouts,
    time_format=st.sampled_from(TIME_FORMATS),
    newest_first=st.booleans(),
    separators=st.sampled_from([",.", ";.", ";,", "\t,", "\t."]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["Trend export"], []]]),
)
@settings(max_examples=80)
def test_delimited_text_round_trip(
    tmp_path_factory, plant, layout, time_format, newest_first, separators, quoting, title
):
    def format_cell(cell):
        if isinstance(cell, str):
            return cell
        return "I/O Timeout" if np.isnan(cell) else str(cell).replace(".", separators[1])

    times, values = plant
    names, rows = build_rows(
        layout, [f"{time:{time_format}}" for time in times], values, newest_first
    )
    path = tmp_path_factory.getbasetemp() / "plant.csv"
    with path.open("w", newline="") as file:
        writer = csv.writer(file, delimiter=separators[0], quoting=quoting)
        writer.writerows([*title, names, *(map(format_cell, row) for row in rows)])
    with patch.object(delimited, "BLOCK_CHARACTERS", 9000):
        assert_round_trip(path, values)


@given(plant=draw_plant(), layout=layouts, newest_first=st.booleans())
@settings(max_examples=12)
def test_parquet_and_excel_round_trip(tmp_path_factory, plant, layout, newest_first):
    times, values = plant
    names, rows = build_rows(layout, [t.replace(tzinfo=None) for t in times], values, newest_first)
    table, directory = pl.DataFrame(rows, names, orient="row"), tmp_path_factory.getbasetemp()
    table.write_parquet(directory / "plant.parquet")
    with xlsxwriter.Workbook(directory / "plant.xlsx", {"nan_inf_to_errors": True}) as workbook:
        table.write_excel(workbook)
    assert_round_trip(directory / "plant.parquet", values)
    assert_round_trip(directory / "plant.xlsx", values)


@given(
    notes=st.lists(st.text(' ,;\t\n"xyö', max_size=8), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
@settings(max_examples=150)
def test_note_text_round_trip(tmp_path_factory, notes, separator, quoting):
    rows = [(str(number), "P7", note) for number, note in enumerate(notes)]
    text, path = io.StringIO(), tmp_path_factory.getbasetemp() / "notes.csv"
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(
        [("id", "asset", "text"), *rows]
    )
    path.write_bytes(text.getvalue().encode())
    assert read_table(path).rows() == [(*row[:2], row[2].strip() or None) for row in rows]
