"""Exports in the layouts of common historians, including report-by-exception exports."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from babel.dates import format_datetime

from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.core.errors import PlantwatchError
from tests.support.exports import (
    OP,
    PV,
    ROW_COUNT,
    STOCKHOLM,
    assert_matches_reference,
    build_lines,
    generate_samples,
    read_lines,
)


@pytest.fixture
def read_export(tmp_path):
    return lambda rows, **options: read_lines(tmp_path, rows, **options)


def format_decimal_comma(number):
    return str(number).replace(".", ",")


def build_long_export(header, format_line, op="FIC7.OP", pv="FIC7.PV"):
    rows = [format_line(op, t, value) for t, value, _ in generate_samples()]
    return [header, *rows, *(format_line(pv, t, value) for t, _, value in generate_samples())]


def build_paired_export(header, time_format):
    return build_lines(header, lambda t, op, pv: f"{t:{time_format}},{op},{t:{time_format}},{pv}")


HISTORIANS = {
    "PI DataLink": build_paired_export(
        "FIC7.OP,,FIC7.PV,\nNumber of Values:,900,Number of Values:,900", "%d-%b-%y %T"
    ),
    "PI DataLink, headed": build_paired_export("FIC7.OP,,FIC7.PV,\nTime,Value,Time,Value", "%F %T"),
    "PI DataLink, tags over values": build_paired_export(",FIC7.OP,,FIC7.PV", "%F %T"),
    "PI Vision": build_long_export(
        "Data Source,Time,Value", lambda tag, t, x: f"{tag},{t:%F %T}.000,{x}", "FIC7|OP", "FIC7|PV"
    ),
    "PI piconfig": build_long_export("", lambda tag, t, x: f"{tag},{t:%d-%b-%y %T},{x}")[1:],
    "PI AF": build_long_export(
        "Element,Attribute,Timestamp,Value",
        lambda tag, t, x: f"FIC7,{tag},{t:%F %T},{x}",
        "OP",
        "PV",
    ),
    "Experion": build_long_export(
        "Point,Parameter,Time,Value", lambda tag, t, x: f"FIC7,{tag},{t:%F %T},{x}", "OP", "PV"
    ),
    "Ignition query": build_long_export(
        "path,value,quality,timestamp",
        lambda tag, t, x: f"{tag},{x},Good,{t:%a %b %d %T} CET {t:%Y}",
        "FIC7/CV",
        "FIC7/PV",
    ),
    "Ignition dataset": build_lines(
        '"#NAMES"\n"t_stamp","FIC7/OP","FIC7/PV"\n"#TYPES"\n"date","D","D"\n"#ROWS","900"',
        lambda t, op, pv: f'"{t:%F %T}.000","{op}","{pv}"',
    ),
    "FactoryTalk": build_long_export(
        ";Date,Time,Millitm,Tagname,Value,Status,Marker",
        lambda tag, t, x: f"{t:%m/%d/%Y,%T},000,{tag},{x},,",
        "FIC7\\CVEU",
        "FIC7\\PV",
    ),
    "InfluxDB": build_long_export(
        "#datatype,string,long,dateTime:RFC3339,double,string,string\n"
        ",result,table,_time,_value,_field,_measurement",
        lambda tag, t, x: f",,0,{t:%FT%TZ},{x},{tag},FIC7",
        "op",
        "pv",
    ),
    "WinCC archive": build_long_export(
        "ValueName;Timestamp;RealValue;Quality;Flags",
        lambda tag, t, x: f"{tag};{t:%d.%m.%Y %T},000;{format_decimal_comma(x)};128;8392704",
    ),
    "IP.21": build_long_export(
        "NAME,IP_TREND_TIME,IP_TREND_VALUE,IP_TREND_QSTATUS",
        lambda tag, t, x: f"{tag}    ,{t:%d-%b-%y %T}.0,{x:10},Good".upper(),
    ),
    "PHD": build_lines(
        "Timestamp,FIC7.OP - Value,FIC7.OP - Confidence,FIC7.PV - Value,FIC7.PV - Confidence",
        lambda t, op, pv: f"{t:%m/%d/%Y %I:%M:%S %p},{op},100,{pv},100",
    ),
    "Yokogawa": build_lines(
        "Date,Time,FIC7.PV,FIC7.SV,FIC7.MV,FIC7.MODE\n,,Feed,Feed,Feed,Feed\n,,M3/H,M3/H,%,",
        lambda t, op, pv: f"{t:%Y/%m/%d,%T},{pv},1200,{op},AUT",
    ),
    "DeltaV": build_lines(
        "Time,FIC7/OUT.CV,FIC7/PV.CV,FIC7/MODE.ACTUAL", lambda t, op, pv: f"{t:%F %T},{op},{pv},CAS"
    ),
    "WinCC trend": build_lines(
        '"FIC7_OP Time";"FIC7_OP ValueY";"FIC7_PV Time";"FIC7_PV ValueY"',
        lambda t, op, pv: (
            f"{t:%d.%m.%Y %T};{format_decimal_comma(op)};{t:%d.%m.%Y %T};{format_decimal_comma(pv)}"
        ),
    ),
    "WinCC panel": build_long_export(
        '"VarName";"TimeString";"VarValue";"Validity";"Time_ms"',
        lambda tag, t, x: f'"{tag}";"{t:%d.%m.%Y %T}";{format_decimal_comma(x)};1;45323958564,8',
        "FIC7.LMN",
        "FIC7.PV_IN",
    ),
    "German": build_lines(
        "Zeit;FIC7 Stellgröße [%];FIC7 Istwert [m³/h]",
        lambda t, op, pv: (
            f"{t:%d.%m.%Y %T};{format_decimal_comma(op)};1.{format_decimal_comma(pv)[1:]}"
        ),
    ),
    "Swedish": build_lines(
        "Tid;FIC7 Utsignal;FIC7 Ärvärde",
        lambda t, op, pv: (
            f"{t:%F %T};{format_decimal_comma(op)} %;1\xa0{format_decimal_comma(pv)[1:]} m3/h"
        ),
    ),
}


@pytest.mark.parametrize("name", HISTORIANS)
def test_historian_export_matches_reference(read_export, name):
    (record,) = read_export(HISTORIANS[name])
    assert_matches_reference(record)
    assert record.name == "FIC7"
    assert (record.manual is not None) == (name in ("Yokogawa", "DeltaV"))
    assert record.manual is None or not record.manual.any()


@pytest.mark.parametrize(
    "headings",
    [
        "FIC7.PIDA.OP,FIC7.DACA.PV",
        "FIC7/PID1/OUT.CV,FIC7/AI1/PV.CV",
        "U1:FIC7.OUT,U1:FIC7.MEAS",
        "FIC7 (OP),FIC7 (PV)",
        "OP %,PV m3/h",
    ],
)
def test_roles_are_parsed_from_headings(read_export, headings):
    assert_matches_reference(
        *read_export(build_lines(f"Time,{headings}", lambda t, op, pv: f"{t:%F %T},{op},{pv}"))
    )


def test_unrelated_tag_and_controlled_variable_are_not_loop_signals(read_export):
    assert_matches_reference(
        *read_export(build_lines("Time,F.CV,F.MV,F.PV", lambda t, op, pv: f"{t:%F %T},1,{op},{pv}"))
    )
    with pytest.raises(PlantwatchError, match="--op and --pv"):
        read_export(
            build_lines("Time,U1.FV7.OP,U1.FT8.PV", lambda t, op, pv: f"{t:%F %T},{op},{pv}")
        )


@pytest.mark.parametrize(
    ("heading", "good", "bad"),
    [
        ("Quality", "192", "64"),
        ("Quality", "0xC0", "0x18"),
        ("Quality", "１９２", "２４"),
        ("Quality", "128", "0"),
        ("Quality", "100", "0"),
        ("Qualität", "Gut", "Schlecht"),
        ("Status", "0", "-246"),
        ("Status", "No error", "I/O Timeout"),
        ("StatusCode", "0", "0x80310000"),
        ("StatusCode", "0x00000BAD", "0x80310000"),
        ("Good", "True", "False"),
    ],
)
def test_bad_quality_sets_sample_to_nan(read_export, heading, good, bad):
    rows = build_long_export(
        f"Tag,Time,Value,{heading}", lambda tag, t, x: f"{tag},{t:%F %T},{x},{good}"
    )
    rows[5] = rows[5].removesuffix(good) + bad
    (record,) = read_export(rows)
    assert np.argwhere(np.isnan([record.op, record.pv])).tolist() == [[0, 4]]


def test_status_column_applies_to_adjacent_tag(read_export):
    rows = build_lines(
        "Time,OP,Status,PV,Status", lambda t, op, pv: f"{t:%F %T},{op},Good,{pv},Good"
    )
    rows[5] = rows[5].removesuffix("Good") + "Bad"
    (record,) = read_export(rows)
    assert np.argwhere(np.isnan([record.op, record.pv])).tolist() == [[1, 4]]


def test_bad_quality_mode_is_not_manual(read_export):
    modes = iter(["Automatik", "I/O Timeout", "Hand", "Bad", "ＡＵＴ", *["Auto."] * ROW_COUNT])
    (record,) = read_export(
        build_lines("Time,OP,PV,Mode", lambda t, op, pv: f"{t:%F %T},{op},{pv},{next(modes)}")
    )
    assert np.flatnonzero(record.manual).tolist() == [2, 3]


def test_zero_confidence_sets_sample_to_nan(read_export):
    rows = [*HISTORIANS["PHD"]]
    rows[5] = rows[5].removesuffix("100") + "0"
    assert np.flatnonzero(np.isnan(read_export(rows)[0].pv)).tolist() == [4]


@pytest.mark.parametrize(
    ("language", "time_format"), [("de", "d. MMM y"), ("sv", "dd-MMM-yy"), ("fr", "d MMMM y")]
)
def test_record_is_continuous_across_localized_month_names(read_export, language, time_format):
    def format_line(time, op, pv):
        return f"{format_datetime(time, f'{time_format} HH:mm:ss', locale=language)};{op};{pv}"

    assert_matches_reference(
        *read_export(build_lines("time;op;pv", format_line, datetime(2024, 9, 30, 23, tzinfo=UTC)))
    )


@pytest.mark.parametrize(
    ("op", "options", "pv"),
    [
        ("45,5", {}, 1234),
        ("45.5", {}, 1.234),
        ("45.500", {}, 1.234),
        ("45", {"decimal": ","}, 1234),
    ],
)
def test_decimal_separator_is_inferred_from_other_columns(read_export, op, options, pv):
    rows = build_lines("time;op;pv", lambda t, *_: f"{t:%F %T};{op};1.234")
    assert (read_export(rows, **options)[0].pv == pv).all()
    if options:
        with pytest.raises(PlantwatchError, match=r"'pv' has '1.234'.*--decimal"):
            read_export(rows)


def test_mixed_units_are_rejected(read_export):
    rows = build_lines(
        "time,op,pv", lambda t, op, pv: f"{t:%F %T},{op},{pv} {'kPa' if op > 50 else 'bar'}"
    )
    with pytest.raises(PlantwatchError, match="'pv' mixes the units 'bar', 'kPa'"):
        read_export(rows)


def test_total_rows_are_dropped(read_export):
    rows = build_lines("loop,op,pv", lambda t, op, pv: f"A,{op},{pv}")
    assert_matches_reference(
        *read_export([*rows, "", "Total,45000,1080000", "Average:,50,1200"], period_s=10)
    )


def build_exception_exports(pv_rows, start, offset_s=0):
    """Build a long and a sparse wide export, with OP in every row and PV only in `pv_rows`."""
    long, wide = ["time,tag,value"], ["time,F.OP,F.PV"]
    for row, (time, op, pv) in enumerate(generate_samples(start)):
        pv_timestamp, op_timestamp = (
            f"{(time + timedelta(seconds=s)).astimezone(STOCKHOLM):%F %T}" for s in (0, offset_s)
        )
        long += [f"{pv_timestamp},F.PV,{pv}"] * (row in pv_rows) + [f"{op_timestamp},F.OP,{op}"]
        wide.append(f"{pv_timestamp},{op},{pv if row in pv_rows else ''}")
    return long, wide


@pytest.mark.parametrize("day", ["2024-02-01", "2024-03-31", "2024-10-27"])
def test_held_pv_is_flagged_and_stays_aligned_across_dst_transitions(read_export, day):
    report_rows = np.arange(0, ROW_COUNT, 75)
    for rows in build_exception_exports(report_rows, datetime.fromisoformat(f"{day}T00:00Z")):
        (record,) = read_export(rows)
        np.testing.assert_array_equal([record.op, record.pv], [OP, PV[report_rows].repeat(75)])
        trace = list(iter_loop_windows(record))[-1].recent
        np.testing.assert_array_equal(np.flatnonzero(trace.pv_reported), report_rows)
        np.testing.assert_allclose(trace.pv, record.pv, rtol=1e-6)


def test_tags_with_offset_timestamps_are_all_reported(read_export):
    rows, _ = build_exception_exports(
        range(ROW_COUNT), datetime(2024, 2, 1, tzinfo=UTC), offset_s=1
    )
    trace = list(iter_loop_windows(*read_export(rows)))[-1].recent
    assert trace.pv_reported is None
    np.testing.assert_allclose(trace.pv[-800:], PV[-800:], rtol=1e-6)


def test_pv_is_not_bad_before_its_first_report(read_export):
    rows, _ = build_exception_exports(range(300, ROW_COUNT), datetime(2024, 2, 1, tzinfo=UTC))
    np.testing.assert_array_equal(read_export(rows)[0].pv, PV[300:])
