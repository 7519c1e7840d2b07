"""Detects electrical spikes: outliers a few samples wide, without an impact's ringing."""

import numpy as np

from edge_agent.assets.machine.detectors.sensor import SensorFault
from edge_agent.core.signals import Floats

MIN_SPIKE_SIGMAS = 6.5
# The mean magnitude of normal noise. Unlike the RMS, spikes hardly raise it.
MEAN_MAGNITUDE_SIGMAS = 0.8
MAX_CANDIDATES = 256
MAX_SPIKE_SAMPLES = 6
CONTEXT_SAMPLES = 30  # to either side of an outlier, in which ringing would be visible

# Fractions are of the outlier's height. Ratios are to the RMS before it, and add to the fraction.
MAX_CONTEXT_RMS_FRACTION = 0.2
RINGING_RMS_FRACTION, RINGING_RMS_RATIO = 0.01, 1.6
UNDERSHOOT_FRACTION, UNDERSHOOT_RMS_RATIO = 0.1, 2.5
MEAN_UNDERSHOOT_FRACTION, MEAN_UNDERSHOOT_STANDARD_ERRORS = 0.15, 3

MIN_SPIKE_RATE_HZ = 0.25
# With fewer spikes than this, one must exceed the outlier limit by the ratio.
MIN_SMALL_SPIKE_COUNT, LARGE_SPIKE_LIMIT_RATIO = 3, 1.5
LARGE_SAMPLE_FRACTION = 0.6  # of the median spike's height
MIN_IN_SPIKE_FRACTION = 0.4  # of the large samples

RINGING_SAMPLES = 12  # to either side of an outlier, on another channel
MIN_RINGING_MAGNITUDE_RATIO = 2.5  # of the median magnitude there, to that of the whole channel

MIN_PERIODIC_COUNT = 5
PERIOD_QUANTILE = 0.2  # of the intervals, as some impacts are missed
MAX_JITTER_PERIODS = 0.1
MIN_PERIODIC_FRACTION = 0.75  # of the intervals
MIN_DEFECT_ORDER = 1.5
DEFAULT_MIN_DEFECT_HZ = 45  # where no speed is given


def detect_spikes(centred: Floats, rate_hz: float, rpm: float | None) -> SensorFault | None:
    magnitudes = np.abs(centred)
    limit = MIN_SPIKE_SIGMAS * magnitudes.mean() / MEAN_MAGNITUDE_SIGMAS
    indices = np.flatnonzero(magnitudes > limit)
    indices = indices[(indices >= CONTEXT_SAMPLES) & (indices < len(centred) - CONTEXT_SAMPLES)]
    if not (outlier_count := len(indices)):
        return None
    indices = np.sort(indices[np.argsort(magnitudes[indices])[-MAX_CANDIDATES:]])
    contexts = centred[indices[:, None] + np.arange(-CONTEXT_SAMPLES, CONTEXT_SAMPLES + 1)]
    is_peak = np.abs(contexts).argmax(axis=1) == CONTEXT_SAMPLES
    indices, contexts = indices[is_peak], contexts[is_peak] / centred[indices[is_peak], None]
    start, stop = CONTEXT_SAMPLES - MAX_SPIKE_SAMPLES, CONTEXT_SAMPLES + MAX_SPIKE_SAMPLES + 1
    rms_before = np.sqrt((contexts[:, :start] ** 2).mean(axis=1))
    rms_after = np.sqrt((contexts[:, stop:] ** 2).mean(axis=1))
    undershoot = -contexts[:, start:stop].min(axis=1)
    is_spike = (
        (np.maximum(rms_before, rms_after) < MAX_CONTEXT_RMS_FRACTION)
        & (rms_after < RINGING_RMS_FRACTION + RINGING_RMS_RATIO * rms_before)
        & (undershoot < UNDERSHOOT_FRACTION + UNDERSHOOT_RMS_RATIO * rms_before)
    )
    count, duration_s = np.count_nonzero(is_spike), len(centred) / rate_hz
    if count < max(1, MIN_SPIKE_RATE_HZ * duration_s):
        return None
    spikes, heights = contexts[is_spike], magnitudes[indices[is_spike]]
    if count < MIN_SMALL_SPIKE_COUNT and heights.max() < LARGE_SPIKE_LIMIT_RATIO * limit:
        return None
    # Ringing that is below the noise after one outlier is visible in their mean.
    noise_margin = MEAN_UNDERSHOOT_STANDARD_ERRORS * rms_before[is_spike].mean() / np.sqrt(count)
    if spikes.mean(axis=0).min() < -MEAN_UNDERSHOOT_FRACTION - noise_margin:
        return None
    # Among many impacts of similar height, a few pass as spikes by chance.
    large_magnitude = LARGE_SAMPLE_FRACTION * np.median(heights)
    in_spike_count = np.count_nonzero(spikes * heights[:, None] > large_magnitude)
    fraction = in_spike_count / np.count_nonzero(magnitudes > large_magnitude)
    fraction *= max(1, outlier_count / MAX_CANDIDATES)  # extrapolated to the unexamined outliers
    if fraction < MIN_IN_SPIKE_FRACTION or _has_defect_periodicity(indices / rate_hz, rpm):
        return None
    return SensorFault("spikes", f"{count} lone spikes in {duration_s:.2g} s")


def is_impact_on_other_channel(signal: Floats, other_signal: Floats) -> bool:
    """Whether `other_signal` rings at the highest outlier of `signal`, which is then mechanical."""
    index = int(np.abs(signal - signal.mean()).argmax())
    magnitudes = np.abs(other_signal - other_signal.mean())
    context = magnitudes[max(0, index - RINGING_SAMPLES) : index + RINGING_SAMPLES]
    return bool(np.median(context) > MIN_RINGING_MAGNITUDE_RATIO * np.median(magnitudes))


def _has_defect_periodicity(times_s: Floats, rpm: float | None) -> bool:
    """Impacts on a well-damped housing hardly ring, but are periodic, and faster than the shaft."""
    if len(times_s) < MIN_PERIODIC_COUNT:
        return False
    intervals_s = np.diff(times_s)
    period_s = np.quantile(intervals_s, PERIOD_QUANTILE, method="lower")
    periods = intervals_s / period_s
    is_periodic = np.abs(periods - np.round(periods)) < MAX_JITTER_PERIODS
    min_rate_hz = MIN_DEFECT_ORDER * rpm / 60 if rpm else DEFAULT_MIN_DEFECT_HZ
    return bool(is_periodic.mean() > MIN_PERIODIC_FRACTION and 1 / period_s > min_rate_hz)
