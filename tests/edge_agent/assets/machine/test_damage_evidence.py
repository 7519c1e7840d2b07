from dataclasses import replace

import numpy as np
import pytest

from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.detectors.baseline_deviation import IMPACT_DEPTH_KEY
from edge_agent.assets.machine.faults import BEARING_FAULT
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import Severity, Verdict
from edge_agent.core.signals import Orders
from edge_agent.engine.vote import Vote
from tests.support.machines import ORDERS, diagnose_capture, evaluate_capture, make_capture

TIME_S = np.arange(12_000) / 12_000
TURNS = TIME_S * 1797 / 60


def add_signal(capture, signal):
    return replace(capture, samples=capture.samples + signal.astype(np.float32)[:, None])


def modulate_capture(capture, envelope):
    return replace(capture, samples=capture.samples * envelope.astype(np.float32)[:, None])


def stream_captures(captures, baseline, vote, orders=None):
    for capture in captures:
        vote.add_finding(evaluate_capture(capture, orders, baseline)[BEARING])
    return vote.is_faulty


def make_captures(count, **settings):
    return [make_capture(seed, **settings) for seed in range(count)]


def test_a_clear_but_shallow_line_is_a_fault_only_once_it_has_grown():
    shallow = make_capture(order=ORDERS.bpfo, size=1.5, rate_hz=51_200)
    finding = evaluate_capture(shallow, ORDERS)[BEARING]
    assert finding.indicators["outer_score"] > 0.8
    assert finding.verdict is Verdict.HEALTHY
    baseline = Baseline()
    for capture in make_captures(12, rate_hz=51_200):
        evaluate_capture(capture, ORDERS, baseline)
    assert evaluate_capture(shallow, ORDERS, baseline)[BEARING].diagnosis == "outer"


@pytest.mark.parametrize("knock_order", [0.996, 1.0, 1.016])
def test_knocking_once_a_turn_is_no_defect_near_a_shaft_harmonic(knock_order):
    orders = Orders(bpfo=3.052, bpfi=4.948, bsf=1.992, ftf=0.3815)
    capture = make_capture(order=knock_order, size=25, seconds=2)
    assert diagnose_capture(capture, orders).verdict is Verdict.HEALTHY


def test_a_second_shaft_that_modulates_the_first_is_no_fault():
    pulses = np.exp(1.5 * np.cos(2 * np.pi * 3 * TURNS) + 1.2 * np.cos(2 * np.pi * 0.37 * TURNS))
    capture = add_signal(modulate_capture(make_capture(), pulses), np.sin(2 * np.pi * TURNS))
    assert diagnose_capture(capture).verdict is Verdict.HEALTHY


def test_loud_impulsive_noise_is_a_fault_if_the_unit_is_known():
    bursts = np.random.default_rng(1).lognormal(0, 0.35, 600).repeat(20)
    loud, quiet = (modulate_capture(make_capture(gain=gain), bursts) for gain in (2, 0.2))
    finding = diagnose_capture(replace(loud, unit="g"), ORDERS)
    assert (finding.diagnosis, finding.severity) == ("unlocated", Severity.URGENT)
    for capture in (loud, replace(loud, unit="m/s2"), replace(quiet, unit="g")):
        assert diagnose_capture(capture, ORDERS).verdict is Verdict.HEALTHY


@pytest.mark.parametrize("orders", [ORDERS, None])
@pytest.mark.parametrize("normal_count", [0, 10])
def test_an_alarm_holds_while_the_level_stays_high_and_clears_after_relearning(
    orders, normal_count
):
    baseline, vote = Baseline(), Vote(BEARING_FAULT.vote_rule)
    captures = make_captures(normal_count) + make_captures(6, order=ORDERS.bpfo, size=4)
    captures += make_captures(5, order=ORDERS.bpfo, size=6)
    assert stream_captures(captures, baseline, vote, orders)
    smeared = make_captures(30, gain=0.09)
    assert stream_captures(smeared, baseline, vote, orders)
    assert not stream_captures(smeared, Baseline(), vote, orders)


@pytest.mark.parametrize("normal_count", [0, 10])
def test_an_alarm_clears_when_the_level_returns_to_normal(normal_count):
    baseline, vote = Baseline(), Vote(BEARING_FAULT.vote_rule)
    captures = make_captures(normal_count) + make_captures(6, order=ORDERS.bpfo)
    assert stream_captures(captures, baseline, vote, ORDERS)
    assert not stream_captures(make_captures(20), baseline, vote, ORDERS)


def test_a_frozen_baseline_learns_a_measurement_that_it_lacks():
    baseline = Baseline()
    stream_captures(make_captures(32), baseline, Vote(BEARING_FAULT.vote_rule))
    (statistics,) = baseline.statistics
    del statistics.moments[IMPACT_DEPTH_KEY]
    frozen_moments = dict(statistics.moments)
    stream_captures(make_captures(8, gain=0.06), baseline, Vote(BEARING_FAULT.vote_rule))
    assert statistics.has_learned(IMPACT_DEPTH_KEY)
    assert {name: statistics.moments[name] for name in frozen_moments} == frozen_moments


@pytest.mark.parametrize("pulses", [[(0.2, 1), (0.6, -1)], [(0.4, 1)]])
def test_the_motion_of_a_dc_coupled_sensor_is_no_fault(pulses):
    motion = sum(sign * np.exp(-(((TIME_S - at_s) / 0.06) ** 4)) for at_s, sign in pulses)
    findings = evaluate_capture(add_signal(make_capture(), 1 + motion))
    assert findings[SENSOR].verdict is Verdict.HEALTHY


def test_recovery_from_an_overload_is_a_sensor_fault():
    recovery = np.where(TIME_S > 0.5, np.exp(-(TIME_S - 0.5) / 0.15), 0)
    assert evaluate_capture(add_signal(make_capture(), recovery))[SENSOR].diagnosis == "ski_slope"


@pytest.mark.parametrize(("ringing", "verdict"), [(0, Verdict.FAULT), (1, Verdict.HEALTHY)])
def test_a_spike_that_rings_on_another_channel_is_mechanical(ringing, verdict):
    samples = np.hstack([make_capture().samples, make_capture(1).samples])
    for index in (2000, 5300, 9100):
        samples[index, 0] += 2
        samples[index - 5 : index + 25, 1] += ringing * np.sin(1.3 * np.arange(30))
    assert evaluate_capture(replace(make_capture(), samples=samples))[SENSOR].verdict is verdict


def test_knocking_every_second_turn_is_no_defect_at_a_half_order():
    orders = Orders(bpfo=6.5, bpfi=8.5, bsf=3.75, ftf=0.433)
    captures = [make_capture(seed, order=0.5, size=30, rpm=520 + seed) for seed in range(10)]
    assert all(diagnose_capture(item, orders).verdict is not Verdict.FAULT for item in captures)
