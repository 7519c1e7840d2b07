"""Computes the signature by which recordings are compared."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from edge_agent.assets.detector import DetectorChain, DetectorInput
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import ASSET_TYPE_PATHS, get_asset_type
from edge_agent.core.finding import Findings, Verdict
from edge_agent.core.signals import Floats
from edge_agent.hub_protocol.cases import Signature

# Increment it when a feature or a detector changes, so that stored signatures are recomputed.
FEATURE_VERSION = 1
FAULT_WEIGHT, DIAGNOSIS_WEIGHT = 1.0, 0.7


@cache
def _load_starter_detectors(kind: str) -> DetectorChain:
    """Signatures never use a trained or configured model, so they are equal at every site."""
    return get_asset_type(kind).load_detectors()


def _get_space_prefix(kind: str) -> str:
    """The start of `Signature.space` for the asset type `kind` in this release."""
    return f"{kind}/{FEATURE_VERSION}/{_load_starter_detectors(kind).bundle.id}/"


def is_current_space(space: str) -> bool:
    kind = space.partition("/")[0]
    return kind in ASSET_TYPE_PATHS and space.startswith(_get_space_prefix(kind))


def detect_with_starter(recordings: Sequence[Recording]) -> list[Findings]:
    """The findings for each of `recordings`, evaluated without a baseline."""
    findings: dict[Recording, Findings] = {}
    for kind in {recording.kind for recording in recordings}:
        batch = [recording for recording in recordings if recording.kind == kind]
        inputs = [DetectorInput(recording.window) for recording in batch]
        # A detector that raises gives unknown findings, which contribute no features.
        results = _load_starter_detectors(kind).detect_faults(inputs, lambda _index, _error: None)
        findings |= dict(
            zip(batch, map(get_asset_type(kind).reconcile_findings, results), strict=True)
        )
    return [findings[recording] for recording in recordings]


def compute_signatures(recordings: Sequence[Recording]) -> list[Signature]:
    return list(map(_build_signature, recordings, detect_with_starter(recordings)))


def _build_signature(recording: Recording, findings: Findings) -> Signature:
    asset_type = get_asset_type(recording.kind)
    indicators = {
        key: value for item in findings.values() for key, value in item.indicators.items()
    }
    features = asset_type.extract_case_features(recording.window, indicators)
    for finding in findings.values():
        features[finding.fault] = FAULT_WEIGHT * finding.score
        if finding.verdict is Verdict.FAULT:
            features[f"{finding.fault}.{finding.diagnosis}"] = DIAGNOSIS_WEIGHT * finding.score
    main = asset_type.select_main_finding(findings)
    is_faulty = main.verdict is Verdict.FAULT
    return Signature(
        space=_get_space_prefix(recording.kind) + type(recording.window).__name__,
        features={
            name: rounded
            for name, value in features.items()
            if math.isfinite(value) and (rounded := round(float(value), 4))
        },
        fault=main.fault if is_faulty else "",
        diagnosis=main.diagnosis if is_faulty else "",
    )


def build_feature_matrix(signatures: Sequence[Signature]) -> Floats:
    """One row for each of `signatures`, and one column for each feature that any of them has."""
    names = sorted({name for signature in signatures for name in signature.features})
    rows = [[signature.features.get(name, 0.0) for name in names] for signature in signatures]
    return np.array(rows, float).reshape(len(signatures), len(names))
