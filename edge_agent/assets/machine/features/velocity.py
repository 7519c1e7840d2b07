"""The velocity spectrum of one channel, and its components at multiples of shaft speed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import scipy

from edge_agent.assets.machine.detectors.channel_features import (
    MIN_VELOCITY_BIN,
    MM_S2_PER_UNIT,
    MM_S_PER_UNIT,
    VELOCITY_BAND_HZ,
)
from edge_agent.assets.machine.features.shaft import MIN_RESOLVED_TURNS, SPEED_ERROR
from edge_agent.core.signals import Floats

# ISO 20816-3 extends the band down to 2 Hz for machines below 600 rpm.
SLOW_SHAFT_HZ, SLOW_BAND_START_HZ = 10.0, 2.0
LOBE_HALF_WIDTH = 2  # bins, of a Hann window
ORDERS = np.arange(1, 21) / 2  # 0.5 to 10
MIN_LINE_POWER_RATIO = 12.0  # of a line's peak to the median of its neighbourhood
NEIGHBOUR_OFFSETS = np.array([*range(-8, -2), *range(3, 9)])
SPEED_STEP_COUNT = 57
STEADINESS_BLOCKS = 4
_LOBE_OFFSETS = np.arange(-1, 2)
_SPEED_FACTORS = 1 + np.linspace(-SPEED_ERROR, SPEED_ERROR, SPEED_STEP_COUNT)


@dataclass(frozen=True, slots=True, eq=False)
class VelocitySpectrum:
    """Powers are mean squares, in (mm/s)² if `is_calibrated`, and otherwise in no unit."""

    step_hz: float
    power: Floats  # by bin, from 0 Hz; zero below the band
    first_bin: int
    is_calibrated: bool
    is_integrated: bool  # whether the signal was acceleration
    signal_power: Floats  # by bin, of the signal itself, up to its Nyquist frequency

    @property
    def rms(self) -> float:
        return float(np.sqrt(self.power.sum()))

    def measure_lines(self, bins: Floats) -> Floats:
        """The power of the line at each of the fractional `bins`, or 0 where there is none."""
        nearest = (bins + 0.5).astype(np.intp)[:, None]
        neighbours = self.signal_power.take(np.abs(nearest + NEIGHBOUR_OFFSETS), mode="clip")
        floor = np.sort(neighbours, axis=1)[:, len(NEIGHBOUR_OFFSETS) // 2]
        peaks = self.signal_power.take(nearest + _LOBE_OFFSETS, mode="clip").max(axis=1)
        is_line = (peaks > MIN_LINE_POWER_RATIO * floor) & (nearest[:, 0] < len(self.power) - 1)
        return self.power.take(nearest + _LOBE_OFFSETS, mode="clip").sum(axis=1) * is_line


def compute_velocity_spectrum(
    signal: Floats, rate_hz: float, unit: str | None, shaft_hz: float | None
) -> VelocitySpectrum:
    """`signal` is finite, and is taken as acceleration unless `unit` is one of velocity."""
    fft_length = scipy.fft.next_fast_len(len(signal), real=True)
    step_hz = rate_hz / fft_length
    tapered = (signal - signal.mean()) * _build_window(len(signal), fft_length)
    signal_power = np.abs(scipy.fft.rfft(tapered, fft_length)).astype(np.float64) ** 2
    start_hz, end_hz = VELOCITY_BAND_HZ
    if shaft_hz:  # the band includes the whole line at shaft speed
        line_start_hz = (1 - SPEED_ERROR) * shaft_hz - LOBE_HALF_WIDTH * step_hz
        start_hz = SLOW_BAND_START_HZ if shaft_hz < SLOW_SHAFT_HZ else min(start_hz, line_start_hz)
    first_bin = max(round(start_hz / step_hz), MIN_VELOCITY_BIN)
    power = signal_power[: int(end_hz / step_hz) + 1].copy()
    power[:first_bin] = 0
    if unit in MM_S_PER_UNIT:
        power *= MM_S_PER_UNIT[unit] ** 2
    else:
        angular_rates = 2 * np.pi * step_hz * np.arange(first_bin, len(power))
        power[first_bin:] *= (MM_S2_PER_UNIT.get(unit or "", 1.0) / angular_rates) ** 2
    is_calibrated = unit in MM_S_PER_UNIT or unit in MM_S2_PER_UNIT
    is_integrated = unit not in MM_S_PER_UNIT
    return VelocitySpectrum(step_hz, power, first_bin, is_calibrated, is_integrated, signal_power)


def locate_shaft_hz(spectrum: VelocitySpectrum, stated_hz: float) -> float | None:
    """The speed near `stated_hz` that fits the first harmonics. None if they are unresolved."""
    if stated_hz < MIN_RESOLVED_TURNS * spectrum.step_hz:
        return None
    bins = np.outer((1, 2, 3, 4), _SPEED_FACTORS * (stated_hz / spectrum.step_hz))
    amplitudes = np.sqrt(spectrum.power[: int(bins[-1, -1]) + 3])
    # A smooth curve through the lobes peaks between bins, where the line is.
    lobe = np.rint(bins)[..., None] + (-1, 0, 1)
    weights = np.exp(-((lobe - bins[..., None]) ** 2))
    scores = (amplitudes.take(lobe.astype(np.intp), mode="clip") * weights).sum(axis=2)
    scores /= np.sqrt((weights**2).sum(axis=2))
    return stated_hz * float(_SPEED_FACTORS[scores.sum(axis=0).argmax()])


def measure_steadiness(signal: Floats, spectrum: VelocitySpectrum) -> float:
    """The in-band velocity of the quietest part of `signal` over that of the loudest."""
    transform = scipy.fft.dct(signal - signal.mean())  # its even extension has no edge step
    scale = 2 * len(signal) / (2 * len(spectrum.signal_power) - 2)  # cosine terms for each bin
    start, stop = round(scale * spectrum.first_bin), round(scale * len(spectrum.power))
    band = np.zeros(len(signal))
    band[start:stop] = transform[start:stop]
    if spectrum.is_integrated:
        band[start:] /= np.arange(start, len(band))
    blocks = np.array_split(scipy.fft.idct(band), STEADINESS_BLOCKS)
    levels = [float(block.std()) for block in blocks]
    return min(levels) / max(levels) if max(levels) else 0.0


@lru_cache(maxsize=16)
def _build_window(sample_count: int, fft_length: int) -> Floats:
    """A Hann window, scaled so that the one-sided spectrum's power sums to the mean square."""
    window = np.hanning(sample_count)
    return (window * np.sqrt(2 / (fft_length * (window @ window)))).astype(np.float32)
