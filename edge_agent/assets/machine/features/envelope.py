"""Phase-invariant features of one vibration channel: its spectrum and envelope spectra.

A defect's impacts excite a housing resonance at a few kilohertz, and their rate appears in the
spectrum of that resonance's envelope. The resonance band is unknown, so several bands are
demodulated.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import scipy
from numpy.typing import NDArray

from edge_agent.core.signals import Floats

Points = NDArray[np.intp]

# Spectra are zero-padded to two points per resolvable line, to limit scalloping loss.
POINTS_PER_LINE = 2
BAND_EDGES = (0.2, 0.42, 0.68, 0.95)  # of the Nyquist frequency
LOWEST_BAND_HZ = 800.0
# Band combinations: each of the four bands, the low pair, the high pair, and all four.
VIEWS = np.vstack([np.eye(4), [[1, 1, 0, 0], [0, 0, 1, 1], [1, 1, 1, 1]]]).astype(np.float32)
WIDE = len(VIEWS) - 1
RAW, WHITENED = 0, 1
TONE_LIMIT = 2.0  # times the noise floor, in the whitened signal
MAX_BEAT_KURTOSIS = 3.2  # of the envelope of a few beating tones
WHITENING_LOSS = 4.0  # the largest factor by which whitening reduces the depth of impacts
MIN_MODULATION_LINES = 8
MIN_LINE_TO_MEDIAN_RATIO = 4.0  # random impacts reach about 3
EULER_GAMMA = np.float32(np.euler_gamma)  # log of mean noise power minus the mean of its log


@dataclass(frozen=True, slots=True, eq=False)
class Spectra:
    """Spectra with a common `step_hz`. Prominence is log(power / local noise floor)."""

    step_hz: float
    rms: float
    power: Floats  # of the signal; sums to its mean square over `rms` squared
    floor: Floats  # the logarithm of `power` without its tones
    prominence: Floats
    # [RAW or WHITENED, view, frequency]. Whitening removes gear and drive tones, whose beats
    # resemble impacts, but it also attenuates impacts with little slip.
    depth: Floats  # modulation depth of the band's power: 0 for none, 2 for sharp impacts
    envelope_prominence: Floats
    band_power: Floats  # [view], as a fraction of the signal's power
    band_kurtosis: Floats  # [RAW or WHITENED, view]: 1 for a tone, 2 for noise, more for impacts
    # [RAW or WHITENED, band, time]: the tapered fluctuation of each band's power about its mean.
    modulation: Floats
    mean_band_power: Floats  # [RAW or WHITENED, band]
    envelope_length: int  # the transform length that gives `modulation` a resolution of `line_hz`

    @property
    def line_hz(self) -> float:
        """The frequency resolution."""
        return self.step_hz * POINTS_PER_LINE

    def find_indices(self, hz: Floats) -> Points:
        """Return the envelope spectrum indices of `hz`, clipped to the last index."""
        return np.minimum(np.abs(hz) / self.step_hz + 0.5, self.depth.shape[-1] - 1).astype(np.intp)

    def get_prominence(self, hz: Floats) -> Floats:
        """Return the prominence of the signal's own spectrum at `hz`."""
        return self.prominence.take((hz / self.step_hz + 0.5).astype(np.intp), mode="clip")

    def find_dominant_modulation(self) -> tuple[float, float]:
        """Return the frequency and depth of the deepest envelope line, at any shaft speed."""
        envelopes = self.modulation.sum(axis=1) / self.mean_band_power.sum(axis=1)[:, None]
        depths = np.abs(scipy.fft.rfft(envelopes, POINTS_PER_LINE * self.envelope_length))
        depth = depths[RAW]
        if self.band_kurtosis[RAW, WIDE] < MAX_BEAT_KURTOSIS:  # whitening removes beats
            depth = np.minimum(depth, WHITENING_LOSS * depths[WHITENED])
        first = MIN_MODULATION_LINES * POINTS_PER_LINE
        index = first + int(depth[first : max(first + 1, len(depth) // 2)].argmax())
        neighbours = depth[max(first // 2, index - 32) : index + 32]
        is_line = depth[index] > MIN_LINE_TO_MEDIAN_RATIO * np.median(neighbours)
        return index * self.step_hz, float(depth[index]) if is_line else 0.0

    def compute_envelope_amplitude(self) -> Floats:
        """Return the conventional envelope spectrum of the whole high band, in signal units."""
        return self.depth[RAW, WIDE] * float(self.rms * np.sqrt(self.band_power[WIDE] / 2))


def compute_spectra(signal: Floats, rate_hz: float, top_hz: float) -> Spectra:
    """Compute the spectra of a finite, non-constant `signal`, with envelopes up to `top_hz`."""
    sample_count = len(signal)
    centred = signal - signal.mean()
    rms = float(np.sqrt(centred @ centred / sample_count))
    fft_length = scipy.fft.next_fast_len(sample_count, real=True)
    step_hz = rate_hz / fft_length / POINTS_PER_LINE
    centred *= _build_taper(sample_count, 0.05)
    centred *= np.float32(np.sqrt(2 / (sample_count * fft_length)) / rms)
    spectrum = scipy.fft.rfft(centred, fft_length * POINTS_PER_LINE)

    # Hann's window, applied in the frequency domain to save a second transform.
    power = np.zeros(len(spectrum), np.float32)
    power[2:-2] = np.abs(2 * spectrum[2:-2] - spectrum[:-4] - spectrum[4:]) ** 2 / 12
    power[:2], power[-2:] = power[2], power[-3]
    log_power = np.log(power + np.float32(1e-14))
    floor = _estimate_noise_floor(log_power, max(24, round(30 / step_hz)))

    raw = spectrum[::POINTS_PER_LINE]
    whitened = raw * (
        1 / np.maximum(np.exp(floor[::POINTS_PER_LINE] / 2), np.abs(raw) / TONE_LIMIT)
    )
    envelope_line_count = min(max(round(top_hz * fft_length / rate_hz), 16), fft_length // 6)
    squared = _compute_squared_envelopes(raw, whitened, rate_hz, envelope_line_count)
    length, valid_length = squared.shape[-1], round(squared.shape[-1] * sample_count / fft_length)
    squared = squared[..., :valid_length]
    weights = _build_taper(valid_length, 0.15) / np.float32(0.85 * valid_length)
    means = squared @ weights + np.float32(1e-18)
    kurtosis = (squared * squared) @ weights / means / means
    squared -= means[..., None]
    squared *= 2 * weights
    modulation = scipy.fft.rfft(squared, length * POINTS_PER_LINE)[
        ..., : envelope_line_count * POINTS_PER_LINE
    ]

    # The squared envelope of combined bands is the sum of the bands' squared envelopes, except for
    # cross terms between lines in different bands.
    band_power = means @ VIEWS.T
    depth = np.abs(
        ((VIEWS / band_power[..., None]) @ modulation.view(np.float32)).view(np.complex64)
    )
    # The constant suppresses rounding errors at frequencies above a narrow band's width.
    log_depth = np.log(depth + np.float32(0.03 / np.sqrt(sample_count)))
    log_depth *= 2
    log_depth -= _estimate_noise_floor(
        log_depth, max(24, envelope_line_count * POINTS_PER_LINE // 32)
    )
    log_depth[..., -1] = depth[..., -1] = 0
    return Spectra(
        step_hz=step_hz,
        rms=rms,
        power=power,
        floor=floor,
        prominence=log_power - floor,
        depth=depth,
        envelope_prominence=log_depth,
        band_power=band_power[RAW],
        modulation=squared,
        mean_band_power=means,
        envelope_length=length,
        band_kurtosis=(kurtosis[:, None] * VIEWS).max(axis=2),
    )


def _compute_squared_envelopes(
    raw: Floats, whitened: Floats, rate_hz: float, envelope_line_count: int
) -> Floats:
    """Return [RAW or WHITENED, band, time]. A common length allows one batched transform."""
    lowest_edge = min(LOWEST_BAND_HZ / (rate_hz / 2), BAND_EDGES[0] / 2.5)
    edges = list(pairwise(round(edge * len(raw)) for edge in (lowest_edge, *BAND_EDGES)))
    # The minimum length that avoids aliasing into the first `envelope_line_count` lines.
    length = scipy.fft.next_fast_len(
        max(envelope_line_count, *(high - low for low, high in edges)) + envelope_line_count,
        real=True,
    )
    bands = np.zeros((2, len(edges), length), np.complex64)
    for band, (low, high) in enumerate(edges):
        bands[RAW, band, : high - low] = raw[low:high]
        bands[WHITENED, band, : high - low] = whitened[low:high]
    return np.abs(scipy.fft.ifft(bands, norm="forward", overwrite_x=True)) ** 2


@lru_cache(maxsize=32)
def _build_taper(sample_count: int, rise_fraction: float) -> Floats:
    """Return a Tukey window that rises over `rise_fraction` of its length; 0.5 gives Hann."""
    edge = np.minimum(
        np.arange(sample_count) + 0.5, sample_count - 0.5 - np.arange(sample_count)
    ) / (rise_fraction * sample_count)
    return (np.sin(np.minimum(edge, 1) * np.pi / 2) ** 2).astype(np.float32)


def _estimate_noise_floor(log_power: Floats, half_width: int) -> Floats:
    """Average `log_power` over about `half_width` points per side. Peaks have little effect."""
    point_count = log_power.shape[-1]
    block_length = max(1, min(half_width // 2, point_count // 5))
    block_count = point_count // block_length
    rows = log_power[..., : block_count * block_length].reshape(
        *log_power.shape[:-1], block_count, block_length
    )
    sums = rows @ np.full(block_length, 1 / (5 * block_length), np.float32)
    pairs = sums[..., :-1] + sums[..., 1:]
    means = pairs[..., :-3] + pairs[..., 2:-1] + sums[..., 4:] + EULER_GAMMA
    repeats = np.full(block_count - 4, block_length)
    repeats[0] += 2 * block_length
    repeats[-1] += point_count - (block_count - 2) * block_length
    return np.repeat(means, repeats, axis=-1)
