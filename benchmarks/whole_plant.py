"""A whole plant on one core: 10,000 loops at 1 Hz and 200 continuous 12 kHz channels, simulated.

python -m benchmarks.whole_plant
"""

import json
import tempfile
import time
from pathlib import Path

import click
import numpy as np

from benchmarks import stream
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until

START_S = 1_790_000_000.0
IDLE_S = 20


def iter_latencies_ms(scada, wall_start_s, loops):
    """Yield each alarm's latency from the publication of its window's last sample.

    Captures have no timestamp, so their latency starts when the agent receives them.
    """
    clock_offset_s = time.time() - time.monotonic()
    for message in scada.messages:
        event = json.loads(message.payload)
        if event["type"] == "raised":
            sent_s = event["ts_ms"] / 1000
            if event["fault"] == "stiction":  # the loops are staggered across each second
                sent_s += wall_start_s - START_S + int(event["asset"][1:]) / loops
            elif event["asset"].startswith("L"):
                continue
            yield 1000 * (message.timestamp + clock_offset_s - sent_s)


@click.command(help=__doc__)
@click.option("--loops", default=10_000)
@click.option("--machines", default=200)
@click.option("--seconds", default=600)
def main(loops, machines, seconds):
    with tempfile.TemporaryDirectory() as directory, stream.run_broker(Path(directory)) as broker:
        settings = stream.make_agent_settings(
            broker.url, Path(directory, "state"), loops, 1.0, machines
        )
        stream.fill_windows(settings, START_S)
        with (
            AgentProcess(Path(directory), settings, stream.TASKSET_PREFIX) as agent,
            Scada(broker.port, "plantwatch/events") as scada,
        ):
            meter = stream.ProcessMeter(agent.process.pid)
            meter.wait_until_idle()
            before_s = meter.get_cpu_s()
            time.sleep(IDLE_S)
            click.echo(f"idle: {(meter.get_cpu_s() - before_s) / IDLE_S:.2%} of a core")
            before_s, peak_mb = meter.get_cpu_s(), 0
            with stream.publish_traffic(
                broker.port, loops, 1.0, START_S, seconds, machines
            ) as wall_start_s:
                while time.time() < wall_start_s + seconds:
                    time.sleep(1)
                    peak_mb = max(peak_mb, meter.get_memory_mb())
            # Not until idle: the analysis across loops continues for minutes, within its budget.
            wait_until(lambda: not agent.get_metric("inbox_bytes"), timeout=seconds, interval=1)
            click.echo(f"busy: {(meter.get_cpu_s() - before_s) / seconds:.0%} of a core")
            click.echo(f"peak memory: {peak_mb:.0f} MB")
            click.echo(f"sent: about {(loops + machines) * seconds:,}")
            for name in ("messages", "windows", "dropped"):
                click.echo(f"{name}: {agent.get_metric(f'{name}_total'):,.0f}")
            latencies_ms = list(iter_latencies_ms(scada, wall_start_s, loops))
    median_ms, p99_ms = np.percentile(latencies_ms, [50, 99])
    click.echo(
        f"{len(latencies_ms)} alarms: median {median_ms:.0f} ms, 99th percentile {p99_ms:.0f} ms"
    )


if __name__ == "__main__":
    main()
