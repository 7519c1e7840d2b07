import numpy as np

from edge_agent.core.reasons import ReasonCode
from edge_agent.core.signals import Quality
from edge_agent.core.sources import GatewayInfo
from tests.support.plant import (
    START_S,
    EngineHarness,
    make_loop_config,
    make_loop_messages,
    simulate_record,
)

SERVER = GatewayInfo("server", "dcs", by_exception=False)


def create_two_source_harness():
    """FIC101 receives its data from the broker, and FIC102 from another source."""
    harness = EngineHarness(loops=[make_loop_config(), make_loop_config("FIC102", root="dcs")])
    harness.health.sources_connected["server"] = True
    record = simulate_record("normal")
    for index in range(400):
        batch = [
            (
                f"dcs/FIC102/{role}",
                START_S + index,
                float(getattr(record, role)[index]),
                Quality.GOOD,
            )
            for role in ("op", "pv", "sp")
        ]
        harness.engine.signals.add_samples(SERVER, batch)
    harness.send(make_loop_messages("normal", 400))
    assert harness.alarms["FIC101", "stiction"].evaluable
    assert harness.alarms["FIC102", "stiction"].evaluable
    return harness


def test_source_outage_affects_only_its_own_assets():
    harness = create_two_source_harness()
    harness.health.sources_connected["server"] = False
    harness.wait(1)
    alarm = harness.alarms["FIC102", "stiction"]
    assert (alarm.evaluable, alarm.reason_code) == (False, ReasonCode.SOURCE_DOWN)
    assert alarm.reason == "no data: the server is not connected"
    assert harness.alarms["FIC101", "stiction"].evaluable
    assert harness.alarms["P7", "bearing"].reason_code == ReasonCode.WAITING_FOR_DATA
    assert harness.engine.is_receiving

    harness.health.sources_connected["server"] = True
    harness.wait(1)
    assert harness.alarms["FIC102", "stiction"].evaluable


def test_outage_of_all_sources_affects_every_asset_and_is_no_gateway_event():
    harness = create_two_source_harness()
    harness.health.sources_connected |= {"server": False, "broker": False}
    harness.wait(3600)
    assert {alarm.reason_code for alarm in harness.alarms.values()} == {ReasonCode.SOURCE_DOWN}
    assert (harness.engine.is_receiving, harness.event_types) == (False, [])


def test_read_aligned_returns_the_requested_interval_of_every_loop():
    harness = EngineHarness(loops=[make_loop_config(name) for name in ("A", "B", "EMPTY")])
    harness.send(make_loop_messages("normal", 300, name="A"))
    harness.send(make_loop_messages("stiction", 400, name="B"))
    read_aligned = harness.engine.signals.read_aligned
    traces = read_aligned(["A", "B", "EMPTY", "P7"], START_S + 99.5, START_S + 200.5)
    assert traces.keys() == {"A", "B"}
    for name, condition in (("A", "normal"), ("B", "stiction")):
        assert traces[name].end_s == START_S + 200
        np.testing.assert_allclose(traces[name].pv, simulate_record(condition).pv[100:201], 1e-6)
    assert read_aligned(["A", "B"], START_S + 350, START_S + 1000).keys() == {"B"}
    assert read_aligned(["A", "B"], START_S - 100, START_S - 50) == {}
