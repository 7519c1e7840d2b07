"""Checks a stated speed against the signal, and measures a channel at the speed that it shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from edge_agent.assets.machine.detectors.channel_features import (
    ChannelFeatures,
    extract_channel_features,
)
from edge_agent.assets.machine.detectors.impacts import (
    MAX_DEFECT_ORDER,
    MIN_DEFECT_ORDER,
    estimate_shaft,
    is_mains_ripple,
    is_shaft_order,
)
from edge_agent.assets.machine.features.envelope import RAW, WIDE, Spectra
from edge_agent.assets.machine.features.envelope_combs import SLIP, get_defect_orders
from edge_agent.assets.machine.features.order_tracking import estimate_speed_ramp, remove_speed_ramp
from edge_agent.assets.machine.features.shaft import (
    MIN_RESOLVED_TURNS,
    SPEED_ERROR,
    find_shaft_line,
)
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats, Orders

MIN_MODULATED_KURTOSIS = 2.3  # of a band's envelope, whatever the speed; noise has 2
MAX_SPEED_IN_HZ = 120.0  # a lower `rpm` may be a frequency in Hz
MIN_TRACKED_POINT_COUNT = 4096  # of the spectrum
MAX_TRACKED_LINE_HZ = 4.0  # a shorter capture has no time for a ramp that smears its lines
# A line is steady if it has this prominence, and falls by `MIN_STEADY_DROP` within two lines.
MIN_STEADY_PROMINENCE, MIN_STEADY_DROP = 3.5, 2.5
STEADY_SHAFT_HARMONICS = np.array([2.0, 3, 4])  # the first is too low to show a small ramp
# A tone with these prominences at its first two harmonics is a shaft's.
MIN_OTHER_SHAFT_PROMINENCE = np.array([5.5, 3.0])
# A tone at a whole order agrees with the stated speed up to these, without and with a shaft line.
MAX_COUPLING_ORDER, MAX_VANE_ORDER = 3, 12
MAINS_HZ = np.array([50.0, 60.0])
MAINS_TOLERANCE_HZ = 0.2
MIN_SUSPECT_DEPTH = 0.4  # of the dominant envelope line
MAX_SLOW_SOURCE_ORDER = 1.05  # belts and slower shafts modulate the envelope below this order


@dataclass(frozen=True, slots=True, eq=False)
class ChannelInput:
    """`signal` is channel number `channel` of `capture`."""

    capture: Capture
    channel: int
    signal: Floats
    orders: Orders | None
    is_geometry_estimated: bool = False
    speed_ramp: float = 0.0  # already removed from `signal`

    def extract_features(self, rpm: float | None) -> ChannelFeatures:
        features = extract_channel_features(
            self.capture if rpm == self.capture.rpm else replace(self.capture, rpm=rpm),
            self.channel,
            self.signal,
            self.orders,
            is_geometry_estimated=self.is_geometry_estimated,
        )
        return replace(features, speed_ramp=self.speed_ramp) if self.speed_ramp else features


Classifier = Callable[[ChannelFeatures], Finding]


def classify_channel(item: ChannelInput, classify: Classifier) -> tuple[ChannelFeatures, Finding]:
    """The features and finding, order-tracked and at the signal's own speed where necessary.

    If the signal contradicts the stated speed, the finding is a fault or unknown.
    """
    rpm = item.capture.rpm
    features = item.extract_features(rpm)
    if _may_have_ramp(features) and (ramp := estimate_speed_ramp(features.spectra)):
        item = replace(item, signal=remove_speed_ramp(item.signal, ramp), speed_ramp=ramp)
        features = item.extract_features(rpm)
    finding = classify(features)
    is_faulty = finding.verdict is Verdict.FAULT
    is_steady_fault = is_faulty and not item.speed_ramp
    if not rpm or (is_steady_fault and features.shaft.is_confirmed):
        return features, finding
    suspect_hz = _find_suspect_impact_rate(features)
    # At a defect's rate, the model has seen the impacts; a site-trained one may dismiss them.
    is_explained = not item.speed_ramp and _matches_defect_rate(features, suspect_hz)
    if is_faulty and is_explained:
        return features, finding
    measured_hz = (
        _find_speed_from_impacts(features.spectra, suspect_hz, item.orders)
        or _find_other_shaft(features)
        or _find_speed_stated_in_hz(item, features, classify)
    )
    stated = f"the stated speed of {rpm:.0f} rpm"
    if measured_hz and abs(60 * measured_hz / rpm - 1) > SPEED_ERROR:
        text = f"{stated} does not match the signal, which shows {60 * measured_hz:.0f} rpm"
        if abs(measured_hz / rpm - 1) < SPEED_ERROR:
            text += ": give the speed in rpm, not Hz"
        measured_features = item.extract_features(60 * measured_hz)
        measured_finding = classify(measured_features)
        if measured_finding.verdict is Verdict.FAULT or not is_faulty:
            features, finding = measured_features, measured_finding
    elif not is_faulty and suspect_hz and not is_explained:
        text = f"{stated} does not explain impacts at {suspect_hz:.1f} Hz: check the speed"
    else:
        return features, finding
    features = replace(features, is_speed_mismatched=True)
    if finding.verdict is Verdict.FAULT:
        return features, replace(finding, reason=f"{finding.reason}; {text}")
    return features, Finding.create_unknown(finding.fault, Reason(ReasonCode.SPEED_MISMATCH, text))


def _find_speed_stated_in_hz(
    item: ChannelInput, features: ChannelFeatures, classify: Classifier
) -> float | None:
    """The shaft's frequency, if reading the stated speed as Hz gives a shaft line or a fault."""
    rpm = item.capture.rpm
    if not rpm or rpm > MAX_SPEED_IN_HZ or features.shaft.is_confirmed:
        return None
    features = item.extract_features(60 * rpm)
    is_supported = features.shaft.is_confirmed or classify(features).verdict is Verdict.FAULT
    return features.shaft.hz if is_supported else None


def _may_have_ramp(features: ChannelFeatures) -> bool:
    """Whether the envelope is modulated, and no narrow line shows that the speed is steady."""
    spectra, impacts = features.spectra, features.impacts
    if (
        spectra.band_kurtosis.max() < MIN_MODULATED_KURTOSIS
        or len(spectra.power) < MIN_TRACKED_POINT_COUNT
        or spectra.line_hz > MAX_TRACKED_LINE_HZ
    ):
        return False
    offsets_hz = spectra.line_hz * np.array([[-2], [0], [2]])
    if impacts and impacts.is_strong and impacts.source is None:
        indices = spectra.find_indices(impacts.hz + offsets_hz)
        if _has_narrow_line(spectra.envelope_prominence[RAW, WIDE][indices]):
            return False
    tones = spectra.get_prominence(features.shaft.hz * STEADY_SHAFT_HARMONICS + offsets_hz)
    return not (features.shaft.is_confirmed and _has_narrow_line(tones))


def _has_narrow_line(prominence: Floats) -> bool:
    """`prominence` is [below, at or above a frequency, frequency]."""
    below, centre, above = prominence
    min_prominence = np.maximum(MIN_STEADY_PROMINENCE, np.maximum(below, above) + MIN_STEADY_DROP)
    return bool((centre > min_prominence).any())


def _find_suspect_impact_rate(features: ChannelFeatures) -> float | None:
    """The rate of deep impacts that the evaluation at the stated speed may have misjudged."""
    spectra, shaft = features.spectra, features.shaft
    if spectra.band_kurtosis.max() < MIN_MODULATED_KURTOSIS:
        return None
    hz, depth = spectra.find_dominant_modulation()
    if depth < MIN_SUSPECT_DEPTH or (is_mains_ripple(spectra, hz) and not features.speed_ramp):
        return None
    order = hz / shaft.hz
    if shaft.hz < MIN_RESOLVED_TURNS * spectra.line_hz:  # too short to confirm any speed
        return hz if order > MAX_DEFECT_ORDER else None
    if abs(order - 1) < SPEED_ERROR:
        return None
    if features.speed_ramp:  # the stated speed can be that of any moment in the capture
        return hz
    has_shaft_line = shaft.is_confirmed or (
        order < MAX_VANE_ORDER and find_shaft_line(spectra, shaft.hz, SLIP) is not None
    )
    if has_shaft_line and is_shaft_order(spectra, hz, shaft):
        return None
    if not shaft.is_confirmed:
        return hz
    is_searched = MIN_DEFECT_ORDER < order < MAX_DEFECT_ORDER
    return None if order < MAX_SLOW_SOURCE_ORDER or is_searched else hz


def _matches_defect_rate(features: ChannelFeatures, hz: float | None) -> bool:
    """Whether `hz` is absent, or a race defect's rate at the stated speed."""
    if hz is None:
        return True
    return features.combs is not None and bool(
        (np.abs(hz / features.combs.hz[:2] - 1) < SLIP).any()
    )


def _find_speed_from_impacts(
    spectra: Spectra, impact_hz: float | None, orders: Orders | None
) -> float | None:
    """The frequency of the clearest shaft line at which `impact_hz` is a race defect's rate."""
    if orders is None or impact_hz is None:
        return None
    lines = [
        find_shaft_line(spectra, impact_hz / order, SLIP) for order in get_defect_orders(orders)[:2]
    ]
    best = max(filter(None, lines), key=lambda line: line.prominence, default=None)
    return best.hz if best else None


def _find_other_shaft(features: ChannelFeatures) -> float | None:
    """If the stated speed is not confirmed, a clear shaft tone that is not the mains."""
    spectra = features.spectra
    if features.shaft.is_confirmed:
        return None
    shaft = estimate_shaft(spectra)
    prominence = spectra.get_prominence(shaft.hz * np.array([1.0, 2]))
    order = shaft.hz / features.shaft.hz
    max_order = MAX_VANE_ORDER if features.shaft.is_detected else MAX_COUPLING_ORDER
    is_stated_order = round(order) <= max_order and abs(round(order) / order - 1) < SPEED_ERROR
    if (
        not shaft.is_detected
        or (prominence < MIN_OTHER_SHAFT_PROMINENCE).any()
        or np.abs(MAINS_HZ - shaft.hz).min() < max(MAINS_TOLERANCE_HZ, spectra.line_hz / 2)
        or is_stated_order
    ):
        return None
    return shaft.hz
