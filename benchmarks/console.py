"""Measures the console's cost on an agent with 10,000 simulated loops and a year of history.

python -m benchmarks.console
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import click

from benchmarks import stream
from benchmarks.history import fill_store
from edge_agent.config.agent import AgentConfig
from edge_agent.store.summaries import SummaryStore
from tests.support.agent import AgentProcess
from tests.support.plant import START_S

PAGES = ["/", "/?q=l12", "/assets/L0", "/history", "/system"]
LISTINGS = ["/", "/?sort=harris_index", "/api/assets", "/assets.csv"]
HISTORY_DAYS = 365
IDLE_S = 10  # before each listing, so that it includes the assets that have changed
PROBE_INTERVAL_S = 0.005
REFRESH_S = 4  # the pages' refresh interval
ROUND_COUNT = 4
REQUEST_COUNT = 20


def measure_cpu_fraction(agent, meter, pages, seconds):
    """Return the agent's CPU use, as a fraction of a core, while `pages` are open."""
    start_s, before_s = time.time(), meter.get_cpu_s()
    for refresh in range(1, seconds // REFRESH_S + 1):
        for page in pages:
            assert agent.request(page)[0] == 200
        time.sleep(max(0, start_s + refresh * REFRESH_S - time.time()))
    return (meter.get_cpu_s() - before_s) / (time.time() - start_s)


def measure_listing(agent, path):
    """Return the latency of `path`, and the longest of `/healthz` during it, in seconds."""

    def measure_latency(path):
        start_s = time.perf_counter()
        assert agent.request(path)[0] == 200
        return time.perf_counter() - start_s

    with ThreadPoolExecutor(1) as executor:
        listing, probes_s = executor.submit(measure_latency, path), []
        while not (listing.done() and probes_s):
            probes_s.append(measure_latency("/healthz"))
            time.sleep(PROBE_INTERVAL_S)
        return listing.result(), max(probes_s)


def fill_history(settings):
    config = AgentConfig.model_validate(settings)
    store = SummaryStore(config.state_dir, config.history)
    with closing(store.database):
        fill_store(store, [loop.id for loop in config.loops], HISTORY_DAYS, START_S)


@click.command(help=__doc__)
@click.option("--loops", default=10_000)
@click.option("--period", default=1.0, help="Seconds between a loop's samples.")
@click.option("--seconds", default=12, help="Duration of each closed or open phase.")
def main(loops, period, seconds):
    with tempfile.TemporaryDirectory() as directory, stream.run_broker(Path(directory)) as broker:
        settings = stream.make_agent_settings(broker.url, Path(directory, "state"), loops, period)
        stream.fill_windows(settings, START_S)
        fill_history(settings)
        with AgentProcess(
            Path(directory), settings | {"stale_after": "1h"}, stream.TASKSET_PREFIX
        ) as agent:
            meter, closed_cpu, open_cpu = stream.ProcessMeter(agent.process.pid), 0, 0
            total_s = (2 * ROUND_COUNT + 3) * seconds + len(LISTINGS) * IDLE_S
            with stream.publish_traffic(broker.port, loops, period, START_S, total_s):
                # Warm-up: every loop is evaluated at start-up.
                measure_cpu_fraction(agent, meter, [], 2 * seconds)
                for path in LISTINGS:
                    time.sleep(IDLE_S)
                    latency_s, stall_s = measure_listing(agent, path)
                    click.echo(
                        f"{path} under load: {1000 * latency_s:.0f} ms; "
                        f"/healthz meanwhile: at most {1000 * stall_s:.0f} ms"
                    )
                for _ in range(ROUND_COUNT):
                    closed_cpu += measure_cpu_fraction(agent, meter, [], seconds) / ROUND_COUNT
                    open_cpu += measure_cpu_fraction(agent, meter, PAGES, seconds) / ROUND_COUNT
            # The agent is never idle, as it keeps analysing loops together: costs include that.
            time.sleep(IDLE_S)
            click.echo(
                f"closed: {closed_cpu:.1%} of a core; {len(PAGES)} pages open: {open_cpu:.1%}"
            )
            received = agent.get_metric("messages_total")
            dropped = agent.get_metric("dropped_total")
            click.echo(f"sent about {loops * total_s / period:,.0f}, received {received:,.0f}")
            click.echo(f"dropped {dropped:,.0f}\n{agent.log.read_text() if dropped else ''}")
            for page in dict.fromkeys(PAGES + LISTINGS):
                before_s = meter.get_cpu_s()
                size_kb = max(len(agent.request(page)[1]) for _ in range(REQUEST_COUNT)) / 1000
                cost_ms = 1000 * (meter.get_cpu_s() - before_s) / REQUEST_COUNT
                click.echo(f"{page}: {cost_ms:.1f} ms of CPU, {size_kb:.0f} kB")


if __name__ == "__main__":
    main()
