import numpy as np

from edge_agent.assets.loop.features import compute_channels
from edge_agent.core.faults import STICTION
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import simulate_record
from trainer.starter import loops
from trainer.starter.loop_views import simulate_views


def test_the_shipped_starter_was_trained_with_these_settings_and_inputs():
    starter = Bundle.load_starter("loop")
    assert starter.manifest.training["data"].endswith(f" {loops.LOOPS} simulated loops")
    assert loops.SETTINGS.copy_with(**starter.manifest.training["settings"]) == loops.SETTINGS
    views, labels = simulate_views(np.random.default_rng(99), 150)
    assert np.mean(starter.predict(compute_channels(views)).argmax(axis=1) == labels) > 0.85


def test_short_training_run_separates_stiction_from_normal(tmp_path):
    evaluator = RecordEvaluator.from_bundle(
        loops.train(tmp_path, 0, 600, loops.SETTINGS.copy_with(epochs=4))
    )
    sticky, healthy = (
        evaluator.evaluate_record(simulate_record(condition))[0][STICTION]
        for condition in ("stiction", "normal")
    )
    assert sticky.score > healthy.score + 0.2
