"""Stale, implausible or mistimed data is never healthy, and usable data is still evaluated."""

from dataclasses import replace

import numpy as np
import orjson
import pytest

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.core.modes import is_manual, is_stopped
from edge_agent.decode.encode import encode_waveform
from tests.support.plant import (
    PUMP,
    START_S,
    EngineHarness,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_machine_config,
    simulate_record,
)

STICTION, SENSOR, BEARING = ("FIC101", "stiction"), ("FIC101", "sensor"), ("P7", "bearing")
TOPIC = "plant/loops/FIC101"
BY_EXCEPTION = [{"topic": "plant/loops/#", "format": "json", "by_exception": True}]
HOUR_S, DAY_S = 3600, 86400


def make_rows(*arguments, **options):
    return [orjson.loads(body) for _, body in make_loop_messages(*arguments, **options)]


def send_rows(harness, rows, interval_s=0):
    for row in rows:
        harness.dispatcher.dispatch_message(TOPIC, orjson.dumps(row), START_S)
        if interval_s:
            harness.wait(interval_s)
        harness.process_jobs()
    harness.wait(0)


def select_keys(row, *keys):
    return {key: row[key] for key in ("ts", *keys)}


def get_trace(harness):
    return harness.engine.monitors["FIC101"].buffers.peek_window().recent


@pytest.mark.parametrize(
    ("distinct_time_count", "sample_count"), [(1, 40), (2, 40), (50, 450), (150, 450)]
)
def test_repeated_timestamps_are_stale(distinct_time_count, sample_count):
    harness, rows = EngineHarness(), make_rows("normal", 400)
    send_rows(harness, rows, 1)
    assert harness.alarms[STICTION].evaluable
    send_rows(harness, (rows[-distinct_time_count:] * sample_count)[:sample_count], 1)
    assert harness.alarms[STICTION].reason_code == "stale_data"
    send_rows(harness, make_rows("normal", 110, 400), 1)
    assert harness.alarms[STICTION].evaluable


@pytest.mark.parametrize("has_new_timestamps", [False, True])
def test_a_repeated_capture_is_not_healthy(has_new_timestamps):
    harness, messages = EngineHarness(), list(make_capture_messages("normal", 3))
    harness.send(messages[:2])
    harness.send(messages[2:])
    assert harness.alarms[BEARING].evaluable
    topic, body = messages[-1]
    for index in range(4):
        changes = {"ts": START_S + 10 + index} if has_new_timestamps else {}
        harness.send([(topic, orjson.loads(body) | changes)])
        harness.wait(30)
    assert not harness.alarms[BEARING].evaluable


@pytest.mark.parametrize(
    ("sources", "lost", "kept"), [(BY_EXCEPTION, "pv", "op"), (None, "op", "pv")]
)
def test_a_silent_signal_clears_no_alarm(sources, lost, kept):
    harness = EngineHarness(**({"sources": sources} if sources else {}))
    send_rows(harness, make_rows("stiction", 800))
    send_rows(harness, (select_keys(row, kept) for row in make_rows("stiction", 2500, 800)))
    alarm = harness.alarms[STICTION]
    assert (alarm.active, alarm.evaluable, alarm.reason) == (True, False, f"no data for {lost}")


@pytest.mark.parametrize("outage_count", [1, 2])
def test_an_outage_is_not_learned_as_the_capture_interval(outage_count):
    harness = EngineHarness()
    for index, message in enumerate(make_capture_messages("normal", 4 * (outage_count + 1))):
        harness.wait(HOUR_S if index % 4 else 14 * DAY_S)
        harness.send([message])
    harness.wait(2 * HOUR_S)
    assert harness.alarms[BEARING].evaluable
    harness.wait(2 * HOUR_S)
    assert harness.alarms[BEARING].reason_code == "no_data"


@pytest.mark.parametrize("code", [-9999.0, 32767.0, 12345.0, -1.0, 0.0])
@pytest.mark.parametrize("roles", [["op"], ["pv"], ["sp"], ["op", "pv", "sp"]])
def test_sentinel_codes_are_missing_samples(code, roles):
    harness, rows = EngineHarness(), make_rows("stiction", 700)
    for row in rows[150::300]:
        row |= dict.fromkeys(roles, code)
    send_rows(harness, rows)
    assert (harness.alarms[STICTION].active, harness.alarms[SENSOR].active) == (True, False)
    assert np.isnan(getattr(get_trace(harness), roles[0])).nonzero()[0].tolist() == [150, 450]


@pytest.mark.parametrize(
    ("value", "dropped"), [(0.0, slice(50, None, 90)), (-9999.0, slice(300, None))]
)
def test_a_transmitter_dropout_is_a_sensor_fault(value, dropped):
    harness, rows = EngineHarness(), make_rows("normal", 900)
    for row in rows[dropped]:
        row["pv"] = value
    send_rows(harness, rows)
    assert (harness.alarms[SENSOR].active, harness.alarms[SENSOR].diagnosis) == (True, "dropouts")


def test_a_sensor_is_not_healthy_while_its_fault_is_being_confirmed():
    harness = EngineHarness()
    send_rows(harness, make_rows("normal", 600) + make_rows("normal", 100, 600, pv=None), 1)
    assert harness.alarms[SENSOR].reason_code == "confirming"


def test_real_values_that_equal_a_code_or_step_far_are_kept():
    harness, rows = EngineHarness(), make_rows("normal", 300)
    for index, row in enumerate(rows):
        row |= {"pv": float(990 + index % 10), "sp": 1500.0 * (index > 280)}
    send_rows(harness, rows)
    assert np.isfinite([get_trace(harness).pv, get_trace(harness).sp]).all()


@pytest.mark.parametrize(("speed", "expected_rpm"), [(-9999, 1480), (65535, 1480), (999, 999)])
def test_a_sentinel_speed_is_replaced_by_the_configured_one(speed, expected_rpm):
    harness = EngineHarness(machines=[make_machine_config(speed="plant/tags/P7", rpm=1480)])
    [(topic, body)] = make_capture_messages("normal", 1)
    harness.send([("plant/tags/P7", b"%d" % speed), (topic, orjson.loads(body) | {"rpm": None})])
    window = harness.engine.monitors["P7"].buffers.peek_window("waveform")
    assert window.capture.rpm == expected_rpm


@pytest.mark.parametrize("sources", [None, BY_EXCEPTION])
@pytest.mark.parametrize("configured_s", [1, 600])
def test_a_wrong_period_is_replaced_by_the_measured_one(configured_s, sources):
    options = {"sources": sources} if sources else {}
    harness = EngineHarness(loops=[make_loop_config(period=configured_s)], **options)
    send_rows(harness, make_rows("stiction", 3600, period_s=15))
    assert harness.alarms[STICTION].active
    assert get_trace(harness).period_s == get_trace(harness.restart()).period_s == 15


def test_fast_noisy_samples_are_averaged_at_the_configured_period():
    harness, rng = EngineHarness(), np.random.default_rng(0)
    rows = [
        row | {"ts": row["ts"] + tenth / 10, "pv": row["pv"] + rng.normal(0, 1)}
        for row in make_rows("stiction", 300)
        for tenth in range(-4, 5)
    ]
    send_rows(harness, rows[4:])
    trace = get_trace(harness)
    assert trace.period_s == 1
    assert np.std(trace.pv - simulate_record("stiction").pv[:300]) < 0.4


@pytest.mark.parametrize("skew_s", [-30, 30])
def test_skewed_clocks_are_unknown(skew_s):
    harness = EngineHarness()
    for row in make_rows("normal", 500):
        pv = select_keys(row, "pv") | {"ts": row["ts"] + skew_s}
        send_rows(harness, [select_keys(row, "op"), pv])
    assert harness.alarms[STICTION].reason_code == "clock_skew"


def test_tags_that_are_uploaded_in_separate_batches_are_not_skewed():
    harness, rows = EngineHarness(), make_rows("stiction", 900)
    for first in range(0, 900, 30):
        for role in ("op", "pv"):
            send_rows(harness, (select_keys(row, role) for row in rows[first : first + 30]))
    assert (harness.alarms[STICTION].active, harness.alarms[STICTION].evaluable) == (True, True)


def test_a_lost_position_is_not_held_and_leaves_the_loop_evaluable():
    harness = EngineHarness(loops=[make_loop_config(position=f"{TOPIC}/position")])
    send_rows(harness, (row | {"position": row["op"]} for row in make_rows("normal", 300)), 1)
    assert np.array_equal(get_trace(harness).position, get_trace(harness).op)
    send_rows(harness, make_rows("normal", 200, 300), 1)
    assert get_trace(harness).position is None
    assert harness.alarms[STICTION].evaluable


@pytest.mark.parametrize("sources", [None, BY_EXCEPTION])
def test_a_loop_in_manual_with_a_constant_op_keeps_voting(sources):
    options = {"sources": sources} if sources else {}
    harness = EngineHarness(loops=[make_loop_config(period=10, mode=f"{TOPIC}/mode")], **options)
    rows = make_rows("normal", 1000, period_s=10, op=40.0, mode="MAN")
    if sources:
        rows[1:] = [select_keys(row, "pv") for row in rows[1:]]
    send_rows(harness, rows, 10)
    finding = harness.engine.monitors["FIC101"].get_voted_finding("performance")
    assert (finding.verdict, finding.diagnosis) == ("fault", "manual")
    assert harness.alarms[STICTION].reason_code == "manual_mode"


def test_a_long_capture_votes_with_every_piece_and_is_learned_once():
    harness = EngineHarness()
    pieces = [simulate_machine(np.random.default_rng(seed), "normal", PUMP) for seed in range(6)]
    capture = replace(
        pieces[0], time_s=START_S, samples=np.concatenate([p.samples for p in pieces])
    )
    harness.send([("plant/vib/P7", encode_waveform(capture))])
    baseline = harness.engine.monitors["P7"].buffers.points["waveform"].state.baseline
    assert harness.health.window_count >= 6
    assert [entry.capture_count for entry in baseline.statistics] == [1]


def test_enumeration_text_is_read_by_its_name():
    assert [is_manual(mode) for mode in ("Auto_0", "Manual_1")] == [False, True]
    assert [is_manual("Regel_2", [auto]) for auto in ("2", "regel", "3")] == [False, False, True]
    assert [is_stopped(state) for state in ("Stopped_1", "Running_0")] == [True, False]
