import io
from dataclasses import replace

import numpy as np
import pytest

from edge_agent.assets.machine.trends.window import VibrationTrendWindow
from edge_agent.assets.recording import Recording
from edge_agent.core.signals import LoopWindow
from edge_agent.hub_client.upload import UploadQueue
from edge_agent.hub_protocol.archive import RESPONSE_MEMBER, Archive, parse_message
from edge_agent.hub_protocol.messages import SyncResponse
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig
from edge_agent.store.uploads import UploadLog
from edge_agent.user_requests import Note
from tests.support.hub import (
    make_loop_recording,
    make_uploaded_note,
    register_starter_copy,
    upload_to_store,
)
from tests.support.plant import simulate_record
from trainer.hub import recordings
from trainer.hub.config import HubConfig
from trainer.hub.exchange import write_sync_response
from trainer.hub.signing import load_signing_key
from trainer.hub.store import open_store


def make_recording(number, **fields):
    return make_loop_recording(simulate_record("normal"), number, number + 2000, **fields)


@pytest.fixture
def upload_queue(tmp_path):
    disk = AsyncStorage(tmp_path / "agent", HistoryConfig())
    disk.history.add_recordings(
        [make_recording(1), make_recording(2), make_recording(3, event_id="e1")]
    )
    disk.state.add_note(Note(asset="FIC101", text="sticks"), 0)
    yield UploadQueue("edge-1", {"FIC101"}, disk.state, disk.history, UploadLog(disk.directory))
    disk.close()


def test_lost_acknowledgement_causes_no_duplicates(store, upload_queue):
    upload_to_store(store, upload_queue)
    assert upload_queue.count_pending() == (1, 3)
    upload_queue.apply_acknowledgement(upload_to_store(store, upload_queue))
    assert upload_queue.count_pending() == (0, 0)
    assert (len(store.note_store.load_notes()), len(store.recordings.list_metadata())) == (1, 3)


def test_corrupt_bundle_does_not_block_the_acknowledgement(store, upload_queue):
    register_starter_copy(store)
    next(store.models.bundle_store.directory.glob("*/classifier.onnx")).unlink()
    file, acknowledgement = io.BytesIO(), upload_to_store(store, upload_queue)
    write_sync_response(store, load_signing_key(store.config), file, "edge-1", acknowledgement)
    assert (
        parse_message(
            SyncResponse, Archive(file).read(RESPONSE_MEMBER), RESPONSE_MEMBER
        ).acknowledgement
        == acknowledgement
    )


def test_small_requests_upload_notes_then_evidence_then_oldest_recordings(store, upload_queue):
    uploads = []
    while any(upload_queue.count_pending()):
        acknowledgement = upload_to_store(store, upload_queue, target_bytes=1000)
        upload_queue.apply_acknowledgement(acknowledgement)
        uploads.append(
            (len(acknowledgement.notes), [number for number, _ in acknowledgement.recordings])
        )
    assert uploads == [(1, [3]), (0, [1]), (0, [2])]


def test_full_disk_accepts_notes_and_leaves_recordings_unacknowledged(
    store, upload_queue, monkeypatch
):
    monkeypatch.setattr(recordings, "RESERVE_BYTES", 2**62)
    acknowledgement = upload_to_store(store, upload_queue)
    upload_queue.apply_acknowledgement(acknowledgement)
    assert "disk is full" in acknowledgement.problem
    assert upload_queue.count_pending() == (0, 3)


def test_unreadable_recording_does_not_block_others(store, upload_queue):
    with upload_queue.history.database as database:
        database.execute("UPDATE recordings SET recording = x'00' WHERE number = 1")
    ragged = replace(make_recording(4).window.recent, pv=np.zeros(5, np.float32))
    upload_queue.history.add_recordings([replace(make_recording(4), window=LoopWindow(ragged))])
    acknowledgement = upload_to_store(store, upload_queue)
    upload_queue.apply_acknowledgement(acknowledgement)
    assert "unreadable" in acknowledgement.problem
    assert (upload_queue.count_pending(), len(store.recordings.list_metadata())) == ((0, 0), 2)


@pytest.mark.parametrize("order", ["abc", "bac", "bca"])
def test_note_from_several_agents_is_stored_once_for_the_monitoring_agent(store, order):
    for agent in order * 2:
        store.note_store.add(agent, [make_uploaded_note("noisy", monitors_asset=agent == "a")])
    assert [stored.agent for stored in store.note_store.load_notes()] == ["a"]


def test_identical_notes_from_two_sites_are_both_stored(store):
    for agent in "ab":
        store.note_store.add(agent, [make_uploaded_note("noisy")])
    assert store.note_store.count_by_agent() == {"a": 1, "b": 1}


def test_scalar_trends_are_neither_stored_nor_counted_as_unreadable(store):
    blob = Recording("machine", "P8", "velocity", VibrationTrendWindow(0.0, {})).to_bytes()
    assert store.recordings.add("edge-1", [blob, b"damaged"]) == 1
    assert store.recordings.list_metadata() == []


def test_quota_evicts_labelled_recordings_and_evidence_last(tmp_path):
    with open_store(HubConfig(state_dir=tmp_path, quota_mb=0.3)) as store:
        first = [make_recording(0), make_recording(1, event_id="e1")]
        store.recordings.add("edge-1", [recording.to_bytes() for recording in first])
        store.recordings.relabel([(1, "normal", 1)])
        for number in range(2, 40):
            store.recordings.add("edge-1", [make_recording(number).to_bytes()])
        retained = [entry.number for entry in store.recordings.list_metadata()]
        assert store.recordings.get_size_bytes() <= 0.3e6
    assert retained == [1, 2, *range(43 - len(retained), 41)]
