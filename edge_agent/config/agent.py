"""The model of an agent's configuration file."""

import re
import socket
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from pydantic import (
    Field,
    PrivateAttr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from edge_agent.assets.config import MAX_ASSETS, AssetConfig
from edge_agent.assets.loop.config import LoopConfig
from edge_agent.assets.machine.catalogue_file import read_catalogue
from edge_agent.assets.machine.config import MachineConfig
from edge_agent.assets.registry import iter_asset_types
from edge_agent.config.hub import HubClientConfig
from edge_agent.config.notifications import NotificationConfig
from edge_agent.config.opcua import validate_servers
from edge_agent.config.sharding import ShardConfig, assign_shards, build_topic_filters
from edge_agent.config.tag_lists import TagListConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.decode.config import SourceConfig, SparkplugNodeConfig
from edge_agent.decode.dispatch import SOURCE_NAME
from edge_agent.settings.base import LocalPath, Name, Seconds, Section
from edge_agent.settings.connections import BrokerConfig, HttpConfig
from edge_agent.settings.load import load_yaml
from edge_agent.settings.opcua import OpcUaServerConfig
from edge_agent.store.history import HistoryConfig

_AGENT_SUBTOPICS = ("alarms", "events", "agents", "annotations", "commands")


class ModelsConfig(Section):
    """Bundles to use in place of the starter models."""

    loop: LocalPath | None = None
    vibration: LocalPath | None = None


class AgentConfig(Section):
    agent: Name = "plantwatch"
    agents: list[ShardConfig] = Field(default_factory=list)
    broker: BrokerConfig | None = None
    opcua: list[OpcUaServerConfig] = Field(default_factory=list, max_length=100)
    state_dir: LocalPath = Field(Path("state"), validate_default=True)
    http: HttpConfig = HttpConfig()
    topic_root: str = "plantwatch"
    sources: list[SourceConfig] = Field(default_factory=list)
    # Excluded from dumps, since their assets are appended to `loops` and `machines`.
    tag_lists: list[TagListConfig] = Field(default_factory=list, exclude=True)
    loops: list[LoopConfig] = Field(default_factory=list, validate_default=True)
    machines: list[MachineConfig] = Field(default_factory=list, validate_default=True)
    sparkplug_node: SparkplugNodeConfig | None = None
    models: ModelsConfig = ModelsConfig()
    bearing_catalogue: LocalPath | None = None
    history: HistoryConfig = HistoryConfig()
    notifications: list[NotificationConfig] = Field(default_factory=list, max_length=100)
    console_url: str | None = Field(None, pattern=r"^https?://[^\s?#]+$")  # for links
    hub: HubClientConfig | None = None
    alarms: dict[str, bool] = Field(default_factory=dict)  # by fault; overrides its default
    stale_after: Seconds | None = None
    max_shelve: Seconds = 30 * 86400
    _unsharded: "AgentConfig | None" = PrivateAttr(None)

    @field_validator("loops", "machines")
    @classmethod
    def _append_listed_assets(
        cls, assets: list[AssetConfig], info: ValidationInfo
    ) -> list[AssetConfig]:
        tag_lists = info.data.get("tag_lists", ())
        listed = (asset for tag_list in tag_lists for asset in tag_list.assets)
        return [*assets, *(asset for asset in listed if f"{asset.kind}s" == info.field_name)]

    @field_validator("topic_root")
    @classmethod
    def _validate_topic_root(cls, root: str) -> str:
        if not re.fullmatch(r"[^$/+#\0]+(/[^/+#\0]+)*", root) or root.startswith("spBv1.0"):
            raise ValueError("use a dedicated topic without wildcards, such as site1/plantwatch")
        return root

    @model_validator(mode="after")
    def _validate_connections(self) -> Self:
        if not self.broker and (self.sources or self.sparkplug_node):
            key = "sources" if self.sources else "sparkplug_node"
            raise ValueError(f"broker: this key is required with `{key}`; add it")
        if not (self.sources or self.opcua):
            key = "sources" if self.broker else "broker"
            raise ValueError(f"{key}: this key is required without `opcua`; add one of them")
        validate_servers(self.opcua, self.assets, has_mqtt_sources=bool(self.sources))
        return self

    @model_validator(mode="after")
    def _validate_assets(self) -> Self:
        ids = Counter(asset.id for asset in self.assets)
        if duplicates := [asset for asset, count in ids.items() if count > 1]:
            raise ValueError(f"two assets have the id '{duplicates[0]}': ids must be unique")
        if len({shard.name for shard in self.agents}) < len(self.agents):
            raise ValueError("two agents have the same name: names must be unique")
        owners = assign_shards(self.agents, self.assets, self.sources) if self.agents else {}
        if max(Counter(owners.values()).values(), default=len(ids)) > MAX_ASSETS:
            raise ValueError(f"an agent monitors at most {MAX_ASSETS:,} assets: add to `agents`")
        return self

    @model_validator(mode="after")
    def _resolve_bearings(self) -> Self:
        catalogue = read_catalogue(self.bearing_catalogue)
        for machine in self.machines:
            machine.resolve_bearings(catalogue)
        return self

    @model_validator(mode="after")
    def _validate_alarm_settings(self) -> Self:
        faults = {*self.alarms, *(fault for asset in self.assets for fault in asset.alarms)}
        known = {fault for item in iter_asset_types() for fault in item.faults} if faults else set()
        if unknown := sorted(faults - known):
            raise ValueError(
                f"alarms: no fault is named {unknown[0]}: use {', '.join(sorted(known))}"
            )
        return self

    @model_validator(mode="after")
    def _validate_notifications(self) -> Self:
        if len(self.notifications_by_name) < len(self.notifications):
            raise ValueError("two notifications have the same name: names must be unique")
        filtered = {area for destination in self.notifications for area in destination.areas}
        if filtered and (unknown := filtered - {asset.area for asset in self.assets}):
            raise ValueError(f"notifications: no asset has the area {min(unknown)!r}")
        return self

    @property
    def notifications_by_name(self) -> dict[str, NotificationConfig]:
        """Each name identifies a delivery cursor, and the component in the agent's health."""
        return {
            f"notification_{destination.name or number}": destination
            for number, destination in enumerate(self.notifications, start=1)
        }

    @property
    def required_broker(self) -> BrokerConfig:
        """For the components that exist only with a broker."""
        assert self.broker
        return self.broker

    @property
    def source_urls(self) -> dict[str, str]:
        """By the source's name in the agent's health."""
        urls = {SOURCE_NAME: self.broker.url} if self.broker else {}
        return urls | {server.source_name: server.url for server in self.opcua}

    @property
    def assets(self) -> list[AssetConfig]:
        return [*self.loops, *self.machines]

    @property
    def unsharded(self) -> "AgentConfig":
        """The configuration of all shards, or `self` if it is not a shard."""
        return self._unsharded or self

    @property
    def subscriptions(self) -> list[str]:
        if self._unsharded:
            return build_topic_filters(self.sources, self.assets)
        topics = (topic for source in self.sources for topic in source.subscriptions)
        return list(dict.fromkeys(topics))

    def replace_assets(self, assets: Sequence[AssetConfig]) -> "AgentConfig":
        """A copy that has only `assets`."""
        update = {
            field: [asset for asset in assets if f"{asset.kind}s" == field]
            for field in ("loops", "machines")
        }
        return self.model_copy(update=update)

    def is_own_topic(self, topic: str) -> bool:
        """Whether `topic` belongs to the agent. Plant data may use the same `topic_root`."""
        subtopic = topic.removeprefix(f"{self.topic_root}/")
        return subtopic != topic and subtopic.partition("/")[0] in _AGENT_SUBTOPICS

    def select_shard(self, name: str | None) -> "AgentConfig":
        """The configuration of the agent `name`, which defaults to the hostname."""
        if not self.agents:
            if name not in (None, self.agent):
                raise PlantwatchError(f"--agent is {name}, but the configuration has no `agents`")
            return self
        name = name or socket.gethostname()
        shards = {shard.name: shard for shard in self.agents}
        if name not in shards:
            raise PlantwatchError(f"no agent is named {name}: give --agent {' or '.join(shards)}")
        owners = assign_shards(self.agents, self.assets, self.sources)
        owned = [asset for asset in self.assets if owners[asset.id] == name]
        shard_config = self.replace_assets(owned).model_copy(
            update={
                "agent": name,
                "http": shards[name].http or self.http,
                "state_dir": self.state_dir / name,
            }
        )
        shard_config._unsharded = self
        return shard_config


def load_config(path: Path) -> AgentConfig:
    return load_yaml(path, AgentConfig)
