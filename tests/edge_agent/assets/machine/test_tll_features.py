import numpy as np
import pytest
from scipy import stats

from edge_agent.assets.machine.features.tll_features import (
    compute_statistics,
    compute_t_scan,
    compute_wavelet_product,
    extract_capture_features,
    summarise_set,
)
from edge_agent.core.signals import Capture

NOISE = np.random.default_rng(0).normal(size=(2, 1000))


def extract_features(rows):
    return extract_capture_features(Capture("P7", 0, 12000, rows.T.astype(np.float32)))


def test_statistics_match_scipy():
    row = NOISE[0]
    moments = stats.kurtosis(row, fisher=False), stats.skew(row)
    expected = [row.mean(), row.max(), row.std(), *moments, np.ptp(row)]
    np.testing.assert_allclose(compute_statistics(NOISE)[0], expected)


def test_t_scan_matches_welchs_test():
    expected = stats.ttest_ind(NOISE[1, 132:164], NOISE[1, 100:132], equal_var=False).statistic
    assert compute_t_scan(NOISE, 32)[1, 100] == pytest.approx(expected)


def test_wavelet_product_peaks_at_a_step():
    step = (np.arange(1000) >= 400) * (np.arange(1000)[::-1] / 60) + 0.1 * NOISE
    assert list(compute_wavelet_product(step).argmax(axis=1)) == [399, 399]


def test_features_ignore_gain_and_sets_ignore_order():
    rows = extract_features(NOISE)
    np.testing.assert_allclose(extract_features(100 * NOISE), rows, atol=1e-4)
    np.testing.assert_allclose(summarise_set(rows[::-1]), summarise_set(rows))


@pytest.mark.parametrize("value", [0, 3.3, np.nan, np.inf, 3e38])
def test_features_of_invalid_signals_are_finite(value):
    rows = np.full((2, 1000), value, float)
    rows[1, ::2] = 1
    assert np.isfinite(extract_features(rows)).all()
    assert extract_features(rows).shape == (2, 24)
    assert extract_features(rows[:, :10]).shape == (0, 24)
