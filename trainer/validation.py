"""Grouped cross-validation: a model is scored only on held-out loops or bearings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Bundle
from trainer.datasets.training_set import Example, list_classes
from trainer.evaluate.confusion import ConfusionMatrix

FOLD_COUNT = 3

TrainFunction = Callable[[Sequence[Example], Path, str], Bundle]


def build_grouped_folds(examples: Sequence[Example]) -> list[set[str]]:
    """Return the groups to hold out in each fold.

    Every class is distributed over the folds and remains in every fold's training data, so the
    only group of a class is never held out.
    """
    labels_by_group: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        if example.label is not None:
            labels_by_group[example.group].add(example.label)
    group_counts = Counter(label for labels in labels_by_group.values() for label in labels)
    folds: list[set[str]] = [set() for _ in range(FOLD_COUNT)]
    held_out_counts: list[Counter[str]] = [Counter() for _ in range(FOLD_COUNT)]
    for group, labels in sorted(
        labels_by_group.items(), key=lambda pair: (sorted(pair[1]), pair[0])
    ):
        candidates = [
            (sum(held_out_counts[fold][label] for label in labels), len(folds[fold]), fold)
            for fold in range(FOLD_COUNT)
            if all(held_out_counts[fold][label] + 1 < group_counts[label] for label in labels)
        ]
        if candidates:
            fold = min(candidates)[-1]
            folds[fold].add(group)
            held_out_counts[fold].update(labels)
    return [fold for fold in folds if fold]


def cross_validate(examples: Sequence[Example], train: TrainFunction) -> dict[str, Any]:
    """Return the scores of the models that `train` fits for each fold, or a `reason` if none."""
    folds = build_grouped_folds(examples)
    if not folds:
        return {
            "reason": "every labelled group (or file, without a group column) is the only one of "
            "some class, so none can be held out, and a score on segments of the training "
            "recordings would be optimistic. Label a second loop or bearing of each class."
        }
    confusion = ConfusionMatrix()
    for number, fold in enumerate(folds, 1):
        training_examples = [example for example in examples if example.group not in fold]
        with TemporaryDirectory() as directory:
            try:
                bundle = train(
                    training_examples, Path(directory), f"validation {number}/{len(folds)}"
                )
            except PlantwatchError as error:
                return {"reason": f"training fails without the groups of fold {number}: {error}"}
            confusion.add(bundle, [example for example in examples if example.group in fold])
    unscored = [label for label in list_classes(examples) if label not in confusion.counts]
    return confusion.to_json() | {"folds": len(folds), "unscored_classes": unscored}
