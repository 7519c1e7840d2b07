"""Recognises cascades: a master's OP is its slave's SP, up to scale, offset and a short delay."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from edge_agent.analysis.pacing import run_step_hook
from edge_agent.analysis.series import Series, correlate_rows, remove_trend
from edge_agent.analysis.summary import MIN_SAMPLES, LoopSummary
from edge_agent.core.signals import Floats

FINGERPRINT_LENGTH = 12
MAX_FINGERPRINT_DISTANCE = 0.5  # between unit vectors
MAX_CANDIDATES = 3  # for each interval and sign
MAX_COMPARED_SAMPLES = 2048
DELAYS_SAMPLES = (0, 1, -1, 0.5, -0.5, 1.5, 2)  # of the slave's SP
MIN_CORRELATION = 0.997
# Loops that share a smooth cycle correlate too, but their fast changes do not.
CHANGE_SAMPLES = 3
MIN_CHANGE_CORRELATION = 0.9
MAX_MISMATCH_CHANGES = 0.6  # the signals' difference, relative to those changes
_SCREENING_CORRELATION = 0.8


def find_cascades(loops: Sequence[LoopSummary]) -> dict[str, str]:
    """The key of each slave's master, by the slave's key."""
    best: dict[str, tuple[float, str]] = {}
    for slave, master in dict.fromkeys(_iter_candidates(loops)):
        run_step_hook()
        if slave is not master and slave.moving_sp and master.op:
            correlation = _correlate_signals(master.op, slave.moving_sp)
            if correlation > best.get(slave.key, (MIN_CORRELATION,))[0]:
                best[slave.key] = correlation, master.key
    return {slave_key: master_key for slave_key, (_, master_key) in best.items()}


def _iter_candidates(loops: Sequence[LoopSummary]) -> Iterator[tuple[LoopSummary, LoopSummary]]:
    """Yield (slave, master) pairs whose fingerprints over some interval are nearest neighbours."""
    slaves_by_interval = defaultdict(list)
    for loop in loops:
        if loop.moving_sp and len(loop.moving_sp.values) >= MIN_SAMPLES:
            for interval in _list_intervals(loop.moving_sp):
                slaves_by_interval[interval].append((loop, loop.moving_sp))
    outputs = [(loop, loop.op) for loop in loops if loop.op]
    if not (slaves_by_interval and outputs):
        return
    from scipy.spatial import KDTree

    starts_s, ends_s = np.array([(op.start_s, op.end_s) for _, op in outputs]).T
    for (start_s, end_s), slaves in slaves_by_interval.items():
        masters = [outputs[i] for i in np.flatnonzero((starts_s <= start_s) & (ends_s >= end_s))]
        run_step_hook()
        if not masters:
            continue
        tree = KDTree(_build_fingerprints([op for _, op in masters], start_s, end_s))
        fingerprints = _build_fingerprints([sp for _, sp in slaves], start_s, end_s)
        _, nearest = tree.query(
            np.stack([fingerprints, -fingerprints], axis=1),
            MAX_CANDIDATES,
            eps=1,
            distance_upper_bound=MAX_FINGERPRINT_DISTANCE,
        )
        for (slave, _), indices in zip(slaves, np.asarray(nearest), strict=True):
            yield from ((slave, masters[index][0]) for index in indices[indices < len(masters)])


def _list_intervals(sp: Series) -> set[tuple[float, float]]:
    """Intervals at the start, middle and end of `sp`, rounded so that most slaves share them."""
    length_s = 2.0 ** math.floor(math.log2(sp.duration_s / 4))
    first, last = math.ceil(sp.start_s / length_s), math.floor(sp.end_s / length_s) - 1
    intervals = {(n * length_s, (n + 1) * length_s) for n in (first, (first + last) // 2, last)}
    # A master that is sampled faster has a shorter history.
    length_s /= 8
    end_s = math.floor(sp.end_s / length_s - 0.5) * length_s
    return intervals | {(end_s - length_s, end_s)}


def _build_fingerprints(signals: Sequence[Series], start_s: float, end_s: float) -> Floats:
    step_s = (end_s - start_s) / FINGERPRINT_LENGTH
    means = [item.resample(start_s + step_s / 2, step_s, FINGERPRINT_LENGTH) for item in signals]
    shapes = remove_trend(np.array(means))
    return shapes / (np.linalg.norm(shapes, axis=1, keepdims=True) + 1e-9)


def _correlate_signals(op: Series, sp: Series) -> float:
    """The absolute correlation at the best delay, or 0 if the signals' changes differ."""
    coarse, fine = (op, sp) if op.period_s > sp.period_s else (sp, op)
    time_s = coarse.start_s + coarse.period_s * np.arange(len(coarse.values))
    indices = np.flatnonzero((time_s >= fine.start_s) & (time_s <= fine.end_s))[2:-2]
    indices = indices[-MAX_COMPARED_SAMPLES:]
    if len(indices) < MIN_SAMPLES - 4:
        return 0.0
    reference, fine_values = coarse.values[indices].astype(float), fine.values.astype(float)
    positions = (time_s[indices] - fine.start_s) / fine.period_s
    best = 0.0
    for delay in DELAYS_SAMPLES:
        shift = delay if fine is sp else -delay
        values = np.interp(positions + shift, np.arange(len(fine_values)), fine_values)
        pair = np.stack([reference, values])
        correlation = correlate_rows(pair)
        if correlation < _SCREENING_CORRELATION and not delay:
            break
        if correlation > max(best, MIN_CORRELATION) and _has_same_changes(pair, correlation):
            best = correlation
    return best


def _has_same_changes(pair: Floats, correlation: float) -> bool:
    changes = pair[:, CHANGE_SAMPLES:] - pair[:, :-CHANGE_SAMPLES]
    relative_change = float((changes.std(axis=1) / pair.std(axis=1)).min())
    mismatch = math.sqrt(max(1 - correlation**2, 0))
    return (
        correlate_rows(changes) >= MIN_CHANGE_CORRELATION
        and mismatch <= MAX_MISMATCH_CHANGES * relative_change
    )
