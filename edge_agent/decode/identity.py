"""Tells apart the devices that publish on one topic, so that their values are never merged."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from edge_agent.core.signals import Capture, Quality, Sample
from edge_agent.decode.base import DecodeError, OnSkip
from edge_agent.decode.json_keys import (
    IDENTITY_KINDS,
    classify_key,
    find_name_key,
    has_value_key,
    is_device_name,
    normalize_key,
)

MAX_TRACKED_TAGS = 500_000  # for each source; past it, tracking restarts
CONFLICT_TIMEOUT_S = 3600.0  # a tag is usable again after this long with one sender
_COUNTER_KEYS = ("seq", "sequence", "sequencenumber", "msgid", "messageid", "version")
Identity = tuple[tuple[str, Any], ...]  # (path, value) pairs


def find_identity(fields: dict[str, Any], *, is_list_item: bool = False) -> Identity:
    """Return the fields that conventionally name the device and the tag that `fields` is from."""
    if IDENTITY_KINDS.isdisjoint(map(classify_key, fields)):
        return ()
    identity = []
    for key, value in fields.items():
        kind = classify_key(key)
        if kind == "device" and is_device_name(key, value):
            identity.append((key, value))
        elif kind in ("device", "header") and type(value) is dict:
            name_key = find_name_key(value) if kind == "device" else None
            identity += [
                (f"{key}.{inner_key}", inner)
                for inner_key, inner in value.items()
                if inner_key == name_key or is_device_name(inner_key, inner)
            ]
    # Outside a list, a name may be a recipe's, and a numeric id may be a message counter.
    if name_key := find_name_key(fields):
        name, is_id = fields[name_key], classify_key(name_key) == "id"
        if is_list_item or (not str(name).isdecimal() if is_id else has_value_key(fields)):
            identity.append((name_key, name))
    return tuple(identity)


@dataclass(slots=True)
class _SenderHistory:
    latest: Hashable
    anchor: Hashable  # an earlier sender, whose return shows that senders alternate
    change_count: int = 0
    conflict_s: float = -math.inf


class SenderTracker:
    """Detects tags to which several senders write in turn.

    A sender that replaces another is no conflict, nor is an id that is new in every message.
    """

    def __init__(self, on_skip: OnSkip, fix: str) -> None:
        """`fix` is the advice in the error, in which {keys} stands for the identifying keys."""
        self._on_skip = on_skip
        self._fix = fix
        self._histories: dict[str, _SenderHistory] = {}

    def has_conflict(self, tag: str, sender: Hashable, now_s: float) -> bool:
        if (history := self._histories.get(tag)) is None:
            if len(self._histories) >= MAX_TRACKED_TAGS:
                self._histories.clear()
            history = self._histories[tag] = _SenderHistory(sender, sender)
        elif sender != history.latest:
            if sender == history.anchor or now_s - history.conflict_s < CONFLICT_TIMEOUT_S:
                history.conflict_s = now_s
            history.latest = sender
            history.change_count += 1
            # Brent's cycle detection: constant memory for any number of senders.
            if history.change_count > 1 and history.change_count.bit_count() == 1:
                history.anchor = sender
        return now_s - history.conflict_s < CONFLICT_TIMEOUT_S

    def reject_merged(
        self, items: Sequence[Sample | Capture], identity: Identity, now_s: float
    ) -> list[Sample | Capture]:
        """Return `items`, with a bad sample in place of each whose tag has several senders."""
        checked = list(items)
        merged_tag = None
        for index, item in enumerate(items if identity else ()):
            tag, time_s = (item.tag, item.time_s) if isinstance(item, Capture) else item[:2]
            if self.has_conflict(tag, frozenset(identity), now_s):
                checked[index] = (tag, time_s, math.nan, Quality.BAD)
                merged_tag = merged_tag if _is_metadata(item) else tag
        if merged_tag:
            fix = self._fix.replace("{keys}", ", ".join(path for path, _ in identity))
            self._on_skip(DecodeError("ambiguous", f"several senders share {merged_tag}: {fix}"))
        return checked


def _is_metadata(item: Sample | Capture) -> bool:
    """Whether `item` describes its message, so that senders may share its tag without a loss."""
    if isinstance(item, Capture):
        return False
    key = item[0].rpartition("/")[2]
    return (
        isinstance(item[2], str)
        or classify_key(key) not in (None, "value")
        or normalize_key(key) in _COUNTER_KEYS
    )
