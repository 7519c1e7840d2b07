"""The oscillation and performance detectors, on simulated loops with a known cause."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from edge_agent.assets.detector import DetectorChain, DetectorInput
from edge_agent.assets.loop.detectors.harris_index import (
    compute_autocovariance,
    compute_minimum_variances,
)
from edge_agent.assets.loop.detectors.oscillation import OscillationDetector
from edge_agent.assets.loop.detectors.performance import PerformanceDetector
from edge_agent.assets.loop.impact import compute_loop_impact
from edge_agent.assets.loop.performance_faults import OSCILLATION_FAULT, PERFORMANCE_FAULT
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.loop.simulator.causes import simulate_cause
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.finding import Finding, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopRecord

CHAIN = DetectorChain([OscillationDetector, PerformanceDetector], None)
CAUSES = ("tuning", "external", "quantization", *PERFORMANCE_FAULT.diagnoses)
LOOP_COUNT = 10


@cache
def simulate_records(cause):
    return simulate_cause(np.random.default_rng(7), cause, LOOP_COUNT, 3000)


def build_last_window(record):
    return list(iter_loop_windows(record))[-1]


def detect_faults(record, conditions=()):
    item = DetectorInput(build_last_window(record), conditions=conditions)
    return CHAIN.detect_faults([item])[0]


def list_diagnoses(record):
    findings = detect_faults(record).values()
    return [finding.diagnosis for finding in findings if finding.verdict is Verdict.FAULT]


def make_sine_record(period_samples, sample_count, amplitude=2.0):
    index = np.arange(sample_count, dtype=float)
    phase = 2 * np.pi * index / period_samples
    pv = 50 + amplitude * np.sin(phase) + np.random.default_rng(0).normal(0, 0.1, sample_count)
    op = 40 + amplitude * np.cos(phase)
    return LoopRecord("sine", 10.0, 10 * index, op, pv, np.full(sample_count, 50.0))


@pytest.mark.parametrize("cause", CAUSES)
def test_cause_is_the_only_fault(cause):
    diagnoses = [list_diagnoses(record) for record in simulate_records(cause)]
    assert diagnoses.count([cause]) >= 0.8 * LOOP_COUNT


def test_well_tuned_loops_have_no_fault_and_no_impact():
    for record in simulate_records("well_tuned"):
        findings = detect_faults(record)
        assert {finding.verdict for finding in findings.values()} == {Verdict.HEALTHY}
        assert findings["oscillation"].indicators == {"oscillating": False}
        assert compute_loop_impact(findings) == 0


@pytest.mark.parametrize("cause", CAUSES)
def test_diagnosis_and_impact_are_independent_of_unit_and_direction(cause):
    record = simulate_records(cause)[0]
    converted = replace(record, op=100 - record.op, pv=7 - 300 * record.pv, sp=7 - 300 * record.sp)
    assert list_diagnoses(converted) == list_diagnoses(record)
    expected_impact = compute_loop_impact(detect_faults(record))
    assert compute_loop_impact(detect_faults(converted)) == pytest.approx(expected_impact, abs=1)


@pytest.mark.parametrize("cause", ["tuning", "external", "saturation", "offset", "sluggish"])
def test_z_scored_data_gives_the_same_diagnosis(cause):
    def convert_to_z_scores(record):
        op = (record.op - record.op.mean()) / (record.op.std() or 1)
        pv, sp = ((row - record.pv.mean()) / record.pv.std() for row in (record.pv, record.sp))
        return replace(record, op=op, pv=pv, sp=sp)

    records = [record for record in simulate_records(cause) if record.op.std()]
    match_count = sum(list_diagnoses(convert_to_z_scores(item)) == [cause] for item in records)
    assert match_count >= 0.8 * len(records)


@pytest.mark.parametrize(
    ("period_samples", "sample_count"), [(6, 200), (40, 200), (300, 2000), (3000, 17_000)]
)
@pytest.mark.parametrize("has_sp", [True, False])
def test_period_and_amplitude_are_measured(period_samples, sample_count, has_sp):
    record = make_sine_record(period_samples, sample_count)
    findings = detect_faults(record if has_sp else replace(record, sp=None))
    indicators = findings["oscillation"].indicators
    assert indicators["oscillation_period_s"] == pytest.approx(10 * period_samples, rel=0.05)
    assert indicators["oscillation_amplitude"] == pytest.approx(2, rel=0.15)
    assert indicators["oscillation_regularity"] > 0.85


def test_cycle_that_has_ended_is_not_reported():
    record, quiet = make_sine_record(40, 4000), make_sine_record(40, 4000, amplitude=0)
    pv = np.where(np.arange(4000) < 3700, record.pv, quiet.pv)
    assert detect_faults(replace(record, pv=pv))["oscillation"].indicators == {"oscillating": False}


def test_cycle_of_a_sticky_valve_is_not_a_second_fault():
    window = build_last_window(make_sine_record(40, 1000))
    stiction = Finding("stiction", Verdict.FAULT, "stiction", 0.9)
    item = DetectorInput(window, findings={"stiction": stiction})
    finding = OscillationDetector(None).detect_faults([item])[0]["oscillation"]
    assert finding.verdict is Verdict.HEALTHY
    assert finding.indicators["oscillating"]


def test_scheduled_set_point_steps_are_not_an_oscillation():
    record = make_sine_record(100, 2000, amplitude=0)
    sp = 50 + 5 * np.sign(np.sin(2 * np.pi * (np.arange(2000) + 0.5) / 100))
    response = np.convolve(sp - 50, np.exp(-np.arange(100) / 12) / 12.5)[:2000]
    findings = detect_faults(replace(record, sp=sp, pv=record.pv + response, op=40 + response))
    assert findings["oscillation"].indicators == {"oscillating": False}


def test_manual_mode_is_evaluated_and_a_short_interval_is_not_a_fault():
    condition = Reason(ReasonCode.MANUAL_MODE, "manual mode")
    record = simulate_records("well_tuned")[0]
    short = detect_faults(replace(record, manual=record.time_s >= 2900), (condition,))
    assert short["performance"].reason_code is ReasonCode.MANUAL_MODE
    long = detect_faults(replace(record, manual=record.time_s >= 600), (condition,))
    assert long["performance"].diagnosis == "manual"
    assert long["performance"].indicators["manual_percent"] == pytest.approx(80, abs=1)


def test_unrecognised_automatic_mode_is_not_a_manual_fault():
    record = simulate_records("well_tuned")[0]
    findings = detect_faults(replace(record, manual=np.ones_like(record.manual)))
    assert findings["performance"].verdict is Verdict.UNKNOWN


def test_manual_is_inferred_without_a_mode_tag():
    records = simulate_records("manual")
    diagnoses = [list_diagnoses(replace(record, manual=None)) for record in records]
    assert diagnoses.count(["manual"]) >= 0.8 * LOOP_COUNT


def test_impact_increases_with_amplitude():
    impacts = [
        compute_loop_impact(detect_faults(make_sine_record(40, 1000, amplitude)))
        for amplitude in (0.5, 3, 20)
    ]
    assert 0 < impacts[0] < impacts[1] < impacts[2] <= 100


@pytest.mark.parametrize("pole", [0.0, 0.8, 0.95])
def test_minimum_variance_matches_first_order_theory(pole):
    noise = np.random.default_rng(1).normal(size=20_000)
    error = np.convolve(noise, pole ** np.arange(300), "valid")
    (variance,) = compute_minimum_variances([compute_autocovariance(error - error.mean())])
    assert variance == pytest.approx(sum(pole ** (2 * lag) for lag in range(5)), rel=0.06)


def test_each_diagnosis_has_its_own_action_and_no_default_alarm():
    specs = (OSCILLATION_FAULT, PERFORMANCE_FAULT)
    actions = [spec.get_action(name, Severity.WATCH) for spec in specs for name in spec.diagnoses]
    assert len(set(actions)) == len(actions)
    assert not any(spec.alarms_by_default for spec in specs)


def test_alarming_only_omits_both_detectors():
    chain = get_asset_type("loop").load_detectors(alarming_only=True)
    (findings,) = chain.detect_faults([DetectorInput(build_last_window(make_sine_record(40, 300)))])
    assert list(findings) == ["sensor", "stiction"]
