"""Decides whether a window contains information about the valve."""

from dataclasses import dataclass, replace

import numpy as np

from edge_agent.assets.loop.features import (
    MIN_BUMP_TEST_STEPS,
    OP,
    PV,
    VIEW_LENGTH,
    View,
    build_window_views,
    extract_usable_signals,
)
from edge_agent.assets.loop.traces import slice_trace
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Floats, LoopTrace, LoopWindow

SATURATED_FRACTION = 0.35  # of the samples, at OP's minimum or maximum
SATURATION_CHECK_SAMPLES = 2 * VIEW_LENGTH
OP_LIMITS_PERCENT = (0, 100)
MIN_FREE_SAMPLES = 20  # away from those extremes, to tell whether OP varies there
VARYING_FRACTION = 0.8  # of the free samples that differ from the previous one
CLIPPED_FRACTION = 0.04  # of the samples, at one of `OP_LIMITS_PERCENT`
RESOLUTION_CHECK_SAMPLES, MAX_COARSE_PV_LEVELS = 512, 3
STOPPED_OP_SAMPLES = 40  # a varying OP that is then constant for this long was put in manual
# In manual, an OP that changes in at most this fraction of the samples may be a bump test.
MAX_BUMP_TEST_CHANGE_FRACTION = 0.25

OP_CONSTANT = Reason(ReasonCode.OP_CONSTANT, "OP is constant")


@dataclass(frozen=True, slots=True, eq=False)
class ModelInput:
    op: Floats
    pv: Floats
    period_s: float
    views: list[View]


def prepare_model_input(window: LoopWindow) -> ModelInput | Reason:
    """The stiction model's input, or the reason why the window has none."""
    window = _extract_bump_test(window.recent) or window
    signals = extract_usable_signals(window.recent)
    if reason := _check_preconditions(window.recent, signals):
        return reason
    if views := build_window_views(window, signals):
        return ModelInput(signals[OP], signals[PV], window.recent.period_s, views)
    return Reason(ReasonCode.SPARSE_UPDATES, "updates are too sparse")


def is_op_clipped(op: Floats) -> bool:
    newest = op[-SATURATION_CHECK_SAMPLES:]
    at_limit_count = sum(np.count_nonzero(newest == limit) for limit in OP_LIMITS_PERCENT)
    is_in_range = OP_LIMITS_PERCENT[0] <= newest.min() <= newest.max() <= OP_LIMITS_PERCENT[1]
    return bool(is_in_range and at_limit_count >= CLIPPED_FRACTION * len(newest))


def is_pv_coarse(pv: Floats) -> bool:
    return len(np.unique(pv[-RESOLUTION_CHECK_SAMPLES:])) <= MAX_COARSE_PV_LEVELS


def _extract_bump_test(trace: LoopTrace) -> LoopWindow | None:
    """The samples since the change to manual, if OP has been stepped up and down in them."""
    if trace.manual is None or not trace.manual[-VIEW_LENGTH:].all():
        return None
    start = np.flatnonzero(~trace.manual).max(initial=-1) + 1
    manual_trace = slice_trace(trace, int(start), len(trace.op))
    steps = np.diff(manual_trace.op)
    up_count, down_count = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    max_step_count = MAX_BUMP_TEST_CHANGE_FRACTION * len(steps)
    if up_count and down_count and MIN_BUMP_TEST_STEPS <= up_count + down_count <= max_step_count:
        return LoopWindow(replace(manual_trace, manual=None))
    return None


def _has_op_stopped(op: Floats) -> bool:
    if (op[-STOPPED_OP_SAMPLES:] != op[-1]).any():
        return False
    earlier = op[: np.flatnonzero(op != op[-1]).max(initial=0)]
    return _is_varying(earlier)


def _is_varying(op: Floats) -> bool:
    change_count = np.count_nonzero(np.diff(op))
    return bool(len(op) >= MIN_FREE_SAMPLES and change_count > VARYING_FRACTION * len(op))


def _check_preconditions(trace: LoopTrace, signals: Floats) -> Reason | None:
    if signals.shape[1] < VIEW_LENGTH:
        if trace.manual is not None and trace.manual[-VIEW_LENGTH:].any():
            return Reason(ReasonCode.MANUAL_MODE, "manual mode")
        if len(trace.op) < VIEW_LENGTH:
            return Reason(ReasonCode.TOO_FEW_SAMPLES, "too few samples")
        return Reason(ReasonCode.BAD_QUALITY, "bad or missing samples")
    op = signals[OP, -SATURATION_CHECK_SAMPLES:]
    low, high = op.min(), op.max()
    at_extreme = (op == low) | (op == high)
    if np.count_nonzero(at_extreme) < SATURATED_FRACTION * len(op):
        return OP_CONSTANT if _has_op_stopped(op) else None
    # An OP held by its gateway repeats values at any level; a saturated OP only at its extremes.
    is_varying = _is_varying(op[~at_extreme])
    at_limit_count = np.isin(op[at_extreme], OP_LIMITS_PERCENT).sum()
    if is_varying or at_limit_count >= SATURATED_FRACTION * len(op):
        return Reason(ReasonCode.OP_SATURATED, "OP is saturated")
    return OP_CONSTANT if low == high else None
