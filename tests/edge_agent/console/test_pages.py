"""Pages and exports of a real agent that has stored state, but no broker."""

import csv
import io
from dataclasses import replace

import pytest

from edge_agent.core.alarms import Alarm, AlarmChangeSet
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.store.state import StateStore
from tests.support import plant
from tests.support.agent import AgentProcess
from tests.support.broker import find_free_port

EVENT_COUNT = 600


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    """P7's bearing alarm has no stored event or evidence, and its sensor alarm no evidence."""
    directory = tmp_path_factory.mktemp("pages")
    alarm = Alarm("P7", BEARING, active=True, acknowledged=False, diagnosis="outer")
    alarm = replace(alarm, event_id="old", since_s=plant.START_S)
    events = [
        {"id": f"e{n}", "type": "gateway_down", "ts_ms": n, "gateway": f"g{n}"}
        for n in range(EVENT_COUNT)
    ]
    sensor_alarm = Alarm("P7", SENSOR, diagnosis="clipping", event_id="clipped")
    raised = {"id": "clipped", "type": "raised", "ts_ms": EVENT_COUNT, "figures": {"kurtosis": 1.5}}
    events.append(sensor_alarm.describe() | raised)
    store = StateStore(directory)
    store.save_changes(AlarmChangeSet({alarm.key: alarm}, events))
    store.database.close()
    settings = plant.make_settings(f"mqtt://127.0.0.1:{find_free_port()}", state_dir=str(directory))
    with AgentProcess(directory, settings).start(connected=False) as agent:
        yield agent


def test_an_alarm_without_its_event_or_evidence_can_still_be_acknowledged(agent):
    status, page = agent.request("/alarms/old")
    assert status == 200
    for text in ("outer race", "signals are not kept", ">Acknowledge<", "broker is not connected"):
        assert text in page


def test_a_machines_sensor_alarm_without_evidence_shows_its_indicators(agent):
    assert "<dt>Kurtosis</dt><dd>1.5 " in agent.request("/alarms/clipped")[1]


def test_a_shelved_alarm_that_was_never_raised_shows_no_fault(agent):
    agent.request("/api/commands", {"command": "shelve", "asset": "FIC101"})
    for path in ("/", "/assets/FIC101", "/history"):
        page = agent.request(path)[1]
        assert "Stiction alarm, not raised" in page
        assert "Valve stiction" not in page


def test_long_lists_are_complete(agent):
    gateways = [f"g{n}" for n in range(EVENT_COUNT)]
    assert [event["gateway"] for event in agent.get("/api/events")[:EVENT_COUNT]] == gateways
    rows = list(csv.DictReader(io.StringIO(agent.request("/history.csv")[1])))
    assert [row["gateway"] for row in rows[:EVENT_COUNT]] == gateways
    assert agent.get("/api/events?limit=0") == []


@pytest.mark.parametrize("path", ["/assets/none", "/alarms/none", "/alarms/e1", "/static/none.js"])
def test_an_unknown_path_is_not_found(agent, path):
    assert agent.request(path)[0] == 404


@pytest.mark.parametrize(
    "query", ["page=-1", "page=99999999999999", "page=%C2%B2", "state=x", "sort=x"]
)
def test_an_invalid_filter_still_returns_the_page(agent, query):
    assert agent.request(f"/?{query}")[0] == 200


@pytest.mark.parametrize("query", ["sort=faults", "sort=-x", "state=x"])
def test_the_asset_list_refuses_an_invalid_parameter(agent, query):
    status, body = agent.request(f"/api/assets?{query}")
    assert status == 400
    assert f"{query.split('=')[0]} must be" in body
