"""Reads WAV and RF64 recordings."""

import warnings
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from edge_agent.core.signals import Capture
from edge_agent.files.limits import (
    MAX_ARRAY_VALUES,
    MAX_UNPACKED_BYTES,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.options import ReadOptions
from edge_agent.files.vibration import build_capture


def read_wav(path: Path, options: ReadOptions) -> list[Capture]:
    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    with translate_format_errors("WAV"), warnings.catch_warnings():
        warnings.simplefilter("ignore", wavfile.WavFileWarning)  # recorders add non-standard chunks
        rate_hz, raw = wavfile.read(path)
    check_limit(raw.size, MAX_ARRAY_VALUES, "values")
    samples = raw.astype(np.float32).reshape(len(raw), raw.shape[1] if raw.ndim > 1 else 1)
    if raw.dtype.kind in "iu":
        samples /= 2.0 ** (8 * raw.itemsize - 1)
        samples -= raw.dtype.kind == "u"
    return [build_capture(path.stem, samples, options, rate_hz=rate_hz)]
