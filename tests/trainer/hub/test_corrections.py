"""Engineers' corrections to classified notes. A stub replaces the sentence model."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from edge_agent.user_requests import RequestError
from tests.support.hub import make_uploaded_note, populate_store, register_starter_copy
from tests.support.notes import get_stub_analyzer
from trainer.hub import relabelling
from trainer.hub.config import HubConfig
from trainer.hub.corrections import Correction, CorrectionRequest, apply_corrections
from trainer.hub.store import open_store
from trainer.tll.taxonomy import Group, Phase

TEXTS = 2 * ["Bearing noisy", "Cable loose", "Checked, no fault found", "Valve is sticking"]
TEXTS += ["Bearing replaced", "Sensor replaced", "No fault", "Painted the guard"]
NOTE_NUMBERS = st.integers(1, len(TEXTS))
# A cluster is specified by one of its notes.
CORRECTIONS = st.fixed_dictionaries(
    {
        "notes": st.lists(NOTE_NUMBERS, min_size=1, max_size=3),
        "clusters": st.lists(NOTE_NUMBERS, max_size=2),
        "into": st.none() | NOTE_NUMBERS,
        "name": st.sampled_from([None, "renamed"]),
        "group": st.none() | st.sampled_from(Group),
        "phase": st.none() | st.sampled_from(Phase),
    }
)


def get_classes(description):
    return {note["number"]: (note["group"], note["phase"]) for note in description["notes"]}


@settings(
    max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(corrections=st.lists(CORRECTIONS, min_size=1, max_size=4))
def test_a_correction_changes_only_its_notes_and_the_next_run_keeps_it(
    monkeypatch, tmp_path, corrections
):
    monkeypatch.setattr(relabelling, "NoteAnalyzer", lambda *_: get_stub_analyzer())
    monkeypatch.setattr(relabelling, "compute_projection", lambda vectors: vectors[:, :2])
    with open_store(HubConfig(state_dir=Path(tempfile.mkdtemp(dir=tmp_path)))) as store:
        note_store = store.note_store
        notes = [make_uploaded_note(text, f"P{index}") for index, text in enumerate(TEXTS)]
        note_store.add("edge-1", notes)
        relabelling.relabel(store)
        original = shown = note_store.describe({})
        for fields in corrections:
            cluster_ids = {note["number"]: note["cluster"] for note in shown["notes"]}
            clusters = [cluster_ids[number] for number in fields["clusters"]]
            references = {"clusters": clusters, "into": cluster_ids.get(fields["into"])}
            before = get_classes(shown)
            note_store.correct(CorrectionRequest(revision=1, **fields | references))
            shown = note_store.describe({})
            target_group = before[fields["into"]][0] if fields["into"] else None
            for number, (group, phase) in get_classes(shown).items():
                if number in fields["notes"] or cluster_ids[number] in clusters:
                    assert phase == (fields["phase"] or before[number][1])
                    allowed_groups = {before[number][0], target_group}
                    assert group in ({fields["group"]} if fields["group"] else allowed_groups)
                else:
                    assert (group, phase) == before[number]
        relabelling.relabel(store)
        assert note_store.describe({}) == shown | {"revision": 2}
        for correction in shown["corrections"]:
            note_store.delete_correction(correction["number"])
        assert note_store.describe({}) == original | {"revision": 2}


def test_a_later_note_joins_a_corrected_cluster_but_keeps_its_group():
    original = {number: {"cluster": number // 4, "group": "other"} for number in (1, 2, 3, 4)}
    correction = Correction(notes=[1, 2], name="pumps", group="bearing", last_note=2)
    notes, clusters = apply_corrections(original, {0: "first", 1: "second"}, {1: correction})
    assert [(clusters[note["cluster"]]["name"], note["group"]) for note in notes.values()] == [
        ("pumps", "bearing"),
        ("pumps", "bearing"),
        ("pumps", "other"),
        ("second", "other"),
    ]


def test_correcting_a_training_note_withdraws_the_candidate(store):
    populate_store(store)
    candidate = store.models.describe("loop")["candidate"]
    training_notes = candidate["training"]["notes"]
    store.note_store.correct(CorrectionRequest(revision=1, notes=training_notes, name="renamed"))
    store.note_store.correct(CorrectionRequest(revision=1, notes=[7], group="sensor"))
    assert store.models.get_selections()["loop"].shadow
    store.note_store.correct(CorrectionRequest(revision=1, notes=training_notes, phase="planned"))
    assert not store.models.get_selections()["loop"].shadow
    with pytest.raises(RequestError, match="is withdrawn"):
        store.models.promote(candidate["id"])

    register_starter_copy(store)
    store.note_store.delete_correction(3)
    assert store.models.describe("loop")["candidate"] is None
