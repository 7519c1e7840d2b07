"""Per-channel features for a model trained on a user's rig.

The features are independent of phase, scale and sample rate. A speed change shifts a machine's
lines but not its resonances, so resonances are binned in hertz and lines in shaft orders.
"""

from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
import scipy

from edge_agent.core.signals import Floats

# Fraction of the sample rate. Above it, the anti-aliasing filter would reveal the sample rate.
USABLE_BAND = 0.4
BAND_COUNT = 128
BAND_EDGES = np.geomspace(1 / 100, 1, BAND_COUNT + 1)  # as fractions of `top_hz`
ENVELOPE_BANDS = ((0.04, 0.16), (0.12, 0.35), (0.3, 0.6), (0.5, 0.8), (0.7, 1.0), (0.04, 1.0))
ORDER_BIN_COUNT = 320
ORDER_EDGES = np.geomspace(0.3, 40, ORDER_BIN_COUNT + 1)
RATIO_BIN_COUNT = 192  # lags on the order axis, covering frequency ratios up to 19
DEFAULT_RPM = 1500.0
MAX_SENSORS = 8
LINE_THRESHOLD = 1.0  # in nepers above the local noise floor; noise rarely exceeds it
FINGERPRINT_BANDS = 100
MIN_COVERAGE = 0.25
EPSILON = 1e-9

_SECTION_SIZES = (
    2 * BAND_COUNT,
    2 * len(ENVELOPE_BANDS),
    MAX_SENSORS,
    ORDER_BIN_COUNT,
    ORDER_BIN_COUNT,
    1,
)
SPECTRUM, IMPULSIVENESS, SENSOR, ENVELOPE_LINES, LINES, SPEED_KNOWN = (
    slice(*ends) for ends in pairwise(accumulate(_SECTION_SIZES, initial=0))
)
FEATURE_COUNT = sum(_SECTION_SIZES)


def compute_coverage(rate_hz: float, top_hz: float) -> float:
    """Return the fraction of the band up to `top_hz` that `rate_hz` covers, with 5% tolerance."""
    return min(1.05 * USABLE_BAND * rate_hz / top_hz, 1)


def extract_rig_features(
    samples: Floats, rate_hz: float, rpm: float | None, top_hz: float, sensor_count: int
) -> Floats:
    """Return a row of `FEATURE_COUNT` values per non-constant channel. Zero means unknown.

    `top_hz` is the highest frequency used, and `sensor_count` is the rig's number of channels.
    """
    sample_count = scipy.fft.prev_fast_len(len(samples), real=True)
    signals = np.array(samples[:sample_count].T, dtype=np.float64, order="C")
    peak_to_peak = np.ptp(signals, axis=1)
    valid_channels = np.flatnonzero((peak_to_peak > 0) & np.isfinite(peak_to_peak))
    rows = np.zeros((len(valid_channels), FEATURE_COUNT), np.float32)
    if not len(valid_channels):
        return rows
    if len(signals) == sensor_count:
        rows[:, SENSOR] = valid_channels[:, None] == np.arange(MAX_SENSORS)
    signals = signals[valid_channels] / peak_to_peak[valid_channels, None]
    signals = (signals - signals.mean(axis=1, keepdims=True)).astype(np.float32)

    bin_hz = rate_hz / sample_count
    bin_count = int(top_hz * compute_coverage(rate_hz, top_hz) / bin_hz)
    order_edges = ORDER_EDGES * (rpm or DEFAULT_RPM) / 60 / bin_hz
    magnitude = (
        np.abs(scipy.fft.rfft(signals * _build_taper(sample_count))[:, :bin_count]) + EPSILON
    )
    envelopes = _compute_envelopes(scipy.fft.rfft(signals)[:, :bin_count], magnitude)
    if compute_coverage(rate_hz, top_hz) == 1:  # a lower sample rate gives different bands
        rows[:, SPECTRUM] = _compute_band_levels(magnitude)
        rows[:, IMPULSIVENESS] = np.hstack(
            [_compute_impulsiveness(envelope) for envelope in envelopes]
        )
    rows[:, LINES] = _compute_line_heights(magnitude, order_edges)
    rows[:, ENVELOPE_LINES] = np.max(
        [_compute_envelope_line_heights(envelope, order_edges) for envelope in envelopes], axis=0
    )
    rows[:, SPEED_KNOWN] = bool(rpm)
    return rows


def add_ratios(rows: Floats) -> Floats:
    """Return network inputs [n, 1, length]: `rows` and the frequency ratios of their lines.

    On a logarithmic axis a speed change is a shift, to which a correlation is invariant. Harmonics
    and sidebands therefore keep their index when the speed is unknown or wrong.
    """
    lines = np.stack([rows[:, ENVELOPE_LINES], rows[:, LINES]], axis=1)
    norm = np.linalg.norm(lines, axis=-1, keepdims=True)
    envelope, direct = scipy.fft.rfft(
        lines / (norm + 1), ORDER_BIN_COUNT + RATIO_BIN_COUNT
    ).swapaxes(0, 1)
    pairs = [envelope * envelope.conj(), direct * direct.conj(), envelope * direct.conj()]
    ratios = scipy.fft.irfft(np.stack([*pairs, pairs[2].conj()], axis=1))[..., :RATIO_BIN_COUNT]
    coarse = lines.reshape(len(rows), -1, 16).max(axis=-1)
    inputs = np.hstack([rows, coarse, 3 * ratios.reshape(len(rows), -1)])
    inputs[:, ENVELOPE_LINES] *= rows[:, SPEED_KNOWN]
    inputs[:, LINES] *= rows[:, SPEED_KNOWN]
    return inputs[:, None]


def compute_fingerprint(samples: Floats, rate_hz: float, top_hz: float) -> Floats:
    """Return all channels' mean-centred log band amplitudes, which identify a rig and its state."""
    sample_count = scipy.fft.prev_fast_len(len(samples), real=True)
    signals = np.array(samples[:sample_count].T, dtype=np.float64, order="C")
    signals -= signals.mean(axis=1, keepdims=True)
    power = np.abs(scipy.fft.rfft(signals * _build_taper(sample_count))) ** 2
    edges = np.linspace(0, top_hz * sample_count / rate_hz, FINGERPRINT_BANDS + 1)
    levels = (
        np.log(_compute_interval_means(power, edges[:-1], edges[1:]).clip(min=EPSILON**4)).ravel()
        / 2
    )
    return levels - levels.mean()


@lru_cache(maxsize=32)
def _build_taper(sample_count: int) -> Floats:
    return np.hanning(sample_count).astype(np.float32)


def _compute_band_levels(magnitude: Floats) -> Floats:
    """Return each band's noise floor, which shows resonances, and its power, which shows tones."""
    edges = BAND_EDGES * magnitude.shape[1]
    floor = _compute_interval_means(np.log(magnitude), edges[:-1], edges[1:])
    power = (
        np.log(_compute_interval_means(magnitude**2, edges[:-1], edges[1:]).clip(min=EPSILON**2))
        / 2
    )
    return np.hstack([floor, power - 0.3]) - floor.mean(axis=1, keepdims=True)


def _compute_envelopes(spectrum: Floats, magnitude: Floats) -> list[Floats]:
    """Return each band's envelope divided by its mean. The last, widest band is whitened first."""
    bin_count = spectrum.shape[1]
    whitened = spectrum / np.maximum(
        np.exp(_estimate_noise_floor(np.log(magnitude))), np.abs(spectrum) / 6
    )
    sources = [spectrum] * (len(ENVELOPE_BANDS) - 1) + [whitened.astype(np.complex64)]
    envelopes = []
    for source, (low, high) in zip(sources, ENVELOPE_BANDS, strict=True):
        band = source[:, int(low * bin_count) : int(high * bin_count)]
        envelope = (
            np.abs(scipy.fft.ifft(band, scipy.fft.next_fast_len(2 * band.shape[1]))) + EPSILON
        )
        envelopes.append(envelope / envelope.mean(axis=1, keepdims=True))
    return envelopes


def _compute_impulsiveness(envelope: Floats) -> Floats:
    """Return two measures of the envelope's peakedness, both zero for Gaussian noise."""
    power = envelope**2
    kurtosis = np.mean(power**2, axis=1) / power.mean(axis=1) ** 2
    spread = -np.log(envelope).mean(axis=1)
    return np.stack([np.log(kurtosis / 2), np.log(spread.clip(min=0.01) / 0.168)], axis=1)


def _compute_envelope_line_heights(envelope: Floats, order_edges: Floats) -> Floats:
    spectrum = scipy.fft.rfft((envelope - 1) * _build_taper(envelope.shape[1]))
    return _compute_line_heights(np.abs(spectrum) + EPSILON, order_edges)


def _compute_line_heights(magnitude: Floats, edges: Floats) -> Floats:
    """Return the height above the noise floor of the highest line between each pair of `edges`."""
    level = np.log(magnitude[:, : int(1.2 * edges[-1]) + 2])
    height = (level - _estimate_noise_floor(level) - LINE_THRESHOLD).clip(min=0)
    # Remove the taper's leakage near zero, and the bin that out-of-range edges map to.
    height[:, :2] = height[:, -1:] = 0
    starts = np.minimum(np.rint(edges).astype(int), height.shape[1] - 1)
    return np.maximum.reduceat(height, starts, axis=1)[:, :-1]


def _estimate_noise_floor(level: Floats) -> Floats:
    centres = np.arange(level.shape[1]) + 0.5
    half_width = np.maximum(10, 0.1 * centres)
    return _compute_interval_means(level, centres - half_width, centres + half_width)


def _compute_interval_means(values: Floats, starts: Floats, ends: Floats) -> Floats:
    """Return the mean of each column interval from `starts` to `ends`, at least one column wide."""
    first = starts.astype(int).clip(0, values.shape[1] - 1)
    last = ends.astype(int).clip(first + 1, values.shape[1])
    cumulative_sums = np.zeros((len(values), values.shape[1] + 1))
    np.cumsum(values, axis=1, dtype=np.float64, out=cumulative_sums[:, 1:])
    return (cumulative_sums[:, last] - cumulative_sums[:, first]) / (last - first)
