"""Infers which JSON fields tell apart the senders, or the tags, that share a topic or a list."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from edge_agent.decode.fields import is_epoch_time
from edge_agent.decode.identity import find_identity
from edge_agent.decode.json_keys import classify_key, normalize_key

# An unconventional key identifies the sender if each of its values returns at regular intervals,
# which tells it from a state that changes at random.
MAX_GAP_RATIO = 2.0  # the longest gap between a value's messages, over the mean gap
_MIN_REGULAR_SHARE = 0.75  # of the messages; some senders may start or stop meanwhile
_ADDRESS_KEY = re.compile(r".*(?:id|no|nr|num|number|addr|address|channel|port|line|unit|slave)")
_NON_IDENTITY_KEY = re.compile(r".*(?:mode|state|datatype|seq\w*|(?:msg|message|event)(?:id|no))")
_ADDRESSABLE_PATH = re.compile(r"[^{}\[\]:!]+")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?", re.IGNORECASE)


class Leaf(NamedTuple):
    key: str
    value: Any
    parent: dict[str, Any]


@dataclass(slots=True)
class Record:
    """A message or a list item, with its scalar fields at any depth short of the next list."""

    fields: dict[str, Any]
    leaves: dict[str, Leaf] = field(default_factory=dict)  # by dotted path within the record


def infer_identity(topic: str, records: list[Record], *, is_list_item: bool) -> list[str]:
    """Return the fewest paths that tell the senders of `records` apart, the device first."""
    values: dict[str, list[Any]] = defaultdict(list)
    conventional: set[str] = set()
    for record in records:
        identity = find_identity(record.fields, is_list_item=is_list_item)
        conventional.update(path for path, _ in identity)
        for path, leaf in record.leaves.items():
            if type(leaf.value) in (str, int) and _ADDRESSABLE_PATH.fullmatch(path):
                values[path].append(leaf.value)
    conventional &= values.keys()
    # An "id" that never repeats is the message's or the reading's own, not a tag's.
    conventional -= {
        path
        for path in conventional
        if classify_key(path) == "id" and len(set(values[path])) == len(values[path])
    }
    # Even a single device is named, as another may be silent now, unless its topic names it.
    named_kinds = {
        _is_device_path(path) for path in conventional if _is_in_topic(values[path][-1], topic)
    }
    selected: list[str] = []
    # A device comes before its group of tags, and names before numbers and UUIDs.
    ranks = {path: ("group" in path.lower(), path.lower().endswith("id"), path) for path in values}
    for path in sorted(conventional, key=ranks.__getitem__):
        has_more_senders = _count_senders(records, [*selected, path]) > _count_senders(
            records, selected
        )
        if has_more_senders or _is_device_path(path) not in named_kinds:
            named_kinds.add(_is_device_path(path))
            selected.append(path)
    others = [
        path for path in values if path not in conventional and _may_identify(path, values[path])
    ]
    for path in sorted(others, key=lambda path: -_count_changes(values[path])):
        groups = _group_records(records, selected).values()
        series = (
            [record.leaves[path].value for record in group if path in record.leaves]
            for group in groups
        )
        if any(map(_recur_regularly, series)):
            selected.append(path)
    # A tag's name comes last, so that its suffix ends the tag.
    return sorted(
        selected,
        key=lambda path: (
            not _is_device_path(path),
            classify_key(path) in ("name", "id"),
            len(set(values[path])),
        ),
    )


def _count_senders(records: list[Record], paths: list[str]) -> int:
    return len(_group_records(records, paths))


def _group_records(records: list[Record], paths: list[str]) -> dict[tuple[Any, ...], list[Record]]:
    groups = defaultdict(list)
    for record in records:
        identity = tuple(
            leaf.value if (leaf := record.leaves.get(path)) else None for path in paths
        )
        groups[identity].append(record)
    return groups


def _is_device_path(path: str) -> bool:
    return any(classify_key(key) == "device" for key in path.split("."))


def _is_in_topic(value: Any, topic: str) -> bool:
    return str(value) in topic.split("/") or (type(value) is str and topic.endswith(value))


def _may_identify(path: str, values: list[Any]) -> bool:
    """Whether the unconventional `path` holds names or addresses, as opposed to measurements."""
    key = path.rpartition(".")[2]
    word = normalize_key(key)
    if classify_key(key) not in (None, "device", "name", "id") or _NON_IDENTITY_KEY.fullmatch(word):
        return False
    if not 1 < len(set(values)) < len(values) or is_epoch_time(values[0]):
        return False
    return bool(_ADDRESS_KEY.fullmatch(word)) or not any(
        _NUMBER.fullmatch(str(value)) for value in values
    )


def _count_changes(values: list[Any]) -> int:
    return sum(before != after for before, after in pairwise(values))


def _recur_regularly(values: list[Any]) -> bool:
    indices = defaultdict(list)
    for index, value in enumerate(values):
        indices[value].append(index)
    regular_count = 0
    for value_indices in indices.values():
        gaps = [after - before for before, after in pairwise([-1, *value_indices, len(values)])]
        mean_gap = len(values) / len(value_indices)
        if len(value_indices) > 1 and max(gaps) <= MAX_GAP_RATIO * mean_gap + 1:
            regular_count += len(value_indices)
    return _count_changes(values) > len(indices) > 1 and regular_count > _MIN_REGULAR_SHARE * len(
        values
    )
