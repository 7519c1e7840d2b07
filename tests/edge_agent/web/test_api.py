import base64
import json
import ssl
import urllib.request

import pytest
import trustme

from tests.support.agent import AgentProcess
from tests.support.broker import find_free_port
from tests.support.plant import make_settings

UNREACHABLE_BROKER_URL = f"mqtt://127.0.0.1:{find_free_port()}"
NOTE = {"asset": "P7", "text": "<b>greased</b>", "ts": "2026-09-21T10:00:00+02:00"}


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    directory = tmp_path_factory.mktemp("api")
    with AgentProcess(directory, make_settings(UNREACHABLE_BROKER_URL)).start(
        connected=False
    ) as agent:
        yield agent


def test_a_note_posted_twice_is_stored_once_and_a_reused_id_loses_nothing(agent):
    for note in (NOTE, NOTE, NOTE | {"id": 1}, NOTE | {"id": 1, "text": "another"}):
        assert agent.request("/api/annotations", note)[0] == 201
    notes = agent.get("/api/annotations?asset=P7")
    assert [note["text"] for note in notes] == [NOTE["text"], NOTE["text"], "another"]
    assert notes[0]["ts"] == 1789977600


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("annotations", b"{", 400, "Invalid JSON"),
        ("annotations", b"[" * 5000, 400, "Invalid JSON"),
        ("annotations", {"text": "whose?"}, 400, "asset: this key is required"),
        ("annotations", NOTE | {"text": " "}, 400, "text or a verdict"),
        ("annotations", NOTE | {"ts": "01/02/2026"}, 400, "ts: give epoch seconds"),
        ("annotations", NOTE | {"verdict": "maybe"}, 400, "false_alarm"),
        ("annotations", NOTE | {"text": "x" * 10_001}, 400, "at most 10000"),
        ("annotations", b" " * 200_000, 413, "Maximum request body size"),
        ("commands", {"command": "delete", "asset": "P7"}, 400, "acknowledge"),
        ("assets/nobody", None, 404, "no such asset"),
        ("events?limit=-1", None, 400, "whole number"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_invalid_request_returns_the_reason(agent, path, body, status, message):
    response = agent.request(f"/api/{path}", body)
    assert response[0] == status
    assert message in response[1]


def test_a_command_is_in_the_audit_trail_before_the_response(agent):
    command = {"command": "shelve", "asset": "FIC101", "fault": "stiction", "by": "Ann"}
    assert json.loads(agent.request("/api/commands", command)[1])["alarms"]["stiction"]["shelved"]
    (event,) = agent.get("/api/events?asset=FIC101")
    assert (event["type"], event["by"]) == ("shelved", "Ann")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.example", "Sec-Fetch-Site": "same-origin"},
    ],
)
def test_other_sites_cannot_write(agent, headers):
    assert agent.request("/api/annotations", NOTE | {"asset": "X"}, headers)[0] == 403
    assert agent.get("/api/annotations?asset=X") == []


def test_the_password_is_required_over_tls(tmp_path):
    authority, client_context = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(client_context)
    pair = authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem
    pair.write_to_path(tmp_path / "pair.pem")
    (tmp_path / "password").write_text("hunter2\n")
    agent = AgentProcess(tmp_path, make_settings(UNREACHABLE_BROKER_URL))
    listen = agent.settings["http"]
    agent.write_config(
        http={"listen": listen, "password_file": "password", "cert_file": "pair.pem"}
    )

    def get_status(authorization):
        headers = {"Authorization": authorization}
        request = urllib.request.Request(f"https://{listen}/metrics", headers=headers)
        try:
            return urllib.request.urlopen(request, context=client_context).status
        except urllib.error.HTTPError as error:
            return error.code

    with agent.start(connected=False):
        basic = "Basic " + base64.b64encode(b"ann:hunter2").decode()
        attempts = [basic, "Bearer hunter2", "Bearer hunter", "Basic !", ""]
        assert [get_status(header) for header in attempts] == [200, 200, 401, 401, 401]
