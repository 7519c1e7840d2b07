from dataclasses import replace

import pytest

from edge_agent.assets.registry import find_type_for_model
from edge_agent.core.faults import STICTION
from edge_agent.engine import shadow
from edge_agent.engine.detector_runner import ModelKey
from edge_agent.models.bundle import STARTER_DIRECTORY, Bundle, write_bundle
from tests.support.plant import EngineHarness, make_capture_messages, make_loop_messages

LOOPS = ModelKey("loop", STARTER_DIRECTORY / "loop")
MACHINES = ModelKey(find_type_for_model("vibration").id, STARTER_DIRECTORY / "vibration")


@pytest.fixture(autouse=True)
def _disable_idle_time(monkeypatch):
    monkeypatch.setattr(shadow, "IDLE_RATIO", 0)


def write_loop_bundle(directory, network_kind="loop", **changes):
    models = {"classifier": (STARTER_DIRECTORY / network_kind / "classifier.onnx").read_bytes()}
    return write_bundle(directory, replace(Bundle.load_starter("loop").manifest, **changes), models)


def test_disagreement_is_counted_and_changes_no_alarm(tmp_path):
    harness = EngineHarness()
    insensitive = write_loop_bundle(tmp_path, thresholds={"pooling": {"offset": -50.0}})
    harness.runner.set_shadow_model(LOOPS, insensitive.directory)
    harness.send(make_loop_messages("stiction", 1500))
    evaluator = harness.runner.shadows[LOOPS]
    assert harness.event_types == ["raised"]
    assert evaluator.window_count == harness.health.window_count
    assert (evaluator.live_only_fault_count > 0, evaluator.shadow_only_fault_count) == (True, 0)
    assert evaluator.list_largest_differences() == {
        "FIC101": (
            evaluator.window_count,
            evaluator.window_count,
            evaluator.window_count - evaluator.live_only_fault_count,
        )
    }


def test_failing_shadow_does_not_affect_live_model(tmp_path):
    harness = EngineHarness()
    harness.runner.set_shadow_model(
        LOOPS, write_loop_bundle(tmp_path, network_kind="vibration").directory
    )
    harness.send(make_loop_messages("stiction", 900))
    assert "failed and is stopped" in harness.runner.shadows[LOOPS].problem
    assert harness.alarms["FIC101", STICTION].active
    assert (harness.health.problems, harness.health.dropped.total()) == ({}, 0)


def test_shadow_is_idle_after_a_batch(monkeypatch):
    monkeypatch.setattr(shadow, "IDLE_RATIO", 1e9)
    harness = EngineHarness()
    harness.runner.set_shadow_model(LOOPS, STARTER_DIRECTORY / "loop")
    harness.send(make_loop_messages("stiction", 900))
    assert harness.runner.shadows[LOOPS].window_count == 1


def test_shadow_does_not_update_baseline():
    plain, shadowed = EngineHarness(), EngineHarness()
    shadowed.runner.set_shadow_model(MACHINES, STARTER_DIRECTORY / "vibration")
    for harness in (plain, shadowed):
        harness.send(make_capture_messages("normal", 4))
    assert shadowed.runner.shadows[MACHINES].window_count == 4
    expected = plain.engine.monitors["P7"].buffers.save_checkpoint()
    assert shadowed.engine.monitors["P7"].buffers.save_checkpoint() == expected
