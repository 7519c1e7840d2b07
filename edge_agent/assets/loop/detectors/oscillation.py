"""Detects a sustained oscillation of the control error, and names its cause."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from edge_agent.assets.detector import Detector, DetectorInput
from edge_agent.assets.loop.detectors.cycle_cause import CycleSpectrum, diagnose_cycle
from edge_agent.assets.loop.detectors.cycle_search import (
    MIN_SEGMENT_POINTS,
    PEAK_BAND_RATIO,
    SEGMENT_POINTS,
    Cycle,
    Segment,
    find_cycles,
)
from edge_agent.assets.loop.detectors.indicators import round_indicator
from edge_agent.assets.loop.detectors.usable_data import explain_insufficient_data
from edge_agent.assets.loop.explained_faults import attribute_to_stiction
from edge_agent.assets.loop.features import OP, PV, extract_usable_signals
from edge_agent.assets.loop.impact import estimate_op_spread_percent
from edge_agent.assets.loop.performance_faults import OSCILLATION_FAULT
from edge_agent.core.durations import format_duration
from edge_agent.core.faults import OSCILLATION, STICTION
from edge_agent.core.finding import FAULT_SCORE, Finding, Findings, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopWindow

MIN_OSCILLATING_SCORE = 0.65
SCORE_PER_MARGIN = 3.0  # the score's change for a regularity margin of 1
PLAN_OP_SPREAD_PERCENT = 5.0
SUSPECT_STICTION_SCORE = 0.25
PREFERRED_CYCLE_COUNT = 16
_NOT_OSCILLATING = {"oscillating": False}


class OscillationDetector(Detector[LoopWindow]):
    faults = (OSCILLATION_FAULT,)
    window_type = LoopWindow

    def detect_faults(self, inputs: Sequence[DetectorInput[LoopWindow]]) -> list[Findings]:
        prepared = [_build_segments(item.window) for item in inputs]
        segments = [segment for entry in prepared if isinstance(entry, list) for segment in entry]
        cycles = iter(find_cycles(segments) if segments else [])
        return [
            {OSCILLATION: _build_finding(list(islice(cycles, len(entry))), item.findings)}
            if isinstance(entry, list)
            else self.create_unknown_findings(entry)
            for item, entry in zip(inputs, prepared, strict=True)
        ]


def _is_valve_suspect(stiction: Finding) -> bool:
    return (
        stiction.verdict is Verdict.UNKNOWN
        or stiction.reason_code is ReasonCode.INCONCLUSIVE
        or stiction.score >= SUSPECT_STICTION_SCORE
    )


def _build_segments(window: LoopWindow) -> list[Segment] | Reason:
    """The segments of `window`, finest first, or the reason why it has none."""
    signals = extract_usable_signals(window.recent)
    if reason := explain_insufficient_data(window.recent, signals):
        return reason
    segments = [Segment(signals, window.recent.period_s, 1)]
    if (sample_count := signals.shape[1]) > SEGMENT_POINTS:
        segments.append(
            Segment(signals, window.recent.period_s, -(-sample_count // SEGMENT_POINTS))
        )
    if window.slow and sample_count == len(window.recent.op):
        slow = extract_usable_signals(window.slow)
        if slow.shape[1] >= MIN_SEGMENT_POINTS:
            segments.append(
                Segment(slow, window.slow.period_s, -(-slow.shape[1] // SEGMENT_POINTS))
            )
    return segments


def _select_longest_history(cycle: Cycle, cycles: Sequence[Cycle]) -> Cycle:
    """The same cycle in the slow trace, if the recent one has too few periods to show its shape."""
    slowest = cycles[-1]
    ratio = slowest.period_s / cycle.period_s
    is_same = slowest.margin >= 0 and 1 / PEAK_BAND_RATIO < ratio < PEAK_BAND_RATIO
    is_short = cycle.segment.signals.shape[1] < PREFERRED_CYCLE_COUNT * cycle.period_samples
    return slowest if is_same and is_short else cycle


def _build_finding(cycles: Sequence[Cycle], earlier_findings: Findings) -> Finding:
    margin = max(cycle.margin for cycle in cycles)
    base_score = MIN_OSCILLATING_SCORE if margin >= 0 else FAULT_SCORE
    score = min(max(base_score + SCORE_PER_MARGIN * margin, 0.0), 1.0)
    # A short window cannot show a slow cycle, so it counts less in a record's aggregate.
    weight = float(cycles[0].segment.signals.shape[1]) ** 2
    if margin < 0:
        return Finding(
            OSCILLATION, Verdict.HEALTHY, score=score, weight=weight, indicators=_NOT_OSCILLATING
        )
    cycle = max((item for item in cycles if item.margin >= 0), key=lambda item: item.amplitude)
    period_s = round_indicator(cycle.period_s)
    indicators = {
        "oscillating": True,
        "oscillation_period_s": period_s,
        "oscillation_amplitude": round_indicator(cycle.amplitude),
        "oscillation_regularity": round(cycle.regularity, 2),
    }
    finding = Finding(OSCILLATION, Verdict.FAULT, score=score, weight=weight, indicators=indicators)
    stiction = earlier_findings.get(STICTION)
    if stiction and stiction.verdict is Verdict.FAULT:
        return attribute_to_stiction(finding)
    spectrum = CycleSpectrum(_select_longest_history(cycle, cycles))
    if spectrum.is_sp_driven and spectrum.has_stepped_sp:  # a schedule of set point changes
        return Finding(OSCILLATION, Verdict.HEALTHY, weight=weight, indicators=_NOT_OSCILLATING)
    diagnosis, evidence = diagnose_cycle(
        cycle,
        spectrum,
        cycles[0].segment.signals[PV],
        is_valve_suspect=stiction is not None and _is_valve_suspect(stiction),
    )
    op_spread = estimate_op_spread_percent(spectrum.signals[OP]) or 0
    return replace(
        finding,
        diagnosis=diagnosis,
        reason=f"a cycle of {format_duration(period_s)}; {evidence}",
        reason_code=ReasonCode.FAULT_EVIDENCE,
        severity=Severity.PLAN if op_spread >= PLAN_OP_SPREAD_PERCENT else Severity.WATCH,
    )
