"""The classical baseline: curve fitting (He, Wang, Pottmann and Qin, 2007).

The signal after the first integrator is triangular if the valve sticks, and sinusoidal if not.
That is OP in a self-regulating loop, and PV in an integrating one.
"""

from itertools import pairwise

import numpy as np

from edge_agent.core.signals import Floats, LoopRecord

STICTION_THRESHOLD = 0.6  # the method leaves 0.4 to 0.6 undecided, which counts as no stiction
_MIN_HALF_CYCLE_SAMPLES = 5
_NOISE_BAND = 0.3  # standard deviations that the signal must exceed for a crossing to count


def has_stiction(record: LoopRecord, *, integrating: bool) -> bool:
    """Return whether the stiction index of the half cycles exceeds STICTION_THRESHOLD."""
    signal = record.op
    if integrating:
        signal = record.pv if record.sp is None else record.pv - record.sp
    signal = signal[np.isfinite(signal)]
    indices = np.arange(len(signal))
    signal = signal - np.polyval(np.polyfit(indices, signal, 1), indices)
    half_cycles = [signal[start:end] for start, end in pairwise(_find_zero_crossings(signal))]
    errors = [
        _fit_half_cycle(half_cycle)
        for half_cycle in half_cycles
        if len(half_cycle) >= _MIN_HALF_CYCLE_SAMPLES
    ]
    if not errors:
        return False
    sine_error, triangle_error = np.mean(errors, axis=0)
    return bool(sine_error > STICTION_THRESHOLD * (sine_error + triangle_error))


def _find_zero_crossings(signal: Floats) -> list[int]:
    outside_band = np.flatnonzero(np.abs(signal) > _NOISE_BAND * signal.std())
    sign_changes = np.flatnonzero(np.diff(np.sign(signal[outside_band])))
    return ((outside_band[sign_changes] + outside_band[sign_changes + 1] + 1) // 2).tolist()


def _fit_half_cycle(half_cycle: Floats) -> tuple[float, float]:
    """Return the mean squared errors of the best-fitting sine and triangle."""
    phase = (np.arange(len(half_cycle)) + 0.5) / len(half_cycle)
    peaks, offsets = np.linspace(0.1, 0.9, 17)[:, None], np.linspace(-0.1, 0.1, 5)
    sines = [np.sin(np.pi * (phase - a) / (1 + b - a)) for a in offsets for b in offsets]
    triangles = np.minimum(phase / peaks, (1 - phase) / (1 - peaks))
    return _compute_min_error(half_cycle, np.array(sines)), _compute_min_error(
        half_cycle, triangles
    )


def _compute_min_error(half_cycle: Floats, templates: Floats) -> float:
    explained = (templates @ half_cycle) ** 2 / np.vecdot(templates, templates)
    return float(half_cycle @ half_cycle - explained.max()) / len(half_cycle)
