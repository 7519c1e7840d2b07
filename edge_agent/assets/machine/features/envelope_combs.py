"""Features of the envelope order spectrum, sampled at each defect's comb of harmonics.

The model receives only these features, so it is independent of sample rate, speed, unit and
geometry.
"""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.machine.features.envelope import (
    RAW,
    WHITENED,
    WIDE,
    Points,
    Spectra,
    compute_spectra,
)
from edge_agent.assets.machine.features.shaft import (
    SHAFT_HARMONICS,
    SPEED_ERROR,
    Shaft,
    locate_shaft,
)
from edge_agent.core.signals import Flags, Floats, Orders

FRONT_END = "combs/1"
DEFECTS = ("inner", "outer", "ball", "cage")
CLASSES = ("normal", *DEFECTS)
HARMONICS = np.arange(1.0, 7)
DEFAULT_MAX_ORDER = 40  # upper limit of the envelope spectrum if the geometry is unknown
SLIP = 0.012  # typical relative deviation of a defect frequency from its nominal value
GEOMETRY_ERROR = 0.04  # typical relative error of the fault orders of an estimated geometry
MAINS_RIPPLE_HZ = np.array([100.0, 120, 300, 360])

_FREQUENCY_OFFSETS = np.linspace(-0.045, 0.045, 121)
_WIDE_FREQUENCY_OFFSETS = np.linspace(-0.09, 0.09, 241)
_DEFECT_INDICES = np.arange(len(DEFECTS))
_WHITENING_INDICES = np.array([RAW, WHITENED])[:, None, None, None, None]
_NEIGHBOUR_OFFSETS = np.array([-1, 0, 1])[:, None, None, None]
_COMB_WEIGHTS = np.array([1, 0.8, 0.6, 0.4], np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class Combs:
    """One row for each of `DEFECTS`."""

    hz: Floats  # the frequency near the nominal one at which the comb is strongest
    depth: Floats  # of its first harmonic
    kurtosis: Floats  # of the band with the highest comb score
    inputs: Floats  # [defect, feature, harmonic]


def get_defect_orders(orders: Orders) -> Floats:
    """Return impacts per revolution for `DEFECTS`. A ball defect hits both races per spin."""
    return np.array([orders.bpfi, orders.bpfo, 2 * orders.bsf, orders.ftf])


def compute_max_order(orders: Orders | None) -> float:
    """Return the highest order of the envelope spectrum that the features use."""
    return (
        max(6.3 * float(get_defect_orders(orders).max()) + 1, 24) if orders else DEFAULT_MAX_ORDER
    )


def compute_model_inputs(signal: Floats, rate_hz: float, rpm: float, orders: Orders) -> Floats:
    """Return the starter model's input rows for one channel."""
    spectra = compute_spectra(signal, rate_hz, compute_max_order(orders) * rpm / 60)
    return extract_combs(spectra, find_shaft(spectra, rpm / 60, orders), orders).inputs


def find_shaft(spectra: Spectra, nominal_hz: float, orders: Orders | None) -> Shaft:
    """Estimate the speed near `nominal_hz`, from the harmonics that no defect line is near."""
    if orders is None:  # any harmonic above the second could be a defect's line
        return locate_shaft(spectra, nominal_hz, np.array([1.0, 1, 0, 0]))
    errors = np.abs(get_defect_orders(orders)[:, None] / SHAFT_HARMONICS - 1)
    usable_harmonics = (errors.min(axis=0) >= SPEED_ERROR + SLIP).astype(float)
    usable_harmonics[0] = 1
    return locate_shaft(spectra, nominal_hz, usable_harmonics)


def compute_proximity(spectra: Spectra, hz: Floats, reference_hz: Floats | float) -> Floats:
    """Return 1 where `hz` equals `reference_hz`, decaying to 0 about one line away."""
    return np.exp(-(((hz - reference_hz) / (0.5 * spectra.line_hz + 0.001 * hz)) ** 2))


def extract_combs(
    spectra: Spectra, shaft: Shaft, orders: Orders, *, is_geometry_estimated: bool = False
) -> Combs:
    """Find each defect's best comb, and extract the model's features at its harmonics."""
    expected_hz = get_defect_orders(orders) * shaft.hz
    hz, views = _search_defect_frequencies(spectra, shaft, expected_hz, is_geometry_estimated)
    if is_geometry_estimated:  # the model expects only slip between the two frequencies
        expected_hz = hz + (expected_hz - hz) * SLIP / GEOMETRY_ERROR
    lines_hz = hz[:, None] * HARMONICS
    # The load zone modulates an inner-race defect at the shaft frequency, and a ball defect at the
    # cage frequency.
    sideband_hz = shaft.hz * np.array([1, 1, orders.ftf, 1])[:, None]
    probe_hz = [
        lines_hz,
        lines_hz - sideband_hz,
        lines_hz + sideband_hz,
        lines_hz - hz[:, None] / 2,  # midway between harmonics
        np.maximum(np.rint(lines_hz / shaft.hz), 1) * shaft.hz,  # the nearest shaft harmonic
        sideband_hz * HARMONICS,
    ]
    points = spectra.find_indices(np.array(probe_hz) + spectra.step_hz * _NEIGHBOUR_OFFSETS)
    indices = (_WHITENING_INDICES, views[:, None, None, :, None], points)
    # [RAW or WHITENED, probe, defect, harmonic]
    prominence = _scale_prominence(spectra.envelope_prominence[indices].max(axis=1))
    depths = spectra.depth[indices].max(axis=1)
    depth = np.log(depths + 0.01) / 2 + 1
    mean_prominence, mean_depth = (prominence[0] + prominence[1]) / 2, (depth[0] + depth[1]) / 2

    # The strongest other defect, whose harmonics and sidebands may coincide with this comb.
    first, second = np.argsort(-(mean_prominence[0, :, :4] @ _COMB_WEIGHTS))[:2]
    competing_defect = np.where(first == _DEFECT_INDICES, second, first)
    tones = spectra.get_prominence(lines_hz)
    features = [
        *prominence[:, 0],
        *(prominence[:, 1] + prominence[:, 2]) / 2,
        *mean_prominence[3:],
        *depth[:, 0],
        *np.maximum(depth[:, 1], depth[:, 2]),
        mean_depth[4],
        mean_prominence[0, competing_defect],
        mean_depth[0, competing_defect],
        _scale_prominence(tones),
        compute_proximity(
            spectra, lines_hz, np.rint(hz / shaft.hz)[:, None] * HARMONICS * shaft.hz
        ),
        compute_proximity(spectra, lines_hz, np.rint(2 * lines_hz / shaft.hz) * shaft.hz / 2),
        points[1, 0] < spectra.depth.shape[-1] - 1,
    ]
    context = _build_context_features(spectra, shaft, hz, expected_hz, views)
    table = np.array(features, np.float32).transpose(1, 0, 2)
    return Combs(
        hz=hz,
        depth=depths[:, 0, :, 0].max(axis=0),
        kurtosis=spectra.band_kurtosis[[[RAW], [WHITENED]], views].max(axis=0),
        inputs=np.concatenate([table, context], axis=1),
    )


def _build_context_features(
    spectra: Spectra, shaft: Shaft, hz: Floats, expected_hz: Floats, views: Points
) -> Floats:
    """Return the per-comb features, reshaped as three additional feature rows."""
    order = hz / shaft.hz
    kurtosis = np.log(np.minimum(spectra.band_kurtosis + 1e-3, 50) / 2)
    columns = [
        *np.eye(len(DEFECTS)),
        np.abs(hz / expected_hz - 1) / (2 * SLIP),
        np.minimum(np.abs(order - np.rint(order)) * 10, 2),
        compute_proximity(spectra, hz[:, None], MAINS_RIPPLE_HZ).max(axis=1),
        is_drive_order(order),
        kurtosis[RAW, views[RAW]],
        kurtosis[WHITENED, views[WHITENED]],
        *kurtosis[:, WIDE],
        shaft.is_detected,
        np.log(min(shaft.hz / spectra.line_hz, 100) / 20),
        np.log(min(len(spectra.power), 50_000) / 10_000),
    ]
    context = np.zeros((len(DEFECTS), 3 * len(HARMONICS)), np.float32)
    for column, values in enumerate(columns):
        context[:, column] = values
    return context.reshape(len(DEFECTS), 3, -1)


def is_drive_order(order: Floats) -> Flags:
    """Whether `order` is just above an even order, as inverter pulses are with motor slip."""
    return np.abs(order / np.maximum(2 * np.rint(order / 2), 2) - 1.02) < 0.02


def _search_defect_frequencies(
    spectra: Spectra, shaft: Shaft, expected_hz: Floats, is_geometry_estimated: bool
) -> tuple[Floats, Points]:
    """Return each defect's most likely frequency, and its best view [RAW or WHITENED, defect]."""
    offsets = _WIDE_FREQUENCY_OFFSETS if is_geometry_estimated else _FREQUENCY_OFFSETS
    rates_hz = expected_hz[:, None] * (1 + offsets)
    lines_hz = rates_hz[..., None] * HARMONICS[:4]
    lines = np.clip(spectra.envelope_prominence.take(spectra.find_indices(lines_hz), axis=2), 0, 8)
    scores = lines @ _COMB_WEIGHTS  # [RAW or WHITENED, view, defect, rate]
    best_view_scores = scores.max(axis=1)
    total = best_view_scores[RAW] / 2 + best_view_scores[WHITENED]
    if shaft.is_detected:
        total *= 1 - 0.6 * compute_proximity(
            spectra, rates_hz, np.rint(rates_hz / shaft.hz) * shaft.hz
        )
    tolerance = SLIP if shaft.is_detected else SPEED_ERROR
    tolerance = GEOMETRY_ERROR if is_geometry_estimated else tolerance
    best_index = (total - np.minimum((offsets / tolerance) ** 2 / 2, 4)).argmax(axis=1)
    return rates_hz[_DEFECT_INDICES, best_index], scores[:, :, _DEFECT_INDICES, best_index].argmax(
        axis=1
    )


def _scale_prominence(prominence: Floats) -> Floats:
    return np.minimum(np.maximum(prominence, 0), 9) / 3
