"""Finds the peaks in the spectrum of one loop's error, as candidates for a shared cycle.

The test is lenient, since a disturbed loop may carry a cycle weakly. Coherence decides later. A
peak is either broad and holds much of the variance, or a narrow line above its surroundings.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_agent.analysis.series import Series, compute_band_weights, remove_trend
from edge_agent.core.signals import Floats

MIN_PERIOD_SAMPLES = 2.1
# White noise has its broad peak at the shortest periods, so there a peak must be stronger.
SHORT_PERIOD_SAMPLES, MIN_SHORT_PERIOD_FRACTION = 4, 0.55
MIN_CYCLE_COUNT = 4
MAX_BROAD_PEAKS = 2
BINS_PER_OCTAVE = 36
# Widths are standard deviations in the natural logarithm of frequency.
BROAD_WIDTH, LINE_WIDTH, REGULARITY_WIDTH = 0.2, 0.025, 0.7
ENVELOPE_WIDTH_FACTOR = 1.5
MIN_BROAD_FRACTION, MIN_LINE_FRACTION = 0.1, 0.01  # of the variance
MIN_LINE_CYCLE_COUNT = 30
MIN_LINE_PROMINENCE = 3.5  # its power, relative to that on its stronger side
# A cycle has ended if its power in the newest quarter is below this fraction of its mean power.
ENDED_POWER_RATIO = 0.08
MIN_RECENT_CYCLE_COUNT = 3

_KERNEL_FREQUENCIES = 2 ** (np.arange(-30, 31) / BINS_PER_OCTAVE)
_BROAD_KERNEL = compute_band_weights(_KERNEL_FREQUENCIES, BROAD_WIDTH)
_LINE_KERNEL = compute_band_weights(_KERNEL_FREQUENCIES, LINE_WIDTH)
_SIDE_KERNEL = np.where((_KERNEL_FREQUENCIES > 1.07) & (_KERNEL_FREQUENCIES < 1.35), 1.0, 0.0)
_SIDE_KERNEL *= _LINE_KERNEL.sum() / _SIDE_KERNEL.sum()


class _Peak(NamedTuple):
    bin: float  # of the FFT
    line_prominence: float


@dataclass(frozen=True, slots=True, eq=False)
class Cycle:
    error: Series
    op: Series | None
    period_s: float
    power_fraction: float  # of the error's variance
    line_prominence: float  # 0 for a broad peak
    regularity: float  # the autocorrelation after one period, up to 1
    # The complex amplitude every `envelope_step_s` from the error's start, and its carrier.
    envelope: NDArray[np.complex64]
    envelope_step_s: float
    carrier_hz: float


def find_cycles(error: Series, op: Series | None, min_period_s: float = 0.0) -> list[Cycle]:
    """The strongest spectral peaks of `error` that are still present at its end."""
    count = len(error.values)
    length = 1 << (count - 1).bit_length()
    spectrum = np.fft.rfft(remove_trend(error.values.astype(float)), length)
    power, bins = spectrum.real**2 + spectrum.imag**2, np.arange(len(spectrum))
    max_bin = length / max(MIN_PERIOD_SAMPLES, min_period_s / error.period_s)
    peaks = list(_iter_peaks(power, length / count, max_bin))
    if op and len(op.values) == count:
        # A controller moves a slow cycle from its error to its output.
        op_power = np.abs(np.fft.rfft(remove_trend(op.values.astype(float)), length)) ** 2
        peaks += [
            peak
            for peak in _iter_peaks(op_power, length / count, max_bin)
            if not any(_is_same_peak(peak, other) for other in peaks)
        ]
    cycles = []
    for peak in peaks:
        width = LINE_WIDTH if peak.line_prominence else BROAD_WIDTH
        weighted = power * compute_band_weights(bins / peak.bin, width)
        if (power_fraction := float(weighted.sum() / power.sum())) < MIN_LINE_FRACTION:
            continue
        centre = float(weighted @ bins / weighted.sum())
        envelope = _demodulate(spectrum, round(centre), ENVELOPE_WIDTH_FACTOR * width)
        step = length / len(envelope)
        envelope = envelope[: math.ceil(count / step)]
        if _has_ended(envelope, centre * count / length):
            continue
        wide = power * compute_band_weights(bins / centre, REGULARITY_WIDTH)
        cycles.append(
            Cycle(
                error,
                op,
                length * error.period_s / centre,
                power_fraction,
                peak.line_prominence,
                float(wide @ np.cos(2 * np.pi / centre * bins) / wide.sum()),
                envelope.astype(np.complex64),
                step * error.period_s,
                round(centre) / (length * error.period_s),
            )
        )
    return cycles


def _iter_peaks(power: Floats, bins_per_cycle: float, max_bin: float) -> Iterator[_Peak]:
    """The strongest broad peaks, then the strongest line unless it makes up one of them."""
    log_bins = (np.log2(np.arange(1, len(power))) * BINS_PER_OCTAVE).round().astype(np.intp)
    binned = np.bincount(log_bins, power[1:], log_bins[-1] + 2) / max(power.sum(), 1e-9)
    bins = 2 ** (np.arange(len(binned)) / BINS_PER_OCTAVE)
    broad, line, *sides = (
        np.convolve(binned, kernel, "same")
        for kernel in (_BROAD_KERNEL, _LINE_KERNEL, _SIDE_KERNEL, _SIDE_KERNEL[::-1])
    )
    is_broad = (broad >= MIN_BROAD_FRACTION) & (bins >= MIN_CYCLE_COUNT * bins_per_cycle)
    is_broad &= (broad >= MIN_SHORT_PERIOD_FRACTION) | (
        bins < 2 * len(power) / SHORT_PERIOD_SAMPLES
    )
    for index in islice(_sort_maxima(broad, is_broad & (bins <= max_bin)), MAX_BROAD_PEAKS):
        yield _Peak(bins[index], 0.0)
    prominence = line / (np.maximum(*sides) + 1e-9)
    is_line = (line >= MIN_LINE_FRACTION) & (prominence >= MIN_LINE_PROMINENCE)
    is_line &= (bins >= MIN_LINE_CYCLE_COUNT * bins_per_cycle) & (bins <= max_bin)
    for index in _sort_maxima(line, is_line)[:1]:
        if broad[index] < MIN_BROAD_FRACTION or line[index] < 0.8 * broad[index]:
            yield _Peak(bins[index], float(prominence[index]))


def _is_same_peak(first: _Peak, second: _Peak) -> bool:
    return abs(math.log(first.bin / second.bin)) < 1.5 * BROAD_WIDTH


def _sort_maxima(values: Floats, is_allowed: NDArray[np.bool_]) -> list[int]:
    """The indices of the local maxima, highest first."""
    is_maximum = (values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]) & is_allowed[1:-1]
    return sorted((np.flatnonzero(is_maximum) + 1).tolist(), key=lambda index: -values[index])


def _demodulate(
    spectrum: NDArray[np.complex128], carrier_bin: int, width: float
) -> NDArray[np.complex128]:
    """The complex envelope of the band around `carrier_bin`."""
    reach = min(math.ceil(3 * width * carrier_bin), carrier_bin, len(spectrum) - 1 - carrier_bin)
    offsets = np.arange(-reach, reach + 1)
    shifted = np.zeros(1 << (3 * reach).bit_length(), complex)
    weights = compute_band_weights(1 + offsets / carrier_bin, width)
    shifted[offsets] = spectrum[carrier_bin + offsets] * weights
    return np.fft.ifft(shifted)


def _has_ended(envelope: NDArray[np.complex128], cycle_count: float) -> bool:
    recent_count = math.ceil(len(envelope) * max(0.25, MIN_RECENT_CYCLE_COUNT / cycle_count))
    power = np.abs(envelope) ** 2
    return bool(power[-recent_count:].mean() < ENDED_POWER_RATIO * power.mean())
