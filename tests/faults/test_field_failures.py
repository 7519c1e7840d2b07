"""Failures that users of similar products have reported. docs/reliability.md lists the others."""

import gc
import shutil
import weakref

from onnxruntime import InferenceSession

from benchmarks.faults.report import get_memory_mb
from edge_agent.assets.loop.buffers import POINT_ID
from edge_agent.models.bundle import MAX_BATCH, STARTER_DIRECTORY
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.deployed import read_anonymous_broker_settings
from tests.support.hub import HubProcess
from tests.support.plant import (
    EngineHarness,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_settings,
)

STATUS_TOPIC = "plantwatch/agents/edge-1"


def make_note_messages(count):
    for number in range(count):
        yield "plantwatch/annotations", {"id": f"n{number}", "asset": "P7", "text": "Greased"}


def test_3000_notes_survive_an_agent_outage_and_then_a_hub_outage(program, tmp_path):
    hub = HubProcess(tmp_path / "hub")
    shipped_settings = read_anonymous_broker_settings(
        "autosave"
    )  # 3,000 autosaves would slow the test
    with Mosquitto(program("mosquitto"), tmp_path / "broker", shipped_settings) as broker:
        config = make_settings(broker.url, hub=hub.enrol_agent())
        with Scada(broker.port, STATUS_TOPIC) as scada, AgentProcess(tmp_path, config) as agent:
            wait_until(lambda: scada.get_latest(STATUS_TOPIC).get("online"))
            agent.kill()
            scada.publish_all(make_note_messages(3000))
            agent.start()
            wait_until(lambda: agent.get_metric("hub_waiting", what="notes") == 3000, 200, 0.5)
            with hub:
                wait_until(lambda: not agent.get_metric("hub_waiting", what="notes"), interval=0.5)
                assert hub.get("/api/hub")["notes"] == 3000


def test_a_long_hub_outage_evicts_recordings_but_loses_no_note_or_alarm(mosquitto, tmp_path):
    hub = HubProcess(tmp_path / "hub")  # it never starts
    config = make_settings(
        mosquitto.url, hub=hub.enrol_agent(), history={"every": "1s", "quota_mb": 0.3}
    )
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config) as agent:
        wait_until(lambda: scada.get_latest(STATUS_TOPIC).get("online"))
        scada.publish_all([*make_note_messages(5), *make_capture_messages("normal", 20)])
        wait_until(lambda: agent.get_metric("recordings_evicted_total") > 10)
        agent.kill()
        agent.start()
        scada.publish_all(make_capture_messages("outer", 10, first=20))
        wait_until(
            lambda: (
                scada.get_events("raised") and agent.get_metric("hub_waiting", what="notes") == 5
            )
        )
        wait_until(lambda: agent.get("/healthz")["degraded"] == "hub")
        assert 0 < agent.get_metric("hub_waiting", what="recordings") <= 6
        assert agent.stop() == 0
        assert (tmp_path / "state" / "history.sqlite").stat().st_size <= 300_000


def test_a_broker_that_delivers_nothing_is_reported_as_no_data(mosquitto, tmp_path):
    config = make_settings(mosquitto.url, stale_after="2s")
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config) as agent:
        scada.publish_all(make_loop_messages("normal", 300))
        wait_until(
            lambda: (
                "no data" in scada.get_latest("plantwatch/alarms/FIC101/stiction").get("reason", "")
            )
        )
        wait_until(
            lambda: (
                scada.get_events("gateway_down")
                and not scada.get_latest(STATUS_TOPIC).get("receiving")
            )
        )
        assert (agent.get_metric("broker_connected"), agent.get_metric("healthy")) == (1, 0)


def test_memory_is_bounded_when_all_loops_are_due_and_models_are_swapped(tmp_path, monkeypatch):
    harness = EngineHarness(
        loops=[make_loop_config(f"L{number}") for number in range(300)], machines=[]
    )
    harness.send(make_loop_messages("stiction", 2100, name="L0"))
    engine, runner = harness.engine, harness.runner
    window = engine.monitors["L0"].buffers.peek_window(POINT_ID)
    model_key, batch_sizes, replaced_bundles, sizes_mb = runner.model_keys["L0"], [], [], []
    run = InferenceSession.run

    def run_and_record_batch_size(session, outputs, inputs):
        batch_sizes.extend(map(len, inputs.values()))
        return run(session, outputs, inputs)

    monkeypatch.setattr(InferenceSession, "run", run_and_record_batch_size)
    for swap in range(8):
        replaced_bundles.append(weakref.ref(runner.chains[model_key].bundle))
        runner.activate_model(
            model_key, shutil.copytree(STARTER_DIRECTORY / "loop", tmp_path / str(swap))
        )
        for monitor in engine.monitors.values():
            monitor.submit_window(POINT_ID, window)
        engine.process_pending_jobs(runner.run_jobs)
        sizes_mb.append(get_memory_mb())
    gc.collect()
    assert engine.health.window_count > 8 * 300
    assert max(batch_sizes) <= MAX_BATCH
    assert not any(bundle() for bundle in replaced_bundles)
    assert sizes_mb[-1] - sizes_mb[1] < 20
