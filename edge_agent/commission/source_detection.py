"""Detects the source settings that decode each topic of captured traffic."""

from collections import defaultdict
from collections.abc import Sequence

from edge_agent.commission.formatting import format_names, format_payload
from edge_agent.commission.traffic_capture import ReceivedMessage
from edge_agent.decode.base import MAX_TAG_LENGTH
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.format_detection import (
    DetectedFormat,
    UnsupportedPayloadError,
    build_source,
    detect_format,
    link_name_catalogs,
)

# Detection reads each topic's newest messages, which are the least likely to be stale.
MAX_MESSAGES = 50_000  # shared equally between the topics
MIN_MESSAGES_PER_TOPIC, MAX_MESSAGES_PER_TOPIC = 6, 2000
MAX_BYTES_PER_TOPIC = 8 << 20


def detect_sources(
    messages: Sequence[ReceivedMessage], remarks: list[str]
) -> tuple[dict[str, SourceConfig], dict[str, str]]:
    """Return each topic's source, and a description of the fields that were inferred for it.

    Topics with equal settings map to the same source object.
    """
    detections = _detect_formats(messages, remarks)
    link_name_catalogs(detections)
    topics_by_settings = defaultdict(list)
    for topic, detected in detections.items():
        # Gateways differ in dialect, and the first two topic levels usually identify a gateway.
        gateway = (detected.quality_key, *topic.split("/")[:-1][:2]) if detected.quality_key else ()
        topics_by_settings[repr(detected.settings), gateway].append(topic)
    sources: dict[str, SourceConfig] = {}
    unique_sources: dict[SourceConfig, SourceConfig] = {}
    for topics in topics_by_settings.values():
        source = build_source([detections[topic] for topic in topics])
        sources |= dict.fromkeys(topics, unique_sources.setdefault(source, source))
    if dialects := {source.quality for source in unique_sources if source.quality} - {"boolean"}:
        remarks.append(
            f"Quality codes were inferred to be {format_names(dialects)}: check that they are."
        )
    return sources, {topic: detected.description for topic, detected in detections.items()}


def _detect_formats(
    messages: Sequence[ReceivedMessage], remarks: list[str]
) -> dict[str, DetectedFormat]:
    payloads_by_topic = defaultdict(list)
    for topic, payload, *_ in messages:
        if payload and len(topic) <= MAX_TAG_LENGTH:
            payloads_by_topic[topic].append(payload)
    share = MAX_MESSAGES // max(len(payloads_by_topic), 1)
    detections = {}
    topics_by_error = defaultdict(list)
    for topic, payloads in payloads_by_topic.items():
        count = min(share, MAX_MESSAGES_PER_TOPIC, MAX_BYTES_PER_TOPIC // len(payloads[-1]))
        try:
            detections[topic] = detect_format(
                topic, payloads[-max(count, MIN_MESSAGES_PER_TOPIC) :]
            )
        except UnsupportedPayloadError as error:
            topics_by_error[str(error)].append(topic)
    for reason, topics in topics_by_error.items():
        sample = format_payload(payloads_by_topic[min(topics)][-1])
        remarks.append(f"Skipped {format_names(topics)}: {reason}. Sample: {sample}")
    return detections
