import io
import json
import signal
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.archive import MAX_HTTP_BYTES, REQUEST_MEMBER
from edge_agent.hub_protocol.messages import Acknowledgement, AgentStatusReport, SyncRequest
from tests.support.broker import wait_until
from tests.support.hub import HubProcess, make_uploaded_note, populate_store
from trainer.hub.config import load_config
from trainer.hub.runs import INTERRUPTED_MESSAGE

PASSWORD_HEADER = {"Authorization": "Bearer let-me-in"}


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    hub = HubProcess(tmp_path_factory.mktemp("hub"))
    (hub.directory / "password").write_text("let-me-in\n")
    hub.write_config(http={"listen": f"127.0.0.1:{hub.port}", "password_file": "password"})
    with hub.open_store() as store:
        populate_store(store)
    with hub:
        yield hub


def issue_token_header(hub, agent):
    return {
        "Authorization": f"Bearer {Path(hub.enrol_agent(agent)['token_file']).read_text().strip()}"
    }


def build_request_archive(agent, notes=()):
    file = io.BytesIO()
    items = {"bundles": [], "notes": notes, "recordings": []}
    with zipfile.ZipFile(file, "w") as archive:
        text = SyncRequest(
            agent=agent, id="p", report=AgentStatusReport(version="1"), **items
        ).model_dump_json()
        archive.writestr(REQUEST_MEMBER, text)
    return file.getvalue()


def post_sync_request(hub, body, headers):
    """Return the HTTP status. Only a successful response has a binary body."""
    try:
        return hub.request("/agent/exchange", body, headers)[0]
    except UnicodeDecodeError:
        return 200


def test_token_authorizes_only_its_agents_sync(hub):
    replaced_header, token_header = issue_token_header(hub, "a"), issue_token_header(hub, "a")
    assert post_sync_request(hub, build_request_archive("a"), token_header) == 200
    assert post_sync_request(hub, build_request_archive("edge-1"), token_header) == 400
    for headers in ({}, PASSWORD_HEADER, replaced_header):
        assert post_sync_request(hub, build_request_archive("a"), headers) == 401
    assert hub.request("/api/notes", headers=token_header)[0] == 401
    assert hub.request("/api/models/rollback", {"kind": "loop"}, token_header)[0] == 401
    hub.run_command("token", "a", "--revoke")
    assert post_sync_request(hub, build_request_archive("a"), token_header) == 401


def test_invalid_requests_are_rejected_with_their_cause(hub):
    token_header = issue_token_header(hub, "b")
    assert post_sync_request(hub, b"not an archive", token_header) == 400
    assert (
        post_sync_request(hub, b"", token_header | {"Content-Length": str(MAX_HTTP_BYTES + 1)})
        == 413
    )
    cross_site_headers = PASSWORD_HEADER | {"Sec-Fetch-Site": "cross-site"}
    assert hub.request("/api/models/rollback", {"kind": "loop"}, cross_site_headers)[0] == 403
    for path, body, expected_error in [
        ("models/promote", {"id": "nothing"}, "no model 'nothing'"),
        ("models/rollback", {"kind": "pump"}, "'loop' or 'vibration'"),
        ("notes/pin", {"revision": 0, "clusters": [1]}, "clustered again"),
        ("notes/pin", {"revision": 1, "clusters": [99]}, "no cluster 99"),
        ("notes/pin", {"revision": 1, "notes": [99]}, "note 99"),
        ("notes/pin", {"revision": 1, "notes": [1], "group": "pump"}, "group"),
    ]:
        status, text = hub.request(f"/api/{path}", body, PASSWORD_HEADER)
        assert (status, expected_error in text) == (400, True), text


def test_cluster_corrections_apply_immediately(hub):
    def pin(**change):
        document = json.loads(
            hub.request("/api/notes/pin", {"revision": 1} | change, PASSWORD_HEADER)[1]
        )
        return {cluster["name"]: cluster for cluster in document["clusters"]}, document["notes"]

    clusters, _ = pin(clusters=[0, 1], name="pump work")
    assert (clusters["pump work"]["size"], len(clusters)) == (5, 3)
    clusters, notes = pin(clusters=[clusters["pump work"]["id"]], group="other")
    assert [note["group"] for note in notes[:6]] == ["other"] * 5 + ["valve"]
    clusters, notes = pin(notes=[6], into=clusters["pump work"]["id"])
    assert (clusters["pump work"]["size"], clusters["valve notes"]["size"]) == (6, 2)
    assert notes[5]["group"] == "other"


def test_note_about_an_unknown_fault_is_stored_and_shown(tmp_path):
    alarm = {"fault": "cavitation", "ts_ms": 0}
    notes = [
        make_uploaded_note("Gravel noise", verdict="confirmed", alarm=alarm),
        make_uploaded_note("Greased"),
    ]
    with HubProcess(tmp_path) as hub:
        headers = issue_token_header(hub, "a")
        assert post_sync_request(hub, build_request_archive("a", notes), headers) == 200
        assert [note["fault"] for note in hub.get("/api/notes")["notes"]] == ["cavitation", None]
        assert "Cavitation alarm · Confirmed" in hub.request("/")[1]


def test_service_notifies_systemd_runs_on_schedule_and_stops_cleanly(tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "n"))
        systemd.settimeout(60)
        environment = {"NOTIFY_SOCKET": str(tmp_path / "n"), "WATCHDOG_USEC": "4000000"}
        with HubProcess(tmp_path, {"retrain_every": "1s"}, environment) as hub:
            assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
            hub.process.send_signal(signal.SIGHUP)
            wait_until(lambda: "no notes to learn from" in hub.log.read_text())
            systemd.setblocking(False)
            while receive_pending(systemd):
                pass
            assert hub.stop() == 0
            assert b"STOPPING=1" in iter(lambda: receive_pending(systemd), None)


def receive_pending(listener):
    try:
        return listener.recv(99)
    except BlockingIOError:
        return None


def test_killed_run_is_reported_as_interrupted(store):
    with store.runs.record_run(train=True):
        assert store.runs.get_latest_run()["state"] == "running"
    store.runs.start_run(train=True)  # the state that a killed process leaves
    assert store.runs.get_latest_run()["outcome"] == [INTERRUPTED_MESSAGE.format(step="starting")]
    with store.runs.record_run(train=False):
        assert store.runs.get_latest_run(training_only=True)["state"] == "failed"


def test_service_imports_no_training_library():
    code = "import sys, trainer.hub.server; print({'torch', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_non_loopback_address_requires_a_password(tmp_path):
    assert load_config(Path(__file__).parents[3] / "configs/hub.yaml").http.host == "127.0.0.1"
    (tmp_path / "hub.yaml").write_text("http: 0.0.0.0:9465")
    with pytest.raises(PlantwatchError, match="needs authentication"):
        load_config(tmp_path / "hub.yaml")


def test_stalled_uploads_do_not_block_other_agents(hub):
    token = issue_token_header(hub, "stalled")["Authorization"]
    header = (
        f"POST /agent/exchange HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\n"
        "Content-Length: 1000\r\n\r\nPK"
    )
    with ExitStack() as stack:
        for _ in range(12):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", hub.port)))
            connection.sendall(header.encode())
        headers = issue_token_header(hub, "active")
        assert post_sync_request(hub, build_request_archive("active"), headers) == 200


@pytest.mark.parametrize(
    ("age_s", "fields", "expected_state"),
    [
        (10, {"asset_count": 5, "unknown_asset_count": 4}, "monitoring"),
        (10, {"asset_count": 5, "unknown_asset_count": 5}, "no_verdicts"),
        (10, {}, "in_contact"),
        (200, {"asset_count": 5, "unknown_asset_count": 0}, "out_of_contact"),
        (200, {"interval_s": 600}, "in_contact"),
    ],
)
def test_a_stopped_or_blind_agent_has_its_own_state(store, age_s, fields, expected_state):
    report = AgentStatusReport(version="1", **fields)
    store.agents.record_sync("edge-1", time.time() - age_s, report, Acknowledgement())
    assert store.agents.describe()[0]["state"] == expected_state
