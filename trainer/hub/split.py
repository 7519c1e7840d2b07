"""Splits recordings into a training set and the test sets of the acceptance checks."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from edge_agent.offline.records import RecordEvaluator
from trainer.datasets.training_set import Example
from trainer.hub.acceptance_checks import (
    REGRESSION_THRESHOLD,
    UNLABELLED_FAULTY,
    compare_error_rates,
)
from trainer.hub.recordings import RecordingMetadata, RecordingStore
from trainer.hub.temporal_split import split_by_time

# These limits bound a run's time and memory, regardless of the store's size.
MAX_LABELLED_RECORDINGS = {"loop": 20_000, "vibration": 4_000}
MIN_RECORDINGS_PER_LABEL = 6
MAX_UNLABELLED_ASSETS = 400
DEFAULT_RECORDINGS_PER_GROUP = 6
HELD_OUT_ANNOTATED_FRACTION = 1 / 4


@dataclass(slots=True)
class DatasetSplit:
    training: list[Example] = field(default_factory=list)
    # Later labelled recordings of the assets in `training`.
    temporal_holdout: list[Example] = field(default_factory=list)
    held_out: list[Example] = field(default_factory=list)  # assets that are not in `training`
    note_numbers: set[int] = field(default_factory=set)
    # The recordings of the assets in `training`. A loop's are merged into fewer examples.
    labelled_count: int = 0
    unlabelled_count: int = 0


def split_dataset(
    recordings: RecordingStore, entries: Sequence[RecordingMetadata], starter: RecordEvaluator
) -> DatasetSplit:
    """Hold out every second unlabelled asset, and up to a quarter of the annotated assets.

    Only annotated assets that `starter` classifies correctly are held out, because training needs
    the misclassified ones. An unlabelled asset that `starter` classifies as faulty is always held
    out, so that the checks detect a model that suppresses its alarm.
    """
    by_asset: dict[str, list[RecordingMetadata]] = {}
    for entry in entries:
        by_asset.setdefault(entry.asset, []).append(entry)
    assets = sorted(by_asset, key=lambda asset: hashlib.sha256(asset.encode()).digest())
    annotated = [asset for asset in assets if any(entry.label for entry in by_asset[asset])]
    unlabelled = [asset for asset in assets if not any(entry.label for entry in by_asset[asset])]
    label_count = len({(entry.asset, entry.label) for entry in entries if entry.label})
    max_per_label = max(
        MIN_RECORDINGS_PER_LABEL,
        MAX_LABELLED_RECORDINGS[starter.asset_type.model_kind] // label_count,
    )
    remaining_holdout_count = min(
        math.ceil(HELD_OUT_ANNOTATED_FRACTION * len(annotated)), len(annotated) - 1
    )
    result = DatasetSplit()
    for asset in annotated:
        loaded = recordings.load(_sample_recordings(by_asset[asset], max_per_label))
        earlier, later = split_by_time(loaded) if loaded else ([], [])
        labelled = [example for example in earlier + later if example.label]
        rows = compare_error_rates(labelled, starter, starter) if remaining_holdout_count else []
        if rows and all(row.current < REGRESSION_THRESHOLD for row in rows):
            result.held_out += labelled
            remaining_holdout_count -= 1
        else:
            result.training += earlier
            result.temporal_holdout += [example for example in later if example.label]
            result.note_numbers |= {entry.note for entry, _ in loaded if entry.note}
            result.labelled_count += sum(bool(entry.label) for entry, _ in loaded)
            result.unlabelled_count += sum(not entry.label for entry, _ in loaded)
    for index, asset in enumerate(unlabelled[:MAX_UNLABELLED_ASSETS]):
        loaded = recordings.load(_sample_recordings(by_asset[asset], max_per_label))
        earlier, later = split_by_time(loaded) if loaded else ([], [])
        examples = earlier + later
        use_for_training = index % 2 and all(
            row.truth != UNLABELLED_FAULTY
            for row in compare_error_rates(examples, starter, starter)
        )
        (result.training if use_for_training else result.held_out).extend(examples)
        result.unlabelled_count += len(loaded) if use_for_training else 0
    return result


def _sample_recordings(
    entries: Sequence[RecordingMetadata], max_per_label: int
) -> list[RecordingMetadata]:
    """Select evenly spaced recordings per label, measurement point and evidence flag."""
    groups: dict[tuple[str | None, str, bool], list[RecordingMetadata]] = {}
    for entry in entries:
        groups.setdefault((entry.label, entry.point, entry.evidence), []).append(entry)
    point_count = len({entry.point for entry in entries})
    selected = []
    for (label, _, evidence), group in groups.items():
        count = (
            max(MIN_RECORDINGS_PER_LABEL, max_per_label // point_count)
            if label and not evidence
            else DEFAULT_RECORDINGS_PER_GROUP
        )
        indices = np.linspace(0, len(group) - 1, min(count, len(group)))
        selected += [group[round(index)] for index in indices]
    return selected
