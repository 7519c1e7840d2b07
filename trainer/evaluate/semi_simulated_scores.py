"""Scores the cause model on the semi-simulated mill, from the notes' text to the ONNX file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics import f1_score

from edge_agent.assets.machine.detectors.cause import CAUSES, predict_cause
from edge_agent.assets.machine.features.tll_features import SET_SIZE, summarise_set
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Flags, Floats
from edge_agent.models.bundle import Bundle
from trainer.evaluate.semi_simulated_assets import DAYS, Asset
from trainer.tll.cause_model import (
    FOLD_COUNT,
    LabelledInterval,
    add_cause_model,
    fit_svm,
    group_labelled_intervals,
)
from trainer.tll.labels import Note, Recording, label_recordings, mark_unannotated
from trainer.tll.taxonomy import NoteClassification

BEFORE_NOTE = (DAYS > -5) & (DAYS < 0)
LAST_DAY = (DAYS > -1) & (DAYS < 0)
HEALTHY_PERIOD = DAYS < -15
LAST_HEALTHY_DAY = HEALTHY_PERIOD & (DAYS > -16)
TEST_SET_COUNT = 200
Scores = dict[str, float]


def score_mill(
    training_assets: Sequence[Asset],
    readings: Sequence[NoteClassification],
    test_assets: Sequence[Asset],
    seed: int,
) -> dict[str, Scores]:
    episodes = build_episodes(training_assets, readings, np.ones(len(DAYS), bool))
    with TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        return {
            "unseen assets": score_held_out_assets(
                directory, episodes, test_assets, SET_SIZE, seed
            ),
            "by time": score_by_time(directory, training_assets, readings, seed),
            "unseen, no sets": score_held_out_assets(directory, episodes, test_assets, 1, seed),
            "by time, one class per cluster": score_clusters(training_assets, readings, seed),
        }


def build_episodes(
    assets: Sequence[Asset], readings: Sequence[NoteClassification], mask: Flags
) -> list[LabelledInterval]:
    """Label the recordings that `mask` selects from the assets' notes, and group them by note."""
    notes = [Note(str(index), str(index), 0.0) for index in range(len(assets))]
    recordings = [
        Recording(note.asset, time_s, "vibration")
        for note in notes
        for time_s in Asset.time_s[mask]
    ]
    features = np.concatenate([asset.features[mask] for asset in assets])
    labels, unannotated_flags = (
        label_recordings(notes, readings, recordings),
        mark_unannotated(notes, recordings),
    )
    return group_labelled_intervals(
        (recording.asset, label.note_id, label.label, row[None])
        if label
        else (recording.asset, "", NORMAL if healthy else None, row[None])
        for recording, label, healthy, row in zip(
            recordings, labels, unannotated_flags, features, strict=True
        )
    )


def score_held_out_assets(
    directory: Path,
    episodes: Sequence[LabelledInterval],
    test_assets: Sequence[Asset],
    set_size: int,
    seed: int,
) -> Scores:
    """Classify each asset's 50 recordings before its note, as one set or individually."""
    bundle = add_cause_model(Bundle.load_starter("vibration"), directory, episodes, seed, set_size)
    sets = [
        (cause, features)
        for asset in test_assets
        for cause, period in ((asset.cause, BEFORE_NOTE), (NORMAL, HEALTHY_PERIOD))
        for features in np.split(asset.features[period], SET_SIZE // set_size)
    ]
    return _score_sets(bundle, sets)


def score_by_time(
    directory: Path, assets: Sequence[Asset], readings: Sequence[NoteClassification], seed: int
) -> Scores:
    """Score the paper's split: train on four days, test on the last, with mixed-asset sets."""
    test_mask = LAST_DAY | LAST_HEALTHY_DAY
    training_episodes = build_episodes(
        assets, readings, (BEFORE_NOTE | HEALTHY_PERIOD) & ~test_mask
    )
    pools = [
        pool
        for fold in range(FOLD_COUNT)
        for pool in _aggregate_by_cause(training_episodes[fold::FOLD_COUNT])
    ]
    bundle = add_cause_model(Bundle.load_starter("vibration"), directory, pools, seed)
    rng = np.random.default_rng(seed)
    test_pools = _aggregate_by_cause(build_episodes(assets, readings, test_mask)) * TEST_SET_COUNT
    return _score_sets(
        bundle, [(pool.cause, rng.choice(pool.features, SET_SIZE)) for pool in test_pools]
    )


def score_clusters(
    assets: Sequence[Asset], readings: Sequence[NoteClassification], seed: int
) -> Scores:
    """Score the paper's Figure 9: the classes are the notes' clusters, before any merging."""
    rng = np.random.default_rng(seed)
    members = defaultdict(list)
    for asset, reading in zip(assets, readings, strict=True):
        members[reading.cluster].append(asset.features)

    def sample_sets(mask: Flags) -> Floats:
        pools = [np.concatenate([rows[mask] for rows in group]) for group in members.values()]
        sets = (rng.choice(pool, SET_SIZE) for pool in pools for _ in range(TEST_SET_COUNT))
        return np.array([summarise_set(features) for features in sets])

    classes = np.repeat(list(members), TEST_SET_COUNT)
    folds = np.arange(len(classes)) % FOLD_COUNT
    svm = fit_svm(sample_sets(BEFORE_NOTE & ~LAST_DAY), classes, folds)
    f1 = f1_score(classes, svm.predict(sample_sets(LAST_DAY)), average="macro")
    return {"f1": float(f1), "class_count": len(members)}


def _aggregate_by_cause(episodes: Sequence[LabelledInterval]) -> list[LabelledInterval]:
    rows = {
        cause: [episode.features for episode in episodes if episode.cause == cause]
        for cause in CAUSES
    }
    return [
        LabelledInterval(cause, np.concatenate(cause_rows))
        for cause, cause_rows in rows.items()
        if cause_rows
    ]


def _score_sets(bundle: Bundle, sets: Sequence[tuple[str, Floats]]) -> Scores:
    """Return macro F1 over the faulty sets ("healthy" is a false negative), and error rates."""
    expected = np.array([cause for cause, _ in sets])
    predicted = np.array([predict_cause(bundle, features)[0] for _, features in sets])
    faulty = expected != NORMAL
    f1 = f1_score(expected[faulty], predicted[faulty], labels=list(CAUSES[1:]), average="macro")
    return {
        "f1": float(f1),
        "wrong_cause": float(np.mean(((predicted != expected) & (predicted != NORMAL))[faulty])),
        "called_healthy": float(np.mean(predicted[faulty] == NORMAL)),
        "healthy_called_faulty": float(np.mean(predicted[~faulty] != NORMAL)),
    }
