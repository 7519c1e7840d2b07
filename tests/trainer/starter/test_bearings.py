import pytest

from edge_agent.assets.machine.detectors.bearing import MIN_DEPTH_KEY
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.faults import BEARING
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from tests.support.machines import ORDERS, make_capture
from trainer.datasets import site_bearings
from trainer.datasets.training_set import Example
from trainer.starter import bearings


def test_only_the_defects_own_row_is_labelled():
    assert bearings.build_row_labels("outer").tolist() == [0, 2, 0, 0]
    assert bearings.build_row_labels("normal").tolist() == [0, 0, 0, 0]


def test_short_training_run_separates_clear_fault_from_healthy(tmp_path):
    evaluator = RecordEvaluator.from_bundle(bearings.train(tmp_path, seed=0, captures=200))
    healthy, faulty = (
        evaluator.evaluate_record(make_capture(order=order), RecordOptions(ORDERS))[0][BEARING]
        for order in (None, ORDERS.bpfo)
    )
    assert healthy.indicators["outer_score"] < 0.3 < faulty.indicators["outer_score"]


@pytest.mark.parametrize(("size", "is_lowered"), [(1.2, True), (10, False)])
def test_shallow_site_faults_lower_the_minimum_depth(monkeypatch, size, is_lowered):
    monkeypatch.setattr(site_bearings, "SIMULATED_CAPTURES", 1)
    example = Example("a", make_capture(order=ORDERS.bpfo, size=size), "outer", "a", ORDERS)
    starter = Bundle.load_starter("vibration")
    thresholds = site_bearings.build_training_set([example], 0, starter).thresholds
    assert (thresholds[MIN_DEPTH_KEY] < starter.manifest.thresholds[MIN_DEPTH_KEY]) == is_lowered
