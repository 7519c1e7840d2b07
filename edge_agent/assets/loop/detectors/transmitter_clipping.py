"""Detects a noisy PV that reaches a limit at a steep slope, and stays exactly on it."""

import numpy as np

from edge_agent.assets.loop.faults import create_transmitter_fault
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Floats

MIN_CLIPPED_FRACTION, MAX_CLIPPED_FRACTION = 0.08, 0.8
MIN_TRANSITION_COUNT = 4  # steps onto or off the limit
MIN_FREE_STEP_COUNT = 30  # steps away from the limit
MAX_ZERO_STEP_FRACTION = 0.25  # of the free steps
MIN_INFLECTION_FRACTION = 0.2  # of the free steps; noise reverses the curvature often
MIN_TRANSITION_STEP_RATIO = 0.2  # to the median free step
MAX_OP_AT_LIMIT_FRACTION = 0.5  # of the clipped samples
MAX_QUANTIZED_LEVELS = 30


def detect_clipping(op: Floats, pv: Floats, steps: Floats) -> Finding | None:
    for limit in (pv.max(), pv.min()):
        is_clipped = pv == limit
        clipped_count = np.count_nonzero(is_clipped)
        if not MIN_CLIPPED_FRACTION * len(pv) <= clipped_count <= MAX_CLIPPED_FRACTION * len(pv):
            continue
        free_steps = steps[~(is_clipped[1:] | is_clipped[:-1])]
        transitions = np.abs(steps[is_clipped[1:] != is_clipped[:-1]])
        if (
            len(transitions) < MIN_TRANSITION_COUNT
            or len(free_steps) < MIN_FREE_STEP_COUNT
            or np.mean(free_steps == 0) > MAX_ZERO_STEP_FRACTION
        ):
            continue
        curvature = np.sign(np.diff(free_steps))
        is_noisy = np.mean(curvature[1:] * curvature[:-1] < 0) > MIN_INFLECTION_FRACTION
        median_step = np.median(np.abs(free_steps))
        is_steep = np.median(transitions) > MIN_TRANSITION_STEP_RATIO * median_step
        # A closed valve stops the flow, which is not a transmitter fault.
        op_limit_fraction = max(np.mean(op[is_clipped] == end) for end in (op.min(), op.max()))
        is_op_at_limit = op_limit_fraction > MAX_OP_AT_LIMIT_FRACTION
        if (
            is_noisy
            and is_steep
            and not is_op_at_limit
            and len(np.unique(pv)) > MAX_QUANTIZED_LEVELS
        ):
            fraction = is_clipped.mean()
            evidence = f"PV sat at {limit:.6g} for {fraction:.0%} of the last {len(pv)} samples"
            return create_transmitter_fault("clipping", evidence)
    return None
