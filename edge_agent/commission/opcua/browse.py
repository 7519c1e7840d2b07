"""Lists a server's variables with their browse paths, within limits of depth, count and time."""

import time
from collections import deque
from dataclasses import dataclass, field

from asyncua import ua

from edge_agent.transport.opcua.session import Session, make_node_id

MAX_DEPTH = 16
MAX_NODES = 200_000
BROWSE_TIMEOUT_S = 180.0
_PROPERTY_REFERENCE = make_node_id(ua.ObjectIds.HasProperty)


@dataclass(slots=True)
class AddressSpace:
    paths: dict[ua.NodeId, str] = field(default_factory=dict)  # of the variables
    exceeded_limit: str | None = None


async def browse_variables(session: Session, root_id: ua.NodeId, root_name: str) -> AddressSpace:
    """Browse breadth first, so that a node with several parents gets its shortest path."""
    result, visited = AddressSpace(), {root_id}
    pending = deque([(root_id, root_name, 0)])
    deadline_s = time.monotonic() + BROWSE_TIMEOUT_S
    while pending:
        if time.monotonic() > deadline_s:
            result.exceeded_limit = f"{BROWSE_TIMEOUT_S:g} s"
            break
        parents = [pending.popleft() for _ in range(min(len(pending), session.limits["browse"]))]
        children = await session.browse_nodes([node_id for node_id, _, _ in parents])
        for (_, parent_path, depth), references in zip(parents, children, strict=True):
            for reference in references:
                node_id = _get_plant_node_id(reference, session.namespaces)
                if node_id is None or node_id in visited:
                    continue
                if len(visited) >= MAX_NODES:
                    result.exceeded_limit = f"{MAX_NODES:,} nodes"
                    return result
                if depth >= MAX_DEPTH:
                    result.exceeded_limit = f"{MAX_DEPTH} levels"
                    break
                visited.add(node_id)
                path = f"{parent_path}/{reference.BrowseName.Name}".removeprefix("/")
                if reference.NodeClass == ua.NodeClass.Variable:
                    result.paths[node_id] = path
                pending.append((node_id, path, depth + 1))
    return result


def _get_plant_node_id(
    reference: ua.ReferenceDescription, namespaces: list[str]
) -> ua.NodeId | None:
    """None for another server's node, a standard node or property, or a folder such as _System."""
    target, name = reference.NodeId, reference.BrowseName
    index: int = target.NamespaceIndex
    if uri := getattr(target, "NamespaceUri", None):
        index = namespaces.index(uri) if uri in namespaces else 0
    is_excluded = (
        getattr(target, "ServerIndex", 0)
        or not 0 < index < len(namespaces)
        or (reference.ReferenceTypeId == _PROPERTY_REFERENCE and not name.NamespaceIndex)
        or (reference.NodeClass == ua.NodeClass.Object and (name.Name or "").startswith("_"))
    )
    return None if is_excluded else make_node_id(target.Identifier, index)
