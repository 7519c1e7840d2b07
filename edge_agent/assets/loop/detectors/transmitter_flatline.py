"""Detects a frozen PV.

A sticky valve, a deadband and a coarse converter also make PV constant, so a constant interval
counts only in a signal that otherwise varies with noise.
"""

import numpy as np

from edge_agent.assets.loop.faults import create_transmitter_fault
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Floats

FROZEN_SAMPLES = 80
MIN_REFERENCE_SAMPLES = FROZEN_SAMPLES // 2  # before the constant interval
# Without a reference, the interval must be longer and OP must change in most samples.
MIN_UNREFERENCED_SAMPLES = 5 * FROZEN_SAMPLES
MIN_UNREFERENCED_OP_CHANGE_FRACTION = 0.5
MIN_OP_CHANGES = 10
MIN_RUN_LENGTH_RATIO = 10  # to the longest constant run in the reference
MIN_PV_CHANGE_FRACTION = 0.85  # of the reference samples
MAX_RESOLUTION_FRACTION = 0.02  # of PV's range; a larger minimum step indicates a deadband
FINAL_STEP_COUNT = 8
MIN_FINAL_STEP_RATIO = 0.05  # to the mean step; a noiseless PV decays gradually after a slip


def detect_flatline(op: Floats, pv: Floats) -> Finding | None:
    """`pv` ends in a constant interval, which is a fault if it began abruptly and `op` varies."""
    start = int(np.flatnonzero(pv != pv[-1]).max(initial=-1)) + 1
    flat_count = len(pv) - start
    op_change_count = np.count_nonzero(np.diff(op[start:]))
    if start < MIN_REFERENCE_SAMPLES:
        is_frozen = (
            op_change_count > MIN_UNREFERENCED_OP_CHANGE_FRACTION * flat_count
            and flat_count >= MIN_UNREFERENCED_SAMPLES
        )
    else:
        is_frozen = op_change_count >= MIN_OP_CHANGES and _is_abrupt_flatline(
            pv[:start], flat_count
        )
    evidence = f"PV has not changed for {flat_count} samples while OP moved"
    return create_transmitter_fault("flatline", evidence) if is_frozen else None


def _is_abrupt_flatline(reference: Floats, flat_count: int) -> bool:
    """Whether `flat_count` constant samples are inconsistent with the preceding `reference`."""
    step_sizes = np.abs(np.diff(reference))
    changes = np.flatnonzero(step_sizes)
    longest_run = np.diff(changes, prepend=-1, append=len(step_sizes)).max()
    is_varying = len(changes) > MIN_PV_CHANGE_FRACTION * len(step_sizes)
    max_resolution = MAX_RESOLUTION_FRACTION * np.ptp(reference)
    has_fine_steps = len(changes) > 0 and step_sizes[changes].min() < max_resolution
    is_abrupt = step_sizes[-FINAL_STEP_COUNT:].mean() > MIN_FINAL_STEP_RATIO * step_sizes.mean()
    is_long = flat_count > MIN_RUN_LENGTH_RATIO * longest_run
    return bool(is_long and (is_varying or has_fine_steps) and is_abrupt)
