"""Erases the retained topics that an earlier configuration left on the broker."""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress

from edge_agent.core.alarms import AlarmKey
from edge_agent.sinks.outbox import Outbox
from edge_agent.sinks.topics import Topics
from edge_agent.store.async_storage import AsyncStorage, StorageError
from edge_agent.transport.messages import PublishRefusedError
from edge_agent.transport.mqtt import Connection

log = logging.getLogger(__name__)

PROPERTY_NAME = "retained_topics"  # the (topic_root, agent) of the last session


class RetainedTopicCleaner:
    def __init__(
        self,
        topics: Topics,
        outbox: Outbox,
        storage: AsyncStorage,
        other_shard_asset_ids: Collection[str],
    ) -> None:
        stored = storage.state.load_property(PROPERTY_NAME)
        self._previous = Topics(*stored) if stored else None
        self.previous_root = (self._previous or topics).root
        self._topics = topics
        self._outbox = outbox
        self._storage = storage
        self._other_shard_asset_ids = other_shard_asset_ids

    async def erase_stale_topics(self, connection: Connection, keys: Iterable[AlarmKey]) -> None:
        """`keys` are the current alarms. Call it before publishing any of them."""
        topics, previous, removed = self._topics, self._previous, self._outbox.removed_alarms
        # Another agent now owns the topics of an asset that moved to its shard.
        stale = [(topics, key) for key in removed if key[0] not in self._other_shard_asset_ids]
        if previous and previous.root != topics.root:
            stale += [(previous, key) for key in (*keys, *removed)]
        messages = [message for owner, key in stale for message in owner.build_erase_messages(key)]
        if previous and previous != topics:
            messages.append(previous.build_status_message({})._replace(payload=b""))
        try:
            await connection.publish(messages)
        except PublishRefusedError as error:
            log.warning("retained topics of an earlier configuration remain: %s", error)
            return
        await self._outbox.delete_removed_alarms()
        if previous != topics:
            self._previous = topics
            with suppress(StorageError):
                save_property = self._storage.state.save_property
                await self._storage.run(save_property, PROPERTY_NAME, (topics.root, topics.agent))
