"""Measures how deeply impacts at a given rate modulate the high band."""

import numpy as np

from edge_agent.assets.machine.features.envelope import RAW, WHITENED, WIDE, Spectra
from edge_agent.core.signals import Flags, Floats

# Tones and other bands' noise dilute the raw depth of the whole band, so the whitened depth and
# that of the deepest single band also count. Healthy bearings reach higher values in both.
WHITENED_DEPTH_WEIGHT, SINGLE_BAND_DEPTH_WEIGHT = 0.7, 0.33
# In a shorter capture, the depth that noise gives is higher by the root of the ratio.
REFERENCE_TURNS = 20
KNOCK_ORDERS = (1.0, 0.5)  # a loose part strikes every turn, or every second turn
MAX_KNOCK_ORDER_ERROR = 0.03  # relative to the nearest harmonic
MIN_KNOCK_DEPTH_RATIO = 0.8

_NEIGHBOUR_OFFSETS = np.array([-1, 0, 1])[:, None]


def _get_depths(spectra: Spectra, hz: Floats) -> Floats:
    """Return [RAW or WHITENED, view, frequency]: the peak depth within one point of `hz`."""
    indices = spectra.find_indices(hz + spectra.step_hz * _NEIGHBOUR_OFFSETS)
    return spectra.depth.take(indices, axis=2).max(axis=2)


def compute_modulation_depth(spectra: Spectra, hz: Floats, shaft_hz: float) -> Floats:
    """Return the depth at each of `hz`: 0 for no modulation, and up to 2 for sharp impacts."""
    depths = _get_depths(spectra, hz)
    depth = np.maximum(
        np.maximum(depths[RAW, WIDE], WHITENED_DEPTH_WEIGHT * depths[WHITENED, WIDE]),
        SINGLE_BAND_DEPTH_WEIGHT * depths.max(axis=(0, 1)),
    )
    return depth * min(1.0, (shaft_hz / spectra.line_hz / REFERENCE_TURNS) ** 0.5)


def is_knock_harmonic(spectra: Spectra, hz: float, shaft_hz: float) -> bool:
    """Whether `hz` is one harmonic among equals, of impacts at one of `KNOCK_ORDERS`."""
    return any(_is_equal_harmonic(spectra, hz, order * shaft_hz) for order in KNOCK_ORDERS)


def _is_equal_harmonic(spectra: Spectra, hz: float, knock_hz: float) -> bool:
    harmonic = round(hz / knock_hz)
    if harmonic < 2 or abs(hz / knock_hz / harmonic - 1) > MAX_KNOCK_ORDER_ERROR:
        return False
    depths = _get_depths(spectra, hz / harmonic * np.arange(1, harmonic + 2))[RAW, WIDE]
    return bool(depths.min() > MIN_KNOCK_DEPTH_RATIO * depths[harmonic - 1])


def is_shaft_sideband(spectra: Spectra, hz: float, shaft_hz: float) -> bool:
    """Whether a deeper shaft harmonic is beside `hz`, at a distance that is itself a deep line.

    In a gearbox, each shaft modulates the other's harmonics.
    """
    harmonics_hz = shaft_hz * (hz // shaft_hz + np.array([0, 1]))
    spacings_hz = np.abs(harmonics_hz - hz)
    depths = _get_depths(spectra, np.array([hz, *harmonics_hz, *spacings_hz]))[RAW, WIDE]
    is_resolved: Flags = spacings_hz > 3 * spectra.line_hz
    return bool((is_resolved & (np.minimum(depths[1:3], depths[3:]) > depths[0])).any())
