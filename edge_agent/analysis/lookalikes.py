"""Recognises loops that resemble a source without being disturbed by it."""

from dataclasses import replace

import numpy as np

from edge_agent.analysis.coherence import measure_coherence
from edge_agent.analysis.cycles import Cycle
from edge_agent.analysis.evidence import GroupGrid
from edge_agent.analysis.series import Series, correlate_rows
from edge_agent.core.signals import Floats

MIN_COPY_CORRELATION = 0.9995  # of the changes from sample to sample
# The fundamental and two bands of harmonics, in multiples of the cycle's frequency.
BAND_EDGES = (0.6, 1.5, 3.5, 6.5)
MIN_HARMONIC_POWER = 0.003  # relative to the fundamental's
MAX_SHAPE_DIFFERENCE = 0.5  # in the natural logarithm of the harmonics' power
# A loop follows a source's variations if they agree this much better than at these time shifts.
MIN_AGREEMENT_RATIO = 1.4
SHIFTS_CYCLES = (-3, 3)
MAX_PHASE_DIFFERENCE_RAD = 0.06
MIN_LOCKED_COHERENCE = 0.985
MIN_SYNCHRONOUS_CORRELATION = 0.95  # of both the errors and the outputs, with no delay


def could_be_independent(source: Cycle, other: Cycle) -> bool:
    """Whether `other` may merely have the source's period, as like valves in parallel trains do.

    It is driven by the source if it follows the source's variations after a delay. A steady cycle
    has none, and must then stay locked to the source, and differ from it in waveform or controller.
    """
    grid = GroupGrid.from_cycles([source, other])
    errors = grid.resample_all([source.error, other.error])
    ops = grid.resample_all([source.op, other.op])
    is_alike = _has_same_waveform(errors, grid) and _has_same_controller(errors, ops, grid)
    if is_alike and min(map(correlate_rows, (errors, ops))) >= MIN_SYNCHRONOUS_CORRELATION:
        return True
    if _follows_variations(source, other):
        return False
    return is_alike or measure_coherence(source, other).value < MIN_LOCKED_COHERENCE


def _follows_variations(source: Cycle, other: Cycle) -> bool:
    def measure_agreement(shift_cycles: int) -> float:
        error = replace(other.error, start_s=other.error.start_s + shift_cycles * other.period_s)
        return measure_coherence(source, replace(other, error=error)).whitened_significance

    return measure_agreement(0) > MIN_AGREEMENT_RATIO * max(map(measure_agreement, SHIFTS_CYCLES))


def _has_same_waveform(errors: Floats, grid: GroupGrid) -> bool:
    power = np.abs(np.fft.rfft(errors * np.hanning(grid.count))) ** 2
    bands = np.digitize(grid.relative_frequencies, BAND_EDGES)
    fundamental, *harmonics = (power[:, bands == band].sum(axis=1) for band in (1, 2, 3))
    shapes = np.log(np.array(harmonics) / (fundamental + 1e-12) + MIN_HARMONIC_POWER)
    return bool(np.abs(np.diff(shapes)).max() <= MAX_SHAPE_DIFFERENCE)


def _has_same_controller(errors: Floats, ops: Floats, grid: GroupGrid) -> bool:
    """Whether OP has the same phase to the error in both loops, in either direction of action."""
    is_fundamental = np.digitize(grid.relative_frequencies, BAND_EDGES) == 1
    cross = (np.fft.rfft(errors) * np.fft.rfft(ops).conj())[:, is_fundamental].sum(axis=1)
    return bool(abs(np.sin(np.angle(cross[0] * cross[1].conj()))) <= MAX_PHASE_DIFFERENCE_RAD)


def is_copy(first: Series, second: Series) -> bool:
    """Whether the two hold the same samples at some shift, as two exports of one loop do.

    A disturbed loop is never a copy: it filters the cycle, and adds noise of its own.
    """
    if not np.isclose(first.period_s, second.period_s, rtol=0.01):
        return False
    changes = [np.diff(item.values.astype(float)) for item in (first, second)]
    shorter, longer = sorted(changes, key=len)
    length = 1 << (len(shorter) + len(longer)).bit_length()
    spectrum = np.fft.rfft(longer, length) * np.fft.rfft(shorter, length).conj()
    shifts = (np.arange(length) + len(shorter)) % length - len(shorter)
    overlaps = np.minimum(len(shorter), len(longer) - shifts) - np.maximum(-shifts, 0)
    strength = np.abs(np.fft.irfft(spectrum, length)) / np.sqrt(np.maximum(overlaps, 1))
    shift = int(shifts[np.where(overlaps >= len(shorter) / 8, strength, 0).argmax()])
    pair = shorter[max(-shift, 0) :], longer[max(shift, 0) :]
    count = min(map(len, pair))
    return correlate_rows(np.stack([row[:count] for row in pair])) >= MIN_COPY_CORRELATION
