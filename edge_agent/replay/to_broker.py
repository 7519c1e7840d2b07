"""Publishes records to a broker, for a subscribed agent to evaluate."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from edge_agent.core.errors import PlantwatchError
from edge_agent.replay.encoders import ReplayEncoder
from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport.mqtt import Connection, Message, OutgoingMessage

# Below a broker's default queue limit, so that it drops no messages.
MAX_BATCH_MESSAGES = 100
MAX_BATCH_BYTES = 1_000_000


async def check_topics_idle(broker: BrokerConfig, topics: Sequence[str], listen_s: float) -> None:
    """Raise if `topics` have traffic within `listen_s`: a replay would corrupt live data."""
    received: asyncio.Queue[Message] = asyncio.Queue()
    async with Connection(broker, on_message=received.put_nowait) as connection:
        if refused := await connection.subscribe(topics):
            raise PlantwatchError(f"cannot check {refused[0]} for live traffic: access is refused")
        with suppress(TimeoutError):
            message = await asyncio.wait_for(received.get(), listen_s)
            raise PlantwatchError(
                f"{message.topic} already carries traffic on {broker.url}, so nothing was "
                "published: replay to a test broker, or to an asset whose topics are unused"
            )
        if not connection.is_connected:
            raise PlantwatchError(f"disconnected from {broker.url} while checking for live traffic")


async def publish_records(
    broker: BrokerConfig, encoder: ReplayEncoder[Any, Any], records: Sequence[object]
) -> int:
    """Return the number of messages published."""
    message_count = batch_bytes = 0
    batch: list[OutgoingMessage] = []
    delay_s = None
    async with Connection(broker) as connection:
        for time_s, message in chain.from_iterable(map(encoder.encode_record, records)):
            if encoder.is_real_time:
                delay_s = time.time() - time_s if delay_s is None else delay_s
                await asyncio.sleep(time_s + delay_s - time.time())
            batch.append(message)
            message_count += 1
            batch_bytes += len(message.payload)
            is_full = len(batch) >= MAX_BATCH_MESSAGES or batch_bytes >= MAX_BATCH_BYTES
            if encoder.is_real_time or is_full:
                await connection.publish(batch)
                batch, batch_bytes = [], 0
        await connection.publish(batch)
    return message_count
