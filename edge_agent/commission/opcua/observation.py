"""Subscribes to nodes for a limited duration, and collects their statistics."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from edge_agent.commission.tag_statistics import TagStatistics
from edge_agent.config.opcua import NodeSpec
from edge_agent.decode.config import SourceConfig
from edge_agent.transport.opcua.nodes import Node, resolve_nodes
from edge_agent.transport.opcua.notifications import NotificationDecoder
from edge_agent.transport.opcua.session import Session
from edge_agent.transport.opcua.subscription import Subscriber

_BY_EXCEPTION_SOURCE = SourceConfig(topic="opcua", format="opcua", by_exception=True)


@dataclass(slots=True)
class Observation:
    """Each mapping is keyed by tag."""

    nodes: dict[str, Node] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    statistics: dict[str, TagStatistics] = field(
        default_factory=lambda: defaultdict(partial(TagStatistics, _BY_EXCEPTION_SOURCE))
    )
    errors: dict[str, str] = field(default_factory=dict)  # an example, by drop reason


async def observe_nodes(
    session: Session, specs: Sequence[NodeSpec], duration_s: float, result: Observation
) -> None:
    """`result` is filled in as values arrive, so it is usable after a cancellation."""
    nodes, result.failures = await resolve_nodes(session, specs)
    decoder = NotificationDecoder(
        lambda error: result.errors.update({error.reason: error.detail}), set()
    )
    subscriber = Subscriber(session, decoder, len(nodes))
    result.failures |= await subscriber.monitor_nodes(nodes)
    result.nodes = {node.spec.tag: node for node in nodes if node.spec.tag not in result.failures}

    async def record_response() -> None:
        notifications = decoder.decode_responses([await subscriber.receive_response()])
        for sample in notifications.samples:
            tag = result.statistics[sample[0]]
            tag.add_report(sample, has_unknown_age=not tag.report_count)
        for capture in notifications.captures:
            result.statistics[capture.tag].add_report(capture, has_unknown_age=False)

    if not result.nodes:
        return
    await record_response()  # the current values, however short `duration_s` is
    try:
        async with asyncio.timeout(duration_s) as timeout:
            while True:
                await record_response()
    except TimeoutError:
        if not timeout.expired():
            raise
