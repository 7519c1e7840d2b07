"""UFF58, LVM, TDMS, HDF5, MAT 7.3 and RF64 files, written by other libraries or by hand."""

import h5py
import numpy as np
import pytest
import soundfile
from nptdms import ChannelObject, TdmsWriter

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import read_recordings
from tests.support.exports import OP, PV, assert_matches_reference

RATE_HZ = 12_000
SIGNAL = np.random.default_rng(0).uniform(-0.9, 0.9, (1201, 2)).round(4)


def assert_reads_signal(path, unit="g"):
    (capture,) = read_recordings(path)
    assert capture.rate_hz == pytest.approx(RATE_HZ, rel=1e-4)
    assert capture.unit == unit
    np.testing.assert_allclose(capture.samples, SIGNAL, atol=1e-4)
    return capture


def build_dataset_58(samples, byte_order=None, function=1, abscissa=17, unit="g", title="Pump DE"):
    data = "\n".join(
        "".join(f"{value:13.5E}" for value in row)
        for row in np.append(samples, np.zeros(-len(samples) % 6)).reshape(-1, 6)
    )
    body, dataset_line = f"{data}\n".encode(), "    58"
    if byte_order:
        body = samples.astype(f"{byte_order}f4").tobytes()
        dataset_line += f"b{' <>'.index(byte_order):6}{2:6}{11:12}{len(body):12}"
        dataset_line += f"{0:6}{0:6}{0:12}{0:12}"
    lines = ["    -1", dataset_line, title, "NONE", "18-Mar-24 08:00:00", "NONE", "NONE"]
    lines += [f"{function:5}{0:10}{0:5}{0:10} {'DE':10}{1:10}{3:4} {'NONE':10}{0:10}{0:4}"]
    lines += [f"{2:10}{len(samples):10}{1:10}{0:13.5E}{1 / RATE_HZ:13.5E}{0:13.5E}"]
    axes = [(abscissa, "s"), (12, unit), (0, "NONE"), (0, "NONE")]
    lines += [f"{kind:10}{0:5}{0:5}{0:5} {'NONE':20} {label:20}" for kind, label in axes]
    return "\n".join([*lines, ""]).encode() + body + b"    -1\n"


@pytest.mark.parametrize("byte_order", [None, "<", ">"])
def test_uff_keeps_only_vibration_waveforms(tmp_path, byte_order):
    datasets = [build_dataset_58(channel, byte_order, unit="m/s^2") for channel in SIGNAL.T]
    spectrum = build_dataset_58(SIGNAL[:, 0], byte_order, function=12, abscissa=18)
    force = build_dataset_58(SIGNAL[:, 0], byte_order, unit="N")
    tachometer = build_dataset_58(SIGNAL[:, 0], byte_order, unit="V", title="Tacho")
    (tmp_path / "a.uff").write_bytes(b"".join([spectrum, *datasets, force, tachometer]))
    assert_reads_signal(tmp_path / "a.uff", "m/s2")
    (tmp_path / "a.uff").write_bytes(spectrum)
    with pytest.raises(PlantwatchError, match="only spectra"):
        read_recordings(tmp_path / "a.uff")


def build_lvm(x_columns, segments, step="8.333333E-5"):
    """`segments` are (start in seconds, samples)."""
    lines = ["LabVIEW Measurement\t", "Separator\tTab", "Decimal_Separator\t."]
    lines += [f"X_Columns\t{x_columns}", "***End_of_Header***\t"]
    gap = "\t\t" if x_columns == "Multi" else "\t"
    for start_s, samples in segments:
        fields = {"Samples": len(samples), "Y_Unit_Label": "g", "X0": start_s, "Delta_X": step}
        lines += ["\t", f"Channels\t2{gap}{gap[1:]}\t"]
        lines += [f"{key}\t{value}{gap}{value}{gap}" for key, value in fields.items()]
        lines += ["***End_of_Header***", "X_Value\tDE\t" + "X_Value\t" * (x_columns == "Multi")]
        lines[-1] += "NDE\tComment"
        for row, (x, y) in enumerate(samples):
            time = "" if x_columns == "No" else f"{start_s + row / RATE_HZ:.6f}"
            lines.append("\t".join(map(str, [time, x, *[time] * (x_columns == "Multi"), y])))
    return "\n".join([*lines, ""])


@pytest.mark.parametrize(
    "convert",
    [
        str,
        lambda text: text.replace("\n", "  \n") + "\n\n\n",
        lambda text: text.replace(".", ",").replace("\n", "\r\n"),
        lambda text: text.replace("\t", ",").replace("Tab", "Comma"),
    ],
    ids=["tabs", "trailing whitespace", "decimal commas", "commas"],
)
@pytest.mark.parametrize(
    ("x_columns", "step"), [("No", "8.333333E-5"), ("One", "0.000083"), ("Multi", "0.000083")]
)
def test_lvm_joins_consecutive_segments(tmp_path, x_columns, step, convert):
    segments = [(0.0, SIGNAL[:600]), (0.05, SIGNAL[600:])]
    (tmp_path / "a.lvm").write_text(convert(build_lvm(x_columns, segments, step)))
    assert_reads_signal(tmp_path / "a.lvm")


def test_lvm_keeps_separate_captures_apart_and_ignores_pickles(tmp_path):
    (tmp_path / "a.lvm").write_text(build_lvm("No", [(0.0, SIGNAL), (60.0, SIGNAL)]))
    (tmp_path / "a.lvm.pkl").write_bytes(b"not a pickle")
    captures = read_recordings(tmp_path / "a.lvm")
    assert [(item.time_s, item.samples.shape) for item in captures] == [
        (time_s, SIGNAL.shape) for time_s in (0, 60)
    ]
    assert (tmp_path / "a.lvm.pkl").read_bytes() == b"not a pickle"


def test_tdms_waveforms_and_loops(tmp_path):
    properties = {"wf_increment": 1 / RATE_HZ, "wf_start_time": np.datetime64("2024-02-01", "us")}
    with TdmsWriter(tmp_path / "a.tdms") as writer:
        for block in np.array_split(SIGNAL, 3):
            channels = {"ai0": (block[:, 0], "g"), "ai1": (block[:, 1], "g")}
            channels |= {"ai2": (np.full(len(block), 40.0), "Deg C")}
            channels |= {"Shaft rpm": (np.full(len(block), 1480.0), "rpm")}
            writer.write_segment(
                [
                    ChannelObject("Run", name, data.copy(), properties | {"unit_string": unit})
                    for name, (data, unit) in channels.items()
                ]
            )
    capture = assert_reads_signal(tmp_path / "a.tdms")
    assert (capture.time_s, capture.rpm) == (1706745600, 1480)
    with TdmsWriter(tmp_path / "b.tdms") as writer:
        for name, data in {"OP": OP, "PV": PV}.items():
            writer.write_segment([ChannelObject("FIC7", name, data, {"wf_increment": 10.0})])
    assert_matches_reference(*read_recordings(tmp_path / "b.tdms"))


@pytest.mark.parametrize("rate_source", ["attribute", "group attribute", "dataset", "time"])
def test_hdf5_rate_sources(tmp_path, rate_source):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("pump/acc", data=SIGNAL, compression="gzip")
        dataset.attrs["units"] = np.bytes_("g")
        file["link"] = h5py.ExternalLink("other.h5", "/")
        if rate_source == "time":
            file["pump/time"] = np.arange(len(SIGNAL)) * 1000 / RATE_HZ
            file["pump/time"].attrs["units"] = "ms"
        else:
            target = {"attribute": dataset.attrs, "group attribute": file.attrs, "dataset": file}
            target[rate_source]["sample_rate"] = RATE_HZ
    assert_reads_signal(tmp_path / "a.h5")


def test_hdf5_dataset_in_another_file_is_refused(tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("acc", (100,), "f4", external=[(tmp_path / "other.bin", 0, 400)])
    with pytest.raises(PlantwatchError, match="stored in another file"):
        read_recordings(tmp_path / "a.h5")


def test_mat_73_with_text_and_a_cell_array(tmp_path):
    with h5py.File(tmp_path / "a.mat", "w", userblock_size=512) as file:
        file["fs"], file["#refs#/a"] = [[float(RATE_HZ)]], SIGNAL.T
        file["runs"] = np.array([[file["#refs#/a"].ref]], h5py.ref_dtype)
        file["note"] = np.full((200, 1), ord("x"), np.uint16)
        for name, matlab_class in {"fs": "double", "runs": "cell", "note": "char"}.items():
            file[name].attrs["MATLAB_class"] = np.bytes_(matlab_class)
    with (tmp_path / "a.mat").open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    assert_reads_signal(tmp_path / "a.mat", unit=None)


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT"])
@pytest.mark.parametrize("name", ["a.wav", "a.rf64"])
def test_rf64(tmp_path, name, subtype):
    soundfile.write(tmp_path / name, SIGNAL, RATE_HZ, subtype, format="RF64")
    assert_reads_signal(tmp_path / name, unit=None)
