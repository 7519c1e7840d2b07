"""The `Source` for plant data on an MQTT broker. It also receives commands.

The session is clean, as Sparkplug requires, so no stale data or commands accumulate.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from functools import partial

from edge_agent.config.agent import AgentConfig
from edge_agent.core.health import AgentHealth
from edge_agent.core.sources import FlowControl, SampleSink
from edge_agent.core.topic_tree import TopicTree
from edge_agent.decode.dispatch import SOURCE_NAME, MessageDispatcher
from edge_agent.sources.decoder_state import DecoderStateStore
from edge_agent.sources.ingest_queue import IngestQueue
from edge_agent.sources.subscriptions import report_refused_filters
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.transport.mqtt import Connection, Message, OutgoingMessage, run_with_reconnect
from edge_agent.user_requests import Command, RequestError, RequestHandler

log = logging.getLogger(__name__)

REBIRTH_POLL_INTERVAL_S = 1.0


class MqttSource:
    name = SOURCE_NAME

    def __init__(
        self,
        config: AgentConfig,
        health: AgentHealth,
        flow_control: FlowControl,
        handler: RequestHandler,
        other_shard_asset_ids: Collection[str],
        find_other_owner: Callable[[str], str | None],
        storage: AsyncStorage,
    ) -> None:
        """`find_other_owner` names another agent that monitors an asset id, if there is one."""
        self._find_other_owner = find_other_owner
        self._decoder_state = DecoderStateStore(storage)
        self.subscribed = asyncio.Event()
        self._config = config
        self._health = health
        self._queue = IngestQueue(health, flow_control)
        self._handler = handler
        self._other_shard_asset_ids = other_shard_asset_ids
        self._commands_topic = f"{config.topic_root}/commands"
        health.sources_connected[self.name] = False

    @property
    def queued_bytes(self) -> int:
        return self._queue.size_bytes

    async def run(self, sink: SampleSink) -> None:
        dispatcher = MessageDispatcher(
            self._config.sources, sink, self._health, self._config.is_own_topic
        )
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._decoder_state.restore_and_save(dispatcher.decoders))
            tasks.create_task(self._queue.drain_forever(dispatcher))
            tasks.create_task(
                run_with_reconnect("plant data", partial(self._run_session, dispatcher))
            )

    async def _run_session(self, dispatcher: MessageDispatcher) -> None:
        config, broker = self._config, self._config.required_broker
        client_id = f"{broker.get_client_id(config.agent, is_shard=bool(config.agents))}-data"
        async with Connection(
            broker, client_id=client_id, on_message=self._on_message
        ) as connection:
            refused = await self._subscribe(connection)
            report_refused_filters(self._health, "subscriptions", refused)
            log.info("connected to %s", broker.url)
            self._health.sources_connected[self.name] = True
            self.subscribed.set()
            try:
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(connection.wait_for_disconnect())
                    tasks.create_task(self._request_rebirths(connection, dispatcher))
            finally:
                self.subscribed.clear()
                self._health.sources_connected[self.name] = False
                self._queue.mark_outage()

    async def _subscribe(self, connection: Connection) -> list[str]:
        filters, tree = self._config.subscriptions, TopicTree[str]()
        refused = await connection.subscribe(filters)
        for topic_filter in set(filters).difference(refused):
            tree.add(topic_filter, topic_filter)
        if not tree.match(self._commands_topic):  # a second match would deliver each command twice
            refused += await connection.subscribe([self._commands_topic], qos=1)
        return refused

    def _execute_command(self, command: Command) -> None:
        if command.asset in self._other_shard_asset_ids:
            return
        if command.agent and command.agent != self._config.agent:
            return
        is_addressed = command.agent or (command.event_id and command.command != "relearn")
        if not is_addressed and (owner := self._find_other_owner(command.asset)):
            raise RequestError(f"{owner} also monitors {command.asset}: add `agent` to the command")
        self._handler.execute_command(command)

    def _on_message(self, message: Message) -> None:
        if message.topic != self._commands_topic:
            self._queue.put_message(message)
        elif message.retain:  # it would be executed again at every reconnection
            self._health.count_drop("retained_command", "a retained command was ignored")
        else:
            try:
                self._execute_command(Command.parse(message.payload))
            except RequestError as error:
                self._health.count_drop("bad_command", str(error))

    async def _request_rebirths(
        self, connection: Connection, dispatcher: MessageDispatcher
    ) -> None:
        while any(source.request_rebirth for source in self._config.sources):
            await asyncio.sleep(REBIRTH_POLL_INTERVAL_S)
            for decoder in dispatcher.decoders:
                requests = decoder.get_rebirth_requests(time.time())
                await connection.publish(OutgoingMessage(*request, qos=0) for request in requests)
