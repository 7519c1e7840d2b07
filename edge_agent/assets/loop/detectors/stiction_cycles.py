"""Measures the most prominent cycle of each view: its regularity, phase and harmonics."""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.features import ERROR, OP, VIEW_LENGTH
from edge_agent.core.signals import Floats

_FFT_LENGTH = 2 * VIEW_LENGTH
_FREQUENCIES = np.fft.rfftfreq(_FFT_LENGTH)[:, None]  # cycles per point
_PERIODS = np.geomspace(4, VIEW_LENGTH / 2.5, 96)  # points
_RAMP = np.linspace(-1, 1, VIEW_LENGTH, dtype=np.float32)
_RAMP /= np.linalg.norm(_RAMP)
_EPSILON = 1e-12  # prevents division by zero


def _build_band_weights(log_width: float) -> Floats:
    """Return [frequencies, periods]: a Gaussian in log frequency around each period."""
    log_ratio = np.log(np.maximum(_FREQUENCIES * _PERIODS, _EPSILON))
    weights = np.exp(-0.5 * (log_ratio / log_width) ** 2)
    return np.where(weights > 1e-6, weights, 0).astype(np.float32)  # denormal numbers are slow


_WIDE_BANDS, _NARROW_BANDS = _build_band_weights(0.7), _build_band_weights(0.3).T.copy()
# Half the rise of the band's autocorrelation from half a period to one period, made unbiased.
_REGULARITY_KERNELS = (
    _WIDE_BANDS
    * (np.cos(2 * np.pi * _FREQUENCIES * _PERIODS) - np.cos(np.pi * _FREQUENCIES * _PERIODS))
    / (2 - 1.5 * _PERIODS / VIEW_LENGTH)
).astype(np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Cycles:
    """One value for each view."""

    period_points: Floats
    strength: Floats  # regularity times the cycle's fraction of the error's variance, from 0 to 1
    quadrature: Floats  # |sin| of the phase between OP and the error
    harmonic_ratio: Floats  # amplitude of the phase-locked third harmonic over the fundamental's

    @property
    def limit_cycle_index(self) -> Floats:
        """From 0 to 1: high for a regular, dominant cycle that integral action drives."""
        return self.strength * self.quadrature


def measure_cycles(channels: Floats) -> Cycles:
    """Measure the cycle of the control error in `channels`, the result of `compute_channels`."""
    signals = channels[:, [OP, ERROR]]
    signals -= (signals @ _RAMP)[..., None] * _RAMP
    op_spectrum, error_spectrum = np.fft.rfft(signals, _FFT_LENGTH).swapaxes(0, 1)
    power = error_spectrum.real**2 + error_spectrum.imag**2
    band_power = power @ _WIDE_BANDS + _EPSILON
    regularity = power @ _REGULARITY_KERNELS / band_power
    band_index = (regularity * np.sqrt(band_power)).argmax(axis=1)
    selection = np.arange(len(channels)), band_index
    fundamental = error_spectrum * _NARROW_BANDS[band_index]
    cross_power = np.vecdot(op_spectrum, fundamental)
    # Demodulating by the instantaneous phase tolerates a varying period.
    analytic = np.fft.ifft(fundamental, _FFT_LENGTH)[:, :VIEW_LENGTH]
    amplitude = np.abs(analytic) + _EPSILON
    phasor = analytic / amplitude
    residual = signals[:, 1] - 2 * analytic.real
    harmonic = np.abs(np.vecdot(analytic * phasor * phasor, residual))
    return Cycles(
        _PERIODS[band_index],
        regularity[selection].clip(0, 1)
        * band_power[selection]
        / (power.sum(axis=1) + 2 * _EPSILON),
        np.abs(cross_power.imag) / (np.abs(cross_power) + _EPSILON),
        harmonic / (np.vecdot(amplitude, amplitude) + _EPSILON),
    )
