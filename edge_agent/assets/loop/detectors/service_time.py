"""Measures the time for which a loop does not control: in manual, or with OP at a limit."""

from typing import NamedTuple

import numpy as np

from edge_agent.core.signals import Flags, Floats, LoopTrace

OP_LIMITS_PERCENT = (0, 100)
LIMIT_TOLERANCE_PERCENT = 0.5  # noise moves a saturated OP slightly off its limit
MIN_PERCENT_SCALE_OP = 5  # a lower maximum may be a fraction, to which no tolerance applies
NEAR_LIMIT_PERCENT = 5  # a constant OP this close to a limit counts as saturated
MIN_REPEATED_FRACTION = 0.02  # of the samples; a smooth OP touches its extremes less often
MIN_ONE_SIDED_FRACTION = 0.9  # at a limit, the error keeps the sign that drove OP there
# An OP that is rounded, or held by its gateway, repeats values at any level.
MIN_FREE_SAMPLES, MIN_FREE_CHANGE_FRACTION = 20, 0.8


class ServiceTime(NamedTuple):
    """Fractions of the valid samples, which span `duration_s`."""

    manual: float
    saturated: float
    constant: float  # in automatic, or without a mode tag, OP has one value that is not a limit
    duration_s: float


def measure_service_time(trace: LoopTrace) -> ServiceTime:
    is_counted = np.isfinite(trace.op)
    if not (valid_count := int(np.count_nonzero(is_counted))):
        return ServiceTime(0, 0, 0, 0)
    if trace.manual is not None:
        is_counted &= ~trace.manual
    op = trace.op if is_counted.all() else trace.op[is_counted]
    saturated_count = constant_count = 0
    if len(op) and np.count_nonzero(op[1:] == op[:-1]) >= MIN_REPEATED_FRACTION * len(op):
        is_above_sp = None if trace.sp is None else (trace.pv > trace.sp)[is_counted]
        saturated_count, constant_count = _count_inactive_samples(op, is_above_sp)
    return ServiceTime(
        1 - len(op) / valid_count,
        saturated_count / valid_count,
        constant_count / valid_count,
        valid_count * trace.period_s,
    )


def _count_inactive_samples(op: Floats, is_above_sp: Flags | None) -> tuple[int, int]:
    """The number of samples at a limit, and at one other constant value."""
    low, high = float(op.min()), float(op.max())
    lower_limit, upper_limit = OP_LIMITS_PERCENT
    if low == high:
        is_near_limit = abs(low - upper_limit) <= NEAR_LIMIT_PERCENT or (
            -NEAR_LIMIT_PERCENT <= low <= lower_limit
        )
        return (len(op), 0) if is_near_limit else (0, len(op))
    at_extreme = (op == low) | (op == high)
    saturated = at_extreme & ((op == lower_limit) | (op == upper_limit))
    if is_varying(op[~at_extreme]):
        for mask in (op == low, op == high):
            above_fraction = 1 if is_above_sp is None else is_above_sp[mask].mean()
            if max(above_fraction, 1 - above_fraction) >= MIN_ONE_SIDED_FRACTION:
                saturated |= mask
    if high == upper_limit:
        saturated |= op >= high - LIMIT_TOLERANCE_PERCENT
    if low == lower_limit and high >= MIN_PERCENT_SCALE_OP:
        saturated |= op <= low + LIMIT_TOLERANCE_PERCENT
    is_constant = (op == np.sort(op)[len(op) // 2]) & ~saturated
    constant_count = np.count_nonzero(is_constant) if is_varying(op[~is_constant]) else 0
    return int(np.count_nonzero(saturated)), int(constant_count)


def is_varying(op: Floats) -> bool:
    change_count = np.count_nonzero(op[1:] != op[:-1])
    return len(op) >= MIN_FREE_SAMPLES and bool(change_count > MIN_FREE_CHANGE_FRACTION * len(op))
