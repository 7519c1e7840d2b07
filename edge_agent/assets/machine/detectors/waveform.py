"""Detects sensor faults on each channel of a capture, then bearing faults on the usable ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from edge_agent.assets.detector import Detector, DetectorInput, create_sensor_condition
from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.detectors import bearing, rig, speed_check
from edge_agent.assets.machine.detectors.baseline_learning import compare_with_baseline
from edge_agent.assets.machine.detectors.channel_features import ChannelFeatures
from edge_agent.assets.machine.detectors.preconditions import (
    build_sensor_finding,
    check_channels,
)
from edge_agent.assets.machine.faults import BEARING_FAULT, VIBRATION_SENSOR_FAULT
from edge_agent.assets.machine.features.envelope_combs import FRONT_END
from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Finding, Findings, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture
from edge_agent.models.bundle import Bundle


class WaveformDetector(Detector[WaveformWindow]):
    """One detector for both faults, as they share the baseline and the cause model."""

    faults = (VIBRATION_SENSOR_FAULT, BEARING_FAULT)
    window_type = WaveformWindow

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        front_end = bundle.manifest.preprocessing.get("front_end")
        if front_end not in (FRONT_END, rig.FRONT_END):
            raise PlantwatchError(
                f"{bundle.directory} is not a vibration bundle that this release can run: "
                f"its front end is {front_end!r}"
            )
        self._rig = rig.RigClassifier(bundle) if front_end == rig.FRONT_END else None
        self._min_depth = float(bundle.manifest.thresholds.get(bearing.MIN_DEPTH_KEY, 0))

    def detect_faults(self, inputs: Sequence[DetectorInput[WaveformWindow]]) -> list[Findings]:
        return [self._detect_with_state(item.window, item.state) for item in inputs]

    def _detect_with_state(self, window: WaveformWindow, state: WaveformState | None) -> Findings:
        if state is None:
            return self._detect_in_window(window, None)
        findings = self._detect_in_window(window, state.baseline)
        return state.cause_history.attribute_cause(self.bundle, window.capture, findings)

    def _detect_in_window(self, window: WaveformWindow, baseline: Baseline | None) -> Findings:
        capture, signals, states = check_channels(window.capture, baseline)
        states = [window.known_sensor_faults.get(*item) for item in enumerate(states)]
        sensor = build_sensor_finding(states, self.bundle.id)
        usable_channels = [channel for channel, state in enumerate(states) if state is None]
        if not usable_channels:
            reason = Reason(sensor.reason_code, sensor.reason)
            if sensor.verdict is Verdict.FAULT:
                reason = create_sensor_condition(sensor)
            return {SENSOR: sensor, BEARING: Finding.create_unknown(BEARING, reason)}
        classified = None
        if self._rig:  # its channels keep their indices, and it skips those that are NaN
            is_usable = np.array([state is None for state in states])
            samples = np.where(is_usable, capture.samples, np.float32(np.nan))
            classified = self._rig.classify(replace(capture, samples=samples))
        classify = partial(self._evaluate_without_baseline, capture)
        channel_findings = []
        is_speed_confirmed = False
        for channel in usable_channels:
            item = speed_check.ChannelInput(
                capture, channel, signals[channel], window.orders, window.is_geometry_estimated
            )
            features, finding = (
                (item.extract_features(capture.rpm), classified)
                if classified
                else speed_check.classify_channel(item, classify)
            )
            is_speed_confirmed |= features.shaft.is_confirmed and not features.is_speed_mismatched
            channel_findings.append(self._complete_finding(capture, features, finding, baseline))
        rank = partial(_rank_channel_finding, is_speed_confirmed=is_speed_confirmed)
        return {SENSOR: sensor, BEARING: max(channel_findings, key=rank)}

    def _complete_finding(
        self,
        capture: Capture,
        features: ChannelFeatures,
        finding: Finding,
        baseline: Baseline | None,
    ) -> Finding:
        """Add the baseline's evidence, the indicators and the severity to `finding`."""
        indicators = {**finding.indicators, **features.build_indicators()}
        trends: dict[str, float] = {}
        if baseline is not None and not features.is_speed_mismatched:
            deviation, trends = compare_with_baseline(
                capture, features, baseline, finding, self.bundle.id
            )
            if not self._rig:
                finding = bearing.combine_findings(finding, deviation, features)
        if capture.samples.shape[1] > 1:
            indicators["channel"] = features.channel
        severity = Severity.WATCH
        if finding.verdict is Verdict.FAULT:
            severity = bearing.compute_severity(
                capture, features, trends.get("high_band_trend_db", 0.0)
            )
        return replace(
            finding, severity=severity, indicators=indicators | trends, model=self.bundle.id
        )

    def _evaluate_without_baseline(self, capture: Capture, features: ChannelFeatures) -> Finding:
        impacts = bearing.classify_by_impacts(features, has_stated_speed=capture.rpm is not None)
        finding = impacts
        if features.combs is not None:
            probabilities = self.bundle.predict(features.combs.inputs)
            finding = bearing.classify_by_model(features, probabilities, impacts, self._min_depth)
        if finding.verdict is not Verdict.FAULT and (
            level := bearing.classify_by_level(capture, features)
        ):
            return replace(level, indicators=finding.indicators)
        return finding


def _rank_channel_finding(
    finding: Finding, *, is_speed_confirmed: bool
) -> tuple[bool, bool, bool, bool, float]:
    """By rank: a located fault, any fault, a wrong speed, healthy, then any other unknown."""
    is_faulty = finding.verdict is Verdict.FAULT
    is_located = is_faulty and finding.diagnosis != bearing.UNLOCATED
    is_speed_wrong = finding.reason_code is ReasonCode.SPEED_MISMATCH and not is_speed_confirmed
    return is_faulty, is_located, is_speed_wrong, finding.verdict is Verdict.HEALTHY, finding.score
