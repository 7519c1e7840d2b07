"""Generates a simulated plant's traffic, and measures the process that receives it."""

import os
import shutil
import socket
import time
from contextlib import contextmanager
from functools import cache
from multiprocessing import Process

import numpy as np
import orjson
import psutil

from edge_agent.assets.loop.simulator.loops import convert_to_records, simulate_loops
from edge_agent.assets.loop.simulator.plants import CLEAR_STICTION_RANGES
from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.config.agent import AgentConfig
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.store.state import StateStore
from tests.support.broker import Mosquitto
from tests.support.plant import PUMP, make_loop_config, make_machine_config

CORES = sorted(os.sched_getaffinity(0))
# The measured process gets one core. The broker and the publisher share another.
TASKSET_PREFIX = ["taskset", "-c", str(CORES[0])]
SAMPLE_COUNT = 4096
PATTERN_COUNT = 20
STICTION_PATTERN_COUNT = 2
TICK_S = 0.001
CONNECT_PACKET = b"\x10\x0c\x00\x04MQTT\x04\x02\x00\x00\x00\x00"


@cache
def simulate_records():
    rng = np.random.default_rng(8)
    counts = {"stiction": STICTION_PATTERN_COUNT, "outside_oscillation": 2}
    counts["normal"] = PATTERN_COUNT - sum(counts.values())
    return [
        record
        for condition, count in counts.items()
        for record in convert_to_records(
            rng, simulate_loops(rng, condition, count, SAMPLE_COUNT, CLEAR_STICTION_RANGES)
        )
    ]


@contextmanager
def run_broker(directory):
    os.sched_setaffinity(0, {CORES[-1]})
    program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
    # A long queue, so that a slow receiver is measured on every message.
    settings = "allow_anonymous true\nmax_queued_messages 1000000\nset_tcp_nodelay true"
    with Mosquitto(program, directory / "mosquitto", settings) as mosquitto:
        yield mosquitto


def make_agent_settings(url, state_dir, loops, period_s, machines=0):
    sources = [
        {"topic": "plant/loops/#", "format": "json"},
        {"topic": "plant/vib/#", "format": "binary", "rate_hz": 12000},
    ]
    return {
        "broker": url,
        "state_dir": str(state_dir),
        "sources": sources,
        "loops": [make_loop_config(f"L{number}", period=period_s) for number in range(loops)],
        "machines": [make_machine_config(f"M{number}", rpm=1480) for number in range(machines)],
    }


def fill_windows(settings, start_s):
    """Store full windows that end at `start_s`, as an agent has after hours of running."""
    config = AgentConfig.model_validate(settings)
    config.state_dir.mkdir(parents=True)
    period_s, store = config.loops[0].period, StateStore(config.state_dir)
    times_s = start_s + period_s * np.arange(-SAMPLE_COUNT, 0)
    checkpoints, grids = {}, {}
    monitors = MonitoringEngine(config).monitors
    for number, loop in enumerate(config.loops):
        buffers = monitors[loop.id].buffers
        grid_key = number % 100  # loops with the same key have the same pattern
        if grid_key not in grids:
            record = simulate_records()[number % PATTERN_COUNT]
            signals = np.array([record.op, record.pv, record.sp])
            for _ in buffers.grid.iter_windows(times_s, signals):
                pass
        buffers.grid = grids.setdefault(grid_key, buffers.grid)
        checkpoints[loop.id] = buffers.save_checkpoint()
    store.save_checkpoints(checkpoints)
    store.database.close()


def encode_publish_packet(topic, payload):
    """Encode an MQTT PUBLISH packet. A client library is too slow for the benchmark's rate."""
    body = len(topic).to_bytes(2) + topic + payload
    length, header = len(body), b"\x30"
    while length > 127:
        header, length = header + bytes([length & 127 | 128]), length >> 7
    return header + bytes([length]) + body


def _run_publisher(port, loops, period_s, machines, start_s, wall_start_s, seconds):
    bodies = [
        [
            orjson.dumps({"op": round(op, 4), "pv": round(pv, 4), "sp": round(sp, 4)})[1:]
            for op, pv, sp in zip(
                record.op.tolist(), record.pv.tolist(), record.sp.tolist(), strict=True
            )
        ]
        for record in simulate_records()
    ]
    rng = np.random.default_rng(9)
    captures = {
        faulty: [simulate_machine(rng, condition, PUMP).samples.tobytes() for _ in range(41)]
        for faulty, condition in ((False, "normal"), (True, "outer"))
    }
    message_count = capture_count = 0
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(CONNECT_PACKET)
        connection.recv(4)
        while (elapsed_s := time.time() - wall_start_s) < seconds:
            batch = []
            while message_count < elapsed_s * loops / period_s:
                step, number = divmod(message_count, loops)
                body = bodies[number % PATTERN_COUNT][step % SAMPLE_COUNT]
                timestamp = b'{"ts":%.3f,' % (start_s + step * period_s)
                batch.append(encode_publish_packet(b"plant/loops/L%d" % number, timestamp + body))
                message_count += 1
            while capture_count < elapsed_s * machines:
                step, number = divmod(capture_count, machines)
                faulty = number % 10 == 0 and step > seconds * number / machines
                batch.append(
                    encode_publish_packet(b"plant/vib/M%d" % number, captures[faulty][step % 41])
                )
                capture_count += 1
            connection.sendall(b"".join(batch))
            time.sleep(TICK_S)


@contextmanager
def publish_traffic(port, loops, period_s, start_s, seconds, machines=0):
    """Publish at a constant rate, with timestamps from `start_s`. Yield the wall-clock start."""
    simulate_records()
    wall_start_s = time.time() + 3  # time to prepare the payloads
    arguments = (port, loops, period_s, machines, start_s, wall_start_s, seconds)
    publisher = Process(target=_run_publisher, args=arguments)
    publisher.start()
    try:
        time.sleep(wall_start_s - time.time())
        yield wall_start_s
    finally:
        publisher.join()


class ProcessMeter:
    """The CPU time and memory of a process and its children."""

    def __init__(self, pid):
        self._process = psutil.Process(pid)

    def _list_process_tree(self):
        return [self._process, *self._process.children(recursive=True)]

    def get_cpu_s(self):
        return sum(sum(process.cpu_times()[:2]) for process in self._list_process_tree())

    def wait_until_idle(self):
        """Wait until CPU use falls below 5% of a core, which means that no backlog remains."""
        before_s = -1.0
        while (now_s := self.get_cpu_s()) - before_s > 0.05:
            before_s = now_s
            time.sleep(1)

    def get_memory_mb(self):
        return sum(process.memory_info().rss for process in self._list_process_tree()) / 1e6
