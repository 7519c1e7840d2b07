"""Looks up configured nodes, and what is needed to interpret their values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from asyncua import ua

from edge_agent.config.opcua import STATE_ROLES, NodeSpec
from edge_agent.core.modes import is_stopped
from edge_agent.core.signals import Quality, Sample
from edge_agent.decode.arrays import get_rate_stem
from edge_agent.decode.fields import make_sample
from edge_agent.transport.opcua.binary import NodeValue
from edge_agent.transport.opcua.session import Session

_STATE_PROPERTIES = ("EnumStrings", "EnumValues")
_MAX_BUILT_IN_TYPE_ID = 29


@dataclass(slots=True, eq=False)
class Node:
    spec: NodeSpec
    node_id: ua.NodeId
    has_history: bool = False
    state_names: dict[int, str] = field(default_factory=dict)  # of an enumeration
    rate_hz: Any = None  # of a waveform
    rate_node_id: ua.NodeId | None = None  # the node that updates `rate_hz`

    def make_sample(self, item: NodeValue, time_s: float) -> Sample:
        """An enumeration becomes text such as "Auto_1". Uncertain status is bad quality."""
        value = item.value
        if isinstance(value, ua.LocalizedText):
            value = value.Text
        elif isinstance(value, int) and (name := self.state_names.get(value)):
            value = f"{name}_{value:d}"
        value = str(value) if isinstance(value, str) else value
        return make_sample(self.spec.tag, time_s, value, Quality.GOOD, item.is_good)


async def resolve_nodes(
    session: Session, specs: Sequence[NodeSpec]
) -> tuple[list[Node], dict[str, str]]:
    """Return the variables that exist, and the reason for each other tag."""
    node_ids = {spec: session.resolve_tag(spec.tag) for spec in specs}
    failures = {spec.tag: "unknown namespace" for spec in specs if node_ids[spec] is None}
    candidates = [Node(spec, node_id) for spec, node_id in node_ids.items() if node_id is not None]
    access_levels = await session.read_data_values(
        [node.node_id for node in candidates], ua.AttributeIds.AccessLevel
    )
    nodes = []
    for node, access_level in zip(candidates, access_levels, strict=True):
        status = access_level.StatusCode or ua.StatusCode()
        if status.is_good():
            node.has_history = bool(
                (access_level.to_python() or 0) & ua.AccessLevel.HistoryRead.mask
            )
            nodes.append(node)
        elif status.value == ua.StatusCodes.BadAttributeIdInvalid:
            failures[node.spec.tag] = "not a variable"
        else:
            failures[node.spec.tag] = status.name
    await _read_state_names(session, [node for node in nodes if node.spec.role in STATE_ROLES])
    await _find_rates(session, [node for node in nodes if node.spec.is_waveform])
    return nodes, failures


async def _read_state_names(session: Session, nodes: Sequence[Node]) -> None:
    """The names are a property of the variable itself, or come from its data type."""
    node_ids = [node.node_id for node in nodes]
    type_ids = await session.read_values(node_ids, ua.AttributeIds.DataType)
    custom_type_ids = {
        type_id
        for type_id in type_ids
        if isinstance(type_id, ua.NodeId)
        and (type_id.NamespaceIndex or type_id.Identifier not in range(_MAX_BUILT_IN_TYPE_ID + 1))
    }
    owner_ids = [*node_ids, *custom_type_ids]
    property_ids = {
        owner_id: reference.NodeId
        for owner_id, references in zip(
            owner_ids, await session.browse_nodes(owner_ids), strict=True
        )
        for reference in references
        if reference.BrowseName.Name in _STATE_PROPERTIES
    }
    values = await session.read_values(list(property_ids.values()))
    names_by_owner = dict(zip(property_ids, map(_parse_state_names, values), strict=True))
    unnamed_type_ids = list(custom_type_ids - names_by_owner.keys())
    definitions = await session.read_values(unnamed_type_ids, ua.AttributeIds.DataTypeDefinition)
    for type_id, definition in zip(unnamed_type_ids, definitions, strict=True):
        if isinstance(definition, ua.EnumDefinition):
            names_by_owner[type_id] = {item.Value: item.Name or "" for item in definition.Fields}
    for node, type_id in zip(nodes, type_ids, strict=True):
        names = names_by_owner.get(node.node_id) or names_by_owner.get(type_id, {})
        # If no name is known to mean stopped, only the number 0 can.
        if node.spec.role != "running" or any(map(is_stopped, names.values())):
            node.state_names = names


def _parse_state_names(entries: Any) -> dict[int, str]:
    names = {}
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, ua.EnumValueType):
            names[int(entry.Value)] = entry.DisplayName.Text or ""
        elif isinstance(entry, ua.LocalizedText):
            names[index] = entry.Text or ""
    return names


async def _find_rates(session: Session, nodes: Sequence[Node]) -> None:
    """The order of precedence: the tag's own `rate_hz`, a nearby rate node, the server's."""
    unconfigured = []
    for node in nodes:
        rate = session.config.get_rate(node.spec.tag)
        if isinstance(rate, str):
            node.rate_node_id = session.resolve_tag(rate)
            continue
        node.rate_hz = rate
        if rate is None or not isinstance(session.config.rate_hz, dict):
            unconfigured.append(node)
    node_ids = [node.node_id for node in unconfigured]
    names = await session.read_values(node_ids, ua.AttributeIds.BrowseName)
    parents = await session.browse_nodes(node_ids, ua.BrowseDirection.Inverse)
    owner_ids = list({*node_ids, *(item.NodeId for items in parents for item in items)})
    rate_nodes = {
        owner_id: {
            stem: reference.NodeId
            for reference in references
            if (stem := get_rate_stem(reference.BrowseName.Name)) is not None
        }
        for owner_id, references in zip(
            owner_ids, await session.browse_nodes(owner_ids), strict=True
        )
    }
    for node, name, references in zip(unconfigured, names, parents, strict=True):
        nearby_ids = [node.node_id, *(reference.NodeId for reference in references)]
        matches = (
            rate_nodes[owner_id][stem]
            for owner_id in nearby_ids
            for stem in sorted(rate_nodes[owner_id], key=len, reverse=True)
            if _has_stem(name.Name if name else "", stem)
        )
        node.rate_node_id = next(matches, None)


def _has_stem(name: str, stem: str) -> bool:
    """Whether `name` starts with `stem`, which must not end within a number: P1 is not P10."""
    return name.startswith(stem) and not (stem and name[len(stem) :][:1].isdigit())
