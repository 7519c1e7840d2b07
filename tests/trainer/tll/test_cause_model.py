import numpy as np
import pytest

from edge_agent.assets.machine.detectors.cause import CAUSES, CauseHistory, predict_cause
from edge_agent.assets.machine.features.tll_features import extract_capture_features
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Finding, Verdict
from edge_agent.models.bundle import Bundle
from tests.support.notes import simulate_captures
from trainer.tll.cause_model import LabelledInterval, add_cause_model, fit_svm, sample_balanced_sets

STARTER = Bundle.load_starter("vibration")
HEALTHY_FINDINGS = {fault: Finding(fault, Verdict.HEALTHY) for fault in (SENSOR, BEARING)}
BEARING_FAULT_FINDINGS = HEALTHY_FINDINGS | {BEARING: Finding(BEARING, Verdict.FAULT, "outer", 0.9)}


def simulate_interval(seed, cause):
    return LabelledInterval(
        cause, np.concatenate([*map(extract_capture_features, simulate_captures(seed, cause, 12))])
    )


@pytest.fixture(scope="module")
def intervals():
    return [simulate_interval(seed, CAUSES[seed % 3]) for seed in range(27)]


@pytest.fixture(scope="module")
def bundle(intervals, tmp_path_factory):
    return add_cause_model(STARTER, tmp_path_factory.mktemp("bundle"), intervals)


def run_attribution(bundle, cause, findings, count=20):
    history = CauseHistory()
    return [
        history.attribute_cause(bundle, capture, findings)
        for capture in simulate_captures(99, cause, count)
    ][-1]


def test_sets_are_balanced_when_intervals_are_imbalanced(intervals):
    imbalanced = intervals[:9] + [interval for interval in intervals if interval.cause == "bearing"]
    _, causes, _ = sample_balanced_sets(np.random.default_rng(0), imbalanced, 50)
    assert len(set(np.bincount(causes))) == 1


@pytest.mark.parametrize("cause", CAUSES)
def test_exported_model_classifies_an_unseen_machine(bundle, cause):
    assert predict_cause(bundle, simulate_interval(100, cause).features)[0] == cause
    assert STARTER.manifest.checksums.items() < bundle.manifest.checksums.items()


def test_onnx_probabilities_match_scikit_learn(intervals, bundle):
    inputs, *targets_and_folds = sample_balanced_sets(np.random.default_rng(0), intervals, 50)
    midpoints = (inputs[::20] + inputs[::-20]) / 2
    expected = fit_svm(inputs, *targets_and_folds).predict_proba(midpoints)
    np.testing.assert_allclose(bundle.predict(midpoints, "cause"), expected, atol=1e-3)


def test_too_few_intervals_are_rejected(intervals, tmp_path):
    with pytest.raises(PlantwatchError, match="there are 2, 2 and 3"):
        add_cause_model(STARTER, tmp_path, intervals[:7])


def test_a_bearing_alarm_from_a_faulty_cable_becomes_a_sensor_alarm(bundle):
    findings = run_attribution(bundle, "sensor", BEARING_FAULT_FINDINGS)
    assert (findings[BEARING].verdict, findings[SENSOR].verdict) == (Verdict.UNKNOWN, Verdict.FAULT)


@pytest.mark.parametrize("cause", ["bearing", "normal"])
def test_other_causes_only_annotate_a_bearing_alarm(bundle, cause):
    findings = run_attribution(bundle, cause, BEARING_FAULT_FINDINGS)
    bearing = findings[BEARING]
    assert (bearing.verdict, bearing.indicators["likely_cause"]) == (Verdict.FAULT, cause)
    assert findings[SENSOR] == HEALTHY_FINDINGS[SENSOR]


def test_findings_are_unchanged_without_a_fault_a_history_or_a_model(bundle):
    assert run_attribution(bundle, "sensor", HEALTHY_FINDINGS) == HEALTHY_FINDINGS
    assert (
        run_attribution(bundle, "sensor", BEARING_FAULT_FINDINGS, count=9) == BEARING_FAULT_FINDINGS
    )
    assert run_attribution(STARTER, "sensor", BEARING_FAULT_FINDINGS) == BEARING_FAULT_FINDINGS
