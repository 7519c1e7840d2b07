"""Compares CPU time per loop message: the agent, a bare aiomqtt subscriber and a Node-RED flow.

npm install --prefix /tmp/peer node-red@4
python -m benchmarks.ingest --node-red /tmp/peer/node_modules/.bin/node-red
"""

import json
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import click

from benchmarks import stream
from tests.support.agent import AgentProcess
from tests.support.broker import find_free_port, wait_until

MESSAGES_PER_S = 10_000
START_S = 1_790_000_000.0

AIOMQTT_SCRIPT = """
import asyncio, sys, aiomqtt
async def main():
    count = 0
    async with aiomqtt.Client("127.0.0.1", int(sys.argv[1])) as client:
        await client.subscribe("plant/loops/#")
        report = lambda: print(count, sys.stdin.readline()[:0], flush=True)
        asyncio.get_running_loop().add_reader(0, report)
        async for _ in client.messages:
            count += 1
asyncio.run(main())
"""
BUFFER_FUNCTION = """
const all = global.get("all") || {count: 0, loops: {}};
if (!all.count++) global.set("all", all);
const rows = all.loops[msg.topic] ||= {next: 0, cells: new Float32Array(3 * 2048)};
const cell = 3 * (rows.next++ % 2048), {op, pv, sp} = msg.payload;
rows.cells[cell] = op; rows.cells[cell + 1] = pv; rows.cells[cell + 2] = sp;
"""
COUNT_FUNCTION = 'msg.payload = String(global.get("all")?.count ?? 0); return msg;'


@contextmanager
def run_child_process(command, **options):
    with subprocess.Popen([*stream.TASKSET_PREFIX, *map(str, command)], **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def run_plantwatch(broker, directory, loop_count):
    settings = stream.make_agent_settings(
        broker.url, directory / "state", loop_count, loop_count / MESSAGES_PER_S
    )
    stream.fill_windows(settings, START_S)
    with AgentProcess(directory, settings, stream.TASKSET_PREFIX) as agent:
        yield agent.process.pid, lambda: agent.get_metric("messages_total")
        assert not agent.get_metric("dropped_total")
        assert agent.get_metric("windows_total") > 0.9 * agent.get_metric("messages_total") / 100


@contextmanager
def run_aiomqtt(broker, _directory, _loop_count):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with run_child_process([sys.executable, "-c", AIOMQTT_SCRIPT, broker.port], **pipes) as process:

        def get_message_count():
            print(file=process.stdin, flush=True)
            return int(process.stdout.readline())

        get_message_count()
        yield process.pid, get_message_count


def make_node_red_runner(program):
    @contextmanager
    def run_node_red(broker, directory, _loop_count):
        def make_node(name, node_type, target=None, **fields):
            return {
                "id": name,
                "z": "flow",
                "type": node_type,
                "wires": [[target]] if target else [],
            } | fields

        flow = [
            {"id": "flow", "type": "tab"},
            {"id": "broker", "type": "mqtt-broker", "broker": "127.0.0.1", "port": broker.port},
            make_node("in", "mqtt in", "buffer", broker="broker", topic="plant/loops/#")
            | {"qos": "0", "datatype": "json"},
            make_node("buffer", "function", func=BUFFER_FUNCTION, outputs=0),
            make_node("request", "http in", "count", url="/count", method="get"),
            make_node("count", "function", "response", func=COUNT_FUNCTION, outputs=1),
            make_node("response", "http response"),
        ]
        directory.mkdir()
        (directory / "flows.json").write_text(json.dumps(flow))
        port = find_free_port()
        options = ["-D", "uiHost=127.0.0.1", "-D", "httpAdminRoot=false", "--no-telemetry"]
        command = [program, "--userDir", directory, "--port", port, *options, "flows.json"]

        def get_message_count():
            return int(urllib.request.urlopen(f"http://127.0.0.1:{port}/count").read())

        with run_child_process(command, stdout=subprocess.PIPE, text=True) as process:
            wait_until(lambda: "Connected to broker" in process.stdout.readline())
            yield process.pid, get_message_count

    return run_node_red


def measure_receiver(receiver, directory, loop_count, warm_up_s, seconds):
    """Return the CPU time per message in µs and the memory in MB, after a warm-up."""
    period_s = loop_count / MESSAGES_PER_S
    with (
        stream.run_broker(directory) as broker,
        receiver(broker, directory / "receiver", loop_count) as (pid, get_message_count),
    ):
        meter = stream.ProcessMeter(pid)
        with stream.publish_traffic(broker.port, loop_count, period_s, START_S, warm_up_s):
            pass
        meter.wait_until_idle()
        count_before, before_s = get_message_count(), meter.get_cpu_s()
        with stream.publish_traffic(
            broker.port, loop_count, period_s, START_S + warm_up_s, seconds
        ):
            pass
        meter.wait_until_idle()
        # Read the meter first, since querying the count uses the receiver's CPU and memory.
        cpu_s, memory_mb = meter.get_cpu_s() - before_s, meter.get_memory_mb()
        received = get_message_count() - count_before
        assert received > 0.99 * MESSAGES_PER_S * seconds, f"only {received} messages arrived"
        return 1e6 * cpu_s / received, memory_mb


@click.command(help=__doc__)
@click.option("--node-red", "node_red_program", type=click.Path(exists=True))
@click.option("--loops", "sizes", multiple=True, default=[100, 10_000])
@click.option("--seconds", default=30)
@click.option("--warm-up", default=10)
def main(node_red_program, sizes, seconds, warm_up):
    receivers = {"plantwatch": run_plantwatch, "aiomqtt": run_aiomqtt}
    if node_red_program:
        receivers["node-red"] = make_node_red_runner(node_red_program)
    click.echo(" loops  receiver    µs/message  memory MB  plantwatch's relative CPU")
    for loop_count in sizes:
        plantwatch_us = None
        for name, receiver in receivers.items():
            with tempfile.TemporaryDirectory() as directory:
                cost_us, memory_mb = measure_receiver(
                    receiver, Path(directory), loop_count, warm_up, seconds
                )
            plantwatch_us = plantwatch_us or cost_us
            click.echo(
                f"{loop_count:6}  {name:10}  {cost_us:10.1f}  {memory_mb:9.0f}  "
                f"{plantwatch_us / cost_us:.2f}"
            )


if __name__ == "__main__":
    main()
