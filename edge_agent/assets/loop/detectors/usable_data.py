"""Decides whether a trace has enough data in automatic to judge its control."""

from edge_agent.assets.loop.features import PV
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Floats, LoopTrace

MIN_SAMPLES = 190


def explain_insufficient_data(trace: LoopTrace, signals: Floats) -> Reason | None:
    """`signals` are the usable samples of `trace`. None if they are sufficient."""
    if signals.shape[1] >= MIN_SAMPLES:
        is_constant = (signals[PV] == signals[PV, -1]).all()
        return Reason(ReasonCode.PV_STEADY, "PV is steady or held") if is_constant else None
    if trace.manual is not None and trace.manual[-MIN_SAMPLES:].any():
        return Reason(ReasonCode.MANUAL_MODE, "manual mode")
    if len(trace.op) < MIN_SAMPLES:
        return Reason(ReasonCode.TOO_FEW_SAMPLES, "too few samples")
    return Reason(ReasonCode.BAD_QUALITY, "bad or missing samples")
