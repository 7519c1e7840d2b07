"""Finds the dominant cycle of the control error, at three time scales, in batches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.features import PV, SP, compute_block_means
from edge_agent.core.signals import Floats

SEGMENT_POINTS = 512
MIN_SEGMENT_POINTS = 64
MIN_CYCLE_COUNT = 2.5
MIN_PERIOD_POINTS = 3
PEAK_BAND_RATIO = 1.25  # the peak's band extends this factor to either side of its frequency
# The regularity is measured in a band wide enough that filtered noise does not appear periodic.
REGULARITY_BAND_RATIOS = (0.4, 3.0)
MIN_POWER_FRACTION = 0.2  # of the error's variance, in the peak's band
# Random signals appear regular over few cycles, so the threshold is BASE + SLOPE / sqrt(cycles).
REGULARITY_BASE, REGULARITY_SLOPE, MIN_REGULARITY = 0.22, 1.4, 0.42
REGULARITY_PER_POWER_FRACTION = 0.2  # a dominant peak lowers the threshold
# A cycle has ended if its newest periods, or the newest third, have less of its variance than this.
NEWEST_CYCLE_COUNT, MIN_NEWEST_VARIANCE_RATIO = 4, 0.08

_FFT_POINTS = 2 * SEGMENT_POINTS
_BINS = np.arange(SEGMENT_POINTS + 1)
_BAND_STARTS = np.floor(_BINS / PEAK_BAND_RATIO).astype(np.intp).clip(1) - 1
_BAND_ENDS = np.ceil(_BINS * PEAK_BAND_RATIO).astype(np.intp).clip(max=SEGMENT_POINTS)
_INDICES = np.arange(SEGMENT_POINTS, dtype=np.float32)
# The lags at which the trough and then the peak are searched, relative to the period.
_LAG_RATIOS = np.r_[np.linspace(0.35, 0.65, 11), np.linspace(0.8, 1.2, 11)]
_EPSILON = 1e-30


@dataclass(frozen=True, slots=True, eq=False)
class Segment:
    """The newest means of `block_length` samples of `signals`, which is [OP PV SP, samples]."""

    signals: Floats
    period_s: float
    block_length: int

    @property
    def point_count(self) -> int:
        return int(min(self.signals.shape[1] // self.block_length, SEGMENT_POINTS))

    def compute_error(self) -> Floats:
        newest = self.signals[:, -self.point_count * self.block_length :]
        error = newest[PV] - newest[SP]
        return compute_block_means(error - error[-1], self.block_length)


@dataclass(frozen=True, slots=True, eq=False)
class Cycle:
    segment: Segment
    period_samples: float  # in samples of `segment.signals`
    amplitude: float  # half the peak-to-peak range of the equivalent sine, in PV units
    regularity: float  # 1 if periodic, about 0.2 for noise
    power_fraction: float  # of the error's variance
    margin: float  # the regularity minus its threshold; negative if the error does not oscillate

    @property
    def period_s(self) -> float:
        return self.period_samples * self.segment.period_s


def find_cycles(segments: Sequence[Segment]) -> list[Cycle]:
    """The strongest candidate cycle of each segment."""
    errors = np.zeros((len(segments), SEGMENT_POINTS), np.float32)
    counts = np.array([segment.point_count for segment in segments], np.float32)
    for row, segment in zip(errors, segments, strict=True):
        row[: segment.point_count] = segment.compute_error()
    scales = np.abs(errors).max(axis=1) + _EPSILON
    errors = _remove_trends(errors / scales[:, None], counts)
    spectrum = np.fft.rfft(errors, _FFT_POINTS)
    power = spectrum.real**2 + spectrum.imag**2
    peak_bins, band_power = _find_peaks(power, counts)
    periods, regularities = _measure_regularities(power, peak_bins, counts)
    cycle_counts = counts / periods
    power_fractions = band_power / (power.sum(axis=1) + _EPSILON)
    thresholds = REGULARITY_BASE + REGULARITY_SLOPE / np.sqrt(cycle_counts)
    thresholds = (thresholds - REGULARITY_PER_POWER_FRACTION * power_fractions).clip(MIN_REGULARITY)
    energies = np.vecdot(errors, errors)
    newest_counts = np.minimum(NEWEST_CYCLE_COUNT * periods, counts / 3)
    newest_energies = np.vecdot(errors, errors * ((counts - newest_counts)[:, None] <= _INDICES))
    is_significant = (
        (power_fractions > MIN_POWER_FRACTION)
        & (newest_energies * counts > MIN_NEWEST_VARIANCE_RATIO * energies * newest_counts)
        & (cycle_counts >= MIN_CYCLE_COUNT)
    )
    margins = np.where(is_significant, regularities - thresholds, -1)
    amplitudes = scales * np.sqrt(4 * band_power / (_FFT_POINTS * counts))
    rows = np.stack([periods, amplitudes, regularities, power_fractions, margins], axis=1).tolist()
    return [
        Cycle(segment, period * segment.block_length, *measures)
        for segment, (period, *measures) in zip(segments, rows, strict=True)
    ]


def _remove_trends(rows: Floats, counts: Floats) -> Floats:
    """Subtract a line from the first `counts` points of each row. The other points stay zero."""
    is_used = counts[:, None] > _INDICES
    ramps = (_INDICES - (counts[:, None] - 1) / 2) * is_used
    slopes = np.vecdot(rows, ramps) / np.vecdot(ramps, ramps)
    means = rows.sum(axis=1) / counts
    detrended: Floats = rows - means[:, None] * is_used - slopes[:, None] * ramps
    return detrended


def _find_peaks(power: Floats, counts: Floats) -> tuple[Floats, Floats]:
    """The centroid, in bins, and the power of each row's strongest constant-Q band."""
    cumulative = power.cumsum(axis=1)
    band_power = cumulative.take(_BAND_ENDS, axis=1) - cumulative.take(_BAND_STARTS, axis=1)
    band_power *= (MIN_CYCLE_COUNT * _FFT_POINTS / counts)[:, None] <= _BINS
    band_power[:, _FFT_POINTS // MIN_PERIOD_POINTS :] = 0
    centres = band_power.argmax(axis=1)
    is_in_band = (_BAND_STARTS[centres, None] < _BINS) & (_BAND_ENDS[centres, None] >= _BINS)
    in_band = power * is_in_band
    totals = in_band.sum(axis=1)
    centroids = np.vecdot(in_band, _BINS.astype(np.float32)) / (totals + _EPSILON)
    return centroids.clip(MIN_CYCLE_COUNT), totals


def _measure_regularities(
    power: Floats, peak_bins: Floats, counts: Floats
) -> tuple[Floats, Floats]:
    """The period in points, and half the band-limited autocorrelation's swing over one period."""
    low, high = (ratio * peak_bins[:, None] for ratio in REGULARITY_BAND_RATIOS)
    covariance = np.fft.irfft(power * ((low <= _BINS) & (high >= _BINS)))
    periods = _FFT_POINTS / peak_bins
    lags = np.rint(periods[:, None] * _LAG_RATIOS).astype(np.intp)
    unbiased = np.take_along_axis(covariance, lags, 1) / (1 - lags / counts[:, None]).clip(0.5)
    troughs, peaks = np.split(unbiased, 2, axis=1)
    swings = peaks.max(axis=1) - troughs.min(axis=1)
    return periods, (swings / (2 * covariance[:, 0] + _EPSILON)).clip(0, 1)
