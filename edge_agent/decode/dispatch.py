"""Decodes each MQTT message with its source's decoder, and passes the result to a sink."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from edge_agent.core.health import AgentHealth
from edge_agent.core.signals import Capture, Quality
from edge_agent.core.sources import GatewayInfo, SampleBatch, SampleSink
from edge_agent.core.topic_tree import TopicTree
from edge_agent.decode import DecodeError, Decoder, combine_decoders, make_decoder
from edge_agent.decode.config import SourceConfig

SOURCE_NAME = "broker"
MAX_CACHED_TOPICS = 200_000
MAX_GATEWAYS = 2000  # further senders share one gateway for each configured source


class _Route(NamedTuple):
    decode: Callable[[str, bytes, float, bool], SampleBatch]
    gateway: GatewayInfo


class MessageDispatcher:
    def __init__(
        self,
        sources: Sequence[SourceConfig],
        sink: SampleSink,
        health: AgentHealth,
        is_own_topic: Callable[[str], bool],
    ) -> None:
        self.decoders = [make_decoder(source, self._on_skip) for source in sources]
        self._sink = sink
        self._health = health
        self._is_own_topic = is_own_topic
        self._routes: dict[str, _Route] = {}  # by topic
        self._gateways: dict[tuple[str, str], GatewayInfo] = {}
        self._filters = TopicTree[tuple[SourceConfig, Decoder]]()
        for source, decoder in zip(sources, self.decoders, strict=True):
            for topic_filter in source.subscriptions:
                self._filters.add(topic_filter, (source, decoder))

    def dispatch_message(
        self, topic: str, payload: bytes, now_s: float, retained: bool = False
    ) -> None:
        """An error affects only this message, and is counted."""
        if (route := self._routes.get(topic) or self._create_route(topic)) is None:
            return
        decode, gateway = route
        try:
            batch = decode(topic, payload, now_s, retained)
            self._sink.add_samples(gateway, _mark_retained(batch) if retained else batch)
        except DecodeError as error:
            self._health.count_drop(error.reason, f"{topic}: {error}")
        except Exception as error:  # a bug must not stop the other assets either
            self._health.count_drop("internal_error", f"{topic}: {error!r}")

    def mark_gap(self, *, births_missed: bool = True, is_overload: bool = False) -> None:
        """Messages were missed: the connection was lost, or the ingest queue overflowed."""
        for decoder in self.decoders:
            decoder.reset(births_missed=births_missed)
        self._sink.mark_gap(SOURCE_NAME, is_overload=is_overload)

    def _on_skip(self, error: DecodeError) -> None:
        self._health.count_drop(error.reason, str(error))
        if error.lost_prefix:
            self._sink.mark_gap(SOURCE_NAME, tag_prefix=error.lost_prefix)

    def _create_route(self, topic: str) -> _Route | None:
        if self._is_own_topic(topic):  # a filter as wide as # also matches the agent's output
            return None
        if not (matches := self._filters.match_all(topic)):
            self._health.count_drop("no_source", topic)
            return None
        source, decoder = matches[0]
        decode: Callable[[str, bytes, float, bool], SampleBatch] = decoder.decode
        if len(matches) > 1:  # several sources have the same filter
            decode = combine_decoders([decoder for _, decoder in matches], self._on_skip)
        name = source.get_gateway_name(topic)
        if (source.topic, name) not in self._gateways and len(self._gateways) >= MAX_GATEWAYS:
            name = source.topic
        info = GatewayInfo(SOURCE_NAME, name, source.reports_by_exception, source.carries_waveforms)
        gateway = self._gateways.setdefault((source.topic, name), info)
        if len(self._routes) >= MAX_CACHED_TOPICS:
            self._routes.clear()
        route = self._routes[topic] = _Route(decode, gateway)
        return route


def _mark_retained(batch: SampleBatch) -> SampleBatch:
    """A retained value has an unknown age, and a retained capture may predate a repair."""
    return [
        (*item[:3], Quality.UNDATED) if isinstance(item, tuple) and not item[3] else item
        for item in batch
        if not isinstance(item, Capture)
    ]


def is_lifecycle_topic(topic: str) -> bool:
    """Whether a message on `topic` may be a Sparkplug birth or death, which redefines aliases."""
    return "BIRTH/" in topic or "DEATH/" in topic
