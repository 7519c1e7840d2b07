"""Decides when the loops are analysed together, and applies the results to their monitors.

A survey of every loop runs periodically. A check runs when an alarm waits for its loop's role; in
a large plant it takes only the loops that oscillate, so that the wait stays short.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from edge_agent.analysis.pacing import run_step_hook
from edge_agent.analysis.plant import EMPTY_RESULT, PlantResult, analyse_plant
from edge_agent.analysis.ranking import get_fault_score
from edge_agent.analysis.roles import apply_role
from edge_agent.analysis.summary import LoopSummary, summarise_loop
from edge_agent.assets.recording import Recording
from edge_agent.core.alarms import Transition
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import Findings
from edge_agent.core.plant import NO_ROLE, PlantRole
from edge_agent.core.signals import LoopWindow
from edge_agent.engine.monitor import AssetMonitor

SURVEY_INTERVAL_WINDOWS = 3  # for each loop, on average
MAX_LOOPS_FOR_FULL_CHECK = 300


class LoopInput(NamedTuple):
    """A copy of one loop's state, which any thread may read."""

    asset_id: str
    window: LoopWindow
    findings: Findings
    area: str


@dataclass(slots=True)
class AnalysisRun:
    """Call `add_inputs` with the inputs of `asset_ids`, then `analyse_loops`, on any one thread."""

    asset_ids: Sequence[str]
    is_full: bool
    waiting_ids: frozenset[str]  # the loops whose alarms this run releases
    analyse: Callable[[Sequence[LoopSummary]], PlantResult]
    summaries: list[LoopSummary] = field(default_factory=list)

    def add_inputs(self, inputs: Iterable[LoopInput]) -> None:
        for asset_id, window, findings, area in inputs:
            run_step_hook()
            traces = [window.recent, window.slow] if window.slow else [window.recent]
            self.summaries.append(summarise_loop(asset_id, asset_id, traces, findings, area))

    def analyse_loops(self) -> PlantResult:
        return self.analyse(self.summaries)


class PlantAnalysis:
    """Call it on the engine's thread. `on_due` is called when a run may have become due."""

    def __init__(self, monitors: Iterable[AssetMonitor]) -> None:
        loops = {
            monitor.id: monitor
            for monitor in monitors
            if LoopWindow in monitor.buffers.window_types.values()
        }
        self.on_due: Callable[[], None] = lambda: None
        self._loops: Mapping[str, AssetMonitor] = loops if len(loops) > 1 else {}
        self._waiting_ids: set[str] = set()
        self._windows_until_survey = len(loops)
        self._result = EMPTY_RESULT
        self._group_ids = count(1)
        for monitor in self._loops.values():
            monitor.request_role = self._request_role

    def count_window(self, asset_id: str) -> None:
        if asset_id in self._loops:
            self._windows_until_survey -= 1
            if not self._windows_until_survey:
                self.on_due()

    def take_survey(self) -> AnalysisRun | None:
        if not self._loops or self._windows_until_survey > 0:
            return None
        self._windows_until_survey = SURVEY_INTERVAL_WINDOWS * len(self._loops)
        return self._create_run(list(self._loops), frozenset())

    def take_check(self) -> AnalysisRun | None:
        if not self._waiting_ids:
            return None
        is_small = len(self._loops) <= MAX_LOOPS_FOR_FULL_CHECK
        asset_ids = [
            asset_id
            for asset_id, monitor in self._loops.items()
            if is_small or asset_id in self._waiting_ids or _is_oscillating(monitor)
        ]
        return self._create_run(asset_ids, frozenset(self._waiting_ids))

    def read_inputs(self, asset_ids: Iterable[str]) -> list[LoopInput]:
        inputs = []
        for asset_id in asset_ids:
            monitor = self._loops[asset_id]
            [point] = monitor.points.values()
            if isinstance(window := monitor.buffers.peek_window(point.id), LoopWindow):
                cascade = PlantRole(slaves=monitor.role.slaves)
                findings = {
                    fault: apply_role(point.get_voted_finding(fault), cascade)
                    for fault in point.votes
                }
                inputs.append(LoopInput(asset_id, window, findings, monitor.config.area))
        return inputs

    def apply_result(self, run: AnalysisRun, result: PlantResult | None) -> list[Recording]:
        """Returns the evidence of the alarms raised. None, for a failed run, changes no role."""
        if result and run.is_full:
            self._result = result
        self._waiting_ids -= run.waiting_ids
        recordings = []
        for asset_id in run.asset_ids:
            monitor = self._loops[asset_id]
            role, is_released = monitor.role, asset_id in run.waiting_ids
            if result and run.is_full:
                role = result.roles.get(asset_id, NO_ROLE)
            elif result and (found := result.roles.get(asset_id)):
                # The other loop of a cascade may be missing from a partial run.
                slaves, master = found.slaves or role.slaves, found.master or role.master
                role = replace(found, slaves=slaves, master=master)
            if role is monitor.role and not is_released:
                continue
            [point_id] = monitor.points
            for event in monitor.set_role(role, is_released=is_released):
                window = monitor.buffers.peek_window(point_id)
                if window and event["type"] != Transition.CLEARED:
                    kind = monitor.asset_type.id
                    recording = Recording(kind, asset_id, point_id, window)
                    recordings.append(replace(recording, event_id=event["id"]))
        return recordings

    def process_due_runs(self) -> list[Recording]:
        """Run whatever is due on the calling thread, as a replay does."""
        recordings = []
        while run := self.take_check() or self.take_survey():
            run.add_inputs(self.read_inputs(run.asset_ids))
            recordings += self.apply_result(run, run.analyse_loops())
        return recordings

    def _request_role(self, asset_id: str) -> None:
        self._waiting_ids.add(asset_id)
        self.on_due()

    def _create_run(self, asset_ids: Sequence[str], waiting_ids: frozenset[str]) -> AnalysisRun:
        previous, is_full = self._result, len(asset_ids) == len(self._loops)
        return AnalysisRun(
            asset_ids,
            is_full,
            waiting_ids,
            lambda summaries: analyse_plant(summaries, previous, self._group_ids),
        )


def _is_oscillating(monitor: AssetMonitor) -> bool:
    return any(
        get_fault_score(point.latest_findings.get(STICTION))
        or any(item.indicators.get("oscillating") for item in point.latest_findings.values())
        for point in monitor.points.values()
    )
