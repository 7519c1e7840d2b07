"""Forms of JSON in which two devices, A and B, each publish a loop FIC1.

A form takes a device, a time, its values by tag and the tags whose read failed, and returns
(topic, body) pairs.
"""

import json
from datetime import UTC, datetime

from edge_agent.commission.traffic_capture import ReceivedMessage

START_S = 1_790_000_000
LATENCY_S = 0.25
_OPC_UA_BAD = 0x80310000


def _format_time(time_s):
    return datetime.fromtimestamp(time_s, UTC).isoformat()


def _encode_error_map(device, time_s, values, failed):
    good = {tag: value for tag, value in values.items() if tag not in failed}
    body = {"timestamp": time_s * 1000, "node": device, "group": "loops", "values": good}
    return [("/gw/mqtt", body | {"errors": dict.fromkeys(failed, 3002)})]


def _encode_error_entries(device, time_s, values, failed):
    tags = [
        {"name": tag} | ({"error": 2014} if tag in failed else {"value": value})
        for tag, value in values.items()
    ]
    return [("gw", {"node": device, "timestamp": time_s * 1000, "tags": tags})]


def _encode_error_list(device, time_s, values, failed):
    errors = [{"tag": tag, "reason": "timeout"} for tag in failed]
    return [("gw", {"ts": time_s, "deviceId": device, "data": values, "errors": errors})]


def _encode_success_flag(device, time_s, values, failed):
    common = {"deviceName": device, "registerId": "r-1", "timestamp": time_s * 1000}
    return [
        (
            f"hub/{device}/{tag}",
            common | {"success": tag not in failed, "tagName": tag, "value": value},
        )
        for tag, value in values.items()
    ]


def _encode_nested_header(device, time_s, values, failed):
    header = {"origin": {"cell": device}, "sentAt": _format_time(time_s)}
    return [("gw", {"header": header | {"status": "BAD" if failed else "OK"}, "body": values})]


def _encode_senml(device, time_s, values, failed):
    first, *others = [{"n": tag, "v": None if tag in failed else values[tag]} for tag in values]
    return [("gw", [{"bn": f"{device}/", "bt": time_s} | first, *others])]


def _encode_columns(device, time_s, values, failed):
    columns = {tag: [None if tag in failed else value] for tag, value in values.items()}
    return [("gw", {"deviceId": device, "ts": [time_s * 1000]} | columns)]


def _encode_flat(device, time_s, values, failed):
    qualities = {f"{tag}_quality": 0 if tag in failed else 192 for tag in values}
    return [("gw", {"ts": time_s, "src": device} | values | qualities)]


def _encode_quality_map(device, time_s, values, failed):
    qualities = {tag: "Bad" if tag in failed else "Good" for tag in values}
    body = {"device": {"name": device}, "eventTime": time_s * 1000}
    return [("gw", body | {"values": values, "quality": qualities})]


def _encode_rows_by_device(device, time_s, values, failed):
    row = {"ts": time_s * 1000, "values": values | dict.fromkeys(failed)}
    return [("v1/gateway/telemetry", {device: [row]})]


def _encode_bare_entries(device, time_s, values, failed):
    entries = [
        {"plc": device, "tag": tag, "v": value, "status": int(tag in failed), "t": time_s}
        for tag, value in values.items()
    ]
    return [("gw", entries)]


def _encode_nested_lists(device, time_s, values, failed):
    points = [
        {"key": tag, "val": value, "quality": 0 if tag in failed else 192}
        for tag, value in values.items()
    ]
    devices = [{"deviceName": device, "time": _format_time(time_s), "points": points}]
    return [("gw", {"payload": {"devices": devices}})]


def _encode_data_values(device, time_s, values, failed):
    fields = {
        tag: {"SourceTimestamp": _format_time(time_s)}
        | ({"StatusCode": {"Code": _OPC_UA_BAD}} if tag in failed else {"Value": value})
        for tag, value in values.items()
    }
    return [("gw", {"Device": device, "Payload": fields})]


def _encode_ids_with_metadata(device, time_s, values, failed):
    topic = f"ie/d/{device}"
    ids = dict(zip(values, "12" if device == "A" else "21", strict=True))
    definitions = {
        name: [{"name": tag, "id": key} for tag, key in zip(values, keys, strict=True)]
        for name, keys in (("A", "12"), ("B", "21"))
    }
    connections = [
        {"name": name, "dataPoints": [{"topic": f"ie/d/{name}", "dataPointDefinitions": entries}]}
        for name, entries in definitions.items()
    ]
    entries = [
        {"id": ids[tag], "qc": 0 if tag in failed else 3, "ts": _format_time(time_s), "val": value}
        for tag, value in values.items()
    ]
    metadata = [("ie/m/dp", {"connections": connections})] * (time_s == START_S)
    return [*metadata, (topic, {"seq": time_s - START_S, "vals": entries})]


def _encode_writer_names(device, time_s, values, failed):
    fields = _encode_data_values(device, time_s, values, failed)[0][1]["Payload"]
    message = {"DataSetWriterName": device, "Status": _OPC_UA_BAD * bool(failed), "Payload": fields}
    return [("opc", {"PublisherId": "gw", "Messages": [message]})]


def _encode_node_samples(device, time_s, values, failed):
    fields = _encode_data_values(device, time_s, values, failed)[0][1]["Payload"]
    samples = [
        {"NodeId": f"ns=2;s={tag}", "EndpointUrl": f"opc.tcp://{device}", "Value": field}
        for tag, field in fields.items()
    ]
    return [("opc", samples)]


def _encode_two_kepware_servers(device, time_s, values, failed):
    entries = [
        {"id": tag, "v": value, "q": tag not in failed, "t": time_s * 1000}
        for tag, value in values.items()
    ]
    return [(f"kep/{device}", {"values": entries})]


def _encode_edited_kepware_template(device, time_s, values, failed):
    [(_, body)] = _encode_two_kepware_servers(device, time_s, values, failed)
    return [("kep", {"device": device, "timestamp": time_s * 1000 + 400} | body)]


def _encode_readings_with_unique_ids(device, time_s, values, failed):
    readings = [
        {
            "id": f"{device}-{time_s}-{index}",
            "resource": tag,
            "value": None if tag in failed else value,
        }
        for index, (tag, value) in enumerate(values.items())
    ]
    return [("events", {"deviceName": device, "time": time_s, "readings": readings})]


def _encode_telegraf_nodes(device, time_s, values, failed):
    metrics = [
        {"name": "opcua", "tags": {"id": f"ns=2;s={device}.{tag}"}, "timestamp": time_s}
        | {
            "fields": {"Quality": "StatusBad"}
            if tag in failed
            else {"value": value, "Quality": "OK"}
        }
        for tag, value in values.items()
    ]
    return [("telegraf", {"metrics": metrics})]


FORMS = {
    name.removeprefix("_encode_").replace("_", " "): function
    for name, function in list(globals().items())
    if name.startswith("_encode_")
}


def build_messages(form, seconds, failed_seconds=()):
    """Return the messages of both devices. A's PV fails, and reads 0, at `failed_seconds`."""
    messages = []
    for second in seconds:
        for device, base in (("A", 10.5), ("B", 100.5)):
            failed = ["FIC1_PV"] if device == "A" and second in failed_seconds else []
            values = {"FIC1_PV": 0 if failed else base + second, "FIC1_OP": base + 40 + second}
            messages += [
                ReceivedMessage(
                    topic, json.dumps(body).encode(), START_S + second + LATENCY_S, False
                )
                for topic, body in FORMS[form](device, START_S + second, values, failed)
            ]
    return messages
