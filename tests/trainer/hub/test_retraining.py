from dataclasses import replace

import numpy as np

from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.decode.encode import encode_waveform
from edge_agent.models.bundle import STARTER_DIRECTORY
from tests.support.hub import make_loop_recording, make_uploaded_note
from tests.support.notes import install_stub_encoder
from tests.support.plant import START_S, EngineHarness, simulate_record
from trainer.hub import acceptance_checks, retraining

NOTES = {"sensor": "Sensor cable damaged", "bearing": "Bearing damaged"}


def simulate_captures(seed, cause, count=12):
    """Yield hourly captures. A sensor fault adds interference bursts that resemble impacts."""
    rng = np.random.default_rng(seed)
    machine = draw_machine(rng, rate_hz=12000, rpm=1480, confounders=[])
    for hour in range(count):
        condition = "outer" if cause == "bearing" else "normal"
        capture = simulate_machine(rng, condition, machine, damage=4, time_s=START_S + 3600 * hour)
        if cause == "sensor":
            bursts = np.arange(len(capture.samples)) % 139 < 20
            interference = 8 * capture.samples.std() * bursts * rng.standard_normal(len(bursts))
            capture = replace(capture, samples=capture.samples + np.float32(interference)[:, None])
        yield capture


def run_retraining(store, if_changed=False):
    return "\n".join(retraining.run_retraining(store, train=True, if_changed=if_changed))


def test_retrained_model_distinguishes_cable_faults_from_bearing_faults(
    store, monkeypatch, tmp_path
):
    install_stub_encoder(monkeypatch, tmp_path)
    monkeypatch.setattr(acceptance_checks, "SIMULATED_MACHINES", 3)
    # With the minimum of three machines per cause, the cause model is rarely confident.
    for seed, cause in enumerate(["sensor"] * 7 + ["bearing"] * 9 + ["normal"] * 12):
        recordings = [
            Recording("machine", f"P{seed}", "waveform", WaveformWindow(capture))
            for capture in simulate_captures(seed, cause)
        ]
        store.recordings.add("edge-1", [recording.to_bytes() for recording in recordings])
        if cause in NOTES:
            store.note_store.add("edge-1", [make_uploaded_note(NOTES[cause], f"P{seed}")])
    outcome = run_retraining(store)
    assert "passed the acceptance checks" in outcome, outcome
    assert "have not changed" in run_retraining(store, if_changed=True)
    store.models.promote(store.models.describe("vibration")["candidate"]["id"])

    def detect_alarms(model, cause, seed=99):
        harness = EngineHarness(machines=[{"id": "P7", "waveform": "plant/vib/P7"}])
        harness.runner.activate_model(harness.runner.model_keys["P7"], model)
        harness.send(
            ("plant/vib/P7", encode_waveform(capture))
            for capture in simulate_captures(seed, cause, 16)
        )
        # A bearing alarm raised before the cause model has enough captures stays active, but is not
        # evaluable.
        active_alarms = (
            alarm for alarm in harness.alarms.values() if alarm.active and alarm.evaluable
        )
        return {alarm.fault: alarm.diagnosis for alarm in active_alarms}

    retrained = store.models.get_live_directory("vibration")
    assert list(detect_alarms(STARTER_DIRECTORY / "vibration", "sensor")) == [BEARING]
    assert detect_alarms(retrained, "sensor") == {SENSOR: "sensor_or_cable"}
    # Without bearing geometry, the starter does not detect every bearing fault.
    detected_seed = next(
        seed
        for seed in range(100, 110)
        if detect_alarms(STARTER_DIRECTORY / "vibration", "bearing", seed)
    )
    assert list(detect_alarms(retrained, "bearing", detected_seed)) == [BEARING]


def test_training_is_skipped_without_enough_data_for_a_test_set(store, monkeypatch, tmp_path):
    install_stub_encoder(monkeypatch, tmp_path)
    store.recordings.add(
        "edge-1", [make_loop_recording(simulate_record("normal"), 0, 400).to_bytes()]
    )
    store.note_store.add("edge-1", [make_uploaded_note("Valve is sticking", "FIC101")])
    outcome = run_retraining(store)
    assert "loop: too few labelled recordings" in outcome
    assert "vibration: no note labels any recording" in outcome
