"""Stores the decoders' Sparkplug births, so that aliases outlast a restart or a reload."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Protocol, runtime_checkable

from edge_agent.decode import Decoder
from edge_agent.store.async_storage import AsyncStorage, StorageError

log = logging.getLogger(__name__)

PROPERTY_NAME = "decoder_state"
MIN_SAVE_INTERVAL_S = 10.0
# A larger state is saved less often, which bounds the writes to about 10 kB a second.
SAVE_INTERVAL_PER_DEFINITION_S = 0.01


@runtime_checkable
class StatefulDecoder(Protocol):
    @property
    def definition_count(self) -> int: ...

    def export_state(self) -> Any: ...

    def restore_state(self, state: Any) -> None: ...


class DecoderStateStore:
    def __init__(self, storage: AsyncStorage) -> None:
        self._storage = storage
        self._states: dict[str, Any] = storage.state.load_property(PROPERTY_NAME, {})

    async def restore_and_save(self, decoders: Sequence[Decoder]) -> None:
        """Restore at once, then save periodically and when cancelled."""
        by_topic: dict[str, StatefulDecoder] = {}
        for decoder in decoders:
            if isinstance(decoder, StatefulDecoder):
                by_topic.setdefault(decoder.source.topic, decoder)
        for topic in by_topic.keys() & self._states.keys():
            try:
                by_topic[topic].restore_state(self._states[topic])
            except (ValueError, TypeError, KeyError) as error:
                log.warning("the stored births of %s are unreadable: %r", topic, error)
        self._states = {}
        try:
            while by_topic:
                count = sum(decoder.definition_count for decoder in by_topic.values())
                await asyncio.sleep(
                    max(MIN_SAVE_INTERVAL_S, SAVE_INTERVAL_PER_DEFINITION_S * count)
                )
                await self._save_states(by_topic)
        except asyncio.CancelledError:
            await self._save_states(by_topic)
            raise

    async def _save_states(self, decoders: dict[str, StatefulDecoder]) -> None:
        states = {topic: decoder.export_state() for topic, decoder in decoders.items()}
        with suppress(StorageError):  # an older state is revalidated too
            await self._storage.run(self._storage.state.save_property, PROPERTY_NAME, states)
