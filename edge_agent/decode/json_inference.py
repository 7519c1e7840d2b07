"""Infers which fields of a topic's JSON messages hold the device, the time and the quality."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from edge_agent.decode.base import MAX_NESTING
from edge_agent.decode.dialect_inference import infer_dialect
from edge_agent.decode.fields import HEX_WORD, QUALITY_KEYS, TIME_KEYS, is_epoch_time
from edge_agent.decode.hex_values import HEX_DIGITS
from edge_agent.decode.identity import find_identity
from edge_agent.decode.identity_inference import Leaf, Record, infer_identity
from edge_agent.decode.json_keys import classify_key, has_value_key, normalize_key

_MAX_ITEMS_PER_LIST = 500
_TIME_KEY = re.compile(r"t|dt|.*(?:ts|time|stamp|date|epoch).*|(?:created|sampled|measured)at")
_SOURCE_TIME_KEY = re.compile(r"source|sample|measur|read")


@dataclass(slots=True)
class InferredFields:
    identity: list[str] = field(default_factory=list)  # the paths that a source must be given
    item_names: list[str] = field(default_factory=list)  # those that list items are named by anyway
    time: str | None = None
    quality: str | None = None  # the key of the quality codes
    quality_codes: list[Any] = field(default_factory=list)
    failure_keys: list[str] = field(default_factory=list)  # flags and error lists
    hex_keys: list[str] = field(default_factory=list)
    has_entries: bool = False  # values come one to an object, as they do when sent on change

    def describe(self) -> str:
        """Return the inferred fields as text; empty if there is at most the usual "ts"."""
        fields = {
            "names from": [*self.identity, *self.item_names],
            "time from": [self.time] if self.time else [],
            "quality from": [self.quality] if self.quality else [],
            "failed reads from": self.failure_keys,
            "unsigned hexadecimal values in": self.hex_keys,
        }
        parts = [f"{label} {', '.join(keys[:4])}" for label, keys in fields.items() if keys]
        return "" if parts == ["time from ts"] else "; ".join(parts)


def infer_fields(topic: str, messages: Sequence[dict[str, Any]]) -> InferredFields:
    """Infer the fields of `messages`, which are consecutive on `topic`, oldest first."""
    records: dict[str, list[Record]] = defaultdict(list)  # by the key path of their list
    for message in messages:
        _add_record(records, "", message, 1)
    inferred = InferredFields()
    for key_path, group in records.items():
        paths = infer_identity(topic, group, is_list_item=bool(key_path))
        default_paths = [path for path, _ in find_identity(group[-1].fields, is_list_item=True)]
        if not key_path or not set(paths).issubset(default_paths):
            inferred.identity += [key_path + path for path in paths]
        else:
            inferred.item_names += [key_path + path for path in default_paths]
    series: dict[tuple[str, str], list[Leaf]] = defaultdict(list)
    for key_path, group in records.items():
        for record in group:
            for path, leaf in record.leaves.items():
                series[key_path, path].append(leaf)
    inferred.time = _infer_time(series)
    _infer_quality(series, inferred)
    names = {*inferred.identity, *inferred.item_names}
    inferred.hex_keys = sorted(
        {
            leaves[0].key
            for key, leaves in series.items()
            if "".join(key) not in names and _is_hex(leaves)
        }
    )
    inferred.has_entries = any(has_value_key(group[-1].fields) for group in records.values())
    objects = (record.fields for group in records.values() for record in group[-1:])
    keys = {key for fields in objects for key in fields} | {
        leaves[0].key for leaves in series.values()
    }
    inferred.failure_keys = sorted(
        key
        for key in keys - {inferred.quality}
        if classify_key(key) in ("success", "error", "errors", "status")
    )
    return inferred


def iter_nodes(
    fields: dict[str, Any], prefix: str = "", depth: int = 1
) -> Iterator[tuple[str, Leaf]]:
    """Yield (dotted path, node) for everything in `fields` and its nested objects, outer first."""
    for key, node in fields.items():
        yield prefix + key, Leaf(key, node, fields)
    for key, node in fields.items():
        if type(node) is dict and depth < MAX_NESTING:
            yield from iter_nodes(node, f"{prefix}{key}.", depth + 1)


def _add_record(
    records: dict[str, list[Record]], key_path: str, fields: dict[str, Any], depth: int
) -> None:
    record = Record(fields)
    records[key_path].append(record)
    for path, leaf in iter_nodes(fields):
        if not isinstance(leaf.value, dict | list):
            record.leaves[path] = leaf
        elif (
            type(leaf.value) is list and depth < MAX_NESTING and classify_key(leaf.key) != "errors"
        ):
            for item in leaf.value[:_MAX_ITEMS_PER_LIST]:
                if type(item) is dict:
                    _add_record(records, f"{key_path}{path}.", item, depth + 1)


def _infer_time(series: dict[tuple[str, str], list[Leaf]]) -> str | None:
    """Return the time's path from the object whose values it dates."""
    ranks = {}
    for (key_path, path), leaves in series.items():
        key, value, parent = leaves[-1]
        word = normalize_key(key)
        is_constant = len(leaves) > 2 and leaves[0].value == value
        is_named = key in TIME_KEYS or (_TIME_KEY.fullmatch(word) and not is_constant)
        is_date = type(value) is str and ":" in value and not is_constant
        if (is_named or is_date) and is_epoch_time(value):
            parent_kind = classify_key(path.removesuffix(f".{key}").rpartition(".")[2])
            has_values = any(
                type(node) in (float, dict, list) or classify_key(name) == "value"
                for name, node in parent.items()
                if name != key
            )
            is_header = parent_kind in ("header", "device") or not has_values
            relative_path = path if is_header else key
            ranks[relative_path] = (
                is_header,
                not key_path,  # an entry's own time precedes that of its message
                key not in TIME_KEYS,
                not _SOURCE_TIME_KEY.match(word),
            )
    return min(ranks, key=ranks.__getitem__, default=None)


def _infer_quality(series: dict[tuple[str, str], list[Leaf]], inferred: InferredFields) -> None:
    codes_by_key: dict[str, list[Any]] = defaultdict(list)
    for (_, path), leaves in series.items():
        key, _, parent = leaves[-1]
        kind, codes = classify_key(key), [leaf.value for leaf in leaves]
        parent_key = path.removesuffix(key).rstrip(".").rpartition(".")[2]
        if any(type(code) is float for code in codes):
            continue
        is_entry = has_value_key(parent)
        # Beside named values, a number under "q" is more likely a flow rate.
        is_quality = kind == "quality" and (is_entry or key != "q" or {True, 192} & set(codes))
        is_status = kind == "status" and is_entry and all(type(code) is int for code in codes)
        # The decoder needs no dialect for a status such as an HTTP code.
        if is_quality or (is_status and infer_dialect(key, codes)):
            codes_by_key[key] += codes
        elif (kind == "tag_quality" or classify_key(parent_key) == "quality") and 192 in codes:
            codes_by_key[QUALITY_KEYS[0]] += codes
    if codes_by_key:
        inferred.quality = max(codes_by_key, key=lambda key: len(codes_by_key[key]))
        inferred.quality_codes = codes_by_key[inferred.quality]


def _is_hex(leaves: list[Leaf]) -> bool:
    texts = {leaf.value for leaf in leaves if leaf.value not in (None, "")}
    if not all(type(text) is str and HEX_DIGITS.fullmatch(text) for text in texts):
        return False
    is_reading = len(texts) > 1 or classify_key(leaves[0].key) == "value"
    return is_reading and any(HEX_WORD.fullmatch(text) or text[1:2] == "x" for text in texts)
