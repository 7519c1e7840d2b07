"""The events that one sink has not yet delivered, backed by its stored cursor."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress

from edge_agent.core.alarms import Event
from edge_agent.store.async_storage import AsyncStorage, StorageError

MAX_QUEUED_EVENTS = 100_000  # further events are read from storage once the queue is empty


class EventQueue:
    """Holds every event until it is acknowledged, in order. Without `cursor_name`, it is empty."""

    def __init__(
        self,
        storage: AsyncStorage,
        cursor_name: str | None,
        commit_lock: asyncio.Lock,
        get_unsaved_events: Callable[[], Sequence[Event]],
    ) -> None:
        """`get_unsaved_events` returns the committed events that storage has not accepted."""
        self._storage = storage
        self._cursor_name = cursor_name
        self._commit_lock = commit_lock
        self._get_unsaved_events = get_unsaved_events
        self._last_delivered_id = ""  # ahead of the stored cursor while the disk is full
        self.events = deque(self._load_stored_events())
        self._has_overflowed = bool(cursor_name) and (
            len(self.events) >= MAX_QUEUED_EVENTS or bool(get_unsaved_events())
        )
        self._has_new_events = asyncio.Event()

    def add_events(self, events: Sequence[Event]) -> None:
        if self._cursor_name and events:
            self._has_overflowed |= len(self.events) + len(events) > MAX_QUEUED_EVENTS
            if not self._has_overflowed:
                self.events += events
            self._has_new_events.set()

    async def wait_for_events(self) -> None:
        while not await self.refill_events():
            await self._has_new_events.wait()
            self._has_new_events.clear()

    async def acknowledge_events(self, count: int) -> None:
        """Remove the oldest `count` events, and store the cursor."""
        for _ in range(count):
            self._last_delivered_id = self.events.popleft()["id"]
        if count:
            with suppress(StorageError):  # at worst, the events are delivered again
                advance_cursor = self._storage.state.advance_cursor
                await self._storage.run(advance_cursor, self._cursor_name, self._last_delivered_id)

    async def refill_events(self) -> bool:
        """After an overflow, reload the queue once it is empty. Returns whether it has events."""
        if self._has_overflowed and not self.events:
            with suppress(StorageError):
                async with self._commit_lock:  # a concurrent commit's events would be skipped
                    self.events += await self._load_backlog()
                    self._has_overflowed = len(self.events) >= MAX_QUEUED_EVENTS
        return bool(self.events)

    async def _load_backlog(self) -> Sequence[Event]:
        """The events after the last delivered one: those in storage, then the unsaved ones."""
        unsaved = self._get_unsaved_events()
        for index, event in enumerate(unsaved):
            if event["id"] == self._last_delivered_id:
                return unsaved[index + 1 :][:MAX_QUEUED_EVENTS]
        stored = await self._storage.run(self._load_stored_events)
        return [*stored, *unsaved][:MAX_QUEUED_EVENTS]

    def _load_stored_events(self) -> list[Event]:
        if self._cursor_name is None:
            return []
        return self._storage.state.load_undelivered_events(
            self._cursor_name, MAX_QUEUED_EVENTS, after_id=self._last_delivered_id
        )
