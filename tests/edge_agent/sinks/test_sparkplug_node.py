from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.decoding import RecordingDecoder
from tests.support.plant import make_loop_messages, make_settings
from tests.support.tahu import Tahu

ACTIVE = "Maint/edge-1/FIC101/stiction/active"
NCMD = "spBv1.0/Maint/NCMD/edge-1"


def list_node_messages(scada, message_type=""):
    return [
        message
        for message in list(scada.messages)
        if f"{message_type}/edge-1" in message.topic and message.topic != NCMD
    ]


def is_active(scada):
    decoder = RecordingDecoder("sparkplug")
    return any(
        decoder.decode_values(message.topic, message.payload).get(ACTIVE) == 1
        for message in list_node_messages(scada)
    )


def index_metrics(payload):
    return {metric["name"]: metric for metric in payload["metrics"]}


def test_independent_host_decodes_node_from_birth_to_death(program, mosquitto, tmp_path):
    tahu = Tahu(program)
    rebirth = {"name": "Node Control/Rebirth", "type": "Boolean", "value": True}
    [request] = tahu.encode([{"timestamp": 1, "metrics": [rebirth]}])
    fields = make_settings(mosquitto.url, machines=[], sparkplug_node={"group": "Maint"})
    with Scada(mosquitto.port, "spBv1.0/#") as scada:
        scada.publish(NCMD, request, retain=True)
        with AgentProcess(tmp_path, fields) as agent:
            wait_until(lambda: list_node_messages(scada, "DBIRTH"))
            scada.publish(NCMD, b"\xff")
            scada.publish_all(make_loop_messages("stiction", 2000))
            wait_until(lambda: is_active(scada))
            scada.publish(NCMD, request)
            wait_until(lambda: len(list_node_messages(scada, "DBIRTH")) == 2)
            agent.kill()
            wait_until(lambda: list_node_messages(scada, "NDEATH"))
    messages = list_node_messages(scada)
    message_types = [message.topic.split("/")[2] for message in messages]
    *payloads, death = tahu.decode([message.payload for message in messages])
    rebirth_index = message_types.index("NBIRTH", 1)
    assert (
        message_types[:2]
        == message_types[rebirth_index : rebirth_index + 2]
        == ["NBIRTH", "DBIRTH"]
    )
    assert [payload["seq"] for payload in payloads] == [
        *range(rebirth_index),
        *range(len(payloads) - rebirth_index),
    ]
    assert [message.qos for message in messages] == [0] * len(payloads) + [1]
    assert death == {"metrics": [{"name": "bdSeq", "type": "Int64", "value": 0}]}
    node, device = index_metrics(payloads[0]), index_metrics(payloads[1])
    assert (node["bdSeq"]["value"], node["Node Control/Rebirth"]["value"]) == (0, False)
    for payload in payloads:
        assert index_metrics(payload).keys() <= node.keys() | device.keys()
    before, after = (
        device["stiction/active"],
        index_metrics(payloads[rebirth_index + 1])["stiction/active"],
    )
    assert (before["value"], before["properties"]["Quality"]["value"]) == (False, 500)
    assert (after["value"], after["properties"]["Quality"]["value"]) == (True, 192)
    assert device["stiction/reason_code"]["value"] == "waiting_for_data"
    assert (
        index_metrics(payloads[rebirth_index + 1])["stiction/reason_code"]["value"]
        != "waiting_for_data"
    )


def test_each_connection_has_the_next_bd_seq(mosquitto, tmp_path):
    fields = make_settings(mosquitto.url, machines=[], sparkplug_node={"group": "Maint"})
    with Scada(mosquitto.port, "spBv1.0/#") as scada, AgentProcess(tmp_path, fields) as agent:
        wait_until(lambda: list_node_messages(scada, "DBIRTH"))
        mosquitto.kill()
        mosquitto.start()
        with Scada(mosquitto.port, "spBv1.0/#") as second_client:
            wait_until(lambda: list_node_messages(second_client))
            assert agent.stop() == 0
            [death] = wait_until(lambda: list_node_messages(second_client, "NDEATH"))
    assert RecordingDecoder("sparkplug").decode_values("spBv1.0/G/NDATA/n", death.payload) == {
        "G/n/bdSeq": 1
    }
