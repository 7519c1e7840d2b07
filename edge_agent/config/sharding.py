"""Partitions one plant's assets among several agents."""

import hashlib
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from pydantic import Field

from edge_agent.assets.config import AssetConfig
from edge_agent.decode.config import SourceConfig
from edge_agent.settings.base import Name, Section
from edge_agent.settings.connections import HttpConfig


class ShardConfig(Section):
    """One agent's shard. Assets that match no pattern go to the shards that have no patterns."""

    name: Name
    assets: list[str] = Field(default_factory=list)
    nodes: list[str] = Field(default_factory=list)
    http: HttpConfig | None = None


def assign_shards(
    shards: Sequence[ShardConfig], assets: Iterable[AssetConfig], sources: Sequence[SourceConfig]
) -> dict[str, str]:
    """Map each asset id to a shard name. The first shard with a matching pattern has priority."""
    default_shards = [shard.name for shard in shards if not shard.assets and not shard.nodes]
    shard_by_asset_id = {}
    for asset in assets:
        node = _find_node_name(next(iter(asset.tags.values())), sources)
        matching_shards = [
            shard.name
            for shard in shards
            if any(fnmatchcase(asset.id, pattern) for pattern in shard.assets)
            or (node and any(fnmatchcase(node, pattern) for pattern in shard.nodes))
        ]
        if matching_shards:
            shard_name = matching_shards[0]
        elif default_shards:
            # A subscription covers an entire node, so the node's assets stay in one shard.
            shard_name = _select_by_rendezvous_hash(default_shards, node or asset.id)
        else:
            raise ValueError(
                f"no agent's patterns match {asset.id}: widen one, or add an agent with none"
            )
        shard_by_asset_id[asset.id] = shard_name
    return shard_by_asset_id


def build_topic_filters(
    sources: Sequence[SourceConfig], assets: Iterable[AssetConfig]
) -> list[str]:
    """Return the narrowest topic filters that deliver the tags of `assets`."""
    tags = {tag for asset in assets for tag in asset.tags.values()}
    return sorted({topic for source in sources for topic in source.narrow_subscriptions(tags)})


def _select_by_rendezvous_hash(shard_names: Sequence[str], key: str) -> str:
    """Select the shard of `key`. Adding a shard moves only the keys assigned to that shard."""
    return max(shard_names, key=lambda name: hashlib.sha256(f"{name}/{key}".encode()).digest())


def _find_node_name(tag: str, sources: Iterable[SourceConfig]) -> str | None:
    return next((name for source in sources if (name := source.get_node_name(tag))), None)
