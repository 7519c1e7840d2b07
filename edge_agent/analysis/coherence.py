"""Tests whether two loops carry the same cycle, and not two cycles with similar periods.

A cycle's amplitude and period vary, and the variations travel with it. Independent cycles vary
independently, so their phases drift apart.
"""

import math
from functools import cache
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from edge_agent.analysis.cycles import MIN_CYCLE_COUNT, Cycle
from edge_agent.analysis.series import compute_band_weights, remove_trend
from edge_agent.core.signals import Floats

SAMPLES_PER_CYCLE = 8
MAX_CYCLE_COUNT = 256
# Widths are standard deviations in the natural logarithm of frequency.
BROAD_WIDTH, LINE_WIDTH = 0.25, 0.03
WHITENED_WIDTH = 0.6
# Whitening stops at this fraction of the peak's amplitude, below which the taper leaks.
WHITENING_FLOOR = 0.03
# The natural logarithm of the ratio between the longest and the shortest common period.
PERIOD_RANGE = 2.0
TAPER_FRACTION = 0.2  # at each end
MAX_TONE_BINS = 3
MIN_TONE_COHERENCE = 0.9

_DELAY_OVERSAMPLING = 2
_MAX_DELAY_INDEX = 3 * SAMPLES_PER_CYCLE * _DELAY_OVERSAMPLING // 2  # 1.5 cycles


class Coherence(NamedTuple):
    value: float  # 0 to 1, in the band around the cycle
    # The negative natural logarithm of the probability that independent loops agree as well.
    significance: float
    whitened_significance: float  # the same, from the agreement of their variations alone


def measure_coherence(first: Cycle, second: Cycle) -> Coherence:
    """Compares the errors over the time that both cover, at the best delay."""
    lines = [item for item in (first, second) if item.line_prominence]
    period_s = geometric_mean(item.period_s for item in lines or (first, second))
    end_s = min(first.error.end_s, second.error.end_s)
    start_s = max(first.error.start_s, second.error.start_s, end_s - MAX_CYCLE_COUNT * period_s)
    step_s = period_s / SAMPLES_PER_CYCLE
    count = int((end_s - start_s) / step_s)
    if count / SAMPLES_PER_CYCLE < MIN_CYCLE_COUNT - 0.5:
        return Coherence(0.0, 0.0, 0.0)
    count = _round_to_fast_length(count)
    cycle_count, start_s = count / SAMPLES_PER_CYCLE, end_s - count * step_s
    signals = np.stack([item.error.resample(start_s, step_s, count) for item in (first, second)])
    taper, line_gains, broad_gains, whitened_weights = _get_weights(count)
    spectra = np.fft.rfft(remove_trend(signals) * taper)
    band = spectra * (line_gains if lines else broad_gains)
    amplitudes = np.abs(spectra)
    floors = WHITENING_FLOOR * np.abs(band).max(axis=1, keepdims=True) + 1e-12
    whitened = spectra / np.hypot(amplitudes, floors)
    cross = np.stack(
        [
            band[0] * band[1].conj(),
            whitened[0] * whitened[1].conj() * whitened_weights,
        ]
    )
    correlations = np.abs(np.fft.fft(cross, count * _DELAY_OVERSAMPLING)) ** 2
    peaks = correlations[:, np.arange(-_MAX_DELAY_INDEX, _MAX_DELAY_INDEX + 1)].max(axis=1)
    chance_levels = (np.abs(cross) ** 2).sum(axis=1) + 1e-24  # the peaks' means, for random phases
    total = float((np.abs(band) ** 2).sum(axis=1).prod()) + 1e-24
    value = min(float(peaks[0]) / total, 0.9999)
    # A steady tone has no variations. Its evidence is how exactly the frequencies agree.
    bin_count = total / float(chance_levels[0])
    tone_significance = -max(bin_count - 2, 0.5) * math.log(1 - value) + math.log(
        max(PERIOD_RANGE * cycle_count / bin_count, 1)
    )
    is_tone = len(lines) == 2 or (bin_count < MAX_TONE_BINS and value > MIN_TONE_COHERENCE)
    whitened_significance = float(peaks[1] / chance_levels[1])
    significance = max(whitened_significance, is_tone * tone_significance)
    return Coherence(value, significance, whitened_significance)


def _round_to_fast_length(count: int) -> int:
    """At most `count`, with four significant bits, so that the FFT is fast."""
    shift = max(count.bit_length() - 4, 0)
    return count >> shift << shift


@cache  # there are fewer than 60 lengths
def _get_weights(count: int) -> tuple[Floats, Floats, Floats, Floats]:
    """The taper; the gains for a line and for a broad peak; the weights for whitened spectra."""
    edge_distance = np.minimum(np.arange(count), np.arange(count)[::-1]) / (TAPER_FRACTION * count)
    relative = np.fft.rfftfreq(count, 1 / SAMPLES_PER_CYCLE)
    return (
        np.sin(np.pi / 2 * np.minimum(edge_distance, 1)) ** 2,
        np.sqrt(compute_band_weights(relative, LINE_WIDTH)),
        np.sqrt(compute_band_weights(relative, BROAD_WIDTH)),
        compute_band_weights(relative, WHITENED_WIDTH),
    )
