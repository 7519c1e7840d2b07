"""Moves one session's values to the signal store, through a bounded queue."""

import asyncio
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from edge_agent.assets.config import AssetConfig
from edge_agent.config.opcua import NodeSpec
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.health import AgentHealth
from edge_agent.core.signals import Capture, Quality, Sample
from edge_agent.core.sources import FlowControl, GatewayInfo, SignalStore
from edge_agent.sources.opcua.backfill import find_backfill_groups, read_backfill
from edge_agent.sources.opcua.directory import NodeDirectory
from edge_agent.transport.opcua.binary import PublishResponse
from edge_agent.transport.opcua.nodes import Node, resolve_nodes
from edge_agent.transport.opcua.notifications import NotificationDecoder
from edge_agent.transport.opcua.session import Session
from edge_agent.transport.opcua.subscription import Subscriber

MAX_QUEUED_BYTES = 64 << 20
MAX_BATCH_BYTES = 2 << 20  # of the responses that are decoded and sorted together
SAMPLES_PER_SLICE = 1000
# Loops whose history is not read by then start from live data alone.
BACKFILL_TIMEOUT_S = 180.0
CONCURRENT_BACKFILLS = 4
INITIAL_LOOKUP_DELAY_S, MAX_LOOKUP_DELAY_S = 2.0, 120.0


class OverloadError(PlantwatchError):
    """The queue is full. Only a new subscription reports the changes that are dropped."""


@dataclass(slots=True, eq=False)
class FeedContext:
    """What a server's sessions share."""

    gateway: GatewayInfo
    assets: Sequence[AssetConfig]
    specs: Sequence[NodeSpec]
    store: SignalStore
    directory: NodeDirectory
    health: AgentHealth
    flow_control: FlowControl
    known_tags: set[str] = field(default_factory=set)


class SessionFeed:
    def __init__(self, session: Session, context: FeedContext) -> None:
        self.queued_bytes = 0
        self.is_subscribed = asyncio.Event()
        self._session = session
        self._context = context
        self._decoder = NotificationDecoder(
            lambda error: context.health.count_drop(error.reason, error.detail), context.known_tags
        )
        self._subscriber = Subscriber(session, self._decoder, len(context.specs))
        self._queue: asyncio.Queue[list[PublishResponse]] = asyncio.Queue()

    def start_tasks(self, tasks: asyncio.TaskGroup) -> None:
        tasks.create_task(self._subscribe_nodes())
        tasks.create_task(self._receive_responses())
        tasks.create_task(self._drain_queue())
        tasks.create_task(self._session.watch_server_state())

    async def _subscribe_nodes(self) -> None:
        """Missing nodes are looked up again, as a server may add them after it has started."""
        context, specs, delay_s = self._context, self._context.specs, INITIAL_LOOKUP_DELAY_S
        directory, server = context.directory, context.gateway.name
        while True:
            nodes, failures = await resolve_nodes(self._session, specs)
            directory.update_server(server, (node.spec.tag for node in nodes), failures)
            if refusals := await self._backfill_and_monitor(nodes):
                directory.update_server(server, (), refusals)
            if not (
                specs := [spec for spec in specs if spec.tag in failures or spec.tag in refusals]
            ):
                return
            await asyncio.sleep(delay_s)
            delay_s = min(2 * delay_s, MAX_LOOKUP_DELAY_S)
            await self._session.read_namespaces()

    async def _backfill_and_monitor(self, nodes: Sequence[Node]) -> dict[str, str]:
        """Subscribe to a loop just after its history is delivered, so that time only advances."""
        context, session = self._context, self._session
        assets = context.assets if session.config.backfill and nodes else ()
        groups = find_backfill_groups(assets, {node.spec.tag: node for node in nodes})
        deferred = {node for group in groups for node in group.nodes}
        monitor_nodes = self._subscriber.monitor_nodes
        refusals = await monitor_nodes([node for node in nodes if node not in deferred])
        context.store.add_samples(context.gateway, ())  # or a long outage would now time it out
        self.is_subscribed.set()
        deadline_s = time.monotonic() + BACKFILL_TIMEOUT_S
        # The slowest loops gain the most.
        groups.sort(key=lambda group: -group.assets[0].sample_period_s)
        for start in range(0, len(groups), CONCURRENT_BACKFILLS):
            if time.monotonic() > deadline_s:
                break
            batch = groups[start : start + CONCURRENT_BACKFILLS]
            reads = (read_backfill(session, group, context.store) for group in batch)
            for samples in await asyncio.gather(*reads):
                await self._deliver_items(samples)
                context.known_tags.update(sample[0] for sample in samples if not sample[3])
            batch_nodes = [node for group in batch for node in group.nodes]
            refusals |= await monitor_nodes(batch_nodes)
            deferred.difference_update(batch_nodes)
        return refusals | await monitor_nodes([node for node in nodes if node in deferred])

    async def _receive_responses(self) -> None:
        batch, batch_bytes = [], 0
        while True:
            batch.append(response := await self._subscriber.receive_response())
            size_bytes = sum(map(len, response.data_changes))
            batch_bytes += size_bytes
            self.queued_bytes += size_bytes
            if self.queued_bytes > MAX_QUEUED_BYTES:
                raise OverloadError("values arrive faster than they are evaluated")
            if not response.has_more or batch_bytes >= MAX_BATCH_BYTES:
                self._queue.put_nowait(batch)
                batch, batch_bytes = [], 0

    async def _drain_queue(self) -> None:
        context = self._context
        while True:
            responses = await self._queue.get()
            self.queued_bytes -= sum(len(body) for item in responses for body in item.data_changes)
            result = self._decoder.decode_responses(responses)
            context.health.message_count += len(result.samples) + len(result.captures)
            for tag in result.overflowed_tags:
                context.health.count_drop("server_overflow", f"the server dropped values of {tag}")
                context.store.mark_tag_gap(tag)
            context.store.add_samples(context.gateway, ())  # a keep-alive confirms held values
            await self._deliver_items(result.samples)
            for capture in result.captures:
                await self._deliver_items([capture])

    async def _deliver_items(self, items: Sequence[Sample] | Sequence[Capture]) -> None:
        context = self._context
        for start in range(0, len(items), SAMPLES_PER_SLICE):
            await context.flow_control.wait_for_capacity()
            batch: Sequence[Sample | Capture] = items[start : start + SAMPLES_PER_SLICE]
            if context.directory.ambiguous_tags:
                batch = [self._invalidate_if_ambiguous(item) for item in batch]
            context.store.add_samples(context.gateway, batch)
            await asyncio.sleep(0)  # yield to keepalives and HTTP

    def _invalidate_if_ambiguous(self, item: Sample | Capture) -> Sample | Capture:
        tag, time_s = (item.tag, item.time_s) if isinstance(item, Capture) else item[:2]
        if tag not in self._context.directory.ambiguous_tags:
            return item
        self._context.health.count_drop("ambiguous", f"several OPC UA servers have {tag}")
        return tag, time_s, math.nan, Quality.BAD
