"""The reference loop in the export formats of historians and spreadsheets."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
import scipy.io
import xlsxwriter
import xlwt

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions, delimited, read_recordings
from tests.support.exports import (
    OP,
    PV,
    ROW_COUNT,
    START,
    STOCKHOLM,
    assert_matches_reference,
    build_lines,
    generate_samples,
    read_lines,
)


def build_dated_export(time_format, start=START, zone=UTC):
    return build_lines(
        "Time,OP,PV", lambda t, op, pv: f"{t.astimezone(zone):{time_format}},{op},{pv}", start
    )


def build_numeric_export(convert_time):
    """Build an export whose time column is `convert_time(seconds since 1970)`."""
    return build_lines(
        "Time,OP,PV", lambda t, op, pv: f"{convert_time(int(t.timestamp()))},{op},{pv}"
    )


def reverse_rows(rows):
    return rows[:1] + rows[:0:-1]


@pytest.fixture
def read_export(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 9000)
    return lambda rows, **options: read_lines(tmp_path, rows, **options)


ISO = build_dated_export("%F %T")
AUTUMN = build_dated_export("%F %T", datetime(2024, 10, 27, tzinfo=UTC), STOCKHOLM)
SPRING = build_dated_export("%F %T", datetime(2024, 3, 31, tzinfo=UTC), STOCKHOLM)
EXPORTS = {
    "titles and units": ["Trend", "Site,Mill 2", "", ISO[0], ",%,m3/h", *ISO[1:], "Total,1,2"],
    "newest first": reverse_rows(ISO),
    "overlapping exports": ISO[:500] + ISO[400:],
    "outlier timestamp": [*ISO[:9], "1970-01-01 00:00:00,1,1", *ISO[9:]],
    "day first": build_dated_export("%d/%m/%Y %T"),
    "month first": build_dated_export("%m/%d/%y %I:%M:%S %p"),
    "month names": build_dated_export("%d-%b-%y %T.%f"),
    "offsets": build_dated_export("%FT%T%z", datetime(2024, 10, 27, tzinfo=UTC), STOCKHOLM),
    "time of day": build_dated_export("%T"),
    "weekday": build_dated_export('"%A, %B %d, %Y %I:%M:%S\u202f%p"'),
    "p.m.": [
        row.replace("PM", "p.m.").replace("AM", "a.m.")
        for row in build_dated_export("%F %I:%M:%S %p")
    ],
    "twelve hours without PM": build_dated_export("%F %I:%M:%S"),
    "time first": build_dated_export("%T %d.%m.%Y"),
    "colon before milliseconds": build_dated_export("%m/%d/%Y %T:000"),
    "semicolon before milliseconds": build_lines(
        "Trend Name:,Flow\n\nHeader:,Date,Time,OP,PV",
        lambda t, op, pv: f'Data,{t:%m/%d/%Y,%T};000,"{op}","{pv}"',
    ),
    "underscore before milliseconds": build_dated_export("%F %T_000"),
    "space before milliseconds": build_dated_export("%F %T 000"),
    "semicolon before a three-digit value": build_lines(
        "Zeit;Nr;OP;PV", lambda t, op, pv: f"{t:%F %T};100;{op};{pv}".replace(".", ",")
    ),
    "units in cells": build_lines(
        "sep=,\nTime,OP,PV", lambda t, op, pv: f"{t:%F %T},{op}%,{pv} Nm³/h"
    ),
    "unit in time cells": build_lines(
        "time,op,pv", lambda t, op, pv: f"{(t - START).seconds * 1000} ms,{op} %,{pv} °C"
    ),
    "named offset": build_dated_export("%F_%T UTC+01:00"),
    "Excel text escape": build_dated_export("'%F %T"),
    "digits only": build_dated_export("%Y%m%d%H%M%S000"),
    "digits to the minute": build_dated_export("%Y%m%d%H%M"),
    "hhmmss": build_dated_export("%H%M%S"),
    "mm:ss.0": build_dated_export("%M:%S.0"),
    "hours past 24": build_numeric_export(
        lambda s: f"{s // 3600 % 1000}:{s // 60 % 60:02}:{s % 60:02}"
    ),
    "days and hours": build_numeric_export(lambda s: f'"{timedelta(seconds=s)}"'),
    "fraction of a day": build_numeric_export(lambda s: s / 86400 % 1),
    "serial to five decimals": build_numeric_export(lambda s: f"{s / 86400 + 25569:.5f}"),
    ".NET ticks": build_numeric_export(lambda s: (s + 62135596800) * 10**7),
    "Windows file time": build_numeric_export(lambda s: (s + 11644473600) * 10**7),
    "minute timestamps": build_dated_export("%F %R"),
    "minute timestamps, newest first": reverse_rows(build_dated_export("%F %R")),
    "autumn": AUTUMN,
    "autumn, newest first": reverse_rows(AUTUMN),
    "spring": SPRING,
    "epoch ms": build_lines("ts,op,pv", lambda t, op, pv: f"{t.timestamp() * 1000:.0f},{op},{pv}"),
    "serial": build_lines(
        "time,op,pv", lambda t, op, pv: f"{t.timestamp() / 86400 + 25569},{op},{pv}"
    ),
    "minutes": build_lines(
        "Time (min),op,pv", lambda t, op, pv: f"{(t - START).seconds / 60},{op},{pv}"
    ),
    "german": build_lines(
        "Datum;Uhrzeit;FIC7.MV;FIC7.PV",
        lambda t, op, pv: f"{t:%d.%m.%Y;%T};" + f"{op};{pv}".replace(".", ","),
    ),
    "quoted": build_lines("time,op,pv", lambda t, op, pv: f'"{t:%F %T}","{op}%","{pv:,}"'),
    "time column per tag": build_lines(
        "Time,FIC7.OP,Time,FIC7.PV", lambda t, op, pv: f"{t:%F %T},{op},{t:%F %T},{pv}"
    ),
    "long": build_lines(
        "Tag,Timestamp,Value", lambda t, op, pv: f"F7.OUT,{t:%F %T},{op}\nF7.PV,{t:%F %T},{pv}"
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_export_matches_reference(read_export, name):
    (record,) = read_export(EXPORTS[name])
    assert_matches_reference(record)


@pytest.mark.parametrize(("rows", "day"), [(AUTUMN, "2024-10-27"), (SPRING, "2024-03-31")])
def test_timezone_converts_to_utc(read_export, rows, day):
    (record,) = read_export(rows, timezone="Europe/Stockholm")
    assert_matches_reference(record)
    assert record.time_s[0] == datetime.fromisoformat(f"{day}T00:00Z").timestamp()


@pytest.mark.parametrize(
    ("rows", "message", "options"),
    [
        (build_lines("op,pv", lambda t, op, pv: f"{op},{pv}"), "--period", {"period_s": 10}),
        (build_dated_export("%F"), "--period", {"period_s": 10}),
        (build_numeric_export(lambda s: f"{s * 1000:.5E}"), "--period", {"period_s": 10}),
        (
            build_numeric_export(lambda s: (s - START.timestamp()) / 3600),
            "no unit.*--period",
            {"period_s": 10},
        ),
        *(
            (
                build_numeric_export(lambda s, scale=scale: (s - START.timestamp()) * scale),
                "ambiguous.*--period",
                {"period_s": 10},
            )
            for scale in (1000, 1 / 60)
        ),
        (build_dated_export("####"), "'Time', which starts '####'", {"period_s": 10}),
        (["Time,FV_1,FT_1", *ISO[1:]], "--op and --pv", {"op": "fv_1", "pv": "FT_1"}),
        (["Time,F.OP,F.PV,F.OUT", *(f"{row},1" for row in ISO[1:])], "--op", {"op": "F.OP"}),
    ],
)
def test_error_names_the_option_that_resolves_it(read_export, rows, message, options):
    with pytest.raises(PlantwatchError, match=message):
        read_export(rows)
    assert_matches_reference(read_export(rows, **options)[0])


@pytest.mark.parametrize(("heading", "is_assumed"), [("time", True), ("time_s", False)])
def test_assumed_time_unit_is_reported(read_export, caplog, heading, is_assumed):
    rows = build_lines(f"{heading},op,pv", lambda t, op, pv: f"{(t - START).seconds},{op},{pv}")
    assert_matches_reference(*read_export(rows))
    assert ("seconds were assumed" in caplog.text) is is_assumed


def test_unused_signals_are_listed(read_export, caplog):
    read_export(build_lines("Time,F.OP,F.PV,G.PV,x", lambda t, op, pv: f"{t:%F %T},{op},{pv},1,2"))
    assert "loop.csv: left out the signals 'G.PV', 'x'" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("name", ["a.csv", "a.xls"])
def test_byte_order_mark_determines_the_encoding(tmp_path, name, encoding):
    (tmp_path / name).write_text("\ufeff" + "\r\n".join(ISO).replace(",", "\t"), encoding)
    assert_matches_reference(*read_recordings(tmp_path / name, ReadOptions(encoding="cp1252")))


@pytest.mark.parametrize(
    ("document", "row", "cell"),
    [
        (
            "<html><style>td {{}}</style><table><tr><th colspan=3>Trend{}</table></html>",
            "<tr><td colspan=2>x{}",
            "<td><b>{}</b>&nbsp;</td>",
        ),
        (
            '<?xml version="1.0"?><Workbook><Worksheet ss:Name="A"><Table>{}</Table></Worksheet>',
            '<Row><Cell ss:Index="2" ss:MergeAcross="1"/>{}</Row>',
            '<Cell><Data ss:Type="String">{}</Data><Comment><Data>x</Data></Comment></Cell>',
        ),
    ],
    ids=["HTML", "SpreadsheetML"],
)
def test_markup_saved_as_xls(tmp_path, document, row, cell):
    rows = (row.format("".join(map(cell.format, line.split(",")))) for line in ISO)
    (tmp_path / "a.xls").write_text(document.format("\n".join(rows)))
    assert_matches_reference(*read_recordings(tmp_path / "a.xls"))


def test_bad_cell_affects_only_its_sample(read_export):
    rows = [*ISO[:5], ISO[5].rpartition(",")[0] + ",I/O Timeout", *ISO[6:]]
    (record,) = read_export(rows)
    np.testing.assert_array_equal(record.pv, np.where(np.arange(ROW_COUNT) == 4, np.nan, PV))


def test_long_table_with_quality_and_rarely_reported_tags(read_export):
    rows = build_lines(
        "time,tag,value,quality",
        lambda t, op, pv: (
            f"{t:%F %T},F.OP,{op},Good\n{t:%F %T},F.PV,{pv},{'Bad' if t == START else 'Good'}"
        ),
    )
    rows += ["2023-01-01 00:00:00,F.SP,7,Good", "2024-02-02 00:00:20,F.MODE,MAN,Good"]
    (record,) = read_export(rows)
    assert np.flatnonzero(np.isnan(record.pv)).tolist() == [0]
    assert (record.sp == 7).all()
    assert np.flatnonzero(record.manual).tolist() == list(range(360, ROW_COUNT))


def test_several_loops_in_wide_or_stacked_layout(read_export):
    wide = build_lines(
        ",A,,B,\ntime,OP,PV,OP,PV", lambda t, op, pv: f"{t:%F %T},{op},{pv},{op},{pv}"
    )
    stacked = build_lines(
        "time,loop,op,pv", lambda t, op, pv: f"{t:%F %T},A,{op},{pv}\n{t:%F %T},B,1,2"
    )
    for rows in (wide, stacked):
        assert [record.name for record in read_export(rows)] == ["A", "B"]
        assert_matches_reference(*read_export(rows, loop="a"))
    with pytest.raises(PlantwatchError, match="several loops"):
        read_export(["time,unit,op,pv", *stacked[1:]])


def test_valve_position_is_found_by_name_or_option(read_export):
    rows = build_lines(
        "time,A.OP,A.PV,A.MV,B.OP,B.PV,B.POS,ZT9",
        lambda t, op, pv: f"{t:%F %T},{op},{pv},1,{op},{pv},2,3",
    )
    assert [record.position[0] for record in read_export(rows)] == [1, 2]
    (record,) = read_export(rows, position="ZT9", loop="B")
    assert_matches_reference(record)
    assert (record.position == 3).all()
    with pytest.raises(PlantwatchError, match="could belong to any of 'A', 'B'"):
        read_export(rows, position="ZT9")


def test_ambiguous_loop_is_left_out_alone(read_export, caplog):
    rows = build_lines(
        "time,A.OP,A.OUT,A.PV,B.OP,B.PV", lambda t, op, pv: f"{t:%F %T},1,2,3,{op},{pv}"
    )
    assert_matches_reference(*read_export(rows))
    assert "left out loop 'A', since 'A.OP', 'A.OUT' could each be the OP" in caplog.text


def test_wide_export_of_150_loops(read_export):
    header = ",".join(f"F{loop}.OP,F{loop}.PV" for loop in range(150))
    records = read_export(
        build_lines(f"time,{header}", lambda t, op, pv: f'"{t:%F %T}"' + f",{op},{pv}" * 150)
    )
    assert [record.name for record in records] == [f"F{loop}" for loop in range(150)]
    assert_matches_reference(records[-1])


def test_workbook_with_a_cover_and_separate_date_and_time(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"remove_timezone": True}) as workbook:
        workbook.add_worksheet("Cover").write(0, 0, "Trend export")
        sheet = workbook.add_worksheet("Data")
        date_style, time_style = (
            workbook.add_format({"num_format": time_format})
            for time_format in ("yyyy-mm-dd", "hh:mm:ss")
        )
        sheet.write_row(2, 1, ["Date", "Time", "OP", "PV"])
        for row, (time, op, pv) in enumerate(generate_samples(), 3):
            sheet.write_datetime(row, 1, time.date(), date_style)
            sheet.write_datetime(row, 2, time.time(), time_style)
            sheet.write_row(row, 3, [op, pv])
    assert_matches_reference(*read_recordings(tmp_path / "a.xlsx"))


def test_workbook_with_elapsed_time_past_a_day(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet, hours = workbook.add_worksheet(), workbook.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_row(0, 0, ["Time", "OP", "PV"])
        for row, (_, op, pv) in enumerate(generate_samples(), 1):
            sheet.write(row, 0, 0.95 + row / 8640, hours)
            sheet.write_row(row, 1, [op, pv])
    assert_matches_reference(*read_recordings(tmp_path / "a.xlsx"))


def test_xls_workbook_with_a_loop_on_each_sheet(tmp_path):
    workbook, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="DD.MM.YYYY hh:mm:ss")
    for name in ("FIC7", "LIC8"):
        sheet = workbook.add_sheet(name)
        rows = [(time.replace(tzinfo=None), op, pv) for time, op, pv in generate_samples()]
        for row, (time, op, pv) in enumerate([("Zeit", "OP", "PV"), *rows, ("Summe", 1, 2)]):
            sheet.write(row, 0, time, style)
            sheet.write(row, 1, op)
            sheet.write(row, 2, pv)
    workbook.save(tmp_path / "a.xls")
    records = read_recordings(tmp_path / "a.xls")
    assert [record.name for record in records] == ["FIC7", "LIC8"]
    for record in [*records, *read_recordings(tmp_path / "a.xls", ReadOptions(sheet="lic8"))]:
        assert_matches_reference(record)


def test_typed_formats(tmp_path):
    pl.DataFrame(generate_samples(), ["when", "op", "pv"], orient="row").write_parquet(
        tmp_path / "a.parquet"
    )
    np.savez(tmp_path / "a.npz", t=np.arange(ROW_COUNT) * 10, op=OP, pv=PV)
    scipy.io.savemat(
        tmp_path / "a.mat", {"F7": {"OP": OP, "PV": PV, "Ts": 10}}, do_compression=True
    )
    for suffix in ("parquet", "npz", "mat"):
        assert_matches_reference(*read_recordings(tmp_path / f"a.{suffix}"))


@pytest.mark.parametrize(
    ("name", "options", "rows", "period_s"),
    [
        ("epoch_seconds", {}, 42512, 60),
        ("irregular_time", {}, 721, 11.8),
        ("newest_first", {"op": "FV_211", "pv": "FT_211"}, 10080, 60),
    ],
)
def test_real_exports(real_data, name, options, rows, period_s):
    (record,) = read_recordings(real_data / f"exports/loop_{name}.csv", ReadOptions(**options))
    assert (len(record.pv), record.period_s) == (rows, period_s)
    assert (np.diff(record.time_s) > 0).all()
