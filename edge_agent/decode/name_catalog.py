"""Resolves the ids in data messages through the metadata message that gives their names."""

from collections.abc import Iterator
from typing import Any

from edge_agent.decode.base import MAX_NESTING, DecodeError, check_value_count
from edge_agent.decode.json_keys import classify_key, find_name_key, has_value_key

Names = dict[tuple[str | None, str], str]  # (data topic if the metadata has one, id) -> name


def parse_names(body: Any) -> Names:
    """Return the names of all objects in `body` that have an id and a name, but no value."""
    names: Names = {}
    for topic, id_key, fields in _iter_objects_with_id(body, None, 1):
        if (name_key := find_name_key(fields)) not in (id_key, None) and not has_value_key(fields):
            key, name = (topic, str(fields[id_key])), str(fields[name_key or ""])
            if names.setdefault(key, name) != name:
                names[key] = ""  # an id with two names identifies neither
            check_value_count(len(names))
    return names


def list_entry_ids(body: Any) -> list[str]:
    """Return the ids of all objects in `body` that have a value, but no name."""
    return [
        str(fields[id_key])
        for _, id_key, fields in _iter_objects_with_id(body, None, 1)
        if fields is not body and find_name_key(fields) == id_key and has_value_key(fields)
    ]


def _iter_objects_with_id(
    node: Any, topic: str | None, depth: int
) -> Iterator[tuple[str | None, str, dict[str, Any]]]:
    """Yield (the nearest enclosing "topic", the id's key, the object)."""
    if depth > MAX_NESTING or not isinstance(node, dict | list):
        return
    if isinstance(node, dict):
        topic = node["topic"] if type(node.get("topic")) is str else topic
        if id_key := next((key for key in node if classify_key(key) == "id"), None):
            yield topic, id_key, node
    for child in node.values() if isinstance(node, dict) else node:
        yield from _iter_objects_with_id(child, topic, depth + 1)


class NameCatalog:
    """The latest names that were published on `metadata_topic`."""

    def __init__(self, metadata_topic: str) -> None:
        self._metadata_topic = metadata_topic
        self._names: Names = {}
        self._version: Any = None

    def clear(self) -> None:
        self._names, self._version = {}, None

    def update(self, body: Any) -> None:
        self._names = parse_names(body)
        self._version = body.get("hashVersion") if type(body) is dict else None

    def check_version(self, fields: dict[str, Any]) -> None:
        """Reject a data message that states another version of the metadata than the latest."""
        if self._version is not None and fields.get("mdHashVer", self._version) != self._version:
            raise DecodeError("unknown_alias", f"the names on {self._metadata_topic} are outdated")

    def resolve_name(self, topic: str, entry_id: Any) -> str:
        key = str(entry_id)
        if name := self._names.get((topic, key)) or self._names.get((None, key)):
            return name
        raise DecodeError("unknown_alias", f"{self._metadata_topic} has not named id {key[:40]}")
