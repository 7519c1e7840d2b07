from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from edge_agent.assets.loop.features import compute_channels
from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import simulate_record
from trainer.datasets import loops
from trainer.datasets.training_set import Example
from trainer.dclsg import UNLABELLED
from trainer.training import TrainingConfig, train

STARTER = Bundle.load_starter("loop")
RELEASE_BUNDLE_DIRECTORY = Path(__file__).parents[2] / "fixtures/formats/0.1.0/hub/bundles"


@pytest.fixture(autouse=True)
def _reduce_simulated_loop_count(monkeypatch):
    monkeypatch.setattr(loops, "SIMULATED_LOOPS", 5)


def test_healthy_only_site_starts_from_starter_and_adds_stiction_examples():
    dataset = loops.build_training_set(
        [Example("a", simulate_record("normal"), "normal", "a")], 0, STARTER
    )
    site = slice(-dataset.simulated_windows)
    assert dataset.classes == ["normal", "stiction"]
    weights = dataset.weights * (dataset.labels != loops.UNLABELLED)
    assert weights[site][dataset.labels[site] == 1].sum() == pytest.approx(weights[site].sum() / 2)
    assert dataset.settings.pretrain_epochs  # only pretraining uses unlabelled loops
    assert weights[site].sum() / weights.sum() == pytest.approx(loops.SITE_FRACTION)
    inputs = compute_channels(dataset.inputs[:20])
    assert np.allclose(dataset.start.predict(inputs), STARTER.predict(inputs), atol=1e-4)


def test_site_label_adds_an_output_and_labels_only_selected_views():
    dataset = loops.build_training_set(
        [Example("a", simulate_record("stiction"), "backlash", "a")], 0, STARTER
    )
    assert dataset.classes == ["normal", "stiction", "backlash"]
    assert dataset.start.classes == 3
    assert set(dataset.labels[: -dataset.simulated_windows]) == {1, 2, UNLABELLED}  # 1 is simulated


def test_loops_that_cannot_be_evaluated_are_rejected():
    manual = replace(simulate_record("normal"), manual=np.ones(4000, bool))
    with pytest.raises(PlantwatchError, match="no labelled loop can be evaluated"):
        loops.build_training_set([Example("a", manual, "normal", "a")], 0, STARTER)


def test_a_bundle_of_release_0_1_0_runs_and_can_be_retrained(tmp_path):
    bundles = map(Bundle, RELEASE_BUNDLE_DIRECTORY.iterdir())
    (released,) = (bundle for bundle in bundles if bundle.manifest.kind == "loop")
    assert released.manifest.preprocessing["version"] == 1
    record = simulate_record("normal")
    config = TrainingConfig(validation=False, dclsg={"pretrain_epochs": 0, "epochs": 1})
    retrained = train(
        [Example("a", record, "normal", "a")],
        tmp_path,
        config=config,
        base=released,
        progress=False,
    )
    assert retrained.manifest.preprocessing == released.manifest.preprocessing
    for bundle in (released, retrained):
        finding = RecordEvaluator.from_bundle(bundle).evaluate_record(record)[-1]["stiction"]
        assert finding.model == bundle.id
        assert 0 < finding.score < 1
