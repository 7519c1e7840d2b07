"""Finds out whether published messages reach subscribers.

MQTT 3.1.1, and QoS 0 in any version, give no error when an access list drops a message. So a second
connection reads the messages back. One that does not return was either not writable or not
readable, and a probe over MQTT 5 tells which.
"""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from edge_agent.core.topic_tree import TopicTree
from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport.messages import PublishRefusedError, describe_reason_code
from edge_agent.transport.mqtt import (
    BrokerError,
    Connection,
    Message,
    OutgoingMessage,
    run_with_reconnect,
)

log = logging.getLogger(__name__)

STARTUP_TIMEOUT_S = 2.0
READ_BACK_TIMEOUT_S = 1.0
# Without a probe's answer, a missing message is the only evidence, so it gets longer to return.
UNPROBED_READ_BACK_TIMEOUT_S = 5.0
PROBE_TIMEOUT_S = 5.0
REFUSAL_LIFETIME_S = 4.0

_Pending = dict[tuple[str, bytes], OutgoingMessage]


class _ProbeResult(NamedTuple):
    reason: str  # why the broker refuses the message; empty if it is not known to
    expires_s: float


class DeliveryVerifier:
    def __init__(
        self,
        broker: BrokerConfig,
        client_id: str,
        probe_intervals_s: Mapping[str, float],
        on_message: Callable[[Message], None],
    ) -> None:
        """`probe_intervals_s` has the filters to verify, each with the lifetime of a passed probe.

        `on_message` receives every message on those filters that is not one of those published.
        """
        self.connection_count = 0
        self.is_connected = False
        self._broker = broker
        self._client_id = client_id
        self._probe_intervals_s = probe_intervals_s
        self._on_message = on_message
        self._filters = TopicTree[str]()
        for topic_filter in probe_intervals_s:
            self._filters.add(topic_filter, topic_filter)
        self._refused_filters: Collection[str] = ()
        self._readable_filters: set[str] = set()
        self._probe_results: dict[str, _ProbeResult] = {}  # by filter, while nothing returns on it
        self._pending: dict[asyncio.Event, _Pending] = {}
        self._subscribed = asyncio.Event()

    async def run(self) -> None:
        await run_with_reconnect("delivery verification", self._run_session)

    async def wait_until_subscribed(self) -> None:
        """Returns after `STARTUP_TIMEOUT_S` at most, as a broker may refuse this connection."""
        with suppress(TimeoutError):
            async with asyncio.timeout(STARTUP_TIMEOUT_S):
                await self._subscribed.wait()

    async def publish(
        self, connection: Connection, messages: Sequence[OutgoingMessage]
    ) -> dict[str, str]:
        """Publish `messages`, and return the reason for each topic that is known not to arrive."""
        pending = {
            (message.topic, message.payload): message
            for message in messages
            if self._needs_read_back(message)
        }
        returned, connection_count = asyncio.Event(), self.connection_count
        self._pending[returned] = pending
        try:
            await connection.publish(messages)
            refused = await self._find_dropped_topics(pending, returned)
        except PublishRefusedError as error:
            return {topic: describe_reason_code(code) for topic, code in error.reason_codes.items()}
        finally:
            del self._pending[returned]
        return refused if self.is_connected and connection_count == self.connection_count else {}

    def can_verify(self, message: OutgoingMessage) -> bool:
        return self.is_connected or self._has_reason_code(message)

    async def find_missing_feature(self) -> str:
        """Name the feature that alarms need and the broker lacks, if it states that over MQTT 5."""
        with suppress(BrokerError):
            async with self._create_probe_connection() as connection:
                if not connection.limits.is_retain_available:
                    return "the broker does not allow retained messages (retain_available false)"
                if not connection.limits.max_qos:
                    return "the broker does not allow QoS 1 (max_qos 0)"
        return ""

    async def _run_session(self) -> None:
        async with Connection(
            self._broker, client_id=self._create_client_id(), on_message=self._handle_message
        ) as connection:
            self._readable_filters.clear()
            self._probe_results.clear()
            self._refused_filters = await connection.subscribe(list(self._probe_intervals_s))
            for topic_filter in self._refused_filters:
                log.info("cannot verify %s: the broker refuses the subscription", topic_filter)
            self.connection_count += 1
            self.is_connected = True
            self._subscribed.set()
            try:
                await connection.wait_for_disconnect()
            finally:
                self.is_connected = False
                self._subscribed.clear()

    def _has_reason_code(self, message: OutgoingMessage) -> bool:
        return bool(message.qos) and self._broker.protocol == "5"

    def _needs_read_back(self, message: OutgoingMessage) -> bool:
        if not self.is_connected or self._has_reason_code(message):
            return False
        topic_filter = self._filters.match(message.topic)
        return topic_filter is not None and topic_filter not in self._refused_filters

    def _handle_message(self, message: Message) -> None:
        for returned, pending in () if message.retain else self._pending.items():
            if pending.pop((message.topic, message.payload), None):
                topic_filter = self._filters.match(message.topic) or ""
                self._readable_filters.add(topic_filter)
                self._probe_results.pop(topic_filter, None)
                if not pending:
                    returned.set()
                return
        self._on_message(message)

    async def _find_dropped_topics(
        self, pending: _Pending, returned: asyncio.Event
    ) -> dict[str, str]:
        if any(self._filters.match(topic) not in self._probe_results for topic, _ in pending):
            await _wait_for_event(returned, READ_BACK_TIMEOUT_S)
        reasons: dict[str, str] = {}  # by filter
        for key, message in list(pending.items()):
            topic_filter = self._filters.match(message.topic) or ""
            if key in pending and topic_filter not in reasons:
                reasons[topic_filter] = await self._explain_missing(topic_filter, message, returned)
        return {
            topic: reason
            for topic, _ in pending
            if (reason := reasons[self._filters.match(topic) or ""])
        }

    async def _explain_missing(
        self, topic_filter: str, message: OutgoingMessage, returned: asyncio.Event
    ) -> str:
        previous = self._probe_results.get(topic_filter)
        if previous and time.monotonic() < previous.expires_s:
            return previous.reason
        reason = await self._probe_permission(message)
        lifetime_s = self._probe_intervals_s[topic_filter]
        if reason is None:
            if not previous:
                await _wait_for_event(returned, UNPROBED_READ_BACK_TIMEOUT_S)
            if self._readable_filters:
                reason = "it does not come back, although the agent's other messages do"
            else:
                reason, lifetime_s = "", math.inf
                log.info("cannot verify %s: the agent may not read it", topic_filter)
        if not returned.is_set():
            expires_s = time.monotonic() + (REFUSAL_LIFETIME_S if reason else lifetime_s)
            self._probe_results[topic_filter] = _ProbeResult(reason, expires_s)
        return reason

    async def _probe_permission(self, message: OutgoingMessage) -> str | None:
        """Why the broker refuses `message`: empty if it does not, and None if it cannot say."""
        try:
            async with asyncio.timeout(PROBE_TIMEOUT_S), self._create_probe_connection() as probe:
                if probe.limits.max_qos < 2:
                    return None
                # PUBREC has a reason code. No PUBREL follows, so Mosquitto delivers no duplicate.
                await probe.publish([message._replace(qos=2, retain=False)])
        except PublishRefusedError as error:
            return describe_reason_code(error.reason_codes[message.topic])
        except (BrokerError, TimeoutError):
            return None
        return ""

    def _create_probe_connection(self) -> Connection:
        broker = self._broker.model_copy(update={"protocol": "5"})
        return Connection(broker, client_id=self._create_client_id(), on_message=lambda _: None)

    def _create_client_id(self) -> str:
        """Unique, so that an agent with the same name does not take the connection over."""
        return f"{self._client_id}-verify-{secrets.token_hex(3)}"


async def _wait_for_event(event: asyncio.Event, timeout_s: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(timeout_s):
            await event.wait()
