from dataclasses import replace
from functools import cache

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.loop.grid import FIRST_WINDOW, HOP
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.loop.simulator.gateway import apply_deadband, quantize
from edge_agent.assets.loop.simulator.loops import (
    CONFOUNDING_CONDITIONS,
    convert_to_records,
    simulate_loops,
)
from edge_agent.assets.loop.simulator.plants import CLEAR_STICTION_RANGES
from edge_agent.assets.loop.simulator.transmitters import PV_FAULTS, inject_pv_fault
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import SENSOR, STICTION
from edge_agent.core.finding import Verdict
from edge_agent.core.signals import LoopRecord, LoopTrace, LoopWindow
from edge_agent.files import ReadOptions, read_recordings
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import simulate_record

EVALUATOR = RecordEvaluator(get_asset_type("loop"), alarming_only=True)
STICKY, HEALTHY = simulate_record("stiction"), simulate_record("normal")


@cache
def simulate_records(condition):
    rng = np.random.default_rng(0)
    return convert_to_records(rng, simulate_loops(rng, condition, 20, 1500, CLEAR_STICTION_RANGES))


def make_record(op, pv, **extra):
    return LoopRecord("loop", 1.0, np.arange(len(op), dtype=float), op, pv, **extra)


def make_sines(period, noise=0.02, samples=1500, phase=1.2):
    angle = 2 * np.pi * np.arange(samples) / period
    return np.sin([angle + phase, angle]) + np.random.default_rng(0).normal(0, noise, (2, samples))


def diagnose_record(record):
    return EVALUATOR.select_main_finding(EVALUATOR.evaluate_record(record))


def list_alarm_times(record, fault=None):
    """The sample counts at which an alarm is active."""
    return [
        FIRST_WINDOW + HOP * index
        for index, votes in enumerate(EVALUATOR.simulate_votes(EVALUATOR.evaluate_record(record)))
        if any(
            vote.verdict is Verdict.FAULT and fault in (None, vote.fault) for vote in votes.values()
        )
    ]


def test_sticky_loops_alarm_within_700_samples():
    for record in simulate_records("stiction"):
        assert list_alarm_times(record, STICTION)[0] <= 700
        assert not list_alarm_times(record, SENSOR)


@pytest.mark.parametrize("condition", ["normal", *CONFOUNDING_CONDITIONS])
def test_confounders_raise_no_alarm(condition):
    assert not any(list_alarm_times(record) for record in simulate_records(condition))


def test_an_alarm_follows_the_onset_and_the_repair():
    parts = (HEALTHY, STICKY, HEALTHY)
    times = list_alarm_times(
        make_record(
            *(np.concatenate([getattr(part, role) for part in parts]) for role in ("op", "pv"))
        )
    )
    assert 4000 < times[0] <= 4700
    assert 8000 < times[-1] < 11_000
    assert set(np.diff(times)) == {HOP}


@pytest.mark.parametrize("period_s", [0.05, 600])
def test_200_samples_in_any_unit_and_direction_without_a_set_point(period_s):
    op, pv = 1 - STICKY.op[-200:] / 100, 1e5 + 300 * STICKY.pv[-200:]
    short = LoopRecord("short", period_s, np.arange(200) * period_s, op, pv)
    assert diagnose_record(short).diagnosis == "stiction"


def test_a_cycle_longer_than_the_recent_history_is_found():
    positions = np.arange(30_000) / 60
    op, pv = (np.interp(positions, STICKY.time_s, signal) for signal in (STICKY.op, STICKY.pv))
    finding = diagnose_record(
        make_record(op, pv + np.random.default_rng(0).normal(0, 0.1, len(pv)))
    )
    assert finding.diagnosis == "stiction"


def test_indicators_match_the_simulated_valve():
    indicators = diagnose_record(STICKY).indicators
    assert indicators["apparent_stiction_op"] == pytest.approx(4, rel=0.3)


@pytest.mark.parametrize(("phase", "reason_code"), [(0.1, "oscillating"), (1.5, "inconclusive")])
def test_a_sine_is_no_fault_and_is_inconclusive_in_quadrature(phase, reason_code):
    finding = diagnose_record(make_record(*make_sines(60, noise=0, phase=phase)))
    assert (finding.verdict, finding.reason_code) == (Verdict.HEALTHY, reason_code)
    assert finding.indicators["valve_travel_op_per_hour"] == pytest.approx(4 * 60, rel=0.02)
    assert finding.indicators["valve_reversals_per_hour"] == pytest.approx(2 * 60, rel=0.03)


@pytest.mark.parametrize("period", [30, 120, 300])
@pytest.mark.parametrize("band", [0.1, 0.25])
@pytest.mark.parametrize("effect", [apply_deadband, quantize])
def test_a_staircase_sine_is_no_fault(effect, band, period):
    staircase = make_record(*effect(make_sines(period), np.full(2, band)))
    assert diagnose_record(staircase).verdict is not Verdict.FAULT
    assert not list_alarm_times(staircase)


def test_noise_is_healthy():
    finding = diagnose_record(make_record(*np.random.default_rng(0).normal(size=(2, 1000))))
    assert (finding.verdict, finding.reason) == (Verdict.HEALTHY, "")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"manual": np.ones(4000, bool)}, "manual mode"),
        ({"op": np.full(4000, 40.0)}, "OP is constant"),
        ({"op": np.full(4000, 100.0)}, "OP is saturated"),
        ({"op": np.minimum(STICKY.op, np.median(STICKY.op))}, "OP is saturated"),
        ({"op": STICKY.op[::400].repeat(400)}, "updates are too sparse"),
        ({"op": np.full(4000, np.nan)}, "bad or missing samples"),
    ],
)
def test_unknown_comes_with_its_reason(changes, reason):
    finding = diagnose_record(replace(STICKY, **changes))
    assert (finding.verdict, finding.reason) == (Verdict.UNKNOWN, reason)


def test_too_short_or_too_slowly_logged_a_record_is_unknown():
    assert (
        diagnose_record(make_record(STICKY.op[:150], STICKY.pv[:150])).reason == "too few samples"
    )
    assert diagnose_record(make_record(*make_sines(4.2))).reason == "too few updates in each cycle"


@pytest.mark.parametrize("kind", PV_FAULTS)
def test_a_broken_transmitter_is_diagnosed_and_suppresses_stiction(kind):
    broken = replace(STICKY, pv=inject_pv_fault(np.random.default_rng(0), STICKY.pv, kind))
    findings = EVALUATOR.evaluate_record(broken)[-1]
    stiction, sensor = findings[STICTION], findings[SENSOR]
    assert (stiction.verdict, stiction.reason) == (Verdict.UNKNOWN, f"sensor fault: {kind}")
    assert sensor.diagnosis == diagnose_record(broken).diagnosis == kind


def test_repeated_bad_quality_is_a_dropout_only_when_op_is_good():
    lost = np.where(np.arange(4000) % 100 < 10, np.nan, 0)
    assert diagnose_record(make_record(HEALTHY.op, HEALTHY.pv + lost)).diagnosis == "dropouts"
    assert (
        diagnose_record(make_record(HEALTHY.op + lost, HEALTHY.pv + lost)).verdict
        is Verdict.HEALTHY
    )


def test_held_values_are_never_a_flatline():
    pv = inject_pv_fault(np.random.default_rng(0), HEALTHY.pv[:1500], "flatline")
    trace = LoopTrace(1.0, 0.0, HEALTHY.op[:1500], pv)
    held = replace(trace, pv_reported=np.arange(1500) <= 500)
    repeated, silent = EVALUATOR.evaluate_windows([LoopWindow(trace), LoopWindow(held)])
    assert (repeated[SENSOR].verdict, silent[SENSOR].verdict) == (Verdict.FAULT, Verdict.UNKNOWN)


def test_a_batch_gives_the_same_findings_as_single_windows():
    windows = [*iter_loop_windows(STICKY), *iter_loop_windows(replace(HEALTHY, op=HEALTHY.op * 0))][
        ::7
    ]
    for batched, window in zip(
        EVALUATOR.evaluate_windows(windows[::-1])[::-1], windows, strict=True
    ):
        single = EVALUATOR.evaluate_windows([window])[0]
        assert (batched[STICTION].verdict, batched[STICTION].reason) == (
            single[STICTION].verdict,
            single[STICTION].reason,
        )
        assert batched[STICTION].score == pytest.approx(single[STICTION].score, abs=1e-4)


@pytest.mark.filterwarnings("error")
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(0, 599), st.integers(1, 600), st.floats(width=32)),
        max_size=5,
    )
)
def test_any_values_give_finite_findings(patches):
    signals = np.array([STICKY.op, STICKY.pv, STICKY.sp])[:, :600]
    for row, start, length, value in patches:
        signals[row, start : start + length] = value
    for findings in EVALUATOR.evaluate_record(make_record(*signals[:2], sp=signals[2])):
        assert all(0 <= finding.score <= 1 for finding in findings.values())
        assert b"null" not in orjson.dumps(dict(findings[STICTION].indicators))


def test_a_vibration_model_is_rejected():
    with pytest.raises(PlantwatchError, match="vibration model"):
        RecordEvaluator(get_asset_type("loop"), Bundle.load_starter("vibration"))


@pytest.mark.parametrize(("name", "sticky"), [("PAP12", True), ("CHEM17", False)])
def test_real_development_loops(real_data, name, sticky):
    (real,) = read_recordings(real_data / "loops" / f"{name}.csv", ReadOptions())
    assert diagnose_record(real).diagnosis == ("stiction" if sticky else "normal")
    assert bool(list_alarm_times(real)) == sticky
