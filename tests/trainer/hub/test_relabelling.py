"""Relabelling without training. A stub replaces the sentence model."""

import pytest

from tests.support.hub import HubProcess, make_loop_recording, make_uploaded_note
from tests.support.notes import get_stub_analyzer
from tests.support.plant import START_S, simulate_record
from trainer.hub.corrections import CorrectionRequest
from trainer.hub.relabelling import relabel

WORK_ORDERS_CSV = (
    "Date,Tag,Short text\n2026-09-21,fic101,Valve sticking\n2026-09-21,P9,Painted\n,P9,Undated\n"
)


@pytest.fixture(autouse=True)
def _stub_sentence_model(monkeypatch):
    monkeypatch.setattr("trainer.hub.relabelling.NoteAnalyzer", lambda *_: get_stub_analyzer())


def add_loop_recording(store, agent="edge-1"):
    store.recordings.add(agent, [make_loop_recording(simulate_record("normal"), 0, 600).to_bytes()])


def get_labels(store):
    return {entry.asset: (entry.label, entry.note) for entry in store.recordings.list_metadata()}


def test_note_labels_only_its_agents_asset_and_corrections_persist_across_runs(store):
    for agent in ("edge-1", "edge-2"):
        add_loop_recording(store, agent)
    store.note_store.add("edge-1", [make_uploaded_note("Valve is sticking", "FIC101")])
    relabel(store)
    assert get_labels(store) == {"edge-1/FIC101": ("stiction", 1), "edge-2/FIC101": (None, None)}

    store.note_store.correct(
        CorrectionRequest(revision=1, notes=[1], name="myth", group="no_fault")
    )
    store.note_store.add(
        "edge-1", [make_uploaded_note(text) for text in ("Bearing noisy", "Cable loose")]
    )
    assert store.note_store.count_unanalyzed() == 2
    relabel(store)
    assert get_labels(store)["edge-1/FIC101"] == ("normal", 1)
    description = store.note_store.describe(store.recordings.count_by_note())
    assert [cluster["name"] for cluster in description["clusters"] if cluster["pinned"]] == ["myth"]
    assert [note["labelled"] for note in description["notes"]] == [1, 0, 0]
    assert len({(note["x"], note["y"]) for note in description["notes"]}) == 3

    store.note_store.correct(CorrectionRequest(revision=2, notes=[1], undo=True))
    relabel(store)
    assert get_labels(store)["edge-1/FIC101"] == ("stiction", 1)


@pytest.mark.parametrize(
    ("fault", "verdict", "text", "expected_label"),
    [
        ("oscillation", "confirmed", "", "oscillation"),
        ("oscillation", "false_alarm", "", None),
        ("oscillation", "other_fault", "", None),
        ("oscillation", "false_alarm", "No fault found", None),
        ("oscillation", "other_fault", "Valve is sticking", "stiction"),
        ("stiction", "confirmed", "", "stiction"),
        ("stiction", "false_alarm", "", "normal"),
        ("stiction", None, "No fault found", "normal"),
    ],
)
def test_a_verdict_on_another_fault_gives_no_training_label(
    store, fault, verdict, text, expected_label
):
    add_loop_recording(store)
    alarm = {"fault": fault, "ts_ms": 1000 * START_S}
    store.note_store.add(
        "edge-1", [make_uploaded_note(text, "FIC101", verdict=verdict, alarm=alarm)]
    )
    relabel(store)
    assert get_labels(store)["edge-1/FIC101"][0] == expected_label


def test_work_orders_are_imported_once_and_label_recordings(tmp_path):
    hub, csv_path = HubProcess(tmp_path), tmp_path / "orders.csv"
    hub.enrol_agent()
    command = ("import-notes", "edge-1", csv_path, "--text", "Short text", "--asset", "Tag")
    with hub.open_store() as store:
        add_loop_recording(store)
        csv_path.write_text(WORK_ORDERS_CSV)
        assert "2 are new, and 1 are about" in hub.run_command(*command).output
        csv_path.write_text(WORK_ORDERS_CSV.replace("text\n", "text\n2026-09-22,P9,Cleaned\n"))
        assert "3 notes, 1 are new" in hub.run_command(*command).output
        relabel(store)
        assert get_labels(store) == {"edge-1/FIC101": ("stiction", 1)}
