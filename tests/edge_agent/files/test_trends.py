"""Scalar trends of machines, and the time range of every kind of recording."""

from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, TrendRecord
from edge_agent.files import ReadOptions, read_recordings
from edge_agent.files.time_range import select_time_range
from tests.support.exports import OP, PV, START, build_lines, read_lines

VELOCITY, TEMPERATURE = OP, PV
LOOP = build_lines("time,op,pv,sp", lambda t, op, pv: f"{t:%F %T},{op},{pv},1")
TREND = ["time,P7.vel_rms_mm_s,P7.temp_C,load", *LOOP[1:]]
LAYOUTS = {
    "wide": TREND,
    "unit row": ["time,P7 velocity,P7 temperature,load", ",mm/s,°C,%", *LOOP[1:]],
    "units in cells": build_lines(
        "time,P7/velocity,P7/temperature", lambda t, v, c: f"{t:%F %T},{v} mm/s,{c} °C"
    ),
    "stacked": build_lines(
        "time,machine,Velocity (mm/s),Temperature (°C)",
        lambda t, v, c: f"{t:%F %T},P7,{v},{c}\n{t:%F %T},P8,1,2",
    ),
    "long": build_lines(
        "time,tag,value,unit",
        lambda t, v, c: f"{t:%F %T},P7.vel,{v / 1000},m/s\n{t:%F %T},P7.temp,{c + 273.15},K",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_reference_trend(tmp_path, layout):
    record = read_lines(tmp_path, LAYOUTS[layout])[0]
    assert (record.name, record.units) == ("P7", {"velocity": "mm/s", "temperature": "C"})
    np.testing.assert_allclose(record.time_s, START.timestamp() + 10 * np.arange(len(OP)))
    np.testing.assert_allclose(record.values["velocity"], VELOCITY)
    np.testing.assert_allclose(record.values["temperature"], TEMPERATURE)


def test_each_machine_has_a_record(tmp_path):
    records = read_lines(tmp_path, ["time,P7.vel_rms,P8.acc_rms_g,P8.temp_F", *LOOP[1:]])
    assert [(record.name, list(record.values), record.units) for record in records] == [
        ("P7", ["velocity"], {}),
        ("P8", ["acceleration", "temperature"], {"acceleration": "g", "temperature": "F"}),
    ]


def test_numbered_sensors_are_named_after_the_file(tmp_path):
    records = read_lines(tmp_path, ["time,Accelerometer1RMS,Accelerometer2RMS,Current", *LOOP[1:]])
    assert [record.name for record in records] == ["loop.1", "loop.2"]


def test_hourly_spreadsheet_dates_and_a_sensor_that_starts_late(tmp_path):
    rows = [f"{45000 + hour / 24:.5f},3.1,{'50' * (hour >= 250)}" for hour in range(300)]
    (record,) = read_lines(tmp_path, ["time,vel_rms,temp", *rows])
    np.testing.assert_allclose(np.diff(record.time_s), 3600, atol=1)
    assert np.isfinite(record.values["temperature"]).sum() == 50


def test_options_name_the_columns(tmp_path):
    rows = ["time,VT101 (in/s),TT101,Temperature", *LOOP[1:]]
    with pytest.raises(PlantwatchError, match="--velocity"):
        read_lines(tmp_path, rows)
    (record,) = read_lines(tmp_path, rows, velocity="vt101", temperature="TT101")
    assert record.units == {"velocity": "in/s"}
    np.testing.assert_allclose(record.values["temperature"], TEMPERATURE)
    with pytest.raises(PlantwatchError, match="--velocity names 'VT9'"):
        read_lines(tmp_path, rows, velocity="VT9")
    np.savez(tmp_path / "a.npz", level=VELOCITY, dt=10)
    (record,) = read_recordings(tmp_path / "a.npz", ReadOptions(velocity="level", unit="mm/s"))
    assert (record.time_s[1], record.units) == (10, {"velocity": "mm/s"})


@pytest.mark.parametrize("code", ["-9999", "32767", "-1", "3.4e38"])
def test_sentinel_is_a_bad_sample(tmp_path, code):
    rows = [*TREND[:5], TREND[5].replace(str(VELOCITY[4]), code), *TREND[6:]]
    (record,) = read_lines(tmp_path, rows)
    assert np.flatnonzero(np.isnan(record.values["velocity"])).tolist() == [4]


def test_value_of_a_silent_tag_is_not_held(tmp_path):
    rows = LAYOUTS["long"]
    (record,) = read_lines(tmp_path, [*rows[:101], *(row.split("\n")[1] for row in rows[101:])])
    assert np.isfinite(record.values["velocity"]).sum() == 103


@pytest.mark.parametrize("offset", [0, -50], ids=["positive", "signed"])
def test_waveform_named_like_a_trend_stays_a_waveform(tmp_path, offset):
    rows = [f"{row / 2000},{value + offset},40" for row, value in enumerate(OP[::-1])]
    (capture,) = read_lines(tmp_path, ["time_s,accel_g,temp_C", *rows])
    assert (capture.rate_hz, capture.samples.shape[1]) == (2000, 1)


def test_real_pump_trend(real_data):
    options = ReadOptions(acceleration="Accelerometer1RMS", temperature="Temperature")
    (record,) = read_recordings(real_data / "vibration/skab/other_5.csv", options)
    assert (record.values["acceleration"][0], record.values["temperature"][0]) == (
        0.213628,
        89.1732,
    )
    assert np.isfinite(list(record.values.values())).all()


@pytest.mark.parametrize("rows", [LOOP, TREND], ids=["loop", "trend"])
@pytest.mark.parametrize(
    "options",
    [
        {"from_time": "10min", "to_time": "1200"},
        {"from_time": "2024-02-01 23:10:20", "to_time": "2024-02-02T00:20:20+01:00"},
        {"from_time": "2024-02-01T23:10:20", "to_time": "20min", "timezone": "Asia/Tokyo"},
    ],
)
def test_time_range_includes_both_ends(tmp_path, rows, options):
    (record,) = read_lines(tmp_path, rows, **options)
    values = record.values["velocity"] if isinstance(record, TrendRecord) else record.op
    np.testing.assert_allclose(values, OP[60:121])
    assert len(record.time_s) == 61


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (LOOP, {"from_time": f"{START + timedelta(1):%F}T12:00"}, "covers 2024-02-01 23:00:20 to"),
        (LOOP, {"from_time": "2h", "to_time": "1h"}, "is not before"),
        (LOOP, {"to_time": "noon"}, "neither a date"),
        (["time_s,op,pv", "0,1,2", "1,2,3"], {"to_time": "2024-02-01"}, "as a duration"),
    ],
)
def test_invalid_time_range_is_explained(tmp_path, rows, options, cause):
    with pytest.raises(PlantwatchError, match=cause):
        read_lines(tmp_path, rows, **options)


@given(start=st.integers(0, 900), length=st.integers(1, 2000))
@settings(max_examples=50, derandomize=True)
def test_capture_is_cut_at_the_requested_samples(start, length):
    capture = Capture("a", 5.0, 1000.0, np.arange(1000.0).reshape(-1, 1))
    options = ReadOptions(from_time=f"{start}ms", to_time=f"{start + length}ms")
    (part,) = select_time_range([capture], options)
    assert part.samples[[0, -1], 0].tolist() == [start, min(start + length, 999)]
    assert part.time_s == pytest.approx(5 + start / 1000)
