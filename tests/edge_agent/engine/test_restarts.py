"""Restarts and load change no result, and stored evidence does not pass as fresh."""

import orjson
import pytest

from edge_agent.engine.jobs import MAX_JOBS_BEFORE_DEFERRAL
from edge_agent.engine.snapshots import SnapshotBuilder
from edge_agent.store.serialization import pack, unpack
from edge_agent.user_requests import Command
from tests.support.plant import (
    START_S,
    EngineHarness,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_machine_config,
)

STICTION, BEARING = ("FIC101", "stiction"), ("P7", "bearing")
DAY_S = 86400


def get_votes(harness, asset_id="FIC101"):
    votes = harness.engine.monitors[asset_id].points[""].votes
    return {fault: vote.save_state()["scores"] for fault, vote in votes.items()}


def test_frequent_restarts_change_no_vote():
    harness, uninterrupted = EngineHarness(), EngineHarness()
    uninterrupted.send(make_loop_messages("stiction", 750))
    for first in range(0, 750, 30):
        harness = harness.restart()
        assert not harness.alarms[STICTION].evaluable
        harness.send(make_loop_messages("stiction", 30, first))
    assert harness.alarms[STICTION].active
    assert get_votes(harness) == get_votes(uninterrupted)


@pytest.mark.parametrize("index", [399, 300, 1_000_000])
def test_a_restored_window_needs_a_sample_that_continues_it(index):
    harness = EngineHarness()
    harness.send(make_loop_messages("normal", 400))
    harness = harness.restart()
    harness.send(make_loop_messages("normal", 1, index))
    assert not harness.alarms[STICTION].evaluable


def test_a_daily_sensor_alarms_despite_restarts():
    harness = EngineHarness()
    for day in range(6):
        harness = harness.restart() if day % 2 == 0 else harness
        harness.send(make_capture_messages("outer", 1, day, every_s=DAY_S))
        harness.wait(DAY_S)
    assert (harness.alarms[BEARING].active, harness.alarms[BEARING].evaluable) == (True, True)


def test_votes_from_before_a_long_outage_do_not_outvote_a_fault():
    harness = EngineHarness()
    harness.send(make_capture_messages("normal", 6))
    harness.send(make_capture_messages("outer", 1, 30, every_s=DAY_S))
    assert harness.alarms[BEARING].reason_code == "confirming"


def test_a_checkpoint_from_before_an_alarm_does_not_help_to_clear_it():
    harness = EngineHarness()
    harness.send(make_capture_messages("normal", 10))
    checkpoint = harness.engine.monitors["P7"].save_checkpoint()
    harness.send(make_capture_messages("outer", 6, 10))
    restarted = EngineHarness(harness.alarms.values())
    restarted.engine.monitors["P7"].restore_checkpoint(checkpoint)
    restarted.send(make_capture_messages("normal", 1, 20))
    assert restarted.alarms[BEARING].active


def test_relearn_is_stored_together_with_its_event():
    harness = EngineHarness()
    harness.send(make_capture_messages("normal", 3))
    harness.engine.execute_command(Command(command="relearn", asset="P7"), START_S)
    changes = harness.engine.alarms.take_changes()
    assert [event["type"] for event in changes.events] == ["relearned"]
    monitor = EngineHarness().engine.monitors["P7"]
    monitor.restore_checkpoint(changes.checkpoints["P7"])
    assert not monitor.buffers.points["waveform"].state.baseline.statistics
    assert monitor.points["waveform"].votes["bearing"].save_state()["scores"] == []


def test_a_damaged_checkpoint_leaves_the_loop_empty():
    harness, restarted = EngineHarness(), EngineHarness()
    harness.send(make_loop_messages("normal", 400))
    fields, arrays = unpack(harness.engine.monitors["FIC101"].save_checkpoint())
    monitor = restarted.engine.monitors["FIC101"]
    with pytest.raises(ValueError, match="do not fit"):
        monitor.restore_checkpoint(pack(fields, arrays | {"slow": arrays["slow"][:1]}))
    assert monitor.buffers.peek_window() is None


def test_settings_survive_a_restart():
    harness = EngineHarness(
        loops=[make_loop_config(mode="plant/tags/mode")],
        machines=[make_machine_config(running="plant/tags/running", speed="plant/tags/speed")],
    )
    settings = {"mode": b"MAN", "running": b"false", "speed": b"1234"}
    harness.send((f"plant/tags/{role}", value) for role, value in settings.items())
    harness = harness.restart()
    harness.wait(1)
    assert not harness.engine.is_receiving
    [(topic, body)] = make_capture_messages("normal", 1)
    harness.send([(topic, orjson.loads(body) | {"rpm": None}), *make_loop_messages("normal", 300)])
    assert harness.alarms[STICTION].reason_code == "manual_mode"
    assert harness.alarms[BEARING].reason_code == "stopped"
    assert harness.engine.monitors["P7"].buffers.peek_window("waveform").capture.rpm == 1234


def test_scores_depend_neither_on_index_nor_on_load(monkeypatch):
    monkeypatch.setattr("edge_agent.engine.jobs.MAX_JOBS_BEFORE_DEFERRAL", 2)
    monkeypatch.setattr("edge_agent.engine.engine.BATCH_SIZE", 1)
    names = [f"L{number}" for number in range(12)]
    alone, plant = EngineHarness(), EngineHarness(loops=[make_loop_config(name) for name in names])
    alone.send(make_loop_messages("stiction", 700))
    for _, body in make_loop_messages("stiction", 700):
        for name in names:
            plant.dispatcher.dispatch_message(f"plant/loops/{name}", body, START_S)
        plant.engine.apply_results(plant.runner.run_jobs(plant.engine.take_jobs()))
    plant.process_jobs()
    assert all(get_votes(plant, name) == get_votes(alone) for name in names)


def test_windows_that_may_change_an_alarm_do_not_wait_for_the_whole_plant():
    conditions = {f"L{number}": "normal" for number in range(100)} | {"STICKY": "stiction"}
    harness = EngineHarness(loops=[make_loop_config(name) for name in conditions])
    for first, count in ((0, 200), (200, 100)):
        harness.process_jobs()
        for name, condition in conditions.items():
            for topic, body in make_loop_messages(condition, count, first, name):
                harness.dispatcher.dispatch_message(topic, body, START_S)
    assert [job.asset_id for job in harness.engine.jobs][MAX_JOBS_BEFORE_DEFERRAL:] == ["STICKY"]
    harness.process_jobs()
    assert harness.health.window_count == 2 * len(conditions)


def test_an_overload_affects_only_the_assets_of_its_source():
    harness = EngineHarness()
    harness.send(make_loop_messages("normal", 250))
    harness.engine.signals.mark_gap("server", is_overload=True)
    harness.send(make_loop_messages("normal", 60, 250))
    assert harness.alarms[STICTION].evaluable


def test_an_asset_without_alarms_has_findings_and_an_impact_scaled_by_priority():
    options = {"alarms": {"stiction": False, "sensor": False}, "area": "PM1"}
    loops = [make_loop_config("A", **options), make_loop_config("B", priority="high", **options)]
    harness = EngineHarness(loops=loops, machines=[])
    for name in "AB":
        harness.send(make_loop_messages("stiction", 700, name=name))
    harness = harness.restart()
    for name in "AB":
        harness.send(make_loop_messages("stiction", 1, 700, name=name))
    advisory, high = SnapshotBuilder(harness.engine).list_assets()
    assert (advisory.alarms, advisory.findings["stiction"].verdict) == ({}, "fault")
    assert (high.area, high.priority) == ("PM1", "high")
    assert high.impact == 2 * advisory.impact > 0
