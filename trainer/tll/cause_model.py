"""Trains the paper's RBF SVM on balanced sets of recordings, and adds it to a bundle."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from skl2onnx import to_onnx
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from edge_agent.assets.machine.detectors.cause import CAUSES, MIN_CAPTURES, MODEL
from edge_agent.assets.machine.features import tll_features
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Floats
from edge_agent.files import read_table
from edge_agent.models.bundle import Bundle, write_bundle
from trainer.manifest import read_manifest
from trainer.workers import map_in_workers

# The paper samples 100,000 sets, but sets sampled from the same recordings are mostly redundant.
SETS_PER_CAUSE = 600
FOLD_COUNT = 3
SVM_C = 1.0
SVM_GAMMA = 0.3  # divided by the number of input features, which are standardised


@dataclass(frozen=True, slots=True, eq=False)
class LabelledInterval:
    """The recordings of one asset that have the same note (or none) and the same label.

    `features` has one row per channel of each recording.
    """

    cause: str
    features: Floats


def group_labelled_intervals(
    recordings: Iterable[tuple[str, str, str | None, Floats]],
) -> list[LabelledInterval]:
    """Group (asset, note id, label, capture features) tuples by asset, note id and label.

    Pass an unannotated recording with the note id "" and the label normal. Recordings whose label
    is None or not in CAUSES are skipped.
    """
    features_by_key = defaultdict(list)
    for asset, note_id, label, features in recordings:
        if label in CAUSES and len(features):
            features_by_key[asset, note_id, label].append(features)
    return [LabelledInterval(key[2], np.concatenate(rows)) for key, rows in features_by_key.items()]


def load_labelled_intervals(path: Path) -> list[LabelledInterval]:
    """Load the vibration recordings of a manifest written by the `label` command."""
    table = read_table(path)
    if not {"note_id", "unannotated"} <= set(table.columns):
        raise PlantwatchError(
            f"{path} needs the columns note_id and unannotated: create it with `label`"
        )
    rows = zip(read_manifest(path), table["note_id"], table["unannotated"], strict=True)
    captures, keys = [], []
    for example, note_id, unannotated_flag in rows:
        label = example.label or (NORMAL if unannotated_flag == "yes" else None)
        if isinstance(example.recording, Capture) and label in CAUSES:
            captures.append(example.recording)
            keys.append((example.group, note_id or "", label))
    all_features = map_in_workers(
        tll_features.extract_capture_features, captures, may_be_short=True
    )
    return group_labelled_intervals(
        (*key, features) for key, features in zip(keys, all_features, strict=True)
    )


def sample_balanced_sets(
    rng: np.random.Generator, intervals: Sequence[LabelledInterval], set_size: int
) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """Return the features, cause indices and fold indices of SETS_PER_CAUSE sets per cause.

    All sets of an interval are in the same fold. The paper mixes a class's assets in each set,
    but the agent classifies one asset at a time. Here each set is therefore sampled from one
    interval, with a size between the agent's MIN_CAPTURES and `set_size`.
    """
    inputs, cause_indices, fold_indices = [], [], []
    for cause_index, cause in enumerate(CAUSES):
        candidates = [interval.features for interval in intervals if interval.cause == cause]
        candidates = [candidates[index] for index in rng.permutation(len(candidates))]
        for set_index in range(SETS_PER_CAUSE):
            interval_index = set_index % len(candidates)
            size = rng.integers(min(MIN_CAPTURES, set_size), set_size + 1)
            inputs.append(tll_features.summarise_set(rng.choice(candidates[interval_index], size)))
            cause_indices.append(cause_index)
            fold_indices.append(interval_index % FOLD_COUNT)
    return np.array(inputs, np.float32), np.array(cause_indices), np.array(fold_indices)


def fit_svm(
    inputs: Floats, cause_indices: NDArray[np.intp], fold_indices: NDArray[np.intp]
) -> Pipeline:
    svm = SVC(C=SVM_C, gamma=SVM_GAMMA / inputs.shape[1])
    # Calibrate on held-out intervals: calibration on the training sets would be overconfident.
    calibrated = CalibratedClassifierCV(svm, cv=PredefinedSplit(fold_indices), ensemble=False)
    return make_pipeline(StandardScaler(), calibrated).fit(inputs, cause_indices)


def add_cause_model(
    base: Bundle,
    output_directory: Path,
    intervals: Sequence[LabelledInterval],
    seed: int = 0,
    set_size: int = tll_features.SET_SIZE,
) -> Bundle:
    """Train a cause model on `intervals`, and write it with `base` to `output_directory`.

    `output_directory` may be the directory of `base`.
    """
    if base.manifest.kind != "vibration":
        raise PlantwatchError(
            f"{base.directory} is a {base.manifest.kind} bundle, not a vibration one"
        )
    counts = Counter(interval.cause for interval in intervals)
    if any(counts[cause] < FOLD_COUNT for cause in CAUSES):
        raise PlantwatchError(
            f"the cause model needs recordings for {FOLD_COUNT} bearing notes, "
            f"{FOLD_COUNT} sensor notes and {FOLD_COUNT} healthy periods, "
            f"and there are {counts['bearing']}, {counts['sensor']} and {counts[NORMAL]}"
        )
    rng = np.random.default_rng(seed)
    inputs, cause_indices, fold_indices = sample_balanced_sets(rng, intervals, set_size)
    pipeline = fit_svm(inputs, cause_indices, fold_indices)
    # The converter reads attributes of SVC that scikit-learn has deprecated.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        graph = to_onnx(pipeline, inputs[:1], options={"zipmap": False})
    manifest = replace(
        base.manifest,
        preprocessing=base.manifest.preprocessing | {MODEL: tll_features.VERSION},
        training=base.manifest.training | {MODEL: {"episodes": dict(counts), "seed": seed}},
    )
    return write_bundle(
        output_directory, manifest, base.models | {MODEL: graph.SerializeToString()}
    )
