"""The MQTT connection API. It hides which client library a session uses."""

import asyncio
import logging
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NoReturn, Self

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.topic_tree import TopicTree
from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport.filters import merge_overlapping_filters
from edge_agent.transport.gmqtt_client import GmqttClient
from edge_agent.transport.messages import (
    BrokerError,
    Message,
    OutgoingMessage,
    PublishRefusedError,
    ServerLimits,
)
from edge_agent.transport.paho_client import PahoClient
from edge_agent.transport.protocol_client import ClientCallbacks, ProtocolClient, SessionOptions
from edge_agent.transport.stream import BrokerStream

__all__ = ["BrokerError", "Connection", "Message", "OutgoingMessage", "run_with_reconnect"]

log = logging.getLogger(__name__)

CONNECT_TIMEOUT_S = 10.0
SUBSCRIBE_TIMEOUT_S = 30.0
WILL_TIMEOUT_S = 2.0
INITIAL_RETRY_DELAY_S = 0.2
# Short, to reconnect before Sparkplug nodes send their births to a restarted broker.
MAX_RETRY_DELAY_S = 2.0
FILTERS_PER_REQUEST = 8  # AWS IoT's limit
MAX_PENDING_SUBSCRIBES = 12
PUBLISHES_PER_LOOP_ITERATION = 250
# The usual limit of 20 is for QoS 2, whose state brokers must store. Receive Maximum can lower it.
MAX_IN_FLIGHT = 250
# Reading from the socket pauses while the queue of `receive_messages` is at either limit.
MAX_QUEUED_MESSAGES = 65_536
MAX_QUEUED_BYTES = 64 * 2**20
_MIN_FAILURE_REASON_CODE = 0x80


@dataclass
class _Request:
    """The acknowledgement state of the packets that one call has sent."""

    pending_count: int = 0
    refused: dict[str, int] = field(default_factory=dict)  # the reason code, by topic or filter


class Connection:
    """One connection to the broker, for the duration of `async with`. It does not reconnect.

    With `on_message`, the session is clean and messages go to that callback, which must not block.
    Without it, they come from `receive_messages` and require `acknowledge_message`; with a
    `client_id` too, the session is persistent: the broker stores QoS 1 messages for it.

    A session with `on_message` and no `will` uses gmqtt. Every other session uses paho-mqtt.
    """

    def __init__(
        self,
        broker: BrokerConfig,
        *,
        client_id: str = "",
        on_message: Callable[[Message], None] | None = None,
        will: OutgoingMessage | None = None,
        disconnect_with_will: bool = False,
    ) -> None:
        """`disconnect_with_will` sets that reason code on MQTT 5, as Sparkplug requires."""
        self.limits = ServerLimits()
        self._disconnect_with_will = disconnect_with_will and broker.protocol == "5"
        self._publish_rate_hz = broker.publish_rate_limit_hz
        self._next_publish_s = 0.0
        self._requested_filters = TopicTree[str]()
        self._widened_filters: TopicTree[str] | None = None
        self._broker = broker
        self._will = will
        self._on_message = on_message or self._enqueue_message
        self._keepalive_s = round(broker.keepalive)
        self._is_accepted = False
        self._max_in_flight = MAX_IN_FLIGHT
        self._in_flight: dict[int, tuple[_Request, Sequence[str]]] = {}
        self._queue: deque[Message] = deque()
        self._queued_bytes = 0
        self._stream = BrokerStream(lambda data: self._client.receive_data(data))
        options = SessionOptions(
            # Some brokers refuse an empty id, and none may refuse one of 23 characters.
            client_id=client_id or f"{broker.client_id or 'plantwatch'}-{secrets.token_hex(6)}",
            is_mqtt5=broker.protocol == "5",
            keepalive_s=self._keepalive_s,
            username=broker.user,
            password=broker.read_password(),
            will=will,
            is_persistent=bool(client_id) and on_message is None,
            manual_acknowledgement=on_message is None,
        )
        callbacks = ClientCallbacks(
            write=self._stream.write,
            on_connect=self._handle_connect,
            on_acknowledgement=self._handle_acknowledgement,
            on_message=self._deliver_message,
        )
        client_class = GmqttClient if on_message and not will else PahoClient
        self._client: ProtocolClient = client_class(options, callbacks)

    async def __aenter__(self) -> Self:
        broker, stream = self._broker, self._stream
        # Loading the system's CA certificates takes tens of milliseconds.
        tls_context = await asyncio.to_thread(broker.create_tls_context)
        try:
            with _translate_errors(f"cannot connect to {broker.url}"):
                async with asyncio.timeout(CONNECT_TIMEOUT_S):
                    await asyncio.get_running_loop().create_connection(
                        lambda: stream, broker.host, broker.port, ssl=tls_context
                    )
                    self._client.send_connect()
                    await stream.wait_until(lambda: self._is_accepted)
        except BaseException:
            stream.abort("not connected")
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            with suppress(BrokerError, TimeoutError):
                # DISCONNECT discards the will, so publish it first. If that fails, the stream is
                # aborted without DISCONNECT and the broker publishes the will.
                if self._will:
                    async with asyncio.timeout(WILL_TIMEOUT_S):
                        await self.publish([self._will])
                await self._stream.disconnect(with_will=self._disconnect_with_will)
        finally:
            self._stream.abort("closed by the client")
        await self._stream.closed.wait()

    @property
    def is_connected(self) -> bool:
        return self._is_accepted and self._stream.close_reason is None

    async def subscribe(self, filters: Sequence[str], qos: int = 0) -> list[str]:
        """Subscribe with `qos` 0 or 1, and return the filters that the broker refused.

        Overlapping `filters` are merged, so that each message arrives once.
        """
        merged, request, stream = merge_overlapping_filters(filters), _Request(), self._stream
        self._register_filters(filters, merged)
        with _translate_errors("cannot subscribe"):
            for start in range(0, len(merged), FILTERS_PER_REQUEST):
                async with asyncio.timeout(SUBSCRIBE_TIMEOUT_S):
                    await stream.wait_until(lambda: request.pending_count < MAX_PENDING_SUBSCRIBES)
                self._check_connected()
                batch = merged[start : start + FILTERS_PER_REQUEST]
                self._track_packet(self._client.send_subscribe(batch, qos), request, batch)
            async with asyncio.timeout(SUBSCRIBE_TIMEOUT_S):
                await stream.wait_until(lambda: not request.pending_count)
        return list(request.refused)

    async def publish(self, messages: Iterable[OutgoingMessage]) -> None:
        """Send `messages` in order, and return once the broker has acknowledged those of QoS 1."""
        request, stream = _Request(), self._stream
        # Copied because a generator's source may be mutated while this coroutine is suspended.
        batch = list(messages)
        with _translate_errors("cannot publish"):
            for index, message in enumerate(batch):
                if self._publish_rate_hz:
                    await self._wait_for_publish_slot(self._publish_rate_hz)
                elif index % PUBLISHES_PER_LOOP_ITERATION == 0:
                    await asyncio.sleep(0)
                await stream.wait_until(self._can_send_qos1 if message.qos else self._can_send_qos0)
                self._check_connected()
                packet_id = self._client.send_publish(message)
                stream.check_open()
                if packet_id is not None:
                    self._track_packet(packet_id, request, [message.topic])
            await stream.wait_until(lambda: not request.pending_count and stream.is_writable)
        if request.refused:
            raise PublishRefusedError(request.refused)

    async def receive_messages(self) -> AsyncIterator[Message]:
        """Yield received messages until the connection is closed and the queue is empty."""
        while True:
            try:
                await self._stream.wait_until(lambda: self._queue)
            except BrokerError:
                return
            message = self._queue.popleft()
            self._queued_bytes -= len(message.topic) + len(message.payload)
            self._apply_backpressure()
            yield message

    async def acknowledge_message(self, message: Message) -> None:
        """Send PUBACK if `message` requires it. MQTT requires calls in order of receipt."""
        if message.packet_id is not None:
            with _translate_errors("cannot acknowledge"):
                self._check_connected()
                self._client.send_puback(message.packet_id)

    async def wait_for_disconnect(self) -> NoReturn:
        """Wait until the connection is closed, then raise `BrokerError` with the cause."""
        await self._stream.closed.wait()
        raise BrokerError(f"lost {self._broker.url}: {self._stream.close_reason}")

    def _register_filters(self, requested: Sequence[str], merged: Sequence[str]) -> None:
        for topic_filter in requested:
            self._requested_filters.add(topic_filter, topic_filter)
        for topic_filter in set(merged).difference(requested):
            self._widened_filters = self._widened_filters or TopicTree()
            self._widened_filters.add(topic_filter, topic_filter)

    async def _wait_for_publish_slot(self, rate_hz: float) -> None:
        now_s = time.monotonic()
        slot_s = max(now_s, self._next_publish_s)
        self._next_publish_s = slot_s + 1 / rate_hz
        await asyncio.sleep(slot_s - now_s)

    def _check_connected(self) -> None:
        if not self.is_connected:
            raise BrokerError(self._stream.close_reason or "not connected")

    def _can_send_qos0(self) -> bool:
        return self._stream.is_writable

    def _can_send_qos1(self) -> bool:
        return self._stream.is_writable and len(self._in_flight) < self._max_in_flight

    def _track_packet(self, packet_id: int, request: _Request, topics: Sequence[str]) -> None:
        self._in_flight[packet_id] = request, topics
        request.pending_count += 1

    def _handle_connect(self, limits: ServerLimits) -> None:
        if self._is_accepted:
            raise BrokerError("protocol error: duplicate CONNACK")
        self._is_accepted, self.limits = True, limits
        self._max_in_flight = min(MAX_IN_FLIGHT, limits.receive_maximum or MAX_IN_FLIGHT)
        self._stream.start_keepalive(limits.keepalive_s or self._keepalive_s)
        self._stream.notify_waiters()

    def _handle_acknowledgement(self, packet_id: int, reason_codes: Sequence[int]) -> None:
        if entry := self._in_flight.pop(packet_id, None):
            request, topics = entry
            request.pending_count -= 1
            for topic, code in zip(topics, reason_codes, strict=False):
                if code >= _MIN_FAILURE_REASON_CODE:
                    request.refused[topic] = code
            self._stream.notify_waiters()

    def _deliver_message(self, message: Message) -> None:
        if (
            self._widened_filters
            and message.packet_id is None
            and self._widened_filters.match(message.topic)
            and not self._requested_filters.match(message.topic)
        ):
            return
        try:
            self._on_message(message)
        except Exception:
            log.exception("on_message failed for topic %r", message.topic)

    def _enqueue_message(self, message: Message) -> None:
        self._queue.append(message)
        self._queued_bytes += len(message.topic) + len(message.payload)
        self._apply_backpressure()
        self._stream.notify_waiters()

    def _apply_backpressure(self) -> None:
        self._stream.set_reading_paused(
            len(self._queue) >= MAX_QUEUED_MESSAGES or self._queued_bytes >= MAX_QUEUED_BYTES
        )


@contextmanager
def _translate_errors(prefix: str) -> Iterator[None]:
    """Raise I/O errors, timeouts and invalid topics as a `BrokerError` starting with `prefix`."""
    try:
        yield
    except (BrokerError, OSError, ValueError) as error:
        raise BrokerError(f"{prefix}: {str(error) or type(error).__name__}") from error


async def run_with_reconnect(name: str, session: Callable[[], Awaitable[None]]) -> NoReturn:
    """Run `session`, which opens a `Connection`, repeatedly with exponential backoff."""
    get_time_s = asyncio.get_running_loop().time
    delay_s, last_error_text = INITIAL_RETRY_DELAY_S, ""
    while True:
        started_s = get_time_s()
        try:
            await session()
        except* (PlantwatchError, OSError) as errors:
            if get_time_s() - started_s > MAX_RETRY_DELAY_S:
                delay_s, last_error_text = INITIAL_RETRY_DELAY_S, ""
            if (error_text := str(errors.exceptions[0])) != last_error_text:
                log.warning("%s: %s; retrying", name, error_text)
            last_error_text = error_text
        await asyncio.sleep(delay_s)
        delay_s = min(2 * delay_s, MAX_RETRY_DELAY_S)
