"""Each form of gateway JSON is discovered, and its configuration decodes good and failed reads."""

import json
import math

import pytest
import yaml

from edge_agent.commission.discover import propose_config
from edge_agent.commission.live_check import check_traffic
from edge_agent.commission.routes import build_source_index
from edge_agent.commission.tag_statistics import TrafficAnalyzer
from edge_agent.commission.traffic_capture import ReceivedMessage, Traffic
from edge_agent.config.agent import AgentConfig
from tests.support.gateway_forms import FORMS, START_S, build_messages

WAVEFORM = [0.5, -0.5] * 50


def discover_config(messages):
    proposal = propose_config(messages)
    config = AgentConfig.model_validate(yaml.safe_load(proposal.to_yaml(broker="mqtt://127.0.0.1")))
    return config, "\n".join(proposal.remarks)


def decode_tags(config, messages):
    return TrafficAnalyzer(messages, build_source_index(config.sources).match_all).tags


def make_messages(topic, bodies):
    return [
        ReceivedMessage(topic, json.dumps(body).encode(), START_S + index, False)
        for index, body in enumerate(bodies)
    ]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("failed_seconds", [(), (4, 5)], ids=["good", "failing"])
def test_two_devices_give_two_loops_and_a_failed_read_is_bad(form, failed_seconds):
    config, _ = discover_config(build_messages(form, range(6), failed_seconds))
    assert [(loop.id, loop.period) for loop in config.loops] == [("A.FIC1", 1), ("B.FIC1", 1)]
    tags = decode_tags(config, build_messages(form, range(8), failed_seconds=(6, 7)))
    first, second = config.loops
    assert (tags[first.pv].latest_value, tags[first.pv].bad_count) == (15.5, 2)
    assert (tags[second.pv].latest_value, tags[second.pv].bad_count) == (107.5, 0)
    assert tags[second.op].latest_value == 147.5
    assert tags[second.pv].times_s == [START_S + second for second in range(8)]


@pytest.mark.parametrize("form", FORMS)
def test_a_discovered_configuration_passes_the_live_check(form):
    messages = build_messages(form, range(6))
    config, _ = discover_config(messages)
    assert {result.kind for result in check_traffic(config, Traffic(messages, 6))} <= {"unmapped"}


def test_inferred_fields_are_shown():
    _, remarks = discover_config(build_messages("error map", range(3)))
    assert "names from node; time from timestamp; failed reads from errors" in remarks


def test_changing_states_and_message_ids_do_not_identify_devices():
    states = "aaabbaaaaaaabbbbbbab"
    bodies = [
        {"id": f"m{index}", "step": state, "beat": index % 2, "FIC1_PV": 1.5, "FIC1_OP": 2.5}
        for index, state in enumerate(states)
    ]
    config, _ = discover_config(make_messages("t", bodies))
    assert [loop.pv for loop in config.loops] == ["t/FIC1_PV"]


@pytest.mark.parametrize(("step", "by_exception"), [(0, False), (1, True)])
def test_entries_are_cyclic_if_an_unchanged_value_is_repeated(step, by_exception):
    bodies = [{"tags": [{"name": "SP", "value": 1.5 + step * index}]} for index in range(9)]
    config, _ = discover_config(make_messages("t", bodies))
    assert config.sources[0].reports_by_exception == by_exception


def test_hexadecimal_values_are_configured():
    messages = make_messages(
        "t", [{"port": {"code": 200, "data": text}} for text in ("06DD", "06E2")]
    )
    config, remarks = discover_config(messages)
    assert decode_tags(config, messages)["t/port/data"].latest_value == 1762
    assert "hexadecimal values in data" in remarks


def test_a_message_without_values_is_counted_and_shown():
    messages = make_messages("t", [{"ts": START_S, "rows": [[1, 2, 3]]}] * 2)
    expected = '2 messages on t held no values. Sample: {"ts": 1790000000, "rows": [[1, 2, 3]]}'
    assert expected in propose_config(messages).remarks
    config = AgentConfig(broker="mqtt://127.0.0.1", sources=[{"topic": "t", "format": "json"}])
    assert [result.text for result in check_traffic(config, Traffic(messages, 2))] == [expected]


def test_sensors_that_share_a_topic_are_separate_machines():
    bodies = [
        {"assetId": name, "body": {"wave": {"fs": 12000, "samples": WAVEFORM}}} for name in "ABAB"
    ]
    config, _ = discover_config(make_messages("vibration", bodies))
    assert [machine.waveform for machine in config.machines] == ["vibration/A", "vibration/B"]


def test_an_array_with_a_rate_tag_is_a_machine():
    values = [{"id": "P7.Waveform", "v": WAVEFORM}, {"id": "P7.SampleRate", "v": 12000}]
    messages = make_messages("kep", [{"values": values}])
    config, _ = discover_config(messages)
    assert [machine.id for machine in config.machines] == ["P7"]
    assert math.isclose(decode_tags(config, messages)["P7.Waveform"].capture.rate_hz, 12000)


def test_position_and_scalar_machines_are_proposed():
    body = {"FIC1": {"PV": 1.5, "OP": 2.5, "MV": 2.4}, "TI2": {"temp": 20.5}}
    body["P8"] = {"vel_rms": 1.5, "temperature": 40.5}
    proposal = propose_config(make_messages("t", [body] * 3))
    assert proposal.loops[0]["position"] == "t/FIC1/MV"
    assert proposal.machines == [
        {"id": "P8", "velocity": "t/P8/vel_rms", "temperature": "t/P8/temperature"}
    ]
