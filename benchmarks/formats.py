"""Measures the CPU time to decode and align each payload format, at a typical and a 10x size.

python -m benchmarks.formats
"""

import time
from dataclasses import replace

import click
import numpy as np

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from tests.support.gateways import GATEWAYS, ROLES, build_waveform_formats
from tests.support.plant import PUMP, START_S, EngineHarness, make_machine_config

ROUND_COUNT = 15


def measure_min_cpu_s(harness, rounds):
    """Return the minimum CPU time, in seconds, of one round of messages."""
    times_s = []
    for time_s, messages in rounds:
        started_s = time.process_time()
        for topic, payload in messages:
            harness.dispatcher.dispatch_message(topic, payload, time_s)
        times_s.append(time.process_time() - started_s)
        harness.engine.jobs.clear()
    assert all(monitor.has_activity for monitor in harness.engine.monitors.values())
    return min(times_s)


def measure_us_per_value(gateway, loop_count):
    rng, names = np.random.default_rng(0), [f"FIC{number}" for number in range(loop_count)]
    entries = [gateway.build_loop_config(name) for name in names]
    rounds = []
    for time_s in (START_S + step for step in range(ROUND_COUNT)):
        rows = rng.uniform(0, 100, (loop_count, len(ROLES))).round(4).tolist()
        values = {
            name: dict(zip(ROLES, row, strict=True)) for name, row in zip(names, rows, strict=True)
        }
        births = [] if rounds else gateway.encode_births(time_s, values)
        rounds.append((time_s, births + gateway.encode_data(time_s, values)))
    harness = EngineHarness(sources=[gateway.source], loops=entries, machines=[])
    return 1e6 * measure_min_cpu_s(harness, rounds) / loop_count / len(ROLES)


def measure_us_per_signal_second(name, seconds):
    capture = simulate_machine(np.random.default_rng(0), "outer", PUMP, seconds=seconds)
    encode, tag, source = build_waveform_formats(len(capture.samples))[name]
    times_s = [START_S + 60 * step for step in range(ROUND_COUNT)]
    # Vary the samples, so that no capture is dropped as a duplicate.
    captures = [
        replace(capture, time_s=time_s, samples=np.roll(capture.samples, step))
        for step, time_s in enumerate(times_s)
    ]
    harness = EngineHarness(
        sources=[source], loops=[], machines=[make_machine_config(waveform=tag)]
    )
    rounds = [(capture.time_s, encode(capture)) for capture in captures]
    return 1e6 * measure_min_cpu_s(harness, rounds) / seconds


@click.command(help=__doc__)
def main():
    click.echo("| µs per value | 500 loops | 5,000 loops |\n|---|---|---|")
    for gateway in GATEWAYS:
        costs = " | ".join(
            f"{measure_us_per_value(gateway(), loop_count):.1f}" for loop_count in (500, 5000)
        )
        click.echo(f"| {gateway().source['format']} | {costs} |")
    click.echo("\n| µs per second of 12 kHz | 1 s captures | 10 s captures |\n|---|---|---|")
    for name in build_waveform_formats(0):
        costs = " | ".join(
            f"{measure_us_per_signal_second(name, seconds):.0f}" for seconds in (1, 10)
        )
        click.echo(f"| {name} | {costs} |")


if __name__ == "__main__":
    main()
