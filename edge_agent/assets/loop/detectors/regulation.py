"""Diagnoses poor regulation by a loop in automatic: offset, sluggishness or noise."""

import math
from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.features import OP, PV, SP, compute_block_means, extract_usable_signals
from edge_agent.assets.loop.impact import get_op_percent_scale
from edge_agent.assets.loop.performance_faults import NOISE, OFFSET, SLUGGISH
from edge_agent.core.durations import format_duration
from edge_agent.core.signals import Floats, LoopWindow

BLOCK_SAMPLES = 8
MIN_PERSISTENT_POWER_FRACTION = 0.65  # of the mean square error, in its block means
MIN_CONTROLLER_FIT = 0.5  # the fraction of OP's changes that a PI law explains
MIN_CONTROLLER_FIT_WITHOUT_SP = 0.95  # a lower fit suggests unrecorded set point changes
MIN_OFFSET_STDS = 1.5  # the mean error, in standard deviations of the error
MIN_OFFSET_RESET_WINDOWS = 2  # the integral time, in window lengths
MAX_OFFSET_TREND_FRACTION = 0.5  # OP's net change as a fraction of its range, without a PI fit
# A sluggish loop's error is still correlated after the longer of these lags.
SLUGGISH_LAG_RESETS, MIN_SLUGGISH_LAG_SAMPLES = 3, 48
MIN_SLUGGISH_CORRELATION = 0.4
MIN_SLUGGISH_NOISE_RATIO = 4  # a well-tuned loop also lags a drifting load, by a small error
MIN_SLUGGISH_LAG_COUNT = 6  # lags in the history
MAX_ALTERNATING_CORRELATION = -0.65
MIN_ERROR_TO_SP_RATIO = 0.15  # of their spreads; a smaller error is the lag behind a ramp
MIN_OP_NOISE_PERCENT = 1.0  # standard deviation
MIN_REVERSAL_FRACTION = 0.45  # of the samples
# The noise's fraction of OP's variance, if OP is in percent and if its unit is unknown.
MIN_NOISE_FRACTION, MIN_UNSCALED_NOISE_FRACTION = 0.15, 0.8
_SECOND_DIFFERENCE_GAIN = 1.954  # its mean absolute value for unit white noise


@dataclass(frozen=True, slots=True, eq=False)
class ControlError:
    """PV minus SP over `signals`. Without SP, `mean` is zero."""

    signals: Floats
    centred: Floats
    mean: float
    variance: float

    @property
    def mean_square(self) -> float:
        return self.variance + self.mean**2

    @classmethod
    def from_signals(cls, signals: Floats, *, has_sp: bool) -> "ControlError":
        error = np.subtract(signals[PV], signals[SP], dtype=np.float64)
        mean = float(error.sum()) / len(error)
        error -= mean
        return cls(signals, error, mean * has_sp, float(error @ error) / len(error))


def diagnose_regulation(window: LoopWindow, error: ControlError) -> tuple[str, str] | None:
    """The diagnosis and its evidence, or None if the loop regulates well."""
    return _diagnose_persistent_error(window, error) or _diagnose_noise(error.signals[OP])


def _diagnose_persistent_error(window: LoopWindow, error: ControlError) -> tuple[str, str] | None:
    sample_count = len(error.centred)
    start = sample_count % BLOCK_SAMPLES
    means = compute_block_means(error.centred[start:], BLOCK_SAMPLES) + error.mean
    if means @ means <= MIN_PERSISTENT_POWER_FRACTION * error.mean_square * len(means):
        return None
    has_sp = window.recent.sp is not None
    op = error.signals[OP, start:]
    op_means = compute_block_means(op - op[-1], BLOCK_SAMPLES)
    reset_samples, fit = _identify_controller(op_means, means, has_sp=has_sp)
    has_fit = fit >= (MIN_CONTROLLER_FIT if has_sp else MIN_CONTROLLER_FIT_WITHOUT_SP)
    if error.mean**2 > MIN_OFFSET_STDS**2 * error.variance and (
        reset_samples > MIN_OFFSET_RESET_WINDOWS * sample_count
        if has_fit
        else abs(op_means[-1] - op_means[0]) <= MAX_OFFSET_TREND_FRACTION * np.ptp(op_means)
    ):
        side = "above" if error.mean > 0 else "below"
        return OFFSET, f"PV stays {abs(error.mean):.3g} {side} SP, and OP does not correct it"
    if not has_fit:
        return None
    lag_samples = max(SLUGGISH_LAG_RESETS * reset_samples, MIN_SLUGGISH_LAG_SAMPLES)
    block_samples, sp = BLOCK_SAMPLES, error.signals[SP]
    if has_sp and window.slow and sample_count == len(window.recent.op):
        slow = extract_usable_signals(window.slow)
        slow_block_samples = round(window.slow.period_s / window.recent.period_s)
        if slow.shape[1] * slow_block_samples > sample_count:
            means = np.subtract(slow[PV], slow[SP], dtype=np.float64)
            block_samples, sp = slow_block_samples, slow[SP]
    if MIN_SLUGGISH_LAG_COUNT * lag_samples > len(means) * block_samples:
        return None
    lag = round(lag_samples / block_samples)
    energy = float(means @ means)
    if means[lag:] @ means[
        :-lag
    ] <= MIN_SLUGGISH_CORRELATION * energy or energy < MIN_ERROR_TO_SP_RATIO**2 * sp.var() * len(
        means
    ):
        return None
    if energy < (MIN_SLUGGISH_NOISE_RATIO * _estimate_noise(error.centred)) ** 2 * len(means):
        return None
    if sp.var() * len(means) < MIN_ERROR_TO_SP_RATIO**2 * energy and _is_alternating(means):
        return None
    duration = format_duration(lag * block_samples * window.recent.period_s)
    return SLUGGISH, f"errors persist for more than {duration}"


def _is_alternating(error: Floats) -> bool:
    """Whether `error` may be a cycle that is too slow for its window to confirm."""
    overlaps = np.arange(len(error), len(error) // 2, -1)
    covariance = np.correlate(error, error, "full")[len(error) - 1 :][: len(overlaps)] / overlaps
    return bool(covariance.min() < MAX_ALTERNATING_CORRELATION * covariance[0])


def _identify_controller(op: Floats, error: Floats, *, has_sp: bool) -> tuple[float, float]:
    """Fit a PI law to block means. Return its integral time in samples, and the fit from 0 to 1."""
    moves = (op[1:] - op[:-1]).astype(np.float64)
    changes, levels = error[1:] - error[:-1], (error[1:] + error[:-1]) * (BLOCK_SAMPLES / 2)
    rows = np.array([changes, levels, moves])
    if not has_sp:  # the unknown set point is an intercept
        rows -= rows.mean(axis=1, keepdims=True)
    (change_energy, cross, change_move), (_, level_energy, level_move), (*_, move_energy) = (
        rows @ rows.T
    ).tolist()
    determinant = change_energy * level_energy - cross**2
    if determinant <= 0 or move_energy <= 0:
        return math.inf, 0.0
    gain = (change_move * level_energy - level_move * cross) / determinant
    integral_gain = (level_move * change_energy - change_move * cross) / determinant
    fit = (gain * change_move + integral_gain * level_move) / move_energy
    return abs(gain / integral_gain) if integral_gain else math.inf, fit


def _estimate_noise(signal: Floats) -> float:
    """The standard deviation of the white noise in `signal`."""
    moves = signal[1:] - signal[:-1]
    return float(np.abs(moves[1:] - moves[:-1]).sum()) / len(signal) / _SECOND_DIFFERENCE_GAIN


def _diagnose_noise(op: Floats) -> tuple[str, str] | None:
    noise = _estimate_noise(op)
    scale = get_op_percent_scale(float(op.min()), float(op.max()))
    if scale and scale * noise < MIN_OP_NOISE_PERCENT:
        return None
    moves = op[1:] - op[:-1]
    reversal_fraction = np.count_nonzero(moves[1:] * moves[:-1] < 0) / len(op)
    min_fraction = MIN_NOISE_FRACTION if scale else MIN_UNSCALED_NOISE_FRACTION
    if reversal_fraction < MIN_REVERSAL_FRACTION or noise**2 < min_fraction * op.var():
        return None
    return NOISE, f"OP has noise of {noise:.2g}, and reverses in {reversal_fraction:.0%} of samples"
