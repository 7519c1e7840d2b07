import json
from dataclasses import asdict, replace

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.detectors.vibration_baseline import VibrationState
from edge_agent.assets.machine.velocity_plots import (
    compute_waterfall_spectrum,
    plot_velocity_spectrum,
)
from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.assets.machine.zones import ZONE_LIMITS
from edge_agent.core.signals import Capture
from tests.support.machine_levels import (
    BALANCED,
    ORDER_PATTERNS,
    get_full_evaluator,
    make_rotor_capture,
    make_rotor_messages,
)
from tests.support.machines import ORDERS, make_capture
from tests.support.plant import EngineHarness


def evaluate_window(capture, state=None, **fields):
    return get_full_evaluator().evaluate_windows([WaveformWindow(capture, **fields)], state)[0]


def add_signal(capture, signal):
    return replace(capture, samples=capture.samples + np.float32(signal).reshape(-1, 1))


def learn_baseline(velocities, **options):
    state = WaveformState()
    for seed in range(10):
        evaluate_window(make_rotor_capture(velocities, seed, **options), state)
    return state


@pytest.mark.parametrize("diagnosis", ORDER_PATTERNS)
@pytest.mark.parametrize(("rpm", "stated_rpm"), [(1480, 1480), (2920, 3000), (590, 600)])
def test_order_pattern_names_the_cause(diagnosis, rpm, stated_rpm):
    capture = make_rotor_capture(ORDER_PATTERNS[diagnosis], rpm=rpm, seconds=2)
    finding = evaluate_window(replace(capture, rpm=stated_rpm))["vibration"]
    assert (finding.diagnosis, finding.severity) == (diagnosis, "urgent")
    expected_mm_s = np.linalg.norm(list(ORDER_PATTERNS[diagnosis].values()))
    assert finding.indicators["velocity_rms_mm_s"] == pytest.approx(expected_mm_s, rel=0.04)
    assert finding.indicators["zone"] == "D"


@pytest.mark.parametrize(
    ("machine_class", "zone", "severity"),
    [
        ((2, "rigid"), "D", "urgent"),
        ((2, "flexible"), "C", "plan"),
        ((1, "rigid"), "C", "plan"),
        ((1, "flexible"), "B", ""),
    ],
)
def test_zone_and_severity_depend_on_group_and_foundation(machine_class, zone, severity):
    capture = make_rotor_capture({1: 5.5})
    finding = evaluate_window(capture, zone_limits=ZONE_LIMITS[machine_class])["vibration"]
    assert (finding.indicators["zone"], finding.describe()["severity"]) == (zone, severity)


@given(
    count=st.integers(0, 3000),
    rate_hz=st.floats(1, 1e6) | st.floats(200, 5000),
    rpm=st.none() | st.floats() | st.floats(1, 30_000),
    scale=st.sampled_from([0, 1e-30, 1e-13, 1e-3, 1, 1e11, 1e300]),
    shape=st.sampled_from([np.sign, np.sin, np.cumsum, np.square, np.exp, np.array]),
    unit=st.sampled_from(["g", "mm/s", None]),
)
def test_any_capture_gets_a_finite_finding_and_plots(count, rate_hz, rpm, scale, shape, unit):
    samples = scale * shape(np.random.default_rng(count).standard_normal(count))[:, None]
    capture, state = Capture("vib", 0, rate_hz, samples, rpm, unit), WaveformState()
    for _ in range(2):
        finding = evaluate_window(capture, state)["vibration"]
    json.dumps(asdict(finding), allow_nan=False)
    VibrationState.from_json(orjson.loads(orjson.dumps(state.vibration.to_json())))
    assert (finding.score >= 0.5) == (finding.verdict == "fault")
    assert (plot_velocity_spectrum(capture) is None) == (
        compute_waterfall_spectrum(capture) is None
    )


def test_high_level_without_a_speed_has_no_cause():
    capture = replace(make_rotor_capture(ORDER_PATTERNS["imbalance"]), rpm=None)
    assert evaluate_window(capture)["vibration"].diagnosis == "high_level"


def test_record_without_a_unit_is_healthy_with_unknown_vibration():
    capture = make_rotor_capture(BALANCED, unit=None)
    assert evaluate_window(capture, orders=ORDERS)["vibration"].reason_code == "unit_unknown"
    findings = evaluate_window(capture, orders=ORDERS)
    assert get_full_evaluator().select_main_finding([findings]).verdict == "healthy"


def test_velocity_of_a_bearing_fault_is_no_vibration_fault():
    impacts = make_capture(order=ORDERS.bpfo, rpm=1480).samples
    capture = add_signal(make_rotor_capture({1: 1.0, ORDERS.bpfo: 6.0}), impacts)
    findings = evaluate_window(capture, orders=ORDERS)
    assert findings["bearing"].diagnosis == "outer"
    assert findings["vibration"].reason_code == "inconclusive"


def test_imbalance_is_found_beside_a_bearing_fault():
    impacts = make_capture(order=ORDERS.bpfo, rpm=1480).samples
    findings = evaluate_window(add_signal(make_rotor_capture({1: 12.0}), impacts), orders=ORDERS)
    assert (findings["bearing"].diagnosis, findings["vibration"].diagnosis) == (
        "outer",
        "imbalance",
    )


@pytest.mark.parametrize("seed", range(5))
def test_integrated_sensor_noise_is_no_fault(seed):
    finding = evaluate_window(make_rotor_capture(BALANCED, seed, noise_g=0.9))["vibration"]
    assert finding.indicators["zone"] in "CD"
    assert finding.verdict == "unknown"


def test_transient_is_no_fault():
    capture = make_rotor_capture(BALANCED)
    time_s = np.arange(len(capture.samples)) / capture.rate_hz
    burst = np.exp(-(((time_s - 0.6) / 0.05) ** 2)) * np.sin(2 * np.pi * 61 * time_s)
    finding = evaluate_window(add_signal(capture, burst))["vibration"]
    assert finding.verdict == "unknown"
    assert "not steady" in finding.reason


@pytest.mark.parametrize(
    ("velocities", "diagnosis"),
    [({1: 3.0, 2: 0.3}, "imbalance"), ({1: 1.0, 2: 2.0}, "misalignment"), ({1: 1.6}, "normal")],
)
def test_signal_without_a_unit_is_judged_against_its_baseline(velocities, diagnosis):
    state = learn_baseline(BALANCED, unit=None)
    finding = evaluate_window(make_rotor_capture(velocities, 20, unit=None), state)["vibration"]
    assert finding.diagnosis == diagnosis
    assert "zone" not in finding.indicators


def test_rise_below_a_quarter_of_the_zone_limit_is_healthy():
    state = learn_baseline({1: 0.3})
    assert (
        evaluate_window(make_rotor_capture({1: 1.1}, 20), state)["vibration"].verdict == "healthy"
    )
    assert evaluate_window(make_rotor_capture({1: 3.0}, 21), state)["vibration"].verdict == "fault"


def test_start_after_a_baseline_at_standstill_is_no_fault():
    state = learn_baseline({}, unit=None, noise_g=0.002)
    captures = [make_rotor_capture(BALANCED, seed, unit=None) for seed in range(20, 32)]
    verdicts = [evaluate_window(capture, state)["vibration"].verdict for capture in captures]
    assert "fault" not in verdicts
    assert verdicts[-1] == "healthy"


def test_baseline_survives_a_restart_and_relearn_discards_it():
    plant = EngineHarness(loops=[])
    assert {fault for _, fault in plant.alarms} == {"bearing", "sensor", "vibration"}
    plant.send(make_rotor_messages(BALANCED, range(10), unit=None))
    plant = plant.restart()
    plant.send(make_rotor_messages({1: 3.5}, range(10, 16), unit=None))
    alarm = plant.alarms["P7", "vibration"]
    assert (alarm.active, alarm.diagnosis) == (True, "imbalance")
    plant.engine.monitors["P7"].relearn_baseline()
    plant.send(make_rotor_messages({1: 3.5}, range(16, 36), unit=None))
    assert not plant.alarms["P7", "vibration"].active


def test_rising_waveform_level_gives_a_range_that_contains_the_crossing():
    state = WaveformState()
    for hour in range(40):
        findings = evaluate_window(make_rotor_capture({1: 2.4 + 0.03 * hour}, hour), state)
    indicators, expected_days = findings["vibration"].indicators, (4.5 - 3.57) / 0.03 / 24
    assert indicators["next_zone"] == "C"
    assert indicators["next_zone_min_days"] < expected_days < indicators["next_zone_max_days"]
