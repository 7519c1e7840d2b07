"""Wires one running agent together. It is the `AgentView`; no component sees more of it."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from typing import Any

from edge_agent.config.agent import AgentConfig
from edge_agent.console.pages import Console
from edge_agent.core.alarms import AlarmChangeSet
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.snapshots import AgentStatus, AssetDetail, AssetSnapshot, InputReport
from edge_agent.core.sources import Source
from edge_agent.daemon.cases import CaseIndexer
from edge_agent.daemon.checkpoints import Checkpointer
from edge_agent.daemon.detection import DetectionScheduler
from edge_agent.daemon.notifications import create_notification_tasks
from edge_agent.daemon.request_handler import AgentRequestHandler
from edge_agent.daemon.summaries import SummaryWriter
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.engine.snapshots import SnapshotBuilder
from edge_agent.http.server import serve_application
from edge_agent.sinks.clashes import AssetClashDetector
from edge_agent.sinks.mqtt import SINK_NAME, PersistentSession
from edge_agent.sinks.outbox import Outbox
from edge_agent.sinks.retained_topics import RetainedTopicCleaner
from edge_agent.sinks.topics import Topics
from edge_agent.sources.mqtt import MqttSource
from edge_agent.sources.notes import NoteConsumer
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.web.api import create_application

TICK_INTERVAL_S = 1.0
STALL_TIMEOUT_S = 30.0


class Agent:
    """Call `run` once, and cancel it to stop the agent. A reload creates a new instance."""

    def __init__(self, config: AgentConfig, unsaved: AlarmChangeSet | None = None) -> None:
        """`unsaved` holds the changes that the agent before a reload could not store."""
        self.config = config
        self.ready = asyncio.Event()
        self.storage = AsyncStorage(config.state_dir, config.history)
        try:
            self._create_components(unsaved or AlarmChangeSet())
        except BaseException as error:
            self.storage.close()  # releases the lock, so that a failed reload can start over
            if isinstance(error, sqlite3.Error):
                raise PlantwatchError(
                    f"cannot use {config.state_dir / 'state.sqlite'}: {error}; "
                    "if it is damaged, restore a backup"
                ) from error
            raise

    def _create_components(self, unsaved: AlarmChangeSet) -> None:
        config, storage = self.config, self.storage
        storage.state.unsaved_checkpoints = dict(unsaved.checkpoints)
        alarms = {alarm.key: alarm for alarm in storage.state.load_alarms()} | unsaved.alarms
        self.engine = engine = MonitoringEngine(config, alarms.values(), time.time())
        self.health = health = engine.health
        if storage.corruption:  # shown until the next start
            health.set_problem("old_history", storage.corruption)
        self.runner = DetectorRunner(config, health)
        event_sinks = [*([SINK_NAME] if config.broker else []), *config.notifications_by_name]
        self.outbox = Outbox(engine.alarms, storage, health, event_sinks, unsaved)
        self._handler = AgentRequestHandler(engine, storage, self.outbox)
        self._scheduler = DetectionScheduler(engine, self.runner, storage)
        self._checkpointer = Checkpointer(engine.monitors, storage, health)
        self._snapshots = SnapshotBuilder(engine)
        self._summaries = SummaryWriter(engine, self._snapshots.get_snapshot, storage)
        self._sources: list[Source] = []
        self._get_hub_status: Callable[[], Mapping[str, Any]] = dict
        self._started_s = time.time()
        self._start_monotonic_s = self._last_tick_s = time.monotonic()
        # Each runs for the agent's lifetime. An exception in one stops the agent.
        self._tasks: list[Callable[[], Coroutine[Any, Any, None]]] = [
            self.outbox.run,
            self._scheduler.run,
            self._checkpointer.run,
            self._summaries.run,
            CaseIndexer(storage, health).run,
            self._run_ticks,
        ]
        self.subscribed = asyncio.Event()  # set while the broker's data session is subscribed
        if config.broker:
            self.subscribed = self._add_broker_sessions()
        else:  # there are no retained topics to erase first
            self._tasks.append(self.outbox.delete_removed_alarms)
        self._add_optional_components()

    async def run(self) -> None:
        try:
            application = create_application(self.config, self, self._handler, self.storage)
            console = Console(application, self.config, self, self.storage)
            application.add_routes(console.list_routes())
            async with (
                serve_application(application, self.config.http),
                asyncio.TaskGroup() as tasks,
            ):
                for source in self._sources:
                    tasks.create_task(source.run(self.engine.signals))
                for task in self._tasks:
                    tasks.create_task(task())
                self.ready.set()
        finally:
            await self._scheduler.close()
            await self.outbox.commit()
            await self._checkpointer.save_all()
            await self._summaries.close()
            self.storage.close()

    @property
    def is_progressing(self) -> bool:
        """Whether ticks, detection and storage calls complete. A source outage stops none."""
        tick_age_s = time.monotonic() - self._last_tick_s
        return max(tick_age_s, self._scheduler.busy_s, self.storage.busy_s) < STALL_TIMEOUT_S

    def get_status(self) -> AgentStatus:
        engine, health = self.engine, self.health
        return AgentStatus(
            name=self.config.agent,
            started_s=self._started_s,
            is_progressing=self.is_progressing,
            is_receiving=any(health.sources_connected.values()) and engine.is_receiving,
            sources_connected=dict(health.sources_connected),
            gateways_down=sorted(engine.gateways.down),
            problems=dict(health.problems),
            asset_count=len(engine.monitors),
            message_count=health.message_count,
            window_count=health.window_count,
            dropped=dict(health.dropped),
            evicted_recording_count=self.storage.history.evicted_count,
            queued_bytes=sum(source.queued_bytes for source in self._sources),
            pending_event_count=self.outbox.pending_event_count,
            models=self.runner.list_models(),
        )

    def get_asset(self, asset_id: str) -> AssetDetail | None:
        return self._snapshots.get_asset(asset_id)

    def list_assets(self) -> Sequence[AssetSnapshot]:
        return self._snapshots.list_assets()

    def get_input_report(self) -> InputReport:
        return self._snapshots.get_input_report()

    def get_hub_status(self) -> Mapping[str, Any]:
        return self._get_hub_status()

    def _add_broker_sessions(self) -> asyncio.Event:
        """Returns the event that is set while the data session is subscribed."""
        config, other_ids = self.config, self.engine.other_shard_asset_ids
        health, storage, handler = self.health, self.storage, self._handler
        topics = Topics(config.topic_root, config.agent)
        clashes = AssetClashDetector(topics, self.engine.monitors, health)
        cleaner = RetainedTopicCleaner(topics, self.outbox, storage, other_ids)
        source = MqttSource(
            config, health, self._scheduler, handler, other_ids, clashes.find_other_owner, storage
        )
        notes = NoteConsumer(config, cleaner.previous_root, handler, health, other_ids)
        session = PersistentSession(
            config, self.outbox, self, health, notes, cleaner, clashes, source.subscribed
        )
        self._sources.append(source)
        self._tasks.append(session.run)
        return source.subscribed

    def _add_optional_components(self) -> None:
        config = self.config
        self._tasks += create_notification_tasks(config, self.engine, self.outbox)
        if config.opcua:
            from edge_agent.sources.opcua.source import create_sources  # loads asyncua

            set_alive = self.engine.gateways.set_alive
            self._sources += create_sources(config, self.health, self._scheduler, set_alive)
        if config.hub:
            from edge_agent.hub_client.client import HubClient  # loads cryptography

            client = HubClient(
                config, config.hub, self.storage, self.runner, self.health, self.list_assets
            )
            self._get_hub_status = client.get_status
            self._tasks.append(client.run)
        if config.sparkplug_node:
            from edge_agent.sinks.sparkplug_node import SparkplugNode  # loads protobuf

            node = SparkplugNode(config, config.sparkplug_node, self, self.health, self.storage)
            self._tasks.append(partial(node.run, self.outbox.open_feed("sparkplug")))

    async def _run_ticks(self) -> None:
        while True:
            await asyncio.sleep(TICK_INTERVAL_S)
            self._last_tick_s = time.monotonic()
            self.engine.advance_time(time.time(), self._last_tick_s - self._start_monotonic_s)
