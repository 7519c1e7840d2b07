import csv

import numpy as np
import pytest
import xlsxwriter
from click.testing import CliRunner

from edge_agent.models.bundle import Bundle
from tests.support.notes import get_stub_analyzer, simulate_captures
from trainer.commands import main
from trainer.manifest import read_manifest

TEXTS = {"bearing": "BPFO, lagerbyte planerat", "sensor": "=cable cut", "normal": "floor painted"}


@pytest.fixture(autouse=True)
def _use_stub_analyzer_and_tmp_path(monkeypatch, tmp_path):
    monkeypatch.setattr("trainer.tll.analyzer.NoteAnalyzer", lambda *_: get_stub_analyzer())
    monkeypatch.chdir(tmp_path)


def run_trainer(*arguments):
    return CliRunner().invoke(main, arguments)


def read_rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_an_excel_export_becomes_a_manifest_a_report_and_a_cause_model(tmp_path):
    recording_lines = ["file,asset,time,sample_rate_hz"]
    with xlsxwriter.Workbook("orders.xlsx", {"strings_to_formulas": False}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["ID", "Equipment", "Date", "Text"])
        for index, (cause, text) in enumerate([*TEXTS.items()] * 3):
            date = "2026-01-20" if cause == "normal" else "2026-03-14"
            sheet.write_row(index + 1, 0, [f"WO{index}", f"p{index}", date, text])
            for day, capture in enumerate(simulate_captures(index, cause, 3), 13):
                np.savez(f"{index}-{day}.npz", signal=capture.samples)
                recording_lines.append(f"{index}-{day}.npz,P{index},2026-03-{day} 12:00,12000")
        sheet.write_row(10, 0, ["WO10", "p1", "", "undated"])
    (tmp_path / "recordings.csv").write_text("\n".join(recording_lines))
    (tmp_path / "out").mkdir()

    options = ["--asset", "Equipment", "--out", "out/train.csv", "--report", "report.html"]
    result = run_trainer("label", "orders.xlsx", "recordings.csv", *options)
    assert "9 bearing, 9 sensor, 9 unlabelled" in result.output
    assert "Skipped 1 more" in result.output
    label_sources = {
        (row["label"], row["note_id"], row["note_text"])
        for row in read_rows(tmp_path / "out/train.csv")
    }
    assert {("bearing", "WO0", TEXTS["bearing"]), ("sensor", "WO1", "'=cable cut")} < label_sources
    assert [example.group for example in read_manifest(tmp_path / "out/train.csv")][2:4] == [
        "P0",
        "P1",
    ]
    assert "<h2>Spectra and notes</h2>" in (tmp_path / "report.html").read_text("utf-8")

    assert (
        "3 bearing, 3 normal, 3 sensor"
        in run_trainer("cause", "out/train.csv", "--out", "model").output
    )
    assert "cause" in Bundle(tmp_path / "model")
    assert "is not empty" in run_trainer("cause", "out/train.csv", "--out", "out").output


def test_verdicts_label_loops_and_manual_labels_are_preserved(tmp_path):
    (tmp_path / "notes.csv").write_text(
        "asset,date,text,verdict,event_time\n"
        "FIC1,2026-03-20,,Confirmed,2026-03-14 08:00\n"
        "FIC2,2026-03-14,it was the tuning,false alarm,\n"
    )
    (tmp_path / "loops.csv").write_text(
        "file,asset,time,label\na.csv,FIC1,2026-03-13,\nb.csv,FIC2,2026-03-13,\n"
        "c.csv,FIC2,2026-03-13,stiction\nd.csv,FIC2,2026-01-13,\n"
    )
    assert run_trainer("label", "notes.csv", "loops.csv", "--out", "train.csv").exit_code == 0
    assert [(row["label"], row["note_id"]) for row in read_rows(tmp_path / "train.csv")] == [
        ("stiction", "row 1"),
        ("normal", "row 2"),
        ("stiction", ""),
        ("", ""),
    ]


@pytest.mark.parametrize(
    ("note", "output_name", "message"),
    [
        ("P7,2026-03-14,noisy,maybe", "train.csv", "row 1: verdict must be confirmed or"),
        ("Pump 7,2026-03-14,noisy,", "train.csv", "use the same asset names in both"),
        ("P7,2026-03-14,noisy,", "recordings.csv", "would be overwritten"),
    ],
)
def test_invalid_input_reports_an_error(tmp_path, note, output_name, message):
    (tmp_path / "notes.csv").write_text(f"asset,date,text,verdict\n{note}\n")
    (tmp_path / "recordings.csv").write_text("file,asset,time\na.csv,P7,2026-03-13\n")
    result = run_trainer("label", "notes.csv", "recordings.csv", "--out", output_name)
    assert result.exit_code != 0
    assert message in result.output
