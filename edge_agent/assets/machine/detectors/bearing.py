"""Combines one channel's evidence: the model's output, periodic impacts and the baseline."""

import math
from dataclasses import replace

import numpy as np

from edge_agent.assets.machine.baseline import MIN_USABLE_CAPTURES, BaselineStatistics
from edge_agent.assets.machine.detectors import baseline_deviation
from edge_agent.assets.machine.detectors.channel_features import (
    LINE_NAMES,
    MM_S2_PER_UNIT,
    PEAK_NAMES,
    ChannelFeatures,
)
from edge_agent.assets.machine.features.envelope import WHITENED
from edge_agent.assets.machine.features.envelope_combs import DEFECTS
from edge_agent.assets.machine.features.modulation import (
    compute_modulation_depth,
    is_knock_harmonic,
)
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import FAULT_SCORE, Finding, IndicatorValue, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats

UNLOCATED = "unlocated"  # damage that matches no race, ball or cage frequency
IMPACTS_SCORE = 0.95
MIN_UNCERTAIN_SCORE = 0.2
MIN_PROBABILITY = 1e-6  # keeps the odds finite
# A healthy bearing's noise can be modulated at its fault frequencies, weakly and without impacts.
MAX_BENIGN_DEPTH, MAX_BENIGN_KURTOSIS = 0.55, 2.4
BENIGN_ODDS_DIVISOR = 7.0
# The key in a bundle's thresholds of the modulation depth below which a line is no fault.
MIN_DEPTH_KEY = "min_modulation_depth"
DEPTH_ODDS_EXPONENT = 8  # the odds are at most (depth / minimum depth) to this power
DEEP_DEPTH_RATIO, DEEP_ODDS_FACTOR = 2.0, 3.0
MIN_IMPACT_COUNT = 4  # in a capture; fewer cannot be told from random knocks
KNOCK_ODDS_DIVISOR = 30.0
# Impulsive noise of this RMS is damage without a baseline. The limit rises with a higher speed.
MAX_NOISE_RMS_G, NOISE_REFERENCE_RPM = 1.0, 1800.0
MIN_NOISE_KURTOSIS = 2.6  # of a band's envelope
MAX_NOISE_SIGNAL_KURTOSIS = 50.0  # above it, an isolated knock causes the level
MIN_GROWN_LINE_FRACTION = 0.8  # of the model's odds, for a shallow line that has grown
# Between the vote's clearing and fault scores, so it keeps an alarm active and never raises one.
HOLD_SCORE = 0.4
RISE_SCORE_SCALE_DB = 1.5  # a rise this far above its limit scores 0.88
# The minimum values for `Severity.PLAN` and for `Severity.URGENT`.
SEVERITY_TREND_DB = (12.0, 20.0)
SEVERITY_NOISE_RATIO = (1.0, 2.0)  # to the limit
SEVERITY_IMPACT_DEPTH = (0.6, math.inf)
_HEALTHY = Finding(BEARING, Verdict.HEALTHY)


def classify_by_model(
    features: ChannelFeatures, probabilities: Floats, impacts: Finding, min_depth: float
) -> Finding:
    """`probabilities` has a row for each defect. `impacts` is from `classify_by_impacts`."""
    assert features.combs is not None
    normal = probabilities[:, 0].astype(float).clip(MIN_PROBABILITY, 1)
    odds = 1 / normal - 1
    # One defect's harmonics and sidebands overlap another's, so the odds are normalized.
    fractions = zip(DEFECTS, (odds / (1 + odds.sum())).tolist(), strict=True)
    indicators: dict[str, IndicatorValue] = {
        f"{defect}_score": fraction for defect, fraction in fractions
    }
    is_benign = (features.combs.depth < MAX_BENIGN_DEPTH) & (
        features.combs.kurtosis < MAX_BENIGN_KURTOSIS
    )
    odds[is_benign] /= BENIGN_ODDS_DIVISOR
    scores = _weigh_by_modulation(features, odds, min_depth)
    is_unmatched = False
    if features.impacts and impacts.verdict is Verdict.FAULT:
        is_matched = features.impact_matches
        # Strong impacts raise an uncertain score, but not a low one from a site-trained model.
        scores[is_matched & (scores > MIN_UNCERTAIN_SCORE) & (scores < IMPACTS_SCORE)] = (
            IMPACTS_SCORE
        )
        is_unmatched = not is_matched.any()
    row = int(scores.argmax())
    score, defect, hz = float(scores[row]), DEFECTS[row], features.combs.hz[row]
    if score < FAULT_SCORE and is_unmatched:
        reason = f"{impacts.reason} and match no fault frequency: check the geometry and speed"
        return replace(impacts, reason=reason, indicators=indicators)
    if score < FAULT_SCORE:
        return Finding(BEARING, Verdict.HEALTHY, score=score, indicators=indicators)
    reason = (
        f"impacts at {hz:.1f} Hz, {hz / features.shaft.hz:.2f} a turn, match {LINE_NAMES[defect]}"
    )
    if features.is_geometry_estimated:
        reason += " of the estimated geometry"
    return replace(Finding.create_fault(BEARING, defect, score, reason), indicators=indicators)


def _weigh_by_modulation(features: ChannelFeatures, odds: Floats, min_depth: float) -> Floats:
    """Each defect's score. The model measures how clear a line is, which a faint one can be."""
    assert features.combs is not None
    spectra, rates_hz, shaft_hz = features.spectra, features.combs.hz, features.shaft.hz
    if min_depth and odds.max() > MIN_UNCERTAIN_SCORE:
        depth_ratios = compute_modulation_depth(spectra, rates_hz, shaft_hz) / min_depth
        odds = np.where(depth_ratios > DEEP_DEPTH_RATIO, DEEP_ODDS_FACTOR * odds, odds)
        odds = np.minimum(odds, depth_ratios**DEPTH_ODDS_EXPONENT)
    odds = np.where(rates_hz < MIN_IMPACT_COUNT * spectra.line_hz, 0, odds)
    for row in np.flatnonzero(odds > MIN_UNCERTAIN_SCORE):
        if is_knock_harmonic(spectra, rates_hz[row], shaft_hz):
            odds[row] /= KNOCK_ODDS_DIVISOR
    return odds / (1 + odds)


def classify_by_level(capture: Capture, features: ChannelFeatures) -> Finding | None:
    """A fault for late damage, whose impacts have merged into loud noise without lines."""
    noise_g, limit_g = _measure_noise_g(capture, features)
    impacts = features.impacts
    if (
        noise_g < limit_g
        or features.spectra.band_kurtosis[WHITENED].max() < MIN_NOISE_KURTOSIS
        or features.kurtosis > MAX_NOISE_SIGNAL_KURTOSIS
        or (impacts and impacts.is_strong and impacts.source)
    ):
        return None
    reason = f"impulsive high-frequency noise is {noise_g:.1f} g RMS, above {limit_g:.1f} g"
    return _create_unlocated_fault(IMPACTS_SCORE, reason)


def _measure_noise_g(capture: Capture, features: ChannelFeatures) -> tuple[float, float]:
    """The high-frequency noise's RMS and its limit. The RMS is 0 without a unit or a speed."""
    if capture.unit not in MM_S2_PER_UNIT or not capture.rpm or features.is_undersampled:
        return 0.0, MAX_NOISE_RMS_G
    noise_g = features.noise_rms * MM_S2_PER_UNIT[capture.unit] / MM_S2_PER_UNIT["g"]
    return noise_g, MAX_NOISE_RMS_G * max(1, capture.rpm / NOISE_REFERENCE_RPM)


def classify_by_line_growth(
    finding: Finding, measurements: baseline_deviation.Measurements, statistics: BaselineStatistics
) -> Finding | None:
    """A fault for a line that the model is sure of, if it has grown, however shallow it is."""
    for defect, peak_name in zip(DEFECTS, PEAK_NAMES, strict=True):
        fraction = float(finding.indicators.get(f"{defect}_score", 0))
        key = f"{peak_name}_db"
        if fraction > MIN_GROWN_LINE_FRACTION and (
            rise_db := baseline_deviation.compute_line_growth(measurements, statistics, key)
        ):
            reason = f"the {LINE_NAMES[defect]} line is {rise_db:.0f} dB above the baseline"
            return Finding.create_fault(BEARING, defect, fraction, reason)
    return None


def classify_by_impacts(features: ChannelFeatures, *, has_stated_speed: bool) -> Finding:
    """The finding that needs neither geometry nor a baseline."""
    impacts = features.impacts
    if impacts and impacts.is_strong and impacts.source is None:
        return _create_unlocated_fault(IMPACTS_SCORE, _format_impacts_reason(features))
    if impacts and impacts.is_strong and has_stated_speed:
        reason = f"impacts keep step with the {impacts.source}, so they are not a bearing's"
        return _HEALTHY.replace_reason(Reason(ReasonCode.SYNCHRONOUS_IMPACTS, reason))
    if impacts and impacts.is_strong:
        reason = f"impacts at {impacts.hz:.1f} Hz may be the shaft's: give its speed"
        return Finding.create_unknown(BEARING, Reason(ReasonCode.SPEED_UNKNOWN, reason))
    if features.skip_reason is None:
        return _HEALTHY
    if features.is_undersampled:
        return Finding.create_unknown(BEARING, features.skip_reason)
    reason = f"no strong impacts; faint damage would be missed, as {features.skip_reason.text}"
    return _HEALTHY.replace_reason(Reason(ReasonCode.LIMITED_SENSITIVITY, reason))


def classify_by_baseline(
    features: ChannelFeatures,
    measurements: baseline_deviation.Measurements,
    statistics: BaselineStatistics,
) -> Finding:
    if not statistics.is_usable:
        progress = f"{statistics.capture_count + 1} of {MIN_USABLE_CAPTURES} captures"
        reason = Reason(ReasonCode.LEARNING, f"learning this speed's baseline: {progress}")
        return Finding.create_unknown(BEARING, reason)
    rise_db, limit_db = baseline_deviation.compute_floor_rise(measurements, statistics)
    score = 0.5 + math.tanh((rise_db - limit_db) / RISE_SCORE_SCALE_DB) / 2
    if score < IMPACTS_SCORE and baseline_deviation.has_new_impacts(features, statistics):
        return _create_unlocated_fault(IMPACTS_SCORE, f"new {_format_impacts_reason(features)}")
    if score < FAULT_SCORE and baseline_deviation.is_level_elevated(measurements, statistics):
        text = "high-frequency vibration is above the baseline; after a repair, relearn it"
        reason = Reason(ReasonCode.INCONCLUSIVE, text)
        return replace(_HEALTHY, score=max(score, HOLD_SCORE)).replace_reason(reason)
    if score < FAULT_SCORE:
        return Finding(BEARING, Verdict.HEALTHY, score=score)
    return _create_unlocated_fault(
        score, f"high-frequency noise is {rise_db:.0f} dB above the baseline"
    )


def _create_unlocated_fault(score: float, reason: str) -> Finding:
    return Finding.create_fault(BEARING, UNLOCATED, score, reason)


def _format_impacts_reason(features: ChannelFeatures) -> str:
    assert features.impacts is not None
    return f"impacts at {features.impacts.hz:.1f} Hz are out of step with the shaft"


def combine_findings(finding: Finding, deviation: Finding, features: ChannelFeatures) -> Finding:
    """Either finding can give a fault. If the model did not run, only `deviation` gives healthy."""
    score = max(finding.score, deviation.score)
    if finding.verdict is Verdict.FAULT:
        return replace(finding, score=score)
    if (
        deviation.verdict is Verdict.FAULT
        or deviation.reason_code is ReasonCode.STOPPED
        or deviation.reason_code is ReasonCode.INCONCLUSIVE
        or features.combs is None
    ):
        return (
            replace(deviation, score=score) if deviation.verdict is Verdict.HEALTHY else deviation
        )
    return replace(finding, score=score)


def compute_severity(capture: Capture, features: ChannelFeatures, trend_db: float) -> Severity:
    noise_g, limit_g = _measure_noise_g(capture, features)
    evidence = (
        (noise_g / limit_g, SEVERITY_NOISE_RATIO),
        (trend_db, SEVERITY_TREND_DB),
        (features.impact_depth, SEVERITY_IMPACT_DEPTH),
    )
    rank = max(sum(value >= limit for limit in limits) for value, limits in evidence)
    return list(Severity)[rank]
