"""The outbox and its feeds, with real storage and in-memory sinks."""

import asyncio
import sqlite3

import pytest

from edge_agent.core.health import AgentHealth
from edge_agent.engine.alarm_registry import AlarmRegistry
from edge_agent.sinks import event_queue
from edge_agent.sinks import feed as feed_module
from edge_agent.sinks import outbox as outbox_module
from edge_agent.sinks.outbox import Outbox
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig


class MemorySink:
    def __init__(self):
        self.indices = []

    async def publish_changes(self, changes):
        self.indices += [event["index"] for event in changes.events]


class FailingSink:
    async def publish_changes(self, changes):
        raise ConnectionError


class BlockedSink:
    def __init__(self):
        self.called = asyncio.Event()

    async def publish_changes(self, changes):
        self.called.set()
        await asyncio.Event().wait()


class OutboxHarness:
    def __init__(self, storage):
        self.registry, self.health = AlarmRegistry(), AgentHealth()
        self.outbox = Outbox(self.registry, storage, self.health, ["first", "second"])
        self.first, self.second = map(self.outbox.open_feed, ["first", "second"])

    async def commit_events(self, indices):
        for index in indices:
            self.registry.emit_event("test", 0, index=index)
            await self.outbox.commit()


async def drain_feed(feed):
    """Return the indices of the events that `feed` delivers until it is empty."""
    sink = MemorySink()
    async with asyncio.timeout(10):
        await feed.deliver_shutdown_state(sink)
    return sink.indices


def reject_writes(monkeypatch, storage):
    def raise_error(*_):
        raise sqlite3.DatabaseError("database or disk is full")

    for method in ("save_changes", "advance_cursor"):
        monkeypatch.setattr(storage.state, method, raise_error)


@pytest.fixture
def storage(tmp_path, monkeypatch):
    monkeypatch.setattr(event_queue, "MAX_QUEUED_EVENTS", 4)
    monkeypatch.setattr(feed_module, "BATCH_SIZE", 3)
    storage = AsyncStorage(tmp_path, HistoryConfig())
    yield storage
    storage.close()


async def test_failing_sink_delays_no_other_and_loses_no_event(storage):
    harness = OutboxHarness(storage)
    await harness.commit_events(range(3))
    with pytest.raises(ConnectionError):
        await harness.first.deliver_forever(FailingSink())
    assert await drain_feed(harness.second) == [0, 1, 2]
    assert harness.outbox.pending_event_count == 3
    assert await drain_feed(harness.first) == [0, 1, 2]
    assert harness.outbox.pending_event_count == 0


async def test_blocked_sink_delays_no_other_and_resumes_after_restart(storage):
    harness, sink = OutboxHarness(storage), BlockedSink()
    delivery = asyncio.create_task(harness.first.deliver_forever(sink))
    await harness.commit_events([0])
    await sink.called.wait()
    await harness.commit_events(range(1, 10))
    assert await drain_feed(harness.second) == list(range(10))
    delivery.cancel()
    await asyncio.wait([delivery])
    restarted = OutboxHarness(storage)
    assert await drain_feed(restarted.first) == list(range(10))
    assert await drain_feed(restarted.second) == []


async def test_overflow_is_refilled_from_storage_in_order_during_commits(storage):
    harness = OutboxHarness(storage)
    await harness.commit_events(range(20))
    assert harness.outbox.pending_event_count == 4
    indices, _ = await asyncio.gather(
        drain_feed(harness.first), harness.commit_events(range(20, 40))
    )
    assert indices + await drain_feed(harness.first) == list(range(40))


async def test_overflow_on_a_full_disk_delivers_every_event_once(storage, monkeypatch):
    harness = OutboxHarness(storage)
    await harness.commit_events(range(10))
    with monkeypatch.context() as patch:
        reject_writes(patch, storage)
        await harness.commit_events(range(10, 20))
        assert await drain_feed(harness.first) == list(range(20))
    await harness.commit_events([20])
    assert await drain_feed(harness.first) == [20]
    assert await drain_feed(harness.second) == list(range(21))


async def test_unsaved_events_are_bounded_and_counted(storage, monkeypatch):
    monkeypatch.setattr(outbox_module, "MAX_UNSAVED_EVENTS", 2)
    harness = OutboxHarness(storage)
    with monkeypatch.context() as patch:
        reject_writes(patch, storage)
        await harness.commit_events(range(5))
    await harness.outbox.commit()
    assert harness.health.dropped["outbox_full"] == 3
    assert [event["index"] for event in storage.state.load_events()] == [3, 4]
