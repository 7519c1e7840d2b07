import time

import pytest

from tests.support.opcua import make_node_loop_config, run_agent, wait_for_condition
from tests.support.plant import simulate_record

pytestmark = pytest.mark.asyncio(loop_scope="module")
SAMPLE_COUNT = 1100


async def add_archived_loop(server, name, *, age_s=0, step=1):
    """The archive holds every `step`th sample, and ends `age_s` ago."""
    await server.add_loop(name, time.time() - 86400)
    record, start_s = simulate_record("stiction"), time.time() - SAMPLE_COUNT - age_s
    for role in ("op", "pv"):
        values = getattr(record, role)[:SAMPLE_COUNT].tolist()
        archived = [None if (index + 1) % step else item for index, item in enumerate(values)]
        await server.add_history(f"{name}.{role.upper()}", archived, start_s)


async def test_history_gives_the_first_verdict_and_votes_only_once(server, tmp_path, monkeypatch):
    storage = server.server.iserver.history_manager.storage
    monkeypatch.setattr(storage, "max_history_data_response_size", 300)
    await add_archived_loop(server, "archived")
    settings = {"opcua": [server.settings], "loops": [make_node_loop_config("archived")]}
    async with run_agent(tmp_path, **settings) as agent:
        await wait_for_condition(lambda: agent.health.window_count >= 8 and agent.events)
        alarm = agent.engine.alarms.alarms["archived", "stiction"]
        assert alarm.active
        assert alarm.evaluable
        assert not any(agent.health.dropped.values())
    assert server.requests["HistoryRead"] > 2  # it followed the continuation points
    async with run_agent(tmp_path, **settings) as agent:
        await wait_for_condition(lambda: agent.health.message_count >= 3)
        assert agent.health.window_count <= 2
        assert not agent.events


@pytest.mark.parametrize(
    ("name", "archive", "options"),
    [
        ("ended", {"age_s": 200}, {}),
        ("lagging", {"age_s": 200}, {}),
        ("compressed", {"step": 4}, {}),
        ("manual", {}, {}),
        ("disabled", {}, {"backfill": False}),
    ],
)
async def test_history_that_cannot_stand_for_live_data_is_not_used(
    server, tmp_path, name, archive, options
):
    await add_archived_loop(server, name, **archive)
    loop = make_node_loop_config(name)
    if name == "lagging":
        await server.write_value("lagging.OP", 1.0)
        await server.write_value("lagging.PV", 2.0)
    elif name == "manual":  # its earlier mode is unknown
        await server.add_variable("manual.MODE", "AUTO", time.time() - 50)
        loop["mode"] = "ns=2;s=manual.MODE"
    async with run_agent(tmp_path, opcua=[server.settings | options], loops=[loop]) as agent:
        await wait_for_condition(lambda: agent.health.message_count >= 3)
        assert not agent.engine.jobs
        assert agent.health.window_count == 0
        assert not agent.engine.alarms.alarms[name, "stiction"].evaluable
    assert bool(server.requests["HistoryRead"]) == (name != "disabled")
