"""The agent's cost for 2,000 simulated loops at 1 Hz, from an encrypted OPC UA server.

python -m benchmarks.opcua
"""

import asyncio
import gc
import os
import tempfile
import time
from pathlib import Path

import click
import psutil

from benchmarks import stream
from tests.support.agent import AgentProcess
from tests.support.opcua import PlantServer, make_node_loop_config

WARM_UP_STEPS = 30  # the agent first evaluates every restored window


async def write_step(server, loop_count, step, start_s):
    """Write every loop's OP and PV. Set points are constant, so they are not reported again."""
    records = stream.simulate_records()
    for number in range(loop_count):
        record = records[number % stream.PATTERN_COUNT]
        for role in ("op", "pv"):
            value = float(getattr(record, role)[step % stream.SAMPLE_COUNT])
            await server.write_value(f"L{number}.{role.upper()}", value, start_s + step)
        if number % 100 == 0:
            await asyncio.sleep(0)


async def read_counters(agent):
    names = ("messages_total", "windows_total", "dropped_total")
    return [await asyncio.to_thread(agent.get_metric, name) for name in names]


async def measure_agent(directory, loop_count, step_count):
    server = await PlantServer().initialize()
    await server.enable_encryption(directory)
    start_s = time.time()
    for number in range(loop_count):
        await server.add_loop(f"L{number}", start_s - 86400)
    settings = {
        "opcua": [{"url": server.url, "server_cert_file": str(server.certificate_path)}],
        "state_dir": str(directory / "state"),
        "loops": [make_node_loop_config(f"L{number}") for number in range(loop_count)],
    }
    stream.fill_windows(settings, start_s)
    gc.freeze()
    await server.start()
    agent = AgentProcess(directory, settings, stream.TASKSET_PREFIX)
    with await asyncio.to_thread(agent.start, connected=False):
        while not await asyncio.to_thread(agent.get_metric, "source_connected"):  # noqa: ASYNC110
            await asyncio.sleep(1)
        process = psutil.Process(agent.process.pid)
        for step in range(WARM_UP_STEPS + step_count):
            if step == WARM_UP_STEPS:
                counters_before = await read_counters(agent)
                cpu_before_s, wall_before_s = sum(process.cpu_times()[:2]), time.monotonic()
            step_end_s = time.monotonic() + 1
            await write_step(server, loop_count, step, start_s)
            await asyncio.sleep(step_end_s - time.monotonic())
        cpu_s = sum(process.cpu_times()[:2]) - cpu_before_s
        wall_s = time.monotonic() - wall_before_s
        counters = zip(await read_counters(agent), counters_before, strict=True)
        values, windows, drops = (after - before for after, before in counters)
        click.echo(f"{step_count} s of data in {wall_s:.0f} s: {values:,.0f} values, ", nl=False)
        click.echo(f"{windows:,.0f} windows, {drops:,.0f} drops")
        click.echo(
            f"agent: {cpu_s:.1f} s of CPU, {cpu_s / step_count:.1%} of a core at 1 Hz, ", nl=False
        )
        click.echo(f"{process.memory_info().rss / 1e6:.0f} MB")
    await server.stop()


@click.command(help=__doc__)
@click.option("--loops", default=2000)
@click.option("--seconds", default=200, help="Each loop has one window every 100 s.")
def main(loops, seconds):
    os.sched_setaffinity(0, {stream.CORES[-1]})
    with tempfile.TemporaryDirectory() as directory:
        asyncio.run(measure_agent(Path(directory), loops, seconds))


if __name__ == "__main__":
    main()
