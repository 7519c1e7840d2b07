"""Stiction without a cycle, position feedback, and the onset and end of a fault."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.loop.detectors.stiction_cycles import measure_cycles
from edge_agent.assets.loop.detectors.stiction_position import measure_valve_response
from edge_agent.assets.loop.features import VIEW_LENGTH, compute_channels
from edge_agent.assets.loop.plots import LoopPlotter
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.loop.simulator.transmitters import inject_pv_fault
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import SENSOR, STICTION
from edge_agent.core.finding import Verdict
from edge_agent.core.signals import LoopRecord, LoopTrace
from edge_agent.offline.records import RecordEvaluator, aggregate_by_fault

EVALUATOR = RecordEvaluator(get_asset_type("loop"), alarming_only=True)
PERIOD_S = 10.0


def simulate_flow_loop(band, slip_fraction=1.0, integral_gain=0.08, sp=50.0, manual_op=None):
    """A PI loop with one stiction `band` per sample. `manual_op` replaces the controller."""
    rng, sp = np.random.default_rng(3), np.broadcast_to(sp, len(band))
    op, pv, position = np.empty((3, len(band)))
    stem = flow = integral = 49.0
    load = 0.0
    for index in range(len(band)):
        load += 0.01 * (rng.normal() - load)
        pv[index] = flow + load + rng.normal(0, 0.05)
        integral += integral_gain * (sp[index] - pv[index])
        op[index] = integral + 0.3 * (sp[index] - pv[index])
        if manual_op is not None:
            op[index] = manual_op[index]
        force = op[index] - stem
        if abs(force) >= band[index] * (1 + slip_fraction) / 2:
            stem = op[index] - np.sign(force) * band[index] * (1 - slip_fraction) / 2
        position[index] = stem
        flow += 0.5 * (stem - flow)
    time_s = PERIOD_S * np.arange(len(band))
    return LoopRecord("loop", PERIOD_S, time_s, op, pv, sp.copy(), position=position)


def diagnose_record(record, fault=STICTION):
    return aggregate_by_fault(EVALUATOR.evaluate_record(record))[fault]


def diagnose_without_position(record):
    return diagnose_record(replace(record, position=None))


def measure_response(op, position):
    return measure_valve_response(LoopTrace(PERIOD_S, 0.0, op, op, position=position))


def test_one_slip_after_a_long_ramp_is_stiction():
    record = simulate_flow_loop(np.full(750, 4.0), integral_gain=0.003, sp=51.0)
    assert np.count_nonzero(np.diff(record.position)) == 1
    assert diagnose_without_position(record).verdict is Verdict.FAULT


@pytest.mark.parametrize("has_mode", [False, True])
@pytest.mark.parametrize(("band", "verdict"), [(2.5, Verdict.FAULT), (0.0, Verdict.HEALTHY)])
def test_a_bump_test_is_evaluated(band, verdict, has_mode):
    steps = np.tile(np.repeat([1.0, -1.0], 6), 2)
    op = 47 + np.cumsum(steps).repeat(40)
    record = simulate_flow_loop(np.full(len(op), band), slip_fraction=0.3, manual_op=op)
    record = replace(record, manual=np.ones(len(op), bool) if has_mode else None)
    assert diagnose_without_position(record).verdict is verdict


@pytest.mark.xfail(strict=True, reason="the starter model cannot tell it from a sluggish loop")
def test_a_valve_that_ignores_set_point_changes_is_stiction():
    sp = 49 + np.tile([1.0, -1.0], 4).repeat(150)
    record = simulate_flow_loop(np.full(len(sp), 1e3), sp=sp)
    assert diagnose_without_position(record).verdict is Verdict.FAULT


def test_an_op_that_stops_without_a_mode_tag_is_not_evaluated():
    record = simulate_flow_loop(np.zeros(1000))
    record.op[-60:] = np.median(record.op)
    last = EVALUATOR.evaluate_record(replace(record, position=None))[-1][STICTION]
    assert (last.verdict, last.reason_code) == (Verdict.UNKNOWN, "op_constant")


def test_a_late_fault_has_its_onset():
    is_late = np.arange(10_000) >= 8000
    finding = diagnose_without_position(simulate_flow_loop(3.0 * is_late, sp=50.0 + is_late))
    assert finding.verdict is Verdict.FAULT
    assert finding.indicators["onset_s"] == pytest.approx(8000 * PERIOD_S, abs=400 * PERIOD_S)
    assert "end_s" not in finding.indicators


def test_a_repaired_valve_is_healthy_and_its_fault_is_named():
    finding = diagnose_without_position(simulate_flow_loop(np.r_[np.full(4000, 3), np.zeros(4000)]))
    assert (finding.verdict, finding.reason_code) == (Verdict.HEALTHY, "fault_ended")
    assert finding.reason.startswith("valve stiction lasted")
    assert finding.indicators["onset_s"] < 400 * PERIOD_S
    assert finding.indicators["end_s"] == pytest.approx(4000 * PERIOD_S, abs=500 * PERIOD_S)


def test_a_sensor_fault_has_its_onset_and_end():
    record = simulate_flow_loop(np.zeros(5000))
    record.pv[1000:2500] = inject_pv_fault(np.random.default_rng(0), record.pv[1000:2500], "spikes")
    finding = diagnose_record(record, SENSOR)
    assert (finding.verdict, finding.reason_code) == (Verdict.HEALTHY, "fault_ended")
    interval_s = finding.indicators["onset_s"], finding.indicators["end_s"]
    assert interval_s == pytest.approx((1000 * PERIOD_S, 2500 * PERIOD_S), abs=500 * PERIOD_S)


def test_a_healthy_start_does_not_outlast_a_long_unknown_interval():
    record = replace(simulate_flow_loop(np.zeros(4000)), manual=np.arange(4000) > 1000)
    finding = diagnose_without_position(record)
    assert (finding.verdict, finding.reason_code) == (Verdict.UNKNOWN, "manual_mode")


@pytest.mark.parametrize("slip_fraction", [1.0, 0.4])
@pytest.mark.parametrize("noise", [0.0, 0.05])
@pytest.mark.parametrize("is_reversed", [False, True])
def test_position_gives_deadband_slip_and_offset(slip_fraction, noise, is_reversed):
    record = simulate_flow_loop(np.full(2000, 3.0), slip_fraction, sp=np.full(2000, 40.0))
    position = record.position + 2 + np.random.default_rng(0).normal(0, noise, 2000)
    finding = diagnose_record(replace(record, position=100 - position if is_reversed else position))
    assert (finding.verdict, finding.reason_code) == (Verdict.FAULT, "fault_evidence")
    assert finding.indicators["deadband_op"] == pytest.approx(3, abs=0.3)
    assert finding.indicators["slip_op"] == pytest.approx(3 * slip_fraction, abs=0.3)
    assert finding.indicators["position_offset_op"] == pytest.approx(2, abs=0.3)


def test_a_position_that_follows_op_overrides_a_cycle_like_stiction():
    record = simulate_flow_loop(np.full(2000, 3.0))
    assert diagnose_without_position(record).verdict is Verdict.FAULT
    assert diagnose_record(replace(record, position=record.op)).verdict is Verdict.HEALTHY


@pytest.mark.parametrize("period", [25, 100, 400])
@pytest.mark.parametrize(
    "distort",
    [
        lambda op: np.roll(op, 1),
        lambda op: np.convolve(np.pad(op, (5, 0), "edge"), np.ones(6) / 6, "valid"),
        lambda op: op.round(),
        lambda op: op[::8].repeat(8),
        lambda op: op / 100,
        lambda op: np.minimum(2 * op, 100),
        lambda op: op + np.random.default_rng(0).normal(0, 0.5, len(op)),
    ],
    ids=["delayed", "lagged", "rounded", "polled", "fraction", "split_range", "noisy"],
)
def test_imperfect_feedback_of_a_healthy_valve_is_not_stiction(distort, period):
    op = 50 + 8 * np.sin(2 * np.pi * np.arange(2000) / period)
    response = measure_response(op, distort(op))
    assert response is None or not response.is_sticky


def test_a_stem_at_rest_is_stuck_unless_it_is_at_its_end_stop():
    op = np.linspace(40, 60, 600)
    assert measure_response(op, np.full(600, 42.0)).is_stuck
    assert measure_response(op, np.zeros(600)) is None


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 599), st.floats(width=32)), max_size=4))
def test_any_position_values_give_finite_measurements(patches):
    signals = np.tile(50 + 5 * np.sin(np.arange(600, dtype=np.float32) / 9), (2, 1))
    for row, start, value in patches:
        signals[row, start : start + 200] = value
    if response := measure_response(*signals):
        assert np.isfinite([response.offset, response.deadband or 0, response.slip or 0]).all()


def test_position_is_plotted_against_op():
    record = simulate_flow_loop(np.full(400, 3.0))
    *_, window = iter_loop_windows(record)
    plots = LoopPlotter().plot_record(record, window, diagnose_record(record))
    (plot,) = (plot for plot in plots if plot.title == "Position against OP")
    assert np.array_equal(plot.traces[0]["y"], record.position)


@pytest.mark.parametrize(("wave", "harmonic_ratio"), [(np.positive, 0), (np.sign, 1 / 3)])
@pytest.mark.parametrize("phase", [0.0, np.pi / 2])
def test_cycle_measures_match_known_waveforms(wave, harmonic_ratio, phase):
    angle = 2 * np.pi * (np.arange(VIEW_LENGTH) + 0.5) / 24
    view = np.float32([np.sin(angle - phase), wave(np.sin(angle)), 0 * angle])
    cycles = measure_cycles(compute_channels(view[None]))
    assert cycles.period_points[0] == pytest.approx(24, rel=0.05)
    assert cycles.quadrature[0] == pytest.approx(np.sin(phase), abs=0.05)
    assert cycles.harmonic_ratio[0] == pytest.approx(harmonic_ratio, abs=0.04)


def test_a_cycle_between_two_levels_of_pv_is_not_called_stiction():
    record = simulate_flow_loop(np.full(1000, 3.0))
    coarse = replace(record, pv=np.where(record.pv > 50, 51.5, 48.5), position=None)
    verdicts = [
        aggregate_by_fault(EVALUATOR.evaluate_record(item))[STICTION].verdict
        for item in (replace(record, position=None), coarse)
    ]
    assert verdicts[0] is Verdict.FAULT
    assert verdicts[1] is not Verdict.FAULT
