"""Diagnoses recordings as `plantwatch diagnose` does, and builds a confusion matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import Any

from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Finding, Verdict
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from trainer.datasets.training_set import Example
from trainer.workers import map_in_workers


def diagnose(bundle: Bundle, example: Example) -> Finding:
    if example.kind != bundle.manifest.kind:
        raise PlantwatchError(
            f"{example.name} is a {example.kind} recording, "
            f"and {bundle.directory} is a {bundle.manifest.kind} model"
        )
    evaluator = RecordEvaluator.from_bundle(bundle)
    window_findings = evaluator.evaluate_record(example.recording, RecordOptions(example.orders))
    return evaluator.select_main_finding(window_findings)


@dataclass(frozen=True, slots=True)
class ConfusionMatrix:
    """Prediction counts for each label. An unknown verdict counts as an incorrect prediction."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)

    def add(self, bundle: Bundle, examples: Sequence[Example]) -> "ConfusionMatrix":
        """Diagnose and count the labelled `examples`."""
        labelled = [example for example in examples if example.label is not None]
        findings = map_in_workers(partial(diagnose, bundle), labelled, may_be_short=True)
        for example, finding in zip(labelled, findings, strict=True):
            prediction = finding.diagnosis
            if finding.verdict is Verdict.UNKNOWN:
                prediction = "(unknown)"
            elif finding.verdict is Verdict.FAULT and example.label == finding.fault:
                # A label such as "bearing" does not specify the defect.
                prediction = finding.fault
            self.counts.setdefault(str(example.label), Counter())[prediction] += 1
        return self

    @property
    def correct_count(self) -> int:
        return sum(predictions[label] for label, predictions in self.counts.items())

    @property
    def total_count(self) -> int:
        return sum(predictions.total() for predictions in self.counts.values())

    def to_json(self) -> dict[str, Any]:
        recalls = [
            predictions[label] / predictions.total() for label, predictions in self.counts.items()
        ]
        return {
            "recordings": self.total_count,
            "right": self.correct_count,
            "balanced_accuracy": round(fmean(recalls), 4),
            "confusion": {
                label: dict(predictions) for label, predictions in sorted(self.counts.items())
            },
        }


def format_confusion_matrix(scores: dict[str, Any]) -> str:
    """Format the output of `ConfusionMatrix.to_json` as a summary line and a table."""
    counts = scores["confusion"]
    extra_columns = {
        prediction for predictions in counts.values() for prediction in predictions
    } - set(counts)
    columns = [*counts, *sorted(extra_columns)]
    rows = [["label \\ diagnosis", *columns]]
    rows += [
        [label, *(str(row.get(column, 0)) for column in columns)] for label, row in counts.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    summary = (
        f"{scores['right']} of {scores['recordings']} recordings right, "
        f"balanced accuracy {scores['balanced_accuracy']:.3f}"
    )
    return "\n".join([summary, "Confusion matrix:", *table])
