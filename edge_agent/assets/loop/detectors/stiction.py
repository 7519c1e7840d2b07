"""Detects valve stiction from OP, PV and SP, or from the valve's position if the loop has it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from edge_agent.assets.detector import Detector, DetectorInput
from edge_agent.assets.loop.detectors.indicators import (
    compute_valve_indicators,
    estimate_apparent_stiction,
    round_indicator,
)
from edge_agent.assets.loop.detectors.preconditions import (
    ModelInput,
    is_op_clipped,
    is_pv_coarse,
    prepare_model_input,
)
from edge_agent.assets.loop.detectors.stiction_pooling import (
    ViewEvidence,
    collect_view_evidence,
    compute_log_odds,
    load_pooling,
)
from edge_agent.assets.loop.detectors.stiction_position import measure_valve_response
from edge_agent.assets.loop.faults import STICTION_FAULT
from edge_agent.assets.loop.features import CHANNEL_COUNTS, PREPROCESSING, VIEW_LENGTH
from edge_agent.assets.loop.grid import HISTORY
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import FAULT_SCORE, NORMAL, Finding, Findings, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopTrace, LoopWindow
from edge_agent.models.bundle import Bundle

MIN_UPDATES_PER_CYCLE = 5
MIN_CYCLE_STRENGTH = 0.5  # noise and drift stay below this
# A cycle without a fault is inconclusive from this score, or from this limit-cycle index.
INCONCLUSIVE_SCORE, INCONCLUSIVE_CYCLE_INDEX = 0.2, 0.7
# An OP that rests on a limit, or a PV with few levels, makes a cycle nonlinear without stiction.
MAX_AMBIGUOUS_SCORE = 0.45
POSITION_FAULT_SCORE, POSITION_HEALTHY_SCORE = 0.99, 0.01
# With a full history, lower log odds must persist for this many windows for each unit they lack.
CONFIDENT_LOG_ODDS, CONFIRMATION_WINDOWS_PER_LOG_ODDS = 3.0, 15
MAX_CONFIRMATION_WINDOW_COUNT = 30

NO_SIGN_OF_STICTION = Reason(ReasonCode.OSCILLATING, "oscillating, with no sign of stiction")
INCONCLUSIVE_CYCLE = Reason(
    ReasonCode.INCONCLUSIVE, "oscillating; OP and PV neither show nor exclude stiction"
)
_SPARSE_CYCLE = Reason(ReasonCode.SPARSE_UPDATES, "too few updates in each cycle")


class StictionDetector(Detector[LoopWindow]):
    faults = (STICTION_FAULT,)
    window_type = LoopWindow

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        supported = [PREPROCESSING | {"version": version} for version in CHANNEL_COUNTS]
        if bundle.manifest.preprocessing not in supported or NORMAL not in bundle.manifest.classes:
            raise PlantwatchError(f"{bundle.directory} does not suit this release: train it again")
        self._pooling = load_pooling(bundle)

    def detect_faults(self, inputs: Sequence[DetectorInput[LoopWindow]]) -> list[Findings]:
        prepared = [prepare_model_input(item.window) for item in inputs]
        classified = self._classify_inputs(
            [item for item in prepared if isinstance(item, ModelInput)]
        )
        findings = [
            next(classified)
            if isinstance(item, ModelInput)
            else Finding.create_unknown(STICTION, item)
            for item in prepared
        ]
        return [
            {STICTION: _apply_position_feedback(finding, item.window.recent)}
            for finding, item in zip(findings, inputs, strict=True)
        ]

    def _classify_inputs(self, model_inputs: Sequence[ModelInput]) -> Iterator[Finding]:
        evidence = collect_view_evidence(self.bundle, model_inputs)
        log_odds = compute_log_odds(self._pooling, evidence)
        for item, start, window_log_odds in zip(
            model_inputs, evidence.first_view_indices.tolist(), log_odds.tolist(), strict=True
        ):
            views = slice(start, start + len(item.views))
            yield self._build_finding(item, window_log_odds, evidence, views)

    def _build_finding(
        self, model_input: ModelInput, log_odds: float, evidence: ViewEvidence, views: slice
    ) -> Finding:
        cycles = evidence.cycles
        strengths = cycles.strength[views]
        finest_cycle_updates = (
            model_input.views[0].update_count * cycles.period_points[views.start] / VIEW_LENGTH
        )
        if strengths[0] >= max(MIN_CYCLE_STRENGTH, strengths.max()) and (
            finest_cycle_updates < MIN_UPDATES_PER_CYCLE
        ):
            return Finding.create_unknown(STICTION, _SPARSE_CYCLE)
        score = 1 / (1 + math.exp(-log_odds))
        if score > MAX_AMBIGUOUS_SCORE and (
            is_op_clipped(model_input.op) or is_pv_coarse(model_input.pv)
        ):
            score = MAX_AMBIGUOUS_SCORE
        indicators = compute_valve_indicators(model_input.op, model_input.period_s)
        finding = Finding(
            STICTION,
            Verdict.HEALTHY,
            score=score,
            model=self.bundle.id,
            indicators=indicators,
            confirmation_window_count=_get_confirmation_window_count(len(model_input.op), log_odds),
            weight=len(model_input.op),
        )
        is_cycling = strengths.max() >= MIN_CYCLE_STRENGTH
        if score < FAULT_SCORE:
            is_inconclusive = (
                score >= INCONCLUSIVE_SCORE
                or evidence.cycle_index[views].max() >= INCONCLUSIVE_CYCLE_INDEX
            )
            reason = INCONCLUSIVE_CYCLE if is_inconclusive else NO_SIGN_OF_STICTION
            return finding.replace_reason(reason) if is_cycling else finding
        best_index = int(evidence.log_odds[views].argmax())
        cycle_index = int(strengths.argmax()) if is_cycling else best_index
        period_points = cycles.period_points[views][cycle_index] if is_cycling else None
        indicators["apparent_stiction_op"] = round_indicator(
            estimate_apparent_stiction(model_input.views[cycle_index], period_points)
        )
        diagnosis = self.bundle.manifest.classes[evidence.class_indices[views][best_index]]
        return replace(finding, verdict=Verdict.FAULT, diagnosis=diagnosis, severity=Severity.PLAN)


def _get_confirmation_window_count(sample_count: int, log_odds: float) -> int:
    """A healthy loop has intervals of high scores over weeks, so a lower score must last longer."""
    if sample_count < HISTORY:
        return 0
    window_count = round(CONFIRMATION_WINDOWS_PER_LOG_ODDS * max(CONFIDENT_LOG_ODDS - log_odds, 0))
    return min(window_count, MAX_CONFIRMATION_WINDOW_COUNT)


def _apply_position_feedback(finding: Finding, trace: LoopTrace) -> Finding:
    """Add the measured response of the valve, which replaces the verdict if it decides."""
    if (response := measure_valve_response(trace)) is None:
        return finding
    measured = {
        "deadband_op": response.deadband,
        "slip_op": response.slip,
        "position_offset_op": response.offset,
    }
    indicators = dict(finding.indicators) | {
        name: round(value, 2) + 0.0 for name, value in measured.items() if value is not None
    }
    if response.is_sticky is None:
        return replace(finding, indicators=indicators)
    indicators.pop("apparent_stiction_op", None)
    if not response.is_sticky:
        decided = Finding(STICTION, Verdict.HEALTHY, score=POSITION_HEALTHY_SCORE)
    else:
        evidence = (
            f"the position has not moved while OP moved by {response.deadband:.2g}: "
            "the valve is stuck, or its feedback is frozen"
            if response.is_stuck
            else f"the position shows a deadband of {response.deadband:.2g} "
            f"and a slip of {response.slip:.2g}, in OP units"
        )
        fault = Finding.create_fault(STICTION, STICTION, POSITION_FAULT_SCORE, evidence)
        decided = replace(fault, severity=Severity.PLAN)
    return replace(decided, model=finding.model, indicators=indicators, weight=len(trace.op))
