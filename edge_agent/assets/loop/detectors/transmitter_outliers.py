"""Detects PV excursions that return at once: spikes, and dropouts to one low value."""

import numpy as np

from edge_agent.assets.loop.faults import create_transmitter_fault
from edge_agent.core.finding import Finding
from edge_agent.core.signals import Floats

MIN_EVENT_COUNT = 3  # one or two may come from the process, or from maintenance
TYPICAL_STEP_QUANTILE = 0.8
MIN_JUMP_TYPICAL_STEPS = 8
MIN_JUMP_IQRS = 1.5  # interquartile ranges of PV
MAX_RETURN_ERROR_FRACTION = 0.25  # of the jump
# The distance of an excursion from the median: relative to that of its start, and in IQRs.
MIN_DISTANCE_RATIO, MIN_DISTANCE_IQRS = 2.5, 3
MAX_DROPOUT_MEDIAN_FRACTION = 0.5
MAX_SPIKE_SAMPLES = 2


def detect_outliers(pv: Floats, steps: Floats) -> Finding | None:
    step_sizes = np.sort(np.abs(steps))
    # In a held or quantized signal, the typical step is the smallest nonzero one.
    typical_step = max(
        step_sizes[int(TYPICAL_STEP_QUANTILE * len(step_sizes))],
        step_sizes[np.searchsorted(step_sizes, 0, side="right")],
    )
    min_jump = MIN_JUMP_TYPICAL_STEPS * typical_step
    if step_sizes[-2 * MIN_EVENT_COUNT] < min_jump:  # an excursion has two jumps
        return None
    lower_quartile, median, upper_quartile = np.quantile(pv, [0.25, 0.5, 0.75])
    iqr = upper_quartile - lower_quartile
    jumps = np.flatnonzero(np.abs(steps) >= max(min_jump, MIN_JUMP_IQRS * iqr))
    starts, ends = jumps[:-1], jumps[1:]
    heights = np.abs(steps[starts])
    has_returned = np.abs(pv[ends + 1] - pv[starts]) < MAX_RETURN_ERROR_FRACTION * heights
    start_distances, distances = np.abs(pv[starts] - median), np.abs(pv[starts + 1] - median)
    is_far = distances > np.maximum(MIN_DISTANCE_RATIO * start_distances, MIN_DISTANCE_IQRS * iqr)
    starts, ends = starts[has_returned & is_far], ends[has_returned & is_far]
    minimum = pv.min()
    dropout_count = np.count_nonzero((pv[starts + 1] == minimum) & (pv[ends] == minimum))
    if dropout_count >= MIN_EVENT_COUNT and minimum <= MAX_DROPOUT_MEDIAN_FRACTION * median:
        evidence = f"PV fell to {minimum:.4g} and came back {dropout_count} times"
        return create_transmitter_fault("dropouts", evidence)
    if (spike_count := np.count_nonzero(ends - starts <= MAX_SPIKE_SAMPLES)) >= MIN_EVENT_COUNT:
        evidence = f"PV spiked {spike_count} times in the last {len(pv)} samples"
        return create_transmitter_fault("spikes", evidence)
    return None
