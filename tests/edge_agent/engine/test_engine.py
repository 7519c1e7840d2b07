import pytest

from edge_agent.assets.loop.detectors.stiction import StictionDetector
from edge_agent.user_requests import Command, RequestError
from tests.support.plant import (
    START_S,
    EngineHarness,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_machine_config,
)

STICTION, BEARING = ("FIC101", "stiction"), ("P7", "bearing")


def execute_command(harness, **fields):
    harness.engine.execute_command(Command.model_validate(fields), START_S + harness.monotonic_s)


@pytest.fixture
def alarmed():
    harness = EngineHarness()
    harness.send(make_loop_messages("stiction", 700))
    return harness


def test_stiction_alarms_within_700_samples_and_clears_after_repair(alarmed):
    assert alarmed.event_types == ["raised"]
    assert [recording.event_id for recording in alarmed.recordings] == [
        "",
        alarmed.alarms[STICTION].event_id,
    ]
    alarmed.send(make_loop_messages("normal", 4000, first=700))
    assert alarmed.event_types == ["raised", "cleared"]


@pytest.mark.parametrize(("condition", "diagnosis"), [("outer", "outer"), ("normal", "normal")])
def test_a_bearing_gets_its_verdict_within_ten_captures(condition, diagnosis):
    harness = EngineHarness()
    harness.send(make_capture_messages(condition, 10))
    alarm = harness.alarms[BEARING]
    assert (alarm.evaluable, alarm.active) == (True, condition != "normal")
    assert alarm.diagnosis == diagnosis


def test_lost_data_never_clears_an_alarm_and_never_looks_healthy(alarmed):
    alarmed.wait(3600)
    alarm = alarmed.alarms[STICTION]
    assert (alarm.active, alarm.evaluable) == (True, False)
    assert "no data" in alarm.reason
    alarmed.send(make_loop_messages("stiction", 1, first=700))
    assert alarmed.alarms[STICTION].evaluable
    assert alarmed.event_types == ["raised", "gateway_down", "gateway_up"]


def test_a_dead_gateway_is_one_event():
    names = [f"L{number}" for number in range(500)]
    harness = EngineHarness(loops=[make_loop_config(name) for name in names])
    harness.send(
        message for name in names for message in make_loop_messages("normal", 1, name=name)
    )
    harness.wait(120)
    assert harness.event_types == ["gateway_down"]
    assert all("no data" in harness.alarms[name, "stiction"].reason for name in names)


def test_by_exception_loop_is_evaluable_while_its_gateway_is_alive():
    sources = [{"topic": "plant/loops/#", "format": "json", "by_exception": True}]
    harness = EngineHarness(sources=sources)
    harness.send(make_loop_messages("normal", 302))
    for _ in range(20):
        harness.wait(60)
        harness.send(make_loop_messages("normal", 1, name="another"))
    assert harness.alarms[STICTION].evaluable
    harness.wait(600)
    assert not harness.alarms[STICTION].evaluable


def test_clock_skew_of_one_loop_does_not_affect_another():
    harness = EngineHarness(loops=[make_loop_config(), make_loop_config("FAST")])
    fast = make_loop_messages("stiction", 700, first=400_000, name="FAST")
    harness.send(
        message
        for pair in zip(fast, make_loop_messages("stiction", 700), strict=True)
        for message in pair
    )
    assert harness.alarms[STICTION].active
    assert harness.alarms["FAST", "stiction"].active


def test_malformed_messages_do_not_affect_valid_ones(alarmed, caplog):
    malformed = [b"", b"{", b"\xff\xfe", b"[[[[", b'{"ts": "noon", "op": 1}']
    harness, messages = EngineHarness(), []
    for index, message in enumerate(make_loop_messages("stiction", 700)):
        messages += [message, (message[0], malformed[index % len(malformed)])]
    harness.send(messages)
    assert harness.health.dropped.total() == 700
    assert len(caplog.records) <= 3
    expected = alarmed.engine.monitors["FIC101"].points[""].score_history
    assert harness.engine.monitors["FIC101"].points[""].score_history == expected


def test_plant_data_may_share_the_topic_root_and_own_messages_are_ignored():
    harness = EngineHarness(topic_root="plant", sources=[{"topic": "plant/#", "format": "json"}])
    harness.send([("plant/alarms/P7/bearing/active", b"1"), *make_loop_messages("normal", 1)])
    assert harness.engine.is_receiving
    assert harness.health.dropped.total() == 0


def test_latest_values_are_the_last_good_ones():
    harness, topic = EngineHarness(), "plant/loops/FIC101"
    harness.send([(topic, {"ts": START_S - 500, "op": 0, "pv": 0, "sp": 8})], retained=True)
    harness.send([(topic, {"ts": START_S + 86400, "op": 1, "pv": 1})])
    harness.send([(topic, {"ts": START_S + 1, "op": 41.2, "pv": 7.9})])
    harness.send([(topic, {"ts": START_S, "op": 2, "pv": 2})])
    harness.send([(topic, {"ts": START_S + 2, "op": "I/O Timeout", "pv": 1e300})])
    inputs = harness.engine.monitors["FIC101"].buffers.inputs
    latest = {role: tag_input.value for role, tag_input in inputs.items()}
    assert latest == {"op": 41.2, "pv": 7.9, "sp": 8}


@pytest.mark.parametrize(
    ("role", "value", "reason"), [("mode", "MAN", "manual"), ("running", False, "stopped")]
)
def test_mode_and_running_tags_gate_a_loop(role, value, reason):
    harness = EngineHarness(loops=[make_loop_config(**{role: f"plant/loops/FIC101/{role}"})])
    harness.send(make_loop_messages("stiction", 900, **{role: value}))
    assert harness.event_types == []
    assert reason in harness.alarms[STICTION].reason
    harness.send(
        make_loop_messages("stiction", 1000, 900, **{role: "AUTO" if role == "mode" else True})
    )
    assert harness.event_types == ["raised"]


def test_a_stopped_machine_is_unknown():
    harness = EngineHarness(machines=[make_machine_config(running="plant/tags/P7")])
    harness.send([("plant/tags/P7", b"false"), *make_capture_messages("outer", 10)])
    assert (harness.event_types, harness.alarms[BEARING].reason) == ([], "the machine is stopped")


def test_repeated_and_retained_captures_do_not_vote():
    harness = EngineHarness()
    harness.send(list(make_capture_messages("outer", 1)) * 10)
    harness.send(make_capture_messages("outer", 10, first=1), retained=True)
    assert (harness.health.window_count, harness.event_types) == (1, [])


def test_worst_point_represents_machine_and_timed_out_point_does_not_block_clearing():
    points = [{"id": end, "waveform": f"plant/vib/{end}"} for end in ("DE", "NDE")]
    harness = EngineHarness(machines=[make_machine_config(points=points)])
    harness.send(
        [
            *make_capture_messages("outer", 10, name="DE"),
            *make_capture_messages("normal", 9, name="NDE"),
        ]
    )
    alarm = harness.alarms[BEARING]
    assert (alarm.active, alarm.point) == (True, "DE")
    harness.wait(5 * 3600)
    harness.send(make_capture_messages("normal", 30, first=10, name="DE"))
    alarm = harness.alarms[BEARING]
    assert (alarm.active, alarm.evaluable, alarm.reason) == (False, False, "NDE: no data")


def test_commands_are_audited_and_shelving_expires(alarmed):
    alarm = alarmed.alarms[STICTION]
    execute_command(
        alarmed, command="acknowledge", asset="FIC101", event_id=alarm.event_id, by="Ann"
    )
    execute_command(alarmed, command="shelve", asset="FIC101", fault="stiction", duration="20s")
    execute_command(alarmed, command="relearn", asset="P7")
    alarmed.wait(19)
    alarm = alarmed.alarms[STICTION]
    assert (alarm.state, alarm.active) == ("shelved", True)
    alarmed.wait(1)
    assert alarmed.alarms[STICTION].state == "unacknowledged"
    assert alarmed.event_types == ["raised", "acknowledged", "shelved", "relearned", "unshelved"]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"command": "acknowledge", "event_id": "older"}, "has changed"),
        ({"command": "shelve", "duration": "90d"}, "at most 30d"),
        ({"command": "shelve", "fault": "bearing"}, "no bearing alarm"),
        ({"command": "relearn"}, "only machines"),
        ({"command": "unshelve", "asset": "nobody"}, "no asset"),
    ],
)
def test_invalid_command_changes_nothing(alarmed, fields, message):
    with pytest.raises(RequestError, match=message):
        execute_command(alarmed, **{"asset": "FIC101"} | fields)
    assert alarmed.event_types == ["raised"]


def test_restored_loop_is_evaluated_at_its_first_new_sample(alarmed):
    restarted = EngineHarness(stored_alarms=alarmed.alarms.values())
    checkpoint = alarmed.engine.monitors["FIC101"].buffers.save_checkpoint()
    restarted.engine.monitors["FIC101"].buffers.restore_checkpoint(checkpoint)
    alarm = restarted.alarms[STICTION]
    assert (alarm.active, alarm.evaluable) == (True, False)
    restarted.send(make_loop_messages("stiction", 1, first=700))
    alarm = restarted.alarms[STICTION]
    assert (alarm.active, alarm.evaluable, restarted.event_types) == (True, True, [])


def test_a_window_that_lost_samples_to_overload_is_unknown(alarmed):
    alarmed.dispatcher.mark_gap(is_overload=True)
    alarmed.send(make_loop_messages("stiction", 105, first=700))
    assert "overload" in alarmed.alarms[STICTION].reason
    alarmed.send(make_loop_messages("stiction", 100, first=805))
    assert alarmed.alarms[STICTION].evaluable


def test_a_failing_detector_degrades_only_its_own_assets(monkeypatch):
    monkeypatch.setattr(StictionDetector, "detect_faults", lambda *_: 1 / 0)
    harness = EngineHarness()
    harness.send([*make_loop_messages("stiction", 302), *make_capture_messages("outer", 10)])
    assert harness.alarms[STICTION].reason == "the detector failed"
    assert harness.alarms[BEARING].active
    assert list(harness.health.problems) == ["loop_detector"]


def test_a_corrupt_bundle_degrades_only_its_own_assets(tmp_path):
    (tmp_path / "manifest.json").write_text("{")
    harness = EngineHarness(
        loops=[make_loop_config(), make_loop_config("BROKEN", model=str(tmp_path))]
    )
    harness.send(
        [*make_loop_messages("stiction", 700), *make_loop_messages("stiction", 700, name="BROKEN")]
    )
    assert harness.alarms[STICTION].active
    assert "model" in harness.alarms["BROKEN", "stiction"].reason
    assert list(harness.health.problems) == ["loop_model"]


def test_relearn_discards_the_baseline_of_a_job_in_progress():
    harness = EngineHarness()
    engine, point = harness.engine, harness.engine.monitors["P7"].buffers.points["waveform"]
    harness.send(make_capture_messages("normal", 3))
    learned_baseline = point.state.baseline.to_json()
    assert point.state.baseline.statistics

    [(topic, payload)] = make_capture_messages("normal", 1, first=3)
    harness.dispatcher.dispatch_message(topic, payload, START_S)
    results = harness.runner.run_jobs(engine.take_jobs())
    assert point.state.baseline.to_json() == learned_baseline  # the job has updated a copy
    execute_command(harness, command="relearn", asset="P7")
    engine.apply_results(results)
    assert not point.state.baseline.statistics
    alarm = harness.alarms[BEARING]
    assert (alarm.evaluable, alarm.reason_code) == (False, "learning")

    harness.send(make_capture_messages("normal", 1, first=4))
    assert point.state.baseline.statistics


def test_baseline_does_not_depend_on_batch_size():
    sequential, batched = EngineHarness(), EngineHarness()
    messages = list(make_capture_messages("normal", 4))
    sequential.send(messages)
    for topic, payload in messages:
        batched.dispatcher.dispatch_message(topic, payload, START_S)
    batched.process_jobs()
    expected = sequential.engine.monitors["P7"].buffers.save_checkpoint()
    assert batched.engine.monitors["P7"].buffers.save_checkpoint() == expected
