import numpy as np

from trainer.evaluate.semi_simulated_assets import DAYS, RigSignals, sample_asset
from trainer.evaluate.semi_simulated_scores import (
    build_episodes,
    score_by_time,
    score_held_out_assets,
)
from trainer.tll.taxonomy import Group, NoteClassification, Phase

NOTES = {(group, phase): [f"{group} {phase}"] for group in Group for phase in Phase}


def test_halves_have_disjoint_bearings_and_healthy_samples():
    sources = RigSignals([np.arange(10.0)], [["a"], ["b"], ["c"]])
    first, second = sources.select_half(0), sources.select_half(1)
    assert (first.damaged, second.damaged) == ([["a"], ["c"]], [["b"]])
    assert first.healthy[0].max() < second.healthy[0].min()


def test_sets_outperform_single_recordings(tmp_path, monkeypatch):
    monkeypatch.setattr("trainer.evaluate.semi_simulated_assets.SAMPLE_COUNT", 512)
    monkeypatch.setattr("trainer.tll.cause_model.SETS_PER_CAUSE", 150)
    rng = np.random.default_rng(0)
    healthy = rng.normal(size=20_000)
    rig = RigSignals([healthy], [[healthy + 4 * np.sin(np.arange(20_000))]])
    assets = [sample_asset(rng, [rig], NOTES) for _ in range(70)]
    training_assets, test_assets = assets[:50], assets[50:]
    note_labels = [asset.note.split() for asset in training_assets]
    readings = [
        NoteClassification("", "", 0, Group(group), Phase(phase), 1, "")
        for group, phase in note_labels
    ]
    episodes = build_episodes(training_assets, readings, np.ones(len(DAYS), bool))
    with_sets, without_sets = (
        score_held_out_assets(tmp_path, episodes, test_assets, size, 0) for size in (50, 1)
    )
    assert with_sets["f1"] > without_sets["f1"] + 0.2
    assert score_by_time(tmp_path, training_assets, readings, 0)["f1"] > 0.7
