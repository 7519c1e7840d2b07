"""Runs a candidate model beside the live one, without affecting any alarm."""

import heapq
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from edge_agent.assets.detector import DetectorChain, PointState
from edge_agent.core.finding import Finding, Verdict
from edge_agent.engine.jobs import DetectionJob, DetectionResult

log = logging.getLogger(__name__)

# After each batch it skips results for this multiple of the batch's duration.
IDLE_RATIO = 4
MAX_LISTED_ASSETS = 50


class AssetComparison(NamedTuple):
    window_count: int = 0
    live_fault_count: int = 0
    shadow_fault_count: int = 0


class ShadowEvaluator:
    """Counts the windows on which the two models disagree. It stops at its first exception."""

    def __init__(self, chain: DetectorChain, primary_fault: str) -> None:
        self.model_id = chain.bundle.id
        self.problem = ""
        self.window_count = self.live_only_fault_count = self.shadow_only_fault_count = 0
        self._chain = chain
        self._fault = primary_fault
        self._states: dict[tuple[str, str], PointState] = {}
        self._comparisons: dict[str, AssetComparison] = {}
        self._idle_until_s = 0.0

    def compare_results(self, live_results: Sequence[DetectionResult]) -> None:
        started_s = time.monotonic()
        if self.problem or started_s < self._idle_until_s:
            return
        try:
            for result in live_results:
                if live := result.findings.get(self._fault):
                    self._count_window(result.job.asset_id, live, self._evaluate_job(result.job))
        except Exception as error:
            self.problem = f"the shadow model {self.model_id} failed and is stopped: {error!r}"
            log.warning("%s", self.problem)
        self._idle_until_s = started_s + (1 + IDLE_RATIO) * (time.monotonic() - started_s)

    def list_largest_differences(self) -> dict[str, AssetComparison]:
        comparisons = self._comparisons.copy()  # the detector thread adds entries
        differences = {
            asset_id: abs(comparison.live_fault_count - comparison.shadow_fault_count)
            for asset_id, comparison in comparisons.items()
        }
        largest = heapq.nlargest(MAX_LISTED_ASSETS, differences, key=differences.__getitem__)
        return {asset_id: comparisons[asset_id] for asset_id in largest if differences[asset_id]}

    def _evaluate_job(self, job: DetectionJob) -> Finding:
        detector_input, key = job.input, (job.asset_id, job.point_id)
        if detector_input.state is not None:
            self._states[key] = detector_input.state.copy_for_shadow(self._states.get(key))
            detector_input = replace(detector_input, state=self._states[key])
        return self._chain.detect_faults([detector_input])[0][self._fault]

    def _count_window(self, asset_id: str, live: Finding, shadow: Finding) -> None:
        if live.verdict is shadow.verdict is Verdict.UNKNOWN:
            return
        is_live_fault = live.verdict is Verdict.FAULT
        is_shadow_fault = shadow.verdict is Verdict.FAULT
        self.window_count += 1
        self.live_only_fault_count += is_live_fault > is_shadow_fault
        self.shadow_only_fault_count += is_live_fault < is_shadow_fault
        previous = self._comparisons.get(asset_id, AssetComparison())
        self._comparisons[asset_id] = AssetComparison(
            previous.window_count + 1,
            previous.live_fault_count + is_live_fault,
            previous.shadow_fault_count + is_shadow_fault,
        )
