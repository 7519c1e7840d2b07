from dataclasses import replace

import numpy as np
import pytest

from edge_agent.assets.machine.simulator.bearings import CONDITIONS, draw_machine, simulate_machine
from edge_agent.assets.machine.simulator.sensors import SENSOR_FAULTS, inject_sensor_fault
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Verdict
from tests.support.machines import ORDERS, diagnose_capture, evaluate_capture, make_capture


def evaluate_samples(samples):
    """The bearing finding and the sensor finding."""
    findings = evaluate_capture(replace(make_capture(), samples=samples), ORDERS)
    return findings[BEARING], findings[SENSOR]


@pytest.mark.parametrize("kind", SENSOR_FAULTS)
@pytest.mark.parametrize("order", [None, ORDERS.bpfo])
def test_each_fault_is_named_and_suppresses_the_bearing(kind, order):
    for seed in range(3):
        capture = inject_sensor_fault(
            np.random.default_rng(seed), make_capture(seed, order=order), kind
        )
        bearing, sensor = evaluate_samples(capture.samples)
        assert (sensor.verdict, sensor.diagnosis) == (Verdict.FAULT, kind)
        assert (bearing.verdict, bearing.reason) == (Verdict.UNKNOWN, f"sensor fault: {kind}")


@pytest.mark.parametrize(
    ("indices", "factor", "kind"),
    [
        (np.s_[500:900], np.nan, "dropouts"),
        (np.s_[:], np.nan, "implausible"),
        (np.s_[5], np.inf, "implausible"),
        (np.s_[::17], 0, "dropouts"),
        (np.s_[3000:5000], 0.002, "dropouts"),
        (np.s_[4000:], 0, "flatline"),
    ],
)
def test_corrupted_intervals(indices, factor, kind):
    samples = make_capture().samples
    samples[indices] *= factor
    assert evaluate_samples(samples)[1].diagnosis == kind


@pytest.mark.parametrize("low", [-0.05, -np.inf])
def test_an_amplifier_clips_ahead_of_the_converters_noise(low):
    noise = np.random.default_rng(1).normal(0, 2e-4, (12_000, 1))
    assert (
        evaluate_samples(make_capture().samples.clip(low, 0.05) + noise)[1].diagnosis == "clipping"
    )


def test_a_clean_tone_is_no_clipping():
    tone = np.sin(2 * np.pi * 29.95 * np.arange(12_000)[:, None] / 12_000)
    assert evaluate_samples(tone + make_capture(gain=0.002).samples)[1].verdict is Verdict.HEALTHY


@pytest.mark.parametrize(
    ("bias", "rms", "verdict"),
    [(0, 1e-6, Verdict.FAULT), (12, 2e-4, Verdict.FAULT), (12, 2e-3, Verdict.UNKNOWN)],
)
def test_an_input_with_only_its_own_noise_is_never_healthy(bias, rms, verdict):
    bearing, sensor = evaluate_samples(np.random.default_rng(0).normal(bias, rms, (12_000, 1)))
    assert (bearing.verdict, sensor.verdict) == (Verdict.UNKNOWN, verdict)


def test_a_machine_in_a_tiny_unit_is_no_dead_input():
    assert evaluate_samples(make_capture(gain=1e-7).samples)[1].verdict is Verdict.HEALTHY


def test_byte_swapped_whole_numbers_are_implausible():
    assert (
        evaluate_samples(np.rint(make_capture(gain=300).samples).byteswap())[1].diagnosis
        == "implausible"
    )


def test_severe_bearing_faults_are_no_sensor_faults():
    rng = np.random.default_rng(0)
    for condition in CONDITIONS * 20:
        capture = simulate_machine(rng, condition, draw_machine(rng, rate_hz=8192), damage=12)
        assert evaluate_capture(capture)[SENSOR].verdict is Verdict.HEALTHY


def test_impacts_without_ringing_at_a_defect_rate_are_no_spikes():
    samples = make_capture().samples
    samples[np.arange(40, 11_990, 12_000 / 29.95 / ORDERS.bpfo).astype(int)] += 1.5
    bearing, sensor = evaluate_samples(samples)
    assert (bearing.diagnosis, sensor.verdict) == ("outer", Verdict.HEALTHY)


@pytest.mark.parametrize("order", [None, ORDERS.bpfo])
def test_a_coarse_converter_or_a_steady_bias_is_no_fault(order):
    assert (
        evaluate_samples(2048 + np.rint(make_capture(order=order, gain=1.5).samples))[1].verdict
        is Verdict.HEALTHY
    )


def test_toggling_between_two_steps_is_unknown():
    findings = evaluate_samples(np.rint(make_capture(gain=0.25).samples))
    assert all("resolution" in finding.reason for finding in findings)


def test_the_other_channels_still_evaluate_the_bearing():
    bearing, sensor = evaluate_samples(
        make_capture(order=ORDERS.bpfo).samples * np.float32([0, 1, 1])
    )
    assert bearing.diagnosis == "outer"
    assert sensor.reason == "channel 0: every sample is 0; 2 of 3 channels still work"


def test_a_recording_shows_drift_that_none_of_its_segments_does():
    recording = make_capture(seconds=10)
    drifting = replace(recording, samples=recording.samples + np.linspace(0, 0.2, 120_000)[:, None])
    assert evaluate_samples(drifting.samples[:12_000])[1].verdict is Verdict.HEALTHY
    assert diagnose_capture(drifting).diagnosis == "bias_drift"
