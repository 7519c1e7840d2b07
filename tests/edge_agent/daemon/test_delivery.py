"""The agent is unhealthy exactly when its alarms cannot reach SCADA, on a real Mosquitto."""

import asyncio
import signal

import pytest

from edge_agent.user_requests import Command
from tests.support.agent import Scada
from tests.support.broker import Mosquitto, wait_until_async
from tests.support.plant import make_capture_messages, make_loop_config

STATUS = "plantwatch/agents/edge-1"
SENSOR = "plantwatch/alarms/FIC101/sensor"
SHELVE = {"command": "shelve", "asset": "FIC101", "fault": "sensor"}
NODE = {"group": "Maint"}
OWN_FILTERS = ["plantwatch/alarms/#", "plantwatch/events", "plantwatch/agents/#", "spBv1.0/Maint/#"]
protocols = pytest.mark.parametrize("protocol", ["3.1.1", "5"])


def write_access_list(path, access, denied=None):
    """The agent has no user name, and has `access` to its own topics except `denied`."""
    lines = [f"topic {access} {item}" for item in OWN_FILTERS if item != denied]
    lines += ["topic read plant/#", "topic read plantwatch/commands"]
    path.write_text("\n".join([*lines, "user scada", "topic readwrite #"]))


def create_broker(program, directory, access, denied=None):
    write_access_list(directory / "acl", access, denied)
    settings = f"allow_anonymous true\nacl_file {directory / 'acl'}"
    return Mosquitto(program("mosquitto"), directory / "broker", settings)


def shelve_alarm(agent):
    agent.engine.execute_command(Command.model_validate(SHELVE), 2e9)


@protocols
@pytest.mark.parametrize(
    ("setting", "expected_text"), [("retain_available false", "retained"), ("max_qos 0", "QoS 1")]
)
async def test_a_missing_broker_feature_is_named(
    program, tmp_path, start_agent, protocol, setting, expected_text
):
    with Mosquitto(program("mosquitto"), tmp_path, f"allow_anonymous true\n{setting}") as broker:
        async with start_agent({"url": broker.url, "protocol": protocol}) as agent:
            problem = await wait_until_async(lambda: agent.health.problems.get("alarm_session"))
    assert expected_text in problem
    assert "plantwatch/alarms/#" in problem


@pytest.mark.parametrize(
    ("protocol", "access", "denied"),
    [
        *(("3.1.1", "write", denied) for denied in OWN_FILTERS),
        ("3.1.1", "readwrite", "plantwatch/alarms/#"),
        ("3.1.1", "readwrite", "plantwatch/events"),
        ("5", "write", "plantwatch/events"),
        ("5", "readwrite", "spBv1.0/Maint/#"),
    ],
)
async def test_a_denied_topic_is_named_and_delivered_once_allowed(
    program, tmp_path, start_agent, protocol, access, denied
):
    with (
        create_broker(program, tmp_path, access, denied) as broker,
        Scada(broker.port, "#", login=("scada", "")) as scada,
    ):
        settings = {"url": broker.url, "protocol": protocol}
        async with start_agent(settings, sparkplug_node=NODE) as agent:
            shelve_alarm(agent)
            (problem,) = await wait_until_async(lambda: list(agent.health.problems.values()))
            assert denied.removesuffix("#") in problem
            assert "not authorized" in problem
            if denied != "plantwatch/alarms/#":
                await wait_until_async(lambda: scada.get_latest(SENSOR).get("shelved"))
            write_access_list(tmp_path / "acl", access)
            broker.process.send_signal(signal.SIGHUP)
            await wait_until_async(
                lambda: (
                    scada.get_events("shelved")
                    and scada.get_latest(SENSOR).get("shelved")
                    and scada.get_latest(STATUS).get("degraded") == ""
                    and any("DBIRTH" in message.topic for message in list(scada.messages))
                )
            )


async def test_write_only_topics_cause_no_problem_and_no_duplicate(
    program, tmp_path, start_agent, caplog
):
    with (
        create_broker(program, tmp_path, "write") as broker,
        Scada(broker.port, "#", login=("scada", "")) as scada,
    ):
        async with start_agent(broker.url, sparkplug_node=NODE) as agent:
            shelve_alarm(agent)
            await wait_until_async(
                lambda: (
                    scada.get_events()
                    and scada.get_latest(f"{STATUS}/heartbeat")
                    and not agent.outbox.pending_event_count
                )
            )
            await asyncio.sleep(0.5)
    assert "degraded" not in caplog.text
    assert len(scada.get_events()) == 1
    assert sum("NBIRTH" in message.topic for message in scada.messages) == 1


async def test_agents_with_the_same_asset_report_it_until_one_stops(mosquitto, start_agent):
    with Scada(mosquitto.port) as scada:
        async with start_agent(mosquitto.url) as first:
            await wait_until_async(lambda: scada.get_latest(STATUS))
            async with start_agent(mosquitto.url, "second", agent="edge-2", machines=[]) as second:
                for agent, other in ((first, "edge-2"), (second, "edge-1")):
                    problems = agent.health.problems
                    problem = await wait_until_async(lambda p=problems: p.get("asset_clash"))
                    assert f"{other} also monitors FIC101:" in problem
                commands = [
                    ("plantwatch/commands", SHELVE | key) for key in ({}, {"agent": "edge-2"})
                ]
                await asyncio.to_thread(scada.publish_all, commands)
                await wait_until_async(
                    lambda: scada.get_events() and first.health.dropped["bad_command"]
                )
            await wait_until_async(
                lambda: not first.health.problems and scada.get_latest(SENSOR)["agent"] == "edge-1"
            )
        agents_by_event_id = {event["id"]: event["agent"] for event in scada.get_events()}
        assert list(agents_by_event_id.values()) == ["edge-2"]  # delivery is at least once
        assert scada.get_latest(f"{SENSOR}/shelved") == 0


async def test_agents_with_the_same_name_report_it(mosquitto, start_agent):
    async with (
        start_agent(mosquitto.url) as first,
        start_agent(mosquitto.url, "second", loops=[make_loop_config("B")], machines=[]) as second,
    ):
        await wait_until_async(
            lambda: all("name_clash" in agent.health.problems for agent in (first, second))
        )
        assert "also named edge-1" in first.health.problems["name_clash"]


async def test_renaming_closes_the_alarm_and_erases_the_old_topics(mosquitto, start_agent):
    with Scada(mosquitto.port, "#") as scada:
        async with start_agent(mosquitto.url):
            await asyncio.to_thread(scada.publish_all, list(make_capture_messages("outer", 10)))
            await wait_until_async(lambda: scada.get_events("raised"))
        for name in ("edge-2", "edge-3"):
            async with start_agent(
                mosquitto.url, agent=name, topic_root="new", machines=[]
            ) as agent:
                await wait_until_async(lambda n=name: scada.get_latest(f"new/agents/{n}"))
                await wait_until_async(lambda: scada.get_payloads("new/events"))
                assert not agent.health.problems
        (event,) = {item["id"]: item for item in scada.get_payloads("new/events")}.values()
    assert (event["type"], event["asset"], event["fault"]) == ("cleared", "P7", "bearing")
    assert (event["active"], event["evaluable"], event["reason_code"]) == (False, False, "removed")
    with Scada(mosquitto.port, "#") as late:
        late.publish("marker", b"1")
        await wait_until_async(lambda: late.get_payloads("marker"))
    retained = {
        "/".join(message.topic.split("/")[:3]) for message in late.messages if message.retain
    }
    assert retained == {"new/alarms/FIC101", "new/agents/edge-3"}


async def test_each_note_gets_a_receipt(mosquitto, start_agent):
    note = {"id": "n1", "asset": "P7", "text": "Greased"}
    with Scada(mosquitto.port) as scada:
        async with start_agent(mosquitto.url) as agent:
            await wait_until_async(lambda: scada.get_latest(STATUS))
            notes = [note, note, {"id": "n2", "asset": "P7"}, b"["]
            await asyncio.to_thread(
                scada.publish_all, [("plantwatch/annotations", n) for n in notes]
            )
            await wait_until_async(lambda: len(scada.get_payloads(f"{STATUS}/receipts")) == 4)
            assert len(await agent.storage.run(agent.storage.state.load_notes)) == 1
    receipts = scada.get_payloads(f"{STATUS}/receipts")
    expected = [("n1", True), ("n1", True), ("n2", False), ("", False)]
    assert [(receipt["id"], receipt["stored"]) for receipt in receipts] == expected
    assert "text or a verdict" in receipts[2]["error"]


async def test_overlapping_filters_deliver_data_and_commands_once(mosquitto, start_agent):
    sources = [{"topic": "#", "format": "json"}, {"topic": "plant/vib/#", "format": "waveform"}]
    with Scada(mosquitto.port) as scada:
        async with start_agent({"url": mosquitto.url, "protocol": "5"}, sources=sources) as agent:
            messages = [("plantwatch/commands", SHELVE), ("plant/vib/P7", b"{"), ("last", b"{")]
            await asyncio.to_thread(scada.publish_all, messages)
            await wait_until_async(
                lambda: scada.get_events() and agent.health.dropped["malformed"] > 1
            )
            await asyncio.sleep(0.2)
            assert (len(scada.get_events()), agent.health.dropped["malformed"]) == (1, 2)


@protocols
async def test_bd_seq_advances_across_restarts(mosquitto, start_agent, protocol):
    settings = {"url": mosquitto.url, "protocol": protocol}
    with Scada(mosquitto.port, "spBv1.0/Maint/+/edge-1") as scada:

        def list_payloads(message_type):
            return [item.payload for item in list(scada.messages) if message_type in item.topic]

        for count in (1, 2):
            async with start_agent(settings, sparkplug_node=NODE):
                await wait_until_async(lambda n=count: len(list_payloads("NBIRTH")) == n)
        # On MQTT 5 the broker also publishes the will, after "Disconnect with Will Message".
        expected = [0, 0, 1, 1] if protocol == "5" else [0, 1]
        await wait_until_async(lambda: len(list_payloads("NDEATH")) == len(expected))
        assert [payload[-1] for payload in list_payloads("NDEATH")] == expected


async def test_a_denied_event_outlasts_a_restart(program, tmp_path, start_agent):
    with (
        create_broker(program, tmp_path, "readwrite", "plantwatch/events") as broker,
        Scada(broker.port, login=("scada", "")) as scada,
    ):
        async with start_agent(broker.url) as agent:
            shelve_alarm(agent)
            await wait_until_async(lambda: agent.health.problems)
        write_access_list(tmp_path / "acl", "readwrite")
        broker.process.send_signal(signal.SIGHUP)
        async with start_agent(broker.url):
            await wait_until_async(lambda: scada.get_events("shelved"))
