"""One specification per payload format: its decoder, its keys, and how its tags map to topics."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from edge_agent.core.topic_tree import TopicTree
from edge_agent.decode.sparkplug.topics import SPARKPLUG_ROOT, STORED_BIRTHS, parse_topic_filter
from edge_agent.decode.topic_filters import build_covering_filters

if TYPE_CHECKING:
    from edge_agent.decode.config import SourceConfig

Format = Literal[
    "json", "value", "waveform", "binary", "kepware", "opcua", "telegraf", "sparkplug", "custom"
]


@dataclass(frozen=True, kw_only=True)
class FormatSpec:
    """A payload format. This base class describes formats whose payloads name their tags."""

    decoder_path: str  # module.Class, relative to this package
    optional_keys: tuple[str, ...] = ()  # the format-specific keys that a source may set
    path_keys: tuple[str, ...] = ()  # the keys that a source may set under `paths`
    requires_rate: bool = False  # the payload cannot state its sample rate
    by_exception: bool = False  # the default of a source's `by_exception`
    carries_waveforms: bool = False  # every message is a capture, or a chunk of one
    has_topic_per_gateway: bool = False  # a gateway publishes all its tags on one topic
    needs_births: bool = False  # data may be undecodable until a birth message declares its tags

    def get_subscriptions(self, source: SourceConfig) -> list[str]:
        """Return the topic filters of `source`. Raise ValueError if its topic is invalid."""
        return [source.names_topic, source.topic] if source.names_topic else [source.topic]

    def narrow_subscriptions(self, source: SourceConfig, tags: Collection[str]) -> list[str]:
        return self.get_subscriptions(source)

    def get_tag_filter(self, source: SourceConfig) -> str | None:
        return None

    def get_gateway_name(self, source: SourceConfig, topic: str) -> str:
        return topic if self.has_topic_per_gateway else source.topic

    def get_node_name(self, source: SourceConfig, tag: str) -> str | None:
        return None

    def is_birth_topic(self, topic: str) -> bool:
        return False

    def propose_entries(
        self,
        source: SourceConfig,
        topics: Collection[str],
        sources_by_topic: Mapping[str, SourceConfig | None],
        *,
        request_rebirth: bool,
    ) -> list[dict[str, Any]]:
        """Build `sources` entries that subscribe to `topics` with the settings of `source`.

        `sources_by_topic` maps every received topic to the source detected for it, if any.
        """
        excluded = (topic for topic, other in sources_by_topic.items() if other is not source)
        return _build_entries(source, build_covering_filters(topics, excluded))


@dataclass(frozen=True, kw_only=True)
class _TopicTagSpec(FormatSpec):
    """The tag is the topic, unless the source sets a `tag` or `chunk_topic` template."""

    can_narrow_subscriptions: bool = True

    def narrow_subscriptions(self, source: SourceConfig, tags: Collection[str]) -> list[str]:
        if self.can_narrow_subscriptions and self.get_tag_filter(source):
            return _select_matching_topics(tags, source.topic)
        return self.get_subscriptions(source)

    def get_tag_filter(self, source: SourceConfig) -> str | None:
        return None if source.tag or source.binary.chunk_topic else source.topic


class _JsonObjectSpec(FormatSpec):
    """The tag is the topic followed by one level per JSON key."""

    def narrow_subscriptions(self, source: SourceConfig, tags: Collection[str]) -> list[str]:
        # Objects may nest, so any prefix of a tag can be its topic.
        prefixes = {tag[:end] for tag in tags for end, char in enumerate(tag) if char == "/"}
        topics = _select_matching_topics(prefixes, source.topic)
        return [source.names_topic, *topics] if topics and source.names_topic else topics

    def get_tag_filter(self, source: SourceConfig) -> str:
        return source.topic if source.topic.endswith("#") else f"{source.topic}/+/#"


class _SparkplugSpec(FormatSpec):
    """The tag is group/node[/device]/metric.

    Subscriptions cover entire nodes, because a node's devices share one sequence number.
    """

    def get_subscriptions(self, source: SourceConfig) -> list[str]:
        return self._build_node_filters(source, *parse_topic_filter(source.topic))

    def narrow_subscriptions(self, source: SourceConfig, tags: Collection[str]) -> list[str]:
        node_names = {name for tag in tags if (name := self.get_node_name(source, tag))}
        return [
            topic_filter
            for name in node_names
            for topic_filter in self._build_node_filters(source, *name.split("/"))
        ]

    def get_tag_filter(self, source: SourceConfig) -> str:
        group, node = parse_topic_filter(source.topic)
        return f"{group}/{node}/#"

    def get_gateway_name(self, source: SourceConfig, topic: str) -> str:
        levels = topic.removeprefix(STORED_BIRTHS).split("/")
        # A host's command to a node does not show that the node is online.
        return source.topic if levels[2:3] in (["NCMD"], ["DCMD"]) else "/".join(levels[1:4:2])

    def get_node_name(self, source: SourceConfig, tag: str) -> str | None:
        group, node = parse_topic_filter(source.topic)
        levels = tag.split("/", 2)
        if len(levels) == 3 and group in ("+", levels[0]) and node in ("+", levels[1]):
            return "/".join(levels[:2])
        return None

    def is_birth_topic(self, topic: str) -> bool:
        return "BIRTH/" in topic

    def propose_entries(
        self,
        source: SourceConfig,
        topics: Collection[str],
        sources_by_topic: Mapping[str, SourceConfig | None],
        *,
        request_rebirth: bool,
    ) -> list[dict[str, Any]]:
        has_stored_births = any(topic.startswith(STORED_BIRTHS) for topic in sources_by_topic)
        options = {"request_rebirth": request_rebirth, "stored_births": has_stored_births}
        groups = {topic.removeprefix(STORED_BIRTHS).split("/")[1] for topic in topics} - {"STATE"}
        topic_filters = [f"{SPARKPLUG_ROOT}/{group}/#" for group in sorted(groups)]
        return _build_entries(source.model_copy(update=options), topic_filters)

    def _build_node_filters(self, source: SourceConfig, group: str, node: str) -> list[str]:
        node_filter = f"{SPARKPLUG_ROOT}/{group}/+/{node}/#"
        return [STORED_BIRTHS + node_filter, node_filter] if source.stored_births else [node_filter]


def _build_entries(source: SourceConfig, topic_filters: Iterable[str]) -> list[dict[str, Any]]:
    settings = source.model_dump(mode="json", exclude_defaults=True, exclude={"topic"})
    return [{"topic": topic_filter} | settings for topic_filter in topic_filters]


def _select_matching_topics(topics: Iterable[str], topic_filter: str) -> list[str]:
    """Return the `topics` that match `topic_filter` and contain no wildcard characters."""
    tree = TopicTree[bool]()
    tree.add(topic_filter, True)
    return [
        topic for topic in topics if topic and tree.match(topic) and not {"+", "#"} & set(topic)
    ]


FORMAT_SPECS: Mapping[Format, FormatSpec] = {
    "json": _JsonObjectSpec(
        decoder_path="json_object.JsonDecoder",
        optional_keys=("quality", "time_unit", "paths", "identity", "names_topic", "hex"),
        path_keys=("time", "quality"),
    ),
    "value": _TopicTagSpec(decoder_path="bare_value.ValueDecoder", by_exception=True),
    "waveform": _TopicTagSpec(
        decoder_path="waveform.WaveformDecoder",
        optional_keys=("time_unit", "tag", "paths", "rate_hz"),
        path_keys=("samples", "time", "rate_hz", "interval_s", "rpm", "unit"),
        carries_waveforms=True,
    ),
    "binary": _TopicTagSpec(
        decoder_path="binary.BinaryDecoder",
        optional_keys=("rate_hz", "binary"),
        requires_rate=True,
        carries_waveforms=True,
    ),
    "kepware": FormatSpec(
        decoder_path="entry_list.KepwareDecoder",
        optional_keys=("quality", "time_unit", "rate_hz", "include_topic"),
        by_exception=True,
        has_topic_per_gateway=True,
    ),
    "opcua": FormatSpec(
        decoder_path="opcua.OpcUaDecoder",
        optional_keys=("tag", "rate_hz", "include_topic"),
        by_exception=True,
        has_topic_per_gateway=True,
    ),
    "telegraf": FormatSpec(
        decoder_path="telegraf.TelegrafDecoder",
        optional_keys=("quality", "time_unit", "tag", "include_topic"),
    ),
    "sparkplug": _SparkplugSpec(
        decoder_path="sparkplug.decoder.SparkplugDecoder",
        optional_keys=("quality", "rate_hz", "request_rebirth", "stored_births"),
        by_exception=True,
        needs_births=True,
    ),
    "custom": _TopicTagSpec(
        decoder_path="entry_list.CustomDecoder",
        optional_keys=("quality", "time_unit", "tag", "paths", "hex"),
        path_keys=("items", "value", "time", "quality"),
        by_exception=True,
        can_narrow_subscriptions=False,
    ),
}


def list_formats_with_key(key: str) -> list[Format]:
    """Return the formats that accept the format-specific `key`; empty for a common key."""
    return [name for name, spec in FORMAT_SPECS.items() if key in spec.optional_keys]
