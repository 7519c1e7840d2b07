"""Measures how much of a loop's error another loop accounts for."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge_agent.analysis.evidence import GroupGrid
from edge_agent.analysis.series import Series
from edge_agent.core.signals import Floats

SAMPLES_PER_CYCLE = 12
MAX_CYCLE_COUNT = 128
# The filter from the source to another loop, in samples: it may lead a little, as a wrong source's.
LEAD_SAMPLES, LAG_SAMPLES = 4, 14
MIN_COVERED_SAMPLES = 2 * (LEAD_SAMPLES + LAG_SAMPLES)
# Slower drift than this multiple of the cycle's frequency is not counted.
MIN_RELATIVE_FREQUENCY = 0.15


def measure_explained_fraction(source: Series, error: Series, period_s: float) -> float:
    """The adjusted R² of `error` as a filtered copy of `source`, where both have data."""
    step_s = max(period_s / SAMPLES_PER_CYCLE, source.period_s)
    end_s = min(source.end_s, error.end_s)
    duration_s = min(end_s - max(source.start_s, error.start_s), MAX_CYCLE_COUNT * period_s)
    if (count := int(duration_s / step_s)) < MIN_COVERED_SAMPLES:
        return 0.0
    grid = GroupGrid(end_s - (count - 1) * step_s, step_s, count, period_s)
    spectra = np.fft.rfft(grid.resample_all([source, error]))
    spectra[:, grid.relative_frequencies < MIN_RELATIVE_FREQUENCY] = 0
    return _fit_filter(*np.fft.irfft(spectra, count))


def _fit_filter(source: Floats, error: Floats) -> float:
    lagged = sliding_window_view(source, LEAD_SAMPLES + LAG_SAMPLES + 1).copy()
    target = error[LAG_SAMPLES:-LEAD_SAMPLES]
    row_count, column_count = lagged.shape
    gram = lagged.T @ lagged
    gram += (1e-4 * gram[0, 0] + 1e-12) * np.eye(column_count)
    residual = target - lagged @ np.linalg.solve(gram, lagged.T @ target)
    unexplained = float(residual @ residual / (target @ target + 1e-12))
    return max(0.0, 1 - unexplained * row_count / max(row_count - column_count, row_count / 4))
