"""Measures, for each loop that shares a cycle, the signs that the cycle starts there.

A process delays and smooths what passes through it. So the source moves first, and has the most
abrupt changes and the strongest harmonics.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median, median_high, median_low

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from edge_agent.analysis.cycles import MIN_CYCLE_COUNT, Cycle
from edge_agent.analysis.series import Series, compute_band_weights, remove_trend
from edge_agent.core.signals import Floats

SAMPLES_PER_CYCLE = 13  # unless the loops are sampled more slowly
MAX_SAMPLES = 2048
BROAD_WIDTH, LINE_WIDTH = 0.25, 0.06  # in the natural logarithm of frequency
HARMONICS = (2, 3, 4, 5)
LAG_COUNT = 6  # of the autoregressions
MAX_PREDICTORS = 12  # the loops with the clearest cycle, against which each loop is compared
# OP is at a limit where it is within this many standard deviations of its extreme.
LIMIT_TOLERANCE = 0.004
MIN_CAUSALITY = 0.02  # smaller improvements of a forecast are chance
MAX_KURTOSIS_RATIO = 20  # to that of a Gaussian
STEP_SAMPLES_PER_CYCLE = 24
STEP_LAG_COUNT = 4
UPSET_FRACTION = 0.01  # the largest residuals are limited, so that one upset does not count
_RIDGE = 1e-6


@dataclass(frozen=True, slots=True, eq=False)
class GroupGrid:
    """The times at which a group's signals are compared: the span that most of them cover."""

    start_s: float
    step_s: float
    count: int
    period_s: float  # of the cycle

    @classmethod
    def from_cycles(cls, cycles: Sequence[Cycle]) -> "GroupGrid":
        errors, period_s = [item.error for item in cycles], median(c.period_s for c in cycles)
        step_s = max(median_high(e.period_s for e in errors), period_s / SAMPLES_PER_CYCLE)
        end_s = median_low(error.end_s for error in errors)
        duration_s = end_s - median_high(error.start_s for error in errors)
        count = int(max(duration_s, MIN_CYCLE_COUNT * period_s, 8 * LAG_COUNT * step_s) / step_s)
        count = min(count, MAX_SAMPLES)
        return cls(end_s - (count - 1) * step_s, step_s, count, period_s)

    @property
    def relative_frequencies(self) -> Floats:
        """Of the bins of a real FFT, as multiples of the cycle's frequency."""
        return np.fft.rfftfreq(self.count, self.step_s / self.period_s)

    def resample_all(self, signals: Sequence[Series | None]) -> Floats:
        """[signals, samples], without trends. A missing signal is zero."""
        rows = [
            item.resample(self.start_s, self.step_s, self.count) if item else np.zeros(self.count)
            for item in signals
        ]
        return remove_trend(np.array(rows))


def measure_evidence(cycles: Sequence[Cycle], grid: GroupGrid) -> dict[str, Floats]:
    """Each measure has one value for each cycle, and is higher at a source."""
    errors = grid.resample_all([item.error for item in cycles])
    errors /= errors.std(axis=1, keepdims=True) + 1e-9
    spectra, relative = np.fft.rfft(errors), grid.relative_frequencies
    are_lines = 2 * sum(item.line_prominence > 0 for item in cycles) > len(cycles)
    band = spectra * compute_band_weights(relative, LINE_WIDTH if are_lines else BROAD_WIDTH)
    analytic = np.fft.ifft(2 * band, grid.count)
    purity = np.clip((np.abs(analytic) ** 2).mean(axis=1) / 2, 1e-3, 0.999)
    predictors = np.argsort(-purity)[:MAX_PREDICTORS]
    inflow, outflow = _measure_causality(errors, predictors)
    is_self = np.arange(len(cycles))[:, None] == predictors
    inflow, outflow = (
        np.where(is_self, np.nan, flow + MIN_CAUSALITY) for flow in (inflow, outflow)
    )
    return {
        "lead": _measure_lead(spectra, relative, predictors),
        "precedence": np.nanmin(np.log(outflow / inflow), axis=1),
        "independence": -np.log(np.nanmax(inflow, axis=1)),
        "influence": np.log(np.nanmean(outflow, axis=1)),
        "harmonics": _measure_harmonics(errors, analytic),
        "abruptness": np.array([_measure_abruptness(item.error, grid) for item in cycles]),
        "purity": np.log(purity / (1 - purity)),
        "op_at_limit": np.array([_is_at_limit(item.op) for item in cycles], float),
    }


def _measure_harmonics(errors: Floats, analytic: NDArray[np.complexfloating]) -> Floats:
    """The logarithm of the power that is phase-locked to the cycle, relative to the cycle's."""
    rotation = analytic.conj() / (np.abs(analytic) + 1e-9)
    locked, harmonic_power = errors * rotation, np.zeros(len(errors))
    fundamental_power = np.abs(locked.mean(axis=1)) ** 2 + 1e-9
    for _ in HARMONICS:
        locked = locked * rotation
        harmonic_power += np.abs(locked.mean(axis=1)) ** 2
    return np.log(harmonic_power / fundamental_power + 0.01)


def _measure_lead(
    spectra: NDArray[np.complexfloating], relative: Floats, predictors: NDArray[np.intp]
) -> Floats:
    """How consistently each loop's variations precede the predictors', from -1 to 1.

    The slope of the phase over frequency gives the delay, whatever the sign of the coupling.
    """
    band = (relative > 0.4) & (relative < 4)
    spectra = spectra[:, band]
    spectra = spectra / (np.abs(spectra) + 0.03 * np.abs(spectra).max(axis=1, keepdims=True) + 1e-9)
    slopes = np.zeros((len(spectra), len(predictors)), complex)
    bins_per_cycle = round(1 / relative[1])
    for shift in np.unique(np.linspace(1, max(bins_per_cycle // 3, 1), 6).astype(int)):
        steps = spectra[:, shift:] * spectra[:, :-shift].conj()
        slopes += shift * steps @ steps[predictors].conj().T
    return slopes.imag.sum(axis=1) / (np.abs(slopes).sum(axis=1) + 1e-9)


def _measure_causality(errors: Floats, predictors: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Granger causality as [loops, predictors].

    The inflow is how much a predictor's past improves a loop's forecast; the outflow, the reverse.
    """
    windows = sliding_window_view(errors, LAG_COUNT + 1, axis=1)
    sample_count = windows.shape[1]
    lagged = np.ascontiguousarray(windows.transpose(0, 2, 1))  # the present is the last row
    own = lagged @ lagged.transpose(0, 2, 1) + _RIDGE * sample_count * np.eye(LAG_COUNT + 1)
    cross = lagged.reshape(-1, sample_count) @ lagged[predictors].reshape(-1, sample_count).T
    cross = cross.reshape(len(errors), LAG_COUNT + 1, len(predictors), -1).transpose(0, 2, 1, 3)
    joint = np.block(
        [
            [np.broadcast_to(own[:, None], cross.shape), cross],
            [cross.swapaxes(2, 3), np.broadcast_to(own[predictors], cross.shape)],
        ]
    )
    coefficients = np.linalg.solve(own[:, :-1, :-1], own[:, :-1, -1:])
    own_variance = own[:, -1, -1] - (own[:, -1:, :-1] @ coefficients)[:, 0, 0]
    present = np.array([LAG_COUNT, 2 * LAG_COUNT + 1])
    past = np.delete(np.arange(2 * LAG_COUNT + 2), present)
    covariance = joint[..., past[:, None], present]
    explained = covariance * np.linalg.solve(joint[..., past[:, None], past], covariance)
    joint_variance = joint[..., present, present] - explained.sum(axis=2)
    inflow = np.log(own_variance[:, None] / joint_variance[..., 0]).clip(0)
    outflow = np.log(own_variance[predictors] / joint_variance[..., 1]).clip(0)
    return inflow, outflow


def _measure_abruptness(error: Series, grid: GroupGrid) -> float:
    """The logarithm of the kurtosis of an autoregression's residuals: steps are unpredictable."""
    block_length = max(round(grid.period_s / STEP_SAMPLES_PER_CYCLE / error.period_s), 1)
    count = min(len(error.values) // block_length, MAX_SAMPLES)
    means = error.values[-count * block_length :].astype(float).reshape(count, -1).mean(axis=1)
    windows = sliding_window_view(means, STEP_LAG_COUNT + 1)
    past, present = windows[:, :-1], windows[:, -1]
    gram = past.T @ past + _RIDGE * count * np.eye(STEP_LAG_COUNT)
    squares = (present - past @ np.linalg.solve(gram, past.T @ present)) ** 2
    squares = np.minimum(squares, np.quantile(squares, 1 - UPSET_FRACTION))
    kurtosis = (squares**2).mean() / (squares.mean() ** 2 + 1e-24)
    return float(np.log(np.clip(kurtosis / 3, 1, MAX_KURTOSIS_RATIO)))


def _is_at_limit(op: Series | None) -> bool:
    """Whether OP stays at an extreme for part of the time, and moves continuously otherwise."""
    if op is None:
        return False
    values = op.values.astype(np.float32)
    at_limit = (values > values.max() - LIMIT_TOLERANCE) | (values < values.min() + LIMIT_TOLERANCE)
    return bool(
        at_limit.mean() > 0.03 and (np.diff(values[~at_limit]) != 0).sum() > len(values) / 4
    )
