"""The agent as a service: signals and reloads."""

import asyncio
import gc
import logging
import signal
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from edge_agent.cli.systemd import notify, run_watchdog
from edge_agent.config.agent import AgentConfig, load_config
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.health import AgentHealth
from edge_agent.daemon.agent import Agent
from edge_agent.daemon.coalescing_selector import run_with_coalescing
from edge_agent.engine.detector_runner import DetectorRunner
from edge_agent.hub_client.response import read_public_key
from edge_agent.sinks.notifications.channels import create_channel

log = logging.getLogger(__name__)


def check_referenced_files(config: AgentConfig) -> AgentConfig:
    """Load every model, secret and certificate that `config` names."""
    _check_credentials(config)
    for name, destination in config.notifications_by_name.items():
        try:
            create_channel(destination)
        except PlantwatchError as error:
            raise PlantwatchError(f"{name}: {error}") from None
    health = AgentHealth()
    DetectorRunner(config, health)
    if health.problems:
        raise PlantwatchError("\n".join(health.problems.values()))
    return config


def _check_credentials(config: AgentConfig) -> None:
    for section in (config.broker, config.http):
        if section:
            section.create_tls_context()
            section.read_password()
    for server in config.opcua:
        from edge_agent.transport.opcua.security import check_credential_files  # loads asyncua

        check_credential_files(server)
    if config.hub:
        config.hub.create_tls_context()
        config.hub.read_token()
        read_public_key(config.hub.public_key_file)


class Service:
    """Runs until SIGTERM or SIGINT. SIGHUP reloads, and keeps the old configuration on error."""

    def __init__(self, path: Path, agent: str | None) -> None:
        self._load_config = lambda: load_config(path).select_shard(agent)
        self._signals: asyncio.Queue[int] = asyncio.Queue()
        self._agent: Agent | None = None

    def run(self) -> None:
        run_with_coalescing(
            self._serve(), lambda: self._agent.health.message_count if self._agent else 0
        )

    async def _serve(self) -> None:
        for signal_number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(
                signal_number, self._signals.put_nowait, signal_number
            )
        config = self._load_config()
        _check_credentials(config)
        agent_task = await self._start_agent(config)
        watchdog = asyncio.create_task(
            run_watchdog(lambda: bool(self._agent and self._agent.is_progressing))
        )
        while await _await_while_running(agent_task, self._signals.get()) == signal.SIGHUP:
            notify("RELOADING=1", f"MONOTONIC_USEC={time.monotonic_ns() // 1000}")
            agent_task = await self._reload_agent(agent_task)
        notify("STOPPING=1")
        watchdog.cancel()
        await _stop_agent(agent_task)

    async def _start_agent(self, config: AgentConfig) -> asyncio.Task[None]:
        gc.unfreeze()
        previous, unsaved = self._agent, None
        if previous and previous.config.state_dir == config.state_dir:
            unsaved = previous.outbox.unsaved
        agent = self._agent = Agent(config, unsaved)
        agent_task = asyncio.create_task(agent.run())
        await _await_while_running(agent_task, agent.ready.wait())
        # A large plant has millions of long-lived objects, which a full collection would traverse.
        gc.collect()
        gc.freeze()
        gc.set_threshold(20_000)  # most messages are freed before a collection starts
        log.info("watching %d assets; console at %s", len(config.assets), config.http.url)
        notify("READY=1", f"STATUS=watching {len(config.assets)} assets")
        return agent_task

    async def _reload_agent(self, agent_task: asyncio.Task[None]) -> asyncio.Task[None]:
        assert self._agent
        previous_config = self._agent.config
        try:
            config = await asyncio.to_thread(lambda: check_referenced_files(self._load_config()))
            await _stop_agent(agent_task)
            return await self._start_agent(config)
        except PlantwatchError as error:
            if agent_task.done():
                agent_task = await self._start_agent(previous_config)
            self._agent.health.set_problem("reload", f"keeping the old configuration: {error}")
            notify("READY=1", "STATUS=reload failed: running on the old configuration")
            return agent_task


async def _await_while_running(
    agent_task: asyncio.Task[None], coroutine: Coroutine[Any, Any, Any]
) -> Any:
    """Await `coroutine`, but raise the exception of `agent_task` if that task ends first."""
    task = asyncio.create_task(coroutine)
    await asyncio.wait([agent_task, task], return_when=asyncio.FIRST_COMPLETED)
    if agent_task.done():
        task.cancel()
        agent_task.result()
    return task.result()


async def _stop_agent(agent_task: asyncio.Task[None]) -> None:
    agent_task.cancel()
    with suppress(asyncio.CancelledError):
        await agent_task
