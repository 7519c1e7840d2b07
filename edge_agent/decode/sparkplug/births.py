"""The metric definitions in a node's or a device's birth message."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from edge_agent.decode.base import (
    MAX_NESTING,
    MAX_TAG_LENGTH,
    DecodeError,
    check_value_count,
)
from edge_agent.decode.sparkplug.values import (
    ARRAY_TYPES,
    decode_text,
    read_properties,
    read_scalar,
)

# A step this many times larger than the metric's largest previous step is a discontinuity.
_JUMP_FACTOR = 4.0


@dataclass(slots=True, eq=False)
class MetricDefinition:
    """One metric, with enough history to detect that its alias now carries another metric."""

    tag: str
    datatype: int = 0
    properties: dict[str, Any] | None = None  # arrays only: data messages may omit them
    members: Sequence["MetricDefinition"] = ()
    last_value: float | None = None
    largest_step: float = 0.0

    def record_value(self, value: float) -> None:
        if (
            self.last_value is not None
            and (step := abs(value - self.last_value)) > self.largest_step
        ):
            self.largest_step = step
        self.last_value = value


@dataclass(slots=True, eq=False)
class Birth:
    """One birth's definitions. Aliases are scoped by their parent: a node, device or template."""

    by_tag: dict[str, MetricDefinition] = field(default_factory=dict)
    by_alias: dict[tuple[str, int], MetricDefinition | None] = field(default_factory=dict)
    checked_gap_count: int = 0  # the node's gap count at this birth's latest message
    size: int = 0
    prefix: str = ""  # the tag prefix; cleared once the loss of aliases is reported
    is_restored: bool = False  # from before a restart, and not yet confirmed by a message

    def add_definitions(
        self, parent_tag: str, metrics: Sequence[Any], depth: int = 1
    ) -> list[MetricDefinition]:
        self.size += len(metrics)
        check_value_count(self.size)
        members = []
        for metric in metrics:
            tag = f"{parent_tag}/{decode_text(metric.name)}"
            is_valid = metric.name and len(tag) <= MAX_TAG_LENGTH and depth <= MAX_NESTING
            definition = MetricDefinition(tag, metric.datatype) if is_valid else None
            if metric.HasField("alias"):
                # An alias assigned to two metrics is ambiguous, so it resolves to neither.
                existing = self.by_alias.setdefault((parent_tag, metric.alias), definition)
                if existing and existing.tag != tag:
                    self.by_alias[parent_tag, metric.alias] = None
            if definition is None or tag in self.by_tag:
                continue
            self.by_tag[tag] = definition
            members.append(definition)
            if metric.HasField("template_value"):
                definition.members = self.add_definitions(
                    tag, metric.template_value.metrics, depth + 1
                )
            elif metric.datatype in ARRAY_TYPES:
                definition.properties = read_properties(metric)
        return members

    def resolve_metric(self, parent_tag: str, metric: Any, use_aliases: bool) -> MetricDefinition:
        """Return the definition of `metric`. Its name takes precedence over its alias."""
        aliased = (
            self.by_alias.get((parent_tag, metric.alias)) if metric.HasField("alias") else None
        )
        if metric.name:
            tag = f"{parent_tag}/{decode_text(metric.name)}"
            if aliased and aliased.tag != tag and use_aliases:
                self.by_alias.clear()  # the node has renumbered
            return self.by_tag.get(tag) or MetricDefinition(tag)
        if not (use_aliases and self.by_alias):
            lost_prefix = ""
            if not self.by_alias:
                lost_prefix, self.prefix = self.prefix, ""
            raise DecodeError(
                "no_birth",
                f"{parent_tag} sends aliases, and its current birth is not known: "
                "wait for the next one, or set request_rebirth on the source",
                lost_prefix,
            )
        if aliased is None:
            raise DecodeError("unknown_alias", f"{parent_tag} has no alias {metric.alias}")
        return aliased

    def has_renumbered_aliases(self, parent_tag: str, metrics: Iterable[Any]) -> bool:
        """Whether `metrics` has an unknown alias, or metrics whose values appear swapped."""
        jumps = []
        for metric in metrics:
            if metric.name:
                continue
            if (parent_tag, metric.alias) not in self.by_alias:
                return True
            definition = self.by_alias[parent_tag, metric.alias]
            if definition and definition.last_value is not None and not metric.is_historical:
                value = read_scalar(metric, definition.datatype)
                if (
                    type(value) is float
                    and abs(value - definition.last_value) > _JUMP_FACTOR * definition.largest_step
                ):
                    jumps.append((definition.last_value, value))
        previous_values = sorted(last_value for last_value, _ in jumps)
        intervals = [(value, abs(value - last_value) / _JUMP_FACTOR) for last_value, value in jumps]
        return (
            sum(
                bisect_left(previous_values, center - radius)
                < bisect_right(previous_values, center + radius)
                for center, radius in intervals
            )
            >= 2
        )

    def has_foreign_value(self, parent_tag: str, metrics: Iterable[Any]) -> bool:
        """Whether a value of `metrics` jumped from its own metric's last value to another's."""
        last_values = sorted(
            item.last_value
            for item in self.by_alias.values()
            if item and item.last_value is not None
        )
        for metric in metrics:
            definition = None if metric.name else self.by_alias.get((parent_tag, metric.alias))
            if not definition or definition.last_value is None or not definition.largest_step:
                continue
            if type(value := read_scalar(metric, definition.datatype)) is float:
                radius = abs(value - definition.last_value) / _JUMP_FACTOR
                if radius > definition.largest_step and bisect_left(
                    last_values, value - radius
                ) < bisect_right(last_values, value + radius):
                    return True
        return False

    def to_json(self) -> dict[str, Any]:
        definitions = [
            (
                item.tag,
                item.datatype,
                item.properties,
                [member.tag for member in item.members],
                item.last_value,
                item.largest_step,
            )
            for item in self.by_tag.values()
        ]
        aliases = [(*key, item and item.tag) for key, item in self.by_alias.items()]
        return {"definitions": definitions, "aliases": aliases, "size": self.size}

    @classmethod
    def from_json(cls, owner: str, document: dict[str, Any]) -> "Birth":
        birth = cls(size=int(document["size"]), prefix=f"{owner}/", is_restored=True)
        for tag, datatype, properties, _, last_value, step in document["definitions"]:
            # JSON stores an infinite step as null.
            largest_step = math.inf if step is None else step
            birth.by_tag[tag] = MetricDefinition(
                tag, datatype, properties, (), last_value, largest_step
            )
        for tag, _, _, member_tags, *_ in document["definitions"]:
            birth.by_tag[tag].members = [birth.by_tag[member] for member in member_tags]
        for parent_tag, alias, tag in document["aliases"]:
            birth.by_alias[parent_tag, alias] = birth.by_tag.get(tag)
        return birth
