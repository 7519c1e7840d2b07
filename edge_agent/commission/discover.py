"""Proposes a configuration from a plant's MQTT traffic."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from edge_agent.commission.asset_recognition import ObservedTag, has_value_level, propose_assets
from edge_agent.commission.formatting import format_names, format_payload
from edge_agent.commission.proposal import Proposal
from edge_agent.commission.source_detection import detect_sources
from edge_agent.commission.tag_statistics import TagStatistics, TrafficAnalyzer
from edge_agent.commission.traffic_capture import ReceivedMessage
from edge_agent.config.agent import AgentConfig
from edge_agent.decode.config import SourceConfig

_AGENT_TOPIC_ROOT = AgentConfig.model_fields["topic_root"].default
_MAX_SAMPLES = 5
_MIN_REPEAT_RATIO = 0.6


def propose_config(
    messages: Sequence[ReceivedMessage], *, request_rebirth: bool = False
) -> Proposal:
    plant_messages = [
        message for message in messages if not message.topic.startswith(f"{_AGENT_TOPIC_ROOT}/")
    ]
    remarks: list[str] = []
    sources, descriptions = detect_sources(plant_messages, remarks)
    analyzer = _analyze_traffic(plant_messages, sources)
    if _refine_sources(sources, analyzer.tags):
        analyzer = _analyze_traffic(plant_messages, sources)
    proposal = propose_assets(
        {name: _observe_tag(name, tag) for name, tag in analyzer.tags.items()}
    )
    # Without assets, still propose every source as the basis for a manual configuration.
    topics = {
        topic for tag in proposal.used_tags or analyzer.tags for topic in analyzer.tags[tag].topics
    }
    proposal.remarks[:0] = [
        *_format_descriptions({topic: descriptions[topic] for topic in topics}),
        *remarks,
        *analyzer.format_errors(),
        *analyzer.format_empty_messages(),
    ]
    birth_dependent_topics = {topic for topic, source in sources.items() if source.needs_births}
    if not proposal.used_tags:
        proposal.remarks += _format_samples(plant_messages, topics - birth_dependent_topics)
        topics |= birth_dependent_topics
    sources_by_topic = {message.topic: sources.get(message.topic) for message in messages}
    _add_sources(proposal, topics, sources_by_topic, request_rebirth)
    if birth_dependent_topics and not (
        request_rebirth or any(source.get("stored_births") for source in proposal.sources)
    ):
        proposal.remarks.append(
            "Sparkplug nodes that send aliases are readable only from their next birth on, "
            "here and whenever the agent starts. --request-rebirth asks them for one."
        )
    asset_counts = f"{len(proposal.loops):,} loops and {len(proposal.machines):,} machines"
    proposal.remarks.append(f"Found {asset_counts} among {len(analyzer.tags):,} tags.")
    return proposal


def _analyze_traffic(
    messages: Sequence[ReceivedMessage], sources: Mapping[str, SourceConfig]
) -> TrafficAnalyzer:
    routes = {topic: [source] for topic, source in sources.items()}
    catalog_routes = defaultdict(list)
    for source in set(sources.values()):
        if source.names_topic:
            catalog_routes[source.names_topic].append(source)
    routes |= catalog_routes
    names_first = sorted(messages, key=lambda message: message.topic not in catalog_routes)
    return TrafficAnalyzer(names_first, lambda topic: routes.get(topic, ()))


def _refine_sources(sources: dict[str, SourceConfig], tags: Mapping[str, TagStatistics]) -> bool:
    """Update `sources` with the settings that only their decoded `tags` show; True if any."""
    tags_by_source = defaultdict(list)
    for name, tag in tags.items():
        for source_id in {id(sources[topic]) for topic in tag.topics}:
            tags_by_source[source_id].append((name, tag))
    replacements = {}
    for source in set(sources.values()):
        source_tags = tags_by_source[id(source)]
        update: dict[str, bool | None] = {}
        if "include_topic" in source.format_spec.optional_keys and any(
            len(tag.topics) > 1 for _, tag in source_tags
        ):
            update["include_topic"] = True
        if source.by_exception and _is_cyclic(
            [tag for name, tag in source_tags if has_value_level(name)]
        ):
            update["by_exception"] = None
        if update:
            replacements[id(source)] = source.model_copy(update=update)
    sources.update(
        {topic: replacements.get(id(source), source) for topic, source in sources.items()}
    )
    return bool(replacements)


def _is_cyclic(tags: list[TagStatistics]) -> bool:
    """Whether a tag is reported unchanged about as often as any tag is reported."""
    max_report_count = max((tag.report_count for tag in tags), default=0)
    return any(tag.repeat_count > max(_MIN_REPEAT_RATIO * max_report_count, 2) for tag in tags)


def _observe_tag(name: str, tag: TagStatistics) -> ObservedTag:
    return ObservedTag(
        name,
        tag.latest_value,
        tag.period_s,
        is_waveform=bool(tag.capture),
        by_exception=tag.source.reports_by_exception,
        source=id(tag.source),
    )


def _format_descriptions(descriptions: Mapping[str, str]) -> list[str]:
    topics_by_description = defaultdict(list)
    for topic, description in sorted(descriptions.items()):
        if description:
            topics_by_description[description].append(topic)
    return [
        f"Inferred for {format_names(topics)}: {description}."
        for description, topics in topics_by_description.items()
    ]


def _format_samples(messages: Sequence[ReceivedMessage], topics: Collection[str]) -> list[str]:
    payloads = {message.topic: message.payload for message in messages}
    return [
        f"No asset was recognised on {topic}. Sample: {format_payload(payloads[topic])}"
        for topic in sorted(topics)[:_MAX_SAMPLES]
    ]


def _add_sources(
    proposal: Proposal,
    topics: Collection[str],
    sources_by_topic: Mapping[str, SourceConfig | None],
    request_rebirth: bool,
) -> None:
    """Add sources that cover `topics`. `sources_by_topic` has every received topic."""
    topics_by_source = defaultdict(list)
    for topic in sorted(topics):
        if source := sources_by_topic[topic]:
            topics_by_source[source].append(topic)
    for source, source_topics in topics_by_source.items():
        proposal.sources += source.format_spec.propose_entries(
            source, source_topics, sources_by_topic, request_rebirth=request_rebirth
        )
