"""Keeps one OPC UA server connected, and reports its outages."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from edge_agent.config.agent import AgentConfig
from edge_agent.config.opcua import list_node_specs
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.health import AgentHealth
from edge_agent.core.sources import FlowControl, GatewayInfo, SignalStore
from edge_agent.settings.opcua import OpcUaServerConfig
from edge_agent.sources.opcua.directory import NodeDirectory
from edge_agent.sources.opcua.feed import FeedContext, OverloadError, SessionFeed
from edge_agent.transport.mqtt import run_with_reconnect
from edge_agent.transport.opcua.client import LoginError, ServerError
from edge_agent.transport.opcua.session import open_session

log = logging.getLogger(__name__)

LOGIN_RETRY_DELAY_S = 60.0  # rapid attempts with a wrong password would lock the account


def create_sources(
    config: AgentConfig,
    health: AgentHealth,
    flow_control: FlowControl,
    set_alive: Callable[[str, bool], None],
) -> list["OpcUaSource"]:
    """`set_alive` takes a gateway's name and state, and emits an event if that is a change."""
    directory = NodeDirectory(health)
    return [
        OpcUaSource(config, server, directory, health, flow_control, set_alive)
        for server in config.opcua
    ]


class OpcUaSource:
    def __init__(
        self,
        config: AgentConfig,
        server: OpcUaServerConfig,
        directory: NodeDirectory,
        health: AgentHealth,
        flow_control: FlowControl,
        set_alive: Callable[[str, bool], None],
    ) -> None:
        self.name = server.source_name
        self._server = server
        self._state_dir = config.state_dir
        self._health = health
        self._set_alive = partial(set_alive, server.label)
        self._feed: SessionFeed | None = None
        self._is_login_refused = False
        assets = config.assets
        specs = list_node_specs(server, assets)
        self._create_context = partial(
            FeedContext,
            GatewayInfo(self.name, server.label, by_exception=True),
            assets,
            specs,
            directory=directory,
            health=health,
            flow_control=flow_control,
        )
        directory.add_candidates(spec.tag for spec in specs)
        health.sources_connected[self.name] = False

    @property
    def queued_bytes(self) -> int:
        return self._feed.queued_bytes if self._feed else 0

    async def run(self, sink: SignalStore) -> None:
        await run_with_reconnect(self.name, partial(self._connect, self._create_context(sink)))

    async def _connect(self, context: FeedContext) -> None:
        if self._is_login_refused:
            await asyncio.sleep(LOGIN_RETRY_DELAY_S)
        await context.flow_control.wait_for_capacity()
        try:
            await self._run_session(context)
        except OverloadError as error:
            self._health.count_drop("overload", f"{self.name}: {error}")
            context.store.mark_gap(self.name, is_overload=True)
        except Exception as error:  # a server's unexpected response must not stop other sources
            self._is_login_refused = isinstance(error, LoginError)
            self._set_alive(False)
            if isinstance(error, ServerError):
                self._health.clear_problem(self.name)
                raise
            text = str(error) if isinstance(error, PlantwatchError) else repr(error)
            if self._health.problems.get(self.name, text) != text:  # only the first is logged
                log.error("%s: %s", self.name, text)
            self._health.set_problem(self.name, text)

    async def _run_session(self, context: FeedContext) -> None:
        async with open_session(self._server, self._state_dir) as session:
            self._feed = feed = SessionFeed(session, context)
            try:
                async with asyncio.TaskGroup() as tasks:
                    feed.start_tasks(tasks)
                    await feed.is_subscribed.wait()
                    log.info("connected to %s", self._server.url)
                    self._health.sources_connected[self.name] = True
                    self._health.clear_problem(self.name)
                    self._is_login_refused = False
                    self._set_alive(True)
            finally:
                self._feed = None
                self._health.sources_connected[self.name] = False
                context.store.mark_gap(self.name)
