"""Detects faults of the transmitter that measures PV."""

from collections.abc import Sequence

import numpy as np

from edge_agent.assets.detector import Detector, DetectorInput
from edge_agent.assets.loop.detectors.transmitter_clipping import detect_clipping
from edge_agent.assets.loop.detectors.transmitter_flatline import FROZEN_SAMPLES, detect_flatline
from edge_agent.assets.loop.detectors.transmitter_outliers import MIN_EVENT_COUNT, detect_outliers
from edge_agent.assets.loop.faults import TRANSMITTER_FAULT, create_transmitter_fault
from edge_agent.assets.loop.features import OP, PV, extract_usable_signals
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopTrace, LoopWindow

RECENT_SAMPLES = 500  # searched for clipping, dropouts and spikes
MIN_SAMPLES = 2 * FROZEN_SAMPLES
MIN_REPORTED_FRACTION = 0.5  # below it, a constant PV is a held value, and never a flatline
MIN_BAD_FRACTION = 0.05
_HEALTHY = Finding(SENSOR, Verdict.HEALTHY)
_TOO_FEW_SAMPLES = Reason(ReasonCode.TOO_FEW_SAMPLES, "too few samples in automatic")
_PV_STEADY = Reason(ReasonCode.PV_STEADY, "PV is steady or held")


class TransmitterDetector(Detector[LoopWindow]):
    faults = (TRANSMITTER_FAULT,)
    window_type = LoopWindow

    def detect_faults(self, inputs: Sequence[DetectorInput[LoopWindow]]) -> list[Findings]:
        return [{SENSOR: check_transmitter(item.window.recent)} for item in inputs]


def check_transmitter(trace: LoopTrace) -> Finding:
    if finding := _detect_bad_quality(trace):
        return finding
    signals = extract_usable_signals(trace)
    if signals.shape[1] < MIN_SAMPLES:
        return Finding.create_unknown(SENSOR, _TOO_FEW_SAMPLES)
    op, pv = signals[OP], signals[PV]
    if (pv[-FROZEN_SAMPLES:] == pv[-1]).all():
        reported = trace.pv_reported
        is_held = reported is not None and reported[-FROZEN_SAMPLES:].mean() < MIN_REPORTED_FRACTION
        if not is_held and (finding := detect_flatline(op, pv)):
            return finding
        return Finding.create_unknown(SENSOR, _PV_STEADY)
    op, pv = op[-RECENT_SAMPLES:], pv[-RECENT_SAMPLES:]
    steps = pv[1:] - pv[:-1]
    return detect_outliers(pv, steps) or detect_clipping(op, pv, steps) or _HEALTHY


def _detect_bad_quality(trace: LoopTrace) -> Finding | None:
    """PV is bad while OP is good. If both are bad, the connection has failed instead."""
    is_bad = np.isnan(trace.pv[-RECENT_SAMPLES:])
    if not is_bad.any():
        return None
    is_bad &= ~np.isnan(trace.op[-RECENT_SAMPLES:])
    onset_count = np.count_nonzero(is_bad[1:] & ~is_bad[:-1])
    is_intermittent = onset_count >= MIN_EVENT_COUNT and is_bad.mean() >= MIN_BAD_FRACTION
    if not (is_intermittent or is_bad[-FROZEN_SAMPLES:].all()):
        return None
    evidence = f"PV was bad for {is_bad.mean():.0%} of the last {len(is_bad)} samples"
    return create_transmitter_fault("dropouts", evidence)
