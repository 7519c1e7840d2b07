"""Scores a detector on single public records, none of which is in its training data."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from statistics import fmean

import numpy as np
from scipy.signal import resample_poly
from sklearn.metrics import roc_auc_score

from edge_agent.assets.machine.simulator.sensors import SENSOR_FAULTS, inject_sensor_fault
from edge_agent.assets.record_options import RecordOptions
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import NORMAL, Finding, Findings, Verdict
from edge_agent.offline.records import RecordEvaluator
from trainer.evaluate.vibration_data import DetectFunction, Record

RecordFindings = Sequence[tuple[Record, list[Findings]]]

CWRU_FAULT_RATE_HZ = 12_000
LOW_RATE_HZ = 8_000  # typical of a low-cost sensor
AUROC_DEFECTS = ("inner", "outer", "ball")


def score_records(
    detect: DetectFunction, cwru: Sequence[Record], harbin: Sequence[Record]
) -> dict[str, float]:
    """Score each record independently, with its geometry and no baseline."""
    detect_records = partial(_detect_records, detect)
    races, balls = detect_records(cwru, "inner", "outer"), detect_records(cwru, "ball")
    held_out = [pair for pair in races if not pair[0].development]
    # Without resampling, the sample rate alone would separate healthy from faulty records.
    resampled = detect_records(
        [_resample_record(record, CWRU_FAULT_RATE_HZ) for record in cwru if record.label == NORMAL],
        NORMAL,
    )
    low_rate = [
        _resample_record(record, LOW_RATE_HZ)
        for record in (*cwru, *harbin)
        if record.label == NORMAL
    ]
    ranked = [*races, *balls, *resampled]
    return {
        **_count_results("CWRU inner and outer", races),
        **_count_results("CWRU inner and outer outside the development set", held_out),
        **_count_results("CWRU ball", balls),
        **_count_results("Harbin faults", detect_records(harbin, "inner", "outer")),
        **_count_results("Healthy records", detect_records([*cwru, *harbin], NORMAL)),
        **_count_results("CWRU healthy records at 12 kHz", resampled),
        **_count_results("Healthy records at 8 kHz", detect_records(low_rate, NORMAL)),
        "CWRU macro AUROC, by piece": _compute_auroc(
            [(record, [segment]) for record, segments in ranked for segment in segments]
        ),
        "CWRU macro AUROC, by record": _compute_auroc(ranked),
    }


def count_faults(detect: DetectFunction, records: Sequence[Record]) -> int:
    """Return the number of records with a bearing or sensor fault, each diagnosed independently."""
    return sum(
        _select_main_finding(detect(record.capture, RecordOptions(record.orders), None)).verdict
        is Verdict.FAULT
        for record in records
    )


def score_data_set(
    detect: DetectFunction, name: str, records: Sequence[Record]
) -> dict[str, float]:
    """Score each labelled record independently, with any geometry that it has and no baseline."""
    sound = [record for record in records if record.is_sound]
    scores: dict[str, float] = {
        f"{name} sound records with a fault, of {len(sound)}": count_faults(detect, sound)
    }
    for title, labels in (("race", ("inner", "outer")), ("ball", ("ball",)), ("late", (BEARING,))):
        scores |= _count_results(
            f"{name} {title} faults", _detect_records(detect, records, *labels)
        )
    return scores


def _detect_records(
    detect: DetectFunction, records: Sequence[Record], *labels: str
) -> RecordFindings:
    return [
        (record, detect(record.capture, RecordOptions(record.orders), None))
        for record in records
        if record.label in labels
    ]


def score_without_geometry(detect: DetectFunction, records: Sequence[Record]) -> dict[str, float]:
    """Score with shaft speed only, which allows a fault to be detected but not located."""
    findings = [
        (record.label, _select_main_finding(detect(record.capture, RecordOptions(), None)))
        for record in records
    ]
    faulty = [finding for label, finding in findings if label != NORMAL]
    healthy = [finding for label, finding in findings if label == NORMAL]
    return {
        f"Faults found without geometry, of {len(faulty)}": sum(map(_is_bearing_fault, faulty)),
        f"Healthy records judged healthy without geometry, of {len(healthy)}": sum(
            finding.verdict is Verdict.HEALTHY for finding in healthy
        ),
    }


def score_sensors(detect: DetectFunction, records: Sequence[Record]) -> dict[str, float]:
    """Score the unmodified records, then their first second with each simulated sensor fault."""
    rng = np.random.default_rng(0)
    false_positive_count = correct_count = 0
    for record in records:
        capture = record.capture
        false_positive_count += (
            _select_main_finding(detect(capture, RecordOptions(record.orders), None)).fault
            == SENSOR
        )
        first_second = replace(capture, samples=capture.samples[: round(capture.rate_hz)])
        for kind in SENSOR_FAULTS:
            corrupted = inject_sensor_fault(rng, first_second, kind)
            correct_count += (
                _select_main_finding(
                    detect(corrupted, RecordOptions(record.orders), None)
                ).diagnosis
                == kind
            )
    injected_count = len(records) * len(SENSOR_FAULTS)
    return {
        f"Records called a sensor fault, of {len(records)}": false_positive_count,
        f"Injected sensor faults named right, of {injected_count}": correct_count,
    }


def _resample_record(record: Record, rate_hz: int) -> Record:
    ratio = Fraction(rate_hz, round(record.capture.rate_hz))
    samples = resample_poly(record.capture.samples, ratio.numerator, ratio.denominator)
    return replace(record, capture=replace(record.capture, samples=samples, rate_hz=rate_hz))


@cache
def _get_starter_evaluator() -> RecordEvaluator:
    return RecordEvaluator(get_asset_type("machine"))


def _select_main_finding(window_findings: Sequence[Findings]) -> Finding:
    """The main finding among the sensor and bearing faults, of any model or the envelope rule."""
    return _get_starter_evaluator().select_main_finding(
        [
            {fault: finding for fault, finding in findings.items() if fault in (SENSOR, BEARING)}
            for findings in window_findings
        ]
    )


def _is_bearing_fault(finding: Finding) -> bool:
    return finding.fault == BEARING and finding.verdict is Verdict.FAULT


def _count_results(title: str, results: RecordFindings) -> dict[str, float]:
    if not results:
        return {}
    findings = [(record.label, _select_main_finding(segments)) for record, segments in results]
    correct_count = sum(finding.diagnosis == label for label, finding in findings)
    if findings[0][0] == NORMAL:
        return {f"{title} judged healthy, of {len(results)}": correct_count}
    detected_count = sum(_is_bearing_fault(finding) for _, finding in findings)
    scores: dict[str, float] = {f"{title} found, of {len(results)}": detected_count}
    if findings[0][0] != BEARING:  # that label names no defect
        scores[f"{title} named right"] = correct_count
    return scores


def _compute_auroc(results: RecordFindings) -> float:
    """Return the macro one-vs-rest AUROC. A segment that cannot be evaluated scores 0."""
    return fmean(
        roc_auc_score(
            [record.label == defect for record, _ in results],
            [
                fmean(
                    float(segment[BEARING].indicators.get(f"{defect}_score", 0))
                    for segment in segments
                )
                for _, segments in results
            ],
        )
        for defect in AUROC_DEFECTS
    )
