"""A small configured plant, and simulated messages for it."""

from dataclasses import asdict
from functools import cache

import numpy as np
import orjson

from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.config.agent import AgentConfig
from edge_agent.core.signals import LoopRecord
from edge_agent.decode.dispatch import SOURCE_NAME, MessageDispatcher
from edge_agent.decode.encode import encode_waveform
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import MonitoringEngine

START_S = 1_790_000_000.0
PUMP = draw_machine(np.random.default_rng(0), rate_hz=12000, rpm=1480, confounders=[])


def make_loop_config(name="FIC101", root="plant/loops", **extra):
    tags = {role: f"{root}/{name}/{role}" for role in ("op", "pv", "sp")}
    return {"id": name, "period": "1s"} | tags | extra


def make_machine_config(name="P7", **extra):
    orders = {key: float(value) for key, value in asdict(PUMP.orders).items()}
    waveform = {} if "points" in extra else {"waveform": f"plant/vib/{name}"}
    return {"id": name, "orders": orders} | waveform | extra


def make_settings(broker="mqtt://127.0.0.1:1883", **changes):
    sources = [
        {"topic": "plant/loops/#", "format": "json"},
        {"topic": "plant/tags/#", "format": "value"},
        {"topic": "plant/vib/#", "format": "waveform"},
    ]
    assets = {"loops": [make_loop_config()], "machines": [make_machine_config()]}
    return {"agent": "edge-1", "broker": broker, "sources": sources} | assets | changes


@cache
def simulate_record(condition):
    """A flow loop under PI control, which any model should classify correctly."""
    rng, stick = np.random.default_rng(1), 4.0 * (condition == "stiction")
    op, pv = np.empty((2, 4000))
    valve = flow = integral = 48.0
    for step in range(4000):
        pv[step] = flow + rng.normal(0, 0.1)
        integral += 0.1 * (50 - pv[step])
        op[step] = integral + 0.2 * (50 - pv[step])
        valve = op[step] if abs(op[step] - valve) >= stick else valve
        flow += 0.5 * (valve - flow)
    return LoopRecord(condition, 1.0, np.arange(4000.0), op, pv, np.full(4000, 50.0))


def make_loop_messages(condition, count, first=0, name="FIC101", period_s=1.0, **extra):
    signals = simulate_record(condition)
    for index in range(first, first + count):
        values = {role: float(getattr(signals, role)[index % 4000]) for role in ("op", "pv", "sp")}
        body = {"ts": START_S + index * period_s} | values | extra
        yield f"plant/loops/{name}", orjson.dumps(body)


def make_capture_messages(condition, count, first=0, name="P7", every_s=1.0, damage=1.5):
    for index in range(first, first + count):
        rng, time_s = np.random.default_rng(index), START_S + index * every_s
        capture = simulate_machine(rng, condition, PUMP, damage=damage, time_s=time_s)
        yield f"plant/vib/{name}", encode_waveform(capture)


class EngineHarness:
    """An engine with its dispatcher and detectors, driven without a broker or a clock."""

    def __init__(self, stored_alarms=(), **changes):
        self._changes = changes
        config = AgentConfig.model_validate(make_settings(**changes))
        self.engine = MonitoringEngine(config, stored_alarms)
        self.health = self.engine.health
        self.runner = DetectorRunner(config, self.health)
        self.dispatcher = MessageDispatcher(
            config.sources, self.engine.signals, self.health, config.is_own_topic
        )
        self.health.sources_connected[SOURCE_NAME] = True
        self.alarms = self.engine.alarms.alarms  # by (asset, fault); each value is immutable
        self.monotonic_s = 0.0
        self.recordings = []
        self._events = []

    def send(self, messages, retained=False):
        for topic, payload in messages:
            body = orjson.dumps(payload) if isinstance(payload, dict) else payload
            self.dispatcher.dispatch_message(topic, body, START_S + self.monotonic_s, retained)
            self.process_jobs()
        self.wait(1)

    def wait(self, seconds):
        self.monotonic_s += seconds
        self.engine.advance_time(START_S + self.monotonic_s, self.monotonic_s)
        self.process_jobs()

    def restart(self):
        """Return a new harness with this one's stored alarms and checkpoints."""
        restarted = EngineHarness(self.alarms.values(), **self._changes)
        for asset_id, monitor in self.engine.monitors.items():
            restarted.engine.monitors[asset_id].restore_checkpoint(monitor.save_checkpoint())
        return restarted

    def process_jobs(self):
        self.recordings += self.engine.process_pending_jobs(self.runner.run_jobs)

    @property
    def event_types(self):
        self._events += self.engine.alarms.take_changes().events
        return [event["type"] for event in self._events]
