import numpy as np
import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Orders
from edge_agent.files import ReadOptions
from trainer.manifest import read_manifest


@pytest.fixture
def read_manifest_text(tmp_path):
    (tmp_path / "data").mkdir()
    for name in "ab":
        np.savez(tmp_path / "data" / name, signal=np.random.default_rng(0).random((2000, 2)))

    def read_text(text):
        (tmp_path / "manifest.csv").write_text(text)
        return read_manifest(tmp_path / "manifest.csv")

    return read_text


def test_manifest_parses_labels_groups_speeds_and_orders(read_manifest_text):
    first, second = read_manifest_text(
        "file,Label,group,sample_rate_hz,rpm,bpfo,bpfi,bsf,ftf,remark\n"
        "data/a.npz,Normal,007,12000,1500,3.5,5.5,2.3,0.4,new\n"
        "data/b.npz,,,48000,,,,,,\n"
    )
    assert (first.label, first.group, first.orders) == ("normal", "007", Orders(3.5, 5.5, 2.3, 0.4))
    assert (first.recording.rate_hz, first.recording.rpm) == (12000, 1500)
    assert (second.label, second.orders, second.recording.rpm) == (None, None, None)
    assert second.group.endswith("b.npz")


def test_german_manifest_with_thousands_separators_and_totals_row(read_manifest_text):
    (example,) = read_manifest_text(
        "file;label;sample_rate_hz;rpm;bpfo;bpfi;bsf;ftf\n"
        "data/a.npz;gescha\u0308digt;12.000;1.797;3,585;5,415;2,357;0,398\nSumme;;12.000;1.797\n"
    )
    assert (example.recording.rate_hz, example.recording.rpm) == (12000, 1797)
    assert (example.label, example.orders.bpfo) == ("gesch\xe4digt", 3.585)


def test_manifest_accepts_windows_paths_and_r_missing_values(read_manifest_text):
    rows = ["data\\a.npz,Outer,NA,NA", "data/a.npz,outer,NA,9", "data/b.npz,NA,x,9"]
    examples = read_manifest_text(
        "file,label,group,rpm,sample_rate_hz\n" + ",9000\n".join([*rows, ""])
    )
    assert [example.label for example in examples] == ["Outer", "Outer", None]
    assert (examples[0].group, examples[0].recording.rpm) == ("NA", None)


def test_read_options_apply_to_manifest_and_recordings(tmp_path):
    (tmp_path / "a.csv").write_text("Läge,Flöde\n1,2\n3,4\n", "cp1252")
    (tmp_path / "list.csv").write_text("file,label\na.csv,kärv\n", "cp1252")
    options = ReadOptions(encoding="cp1252", op="Läge", pv="Flöde", period_s=5)
    (example,) = read_manifest(tmp_path / "list.csv", options)
    assert (example.label, example.recording.pv.tolist()) == ("kärv", [2, 4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file;label;sample_rate_hz\ndata/a.npz;x;12.000\n", "without thousands marks"),
        ("file,class\ndata/a.npz,x\n", "needs a column named label"),
        ("file,label\ndata/a.npz,x\n", "row 1: .*sample_rate_hz"),
        ("file,label,sample_rate_hz\ndata/a.npz,x,-1\n", "sample_rate_hz must be a number above 0"),
        ("file,label,sample_rate_hz,bpfo\ndata/a.npz,x,9000,3\n", "give all of bpfo"),
        ("file,label,sample_rate_hz\nc.npz,x,9000\n,y,9000\n", r"c\.npz.*\n.*row 2: file is empty"),
    ],
)
def test_invalid_manifest_error_names_row_and_fix(read_manifest_text, text, message):
    with pytest.raises(PlantwatchError, match=message):
        read_manifest_text(text)
