"""Data loss changes no alarm and never reads as healthy. Unused inputs may time out."""

import numpy as np
import orjson
import pytest

from tests.support.plant import (
    START_S,
    EngineHarness,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_machine_config,
    simulate_record,
)
from tests.support.sparkplug_wire import FLOAT, encode_metric, encode_payload

STICTION, SENSOR = ("FIC101", "stiction"), ("FIC101", "sensor")
SPARKPLUG = {
    "sources": [{"topic": "spBv1.0/U1/#", "format": "sparkplug"}],
    "loops": [make_loop_config(root="U1/gw")],
    "machines": [],
}


def remove_pv(messages):
    for topic, body in messages:
        yield topic, {key: value for key, value in orjson.loads(body).items() if key != "pv"}


def make_births(index):
    tags = [
        encode_metric(role, 50.0, alias=alias, kind=FLOAT) for alias, role in ((1, "op"), (2, "pv"))
    ]
    yield "spBv1.0/U1/NBIRTH/gw", encode_payload(seq=254)
    yield (
        "spBv1.0/U1/DBIRTH/gw/FIC101",
        encode_payload(*tags, seq=255, ms=int(START_S + index) * 1000),
    )


def make_aliased_messages(first, stop, seq=0):
    signals = simulate_record("normal")
    for index in range(first, stop):
        tags = (
            encode_metric(value=signals.op[index], alias=1),
            encode_metric(value=signals.pv[index], alias=2),
        )
        body = encode_payload(
            *tags, seq=(seq + index - first) % 256, ms=int(START_S + index) * 1000
        )
        yield "spBv1.0/U1/DDATA/gw/FIC101", body


@pytest.mark.parametrize("pause_s", [0, 100])
def test_a_lost_pv_clears_no_alarm(pause_s):
    harness = EngineHarness()
    harness.send(make_loop_messages("stiction", 900))
    for first in range(900, 3000, 100):
        harness.send(remove_pv(make_loop_messages("stiction", 100, first)))
        harness.wait(pause_s)
    alarm = harness.alarms[STICTION]
    assert (alarm.active, alarm.evaluable, alarm.reason) == (True, False, "no data for pv")


def test_a_pv_that_never_arrives_is_no_sensor_fault_and_no_reception():
    harness = EngineHarness()
    harness.send(remove_pv(make_loop_messages("normal", 900)))
    assert (harness.event_types, harness.alarms[SENSOR].reason) == ([], "no pv")
    assert not harness.engine.is_receiving


def test_a_pv_that_stays_bad_is_a_steady_sensor_alarm():
    harness = EngineHarness()
    harness.send(
        [*make_loop_messages("normal", 400), *make_loop_messages("normal", 400, 400, pv=None)]
    )
    for first in range(800, 1000, 20):
        harness.send(make_loop_messages("normal", 20, first, pv=None))
        harness.wait(19)
        assert (harness.alarms[SENSOR].active, harness.alarms[SENSOR].evaluable) == (True, True)
        assert not harness.alarms[STICTION].evaluable


@pytest.mark.parametrize("cause", ["reconnect", "missed birth"])
def test_a_loop_whose_aliases_are_lost_is_unknown_until_the_next_birth(cause):
    harness = EngineHarness(**SPARKPLUG)
    harness.send([*make_births(0), *make_aliased_messages(0, 400)])
    assert harness.alarms[STICTION].evaluable
    if cause == "reconnect":
        harness.dispatcher.mark_gap()
    harness.send(make_aliased_messages(400, 500, seq=400 if cause == "reconnect" else 0))
    assert (harness.alarms[STICTION].evaluable, harness.engine.is_receiving) == (False, False)
    harness.send([*make_births(500), *make_aliased_messages(500, 900)])
    assert harness.alarms[STICTION].evaluable
    assert harness.engine.is_receiving
    assert np.isnan(
        harness.engine.monitors["FIC101"].buffers.peek_window().recent.pv[400:500]
    ).all()


def test_birth_with_timestamp_of_last_change_resumes_the_hold():
    harness = EngineHarness(**SPARKPLUG)
    harness.send([*make_births(0), *make_aliased_messages(0, 400)])
    harness.dispatcher.mark_gap()
    harness.send([*make_births(399), *make_aliased_messages(450, 460)])
    assert np.isfinite(harness.engine.monitors["FIC101"].buffers.peek_window().recent.pv).all()


def test_only_death_of_used_node_is_an_event_and_ncmd_does_not_end_it():
    harness = EngineHarness(**SPARKPLUG)
    harness.send([*make_births(0), ("spBv1.0/U1/NDEATH/other", encode_payload())])
    assert harness.event_types == []
    harness.send([("spBv1.0/U1/NDEATH/gw", encode_payload())])
    harness.wait(600)
    harness.send(
        [("spBv1.0/U1/NCMD/gw", encode_payload(encode_metric("Node Control/Rebirth", True)))]
    )
    assert harness.event_types == ["gateway_down"]


def test_source_with_only_mode_tags_does_not_time_out():
    harness = EngineHarness(loops=[make_loop_config(mode="plant/tags/mode")])
    harness.send([("plant/tags/mode", b"AUTO")])
    for first in range(40):
        harness.wait(20)
        harness.send(make_loop_messages("normal", 1, first))
    assert harness.event_types == []


def test_gateway_with_hourly_captures_is_not_down_between_them():
    names = ["P1", "P2", "P3"]
    harness = EngineHarness(machines=[make_machine_config(name) for name in names])
    for hour in range(2):
        for name in names:
            harness.send(make_capture_messages("normal", 1, hour, name))
        harness.wait(3600)
    assert harness.event_types == []
    harness.wait(3 * 3600)
    assert harness.event_types == ["gateway_down"]


def test_capture_with_invalid_timestamp_is_dropped():
    harness = EngineHarness()
    captures = make_capture_messages("outer", 1)
    harness.send((topic, orjson.loads(body) | {"ts": 1e300}) for topic, body in captures)
    assert (harness.health.dropped["bad_time"], harness.health.window_count) == (1, 0)
