"""The transactional outbox: stores alarm changes, then queues them for each sink."""

import asyncio
import time
import uuid
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from edge_agent.core.alarms import Alarm, AlarmChangeSet, AlarmKey, Transition
from edge_agent.core.health import AgentHealth
from edge_agent.core.reasons import ReasonCode
from edge_agent.engine.alarm_registry import AlarmRegistry
from edge_agent.sinks.event_queue import EventQueue
from edge_agent.sinks.feed import AlarmFeed
from edge_agent.store.async_storage import AsyncStorage, StorageError

MAX_UNSAVED_EVENTS = 100_000
RETRY_INTERVAL_S = 5.0


class Outbox:
    """Sinks receive only stored states, so a crash never retracts one."""

    def __init__(
        self,
        registry: AlarmRegistry,
        storage: AsyncStorage,
        health: AgentHealth,
        event_sinks: Collection[str],
        unsaved: AlarmChangeSet | None = None,
    ) -> None:
        """`event_sinks` names the sinks that deliver events, each of which has a stored cursor.

        `unsaved` holds the changes that the agent before a reload could not store.
        """
        self.removed_alarms: Sequence[AlarmKey] = [alarm.key for alarm in registry.removed_alarms]
        self._registry = registry
        self._storage = storage
        self._health = health
        self._event_sinks = event_sinks
        self._feeds: list[AlarmFeed] = []
        self._queues: list[EventQueue] = []
        self._has_changes = asyncio.Event()
        self._commit_lock = asyncio.Lock()
        storage.state.set_cursors(event_sinks)
        registry.on_change = self._has_changes.set
        # Stored at start-up, so that their retained topics are erased if the assets are removed.
        self.unsaved = unsaved or AlarmChangeSet()
        self.unsaved.alarms |= registry.alarms
        self._closed_alarms = {
            alarm.key: self._close_removed_alarm(alarm)
            for alarm in registry.removed_alarms
            if alarm.active
        }
        self._has_changes.set()

    @property
    def pending_event_count(self) -> int:
        """The backlog of the slowest sink."""
        return max((len(queue.events) for queue in self._queues), default=0)

    def open_event_queue(self, sink_name: str) -> EventQueue:
        """For a sink of events only. Call it before `run`."""
        cursor_name = sink_name if sink_name in self._event_sinks else None
        queue = EventQueue(
            self._storage, cursor_name, self._commit_lock, lambda: self.unsaved.events
        )
        self._queues.append(queue)
        return queue

    def open_feed(self, sink_name: str) -> AlarmFeed:
        """For a sink of alarm states, and of events if it has a cursor. Call it before `run`."""
        feed = AlarmFeed(self._registry.alarms, self.open_event_queue(sink_name))
        self._feeds.append(feed)
        return feed

    async def run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY_INTERVAL_S if self.unsaved else None):
                    await self._has_changes.wait()
            await self.commit()

    async def commit(self) -> StorageError | None:
        """Store the pending changes, and return the error if that fails.

        On a full disk they are delivered anyway, and stored later.
        """
        async with self._commit_lock:
            self._has_changes.clear()
            changes = self._registry.take_changes()
            self.unsaved.alarms |= self._closed_alarms | changes.alarms
            self.unsaved.events += changes.events
            self.unsaved.checkpoints |= changes.checkpoints
            self._closed_alarms = {}
            if (excess_count := len(self.unsaved.events) - MAX_UNSAVED_EVENTS) > 0:
                del self.unsaved.events[:excess_count]
                self._health.count_drop("outbox_full", "events were not stored", excess_count)
            try:
                lost_count = await self._storage.run(self._storage.state.save_changes, self.unsaved)
                self.unsaved = AlarmChangeSet()
            except StorageError as error:
                self._health.set_problem("state", str(error))
                return error
            finally:
                for queue in self._queues:
                    queue.add_events(changes.events)
                for feed in self._feeds:
                    feed.enqueue_changes(changes)
            self._health.clear_problem("state")
            if lost_count:
                detail = "events were pruned before every sink had delivered them"
                self._health.count_drop("undelivered_event", detail, lost_count)
            return None

    async def delete_removed_alarms(self) -> None:
        """Call it once their retained topics are erased."""
        if self.removed_alarms and not await self.commit():  # their closing events are stored first
            with suppress(StorageError):
                await self._storage.run(self._storage.state.delete_alarms, self.removed_alarms)
            self.removed_alarms = []

    def _close_removed_alarm(self, alarm: Alarm) -> Alarm:
        """Emit the last event of an active alarm. It is not evaluable, so it claims no health."""
        now_s = time.time()
        closed = replace(
            Alarm(alarm.asset, alarm.fault, alarm.priority),
            reason="the alarm was removed from the configuration",
            reason_code=ReasonCode.REMOVED,
            diagnosis=alarm.diagnosis,
            event_id=uuid.uuid4().hex,
            since_s=now_s,
        )
        details = closed.describe() | {"id": closed.event_id, "figures": {}}
        self._registry.emit_event(Transition.CLEARED.value, now_s, **details)
        return closed
