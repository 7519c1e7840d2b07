import asyncio
import time

import aiohttp
import numpy as np
import orjson
import pytest
from asyncua import ua
from asyncua.common.structures104 import new_enum
from asyncua.server.monitored_item_service import MonitoredItemService

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.core.reasons import ReasonCode
from edge_agent.files import read_recordings
from edge_agent.transport.opcua.session import make_node_id
from tests.support.agent import Scada
from tests.support.opcua import (
    NAMESPACE_URI,
    PlantServer,
    make_node_loop_config,
    run_agent,
    wait_for_condition,
)
from tests.support.plant import (
    PUMP,
    START_S,
    EngineHarness,
    make_loop_config,
    make_machine_config,
    simulate_record,
)

pytestmark = pytest.mark.asyncio(loop_scope="module")


def get_alarm(agent, asset_id, fault="stiction"):
    return agent.engine.alarms.alarms[asset_id, fault]


def get_input(agent, asset_id, role):
    return agent.engine.monitors[asset_id].buffers.inputs[role]


def list_event_types(agent):
    return [event["type"] for event in agent.events]


async def wait_for_inputs(agent, *asset_ids):
    inputs = [get_input(agent, asset_id, "pv") for asset_id in asset_ids]
    await wait_for_condition(lambda: all(item.value is not None for item in inputs))


async def wait_for_reason(agent, asset_id, code):
    await wait_for_condition(lambda: get_alarm(agent, asset_id).reason_code == code)


async def compare_with_mqtt(server, directory, name, record, row_count):
    """Assert that every window and alarm is the same. Return the stiction alarm."""
    period_s, roles = record.period_s, ("op", "pv", "sp")
    harness = EngineHarness(loops=[make_loop_config(name, period=period_s)], machines=[])
    rows = (
        {role: float(getattr(record, role)[index]) for role in roles}
        | {"ts": START_S + index * period_s}
        for index in range(row_count)
    )
    harness.send((f"plant/loops/{name}", row) for row in rows)
    await server.add_loop(name, START_S - period_s)
    loop = make_node_loop_config(name, period=period_s)
    async with run_agent(directory, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_inputs(agent, name)
        await server.write_record(record, range(row_count), START_S, name, roles)
        await wait_for_condition(lambda: agent.health.window_count == harness.health.window_count)
        scores = agent.engine.monitors[name].points[""].score_history
        expected = harness.engine.monitors[name].points[""].score_history
        assert list(scores) == pytest.approx(list(expected), rel=0, abs=1e-5, nan_ok=True)
        assert list_event_types(agent) == harness.event_types
        for key, alarm in agent.engine.alarms.alarms.items():
            for field in ("active", "evaluable", "diagnosis"):
                assert getattr(alarm, field) == getattr(harness.alarms[key], field)
        assert not any(agent.health.dropped.values())
        assert server.requests["Publish"]
        return get_alarm(agent, name)


@pytest.mark.parametrize("condition", ["stiction", "healthy"])
async def test_a_loop_has_the_same_scores_as_over_mqtt(server, tmp_path, condition):
    alarm = await compare_with_mqtt(server, tmp_path, condition, simulate_record(condition), 850)
    assert (alarm.evaluable, alarm.active) == (True, condition == "stiction")


@pytest.mark.parametrize("name", ["PAP12", "CHEM17"])
async def test_a_real_loop_has_the_same_scores_as_over_mqtt(server, tmp_path, real_data, name):
    [record] = read_recordings(real_data / "loops" / f"{name}.csv")
    row_count = min(len(record.pv), 1500) - 50  # the data ends between two windows
    assert (await compare_with_mqtt(server, tmp_path, name, record, row_count)).evaluable


async def test_a_steady_output_stays_evaluable(server, tmp_path):
    await server.add_loop("steady", START_S - 86400)
    loop = make_node_loop_config("steady")
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop], stale_after=1) as agent:
        await wait_for_inputs(agent, "steady")
        await server.write_record(simulate_record("healthy"), range(450), START_S, "steady", ["pv"])
        await wait_for_condition(lambda: agent.health.window_count == 3)
        await asyncio.sleep(1.5)  # only keep-alives arrive, for longer than stale_after
        assert agent.engine.monitors["steady"].is_receiving
        assert set(agent.engine.monitors["steady"].buffers.peek_window().recent.op) == {48.0}
        assert not agent.events


@pytest.mark.parametrize("status", ["BadSensorFailure", "UncertainLastUsableValue"])
async def test_a_bad_or_uncertain_status_is_bad_quality(server, tmp_path, status):
    await server.add_loop(status)
    loop = make_node_loop_config(status)
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_inputs(agent, status)
        pv = get_input(agent, status, "pv")
        await server.write_value(f"{status}.PV", 3.0, status=getattr(ua.StatusCodes, status))
        await wait_for_condition(lambda: pv.current_value is None)
        await server.write_value(f"{status}.PV", 4.0, status=ua.StatusCodes.GoodLocalOverride)
        await wait_for_condition(lambda: pv.current_value == 4.0)


async def test_a_multi_state_variable_has_its_own_state_names(server, tmp_path):
    await server.add_loop("states")
    node = await server.add_variable("states.MODE", ua.Variant(2, ua.VariantType.UInt32))
    names = [ua.LocalizedText(name) for name in ("Off", "Manual", "Cascade")]
    await node.add_property(0, "EnumStrings", names)
    loop = make_node_loop_config("states", roles=("op", "pv", "mode"))
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_condition(lambda: get_input(agent, "states", "mode").value == "Cascade_2")


async def test_enumerations_booleans_and_namespace_uris_are_read(server, tmp_path):
    await server.add_loop("modes")
    mode_type = await new_enum(server.server, 2, "Mode", ["Auto", "Manual"])
    await server.add_variable(
        "modes.MODE", ua.Variant(1, ua.VariantType.Int32), datatype=mode_type.nodeid
    )
    await server.add_variable("modes.RUNNING", True)
    loop = make_node_loop_config("modes", f"nsu={NAMESPACE_URI};s=", ("op", "pv", "mode"))
    loop["running"] = "ns=7;s=modes.RUNNING"
    settings = server.settings | {"namespaces": {7: NAMESPACE_URI}}
    async with run_agent(tmp_path, opcua=[settings], loops=[loop]) as agent:
        await wait_for_reason(agent, "modes", ReasonCode.MANUAL_MODE)
        assert "Manual_1" in get_alarm(agent, "modes").reason
        await server.write_value("modes.MODE", ua.Variant(0, ua.VariantType.Int32))
        await wait_for_condition(lambda: get_input(agent, "modes", "mode").value == "Auto_0")
        await server.write_value("modes.RUNNING", False)
        await wait_for_reason(agent, "modes", ReasonCode.STOPPED)


@pytest.mark.parametrize("rate_origin", ["sibling", "number", "node"])
async def test_arrays_are_waveforms(server, tmp_path, rate_origin):
    await server.add_variable(f"{rate_origin}.Waveform", ua.Variant([0.0], ua.VariantType.Float))
    rate_name = "SampleRate" if rate_origin == "sibling" else "Setting"
    await server.add_variable(f"{rate_origin}.{rate_name}", 12000)
    tag = f"ns=2;s={rate_origin}.Waveform"
    rate = {"number": 12000, "node": {tag: "ns=2;s=node.Setting"}}.get(rate_origin)
    machine = make_machine_config(waveform=tag, rpm=1480)
    settings = server.settings | {"rate_hz": rate}
    async with run_agent(tmp_path, opcua=[settings], machines=[machine]) as agent:
        await wait_for_condition(lambda: server.requests["Publish"] > 2)
        assert agent.health.message_count == 0  # the initial array has an unknown age
        for index in range(6):
            capture = simulate_machine(np.random.default_rng(index), "outer", PUMP, damage=1.5)
            samples = ua.Variant(capture.samples[:, 0].tolist(), ua.VariantType.Float)
            await server.write_value(f"{rate_origin}.Waveform", samples, time.time() + 10 * index)
        await wait_for_condition(lambda: get_alarm(agent, "P7", "bearing").active)
        assert get_alarm(agent, "P7", "bearing").diagnosis == "outer"


async def test_an_unknown_node_is_reported_by_name_until_it_exists(server, tmp_path):
    await server.add_variable("late.OP", 1.0)
    loop = make_node_loop_config("late", roles=("op", "pv"))
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        problem = await wait_for_condition(lambda: agent.health.problems.get("opcua_nodes"))
        assert "ns=2;s=late.PV (BadNodeIdUnknown)" in problem
        assert "late.OP" not in problem
        await server.add_variable("late.PV", 2.0)
        await wait_for_inputs(agent, "late")
        assert not agent.health.problems


async def test_requests_stay_within_the_operation_limits(server, tmp_path, monkeypatch):
    """The limit on monitored items is stated; the one on reads is only enforced."""
    for identifier, limit in (
        (ua.ObjectIds.Server_ServerCapabilities_OperationLimits_MaxMonitoredItemsPerCall, 4),
        (ua.ObjectIds.Server_ServerCapabilities_MaxMonitoredItemsPerSubscription, 8),
    ):
        node_id, value = make_node_id(identifier), ua.Variant(limit, ua.VariantType.UInt32)
        attribute = server.server.iserver.aspace[node_id].attributes[ua.AttributeIds.Value]
        monkeypatch.setattr(attribute, "value", ua.DataValue(value))
    attribute_service = server.server.iserver.attribute_service
    read = attribute_service.read

    def read_at_most_five(parameters, *arguments, **keywords):
        if len(parameters.NodesToRead) > 5:
            raise ua.UaStatusCodeError(ua.StatusCodes.BadTooManyOperations)
        return read(parameters, *arguments, **keywords)

    names = [f"limited{index}" for index in range(4)]
    for name in names:
        await server.add_loop(name)
    monkeypatch.setattr(attribute_service, "read", read_at_most_five)
    loops = [make_node_loop_config(name) for name in names]
    async with run_agent(tmp_path, opcua=[server.settings], loops=loops) as agent:
        await wait_for_inputs(agent, *names)
        assert not agent.health.problems
    assert server.requests["CreateSubscription"] == 2
    assert server.requests["CreateMonitoredItems"] == 3


async def test_refused_filters_and_full_subscriptions_are_retried(server, tmp_path, monkeypatch):
    create_item = MonitoredItemService._create_data_change_monitored_item

    async def create_restricted_item(service, request, *arguments):
        if isinstance(request.RequestedParameters.Filter, ua.DataChangeFilter):
            status = ua.StatusCodes.BadMonitoredItemFilterUnsupported
        elif len(service._monitored_items) >= 2:
            status = ua.StatusCodes.BadTooManyMonitoredItems
        else:
            return await create_item(service, request, *arguments)
        return ua.MonitoredItemCreateResult(ua.StatusCode(status))

    monkeypatch.setattr(
        MonitoredItemService, "_create_data_change_monitored_item", create_restricted_item
    )
    await server.add_loop("restricted")
    loop = make_node_loop_config("restricted")
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_condition(lambda: agent.health.message_count == 3)
        assert not agent.health.problems
    assert server.requests["CreateSubscription"] == 2


async def test_a_broker_without_sources_receives_the_alarms(server, tmp_path, mosquitto):
    await server.add_loop("published", START_S - 1)
    settings = {"opcua": [server.settings], "loops": [make_node_loop_config("published")]}
    with Scada(mosquitto.port) as scada:
        async with run_agent(tmp_path, broker=mosquitto.url, **settings) as agent:
            await wait_for_inputs(agent, "published")
            await server.write_record(simulate_record("stiction"), range(650), START_S, "published")
            [event] = await wait_for_condition(lambda: scada.get_events("raised"))
            assert (event["asset"], event["fault"]) == ("published", "stiction")
            assert await wait_for_condition(lambda: agent.get_status().describe()["healthy"])


async def test_a_full_queue_is_counted_and_the_current_values_recover(
    server, tmp_path, monkeypatch
):
    monkeypatch.setattr("edge_agent.sources.opcua.feed.MAX_QUEUED_BYTES", 1000)
    await server.add_loop("flood")
    loop = make_node_loop_config("flood")
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_inputs(agent, "flood")
        for value in range(100):
            await server.write_value("flood.SP", float(value))
        await wait_for_condition(lambda: get_input(agent, "flood", "sp").value == 99)
        assert agent.health.dropped["overload"] == 1
        assert not agent.events


async def test_a_server_overflow_is_a_gap_in_that_tag_alone(server, tmp_path):
    await server.add_loop("overflow", START_S - 1)
    await server.add_variable("overflow.PV2", 1.0, START_S - 1)
    loop = make_node_loop_config("overflow", op="ns=2;s=overflow.PV2")
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_inputs(agent, "overflow")
        await server.write_record(simulate_record("healthy"), range(5), START_S, "overflow", ["pv"])
        await wait_for_condition(lambda: agent.health.message_count == 8)
        await server.write_value("overflow.PV", 7.0, START_S + 10, status=0x480)
        await wait_for_condition(lambda: get_input(agent, "overflow", "pv").value == 7)
        trace = agent.engine.monitors["overflow"].buffers.peek_window().recent
        assert np.isnan(trace.pv).tolist() == [False] * 5 + [True] * 5 + [False]
        assert not np.isnan(trace.op).any()
        assert agent.health.dropped["server_overflow"] == 1


async def test_a_suspended_server_is_down(server, tmp_path, monkeypatch):
    monkeypatch.setattr("edge_agent.transport.opcua.session.STATE_POLL_INTERVAL_S", 0.05)
    await server.add_loop("suspended")
    loop = make_node_loop_config("suspended")
    async with run_agent(tmp_path, opcua=[server.settings], loops=[loop]) as agent:
        await wait_for_inputs(agent, "suspended")
        node = server.server.iserver.aspace[make_node_id(ua.ObjectIds.Server_ServerStatus_State)]
        state = ua.DataValue(ua.Variant(ua.ServerState.Suspended, ua.VariantType.Int32))
        monkeypatch.setattr(node.attributes[ua.AttributeIds.Value], "value", state)
        await wait_for_reason(agent, "suspended", ReasonCode.SOURCE_DOWN)


async def test_an_outage_is_one_event_and_affects_only_its_own_assets(server, tmp_path, mosquitto):
    second = await (await PlantServer().initialize()).start()
    record = simulate_record("stiction")
    await server.add_loop("first", START_S - 1)
    await second.add_loop("second", START_S - 1)
    for item in (server, second):
        await item.add_loop("both")
    loops = [make_node_loop_config(name) for name in ("first", "second", "both")]
    loops += [make_node_loop_config("both", "b/ns=2;s=", id="pinned"), make_loop_config()]
    settings = {
        "broker": mosquitto.url,
        "sources": [{"topic": "plant/loops/#", "format": "json"}],
        "opcua": [server.settings, second.settings | {"name": "b"}],
    }
    try:
        async with run_agent(tmp_path, loops=loops, **settings) as agent:
            await wait_for_inputs(agent, "first", "second", "pinned")
            await agent.subscribed.wait()
            assert list(agent.health.problems) == ["opcua_duplicate_nodes"]
            await second.write_value("both.PV", 7.0)
            await wait_for_condition(lambda: get_input(agent, "pinned", "pv").value == 7)
            assert get_input(agent, "both", "pv").current_value is None
            await server.write_record(record, range(250), START_S, "first")
            await second.write_record(record, range(350), START_S, "second")
            await wait_for_condition(lambda: agent.health.window_count == 3)

            await second.stop()
            await wait_for_reason(agent, "second", ReasonCode.SOURCE_DOWN)
            assert "OPC UA server b" in get_alarm(agent, "second").reason
            await asyncio.sleep(1)  # several attempts to reconnect fail
            assert list_event_types(agent) == ["gateway_down"]
            assert agent.engine.monitors["first"].is_receiving
            assert get_alarm(agent, "FIC101").reason_code == ReasonCode.WAITING_FOR_DATA

            mosquitto.kill()
            await wait_for_condition(lambda: not agent.health.sources_connected["broker"])
            await second.start()
            await wait_for_condition(lambda: agent.engine.monitors["second"].is_receiving)
            await second.write_record(record, range(350, 850), START_S, "second")
            await wait_for_condition(lambda: "raised" in list_event_types(agent))
            assert list_event_types(agent) == ["gateway_down", "gateway_up", "raised"]
            assert agent.engine.monitors["first"].is_receiving
    finally:
        await second.stop()


async def test_an_agent_without_a_broker_serves_every_interface(server, tmp_path):
    await server.add_loop("alone", START_S - 1)
    settings = {"opcua": [server.settings], "loops": [make_node_loop_config("alone")]}
    async with (
        run_agent(tmp_path, **settings) as agent,
        aiohttp.ClientSession(agent.config.http.url, raise_for_status=True) as http,
    ):
        await wait_for_inputs(agent, "alone")
        await server.write_record(simulate_record("stiction"), range(850), START_S, "alone")
        await wait_for_condition(lambda: "raised" in list_event_types(agent))
        paths = ("/", "/system", "/history", "/assets/alone", "/api/assets", "/metrics", "/healthz")
        pages = {path: await (await http.get(path)).text() for path in paths}
        assert server.url in pages["/system"]
        assert orjson.loads(pages["/healthz"])["healthy"]
        assert "plantwatch_broker_connected" not in pages["/metrics"]
        assert "plantwatch_outbox_events 0" in pages["/metrics"]
        await http.post("/api/annotations", json={"asset": "alone", "text": "valve sticks"})
    async with run_agent(tmp_path, opcua=[server.settings]) as agent:  # the loop is removed
        await wait_for_condition(lambda: not agent.outbox.removed_alarms)
        state = agent.storage.state
        assert not await agent.storage.run(state.load_alarms)
        query = "SELECT * FROM delivery_cursors"  # an unused cursor would delay pruning
        assert not await agent.storage.run(lambda: state.database.execute(query).fetchall())
