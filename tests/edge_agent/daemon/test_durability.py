"""What the agent has confirmed or announced outlasts a full disk, a crash and a restart."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from aiohttp import ClientSession

from edge_agent.core.errors import PlantwatchError
from edge_agent.store.state import StateStore
from tests.edge_agent.decode.test_sparkplug import OP, PV, NodeSimulator
from tests.support.agent import Scada
from tests.support.broker import wait_until_async
from tests.support.plant import make_capture_messages


async def post_command(agent, **command):
    url = f"{agent.config.http.url}/api/commands"
    async with ClientSession() as session, session.post(url, json=command) as response:
        return response.status


def get_checkpoint(state, asset_id):
    return dict(state.load_checkpoints())[asset_id]


async def test_unstored_changes_are_not_confirmed_and_outlast_a_reload(mosquitto, start_agent):
    with Scada(mosquitto.port) as scada:
        async with start_agent(mosquitto.url) as agent:
            await agent.storage.run(agent.storage.state.database.execute, "PRAGMA query_only = ON")
            await asyncio.to_thread(scada.publish_all, list(make_capture_messages("outer", 10)))
            await wait_until_async(lambda: scada.get_events("raised"))
            assert await post_command(agent, command="shelve", asset="P7", fault="bearing") == 507
        async with start_agent(mosquitto.url, unsaved=agent.outbox.unsaved) as reloaded:
            alarm = reloaded.engine.alarms.alarms["P7", "bearing"]
            assert (alarm.active, alarm.state) == (True, "shelved")
            assert await reloaded.outbox.commit() is None
            events = await reloaded.storage.run(reloaded.storage.state.load_events)
            assert [event["type"] for event in events] == ["raised", "shelved"]


async def test_relearn_stores_the_baseline_with_its_event(mosquitto, start_agent):
    with Scada(mosquitto.port) as scada:
        async with start_agent(mosquitto.url) as agent:
            await asyncio.to_thread(scada.publish_all, list(make_capture_messages("normal", 3)))
            await wait_until_async(lambda: agent.health.window_count == 3)
            await agent._checkpointer.save_all()
            learned = await agent.storage.run(get_checkpoint, agent.storage.state, "P7")
            assert await post_command(agent, command="relearn", asset="P7") == 200
            stored = await agent.storage.run(get_checkpoint, agent.storage.state, "P7")
    assert len(stored) < len(learned)


@pytest.mark.parametrize("damage", ["empty", "x'7b'", "'{}'"])
async def test_damaged_state_is_refused_by_name(mosquitto, start_agent, tmp_path, damage):
    with closing(StateStore(tmp_path).database) as database, database:
        if damage != "empty":
            database.execute(f"INSERT INTO alarms VALUES ('P7', 'bearing', {damage})")
    if damage == "empty":
        (tmp_path / "state.sqlite").write_bytes(b"")
    for _ in range(2):  # the first attempt releases the lock
        with pytest.raises(PlantwatchError, match=r"state\.sqlite.*restore a backup"):
            await start_agent(mosquitto.url, ".").__aenter__()


@pytest.mark.parametrize("checkpoint", ["text", 5, b"", b'{"format_version":1}\n'])
async def test_a_damaged_checkpoint_does_not_stop_the_start(
    mosquitto, start_agent, tmp_path, checkpoint
):
    StateStore(tmp_path).database.close()
    with closing(sqlite3.connect(tmp_path / "state.sqlite")) as database, database:
        database.execute("INSERT INTO checkpoints VALUES ('FIC101', ?)", (checkpoint,))
    async with start_agent(mosquitto.url, ".") as agent:
        assert not agent.engine.monitors["FIC101"].alarms["stiction"].evaluable


async def test_sparkplug_aliases_outlast_a_restart(mosquitto, start_agent):
    node = NodeSimulator()
    settings = {
        "sources": [{"topic": "spBv1.0/U1/#", "format": "sparkplug"}],
        "loops": [{"id": "FIC101", "period": "1s", "op": OP, "pv": PV}],
        "machines": [],
    }

    def get_pv(agent):
        return next(item.value for item in agent.get_asset("FIC101").inputs if item.role == "pv")

    with Scada(mosquitto.port) as scada:
        for births, pv in ((node.encode_births(), 7.25), ([], 7.5)):
            async with start_agent(mosquitto.url, **settings) as agent:
                await asyncio.to_thread(scada.publish_all, [*births, node.encode_data(pv=pv)])
                await wait_until_async(lambda pv=pv: get_pv(agent) == pv)
                assert not agent.health.dropped["no_birth"]
