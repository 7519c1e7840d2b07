"""Finds the shaft's frequency in a channel's spectra, near a stated speed."""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.machine.features.envelope import WHITENED, WIDE, Spectra
from edge_agent.core.signals import Floats

SPEED_ERROR = 0.035  # maximum relative error of a nominal speed
SHAFT_HARMONICS = np.array([1.0, 2, 3, 4])
MIN_RESOLVED_TURNS = 8  # with fewer, one spectral line is wider than the whole speed range
NOISE_PROMINENCE = 1.5  # only the excess over it counts towards a speed's score
MIN_DETECTION_SCORE, MIN_LOW_HARMONIC_SCORE = 1.5, 0.5
# Confirmation needs this score at the first harmonic, and this sum over the first two. Real
# spectra have so many weak lines that one of them is often within `SPEED_ERROR` by chance.
MIN_CONFIRMATION_SCORES = (1.0, 3.5)
MIN_LINE_PROMINENCE = 2.5

_SPEED_FACTORS = 1 + np.linspace(-SPEED_ERROR, SPEED_ERROR, 71)
_HARMONIC_WEIGHTS = np.array([1, 1, 0.5, 0.5])


@dataclass(frozen=True, slots=True)
class Shaft:
    """The shaft frequency. If no shaft line was detected, `hz` is the nominal speed."""

    hz: float
    is_detected: bool
    is_confirmed: bool = False  # by lines that are too clear to be there by chance


@dataclass(frozen=True, slots=True)
class Line:
    hz: float
    prominence: float


def locate_shaft(spectra: Spectra, nominal_hz: float, usable_harmonics: Floats) -> Shaft:
    """Estimate the speed near `nominal_hz` from shaft lines in the signal and its envelope.

    `usable_harmonics` is 0 for each of `SHAFT_HARMONICS` that a defect's line could displace.
    """
    points = nominal_hz / spectra.step_hz * SHAFT_HARMONICS[:, None] * _SPEED_FACTORS
    lines = sum(
        np.maximum(_interpolate_parabolic(prominence, points) - NOISE_PROMINENCE, 0)
        for prominence in (spectra.prominence, spectra.envelope_prominence[WHITENED, WIDE])
    )
    assert isinstance(lines, np.ndarray)
    scores = (_HARMONIC_WEIGHTS * usable_harmonics) @ lines
    index = int(scores.argmax())
    first, second = lines[:2, index].tolist()
    if (
        nominal_hz < MIN_RESOLVED_TURNS * spectra.line_hz
        or not 0 < index < len(_SPEED_FACTORS) - 1
        or scores[index] <= MIN_DETECTION_SCORE
        or max(first, second) <= MIN_LOW_HARMONIC_SCORE
    ):
        return Shaft(nominal_hz, is_detected=False)
    min_first, min_sum = MIN_CONFIRMATION_SCORES
    is_confirmed = first > min_first and first + second > min_sum
    return Shaft(nominal_hz * float(_SPEED_FACTORS[index]), True, is_confirmed)


def find_shaft_line(spectra: Spectra, hz: float, tolerance: float) -> Line | None:
    """Return the peak of the signal or its envelope within the relative `tolerance` of `hz`."""
    if hz < MIN_RESOLVED_TURNS * spectra.line_hz:
        return None
    candidates_hz = hz + (tolerance * hz + spectra.line_hz / 4) * np.linspace(-1, 1, 15)
    for prominence in (spectra.prominence, spectra.envelope_prominence[WHITENED, WIDE]):
        values = _interpolate_parabolic(prominence, candidates_hz / spectra.step_hz)
        index = int(values.argmax())
        if values[index] > MIN_LINE_PROMINENCE and 0 < index < len(values) - 1:
            return Line(float(candidates_hz[index]), float(values[index]))
    return None


def _interpolate_parabolic(values: Floats, points: Floats) -> Floats:
    """Interpolate the log spectrum `values` at fractional `points` with a parabola."""
    points = np.minimum(np.maximum(points, 1), len(values) - 2)
    nearest = (points + 0.5).astype(np.intp)
    left, middle, right = values[nearest - 1], values[nearest], values[nearest + 1]
    shift = points - nearest
    # Limit the neighbours: an adjacent null would make the parabola overshoot the peak.
    left, right = np.maximum(left, middle - 3), np.maximum(right, middle - 3)
    return middle + shift * (right - left + shift * (left + right - 2 * middle)) / 2
