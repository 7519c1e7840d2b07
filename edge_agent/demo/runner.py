"""Runs the demo: starts a broker and an agent, publishes simulated data and prints events."""

import asyncio
import signal
import socket
import tempfile
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import orjson
from amqtt.broker import Broker

from edge_agent.config.agent import AgentConfig
from edge_agent.daemon.agent import Agent
from edge_agent.demo.month import write_simulated_month
from edge_agent.demo.plant import SimulatedPlant
from edge_agent.settings.load import validate_settings
from edge_agent.sinks.formatting import describe_event
from edge_agent.transport.mqtt import Connection

DEFAULT_HTTP_PORT = 9464
# The simulation starts BACKFILL_S in the past, and runs at BACKFILL_SPEED until it is current.
BACKFILL_S = 3600
BACKFILL_SPEED = 150


async def run_demo(http: str | None, duration_s: float | None, echo: Callable[[str], None]) -> None:
    stop = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(signal_number, stop.set)
    plant = SimulatedPlant()
    with tempfile.TemporaryDirectory(prefix="plantwatch-demo-") as state_dir:
        async with _run_embedded_broker() as url:
            http = http or f"127.0.0.1:{_find_free_port(DEFAULT_HTTP_PORT)}"
            settings = {"agent": "demo", "broker": url, "state_dir": state_dir, "http": http}
            config = validate_settings(AgentConfig, settings | plant.build_settings(), "the demo")
            write_simulated_month(plant, config, time.time() - BACKFILL_S)
            agent = Agent(config)
            tasks = [agent.run(), _publish_plant(plant, agent, echo), stop.wait()]
            await _wait_for_first_task([asyncio.create_task(task) for task in tasks], duration_s)


async def _publish_plant(plant: SimulatedPlant, agent: Agent, echo: Callable[[str], None]) -> None:
    config = agent.config
    assert config.required_broker
    async with Connection(
        config.required_broker,
        on_message=lambda message: echo(describe_event(orjson.loads(message.payload))),
    ) as connection:
        await connection.subscribe([f"{config.topic_root}/events"])
        await agent.subscribed.wait()
        echo(f"A simulated plant of {len(config.loops)} loops and {len(config.machines)} machines")
        echo(f"is playing its last hour at {BACKFILL_SPEED} times real time. Ctrl-C stops it.")
        echo(f"  Console: {config.http.url}/")
        echo(f"  Report:  {config.http.url}/report (a simulated month precedes that hour)")
        echo(f"  Metrics: {config.http.url}/metrics")
        echo(f"  Broker:  {config.required_broker.url}")
        launch_s = time.time()
        start_s = launch_s - BACKFILL_S
        for time_s, messages in plant.iter_messages(start_s):
            due_s = max(launch_s + (time_s - start_s) / BACKFILL_SPEED, time_s)
            await asyncio.sleep(due_s - time.time())
            await connection.publish(messages)


async def _wait_for_first_task(tasks: list[asyncio.Task[object]], duration_s: float | None) -> None:
    await asyncio.wait(tasks, timeout=duration_s, return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        task.cancel()
    for result in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(result, Exception):
            raise result


@asynccontextmanager
async def _run_embedded_broker() -> AsyncIterator[str]:
    address = f"127.0.0.1:{_find_free_port()}"
    anonymous = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
    broker = Broker(
        {"listeners": {"default": {"type": "tcp", "bind": address}}, "plugins": anonymous}
    )
    await broker.start()
    try:
        yield f"mqtt://{address}"
    finally:
        await broker.shutdown()


def _find_free_port(preferred_port: int = 0) -> int:
    with suppress(OSError), socket.create_server(("127.0.0.1", preferred_port)) as probe:
        return probe.getsockname()[1]
    return _find_free_port()
