"""Runs the engine's jobs on the detector thread, and stores the recordings that result."""

import asyncio
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from edge_agent.assets.recording import Recording
from edge_agent.daemon.plant_analysis import PlantAnalysisScheduler
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import BATCH_SIZE, MonitoringEngine
from edge_agent.store.async_storage import AsyncStorage, StorageError

# Sources stop decoding at this many queued jobs, which bounds the memory held by windows.
MAX_QUEUED_JOBS = 128
# A window costs half as much in a batch as alone, so small batches are this far apart.
MIN_BATCH_INTERVAL_S = 0.08


class DetectionScheduler:
    """Also the sources' `FlowControl`."""

    def __init__(
        self, engine: MonitoringEngine, runner: DetectorRunner, storage: AsyncStorage
    ) -> None:
        self._engine = engine
        self._jobs = engine.jobs
        self._runner = runner
        self._storage = storage
        self._thread = ThreadPoolExecutor(1, "detectors")
        self._has_jobs = asyncio.Event()
        self._jobs_taken = asyncio.Event()
        self._busy_since_s: float | None = None
        engine.jobs.on_append = self._has_jobs.set

    @property
    def busy_s(self) -> float:
        """How long the current batch has been running."""
        return 0.0 if self._busy_since_s is None else time.monotonic() - self._busy_since_s

    def has_capacity(self) -> bool:
        return len(self._jobs) < MAX_QUEUED_JOBS

    async def wait_for_capacity(self) -> None:
        while not self.has_capacity():
            self._jobs_taken.clear()
            await self._jobs_taken.wait()

    async def run(self) -> None:
        engine = self._engine
        analysis = PlantAnalysisScheduler(engine.plant, engine.health, self._save_recordings)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(analysis.run())
            await self._run_batches()

    async def _run_batches(self) -> None:
        loop, started_s = asyncio.get_running_loop(), time.monotonic()
        while True:
            await self._has_jobs.wait()
            if len(self._jobs) < BATCH_SIZE:
                await asyncio.sleep(started_s + MIN_BATCH_INTERVAL_S - time.monotonic())
            self._busy_since_s = started_s = time.monotonic()
            jobs = self._engine.take_jobs()
            self._jobs_taken.set()
            results = await loop.run_in_executor(self._thread, self._runner.run_jobs, jobs)
            if recordings := self._engine.apply_results(results):
                await self._save_recordings(recordings)
            self._busy_since_s = None
            if not self._jobs:
                self._has_jobs.clear()

    async def close(self) -> None:
        await asyncio.to_thread(self._thread.shutdown)

    async def _save_recordings(self, recordings: Sequence[Recording]) -> None:
        health = self._engine.health
        try:
            await self._storage.save_recordings(recordings)
            health.clear_problem("history")
        except StorageError as error:
            health.set_problem("history", str(error))
            health.count_drop("recording", str(error), len(recordings))
