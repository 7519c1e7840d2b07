import json
from dataclasses import replace

import numpy as np
import pytest

from edge_agent.assets.machine.baseline import (
    MAX_LEARNED_CAPTURES,
    MAX_STATISTICS_ENTRIES,
    MIN_USABLE_CAPTURES,
    Baseline,
)
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Severity, Verdict
from tests.support.machines import ORDERS, evaluate_capture, make_capture


def detect_bearing_faults(baseline, captures, orders=None):
    return [evaluate_capture(capture, orders, baseline)[BEARING] for capture in captures]


def make_captures(count, **settings):
    return [make_capture(seed, **settings) for seed in range(count)]


def make_silent_capture(seed=0):
    noise = 1e-3 * np.random.default_rng(seed).standard_normal((12_000, 1), np.float32)
    return replace(make_capture(), samples=noise)


@pytest.fixture
def learned_baseline():
    baseline = Baseline()
    detect_bearing_faults(baseline, make_captures(MAX_LEARNED_CAPTURES))
    return baseline


def test_learns_then_evaluates_within_ten_captures():
    findings = detect_bearing_faults(Baseline(), make_captures(10))
    assert all(finding.reason.startswith("learning") for finding in findings[:MIN_USABLE_CAPTURES])
    assert [finding.verdict for finding in findings[MIN_USABLE_CAPTURES:]] == [Verdict.HEALTHY] * 2


def test_geometry_needs_no_learning_period():
    assert detect_bearing_faults(Baseline(), make_captures(1), ORDERS)[0].verdict is Verdict.HEALTHY


def test_slow_wear_is_not_absorbed_and_grows_more_severe(learned_baseline):
    before = learned_baseline.to_json()
    findings = detect_bearing_faults(
        learned_baseline, [make_capture(step, gain=0.05 * 1.05**step) for step in range(55)]
    )
    assert learned_baseline.to_json() == before
    assert findings[14].verdict is Verdict.HEALTHY  # twice the level, as load can cause
    assert [(findings[step].diagnosis, findings[step].severity) for step in (24, 35, 54)] == [
        ("unlocated", severity) for severity in Severity
    ]
    assert findings[35].indicators["high_band_trend_db"] == pytest.approx(14.8, abs=0.5)


def test_new_imbalance_and_gear_tones_are_no_bearing_fault(learned_baseline):
    turns = np.arange(12_000)[:, None] / 12_000 * 29.95
    tones = np.sin(2 * np.pi * turns) + 0.5 * np.sin(2 * np.pi * 53 * turns)
    capture = replace(make_capture(), samples=make_capture().samples + tones)
    assert detect_bearing_faults(learned_baseline, [capture])[0].verdict is Verdict.HEALTHY


@pytest.mark.parametrize(("order", "size"), [(3.58, 3), (100 / 29.95, 10)])
def test_baseline_detects_impacts_that_a_single_capture_does_not(learned_baseline, order, size):
    capture = make_capture(order=order, size=size)
    assert detect_bearing_faults(None, [capture])[0].verdict is Verdict.HEALTHY
    assert detect_bearing_faults(learned_baseline, [capture])[0].verdict is Verdict.FAULT


def test_each_speed_has_its_own_baseline(learned_baseline):
    faster = detect_bearing_faults(learned_baseline, make_captures(10, rpm=2900, gain=0.3))
    assert faster[0].reason.startswith("learning")
    assert faster[-1].verdict is Verdict.HEALTHY
    assert (
        detect_bearing_faults(learned_baseline, [make_capture(rpm=1750, gain=0.3)])[0].verdict
        is Verdict.FAULT
    )


def test_a_fault_present_from_the_start_is_found_trended_and_never_normal():
    baseline = Baseline()
    findings = detect_bearing_faults(baseline, make_captures(12, order=ORDERS.bpfo), ORDERS)
    assert {finding.diagnosis for finding in findings} == {"outer"}
    (worse,) = detect_bearing_faults(baseline, [make_capture(order=ORDERS.bpfo, size=40)], ORDERS)
    assert worse.indicators["bpfo_trend_db"] > 10
    stopped, repaired = detect_bearing_faults(
        baseline, [make_silent_capture(), make_capture(gain=0.005)], ORDERS
    )
    assert "stopped" in stopped.reason
    assert repaired.verdict is Verdict.HEALTHY


def test_a_quiet_machine_is_stopped_and_no_flatline(learned_baseline):
    findings = evaluate_capture(make_silent_capture(), ORDERS, learned_baseline).values()
    assert all(
        finding.verdict is Verdict.UNKNOWN and "stopped" in finding.reason for finding in findings
    )


@pytest.mark.parametrize("idle_captures", [3, MAX_LEARNED_CAPTURES])
def test_a_machine_first_seen_at_standstill_does_not_alarm_when_it_starts(idle_captures):
    baseline = Baseline()
    detect_bearing_faults(baseline, map(make_silent_capture, range(idle_captures)))
    findings = detect_bearing_faults(baseline, make_captures(10))
    assert findings[0].reason.startswith("learning")
    assert findings[-1].verdict is Verdict.HEALTHY


def test_a_bias_that_has_moved_since_learning_is_a_sensor_fault(learned_baseline):
    capture = replace(make_capture(), samples=make_capture().samples + 1)
    assert evaluate_capture(capture, None, learned_baseline)[SENSOR].diagnosis == "bias_drift"
    assert evaluate_capture(capture, None, None)[SENSOR].verdict is Verdict.HEALTHY


def test_one_channel_that_falls_silent_is_a_sensor_fault():
    def join_channels(first, second):
        return replace(first, samples=np.hstack([first.samples, second.samples]))

    baseline = Baseline()
    detect_bearing_faults(
        baseline,
        [join_channels(capture, capture) for capture in make_captures(MIN_USABLE_CAPTURES)],
    )
    findings = evaluate_capture(
        join_channels(make_capture(), make_silent_capture()), None, baseline
    )
    finding, sensor = findings[BEARING], findings[SENSOR]
    assert finding.verdict is Verdict.HEALTHY
    assert (sensor.diagnosis, sensor.reason[:9]) == ("flatline", "channel 1")


def test_round_trips_through_json_and_rejects_a_later_version(learned_baseline):
    stored = json.loads(json.dumps(learned_baseline.to_json()))
    assert Baseline.from_json(stored) == learned_baseline
    with pytest.raises(PlantwatchError, match="version"):
        Baseline.from_json(stored | {"version": 2})


def test_stored_keys_keep_their_released_spelling(learned_baseline):
    stored = learned_baseline.to_json()
    assert set(stored) == {"version", "norms"}
    assert set(stored["norms"][0]) == {"setup", "rpm", "captures", "sums", "model_id"}
    assert "shaft_seen" in stored["norms"][0]["sums"]


def test_is_bounded_and_retains_the_entry_with_most_captures(learned_baseline):
    capture = make_capture()
    for channel in range(1, MAX_STATISTICS_ENTRIES + 10):
        learned_baseline.update_statistics(
            learned_baseline.get_statistics(capture, channel), {"rms_db": 0.0}
        )
    assert len(learned_baseline.statistics) == MAX_STATISTICS_ENTRIES
    assert learned_baseline.get_statistics(capture, 0).is_usable
