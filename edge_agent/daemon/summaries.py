"""Records the engine's findings as summaries, and saves them a few assets at a time."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from edge_agent.assets.config import AssetConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.core.summaries import HOUR_S, SummaryUpdate
from edge_agent.engine.alarm_summaries import summarize_alarms
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.engine.summary_recorder import SummaryRecorder
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.database import CorruptDatabaseError, rename_damaged_database
from edge_agent.store.summaries import SummaryStore
from edge_agent.store.summary_format import FILE_NAME

INTERVAL_S = 5.0
# 10,000 assets take 11 minutes, which bounds both the writes to flash and the loss on a kill.
ASSETS_PER_INTERVAL = 75
ASSETS_PER_TRANSACTION = 200
COMPONENT = "summaries"
ALARM_IMPORT_TASK = "import_alarms"


class SummaryWriter:
    """Alarms do not depend on summaries, so a failure only degrades the agent."""

    def __init__(
        self,
        engine: MonitoringEngine,
        get_snapshot: Callable[[str], AssetSnapshot],
        storage: AsyncStorage,
    ) -> None:
        self._config = engine.config
        self._health = engine.health
        self._storage = storage
        self._store: SummaryStore | None = None
        self._recorder = recorder = SummaryRecorder(engine.health)
        engine.on_window = lambda asset_id, time_s: recorder.add_snapshot(
            get_snapshot(asset_id), time_s
        )
        try:
            states = self._open_store().load_recorder_states()
        except (PlantwatchError, sqlite3.Error, OSError) as error:
            self._health.set_problem(COMPONENT, str(error))
            return
        for asset_id, state in states:
            with suppress(ValueError, TypeError):  # a damaged state only restarts its hour
                if asset_id in engine.monitors:
                    recorder.restore_state(asset_id, state)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self.import_alarms())
            while True:
                await asyncio.sleep(INTERVAL_S)
                await self.save_assets(ASSETS_PER_INTERVAL)

    async def close(self) -> None:
        while self._recorder.unsaved_asset_count and await self.save_assets(ASSETS_PER_TRANSACTION):
            pass
        with suppress(PlantwatchError):
            await self._storage.run(self._close_store)

    async def save_assets(self, max_count: int) -> bool:
        """Return whether the write succeeded. Otherwise, the changes stay in the recorder."""
        if not (updates := self._recorder.list_updates(max_count)):
            return True
        try:
            await self._write_updates(updates)
        except PlantwatchError as error:
            self._health.set_problem(COMPONENT, str(error))
            return False
        self._health.clear_problem(COMPONENT)
        for update in updates:
            self._recorder.mark_saved(update)
        return True

    async def import_alarms(self) -> None:
        """Runs to completion once for each new file. After a failure, the next start retries."""
        storage = self._storage
        try:
            store = await storage.run(self._open_store)
            if await storage.run(store.is_task_completed, ALARM_IMPORT_TASK):
                return
            for asset in self._config.assets:
                if update := await storage.run(self._summarize_stored_alarms, asset):
                    await self._write_updates([update])
            await storage.run(store.mark_task_completed, ALARM_IMPORT_TASK)
        except PlantwatchError as error:
            self._health.set_problem(COMPONENT, str(error))

    def _summarize_stored_alarms(self, asset: AssetConfig) -> SummaryUpdate | None:
        if not (events := self._storage.state.load_events(asset.id)):
            return None
        recorded_s = self._storage.history.get_time_range(asset.id)["newest_s"] or 0.0
        try:
            voted_s = [event["ts_ms"] / 1000 for event in events if "figures" in event]
            # The audit trail does not show when the data ended, so a recording must prove it.
            data_end_s = min(max([recorded_s, *voted_s[-1:]]), time.time() + HOUR_S)
            hours = summarize_alarms(asset, events, data_end_s)
        except (KeyError, TypeError, ValueError) as error:
            self._health.count_drop("summary", f"{asset.id}: unreadable event: {error!r}")
            return None
        return SummaryUpdate(asset.id, hours, data_end_s) if hours else None

    async def _write_updates(self, updates: Sequence[SummaryUpdate]) -> None:
        await self._storage.save_recordings([])  # restores the disk's free reserve, or raises
        await self._storage.run(self._save_within_quota, updates)

    def _save_within_quota(self, updates: Sequence[SummaryUpdate]) -> None:
        store, history = self._open_store(), self._storage.history
        previous_count = store.evicted_count
        store.save_updates(updates, time.time())
        history.evicted_count += store.evicted_count - previous_count
        history.set_summary_bytes(store.get_size_bytes())

    def _close_store(self) -> None:
        if self._store:
            self._store.database.close()

    def _open_store(self) -> SummaryStore:
        """A full disk may prevent it at start-up, so every write calls it."""
        if self._store is None:
            directory = self._storage.directory
            try:
                self._store = SummaryStore(directory, self._config.history)
            except CorruptDatabaseError:
                name = rename_damaged_database(directory / FILE_NAME).name
                problem = f"the hourly and daily history was damaged, and is now in {name}"
                self._health.set_problem("old_summaries", problem)
                self._store = SummaryStore(directory, self._config.history)
        return self._store
