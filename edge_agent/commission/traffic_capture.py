"""Captures a broker's traffic for a limited duration."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from edge_agent.commission.routes import build_source_index
from edge_agent.decode import DecodeError, make_decoder
from edge_agent.decode.config import SourceConfig
from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport.mqtt import Connection, Message, OutgoingMessage

MAX_RECORDED_BYTES = 512 << 20
_OVERHEAD_BYTES = 200  # of one message in memory
_POLL_INTERVAL_S = 0.25


class ReceivedMessage(NamedTuple):
    topic: str
    payload: bytes
    time_s: float
    retained: bool


@dataclass(slots=True)
class Traffic:
    messages: list[ReceivedMessage] = field(default_factory=list)
    duration_s: float = 0.0
    refused_filters: list[str] = field(default_factory=list)  # topic filters
    size_bytes: int = 0

    @property
    def is_full(self) -> bool:
        return self.size_bytes >= MAX_RECORDED_BYTES

    def add(self, message: Message) -> None:
        if not self.is_full:
            self.messages.append(
                ReceivedMessage(message.topic, bytes(message.payload), time.time(), message.retain)
            )
            self.size_bytes += len(message.topic) + len(message.payload) + _OVERHEAD_BYTES


def capture_traffic(
    broker: BrokerConfig,
    topic_filters: Sequence[str],
    duration_s: float,
    sources: Sequence[SourceConfig],
) -> Traffic:
    """Capture messages for `duration_s`, or until Ctrl-C or the memory limit.

    Nothing is published, except rebirth requests for `sources` that set `request_rebirth`.
    """
    traffic = Traffic()
    with suppress(KeyboardInterrupt):
        asyncio.run(_record_messages(traffic, broker, topic_filters, duration_s, sources))
    return traffic


async def _record_messages(
    traffic: Traffic,
    broker: BrokerConfig,
    topic_filters: Sequence[str],
    duration_s: float,
    sources: Sequence[SourceConfig],
) -> None:
    routes = build_source_index(sources)
    rebirth_decoders = {
        source: make_decoder(source) for source in sources if source.request_rebirth
    }
    async with Connection(broker, on_message=traffic.add) as connection:
        traffic.refused_filters = await connection.subscribe(topic_filters)
        started_s, processed_count = time.monotonic(), 0
        while traffic.duration_s < duration_s and not traffic.is_full:
            with suppress(TimeoutError):
                await asyncio.wait_for(connection.wait_for_disconnect(), _POLL_INTERVAL_S)
            traffic.duration_s = time.monotonic() - started_s
            new_messages, processed_count = (
                traffic.messages[processed_count:],
                len(traffic.messages),
            )
            for source, decoder in rebirth_decoders.items():
                for message in new_messages:
                    if routes.match(message.topic) is source:
                        with suppress(DecodeError):
                            decoder.decode(*message)
                await connection.publish(
                    OutgoingMessage(*request, qos=0)
                    for request in decoder.get_rebirth_requests(time.time())
                )
