"""Finds periodic impacts without the bearing's geometry.

Gears, vanes, couplings and loose parts are synchronous with the shaft. Bearing defects are not.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from edge_agent.assets.machine.features.envelope import VIEWS, Spectra
from edge_agent.assets.machine.features.envelope_combs import (
    MAINS_RIPPLE_HZ,
    compute_proximity,
    is_drive_order,
)
from edge_agent.assets.machine.features.modulation import (
    compute_modulation_depth,
    is_knock_harmonic,
    is_shaft_sideband,
)
from edge_agent.assets.machine.features.shaft import MIN_RESOLVED_TURNS, SPEED_ERROR, Shaft

MAX_SHAFT_HZ = 62.0  # of a motor on the mains; assumed where no speed is given
MIN_SHAFT_HZ = 5.0
MIN_SHAFT_BIN = 12
MIN_SHAFT_PROMINENCE = 2.5

MIN_DEFECT_ORDER, MAX_DEFECT_ORDER = 1.6, 16
MIN_SEARCH_ORDER = 0.9
MIN_SEARCH_BIN = 8
SEARCH_STEP_BINS = 0.5
SEARCH_STEPS_PER_COMB = 4
HARMONICS = (1.0, 2.0, 3.0)
SKIRT_OFFSET_BINS = np.arange(-5, 6)
MAX_CANDIDATES = 12
DEPTH_RANK_DIVISOR = 10  # so that depth mainly breaks ties

MIN_PROMINENCE = 2.3  # noise alone seldom reaches it
STRONG_PROMINENCE = 2.5
SECOND_HARMONIC_ALLOWANCE = 1  # in units of prominence
STRONG_SHARPNESS = 1
STRONG_DEPTH = 0.25
# [RAW or WHITENED]. Beating tones modulate the raw envelope deeply, so its limits are higher.
MAX_HEALTHY_DEPTH = np.array([0.6, 0.23])
MAX_HEALTHY_KURTOSIS = np.array([3.2, 2.55])
NOISE_KURTOSIS = 2  # of the envelope of Gaussian noise

DETECTED_SPEED_ERROR_FRACTION = 0.004
MAX_NOMINAL_ORDER = 2.5
RATE_ERROR_LINES = 0.3
MIN_SUPPLY_PROXIMITY = 0.3  # as `compute_proximity` gives it, from 0 to 1
MAX_HARMONIC_NUMBER = 12
MIN_HARMONIC_SPACING_LINES = 2
MIN_NEIGHBOUR_DEPTH_RATIO = 0.6  # which three of a harmonic's four neighbours must exceed


@dataclass(frozen=True, slots=True)
class Impacts:
    hz: float
    prominence: float
    # The lesser of harmonic depth and kurtosis, each relative to a healthy machine's maximum.
    sharpness: float
    depth: float  # as `compute_modulation_depth` gives it
    source: Literal["shaft", "supply", None]  # None: only a bearing defect explains them

    @property
    def is_prominent(self) -> bool:
        return self.prominence > STRONG_PROMINENCE

    @property
    def is_strong(self) -> bool:
        return (
            self.is_prominent and self.sharpness >= STRONG_SHARPNESS and self.depth > STRONG_DEPTH
        )


def estimate_shaft(spectra: Spectra) -> Shaft:
    """For a capture with no speed: the strongest velocity line in the range of shaft speeds."""
    low = max(round(MIN_SHAFT_HZ / spectra.step_hz), MIN_SHAFT_BIN)
    bins = np.arange(low, min(round(MAX_SHAFT_HZ / spectra.step_hz), len(spectra.power) - 1))
    bins = bins[spectra.prominence[bins] > MIN_SHAFT_PROMINENCE]
    if not bins.size:
        return Shaft(MAX_SHAFT_HZ / MIN_DEFECT_ORDER, is_detected=False)
    best = bins[(spectra.power[bins] / bins**2).argmax()]
    peak = spectra.power[best - 1 : best + 2] ** 2
    return Shaft(
        float(best - 1 + peak @ np.arange(3) / peak.sum()) * spectra.step_hz, is_detected=True
    )


def find_impacts(spectra: Spectra, shaft: Shaft, *, has_stated_speed: bool) -> Impacts | None:
    """The sharpest comb that nothing else explains, or else the sharpest of all."""
    last = min(
        MAX_DEFECT_ORDER * shaft.hz / spectra.step_hz, spectra.depth.shape[-1] / HARMONICS[-1] - 1
    )
    min_hz = MIN_SEARCH_ORDER * shaft.hz if has_stated_speed else MIN_SHAFT_HZ
    first = max(MIN_SEARCH_BIN, min_hz / spectra.step_hz)
    hz = np.arange(first, last, SEARCH_STEP_BINS) * spectra.step_hz
    if not hz.size:
        return None
    prominence = spectra.envelope_prominence.reshape(-1, spectra.depth.shape[-1])
    depth = spectra.depth.reshape(prominence.shape)
    bins = spectra.find_indices(np.outer(HARMONICS, hz))
    # Slip smears the higher harmonics, so the second has an allowance and the third is ignored.
    weakest = np.minimum(
        prominence.take(bins[0], axis=1),
        prominence.take(bins[1], axis=1) + SECOND_HARMONIC_ALLOWANCE,
    )
    views, rates = np.nonzero(weakest > MIN_PROMINENCE)
    # The skirt of a line that the shaft explains must not count as a line of its own.
    skirt_bins = np.minimum(bins[0, rates] + SKIRT_OFFSET_BINS[:, None], depth.shape[1] - 1)
    is_peak = depth[views, bins[0, rates]] >= depth[views, skirt_bins].max(axis=0)
    views, rates = views[is_peak], rates[is_peak]
    if not rates.size:
        return None
    depths = depth[views, bins[:, rates]].mean(axis=0)
    envelope_types = views // len(VIEWS)
    sharpness = np.minimum(
        depths / MAX_HEALTHY_DEPTH[envelope_types],
        (spectra.band_kurtosis.ravel()[views] - NOISE_KURTOSIS)
        / (MAX_HEALTHY_KURTOSIS[envelope_types] - NOISE_KURTOSIS),
    )
    ranking = np.argsort(
        -np.minimum(sharpness, STRONG_SHARPNESS)
        - (weakest[views, rates] > STRONG_PROMINENCE)
        - depths / DEPTH_RANK_DIVISOR
    )
    # Each comb shows in several views, and at neighbouring rates.
    _, first_indices = np.unique(rates[ranking] // SEARCH_STEPS_PER_COMB, return_index=True)
    explained = []
    for index in ranking[np.sort(first_indices)[:MAX_CANDIDATES]]:
        view, rate = views[index], rates[index]
        source = _identify_source(spectra, float(hz[rate]), view, shaft, has_stated_speed)
        impacts = Impacts(
            hz=float(hz[rate]),
            prominence=float(weakest[view, rate]),
            sharpness=float(sharpness[index]),
            depth=float(compute_modulation_depth(spectra, hz[[rate]], shaft.hz)[0]),
            source=source,
        )
        if source is None:
            return impacts
        explained.append(impacts)
    return explained[0] if explained else None


def _identify_source(
    spectra: Spectra, hz: float, view: int, shaft: Shaft, has_stated_speed: bool
) -> Literal["shaft", "supply", None]:
    order = hz / shaft.hz
    if order < MIN_DEFECT_ORDER or (
        (has_stated_speed or shaft.is_detected) and is_shaft_order(spectra, hz, shaft)
    ):
        return "shaft"
    if is_mains_ripple(spectra, hz):
        return "supply"
    if (
        _is_harmonic(spectra, hz, view, order)
        or is_knock_harmonic(spectra, hz, shaft.hz)
        or is_shaft_sideband(spectra, hz, shaft.hz)
    ):
        return "shaft"
    return "supply" if has_stated_speed and is_drive_order(np.array(order)) else None


def is_shaft_order(spectra: Spectra, hz: float, shaft: Shaft) -> bool:
    """Whether `hz` is a harmonic of the shaft, within the error of both frequencies."""
    order = hz / shaft.hz
    # Without a shaft line, the whole range of a nominal speed would cover most high orders.
    is_uncertain = not shaft.is_detected and (
        order < MAX_NOMINAL_ORDER or shaft.hz < MIN_RESOLVED_TURNS * spectra.line_hz
    )
    speed_error = SPEED_ERROR if is_uncertain else DETECTED_SPEED_ERROR_FRACTION
    tolerance = speed_error * order + RATE_ERROR_LINES * spectra.line_hz / shaft.hz
    return abs(order - round(order)) < tolerance


def is_mains_ripple(spectra: Spectra, hz: float) -> bool:
    ripple_hz = np.maximum(np.rint(hz / MAINS_RIPPLE_HZ), 1) * MAINS_RIPPLE_HZ
    return bool(compute_proximity(spectra, ripple_hz, hz).max() > MIN_SUPPLY_PROXIMITY)


def _is_harmonic(spectra: Spectra, hz: float, view: int, order: float) -> bool:
    """Whether `hz` is a harmonic of a slower source, such as a belt or a rub."""
    # A loose part may strike every second revolution, which gives many harmonics.
    divisors = np.append(np.arange(2, MAX_HARMONIC_NUMBER + 1), round(2 * order))
    divisors = divisors[hz / divisors > MIN_HARMONIC_SPACING_LINES * spectra.line_hz]
    harmonics = hz + (hz / divisors)[:, None] * np.array([-2, -1, 0, 1, 2])
    depth = spectra.depth.reshape(-1, spectra.depth.shape[-1])[view][
        spectra.find_indices(harmonics)
    ]
    # The first of these harmonics is the zero frequency when the divisor is two.
    depth[divisors == 2, 0] = np.inf
    return bool((np.sort(depth, axis=1)[:, 1] > MIN_NEIGHBOUR_DEPTH_RATIO * depth[:, 2]).any())
