import json

from edge_agent.commission.live_check import check_traffic
from edge_agent.commission.routes import find_unreachable_tags
from edge_agent.commission.traffic_capture import ReceivedMessage, Traffic
from edge_agent.config.agent import AgentConfig
from tests.support.gateways import Json, Kepware, Sparkplug

VALID_VALUES = {"op": 41.5, "pv": 7.25, "sp": 8.0}


def make_config(sources, **assets):
    return AgentConfig(broker="mqtt://127.0.0.1", sources=sources, **assets)


def run_check(config, timed_batches):
    messages = [
        ReceivedMessage(*message, time_s, False)
        for time_s, batch in timed_batches
        for message in batch
    ]
    results = {}
    for result in check_traffic(config, Traffic(messages, duration_s=20)):
        results.setdefault(result.kind, []).append(result.text)
    return results


def test_every_kind_of_problem_is_reported():
    gateway = Json()
    loops = [gateway.build_loop_config(name) for name in ("fine", "bad", "slow", "FIC1O1")]
    config = make_config([gateway.source], loops=[*loops, gateway.build_loop_config("rare", 60)])
    values = {
        "fine": VALID_VALUES,
        "bad": VALID_VALUES | {"op": "I/O Timeout", "pv": None},
        "FIC101": {"pv": 1},
    }
    timed_batches = [
        (
            time_s,
            gateway.encode_data(time_s, values | ({} if time_s % 5 else {"slow": VALID_VALUES})),
        )
        for time_s in range(20)
    ]
    results = run_check(config, [*timed_batches, (20, [("plant/loops/x", b"{")])])
    assets = {kind: {text.split()[0] for text in texts} for kind, texts in results.items()}
    assert assets == {
        "undecoded": {"1"},
        "bad quality": {"bad"},
        "too coarse": {"slow"},
        "silent": {"FIC1O1"},
        "not heard": {"rare"},
        "unmapped": {"plant/loops/FIC101/pv"},
    }
    assert len(results["bad quality"]) == 2
    assert "reports every 5s, and period is 1s" in results["too coarse"][0]
    assert results["silent"][1].endswith("(did you mean plant/loops/FIC101/pv?)")


def test_an_unchanged_set_point_is_not_silent():
    gateway = Kepware()
    config = make_config([gateway.source], loops=[gateway.build_loop_config("A")])
    timed_batches = [
        (time_s, gateway.encode_data(time_s, {"A": {"op": time_s, "pv": time_s}}))
        for time_s in (0, 1, 4, 5, 7)
    ]
    assert run_check(config, timed_batches) == {"not heard": ["A sp: DCS.U1.A_SP"]}


def test_aliases_are_reported_only_until_their_birth_arrives():
    gateway, values = Sparkplug(), {"A": VALID_VALUES}
    config = make_config([gateway.source], loops=[gateway.build_loop_config("A")])
    gateway.encode_births(0, values)
    early = [(1, gateway.encode_data(1, values))]
    assert "request_rebirth" in run_check(config, early)["undecoded"][0]
    assert run_check(config, [*early, (2, gateway.encode_births(2, values))]) == {}


def test_a_slow_waveform_is_too_coarse():
    sources = [{"topic": "vib/#", "format": "waveform"}]
    config = make_config(sources, machines=[{"id": "P7", "waveform": "vib/P7"}])
    body = json.dumps({"rate_hz": 500, "samples": [1, 2]}).encode()
    assert list(run_check(config, [(0, [("vib/P7", body)])])) == ["too coarse"]


def test_tags_outside_every_source_are_found_without_listening():
    loops = [
        Json().build_loop_config("A"),
        Sparkplug().build_loop_config("B") | {"sp": "U2/gw/B/SP"},
    ]
    sources = [{"topic": "plant/loops/+", "format": "json"}, Sparkplug().source]
    assert find_unreachable_tags(make_config(sources, loops=loops)) == {"U2/gw/B/SP"}
    assert find_unreachable_tags(make_config([*sources, Kepware().source], loops=loops)) == set()
