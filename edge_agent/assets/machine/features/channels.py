"""Channel augmentation for short vibration windows, [n, sensors, `WINDOW`]."""

from collections.abc import Callable

import numpy as np
import scipy

from edge_agent.assets.machine.features.rig import USABLE_BAND
from edge_agent.core.signals import Floats

WINDOW = 512
SPECTRUM_BANDS = int(USABLE_BAND * WINDOW) // 2  # two spectral lines per band
ENVELOPE_LINES = 48
ENVELOPE_GAIN = 64  # the envelope depends least on load, so it has the highest weight

_TAPER = np.hanning(WINDOW).astype(np.float32)


def resample(samples: Floats, rate_hz: float, target_rate_hz: float) -> Floats:
    """Resample [samples, sensors] to `target_rate_hz`, dropping content above `USABLE_BAND`."""
    sample_count = round(len(samples) * target_rate_hz / rate_hz)
    line_count = int(USABLE_BAND * min(sample_count, len(samples))) + 1
    return scipy.fft.irfft(scipy.fft.rfft(samples, axis=0)[:line_count], sample_count, axis=0) * (
        sample_count / len(samples)
    )


def normalize_waveform(windows: Floats) -> Floats:
    """Remove each window's offset and scale, preserving the sensors' relative amplitudes."""
    centred = windows - windows.mean(axis=2, keepdims=True)
    power = np.einsum("nsw,nsw->n", centred, centred) / centred[0].size
    centred /= np.sqrt(power + np.float32(1e-30))[:, None, None]
    return centred


def append_fft(windows: Floats) -> Floats:
    """Concatenate the waveform and its FFT's real and imaginary parts (DCLSG equations 4, 5)."""
    scaled = normalize_waveform(windows)
    spectrum = scipy.fft.fft(scaled, norm="ortho")
    return np.concatenate([scaled, spectrum.real, spectrum.imag], axis=1)


def compute_log_spectrum(windows: Floats) -> Floats:
    """Return phase-invariant channels: each sensor's log spectrum, then its envelope spectrum."""
    scaled = normalize_waveform(windows)
    lines = np.abs(scipy.fft.rfft(scaled * _TAPER)[..., 1 : 2 * SPECTRUM_BANDS + 1]) ** 2
    bands = (lines[..., ::2] + lines[..., 1::2]) / (2 * WINDOW)
    # The first difference is a fast high-pass filter that emphasises impacts over shaft tones.
    rectified = np.abs(np.diff(scaled))
    envelope = np.abs(scipy.fft.rfft(rectified, WINDOW)[..., : ENVELOPE_LINES + 1])
    depth = envelope[..., 1:] / (envelope[..., :1] / ENVELOPE_GAIN + 1e-9)
    return np.concatenate([np.log(bands + 1e-5) / 2 + 1, depth], axis=2)


CHANNELS: dict[str, Callable[[Floats], Floats]] = {
    "waveform": normalize_waveform,
    "fft": append_fft,
    "log_spectrum": compute_log_spectrum,
}


def resample_to_rig_rate(samples: Floats, rate_hz: float, rig_hz: float, inputs: str) -> Floats:
    """Resample to `rig_hz`, unless the rates match and `inputs` already omits the top band."""
    if rate_hz == rig_hz and inputs == "log_spectrum":
        return samples
    return resample(samples, rate_hz, rig_hz)
