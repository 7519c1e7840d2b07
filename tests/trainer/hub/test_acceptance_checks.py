from dataclasses import replace

import pytest

from edge_agent.assets.registry import get_asset_type
from edge_agent.models.bundle import write_bundle
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import simulate_record
from trainer.datasets.training_set import Example
from trainer.hub import acceptance_checks


@pytest.fixture
def starter():
    return RecordEvaluator(get_asset_type("loop"))


@pytest.fixture
def inverted_model(starter, tmp_path):
    """The starter with its class labels swapped."""
    manifest = replace(starter.chain.bundle.manifest, classes=["stiction", "normal"])
    network = (starter.chain.bundle.directory / "classifier.onnx").read_bytes()
    return RecordEvaluator.from_bundle(write_bundle(tmp_path, manifest, {"classifier": network}))


def make_row(current, candidate, labelled=True, name="FIC1"):
    return acceptance_checks.ErrorRateComparison(name, "normal", labelled, 100, current, candidate)


def test_error_rates_use_the_label_or_else_the_current_model(starter, inverted_model):
    examples = [
        Example(name, simulate_record(condition), label, name)
        for name, condition, label in [
            ("annotated", "normal", "stiction"),
            ("unlabelled", "normal", None),
        ]
    ]
    annotated, unlabelled = acceptance_checks.compare_error_rates(examples, starter, inverted_model)
    assert (annotated.current, annotated.candidate, annotated.labelled) == (1, 0, True)
    assert (unlabelled.current, unlabelled.candidate, unlabelled.labelled) == (0, 1, False)


@pytest.mark.parametrize(
    ("rows", "passed"),
    [
        ([make_row(1, 0), make_row(0, 0.1)], True),
        ([make_row(0.5, 0.5)], False),
        ([make_row(0.02, 0)], False),
        (
            [make_row(1, 0), make_row(1, 0), make_row(0, 0.6)],
            False,
        ),  # two fixes do not offset a regression
    ],
)
def test_candidate_must_improve_on_later_recordings_without_regression(rows, passed):
    assert acceptance_checks.check_holdout_improvement(rows).passed is passed


@pytest.mark.parametrize(
    ("rows", "passed"),
    [
        ([], False),
        ([make_row(0, 0.1), make_row(0, 0, labelled=False)], True),
        ([make_row(0, 1, labelled=False)] + [make_row(0, 0, labelled=False)] * 9, False),
        ([make_row(0, 1, labelled=False)] + [make_row(0, 0, labelled=False)] * 99, True),
        ([make_row(0, 1)] + [make_row(0, 0, labelled=False)] * 99, False),
    ],
)
def test_candidate_must_not_regress_on_held_out_assets(rows, passed):
    assert acceptance_checks.check_no_regression(rows).passed is passed


def test_candidate_that_misses_simulated_stiction_fails(starter, inverted_model, monkeypatch):
    monkeypatch.setattr(acceptance_checks, "SIMULATED_LOOPS", 20)
    assert acceptance_checks.check_starter_retention(starter, starter).passed
    check = acceptance_checks.check_starter_retention(starter, inverted_model)
    assert not check.passed
    assert "worse on" in check.summary
