"""Every release must open the files that earlier releases wrote to tests/fixtures/formats."""

import asyncio
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from edge_agent.assets.detector import DetectorInput
from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Verdict
from edge_agent.daemon.checkpoints import Checkpointer
from edge_agent.hub_client.response import HubModels, read_verified_response
from edge_agent.hub_protocol.archive import (
    REQUEST_MEMBER,
    RESPONSE_MEMBER,
    SIGNATURE_MEMBER,
    open_archive,
)
from edge_agent.models.bundle import MANIFEST, Bundle
from edge_agent.sinks.mqtt import SINK_NAME
from edge_agent.sinks.outbox import Outbox
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig
from edge_agent.store.summary_reader import open_summary_reader
from tests.support.hub import make_loop_recording
from tests.support.plant import PUMP, START_S, EngineHarness, simulate_record
from trainer.hub.config import HubConfig
from trainer.hub.exchange import read_sync_request, store_sync_request
from trainer.hub.signing import serialize_public_key
from trainer.hub.store import open_store

FORMATS_DIRECTORY = Path(__file__).parents[1] / "fixtures" / "formats"
RELEASES = sorted(FORMATS_DIRECTORY.iterdir())
UPGRADE_PATTERN = "(format 99|a later release).*upgrade Plantwatch"


@pytest.fixture(params=RELEASES, ids=lambda directory: directory.name)
def release_copy(request, tmp_path):
    """A copy of one release's directory, since opening it may migrate it."""
    return shutil.copytree(request.param, tmp_path / "stored")


def assert_is_machine_recording(recording):
    capture, orders = recording.window.capture, recording.window.orders
    assert (recording.asset, recording.point) == ("P7", "waveform")
    assert (capture.time_s, capture.rate_hz, capture.rpm) == (START_S, 12000, 1480)
    assert capture.samples.shape == (512, 1)
    assert 0.001 < capture.samples.std() < 100
    assert orders.bpfi > orders.bpfo > 1


def test_an_agent_resumes_from_its_state(release_copy, caplog):
    with closing(AsyncStorage(release_copy / "agent", HistoryConfig())) as storage:
        engine = EngineHarness(storage.state.load_alarms()).engine
        Checkpointer(engine.monitors, storage, engine.health)
        events = storage.state.load_undelivered_events(SINK_NAME, 10)
        (note,) = storage.state.load_notes()
        evidence = Recording.from_bytes(storage.history.load_evidence(note["event_id"]))
        _, (_, _, routine) = storage.history.iter_unsent(10, 2**20)
    assert not caplog.records
    loop, machine = engine.monitors["FIC101"], engine.monitors["P7"]
    assert loop.alarms["stiction"].active
    assert loop.alarms["stiction"].shelved_until_s > START_S
    assert [event["type"] for event in events] == ["raised", "shelved"]
    assert (note["text"], note["alarm"]["fault"]) == ("Valve sticks", "stiction")
    window = loop.buffers.peek_window()
    assert window.recent.pv[:699] == pytest.approx(simulate_record("stiction").pv[:699])
    assert evidence.window.recent.op == pytest.approx(simulate_record("stiction").op[:200])
    baseline = machine.buffers.copy_state("waveform").baseline.to_json()
    assert [statistics["captures"] for statistics in baseline["norms"]] == [8]
    assert_is_machine_recording(Recording.from_bytes(routine))


class RecordingSink:
    """Records the types of the events that it is given."""

    def __init__(self):
        self.event_types = []

    async def publish_changes(self, changes):
        self.event_types += [event["type"] for event in changes.events]


async def deliver_pending_events(state_directory):
    """Open the state as a starting agent does, and return the event types that MQTT receives."""
    sink = RecordingSink()
    with closing(AsyncStorage(state_directory, HistoryConfig())) as storage:
        engine = EngineHarness(storage.state.load_alarms()).engine
        outbox = Outbox(engine.alarms, storage, engine.health, event_sinks=[SINK_NAME])
        await outbox.open_feed(SINK_NAME).deliver_shutdown_state(sink)
    return sink.event_types


@pytest.mark.parametrize(
    ("published_count", "expected_types"), [(0, ["raised", "shelved"]), (1, ["shelved"]), (2, [])]
)
def test_only_unpublished_events_are_delivered_after_the_cursor_migration(
    tmp_path, published_count, expected_types
):
    directory = shutil.copytree(FORMATS_DIRECTORY / "0.1.0" / "agent", tmp_path / "agent")
    # The fixture has no published event, so mark them in the copy as release 0.1.0 did.
    with closing(sqlite3.connect(directory / "state.sqlite")) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        rows = database.execute("SELECT number, published FROM events ORDER BY number").fetchall()
        assert rows == [(1, 0), (2, 0)]
        database.execute("UPDATE events SET published = 1 WHERE number <= ?", (published_count,))

    assert asyncio.run(deliver_pending_events(directory)) == expected_types
    assert asyncio.run(deliver_pending_events(directory)) == []  # the cursor was stored


def test_summaries_open_and_are_empty_for_a_release_without_them(release_copy):
    end_hour = int(START_S // 3600)
    with open_summary_reader(release_copy / "agent") as reader:
        summary = reader.load_summary("FIC101", end_hour - 1, end_hour)
    has_summaries = (release_copy / "agent" / "summaries.sqlite").exists()
    assert summary.get("impact") == (60 if has_summaries else None)


def test_packed_signals_open(release_copy):
    assert_is_machine_recording(
        Recording.from_bytes((release_copy / "packed.signals").read_bytes())
    )


def test_the_bundles_of_a_stored_model_assignment_produce_findings(release_copy):
    models = HubModels(release_copy / "agent")
    selections = models.load_assignment().models
    window = make_loop_recording(simulate_record("stiction"), 0, 1000).window
    capture = simulate_machine(np.random.default_rng(0), "normal", PUMP)
    for type_id, digest, detector_input in (
        ("loop", selections["loop"].live, DetectorInput(window)),
        (
            "machine",
            selections["vibration"].shadow,
            DetectorInput(WaveformWindow(capture, PUMP.orders)),
        ),
    ):
        asset_type = get_asset_type(type_id)
        chain = asset_type.load_detectors(Bundle(models.bundle_store.directory / digest))
        finding = chain.detect_faults([detector_input])[0][asset_type.primary_fault]
        assert finding.verdict is not Verdict.UNKNOWN
        assert finding.model == chain.bundle.id


def test_a_hub_resumes_from_its_state(release_copy):
    with open_store(HubConfig(state_dir=release_copy / "hub")) as store:
        assert [agent["name"] for agent in store.agents.describe()] == ["edge-1"]
        assert store.note_store.load_notes()[0].note.verdict == "confirmed"
        assert store.note_store.describe({})["clusters"][0]["name"] == "sticky valves"
        (labelled, _), (unlabelled, recording) = store.recordings.load(
            store.recordings.list_metadata()
        )
        assert (labelled.label, labelled.note, unlabelled.label) == ("stiction", 1, None)
        assert_is_machine_recording(recording)
        loop_model = store.models.describe("loop")["current"]["id"]
        assert Bundle(store.models.get_live_directory("loop")).id == loop_model
        store.models.promote(store.models.describe("vibration")["candidate"]["id"])
        assert store.runs.get_latest_run()["state"] == "done"


def test_a_sync_request_is_stored(release_copy, tmp_path):
    with open_store(HubConfig(state_dir=tmp_path / "new")) as store:
        store.agents.issue_token("edge-1")
        with open_archive(release_copy / "parcel.zip") as archive:
            acknowledgement = store_sync_request(store, read_sync_request(archive), archive)
        assert (len(acknowledgement.notes), acknowledgement.problem) == (1, "")
        assert len(store.recordings.list_metadata()) == 2


def test_a_sync_response_is_verified_and_its_bundles_installed(release_copy, tmp_path):
    models = HubModels(tmp_path)
    with open_archive(release_copy / "reply.zip") as archive:
        response = read_verified_response(archive, release_copy / "hub.pub", "edge-1")
        models.install_assignment(archive, response.assignment)
    assert (len(response.acknowledgement.notes), len(response.acknowledgement.recordings)) == (1, 2)
    assert set(models.bundle_store.list_valid_digests()) == response.assignment.bundles != set()


@pytest.mark.parametrize("name", ["agent/state", "agent/history", "hub/hub", "hub/recordings"])
def test_a_later_database_is_rejected_and_left_unchanged(release_copy, name):
    def open_agent_and_hub_stores():
        AsyncStorage(release_copy / "agent", HistoryConfig()).close()
        with open_store(HubConfig(state_dir=release_copy / "hub")):
            pass

    path = release_copy / f"{name}.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(PlantwatchError, match=f"{name}.sqlite has {UPGRADE_PATTERN}"):
        open_agent_and_hub_stores()
    assert path.read_bytes() == before


def make_future_version(document):
    """Return `document` with a later format version and an unknown field."""
    return document.replace(b'"format_version":', b'"unknown": 1, "format_version": 99, "was":', 1)


def test_later_signals_bundles_and_model_assignments_are_rejected(release_copy):
    with pytest.raises(PlantwatchError, match=UPGRADE_PATTERN):
        Recording.from_bytes(make_future_version((release_copy / "packed.signals").read_bytes()))
    models = HubModels(release_copy / "agent")
    bundle = models.bundle_store.directory / models.bundle_store.list_valid_digests()[0]
    for path in (bundle / MANIFEST, models.bundle_store.directory / "lineup.json"):
        path.write_bytes(make_future_version(path.read_bytes()))
    with pytest.raises(PlantwatchError, match=UPGRADE_PATTERN):
        Bundle(bundle)
    with pytest.raises(PlantwatchError, match=UPGRADE_PATTERN):
        models.load_assignment()


def test_later_archives_are_rejected(release_copy):
    key = Ed25519PrivateKey.generate()
    (release_copy / "hub.pub").write_bytes(serialize_public_key(key))
    with (
        open_archive(release_copy / "parcel.zip") as request,
        open_archive(release_copy / "reply.zip") as response,
    ):
        members = {
            REQUEST_MEMBER: make_future_version(request.read(REQUEST_MEMBER)),
            RESPONSE_MEMBER: make_future_version(response.read(RESPONSE_MEMBER)),
        }
    with zipfile.ZipFile(release_copy / "later.zip", "w") as file:
        for name, content in (
            members | {SIGNATURE_MEMBER: key.sign(members[RESPONSE_MEMBER])}
        ).items():
            file.writestr(name, content)
    with open_archive(release_copy / "later.zip") as archive:
        with pytest.raises(PlantwatchError, match=UPGRADE_PATTERN):
            read_sync_request(archive)
        with pytest.raises(PlantwatchError, match=UPGRADE_PATTERN):
            read_verified_response(archive, release_copy / "hub.pub", "edge-1")
