"""The signal features of technical language labelling (Löwenmark et al., section 5.3)."""

import numpy as np
import scipy

from edge_agent.core.signals import Capture, Floats

VERSION = 1
SET_SIZE = 50
FEATURE_COUNT = 24
MIN_SAMPLES = 256
MAX_SAMPLES = 16384
T_SCAN_WIDTH = 32
WAVELET_SCALES = 2


def extract_capture_features(capture: Capture) -> Floats:
    """Return [channels, 24]: six statistics of the waveform, spectrum, t-scan and wavelet product.

    Unlike in the paper, the waveform is first scaled to unit standard deviation, because gain and
    unit carry no information about the cause. A capture shorter than `MIN_SAMPLES` gives no rows.
    """
    if len(capture.samples) < MIN_SAMPLES:
        return np.empty((0, FEATURE_COUNT), np.float32)
    with np.errstate(invalid="ignore"):  # corrupt floats may be signalling NaNs
        signals = np.nan_to_num(capture.samples[:MAX_SAMPLES].T).astype(np.float64)
    deviation = signals.std(axis=1, keepdims=True)
    signals = np.divide(signals, deviation, out=np.zeros_like(signals), where=deviation > 0)
    centred = signals - signals.mean(axis=1, keepdims=True)
    spectrum = np.abs(scipy.fft.rfft(centred, norm="ortho"))
    representations = (signals, spectrum, compute_t_scan(centred), compute_wavelet_product(centred))
    # Kurtosis spans orders of magnitude, and would dominate an RBF kernel's distances.
    return np.arcsinh(
        np.hstack([compute_statistics(representation) for representation in representations])
    ).astype(np.float32)


def compute_statistics(rows: Floats) -> Floats:
    """Mean, maximum, standard deviation, kurtosis, skew and peak-to-peak of each row."""
    mean, deviation = rows.mean(axis=1), rows.std(axis=1)
    z_scores = (rows - mean[:, None]) / np.maximum(deviation, 1e-12)[:, None]
    squares = z_scores * z_scores
    kurtosis, skew = (squares * squares).mean(axis=1), (squares * z_scores).mean(axis=1)
    return np.column_stack([mean, rows.max(axis=1), deviation, kurtosis, skew, np.ptp(rows, 1)])


def compute_t_scan(rows: Floats, width: int = T_SCAN_WIDTH) -> Floats:
    """Welch's t between the `width` samples after each point and the `width` before it."""
    sums = np.cumsum(np.pad([rows, rows * rows], ((0, 0), (0, 0), (1, 0))), axis=-1)
    means, squares = (sums[..., width:] - sums[..., :-width]) / width
    variances = np.maximum(squares - means * means, 0)
    difference_variance = (variances[:, width:] + variances[:, :-width]) / (width - 1)
    # The epsilon keeps the result finite at a step between two constant intervals.
    return (means[:, width:] - means[:, :-width]) / np.sqrt(difference_variance + 1e-9)


def compute_wavelet_product(rows: Floats, scale_count: int = WAVELET_SCALES) -> Floats:
    """Multiply the Mallat-Zhong wavelet transform across scales. The product peaks at edges."""
    product = np.ones_like(rows)
    for step in 2 ** np.arange(scale_count):
        shifted = np.roll(rows, -step, axis=1)
        product *= 2 * (shifted - rows)
        outer = shifted + np.roll(rows, 2 * step, axis=1)
        rows = (3 * (rows + np.roll(rows, step, axis=1)) + outer) / 8
    return product


def summarise_set(features: Floats) -> Floats:
    """Aggregate a set of recordings into one row, independent of their number and order.

    The paper concatenates a set's features, which makes the result depend on order. Here the median
    represents the asset, and the tail quantiles represent the few recordings that show a fault.
    """
    low, median, high = np.quantile(features, [0.02, 0.5, 0.98], axis=0)
    return np.concatenate([median, high - median, median - low])
