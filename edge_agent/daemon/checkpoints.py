"""Saves and restores the assets' buffers, baselines and votes, so that a restart resets none."""

import asyncio
import heapq
from collections.abc import Mapping, Sequence

from edge_agent.core.health import AgentHealth
from edge_agent.engine.monitor import AssetMonitor
from edge_agent.store.async_storage import AsyncStorage, StorageError

INTERVAL_S = 5.0
# Saving every asset at every interval would wear out flash storage.
ASSETS_PER_INTERVAL = 10
ASSETS_PER_TRANSACTION = 200


class Checkpointer:
    def __init__(
        self, monitors: Mapping[str, AssetMonitor], storage: AsyncStorage, health: AgentHealth
    ) -> None:
        """Restores the stored checkpoints."""
        self._monitors = monitors
        self._storage = storage
        self._health = health
        self._last_saved_s = dict.fromkeys(monitors, -INTERVAL_S)
        for asset_id, checkpoint in storage.state.load_checkpoints():
            try:
                if asset_id in monitors:
                    monitors[asset_id].restore_checkpoint(checkpoint)
            except Exception as error:  # damage can cause any exception, and must not stop others
                health.count_drop("bad_checkpoint", f"{asset_id}: unreadable checkpoint: {error!r}")

    async def run(self) -> None:
        while True:
            await asyncio.sleep(INTERVAL_S)
            await self.save_most_valuable()

    async def save_most_valuable(self) -> None:
        """Save the assets whose unsaved data would take longest to collect again."""

        def compute_priority(monitor: AssetMonitor) -> float:
            age_s = self._health.monotonic_s - self._last_saved_s[monitor.id]
            return monitor.buffers.checkpoint_weight_s * age_s

        monitors = self._monitors.values()
        unsaved = (monitor for monitor in monitors if monitor.buffers.has_unsaved_changes)
        await self._save_assets(heapq.nlargest(ASSETS_PER_INTERVAL, unsaved, key=compute_priority))

    async def save_all(self) -> None:
        await self._save_assets([item for item in self._monitors.values() if item.has_activity])

    async def _save_assets(self, monitors: Sequence[AssetMonitor]) -> None:
        for start in range(0, len(monitors), ASSETS_PER_TRANSACTION):
            batch = monitors[start : start + ASSETS_PER_TRANSACTION]
            checkpoints = {monitor.id: monitor.save_checkpoint() for monitor in batch}
            for monitor in batch:
                monitor.buffers.has_unsaved_changes = False
                self._last_saved_s[monitor.id] = self._health.monotonic_s
            try:
                await self._storage.run(self._storage.state.save_checkpoints, checkpoints)
                self._health.clear_problem("checkpoints")
            except StorageError as error:
                self._health.set_problem("checkpoints", str(error))
                for monitor in batch:
                    monitor.buffers.has_unsaved_changes = True
