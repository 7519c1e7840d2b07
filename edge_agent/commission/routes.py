"""Maps topics and tags to the sources that can produce them."""

from collections.abc import Iterable

from edge_agent.config.agent import AgentConfig
from edge_agent.config.opcua import is_node_tag
from edge_agent.core.topic_tree import TopicTree
from edge_agent.decode.config import SourceConfig


def build_source_index(sources: Iterable[SourceConfig]) -> TopicTree[SourceConfig]:
    tree = TopicTree[SourceConfig]()
    for source in sources:
        for topic_filter in source.subscriptions:
            tree.add(topic_filter, source)
    return tree


def find_unreachable_tags(config: AgentConfig) -> set[str]:
    """Return the tags that no source can produce; empty if any source can produce any tag."""
    tree = TopicTree[SourceConfig]()
    for source in config.sources:
        if source.tag_filter is None:
            return set()
        tree.add(source.tag_filter, source)
    tags = (tag for asset in config.assets for tag in asset.tags.values())
    return {tag for tag in tags if not (tree.match(tag) or is_node_tag(tag, config.opcua))}
