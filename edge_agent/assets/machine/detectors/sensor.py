"""Checks whether a channel has a plausible, varying signal at all."""

from dataclasses import dataclass

import numpy as np
import scipy

from edge_agent.core.signals import Floats

# No unit gives vibration outside this range, but floats in the wrong byte order do.
MIN_PLAUSIBLE_PEAK, MAX_PLAUSIBLE_PEAK = 1e-14, 1e12
MAX_FLAT_RANGE_FRACTION = 1e-5  # of the peak
# White noise below these fractions of the bias, or of one unit, is a dead or an idle input.
DEAD_RMS_FRACTION, IDLE_RMS_FRACTION = 2e-5, 5e-4
MAX_NOISE_BANDS, MIN_BINS_PER_NOISE_BAND = 32, 64
MAX_NOISE_BAND_POWER_RATIO = 2  # of the strongest band to the weakest
MAX_NOISE_PEAK_POWER_RATIO = 20  # of the strongest bin to the mean
MIN_LEVELS = 8  # with fewer converter levels, constant runs and clipping occur by chance
LEVEL_PRECHECK_SAMPLES = 64
MIN_CHANGE_FRACTION = 0.02  # of the samples; with fewer value changes, the signal is frozen


@dataclass(frozen=True, slots=True)
class SensorFault:
    kind: str
    reason: str


def check_values(signal: Floats) -> SensorFault | None:
    """Detect missing and implausible values, which do not depend on whether the machine runs."""
    peak = float(np.abs(signal).max())
    if not np.isfinite(peak):
        present = signal[~np.isnan(signal)]
        if 0 < len(present) < len(signal):
            reason = f"{len(signal) - len(present)} samples are missing"
            return check_values(present) or SensorFault("dropouts", reason)
        count = np.count_nonzero(~np.isfinite(signal))
        return SensorFault("implausible", f"{count} samples are not finite numbers")
    if peak > MAX_PLAUSIBLE_PEAK or 0 < peak < MIN_PLAUSIBLE_PEAK:
        return SensorFault("implausible", f"values reach {peak:.1e}: check byte order and type")
    return None


def is_flat(signal: Floats) -> bool:
    high, low = float(signal.max()), float(signal.min())
    return high - low <= MAX_FLAT_RANGE_FRACTION * max(abs(high), abs(low))


def is_input_noise(centred: Floats) -> bool:
    """Whether the spectrum is white, which that of a running machine never is."""
    power = np.abs(scipy.fft.rfft(centred)[1:]) ** 2
    band_count = min(MAX_NOISE_BANDS, len(power) // MIN_BINS_PER_NOISE_BAND)
    bands = np.array([band.mean() for band in np.array_split(power, band_count)])
    return bool(
        bands.max() < MAX_NOISE_BAND_POWER_RATIO * bands.min()
        and power.max() < MAX_NOISE_PEAK_POWER_RATIO * power.mean()
    )


def is_unresolved(signal: Floats) -> bool:
    """Whether `signal` only toggles between fewer than `MIN_LEVELS` converter levels."""
    stride = max(1, len(signal) // LEVEL_PRECHECK_SAMPLES)
    if len(set(signal[::stride].tolist())) >= MIN_LEVELS or len(np.unique(signal)) >= MIN_LEVELS:
        return False
    # A single step or a few spikes on a frozen signal do not count as toggling.
    return bool(np.count_nonzero(np.diff(signal)) > MIN_CHANGE_FRACTION * len(signal))
