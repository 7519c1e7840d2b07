"""Merges overlapping topic filters, for each of which a broker may send a copy of a message."""

from collections.abc import Iterable, Iterator
from typing import Any

_END = "/"  # the trie key of a complete filter; no level can contain it
_Trie = dict[str, Any]


def merge_overlapping_filters(filters: Iterable[str]) -> list[str]:
    """Return filters that match every topic of `filters`, and no topic twice.

    Filters that overlap only in part, such as a/+/c and a/b/+, become a wider one: a/+/+.
    """
    trie: _Trie = {}
    merged: dict[str, None] = {}
    for topic_filter in filters:
        levels = topic_filter.split("/")
        while node := next(_iter_overlapping_nodes(trie, levels, 0), None):
            other = node.pop(_END)
            del merged[other]
            levels = _build_covering_levels(levels, other.split("/"))
        node = trie
        for level in levels:
            node = node.setdefault(level, {})
        node[_END] = "/".join(levels)
        merged[node[_END]] = None
    return list(merged)


def _iter_overlapping_nodes(node: _Trie, levels: list[str], depth: int) -> Iterator[_Trie]:
    level = levels[depth] if depth < len(levels) else None
    if level in (None, "#") and _END in node:
        yield node
    # A wildcard in the first level does not match a topic that starts with $.
    is_system_topic = not depth and levels[0].startswith("$")
    if _END in node.get("#", ()) and not is_system_topic:
        yield node["#"]
    if level is None:
        return
    keys = list(node) if level in ("+", "#") else [level] if is_system_topic else [level, "+"]
    for key in keys:
        if key in node and key not in (_END, "#") and (depth or key == level or key[:1] != "$"):
            remaining = [*levels[: depth + 1], "#"] if level == "#" else levels
            yield from _iter_overlapping_nodes(node[key], remaining, depth + 1)


def _build_covering_levels(first: list[str], second: list[str]) -> list[str]:
    levels: list[str] = []
    for pair in zip(first, second, strict=False):
        if "#" in pair:
            return [*levels, "#"]
        levels.append(pair[0] if pair[0] == pair[1] else "+")
    return levels if len(first) == len(second) else [*levels, "#"]
