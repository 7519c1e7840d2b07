from dataclasses import replace

import numpy as np
import pytest

from edge_agent.core.finding import Finding
from edge_agent.engine import plant_analysis
from edge_agent.engine.snapshots import SnapshotBuilder
from tests.support.plant import START_S, EngineHarness, make_loop_config
from tests.support.units import make_unit_messages, simulate_cascade, simulate_twins, simulate_unit


def create_harness(records, **settings):
    loops = [make_loop_config(record.name) for record in records]
    return EngineHarness(loops=loops, machines=[], **settings)


def make_detector_naive(harness):
    """Any loop that oscillates looks sticky, whatever the model says."""
    run_jobs = harness.runner.run_jobs
    sticky = Finding.create_fault("stiction", "stiction", 0.99, "evidence")
    harness.runner.run_jobs = lambda jobs: [
        replace(result, findings={**result.findings, "stiction": sticky})
        if result.findings["oscillation"].indicators.get("oscillating")
        else result
        for result in run_jobs(jobs)
    ]


def list_raised(harness):
    events = harness.engine.alarms.take_changes().events
    return sorted((event["asset"], event["fault"]) for event in events if event["type"] == "raised")


@pytest.mark.parametrize("max_loop_count", [300, 0], ids=["full check", "partial check"])
def test_one_cause_gives_one_alarm_with_its_evidence(monkeypatch, max_loop_count):
    monkeypatch.setattr(plant_analysis, "MAX_LOOPS_FOR_FULL_CHECK", max_loop_count)
    records = [*simulate_unit(), *simulate_twins()[:2]]
    harness = create_harness(records, alarms={"oscillation": True})
    make_detector_naive(harness)
    harness.send(make_unit_messages(records))
    assert list_raised(harness) == [(name, "stiction") for name in ("FIC0", "TWIN0", "TWIN1")]
    evidence_ids = {recording.event_id for recording in harness.recordings}
    assert harness.alarms["FIC0", "stiction"].event_id in evidence_ids
    disturbed = SnapshotBuilder(harness.engine).get_asset("FIC2").asset
    assert disturbed.role.describe()["root_cause"] == "FIC0"
    assert disturbed.findings["oscillation"].diagnosis == "external"
    assert disturbed.alarms["stiction"].reason_code == "disturbed"


def test_no_disturbed_loop_alarms_after_the_source_is_repaired():
    records = simulate_unit()
    harness = create_harness(records)
    make_detector_naive(harness)
    harness.send(make_unit_messages(records))
    noise = np.random.default_rng(0).normal(0, 0.02, (len(records), 2, 2000))
    repaired = [
        replace(item, op=item.op.mean() + op * item.op.std(), pv=item.sp + pv * item.pv.std())
        for item, (op, pv) in zip(records, noise, strict=True)
    ]
    harness.send(make_unit_messages(repaired, start_s=START_S + 2000))
    assert list_raised(harness) == [("FIC0", "stiction")]
    assert all(monitor.role.group is None for monitor in harness.engine.monitors.values())


def test_an_active_alarm_does_not_clear_when_its_loop_is_found_disturbed():
    source, other, *_ = simulate_unit()
    harness = create_harness([source, other])
    make_detector_naive(harness)
    harness.send(make_unit_messages([other], count=1000))
    assert harness.alarms[other.name, "stiction"].active
    harness.send(make_unit_messages([source, other], first=1000, count=1000))
    alarm = harness.alarms[other.name, "stiction"]
    assert (alarm.active, alarm.evaluable, alarm.reason_code) == (True, False, "disturbed")


def test_a_cascade_master_gets_no_valve_alarm():
    records = simulate_cascade()
    harness = create_harness(records)
    make_detector_naive(harness)
    harness.send(make_unit_messages(records))
    assert list_raised(harness) == [("FIC", "stiction")]
    assert harness.alarms["TIC", "stiction"].reason_code == "cascade_master"


def test_an_alarm_waits_for_the_analysis_and_is_raised_if_that_fails():
    records = simulate_twins()[:2]
    harness = create_harness(records)
    plant = harness.engine.plant
    plant.process_due_runs = list
    harness.send(make_unit_messages(records[:1]))
    alarm = harness.alarms["TWIN0", "stiction"]
    assert (alarm.active, alarm.reason_code) == (False, "confirming")
    plant.apply_result(plant.take_check(), None)
    assert list_raised(harness) == [("TWIN0", "stiction")]
    assert plant.take_check() is None
