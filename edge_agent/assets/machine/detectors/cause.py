"""Distinguishes sensor and cable faults from bearing faults, with a model trained on site notes."""

from collections import deque
from dataclasses import replace

import numpy as np

from edge_agent.assets.machine.features import tll_features
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import NORMAL, Finding, Findings, Indicators, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats
from edge_agent.models.bundle import Bundle

MODEL = "cause"
CAUSES = (NORMAL, BEARING, SENSOR)  # the model's outputs, in order
MIN_CAPTURES = 10
MIN_OVERRIDE_PROBABILITY = 0.9
DIAGNOSIS = "sensor_or_cable"


def has_cause_model(bundle: Bundle) -> bool:
    """Whether `bundle` has one that was trained on the features that this release computes."""
    return MODEL in bundle and bundle.manifest.preprocessing.get(MODEL) == tll_features.VERSION


def predict_cause(bundle: Bundle, features: Floats) -> tuple[str, float]:
    """The most probable of `CAUSES` for a set of recordings' features, and its probability."""
    probabilities = bundle.predict(tll_features.summarise_set(features)[None], MODEL)[0]
    return CAUSES[probabilities.argmax()], float(probabilities.max())


class CauseHistory:
    """The features of one measurement point's latest captures."""

    def __init__(self) -> None:
        self._recent: deque[Floats] = deque(maxlen=tll_features.SET_SIZE)

    def copy(self) -> "CauseHistory":
        history = CauseHistory()
        history._recent.extend(self._recent)
        return history

    def attribute_cause(self, bundle: Bundle, capture: Capture, findings: Findings) -> Findings:
        """Add `capture` to the history, and the most probable cause to each fault in `findings`.

        If the cause is confidently the sensor, a bearing fault becomes a sensor fault. The model
        neither adds a fault to a capture that has none, nor removes its only fault.
        """
        verdicts = {finding.verdict for finding in findings.values()}
        # A stopped machine's captures would displace the informative ones.
        if not has_cause_model(bundle) or verdicts == {Verdict.UNKNOWN}:
            return findings
        if len(features := tll_features.extract_capture_features(capture)):
            self._recent.append(features)
        if Verdict.FAULT not in verdicts or len(self._recent) < MIN_CAPTURES:
            return findings
        cause, score = predict_cause(bundle, np.concatenate(self._recent))
        indicators: Indicators = {"likely_cause": cause, "cause_score": round(score, 3)}
        if (
            cause == SENSOR
            and score >= MIN_OVERRIDE_PROBABILITY
            and findings[SENSOR].verdict is not Verdict.FAULT
        ):
            evidence = "recent captures resemble the sensor and cable faults in this site's notes"
            sensor = Finding.create_fault(SENSOR, DIAGNOSIS, score, evidence)
            reason = Reason(ReasonCode.SENSOR_FAULT, "sensor fault")
            return {
                SENSOR: replace(sensor, model=bundle.id, indicators=indicators),
                BEARING: Finding.create_unknown(BEARING, reason),
            }
        return {
            fault: replace(finding, indicators={**finding.indicators, **indicators})
            if finding.verdict is Verdict.FAULT
            else finding
            for fault, finding in findings.items()
        }
