"""Matches MQTT topics against filters."""

from typing import Generic, TypeVar

Value = TypeVar("Value")


class TopicTree(Generic[Value]):
    """A trie of topic filters. The most specific match applies: a literal, then `+`, then `#`."""

    def __init__(self) -> None:
        self._children: dict[str, TopicTree[Value]] = {}
        self._values: list[Value] = []

    def add(self, topic_filter: str, value: Value) -> None:
        node = self
        for level in topic_filter.split("/"):
            node = node._children.setdefault(level, TopicTree())
        node._values.append(value)

    def match(self, topic: str) -> Value | None:
        """Return the first value of the most specific filter that matches `topic`."""
        return next(iter(self.match_all(topic)), None)

    def match_all(self, topic: str) -> list[Value]:
        """Return every value of the most specific filter that matches `topic`, in order."""
        return self._match_levels(topic.split("/"), 0)

    def _match_levels(self, levels: list[str], depth: int) -> list[Value]:
        if depth == len(levels) and self._values:
            return self._values
        for key in (levels[depth], "+") if depth < len(levels) else ():
            child = self._children.get(key)
            if child and (values := child._match_levels(levels, depth + 1)):
                return values
        multi_level = self._children.get("#")
        return multi_level._values if multi_level else []
