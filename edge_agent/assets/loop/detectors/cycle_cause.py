"""Attributes a cycle to the loop's tuning, an external disturbance or PV's resolution."""

import math
from typing import NamedTuple

import numpy as np

from edge_agent.assets.loop.detectors.cycle_search import PEAK_BAND_RATIO, Cycle
from edge_agent.assets.loop.features import OP, PV, SP
from edge_agent.assets.loop.performance_faults import EXTERNAL, QUANTIZATION, TUNING, UNDETERMINED
from edge_agent.core.signals import Floats

MAX_CYCLE_COUNT = 100  # the newest cycles that are analysed
MAX_QUANTIZED_AMPLITUDE_STEPS = 1.2
MAX_STEP_RESIDUAL = 0.05  # the mean distance of PV's changes from a multiple of its resolution
MIN_SP_AMPLITUDE_RATIO = 0.5  # to the error's amplitude, for SP to be the cycle's source
MAX_STEPPED_SP_CHANGES_PER_CYCLE = 3
MIN_CLIPPED_FRACTION = 0.02  # of the samples, at an extreme of OP
MIN_CLIPPED_SAMPLES = 8
MIN_OP_CHANGE_FRACTION = 0.7  # of the unclipped samples; a held OP repeats values at any level
# Logistic regression of tuning against external disturbance, fitted on simulated loops.
TUNING_INTERCEPT = -0.6
TUNING_WEIGHTS = (9.5, -3.6, -2.0, 8.0)  # in the order of `CycleShape`
MIN_LOG_ODDS = 0.7
# Noise also varies a weak cycle's amplitude, so only a dominant cycle shows a resonance.
MIN_RESONANCE_POWER_FRACTION = 0.55
MIN_SHAPE_CYCLE_COUNT = 6
MAX_SINE_HARMONIC_POWER = 0.005  # of the third harmonic, relative to the fundamental
MIN_SATURATED_FRACTION = 0.8
_EPSILON = 1e-12


class CycleShape(NamedTuple):
    envelope_variation: float  # the amplitude's standard deviation, relative to its mean
    integral_phase: float  # the controller's phase lag: 0 if proportional, 1 if integral
    upper_skirt: float  # log10 of the spectral density just above the peak, to that far above
    clipping: float  # 1 if OP rests on a limit, else 0


class CycleSpectrum:
    """The spectra of OP, the error and SP over a cycle's newest periods."""

    def __init__(self, cycle: Cycle) -> None:
        sample_count = round(MAX_CYCLE_COUNT * cycle.period_samples)
        self.signals = cycle.segment.signals[:, -sample_count:]
        self.reached_limit_count = _count_reached_limits(self.signals[OP])
        rows = self.signals.astype(np.float64)
        rows[PV] -= rows[SP]
        rows -= rows.mean(axis=1, keepdims=True)
        self._error = rows[PV]
        self.cycle_count = rows.shape[1] / cycle.period_samples
        self._fft_points = 1 << (rows.shape[1] - 1).bit_length()
        self._peak_bin = self._fft_points / cycle.period_samples
        self._spectra = np.fft.rfft(rows * np.hanning(rows.shape[1]), self._fft_points)
        self._power = self._spectra.real**2 + self._spectra.imag**2
        self._peak = self._get_band(1 / PEAK_BAND_RATIO, PEAK_BAND_RATIO)

    @property
    def is_sp_driven(self) -> bool:
        _, error_power, sp_power = self._power[:, self._peak].sum(axis=1)
        return bool(sp_power > MIN_SP_AMPLITUDE_RATIO**2 * error_power)

    @property
    def has_stepped_sp(self) -> bool:
        change_count = np.count_nonzero(np.diff(self.signals[SP]))
        return bool(change_count <= MAX_STEPPED_SP_CHANGES_PER_CYCLE * self.cycle_count)

    @property
    def has_harmonics(self) -> bool:
        harmonic_power = self._power[PV, self._get_band(2.8, 3.2)].sum()
        return bool(harmonic_power > MAX_SINE_HARMONIC_POWER * self._power[PV, self._peak].sum())

    def measure_shape(self) -> CycleShape:
        band = np.fft.rfft(self._error, self._fft_points)[self._get_band(0.6, 1.5)]
        envelope = np.abs(np.fft.ifft(band, 128))[: 128 * len(self._error) // self._fft_points]
        cross = np.vdot(self._spectra[PV, self._peak], self._spectra[OP, self._peak])
        return CycleShape(
            float(envelope.std() / (envelope.mean() + _EPSILON)),
            math.atan2(abs(cross.imag), abs(cross.real)) / (math.pi / 2),
            self._compare_densities((1.25, 1.55), (2.2, 2.7)),
            float(self.reached_limit_count > 0),
        )

    def _get_band(self, low_ratio: float, high_ratio: float) -> slice:
        """At least one bin, for frequencies given as ratios to the cycle's."""
        start = min(round(low_ratio * self._peak_bin), self._fft_points // 2)
        return slice(start, round(high_ratio * self._peak_bin) + 1)

    def _compare_densities(self, *bands: tuple[float, float]) -> float:
        floor = _EPSILON * self._power[PV].max() + 1e-300
        first, second = (self._power[PV, self._get_band(*band)].mean() + floor for band in bands)
        return min(max(math.log10(first / second), -1), 2)


def diagnose_cycle(
    cycle: Cycle, spectrum: CycleSpectrum, recent_pv: Floats, *, is_valve_suspect: bool
) -> tuple[str, str]:
    """Return the diagnosis and its evidence. `is_valve_suspect` if stiction is not ruled out."""
    if spectrum.is_sp_driven:
        return EXTERNAL, "the set point has the same cycle"
    resolution = _estimate_resolution(recent_pv)
    if cycle.amplitude < MAX_QUANTIZED_AMPLITUDE_STEPS * resolution:
        return QUANTIZATION, f"PV alternates between levels {resolution:.3g} apart"
    if spectrum.reached_limit_count == 2:
        return TUNING, "OP swings from limit to limit"
    op = spectrum.signals[OP]
    if max(np.mean(op == op.min()), np.mean(op == op.max())) >= MIN_SATURATED_FRACTION:
        return EXTERNAL, "it continues while OP is constant"
    log_odds = TUNING_INTERCEPT + np.dot(TUNING_WEIGHTS, spectrum.measure_shape())
    if log_odds >= MIN_LOG_ODDS and spectrum.reached_limit_count:
        return TUNING, "its amplitude grows until OP reaches a limit"
    if is_valve_suspect and spectrum.has_harmonics:
        return UNDETERMINED, "it is not sinusoidal, and the valve is not ruled out"
    if spectrum.cycle_count < MIN_SHAPE_CYCLE_COUNT:
        return UNDETERMINED, "there are too few cycles to identify the cause"
    if log_odds >= MIN_LOG_ODDS and cycle.power_fraction >= MIN_RESONANCE_POWER_FRACTION:
        return TUNING, "its amplitude varies like that of a resonance of this loop"
    if log_odds <= -MIN_LOG_ODDS:
        return EXTERNAL, "the loop shows no resonance at that period"
    return UNDETERMINED, "its shape does not identify the cause"


def _estimate_resolution(pv: Floats) -> float:
    """The step of which all changes of `pv` are multiples, or 0 if there is none."""
    changes = np.abs(np.diff(pv))
    if not len(changes := changes[changes > 0]):
        return 0.0
    multiples = changes / changes.min()
    is_quantized = np.abs(multiples - np.rint(multiples)).mean() < MAX_STEP_RESIDUAL
    return float(changes.min()) if is_quantized else 0.0


def _count_reached_limits(op: Floats) -> int:
    """The number of extremes, 0 to 2, on which `op` rests."""
    at_low, at_high = op == op.min(), op == op.max()
    min_count = max(MIN_CLIPPED_FRACTION * len(op), MIN_CLIPPED_SAMPLES)
    if not (limit_count := sum(np.count_nonzero(mask) >= min_count for mask in (at_low, at_high))):
        return 0
    free = op[~(at_low | at_high)]
    is_varying = np.count_nonzero(np.diff(free)) > MIN_OP_CHANGE_FRACTION * len(free)
    return int(limit_count) if is_varying else 0
