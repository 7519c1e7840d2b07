from contextlib import ExitStack

import pytest
from pydantic import ValidationError

from edge_agent.config.agent import AgentConfig
from edge_agent.core.errors import PlantwatchError
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.plant import (
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_machine_config,
    make_settings,
)


def make_config(*agents, **changes):
    return AgentConfig.model_validate(make_settings(agents=list(agents), **changes))


def get_asset_ids(config):
    return {asset.id for asset in config.assets}


def test_every_asset_has_one_shard_and_assets_move_only_to_a_new_shard():
    loops = [make_loop_config(f"L{number}") for number in range(300)]
    two_shards, three_shards = (
        make_config(*({"name": name} for name in names), loops=loops) for names in ("ab", "abc")
    )
    shards = [get_asset_ids(three_shards.select_shard(name)) for name in "abc"]
    assert sorted(asset_id for shard in shards for asset_id in shard) == sorted(
        get_asset_ids(three_shards)
    )
    assert min(map(len, shards)) > 70
    assert get_asset_ids(three_shards.select_shard("a")) <= get_asset_ids(
        two_shards.select_shard("a")
    )


def test_an_agent_subscribes_only_to_its_shard_where_topics_allow():
    sources = [*make_settings()["sources"], {"topic": "spBv1.0/U1/#", "format": "sparkplug"}]
    config = make_config(
        {"name": "a", "assets": ["FIC*"]},
        {"name": "b", "nodes": ["U1/gw2"]},
        {"name": "c"},
        sources=[*sources, {"topic": "kep/#", "format": "kepware"}],
        loops=[
            make_loop_config(),
            make_loop_config("L1", "U1/gw1"),
            make_loop_config("L2", "U1/gw2"),
        ],
    )
    assert config.select_shard("a").subscriptions == ["kep/#", "plant/loops", "plant/loops/FIC101"]
    assert config.select_shard("b").subscriptions == ["kep/#", "spBv1.0/U1/+/gw2/#"]
    assert config.select_shard("c").subscriptions == ["kep/#", "plant/vib/P7", "spBv1.0/U1/+/gw1/#"]


def test_an_unassigned_asset_or_an_unknown_agent_is_an_error():
    with pytest.raises(ValidationError, match="no agent's patterns match P7"):
        make_config({"name": "a", "assets": ["FIC*"]})
    with pytest.raises(PlantwatchError, match="give --agent a or b"):
        make_config({"name": "a"}, {"name": "b"}).select_shard("c")


def test_two_shards_raise_the_same_alarms_as_one_agent(mosquitto, tmp_path):
    conditions = {f"L{number}": ("stiction", "normal")[number % 2] for number in range(6)}
    unsharded = make_settings(
        mosquitto.url,
        loops=[make_loop_config(name) for name in conditions],
        machines=[make_machine_config(), make_machine_config("P8")],
    )
    sharded = unsharded | {"topic_root": "split", "agents": [{"name": "a"}, {"name": "b"}]}
    messages = [
        message
        for name, condition in conditions.items()
        # The last window alarms, so the duration of the check across loops has no effect.
        for message in make_loop_messages(condition, 650, name=name)
    ]
    messages += [*make_capture_messages("outer", 8), *make_capture_messages("inner", 8, name="P8")]
    with ExitStack() as stack:
        scada = stack.enter_context(Scada(mosquitto.port, "+/events"))
        single_agent, *shard_agents = (
            stack.enter_context(
                AgentProcess(tmp_path / name, config, (), {"PLANTWATCH_AGENT": name})
            )
            for name, config in (("edge-1", unsharded), ("a", sharded), ("b", sharded))
        )
        scada.publish_all(messages)
        wait_until(lambda: len(scada.messages) >= 10)
        received = [agent.get_metric("messages_total") for agent in shard_agents]
        assert 0 < min(received) <= sum(received) <= single_agent.get_metric("messages_total")

    def list_alarms(root):
        keys = ("asset", "type", "diagnosis", "score", "ts_ms")
        return sorted(
            [event[key] for key in keys] for event in scada.get_payloads(f"{root}/events")
        )

    assert list_alarms("split") == list_alarms("plantwatch")
