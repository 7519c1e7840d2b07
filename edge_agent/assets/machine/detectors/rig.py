"""Classifies a capture with a model that was trained on the user's own rig."""

import numpy as np

from edge_agent.assets.machine.features.channels import CHANNELS, WINDOW, resample_to_rig_rate
from edge_agent.assets.machine.features.rig import (
    MIN_COVERAGE,
    add_ratios,
    compute_coverage,
    compute_fingerprint,
    extract_rig_features,
)
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import FAULT_SCORE, NORMAL, Finding, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, Floats
from edge_agent.models.bundle import Bundle

FRONT_END = "rig"
VERSION = 1
ORDER_INPUTS = "orders"
# A capture within about this distance of a training recording's fingerprint, and at a similar
# speed, is probably of the same class. Another bearing with another fault can be as close, so the
# bonus is small enough to change only the network's uncertain predictions.
SIMILAR_DISTANCE_NEPERS = 0.65
SIMILAR_SPEED_FRACTION = 0.1
SIMILARITY_LOG_ODDS = 1.5
MIN_SAMPLE_RATE_RATIO = 0.99  # to the training recordings' rate
_EPSILON = 1e-6  # keeps the logarithm finite


class UnsupportedCaptureError(Exception):
    """The model cannot evaluate this capture."""

    def __init__(self, code: ReasonCode, text: str) -> None:
        super().__init__(text)
        self.reason = Reason(code, text)


class RigClassifier:
    """Classifies a capture by its sensors (order inputs) or its short windows (the others)."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._rig = bundle.manifest.preprocessing
        if self._rig.get("version") != VERSION:
            raise PlantwatchError(f"{bundle.directory} is from another release: train it again")
        fingerprints = self._rig.get("fingerprints", [])
        self._fingerprint_levels = np.array([entry["levels"] for entry in fingerprints])
        self._fingerprint_classes = np.array([entry["class"] for entry in fingerprints], dtype=int)
        self._fingerprint_rpm = np.array([entry["rpm"] or np.nan for entry in fingerprints])

    def classify(self, capture: Capture) -> Finding:
        try:
            probabilities = self.predict_probabilities(capture)
        except UnsupportedCaptureError as error:
            return Finding.create_unknown(BEARING, error.reason)
        by_class = dict(zip(self._bundle.manifest.classes, probabilities.tolist(), strict=True))
        normal_probability = by_class.pop(NORMAL, 0.0)
        predicted_class, probability = max(by_class.items(), key=lambda pair: pair[1])
        # Only the most probable fault counts: probability spread over many is evidence of none.
        score = probability / (probability + normal_probability)
        if score < FAULT_SCORE:
            return Finding(BEARING, Verdict.HEALTHY, NORMAL, score, model=self._bundle.id)
        return Finding(BEARING, Verdict.FAULT, predicted_class, score, model=self._bundle.id)

    def predict_probabilities(self, capture: Capture) -> Floats:
        """One for each class: the geometric mean over the capture's sensors or windows."""
        uses_orders = self._rig["inputs"] == ORDER_INPUTS
        inputs = (
            self._build_order_inputs(capture) if uses_orders else self._build_window_inputs(capture)
        )
        probabilities = np.exp(np.log(self._bundle.predict(inputs) + _EPSILON).mean(axis=0))
        if uses_orders:
            probabilities *= np.exp(SIMILARITY_LOG_ODDS * self._compute_similarity(capture))
        return probabilities / probabilities.sum()

    def _compute_similarity(self, capture: Capture) -> Floats:
        """From 0 to 1 for each class: the similarity of `capture` to its nearest recording.

        The network learns to ignore fine detail, which a change of speed removes. Where that
        detail remains, it separates faults that the network confuses.
        """
        by_class = np.zeros(len(self._bundle.manifest.classes))
        top_hz, sensors = self._rig["top_hz"], self._rig["sensors"]
        samples = capture.samples[:, :sensors]
        is_comparable = (
            samples.shape[1] == sensors and compute_coverage(capture.rate_hz, top_hz) == 1
        )
        if is_comparable and len(self._fingerprint_levels) and np.isfinite(samples).all():
            errors = self._fingerprint_levels - compute_fingerprint(
                samples, capture.rate_hz, top_hz
            )
            similarity = np.exp(-((np.mean(errors**2, axis=1) / SIMILAR_DISTANCE_NEPERS**2) ** 2))
            similarity[
                np.abs((capture.rpm or np.nan) / self._fingerprint_rpm - 1) > SIMILAR_SPEED_FRACTION
            ] = 0
            np.maximum.at(by_class, self._fingerprint_classes, similarity)
        return by_class

    def _build_order_inputs(self, capture: Capture) -> Floats:
        top_hz = self._rig["top_hz"]
        if compute_coverage(capture.rate_hz, top_hz) < MIN_COVERAGE:
            raise UnsupportedCaptureError(
                ReasonCode.SAMPLE_RATE_TOO_LOW, "sample rate too low for this model"
            )
        if len(capture.samples) < self._rig["shortest_s"] * capture.rate_hz:
            raise UnsupportedCaptureError(
                ReasonCode.TOO_FEW_SAMPLES, "capture too short for this model"
            )
        rpm = capture.rpm if self._rig["uses_rpm"] else None
        rows = extract_rig_features(
            capture.samples, capture.rate_hz, rpm, top_hz, self._rig["sensors"]
        )
        if not len(rows):
            raise UnsupportedCaptureError(ReasonCode.BAD_QUALITY, "no usable signal")
        return add_ratios(rows)

    def _build_window_inputs(self, capture: Capture) -> Floats:
        rig_hz, sensors, inputs = (self._rig[key] for key in ("rate_hz", "sensors", "inputs"))
        if capture.rate_hz < MIN_SAMPLE_RATE_RATIO * rig_hz:
            raise UnsupportedCaptureError(
                ReasonCode.SAMPLE_RATE_TOO_LOW, "sample rate too low for this model"
            )
        if capture.samples.shape[1] < sensors:
            raise UnsupportedCaptureError(
                ReasonCode.MISCONFIGURED, f"this model needs {sensors} channels"
            )
        count = round(len(capture.samples) * rig_hz / capture.rate_hz) // WINDOW
        if not count:
            raise UnsupportedCaptureError(
                ReasonCode.TOO_FEW_SAMPLES, "capture too short for this model"
            )
        samples = resample_to_rig_rate(
            capture.samples[:, :sensors], capture.rate_hz, rig_hz, inputs
        )
        windows = samples[: count * WINDOW].reshape(count, WINDOW, sensors).transpose(0, 2, 1)
        windows = np.ascontiguousarray(windows, dtype=np.float32)
        if not np.isfinite(windows).all():
            raise UnsupportedCaptureError(ReasonCode.BAD_QUALITY, "no usable signal")
        return CHANNELS[inputs](windows)
