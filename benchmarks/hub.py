"""Measures the CPU and memory that an agent and a hub use to upload a backlog.

One day's backlog is from 200 simulated assets: an hourly recording of each of 160 loops and 40
machines, and 50 notes. The default sizes are 1 and 10 days. Run it as `python -m benchmarks.hub`.
"""

import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from benchmarks import stream
from edge_agent.assets.loop.codec import MIN_RECORDING_SAMPLES
from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.config.agent import load_config
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.user_requests import Note
from tests.support.agent import AgentProcess
from tests.support.broker import wait_until
from tests.support.hub import HubProcess, make_loop_recording
from tests.support.plant import PUMP, START_S, make_settings, simulate_record

LOOP_COUNT, MACHINE_COUNT, NOTES_PER_DAY = 160, 40, 50


def fill_backlog(agent, days):
    """Store the data of `days` without a hub connection, and return its size in MB."""
    config = load_config(agent.config)
    capture = simulate_machine(np.random.default_rng(0), "normal", PUMP)
    window = make_loop_recording(simulate_record("normal"), 0, MIN_RECORDING_SAMPLES).window
    with closing(AsyncStorage(config.state_dir, config.history)) as storage:
        for hour in range(24 * days):
            time_s = START_S + 3600 * hour
            loop = replace(window, recent=replace(window.recent, end_s=time_s))
            machine = WaveformWindow(replace(capture, time_s=time_s), PUMP.orders)
            storage.history.add_recordings(
                [Recording("loop", f"L{index}", "", loop) for index in range(LOOP_COUNT)]
                + [
                    Recording("machine", f"M{index}", "waveform", machine)
                    for index in range(MACHINE_COUNT)
                ]
            )
        for number in range(NOTES_PER_DAY * days):
            storage.state.add_note(Note(asset="M0", text=f"Greased, round {number}"), START_S)
        return storage.history.get_size_bytes() / 1e6


def measure_upload(directory, broker, days):
    hub = HubProcess(directory / "hub", {"retrain_every": "never"})
    hub_settings = hub.enrol_agent(every="1s")
    # The agent reads the token at each sync, so an invalid one delays the upload until the
    # measurement starts.
    token_path = Path(hub_settings["token_file"])
    token = token_path.read_text()
    token_path.write_text("withheld")
    agent = AgentProcess(directory / "agent", make_settings(broker.url, hub=hub_settings))
    size_mb = fill_backlog(agent, days)
    with hub, agent:
        meters = {
            "agent": stream.ProcessMeter(agent.process.pid),
            "hub": stream.ProcessMeter(hub.process.pid),
        }
        cpu_before_s = {name: meter.get_cpu_s() for name, meter in meters.items()}
        peak_mb, start_s = dict.fromkeys(meters, 0), time.monotonic()

        def is_upload_complete():
            peak_mb.update(
                {name: max(peak_mb[name], meter.get_memory_mb()) for name, meter in meters.items()}
            )
            return not agent.get_metric("hub_waiting")

        token_path.write_text(token)
        wait_until(is_upload_complete, timeout=1800, interval=0.5)
        elapsed_s = time.monotonic() - start_s
        cpu_used_s = {
            name: meter.get_cpu_s() - cpu_before_s[name] for name, meter in meters.items()
        }
        overview = hub.get("/api/hub")
    assert (overview["recordings"], overview["notes"]) == (
        24 * days * (LOOP_COUNT + MACHINE_COUNT),
        NOTES_PER_DAY * days,
    )
    click.echo(
        f"{days} days: {overview['recordings']:,} recordings, {overview['notes']} notes, "
        f"{size_mb:.0f} MB, {elapsed_s:.1f} s wall time"
    )
    for name in meters:
        click.echo(f"  {name}: {cpu_used_s[name]:.2f} s of CPU, at most {peak_mb[name]:.0f} MB")


@click.command(help=__doc__)
@click.option("--days", "sizes", multiple=True, default=(1, 10), show_default=True)
def main(sizes):
    for days in sizes:
        with (
            tempfile.TemporaryDirectory() as directory,
            stream.run_broker(Path(directory)) as broker,
        ):
            measure_upload(Path(directory), broker, days)


if __name__ == "__main__":
    main()
