"""Runs the agent's pipeline and stores through simulated weeks of a healthy plant.

There is no broker, and the clock is simulated. A second process generates the messages, so that
this process's memory use is only the agent's.
"""

import asyncio
import multiprocessing
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from multiprocessing.queues import Queue
from pathlib import Path

import click
import numpy as np
import orjson

from benchmarks.faults.report import get_memory_mb, print_report
from edge_agent.assets.loop.grid import SLOW_FACTOR, SLOW_HISTORY
from edge_agent.assets.loop.simulator.loops import (
    CONFOUNDING_CONDITIONS,
    convert_to_records,
    simulate_loops,
)
from edge_agent.assets.loop.simulator.plants import OUT_OF_DISTRIBUTION_RANGES
from edge_agent.assets.machine.config import SCALAR_ROLES
from edge_agent.assets.machine.simulator.bearings import Machine, draw_machine, simulate_machine
from edge_agent.assets.machine.simulator.levels import compute_sound_gain, simulate_sound_trend
from edge_agent.config.agent import AgentConfig
from edge_agent.daemon.checkpoints import Checkpointer
from edge_agent.decode.dispatch import SOURCE_NAME, MessageDispatcher
from edge_agent.decode.encode import encode_waveform
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.sinks.mqtt import SINK_NAME
from edge_agent.sinks.outbox import Outbox
from edge_agent.store.async_storage import AsyncStorage
from tests.support.plant import START_S, make_loop_config, make_settings

PERIOD_S = 30
STEPS_PER_HOUR = 3600 // PERIOD_S
STEPS_PER_TICK = 10
BUFFER_FILL_HOURS = SLOW_FACTOR * SLOW_HISTORY // STEPS_PER_HOUR + 1
# None of these is a rate or a speed that the starter model was trained on.
RATES_HZ = (6_400, 9_600, 11_025)
FAST_RPM = (3_700, 6_000)

Step = list[tuple[str, bytes]]


@dataclass(frozen=True)
class Site:
    """Healthy assets, and a few faulty ones so that a detector that never alarms cannot pass."""

    loops: dict[str, int]  # loop count by condition
    machines: dict[str, tuple[str, Machine]]
    hours: int
    seed: int

    @classmethod
    def draw_random(cls, assets: int, days: float, seed: int) -> "Site":
        rng, machines, faulty = np.random.default_rng(seed), assets // 5, 1 + assets // 100
        loops = dict.fromkeys(CONFOUNDING_CONDITIONS, (assets - machines) // 8)
        loops |= {"normal": assets - machines - sum(loops.values()), "stiction": faulty}
        drawn = {}
        for number, condition in enumerate(["normal"] * machines + ["outer"] * faulty):
            rpm = rng.uniform(*FAST_RPM) if number % 2 else None
            machine = draw_machine(rng, rate_hz=float(rng.choice(RATES_HZ)), rpm=rpm)
            drawn[f"machine-{condition}-{number}"] = condition, machine
        return cls(
            {condition: count for condition, count in loops.items() if count},
            drawn,
            round(days * 24),
            seed,
        )

    @property
    def loop_names(self) -> list[str]:
        return [
            f"loop-{condition}-{number}"
            for condition, count in self.loops.items()
            for number in range(count)
        ]

    def build_config(self, directory: Path, quota_mb: float) -> AgentConfig:
        """Every third machine has no bearing geometry, and is evaluated against its baseline."""
        machines = [
            {"id": name, "waveform": f"plant/vib/{name}"}
            | {quantity: f"plant/loops/{name}/{quantity}" for quantity in SCALAR_ROLES}
            | ({} if number % 3 == 2 else {"orders": asdict(machine.orders)})
            for number, (name, (_, machine)) in enumerate(self.machines.items())
        ]
        loops = [make_loop_config(name, period=PERIOD_S) for name in self.loop_names]
        storage = {"state_dir": directory, "history": {"quota_mb": quota_mb}}
        return AgentConfig.model_validate(make_settings(loops=loops, machines=machines, **storage))

    def iter_hours(self) -> Iterator[list[Step]]:
        """Yield the steps of each hour. Bearing faults begin half-way through the run."""
        rng, samples = np.random.default_rng([self.seed, 1]), self.hours * STEPS_PER_HOUR
        signals = np.stack(
            [
                np.float32([record.op, record.pv, record.sp]).T
                for condition, count in self.loops.items()
                for record in convert_to_records(
                    rng, simulate_loops(rng, condition, count, samples, OUT_OF_DISTRIBUTION_RANGES)
                )
            ],
            axis=1,
        )
        topics = [f"plant/loops/{name}" for name in self.loop_names]
        gains = {name: compute_sound_gain(machine) for name, (_, machine) in self.machines.items()}
        trend_rng = np.random.default_rng([self.seed, 2])
        trends = {name: simulate_sound_trend(trend_rng, self.hours) for name in self.machines}
        for hour in range(self.hours):
            steps = []
            for index in range(hour * STEPS_PER_HOUR, (hour + 1) * STEPS_PER_HOUR):
                ts = START_S + index * PERIOD_S
                rows = zip(topics, signals[index].tolist(), strict=True)
                steps.append(
                    [
                        (topic, orjson.dumps({"ts": ts, "op": op, "pv": pv, "sp": sp}))
                        for topic, (op, pv, sp) in rows
                    ]
                )
            for number, (name, (condition, machine)) in enumerate(self.machines.items()):
                step = number % STEPS_PER_HOUR
                capture = simulate_machine(
                    rng,
                    condition if hour >= self.hours / 2 else "normal",
                    replace(machine, rpm=machine.rpm * rng.uniform(0.98, 1.02)),
                    damage=3,
                    time_s=START_S + hour * 3600 + step * PERIOD_S,
                )
                capture = replace(capture, samples=capture.samples * np.float32(gains[name]))
                steps[step].append((f"plant/vib/{name}", encode_waveform(capture)))
                readings = {key: float(item[hour]) for key, item in trends[name].values.items()}
                body = orjson.dumps({"ts": capture.time_s} | readings)
                steps[step].append((f"plant/loops/{name}", body))
            yield steps


def _produce_steps(site: Site, steps: "Queue[Step]") -> None:
    """Queue single steps, since a whole hour's messages would inflate the measured memory."""
    for hour in site.iter_hours():
        for step in hour:
            steps.put(step)


async def _run_engine(site: Site, config: AgentConfig, steps: "Queue[Step]") -> dict:
    storage, engine = AsyncStorage(config.state_dir, config.history), MonitoringEngine(config)
    health, monitors = engine.health, engine.monitors
    runner = DetectorRunner(config, health)
    dispatcher = MessageDispatcher(config.sources, engine.signals, health, config.is_own_topic)
    health.sources_connected[SOURCE_NAME] = True
    outbox = Outbox(engine.alarms, storage, health, event_sinks=[SINK_NAME])
    checkpointer = Checkpointer(monitors, storage, health)
    primary_keys = [(item.id, item.asset_type.primary_fault) for item in monitors.values()]
    monotonic_s, resident_mb, history_mb, directory_mb, evaluable = 0.0, [], [], [], []
    for _ in range(site.hours):
        for number in range(STEPS_PER_HOUR):
            step = steps.get(timeout=3600)
            health.monotonic_s = monotonic_s = monotonic_s + PERIOD_S
            for topic, payload in step:
                dispatcher.dispatch_message(topic, payload, START_S + monotonic_s)
            health.message_count += len(step)
            if number % STEPS_PER_TICK == STEPS_PER_TICK - 1:
                await storage.save_recordings(engine.process_pending_jobs(runner.run_jobs))
                engine.advance_time(START_S + monotonic_s, monotonic_s)
        await outbox.commit()
        await checkpointer.save_most_valuable()
        resident_mb.append(get_memory_mb())
        sizes = {file.name: file.stat().st_size / 1e6 for file in config.state_dir.iterdir()}
        history_mb.append(sum(size for name, size in sizes.items() if name.startswith("history")))
        directory_mb.append(sum(sizes.values()))
        evaluable.append(np.mean([engine.alarms.alarms[key].evaluable for key in primary_keys]))
    raised = [event for event in storage.state.load_events() if event["type"] == "raised"]
    storage.close()

    faulty = {name for name in monitors if "-stiction-" in name or "-outer-" in name}
    steady_state_mb = resident_mb[min(BUFFER_FILL_HOURS, site.hours // 2) :]
    min_mb, max_mb = min(steady_state_mb), max(steady_state_mb)
    return {
        "healthy_assets": len(monitors) - len(faulty),
        "messages": health.message_count,
        "windows": health.window_count,
        "fraction_of_time_evaluable": round(float(np.mean(evaluable)), 3),
        "false_alarms": [_format_event(event) for event in raised if event["asset"] not in faulty],
        "faulty_assets": len(faulty),
        "faulty_assets_found": sorted(faulty & {event["asset"] for event in raised}),
        "daily_memory_mb": [round(size_mb, 1) for size_mb in resident_mb[23::24]],
        "steady_state_memory_mb": [round(min_mb, 1), round(max_mb, 1)],
        "memory_range_percent": round(100 * (max_mb / min_mb - 1), 1),
        "largest_history_mb": round(max(history_mb), 1),
        "largest_state_directory_mb": round(max(directory_mb), 1),
        "recordings_evicted": storage.history.evicted_count,
        "lost_messages_or_windows": dict(+health.dropped),
        "wrong_degraded_components": health.problems,
    }


def _format_event(event: dict) -> str:
    day = (event["ts_ms"] / 1000 - START_S) / 86400
    return f"{event['asset']} {event['diagnosis']} on day {day:.1f}"


def run_soak_test(
    directory: Path, assets: int, days: float, quota_mb: float, seed: int = 0
) -> dict:
    site, context = Site.draw_random(assets, days, seed), multiprocessing.get_context("spawn")
    steps = context.Queue(24 * STEPS_PER_HOUR)
    producer = context.Process(target=_produce_steps, args=(site, steps), daemon=True)
    producer.start()
    results = asyncio.run(_run_engine(site, site.build_config(directory, quota_mb), steps))
    producer.join()
    return results


@click.command(help=__doc__)
@click.option("--assets", default=200, show_default=True, help="A fifth of them are machines.")
@click.option("--days", default=30.0, show_default=True)
@click.option("--quota-mb", default=300.0, show_default=True, help="Small, so that it is reached.")
@click.option("--seed", default=2028, show_default=True)
def main(assets: int, days: float, quota_mb: float, seed: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        print_report(run_soak_test(Path(directory), assets, days, quota_mb, seed))


if __name__ == "__main__":
    main()
