"""Estimates a linear change of speed within a capture, and resamples it to a constant speed.

A ramp is the change of speed from the first sample to the last, as a fraction of the mean speed.
"""

import numpy as np
import scipy

from edge_agent.assets.machine.features.envelope import Points, Spectra
from edge_agent.core.signals import Floats

MAX_RAMP = 0.48
MIN_RAMP = 0.01
ENVELOPE_SAMPLE_COUNT = 2048
# The envelope spectrum lines that are searched. The upper limit oversamples by a factor of two.
FIRST_LINE, LINE_COUNT = 16, ENVELOPE_SAMPLE_COUNT // 4
# Sharpness is the norm over all lines of the excess of power / floor over `NOISE_POWER_RATIO`.
NOISE_POWER_RATIO = 5.0
MIN_SHARPNESS = 14.0
MIN_SHARPENING_RATIO = 1.5  # to the sharpness without resampling
FLOOR_WIDTH_LINES = 65
UPSAMPLING_FACTOR = 4  # so that linear interpolation preserves the highest band

_COARSE_RAMPS = np.linspace(-MAX_RAMP, MAX_RAMP, 33)
_FINE_OFFSETS = np.linspace(-0.024, 0.024, 13)


def _compute_sample_positions(ramps: Floats, sample_count: int) -> Floats:
    """Return [ramp, sample]: the fractional sample indices of equal steps of the shaft's angle."""
    angles = np.linspace(0, 1, sample_count)
    start_speeds = 1 - ramps[:, None] / 2
    speeds = np.sqrt(start_speeds**2 + 2 * ramps[:, None] * angles)
    return 2 * angles / (start_speeds + speeds) * (sample_count - 1)


def _compute_sample_indices(ramps: Floats) -> Points:
    return np.rint(_compute_sample_positions(ramps, ENVELOPE_SAMPLE_COUNT)).astype(np.intp)


_COARSE_INDICES = _compute_sample_indices(_COARSE_RAMPS)


def estimate_speed_ramp(spectra: Spectra) -> float:
    """Return the ramp whose removal gives the sharpest envelope lines, or 0 for a steady speed."""
    relative_modulation = spectra.modulation / spectra.mean_band_power[..., None]
    lines = scipy.fft.rfft(relative_modulation.sum(axis=(0, 1)))[:LINE_COUNT]
    envelope = scipy.fft.irfft(lines, ENVELOPE_SAMPLE_COUNT)
    power = _compute_line_power(envelope, _COARSE_INDICES)
    floor = scipy.ndimage.uniform_filter1d(power.mean(axis=0), FLOOR_WIDTH_LINES) + 1e-20
    scores = _compute_sharpness(power / floor)
    if scores.max() < MIN_SHARPNESS / 2:  # the coarse grid loses some of each line's power
        return 0.0
    ramps = _COARSE_RAMPS[scores.argmax()] + _FINE_OFFSETS
    fine_power = _compute_line_power(envelope, _compute_sample_indices(ramps))
    fine_scores = _compute_sharpness(fine_power / floor)
    ramp = float(ramps[fine_scores.argmax()])
    min_score = max(MIN_SHARPNESS, MIN_SHARPENING_RATIO * scores[len(scores) // 2])
    return ramp if fine_scores.max() > min_score and abs(ramp) > MIN_RAMP else 0.0


def _compute_sharpness(power_ratios: Floats) -> Floats:
    return np.linalg.norm(np.maximum(power_ratios - NOISE_POWER_RATIO, 0), axis=1)


def _compute_line_power(envelope: Floats, indices: Points) -> Floats:
    return np.abs(scipy.fft.rfft(envelope.take(indices))[:, FIRST_LINE:LINE_COUNT]) ** 2


def remove_speed_ramp(signal: Floats, ramp: float) -> Floats:
    """Resample `signal` at equal steps of the shaft's angle. Its length and mean speed are kept."""
    bias = signal.mean()
    length = scipy.fft.next_fast_len(len(signal), real=True)
    upsampled = scipy.fft.irfft(scipy.fft.rfft(signal - bias, length), UPSAMPLING_FACTOR * length)
    positions = UPSAMPLING_FACTOR * _compute_sample_positions(np.array([ramp]), len(signal))[0]
    resampled = np.interp(positions, np.arange(len(upsampled)), upsampled)
    return (UPSAMPLING_FACTOR * resampled + bias).astype(np.float32)
