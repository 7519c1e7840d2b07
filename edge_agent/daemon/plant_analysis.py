"""Runs the analysis across loops on threads of its own, within a CPU budget."""

import asyncio
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import partial

from edge_agent.analysis.pacing import step_hook
from edge_agent.assets.recording import Recording
from edge_agent.core.health import AgentHealth
from edge_agent.engine.plant_analysis import AnalysisRun, PlantAnalysis

log = logging.getLogger(__name__)

# Fractions of one core: on average over successive runs, and during one long run.
SURVEY_CPU_FRACTION, CHECK_CPU_FRACTION = 0.04, 0.15
SURVEY_PEAK_FRACTION, CHECK_PEAK_FRACTION = 0.2, 0.5
UNTHROTTLED_CPU_S = 1.0  # of each run
SLICE_CPU_S = 0.02  # between pauses
INPUT_BATCH_SIZE = 32
COMPONENT = "plant_analysis"


class _Throttle:
    """The step hook of one run, on that run's thread."""

    def __init__(self, peak_fraction: float, is_closed: threading.Event) -> None:
        self.cpu_s = 0.0
        self._pause_factor = 1 / peak_fraction - 1
        self._is_closed = is_closed
        self._next_pause_cpu_s = UNTHROTTLED_CPU_S

    def __call__(self) -> None:
        self.cpu_s = time.thread_time()  # the thread is new for each run
        if self.cpu_s >= self._next_pause_cpu_s:
            self._next_pause_cpu_s = self.cpu_s + SLICE_CPU_S
            self._is_closed.wait(SLICE_CPU_S * self._pause_factor)
        if self._is_closed.is_set():
            raise CancelledError


class PlantAnalysisScheduler:
    """Checks and surveys run independently, so that no alarm waits for a long survey."""

    def __init__(
        self,
        analysis: PlantAnalysis,
        health: AgentHealth,
        save_recordings: Callable[[Sequence[Recording]], Awaitable[None]],
    ) -> None:
        self._analysis = analysis
        self._health = health
        self._save_recordings = save_recordings
        self._is_due = asyncio.Event()
        self._is_closed = threading.Event()
        analysis.on_due = self._notify_due

    async def run(self) -> None:
        analysis = self._analysis
        try:
            await asyncio.gather(
                self._repeat_runs(analysis.take_check, CHECK_CPU_FRACTION, CHECK_PEAK_FRACTION),
                self._repeat_runs(analysis.take_survey, SURVEY_CPU_FRACTION, SURVEY_PEAK_FRACTION),
            )
        finally:
            self._is_closed.set()

    def _notify_due(self) -> None:
        self._is_due.set()  # wakes both waiters
        self._is_due.clear()

    async def _repeat_runs(
        self, take_run: Callable[[], AnalysisRun | None], cpu_fraction: float, peak_fraction: float
    ) -> None:
        while True:
            while (run := take_run()) is None:
                await self._is_due.wait()
            started_s, throttle = time.monotonic(), _Throttle(peak_fraction, self._is_closed)
            await self._execute_run(run, throttle)
            del run  # frees the signals
            await asyncio.sleep(started_s + throttle.cpu_s / cpu_fraction - time.monotonic())

    async def _execute_run(self, run: AnalysisRun, throttle: _Throttle) -> None:
        thread = ThreadPoolExecutor(1, COMPONENT, partial(step_hook.set, throttle))
        run_on_thread = partial(asyncio.get_running_loop().run_in_executor, thread)
        result = None
        try:
            for start in range(0, len(run.asset_ids), INPUT_BATCH_SIZE):
                batch = self._analysis.read_inputs(run.asset_ids[start : start + INPUT_BATCH_SIZE])
                await run_on_thread(partial(run.add_inputs, batch))
            result = await run_on_thread(run.analyse_loops)
            self._health.clear_problem(COMPONENT)
        except Exception as error:  # the waiting alarms must still be raised
            log.debug("the analysis across loops failed", exc_info=True)
            self._health.set_problem(COMPONENT, f"failed: {error!r}")
        finally:
            thread.shutdown(wait=False)
        if recordings := self._analysis.apply_result(run, result):
            await self._save_recordings(recordings)
