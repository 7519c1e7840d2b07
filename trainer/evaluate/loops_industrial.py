"""Scores loop models on the industrial loops of the International Stiction Data Base."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

import numpy as np

from edge_agent.assets.loop.simulator.gateway import apply_deadband
from edge_agent.core.faults import SENSOR, STICTION
from edge_agent.core.finding import NORMAL, Verdict
from edge_agent.core.signals import LoopRecord
from edge_agent.files import read_table
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator, aggregate_by_fault
from trainer.datasets.training_set import Example
from trainer.evaluate.confusion import ConfusionMatrix
from trainer.evaluate.loops_curve_fit import has_stiction
from trainer.manifest import read_manifest
from trainer.training import TrainingConfig, train
from trainer.validation import build_grouped_folds

DEADBAND_FRACTION = 0.1

Scores = dict[str, float]


@dataclass(frozen=True, slots=True)
class IndustrialLoops:
    benchmark: list[Example]
    development: list[Example]  # the development loops, and any without a label
    level_loop_names: set[str]  # integrating loops

    @classmethod
    def read(cls, data: Path) -> "IndustrialLoops":
        manifest = data / "loops" / "recordings.csv"
        rows = list(zip(read_manifest(manifest), read_table(manifest).to_dicts(), strict=True))
        return cls(
            [example for example, row in rows if row["in_26_benchmark"] == "1"],
            [example for example, row in rows if row["in_26_benchmark"] != "1"],
            {example.name for example, row in rows if row["loop_type"] == "level"},
        )


def score_model(bundle: Bundle, examples: Sequence[Example]) -> Scores:
    """Count correct whole-record verdicts (unknown is incorrect) and alarms from the live vote."""
    evaluator = RecordEvaluator.from_bundle(bundle)
    sticky, healthy = _select_records(examples, STICTION), _select_records(examples, NORMAL)
    verdicts, alarms, scores = zip(
        *(_evaluate_record(record, evaluator) for record in sticky + healthy), strict=True
    )
    deadband_alarms = [
        _evaluate_record(_apply_deadband(record), evaluator)[1] for record in healthy
    ]
    labels = [STICTION] * len(sticky) + [NORMAL] * len(healthy)
    correct_count = sum(verdict == label for verdict, label in zip(verdicts, labels, strict=True))
    return {
        f"right, of {len(labels)}": correct_count,
        **_compute_auroc(scores[: len(sticky)], scores[len(sticky) :]),
        f"sticky loops that alarm, of {len(sticky)}": sum(
            STICTION in faults for faults in alarms[: len(sticky)]
        ),
        f"other loops that ever alarm, of {len(healthy)}": sum(map(bool, alarms[len(sticky) :])),
        "the same through a deadband": sum(map(bool, deadband_alarms)),
        "loops with a sensor alarm": sum(SENSOR in faults for faults in alarms),
    }


def score_trained(base: Bundle, seed: int, loops: IndustrialLoops, *, benchmark: bool) -> Scores:
    """Train on the development loops and score the benchmark, or else cross-validate on them."""
    folds = (
        [{example.group for example in loops.benchmark}]
        if benchmark
        else build_grouped_folds(loops.development)
    )
    confusion = ConfusionMatrix()
    for fold in folds:
        training_examples = [example for example in loops.development if example.group not in fold]
        test_examples = [
            example for example in loops.benchmark + loops.development if example.group in fold
        ]
        with TemporaryDirectory() as directory:
            config = TrainingConfig(validation=False)
            bundle = train(
                training_examples,
                Path(directory),
                seed=seed,
                config=config,
                base=base,
                progress=False,
            )
            confusion.add(bundle, test_examples)
    return {
        f"right after training on other loops, of {confusion.total_count}": confusion.correct_count
    }


def score_curve_fitting(examples: Sequence[Example], level_loop_names: set[str]) -> Scores:
    is_correct = [
        has_stiction(
            cast(LoopRecord, example.recording), integrating=example.name in level_loop_names
        )
        == (example.label == STICTION)
        for example in examples
        if example.label is not None
    ]
    return {f"right by curve fitting, of {len(is_correct)}": sum(is_correct)}


def _compute_auroc(sticky_scores: Sequence[float], other_scores: Sequence[float]) -> Scores:
    """The probability that a sticky loop outscores another, if there are loops of both kinds."""
    signs = np.sign(np.subtract.outer(sticky_scores, other_scores))
    return {"AUROC": round(float(signs.mean() + 1) / 2, 3)} if signs.size else {}


def _select_records(examples: Sequence[Example], label: str) -> list[LoopRecord]:
    return [cast(LoopRecord, example.recording) for example in examples if example.label == label]


def _evaluate_record(record: LoopRecord, evaluator: RecordEvaluator) -> tuple[str, set[str], float]:
    """Return the diagnosis, the faults that the live vote would raise, and the stiction score."""
    findings = evaluator.evaluate_record(record)
    votes = (vote for window in evaluator.simulate_votes(findings) for vote in window.values())
    return (
        evaluator.select_main_finding(findings).diagnosis,
        {vote.fault for vote in votes if vote.verdict is Verdict.FAULT},
        aggregate_by_fault(findings)[STICTION].score,
    )


def _apply_deadband(record: LoopRecord) -> LoopRecord:
    """Apply a deadband. Held values are repeated, so the agent cannot identify them as held."""
    tags = {
        role: values for role in ("op", "pv", "sp") if (values := getattr(record, role)) is not None
    }
    signals = np.array(list(tags.values()))
    bands = DEADBAND_FRACTION * (np.nanmax(signals, axis=1) - np.nanmin(signals, axis=1))
    return replace(record, **dict(zip(tags, apply_deadband(signals, bands), strict=True)))
