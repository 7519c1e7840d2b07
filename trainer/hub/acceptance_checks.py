"""The three checks that a model must pass, on held-out data, to become a candidate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, islice
from statistics import fmean
from typing import cast

import numpy as np

from edge_agent.assets.loop.simulator.loops import (
    CONFOUNDING_CONDITIONS,
    convert_to_records,
    simulate_loops,
)
from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.detectors.cause import MIN_CAPTURES, CauseHistory
from edge_agent.assets.machine.features.envelope_combs import DEFECTS
from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.core.faults import BEARING, SENSOR, STICTION
from edge_agent.core.finding import NORMAL, Verdict
from edge_agent.core.signals import Capture
from edge_agent.offline.records import RecordEvaluator
from trainer.datasets.loops import SEVERE_STICTION, simulate_severe_stiction
from trainer.datasets.training_set import Example

# An error rate is the fraction of an asset's windows that a model misclassifies.
MIN_ERROR_REDUCTION = 0.1  # decrease in error rate, summed over the annotated assets
REGRESSION_THRESHOLD = 0.25  # an error rate increase of at least this is a regression
MAX_SIMULATED_ERROR_INCREASE = 0.05  # tolerated error rate increase on a simulated fault
MAX_REGRESSED_FRACTION = 0.02  # of unlabelled held-out assets; no labelled one may regress
MAX_STORED_ROWS = 50
MAX_LISTED_ASSETS = 5
# Distinct from the simulation seeds of training (0) and of the starters (single integers).
SEED = (1, 2, 3)
SIMULATED_LOOPS, SIMULATED_MACHINES = 200, 60  # per fault, and for the healthy class
RETEST_FACTOR = 5  # sample size multiplier for a borderline result
UNLABELLED_FAULTY, UNLABELLED_HEALTHY = "no note, alarming now", "no note, quiet now"
NEGATIVE_LABELS = (NORMAL, SENSOR)  # labels that imply no valve or bearing fault


@dataclass(frozen=True, slots=True)
class ErrorRateComparison:
    """Both models' error rates for one asset and label. The field names are stored JSON keys."""

    name: str
    truth: str
    labelled: bool
    windows: int
    current: float
    candidate: float

    @property
    def error_increase(self) -> float:
        return self.candidate - self.current


@dataclass(frozen=True, slots=True)
class AcceptanceCheck:
    """The result of one check. The field names are stored JSON keys."""

    name: str
    title: str
    passed: bool
    summary: str
    rows: list[ErrorRateComparison]


def compare_error_rates(
    examples: Iterable[Example], current: RecordEvaluator, candidate: RecordEvaluator
) -> list[ErrorRateComparison]:
    """Return the error rates of `current` and `candidate` for each asset and label.

    For unlabelled examples, the majority verdict of `current` is the ground truth.
    """
    verdicts: dict[tuple[str, str | None], list[tuple[Verdict, Verdict]]] = {}
    groups: dict[tuple[str, str | None, str], list[Example]] = {}
    for example in examples:
        groups.setdefault((example.name, example.label, example.group), []).append(example)
    for (name, label, _), group_examples in groups.items():
        current_verdicts = _compute_verdicts(group_examples, current)
        candidate_verdicts = (
            current_verdicts
            if candidate is current
            else _compute_verdicts(group_examples, candidate)
        )
        evaluated_pairs = [
            pair
            for pair in zip(current_verdicts, candidate_verdicts, strict=True)
            if set(pair) != {Verdict.UNKNOWN}
        ]
        verdicts.setdefault((name, label), []).extend(evaluated_pairs)
    rows = []
    for (name, label), pairs in verdicts.items():
        if pairs:
            alarms = np.array([[verdict is Verdict.FAULT for verdict in pair] for pair in pairs])
            is_faulty = label not in NEGATIVE_LABELS if label else bool(alarms[:, 0].mean() >= 0.5)
            truth = label or (UNLABELLED_FAULTY if is_faulty else UNLABELLED_HEALTHY)
            error_rates = (alarms != is_faulty).mean(axis=0).round(4).tolist()
            rows.append(
                ErrorRateComparison(name, truth, label is not None, len(pairs), *error_rates)
            )
    return rows


def check_holdout_improvement(rows: Sequence[ErrorRateComparison]) -> AcceptanceCheck:
    """Require a lower total error, and no regression, on annotated assets' later recordings."""
    regressions = [row for row in rows if row.error_increase >= REGRESSION_THRESHOLD]
    error_reduction = -sum(row.error_increase for row in rows)
    summary = _format_error_rates(rows, "current model") + _format_regressions(regressions)
    title = "Better on later recordings of the annotated assets"
    return _build_check(
        "later", title, error_reduction >= MIN_ERROR_REDUCTION and not regressions, summary, rows
    )


def check_no_regression(rows: Sequence[ErrorRateComparison]) -> AcceptanceCheck:
    """Require that no labelled and few unlabelled held-out assets regress."""
    title = "No worse on held-out assets"
    if not rows:
        summary = "there is no other asset of this kind to test on: monitor at least two"
        return _build_check("held_out", title, False, summary, rows)
    regressions = [row for row in rows if row.error_increase >= REGRESSION_THRESHOLD]
    max_regression_count = MAX_REGRESSED_FRACTION * sum(not row.labelled for row in rows)
    passed = len(regressions) <= max_regression_count and not any(
        row.labelled for row in regressions
    )
    summary = _format_error_rates(rows, "current model") + _format_regressions(regressions)
    if not all(row.labelled for row in regressions):
        summary += ". If the candidate is correct, add a note with that verdict and retrain"
    return _build_check("held_out", title, passed, summary, rows)


def check_starter_retention(
    starter: RecordEvaluator, candidate: RecordEvaluator
) -> AcceptanceCheck:
    """Require that `candidate` is about as accurate as `starter` on simulated data."""
    is_loop_model = starter.asset_type.primary_fault == STICTION
    simulate, count = (
        (_simulate_loop_examples, SIMULATED_LOOPS)
        if is_loop_model
        else (_simulate_machine_examples, SIMULATED_MACHINES)
    )
    rng, rows = np.random.default_rng(SEED), []
    # Severe stiction is a separate class, because a model can miss every severe case with little
    # change in its mean error over all stiction.
    for label in (NORMAL, STICTION, SEVERE_STICTION) if is_loop_model else (NORMAL, *DEFECTS):
        (row,) = compare_error_rates(simulate(rng, label, count), starter, candidate)
        # A small sample is noisy near the threshold, so repeat with a larger one.
        if row.error_increase > MAX_SIMULATED_ERROR_INCREASE / 2:
            (row,) = compare_error_rates(
                simulate(rng, label, RETEST_FACTOR * count), starter, candidate
            )
        rows.append(row)
    regressions = [row for row in rows if row.error_increase > MAX_SIMULATED_ERROR_INCREASE]
    title = "Still finds the starter model's faults (simulated)"
    return _build_check(
        "starter",
        title,
        not regressions,
        _format_error_rates(rows, "starter") + _format_regressions(regressions),
        rows,
    )


def _compute_verdicts(examples: Sequence[Example], evaluator: RecordEvaluator) -> list[Verdict]:
    """Return the primary fault's verdict for each window of `examples`.

    Baseline and sensor checks are excluded, because they do not depend on the model.
    """
    if evaluator.asset_type.primary_fault == BEARING:
        return _compute_bearing_verdicts(examples, evaluator)
    return [
        findings[evaluator.asset_type.primary_fault].verdict
        for example in examples
        for findings in evaluator.evaluate_record(example.recording)
    ]


def _compute_bearing_verdicts(
    examples: Sequence[Example], evaluator: RecordEvaluator
) -> list[Verdict]:
    """Evaluate each segment as a live capture, then apply the bundle's cause model."""
    windows = [
        WaveformWindow(segment, example.orders)
        for example in examples
        for segment in split_capture(cast(Capture, example.recording))
    ]
    segments = [window.capture for window in windows]
    results = list(zip(segments, evaluator.evaluate_windows(windows), strict=True))
    if any(findings[BEARING].verdict is Verdict.FAULT for _, findings in results):
        # The cause model needs MIN_CAPTURES earlier captures. Fill its history with the test
        # captures, because the real earlier ones are training data.
        attribute_cause = partial(CauseHistory().attribute_cause, evaluator.chain.bundle)
        for segment, findings in islice(cycle(results), MIN_CAPTURES):
            attribute_cause(segment, findings)
        return [
            attribute_cause(segment, findings)[BEARING].verdict for segment, findings in results
        ]
    return [findings[BEARING].verdict for _, findings in results]


def _simulate_loop_examples(rng: np.random.Generator, label: str, count: int) -> Iterator[Example]:
    if label == SEVERE_STICTION:
        yield from simulate_severe_stiction(rng, count)
        return
    conditions = (NORMAL, *CONFOUNDING_CONDITIONS) if label == NORMAL else (label,)
    for condition in conditions:
        loops = simulate_loops(rng, condition, count // len(conditions), sample_count=800)
        yield from (
            Example(label, record, label, label) for record in convert_to_records(rng, loops)
        )


def _simulate_machine_examples(
    rng: np.random.Generator, label: str, count: int
) -> Iterator[Example]:
    for index in range(count):
        machine = draw_machine(rng)
        capture = simulate_machine(rng, label, machine, damage=rng.uniform(1, 4))
        yield Example(label, capture, label, str(index), machine.orders)


def _format_error_rates(rows: Sequence[ErrorRateComparison], baseline_name: str) -> str:
    baseline_error, candidate_error = (
        fmean(row.current for row in rows),
        fmean(row.candidate for row in rows),
    )
    return (
        f"wrong on {candidate_error:.1%} of windows, "
        f"against {baseline_error:.1%} for the {baseline_name}"
    )


def _format_regressions(regressions: Sequence[ErrorRateComparison]) -> str:
    names = ", ".join(row.name for row in regressions[:MAX_LISTED_ASSETS])
    suffix = (
        f" and {len(regressions) - MAX_LISTED_ASSETS} more"
        if len(regressions) > MAX_LISTED_ASSETS
        else ""
    )
    return f"; worse on {names}{suffix}" if regressions else ""


def _build_check(
    name: str, title: str, passed: bool, summary: str, rows: Sequence[ErrorRateComparison]
) -> AcceptanceCheck:
    top_rows = sorted(
        rows, key=lambda row: (row.error_increase < REGRESSION_THRESHOLD, -abs(row.error_increase))
    )[:MAX_STORED_ROWS]
    return AcceptanceCheck(name, title, passed, summary, top_rows)
