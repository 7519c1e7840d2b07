import subprocess
import sys

import numpy as np
import pytest
import scipy.io

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions, limits, matlab, read_recordings

SIGNAL = np.random.default_rng(0).uniform(-0.9, 0.9, (600, 2)).round(4)


def test_every_format_gives_the_same_capture(tmp_path):
    np.savez(tmp_path / "a.npz", signal=SIGNAL.T, rate_hz=2000)
    scipy.io.savemat(tmp_path / "a.mat", {"DE_time": SIGNAL[:, 0], "FE": SIGNAL[:, 1], "fs": 2000})
    scipy.io.wavfile.write(tmp_path / "a.wav", 2000, (SIGNAL * 2**15).astype(np.int16))
    rows = np.column_stack([np.arange(600) / 2, SIGNAL])
    np.savetxt(tmp_path / "a.csv", rows, "%g", ",", header="Time (ms),x,y", comments="")
    for path in tmp_path.iterdir():
        (capture,) = read_recordings(path, ReadOptions(channel=1))
        assert capture.rate_hz == 2000
        np.testing.assert_allclose(capture.samples, SIGNAL[:, [1]], atol=1e-4)
    with pytest.raises(PlantwatchError, match="recorded at 2000 Hz"):
        read_recordings(tmp_path / "a.wav", ReadOptions(rate_hz=12000))


@pytest.mark.parametrize(("dtype", "zero"), [(np.uint8, 128), (np.int16, 0), (np.int32, 0)])
def test_integer_wav_is_scaled_to_full_scale(tmp_path, dtype, zero):
    full_scale = 2 ** (8 * dtype().itemsize - 1)
    scipy.io.wavfile.write(tmp_path / "a.wav", 8000, (SIGNAL * full_scale + zero).astype(dtype))
    (capture,) = read_recordings(tmp_path / "a.wav")
    np.testing.assert_allclose(capture.samples, SIGNAL, atol=max(1 / full_scale, 1e-6))


@pytest.mark.parametrize(
    ("variables", "rpm"),
    [
        ({"X105_DE_time": SIGNAL[:, :1], "X105_FE_time": SIGNAL[:, 1:], "X105RPM": 1797}, 1797),
        ({"data": SIGNAL}, None),
        ({"data": SIGNAL.T}, None),
        ({"signal": SIGNAL, "envelope": np.abs(SIGNAL), "rpm": 900}, 900),
    ],
    ids=["CWRU", "columns", "rows", "signal"],
)
def test_arrays_in_mat_and_npz(tmp_path, variables, rpm):
    scipy.io.savemat(tmp_path / "a.mat", variables)
    np.savez(tmp_path / "a.npz", **variables)
    for path in tmp_path.iterdir():
        with pytest.raises(PlantwatchError, match="--rate"):
            read_recordings(path)
        (capture,) = read_recordings(path, ReadOptions(rate_hz=12000))
        assert (capture.rate_hz, capture.rpm) == (12000, rpm)
        np.testing.assert_allclose(capture.samples, SIGNAL, atol=1e-6)


def test_unnamed_time_columns_are_not_channels(tmp_path):
    rows = np.column_stack([np.full(600, 17), np.arange(600) * 39, SIGNAL])
    np.savetxt(tmp_path / "a.csv", rows, "%g", ",")
    with pytest.raises(PlantwatchError, match="--rate"):
        read_recordings(tmp_path / "a.csv")
    (capture,) = read_recordings(tmp_path / "a.csv", ReadOptions(rate_hz=25600))
    np.testing.assert_allclose(capture.samples, SIGNAL, atol=1e-6)


def test_only_vibration_columns_are_channels(tmp_path):
    rows = "".join(f"{x} g,{y} g,41.5,1480,2000\n" for x, y in SIGNAL)
    (tmp_path / "a.csv").write_text(f"drive end,load end,Bearing temp (C),Shaft (rpm),fs\n{rows}")
    (capture,) = read_recordings(tmp_path / "a.csv")
    assert (capture.rate_hz, capture.rpm, capture.unit) == (2000, 1480, "g")
    np.testing.assert_allclose(capture.samples, SIGNAL, atol=1e-6)


def build_table_text(header, format_line):
    return "\n".join(
        [header, *(format_line(row / 2000, x, y) for row, (x, y) in enumerate(SIGNAL))]
    )


TABLES = {
    "LabVIEW": build_table_text(
        "LabVIEW Measurement\nDelta_X\t0.0005\t0.0005\nX_Value\tAccel_0\tAccel_1\tComment",
        lambda t, x, y: f"{t}\t{x}\t{y}",
    ),
    "oscilloscope": build_table_text(
        "x-axis,1,2\nsecond,Volt,Volt", lambda t, x, y: f"{t:+E},{x},{y}"
    ),
    "pandas": build_table_text("0,1", lambda t, x, y: f"{x},{y}"),
    "labelled": build_table_text("x,y,fault", lambda t, x, y: f"{x},{y},1"),
    "constant timestamp": build_table_text(
        "time,x,y", lambda t, x, y: f"2024-01-31 13:00:00,{x},{y}"
    ),
    "decimal commas alone": build_table_text("", lambda t, x, y: str(x).replace(".", ",")),
}


@pytest.mark.parametrize("name", TABLES)
def test_table_matches_reference_capture(tmp_path, name):
    (tmp_path / "a.csv").write_text(TABLES[name])
    (capture,) = read_recordings(tmp_path / "a.csv", ReadOptions(rate_hz=2000))
    np.testing.assert_allclose(capture.samples, SIGNAL[:, : 2 - ("alone" in name)], atol=1e-6)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (
            "a.csv",
            build_table_text("Frequency (Hz),g", lambda t, x, y: f"{t},{x}"),
            "is a spectrum",
        ),
        (
            "a.csv",
            build_table_text("axis,value", lambda t, x, y: f"x,{x}\ny,{y}"),
            "a row for each 'axis'",
        ),
        ("a.txt", "NAME     TS\nFIC7.PV  01-FEB-24", "fixed-width columns"),
        ("a.flac", "fLaC", "not supported"),
        ("a.dat", "\x01\x02", "binary format is not supported"),
        ("a.xml", "<?xml version='1.0'?><a/>", "without a table"),
        ("a.csv.gz", TABLES["pandas"], "unpack it"),
    ],
    ids=["spectrum", "long", "fixed width", "audio", "binary", "XML", "compressed"],
)
def test_error_identifies_unsupported_content(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(PlantwatchError, match=cause):
        read_recordings(tmp_path / name, ReadOptions(rate_hz=2000))


@pytest.mark.parametrize(("cell", "count"), [("nan", 1), ("nan", 40), ('""', 40)])
def test_lost_samples_become_nan_and_blank_lines_are_dropped(tmp_path, cell, count):
    rows = [*map(str, SIGNAL[:, 0]), "", "End of file", *[""] * 30]
    rows[300 : 300 + count] = [cell] * count
    rows.insert(100, "")
    (tmp_path / "a.csv").write_text("\n".join(rows))
    (capture,) = read_recordings(tmp_path / "a.csv", ReadOptions(rate_hz=2000))
    assert len(capture.samples) == len(SIGNAL)
    assert np.flatnonzero(np.isnan(capture.samples)).tolist() == list(range(300, 300 + count))


@pytest.mark.parametrize(("code", "is_bad"), [(-9999, True), (9.9e37, True), (-999, False)])
def test_sentinel_is_a_lost_sample_unless_it_is_within_the_signal_range(tmp_path, code, is_bad):
    samples = SIGNAL[:, 0] * 1000
    samples[300] = code
    np.savetxt(tmp_path / "a.csv", samples, "%g")
    (capture,) = read_recordings(tmp_path / "a.csv", ReadOptions(rate_hz=2000))
    assert np.flatnonzero(np.isnan(capture.samples)).tolist() == [300] * is_bad


@pytest.mark.parametrize("rate_hz", [2000, 12000, 51200])
def test_unitless_milliseconds_are_not_read_as_seconds(tmp_path, rate_hz):
    rows = np.column_stack([np.arange(600) * 1000 / rate_hz, SIGNAL[:, 0]])
    np.savetxt(tmp_path / "a.csv", rows, "%.5f", ",", header="time,accel", comments="")
    with pytest.raises(PlantwatchError, match=r"ambiguous.*'time_ms'.*--rate"):
        read_recordings(tmp_path / "a.csv")
    np.savetxt(tmp_path / "b.csv", rows, "%.5f", ",", header="time_ms,accel", comments="")
    for name, options in {"a.csv": ReadOptions(rate_hz=rate_hz), "b.csv": ReadOptions()}.items():
        (capture,) = read_recordings(tmp_path / name, options)
        assert (capture.rate_hz, len(capture.samples)) == (rate_hz, 600)


@pytest.mark.parametrize(
    "text",
    [
        build_table_text("time_s,x", lambda t, x, y: f"{-t},{x}"),
        build_table_text("time_s,x", lambda t, x, y: f"{t * 2000},{x}"),
        build_table_text("speed,current", lambda t, x, y: f"{x},{y}"),
        build_table_text("name,text", lambda t, x, y: "a,b"),
    ],
    ids=["newest first", "slow", "no channel", "no number"],
)
def test_error_does_not_advise_a_given_rate(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(PlantwatchError) as error:
        read_recordings(tmp_path / "a.csv", ReadOptions(rate_hz=2000))
    assert "--rate" not in str(error.value)


def test_separate_captures_are_not_joined(tmp_path):
    rows = np.column_stack([np.arange(600) / 2000 + np.repeat([0, 60], 300), SIGNAL[:, 0]])
    np.savetxt(tmp_path / "a.csv", rows, "%.5f", ",", header="time,acc [g]", comments="")
    captures = read_recordings(tmp_path / "a.csv")
    assert [(len(capture.samples), capture.unit) for capture in captures] == [(300, "g")] * 2


def test_pickles_and_decompression_bombs_are_rejected(tmp_path, monkeypatch):
    for module in (limits, matlab):
        monkeypatch.setattr(module, "MAX_UNPACKED_BYTES", 100_000)
    np.savez(tmp_path / "pickle.npz", signal=np.array([{}]))
    np.savez_compressed(tmp_path / "a.npz", signal=np.zeros(20_000))
    scipy.io.savemat(tmp_path / "a.mat", {"signal": np.zeros(20_000)}, do_compression=True)
    for name, cause in {"pickle.npz": "Object", "a.npz": "unpacked", "a.mat": "unpacked"}.items():
        with pytest.raises(PlantwatchError, match=cause):
            read_recordings(tmp_path / name)


@pytest.mark.parametrize(
    "suffix", ["npz", "mat", "wav", "xlsx", "parquet", "csv", "h5", "tdms", "lvm"]
)
def test_error_names_corrupt_file(tmp_path, suffix):
    (tmp_path / f"a.{suffix}").write_bytes(bytes(range(256)))
    with pytest.raises(PlantwatchError, match=f"a.{suffix}: is not"):
        read_recordings(tmp_path / f"a.{suffix}")


@pytest.mark.parametrize("name", ["a.npz", "a.mat", "a.wav"])
def test_arrays_are_read_without_polars(tmp_path, name):
    np.savez(tmp_path / "a.npz", signal=SIGNAL, fs=2000)
    scipy.io.savemat(tmp_path / "a.mat", {"signal": SIGNAL, "fs": 2000})
    scipy.io.wavfile.write(tmp_path / "a.wav", 2000, SIGNAL)
    code = (
        "import pathlib, sys, edge_agent.files as f; f.read_recordings(pathlib.Path(sys.argv[1]));"
        "sys.exit('polars' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code, tmp_path / name]) == 0
