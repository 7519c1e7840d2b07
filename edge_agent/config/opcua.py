"""Decides which tags are read from which OPC UA server."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from edge_agent.assets.config import AssetConfig
from edge_agent.settings.opcua import NODE_ID_EXAMPLE, OpcUaServerConfig, parse_node_tag

DEFAULT_SAMPLING_INTERVAL_S = 1.0
STATE_ROLES = ("mode", "running")


@dataclass(frozen=True, slots=True)
class NodeSpec:
    """How to read one tag."""

    tag: str
    role: str = ""
    period_s: float = 0.0  # of its fastest asset, or 0 if none has a period
    is_waveform: bool = False

    @property
    def sampling_interval_s(self) -> float:
        return self.period_s or DEFAULT_SAMPLING_INTERVAL_S


def list_node_specs(server: OpcUaServerConfig, assets: Iterable[AssetConfig]) -> list[NodeSpec]:
    """The tags that `server` may have: those that name it, and those that name no server."""
    specs: dict[str, NodeSpec] = {}
    for asset in assets:
        waveform_roles = asset.waveform_roles
        for role, tag in asset.tags.items():
            if (address := parse_node_tag(tag)) and address.server in (None, server.name):
                spec = NodeSpec(tag, role, asset.sample_period_s, role in waveform_roles)
                other = specs.get(tag, spec)
                specs[tag] = min(other, spec, key=lambda item: item.period_s or float("inf"))
    return list(specs.values())


def is_node_tag(tag: str, servers: Sequence[OpcUaServerConfig]) -> bool:
    """Whether `tag` is read from one of `servers`, and so not from the broker."""
    address = parse_node_tag(tag) if servers else None
    return bool(address and address.server in (None, *(server.name for server in servers)))


def validate_servers(
    servers: Sequence[OpcUaServerConfig], assets: Iterable[AssetConfig], *, has_mqtt_sources: bool
) -> None:
    for key, values in (
        ("url", [server.url for server in servers]),
        ("name", [server.label for server in servers]),
    ):
        if duplicates := [value for value, count in Counter(values).items() if count > 1]:
            raise ValueError(f"two opcua servers have the {key} {duplicates[0]}")
    for asset in () if has_mqtt_sources else assets:
        for role, tag in asset.tags.items():
            if is_node_tag(tag, servers):
                continue
            if address := parse_node_tag(tag):
                raise ValueError(f"{asset.id} {role}: no opcua server is named {address.server}")
            raise ValueError(
                f"{asset.id} {role}: {tag} is not a node id such as {NODE_ID_EXAMPLE}, "
                "and there are no MQTT `sources`"
            )
