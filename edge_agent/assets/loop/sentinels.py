"""Replaces sentinel codes in a loop's signals with NaN, for live data and files alike."""

from collections.abc import Sequence

import numpy as np

from edge_agent.core.sentinels import is_sentinel_code
from edge_agent.core.signals import Floats

ANALOG_ROLES = ("op", "pv", "sp", "position")
MIN_CODE_DISTANCE_FRACTION = 0.05  # of the code, from the nearest other value
# Any other value is a code only in a short constant run, far outside the signal's central range.
TAIL_FRACTION = 0.1
MIN_DISTANCE_RANGES = 4
MIN_DISTANCE_MAGNITUDE_FRACTION = 0.25
MAX_RUN_SAMPLES = 5
# A PV excursion that a transmitter can produce is left for the transmitter detector if it recurs.
MAX_PLAUSIBLE_MAGNITUDE_RATIO = 10
MIN_DROPOUT_COUNT = 3
DROPOUT_SPAN_SAMPLES = 500


def remove_sentinels(values: Floats, roles: Sequence[str]) -> None:
    """Modify `values`, which is [roles, samples] with OP and PV first, in place."""
    raw_op = None
    for role, signal in zip(roles, values, strict=True):
        if role not in ANALOG_ROLES:
            continue
        ordered = np.sort(signal)
        if ordered[-1] != ordered[-1]:  # NaN sorts last
            ordered = ordered[: np.searchsorted(ordered, np.nan)]
        if len(ordered := _remove_known_codes(signal, ordered)) == 0:
            continue
        tail_count = int(TAIL_FRACTION * len(ordered))
        low, high = ordered.item(tail_count), ordered.item(-1 - tail_count)
        margin = max(
            MIN_DISTANCE_RANGES * (high - low), MIN_DISTANCE_MAGNITUDE_FRACTION * max(high, -low)
        )
        if ordered.item(0) >= low - margin and ordered.item(-1) <= high + margin:
            continue
        runs = _find_constant_runs(signal, low - margin, high + margin)
        if role == "op":
            raw_op = signal.copy()
        elif role == "pv":
            runs = _select_pv_codes(signal, raw_op, runs, low, high)
        for start, stop in runs:
            signal[start:stop] = np.nan


def _remove_known_codes(signal: Floats, ordered: Floats) -> Floats:
    """Remove the codes that are apart from all other values. Return `ordered` without codes."""
    codes = []
    while len(ordered) and is_sentinel_code(code := ordered.item(0)):
        codes.append(code)
        ordered = ordered[np.searchsorted(ordered, code, side="right") :]
    while len(ordered) and is_sentinel_code(code := ordered.item(-1)):
        codes.append(code)
        ordered = ordered[: np.searchsorted(ordered, code)]
    for code in codes:
        if len(ordered):
            low, high = ordered.item(0), ordered.item(-1)
            min_distance = max((high - low) / 2, MIN_CODE_DISTANCE_FRACTION * abs(code))
            if max(low - code, code - high) < min_distance:
                continue
        signal[signal == code] = np.nan
    return ordered


def _find_constant_runs(signal: Floats, low: float, high: float) -> list[tuple[int, int]]:
    """The start and stop indices of the short runs of one value outside `low` to `high`."""
    edges = np.flatnonzero(np.diff((signal < low) | (signal > high), prepend=False, append=False))
    return [
        (start, stop)
        for start, stop in edges.reshape(-1, 2).tolist()
        if stop - start <= MAX_RUN_SAMPLES and (signal[start:stop] == signal[start]).all()
    ]


def _select_pv_codes(
    pv: Floats, raw_op: Floats | None, runs: list[tuple[int, int]], low: float, high: float
) -> list[tuple[int, int]]:
    """The `runs` that are not evidence of spikes or dropouts. `low` to `high` is PV's range."""
    levels = [pv.item(start) for start, _ in runs]
    recent_count = sum(start >= len(pv) - DROPOUT_SPAN_SAMPLES for start, _ in runs)
    return [
        run
        for run, level in zip(runs, levels, strict=True)
        if level.is_integer() or levels.count(level) > 1  # a spike has an arbitrary value
        if recent_count < MIN_DROPOUT_COUNT
        or abs(level) > MAX_PLAUSIBLE_MAGNITUDE_RATIO * max(high, -low)
        or (low > 0 and level < -high)
        or (raw_op is not None and raw_op[run[0]] == level)
    ]
