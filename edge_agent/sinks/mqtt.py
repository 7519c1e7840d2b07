"""The persistent QoS 1 session, which publishes alarms, events and the agent's status.

It is separate from the data session, so that overload cannot delay it.
"""

import asyncio
import time
from contextlib import suppress
from typing import Protocol

from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Alarm, AlarmChangeSet, AlarmKey, ChangesRefusedError
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import Ne107
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AgentView
from edge_agent.sinks.clashes import AssetClashDetector, TakeoverDetector
from edge_agent.sinks.outbox import Outbox
from edge_agent.sinks.publisher import VerifiedPublisher
from edge_agent.sinks.retained_topics import RetainedTopicCleaner
from edge_agent.sinks.topics import Topics
from edge_agent.transport.mqtt import BrokerError, Connection, run_with_reconnect
from edge_agent.transport.verification import DeliveryVerifier

SINK_NAME = "mqtt"
HEARTBEAT_INTERVAL_S = 5.0
STATUS_POLL_INTERVAL_S = 1.0
SHUTDOWN_TIMEOUT_S = 10.0
# For topics that the agent may write and not read. Events are always probed, so that none is lost.
PROBE_INTERVAL_S = 60.0


class SessionConsumer(Protocol):
    """Receives acknowledged messages on the same session."""

    async def subscribe(self, connection: Connection) -> None: ...

    async def consume_messages(self, connection: Connection) -> None: ...


class MqttAlarmSink:
    """The `AlarmSink` for one connection."""

    def __init__(
        self, connection: Connection, topics: Topics, publisher: VerifiedPublisher
    ) -> None:
        self.published: dict[AlarmKey, Alarm] = {}
        self._connection = connection
        self._topics = topics
        self._publisher = publisher

    async def publish_changes(self, changes: AlarmChangeSet) -> None:
        messages_by_key = {
            key: self._topics.build_alarm_messages(alarm, self.published.get(key))
            for key, alarm in changes.alarms.items()
        }
        messages = [message for group in messages_by_key.values() for message in group]
        messages += map(self._topics.build_event_message, changes.events)
        refused_topics = await self._publisher.publish(self._connection, messages)
        self.published |= changes.alarms
        if refused_topics:
            keys = [
                key
                for key, group in messages_by_key.items()
                if any(message.topic in refused_topics for message in group)
            ]
            for key in keys:
                del self.published[key]
            raise ChangesRefusedError(keys, self._topics.events_topic in refused_topics)


class PersistentSession:
    def __init__(
        self,
        config: AgentConfig,
        outbox: Outbox,
        view: AgentView,
        health: AgentHealth,
        consumer: SessionConsumer,
        cleaner: RetainedTopicCleaner,
        clashes: AssetClashDetector,
        data_subscribed: asyncio.Event,
    ) -> None:
        """The status is first published after `data_subscribed` is set."""
        self._broker = config.required_broker
        self._client_id = config.required_broker.get_client_id(
            config.agent, is_shard=bool(config.agents)
        )
        self._topics = topics = Topics(config.topic_root, config.agent)
        self._outbox = outbox
        self._feed = outbox.open_feed(SINK_NAME)
        self._view = view
        self._health = health
        self._consumer = consumer
        self._cleaner = cleaner
        self._clashes = clashes
        self._takeovers = TakeoverDetector()
        self._data_subscribed = data_subscribed
        self._heartbeat_count = 0
        # Statuses come first, so that each agent's is known when its retained alarms arrive.
        probe_intervals_s = {
            f"{topics.root}/agents/+": PROBE_INTERVAL_S,
            f"{topics.root}/alarms/+/+": PROBE_INTERVAL_S,
            topics.events_topic: 0.0,
        }
        self._verifier = DeliveryVerifier(
            config.required_broker, self._client_id, probe_intervals_s, clashes.handle_message
        )
        self._publisher = VerifiedPublisher(self._verifier, health, "alarm_delivery")

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._verifier.run())
            tasks.create_task(run_with_reconnect("alarms and notes", self._run_tracked_session))

    async def _run_tracked_session(self) -> None:
        try:
            await self._run_session()
        except* BrokerError as errors:
            cause = str(errors.exceptions[0])
            if self._verifier.is_connected:
                cause = await self._verifier.find_missing_feature() or cause
            problem = f"cannot publish {self._topics.root}/alarms/#: {cause}"
            self._health.set_problem("alarm_session", problem)
            raise BrokerError(cause) from None

    async def _run_session(self) -> None:
        await self._verifier.wait_until_subscribed()
        offline = {"online": False, "healthy": False, "ne107": Ne107.FAILURE.value}
        will = self._topics.build_status_message(self._view.get_status().describe() | offline)
        async with Connection(self._broker, client_id=self._client_id, will=will) as connection:
            sink = MqttAlarmSink(connection, self._topics, self._publisher)
            try:
                await self._consumer.subscribe(connection)
                self._health.clear_problem("alarm_session")
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(connection.wait_for_disconnect())
                    tasks.create_task(self._consumer.consume_messages(connection))
                    tasks.create_task(self._deliver_alarms(connection, sink))
                    tasks.create_task(self._publish_status(connection, sink))
            except asyncio.CancelledError:
                with suppress(PlantwatchError, TimeoutError):
                    async with asyncio.timeout(SHUTDOWN_TIMEOUT_S):
                        await self._outbox.commit()
                        await self._feed.deliver_shutdown_state(sink)
                raise
            finally:
                if self._verifier.is_connected and not connection.is_connected:
                    self._takeovers.record_closing(self._verifier.connection_count)
                    self._report_name_clash()

    async def _deliver_alarms(self, connection: Connection, sink: MqttAlarmSink) -> None:
        await self._cleaner.erase_stale_topics(connection, self._feed.alarms)
        await self._feed.deliver_forever(sink)

    async def _publish_status(self, connection: Connection, sink: MqttAlarmSink) -> None:
        await self._data_subscribed.wait()
        published, last_heartbeat_s = None, -HEARTBEAT_INTERVAL_S
        while True:
            self._check_clashes(sink)
            status = self._view.get_status()
            if (fields := status.describe()) != published:
                message = self._topics.build_status_message(fields)
                published = None if await self._publisher.publish(connection, [message]) else fields
            if (
                status.is_progressing
                and time.monotonic() - last_heartbeat_s >= HEARTBEAT_INTERVAL_S
            ):
                last_heartbeat_s = time.monotonic()
                self._heartbeat_count += 1
                heartbeat = self._topics.build_heartbeat_message(self._heartbeat_count)
                await self._publisher.publish(connection, [heartbeat])
            await asyncio.sleep(STATUS_POLL_INTERVAL_S)

    def _check_clashes(self, sink: MqttAlarmSink) -> None:
        self._report_name_clash()
        self._clashes.update_health()
        if keys := self._clashes.take_overwritten_alarms():
            for key in keys:
                sink.published.pop(key, None)
            self._feed.redeliver_alarms(keys)

    def _report_name_clash(self) -> None:
        if self._takeovers.is_clashing:
            self._health.set_problem(
                "name_clash",
                f"the broker keeps closing the session {self._client_id}, so another agent is"
                f" probably also named {self._topics.agent}: give each agent its own name",
            )
        else:
            self._health.clear_problem("name_clash")
