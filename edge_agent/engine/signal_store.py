"""The `SignalStore` that routes each sample to the buffers of the assets that use its tag."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from edge_agent.assets.buffers import AssetBuffers
from edge_agent.assets.inputs import Gateway, TagInput
from edge_agent.core.health import AgentHealth
from edge_agent.core.signals import Capture, GatewayChange, LoopTrace
from edge_agent.core.sources import GatewayInfo, SampleBatch
from edge_agent.engine.gateways import GatewayRegistry

MAX_UNMAPPED_TAGS = 1000
MAX_UNMAPPED_TAG_LENGTH = 200


class BufferedSignalStore:
    def __init__(
        self, buffers: Mapping[str, AssetBuffers], gateways: GatewayRegistry, health: AgentHealth
    ) -> None:
        """`buffers` are keyed by asset id."""
        self.unmapped_tags: set[str] = set()  # the first tags received that no asset uses
        self._buffers = buffers
        self._gateways = gateways
        self._health = health
        self._inputs: dict[str, list[TagInput]] = {}
        for asset_buffers in buffers.values():
            for tag_input in asset_buffers.inputs.values():
                self._inputs.setdefault(tag_input.tag, []).append(tag_input)
        self._sorted_tags = sorted(self._inputs)

    def add_samples(self, gateway: GatewayInfo, batch: SampleBatch) -> None:
        sender = self._gateways.gateways.get(gateway) or self._gateways.register_gateway(gateway)
        sender.last_received_s = self._health.monotonic_s
        for item in batch:
            if item.__class__ is not tuple:  # faster than isinstance, on the per-sample path
                self._add_non_scalar(item, sender)  # type: ignore[arg-type]
                continue
            tag, time_s, value, quality = item
            if (inputs := self._inputs.get(tag)) is None:
                self._record_unmapped_tag(tag)
                continue
            for tag_input in inputs:
                tag_input.add_sample(time_s, value, quality, sender)

    def mark_gap(self, source: str, *, tag_prefix: str = "", is_overload: bool = False) -> None:
        for tag_input in self._iter_inputs(tag_prefix):
            if tag_input.gateway and tag_input.gateway.source == source:
                tag_input.mark_gap()
        for asset_buffers in self._buffers.values() if is_overload else ():
            gateways = (item.gateway for item in asset_buffers.inputs.values() if item.is_required)
            if any(gateway and gateway.source == source for gateway in gateways):
                asset_buffers.mark_overload()

    def mark_tag_gap(self, tag: str) -> None:
        for tag_input in self._inputs.get(tag, ()):
            tag_input.mark_gap()

    def read_aligned(
        self, asset_ids: Iterable[str], start_s: float, end_s: float
    ) -> dict[str, LoopTrace]:
        return {
            asset_id: trace
            for asset_id in asset_ids
            if (trace := self._buffers[asset_id].read_trace(start_s, end_s))
        }

    def _add_non_scalar(self, item: Capture | GatewayChange, sender: Gateway) -> None:
        if isinstance(item, GatewayChange):
            self._apply_gateway_change(item)
        elif inputs := self._inputs.get(item.tag):
            for tag_input in inputs:
                tag_input.add_capture(item, sender)
        else:
            self._record_unmapped_tag(item.tag)

    def _apply_gateway_change(self, change: GatewayChange) -> None:
        if change.alive or any(self._iter_inputs(change.prefix)):
            self._gateways.set_alive(change.gateway, change.alive)
        for tag_input in () if change.alive else self._iter_inputs(change.prefix):
            tag_input.dead_gateway = change.gateway
            tag_input.mark_gap()

    def _iter_inputs(self, tag_prefix: str) -> Iterator[TagInput]:
        indices = range(bisect_left(self._sorted_tags, tag_prefix), len(self._sorted_tags))
        following_tags = (self._sorted_tags[index] for index in indices)
        for tag in takewhile(lambda tag: tag.startswith(tag_prefix), following_tags):
            yield from self._inputs[tag]

    def _record_unmapped_tag(self, tag: str) -> None:
        if len(self.unmapped_tags) < MAX_UNMAPPED_TAGS:
            self.unmapped_tags.add(tag[:MAX_UNMAPPED_TAG_LENGTH])
