"""End-to-end test from a false alarm to a promoted model: real processes, simulated signals."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from edge_agent.assets.loop.simulator.loops import convert_to_records, simulate_loops
from edge_agent.assets.loop.simulator.plants import CLEAR_STICTION_RANGES
from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import BEARING, STICTION
from edge_agent.core.signals import LoopRecord
from edge_agent.decode.encode import encode_waveform
from edge_agent.offline.records import RecordEvaluator
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.hub import HubProcess
from tests.support.plant import (
    PUMP,
    START_S,
    make_loop_config,
    make_machine_config,
    make_settings,
    simulate_record,
)

MAX_SAMPLES = 12_400  # upper bound: moderate stiction takes 6,400 samples to raise an alarm
CAPTURE_INTERVAL = BATCH_SIZE = 100  # samples
# The sample indices at which the notes are sent and the candidates are promoted.
NOTE_INDEX, PROMOTION_INDEX = 4200, 4600
FALSE_ALARMS = {"loop": ("FIC1", "stiction"), "vibration": ("P1", "bearing")}
TRUE_ALARMS = {"loop": ("FIC2", "stiction"), "vibration": ("P2", "bearing")}
# These assets are healthy until the promotion, so no model is trained or tested on their faults.
# Retraining may suppress stiction that closely resembles the false alarm, so only a majority of the
# loops must alarm.
LATE_LOOPS, LATE_PUMP = [f"FIC{number}" for number in range(3, 8)], "P3"


def simulate_switched_load_loop(cycle, gain, lag, samples):
    """Simulate a healthy, slowly tuned loop with a square-wave load disturbance.

    OP ramps while PV steps, which resembles stiction.
    """
    rng = np.random.default_rng(0)
    switched = np.sign(np.sin(2 * np.pi * np.cumsum(rng.normal(1, 0.3, samples)) / cycle))
    op, pv = np.zeros(samples), rng.normal(0, 0.05, samples)
    load = integral = flow = 0.0
    for index in range(samples):
        load += (switched[index] - load) / lag
        pv[index] += flow + load
        integral -= gain * pv[index]
        op[index] = integral - gain * pv[index]
        flow += (op[index] - flow) / 2
    return LoopRecord("", 1.0, np.arange(samples, dtype=float), 50 + op, 20 + pv, 20 + 0 * pv)


def simulate_modulated_pump(rng, depth, second_harmonic):
    """Simulate a healthy bearing, plus flow noise that is amplitude-modulated near BPFO."""
    capture = simulate_machine(rng, "normal", PUMP)
    signal = capture.samples[:, 0]
    revolutions = np.arange(len(signal)) / PUMP.rate_hz * PUMP.rpm / 60
    phase = 2 * np.pi * (1.015 * PUMP.orders.bpfo * revolutions + rng.random())
    noise = np.diff(rng.normal(0, signal.std(), len(signal) + 1))
    signal = signal + noise * (1 + depth * (np.cos(phase) + second_harmonic * np.cos(2 * phase)))
    return replace(capture, samples=signal.astype(np.float32)[:, None])


class SimulatedPlant:
    """Simulated assets, selected by the starter models' scores so that any starter is usable.

    It uses the healthy loop and pump with the highest fault scores, and the pumps whose real damage
    is best separated from their healthy state.
    """

    def __init__(self):
        rng = self.rng = np.random.default_rng(1)
        loops = RecordEvaluator(get_asset_type("loop"))
        machines = RecordEvaluator(get_asset_type("machine"))

        def score_loop(signals):
            return np.mean(
                [findings[STICTION].score for findings in loops.evaluate_record(signals)]
            )

        def score_capture(capture, orders=None):
            (findings,) = machines.evaluate_windows([WaveformWindow(capture, orders)])
            return findings[BEARING].score

        def score_pump(shape):
            """Score the network's contribution. Without orders, only the fixed rules apply."""
            captures = [simulate_modulated_pump(rng, *shape) for _ in range(8)]
            return sum(
                score_capture(capture, PUMP.orders) - 8 * score_capture(capture)
                for capture in captures
            )

        def score_damage(pump):
            conditions = ("normal", "inner", "outer") * 2
            captures = [
                simulate_machine(rng, condition, pump, damage=4) for condition in conditions
            ]
            scores = [score_capture(capture, PUMP.orders) for capture in captures]
            return min(scores[1::3] + scores[2::3]) - max(scores[::3])

        tunings = product((20, 30, 50), (0.003, 0.01), (1, 3))
        tuning = max(
            tunings,
            key=lambda parameters: score_loop(simulate_switched_load_loop(*parameters, 1500)),
        )
        self.modulation = max(product((0.2, 0.3, 0.4, 0.6), (0.3, 0.6)), key=score_pump)
        self.records = {
            "FIC1": simulate_switched_load_loop(*tuning, MAX_SAMPLES),
            "FIC2": simulate_record("stiction"),
        } | dict.fromkeys(LATE_LOOPS, simulate_record("normal"))
        sticky = simulate_loops(
            rng, "stiction", len(LATE_LOOPS), MAX_SAMPLES, CLEAR_STICTION_RANGES
        )
        self.late_stiction_records = dict(
            zip(LATE_LOOPS, convert_to_records(rng, sticky), strict=True)
        )
        same_type = {"rate_hz": PUMP.rate_hz, "rpm": PUMP.rpm, "orders": PUMP.orders}
        pumps = [draw_machine(rng, **same_type, confounders=[]) for _ in range(8)]
        self.pumps = dict(zip(("P2", "P3"), sorted(pumps, key=score_damage)[-2:], strict=True))

    def generate_messages(self, first, last):
        for index in range(first, last):
            is_promoted = index >= PROMOTION_INDEX
            records = self.records | (self.late_stiction_records if is_promoted else {})
            for name, signals in records.items():
                offset = index % len(signals.op)
                values = {
                    role: float(getattr(signals, role)[offset]) for role in ("op", "pv", "sp")
                }
                yield f"plant/loops/{name}", {"ts": START_S + index} | values
            if index % CAPTURE_INTERVAL == 0:
                captures = {
                    "P1": simulate_modulated_pump(self.rng, *self.modulation),
                    "P2": simulate_machine(self.rng, "inner", self.pumps["P2"], damage=4),
                    "P3": simulate_machine(
                        self.rng, "outer" if is_promoted else "normal", self.pumps["P3"], damage=4
                    ),
                }
                for name, capture in captures.items():
                    timed = replace(capture, time_s=START_S + index)
                    yield (f"plant/vib/{name}", encode_waveform(timed))


def publish_samples(plant, scada, agent, first, last):
    """Publish samples `first` to `last` in batches that fit the broker's queue."""
    for start in range(first, last, BATCH_SIZE):
        messages = list(plant.generate_messages(start, start + BATCH_SIZE))
        expected = agent.get_metric("messages_total") + len(messages)
        scada.publish_all(messages)
        wait_until(lambda expected=expected: agent.get_metric("messages_total") >= expected)


@pytest.mark.timeout(1200)
def test_note_and_retraining_clear_a_false_alarm_and_true_faults_still_alarm(mosquitto, tmp_path):
    plant = SimulatedPlant()
    hub = HubProcess(tmp_path / "hub")
    agent = AgentProcess(
        tmp_path / "agent",
        make_settings(
            mosquitto.url,
            loops=[make_loop_config(name) for name in plant.records],
            machines=[make_machine_config(name) for name in ("P1", "P2", "P3")],
            history={"every": CAPTURE_INTERVAL},
            stale_after="1h",
            hub=hub.enrol_agent(every="0.5s"),
        ),
    )
    with hub, agent, Scada(mosquitto.port) as scada:

        def get_alarms(alarm_keys):
            return {
                kind: scada.get_latest(f"plantwatch/alarms/{asset}/{fault}")
                for kind, (asset, fault) in alarm_keys.items()
            }

        def get_active_kinds(alarm_keys):
            return {kind for kind, alarm in get_alarms(alarm_keys).items() if alarm.get("active")}

        def has_late_fault_alarms():
            raised = {(event["asset"], event["model"]) for event in scada.get_events("raised")}
            alarm_count = sum((name, candidates["loop"]) in raised for name in LATE_LOOPS)
            return (
                alarm_count > len(LATE_LOOPS) / 2 and (LATE_PUMP, candidates["vibration"]) in raised
            )

        def get_reported_models(role):
            models = hub.get("/api/hub")["agents"][0]["models"]
            return {kind: kind_models[role] for kind, kind_models in models.items()}

        publish_samples(plant, scada, agent, 0, NOTE_INDEX)
        wait_until(
            lambda: (
                get_active_kinds(FALSE_ALARMS)
                == get_active_kinds(TRUE_ALARMS)
                == TRUE_ALARMS.keys()
            )
        )
        starters = get_reported_models("live")

        # The first note has a verdict. The second must be classified from its text.
        verdict = {
            "verdict": "false_alarm",
            "event_id": get_alarms(FALSE_ALARMS)["loop"]["event_id"],
        }
        for note in (
            {"asset": "FIC1", "text": "Stroked the valve, it is fine. Batch unit upstream."}
            | verdict,
            {"asset": "P1", "text": "Opened and inspected, no bearing fault found"},
        ):
            scada.publish("plantwatch/annotations", note | {"ts": START_S + NOTE_INDEX})
        wait_until(
            lambda: hub.get("/api/hub")["notes"] == 2 and not agent.get_metric("hub_waiting")
        )

        hub.post("/api/runs", {"train": True})
        wait_until(
            lambda: hub.get("/api/hub")["run"]["state"] != "running", timeout=900, interval=0.5
        )
        models = hub.get("/api/models")
        assert all(kind_models["candidate"] for kind_models in models.values()), hub.log.read_text()
        candidates = {kind: kind_models["candidate"]["id"] for kind, kind_models in models.items()}
        for note in hub.get("/api/notes")["notes"]:
            assert note["labelled"] > 30
            kind = "loop" if note["asset"] == "FIC1" else "vibration"
            assert models[kind]["candidate"]["training"]["notes"] == [note["number"]]

        # In shadow, the candidates disagree with the live models but change no alarm.
        wait_until(lambda: get_reported_models("shadow") == candidates)
        publish_samples(plant, scada, agent, NOTE_INDEX, PROMOTION_INDEX)
        wait_until(
            lambda: all(
                comparison["windows"] for comparison in get_reported_models("trial").values()
            )
        )
        assert get_reported_models("live") == starters
        assert not scada.get_events("cleared")

        for candidate in candidates.values():
            assert hub.run_command("promote", candidate).exit_code == 0
        wait_until(lambda: get_reported_models("live") == candidates)
        for start in range(PROMOTION_INDEX, MAX_SAMPLES, BATCH_SIZE):
            if not get_active_kinds(FALSE_ALARMS) and has_late_fault_alarms():
                break
            publish_samples(plant, scada, agent, start, start + BATCH_SIZE)
        wait_until(lambda: not get_active_kinds(FALSE_ALARMS) and has_late_fault_alarms())
        for alarm_keys, active in ((FALSE_ALARMS, False), (TRUE_ALARMS, True)):
            for kind, alarm in get_alarms(alarm_keys).items():
                assert (alarm["active"], alarm["evaluable"]) == (active, True), alarm
                assert alarm["score"] > 0.5 or not active, alarm
                assert alarm["model"] == candidates[kind]
        assert not {event["asset"] for event in scada.get_events("cleared")} & {"FIC2", "P2"}
