"""Recognises the messages of the gateways that have a format of their own."""

from collections import defaultdict
from typing import Any

from edge_agent.decode.fields import ensure_list, get_by_path
from edge_agent.decode.telegraf import is_node_id

_PUBSUB_KEYS = {"DataSetWriterId", "DataSetWriterName", "PublisherId", "MetaDataVersion"}
_DATA_VALUE_KEYS = {"Value", "StatusCode", "Status", "UaType", "Type", "Body", "Dimensions"}
_DATA_VALUE_KEYS |= {"SourceTimestamp", "SourcePicoseconds", "ServerTimestamp", "ServerPicoseconds"}


def detect_gateway_format(body: dict[str, Any]) -> str | None:
    entry = get_by_path("values.0", body)
    if isinstance(entry, dict) and {"id", "v"} <= entry.keys():
        # An edited template may name the device outside the entries, which `json` can follow.
        has_header = any(type(node) is str for key, node in body.items() if key != "timestamp")
        return None if has_header else "kepware"
    metric = get_by_path("metrics.0", body) or body
    if isinstance(metric, dict) and "name" in metric and isinstance(metric.get("fields"), dict):
        return "telegraf"
    return "opcua" if _is_opcua(body) or _is_opcua(get_by_path("Messages.0", body)) else None


def infer_tag_template(format_name: str, rows: list[dict[str, Any]]) -> str | None:
    """Return a `tag` template if the format's default would merge tags, or lose their names."""
    if format_name == "telegraf":
        return _infer_telegraf_template(rows)
    # OPC Publisher's samples: a numeric node id says nothing of the tag's role.
    if all(
        {"NodeId", "DisplayName", "EndpointUrl"} <= row.keys()
        and "s=" not in str(row["NodeId"])[2:]
        for row in rows
    ):
        nodes = {
            (str(row["EndpointUrl"]), str(row["NodeId"]), str(row["DisplayName"])) for row in rows
        }
        if len({(server, name) for server, _, name in nodes}) == len(nodes):
            return "{EndpointUrl}/{DisplayName}"
    return None


def _is_opcua(body: Any) -> bool:
    if type(body) is not dict or not body:
        return False
    if _PUBSUB_KEYS & body.keys() or str(body.get("MessageType")).startswith("ua-"):
        return True
    if {"NodeId", "Value"} <= body.keys():
        return True
    if "Payload" in body:
        return body.keys() <= {"Payload", "Timestamp", "Status", "SequenceNumber"}
    return all(
        type(field) is dict and field and field.keys() <= _DATA_VALUE_KEYS
        for field in body.values()
    )


def _infer_telegraf_template(rows: list[dict[str, Any]]) -> str | None:
    node_ids = defaultdict(set)  # by everything else that makes up the default tag
    for row in rows:
        for metric in ensure_list(row.get("metrics", row)):
            labels, fields = get_by_path("tags", metric), get_by_path("fields", metric)
            if type(labels) is dict and type(fields) is dict and is_node_id(labels.get("id")):
                label_keys = tuple(sorted(labels.keys() - {"id", "Quality", "DataType"}))
                series = (
                    str(metric.get("name")),
                    label_keys,
                    *(str(labels[key]) for key in label_keys),
                )
                for name in fields.keys() - {"Quality", "DataType"}:
                    node_ids[series, name].add(str(labels["id"]))
    for (series, _), ids in node_ids.items():
        if len(ids) > 1:
            paths = [
                "name",
                *(f"tags.{key}" for key in series[1] if key.isidentifier()),
                "tags.id",
            ]
            return "/".join(f"{{{path}}}" for path in paths)
    return None
