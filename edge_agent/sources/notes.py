"""Receives technicians' notes over MQTT. Each gets a receipt and a PUBACK once it is stored."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import orjson

from edge_agent.config.agent import AgentConfig
from edge_agent.core.health import AgentHealth
from edge_agent.sources.subscriptions import report_refused_filters
from edge_agent.store.async_storage import StorageError
from edge_agent.transport.mqtt import Connection, OutgoingMessage
from edge_agent.user_requests import (
    MAX_LABEL_CHARACTERS,
    MAX_REQUEST_BYTES,
    Note,
    RequestError,
    RequestHandler,
)

RETRY_INTERVAL_S = 2.0


class NoteConsumer:
    def __init__(
        self,
        config: AgentConfig,
        previous_topic_root: str,
        handler: RequestHandler,
        health: AgentHealth,
        other_shard_asset_ids: Collection[str],
    ) -> None:
        """The broker may still hold notes that were sent under `previous_topic_root`."""
        self._agent = config.agent
        self._topic = f"{config.topic_root}/annotations"
        self._accepted_topics = self._topic, f"{previous_topic_root}/annotations"
        self._receipt_topic = f"{config.topic_root}/agents/{config.agent}/receipts"
        self._handler = handler
        self._health = health
        self._other_shard_asset_ids = other_shard_asset_ids

    async def subscribe(self, connection: Connection) -> None:
        refused = await connection.subscribe([self._topic], qos=1)
        report_refused_filters(self._health, "notes_subscription", refused)

    async def consume_messages(self, connection: Connection) -> None:
        async for message in connection.receive_messages():
            if message.topic not in self._accepted_topics:
                self._health.count_drop("bad_note", f"{message.topic} is not under topic_root")
            # An empty payload only erases a retained message.
            elif message.payload and (receipt := await self._store_note(message.payload)):
                # QoS 0: a PUBACK could not be read while a backlog of notes pauses the socket.
                payload = orjson.dumps(receipt | {"agent": self._agent})
                await connection.publish([OutgoingMessage(self._receipt_topic, payload, qos=0)])
            await connection.acknowledge_message(message)

    async def _store_note(self, payload: bytes) -> dict[str, Any] | None:
        """Returns the receipt once the note is stored or rejected, or None for another shard's."""
        while True:
            try:
                note = Note.parse(payload)
                if note.asset in self._other_shard_asset_ids:
                    return None
                stored = await self._handler.add_note(note)
            except RequestError as error:
                self._health.count_drop("bad_note", str(error))
                return _read_identity(payload) | {"stored": False, "error": str(error)}
            except StorageError:
                await asyncio.sleep(RETRY_INTERVAL_S)
            else:
                return {"id": stored["id"], "asset": note.asset, "stored": True, "error": ""}


def _read_identity(payload: bytes) -> dict[str, Any]:
    """The `id` and `asset` of an invalid note, where they are readable."""
    identity = {"id": "", "asset": ""}
    with suppress(orjson.JSONDecodeError, AttributeError):
        fields = orjson.loads(payload[: MAX_REQUEST_BYTES + 1])
        for key in identity:
            if isinstance(value := fields.get(key), str | int):
                identity[key] = str(value)[:MAX_LABEL_CHARACTERS]
    return identity
