"""The gmqtt adapter, for clean sessions without a will. It has the lowest CPU cost per message.

It uses gmqtt's packet layer and not `gmqtt.Client`, which reconnects in the background, downgrades
MQTT 5 to 3.1.1, never returns from `connect` if the broker closes before CONNACK, and takes
quadratic time to buffer a large packet. The packet layer is not a stable API, so pyproject.toml
pins the minor version.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import Any

import gmqtt
from gmqtt.mqtt.constants import MQTTCommands, MQTTv50, MQTTv311
from gmqtt.mqtt.handler import MqttPackageHandler
from gmqtt.mqtt.package import LoginPackageFactor, Package
from gmqtt.mqtt.protocol import MQTTProtocol
from gmqtt.mqtt.utils import ConnectionState

from edge_agent.transport.messages import BrokerError, Message, OutgoingMessage, ServerLimits
from edge_agent.transport.protocol_client import ClientCallbacks, SessionOptions

# gmqtt logs every payload at DEBUG and every subscription at INFO. Errors are raised instead.
_handler_logger = logging.getLogger(f"{__name__}.handler")
_handler_logger.disabled = True
logging.getLogger("gmqtt").setLevel(logging.WARNING)


class _PacketHandler(MqttPackageHandler):  # type: ignore[misc]
    """Raises an exception where the base class would reconnect or log a parse error."""

    def __init__(self, state: ConnectionState, callbacks: ClientCallbacks) -> None:
        super().__init__(
            connack_event=asyncio.Event(),
            connection_lost_event=asyncio.Event(),
            connection_state=state,
            reconnect_callback=_raise_invalid_connack,
            resend_qos_callback=_raise_invalid_connack,  # Session Present on a clean session
            clear_qos_callback=lambda: None,
            connect_properties={},
            subscriptions_getter=list,
            remove_message_callback=None,
            store_message_callback=None,
            send_command_with_mid_callback=None,
            logger=_handler_logger,
        )
        self._callbacks = callbacks
        self.protocol = _Protocol(state, self, callbacks.write)

    def put_package(self, package: Package) -> None:
        """Dispatch a packet that `protocol` has framed."""
        self.__get_handler__(package.cmd)(package.cmd, package.data)

    def _send_command_with_mid(self, *arguments: Any, **keywords: Any) -> None:
        self.protocol.send_command_with_mid(*arguments, **keywords)

    def _parse_properties(self, packet: bytes) -> tuple[dict[str, Any], bytes]:
        result = MqttPackageHandler._parse_properties(self, packet)
        if result[0] is None:
            raise BrokerError("malformed packet: unknown property identifier")
        return result

    def _apply_receive_maximum(self) -> None:
        """The connection enforces Receive Maximum. The base class is off by one and raises."""

    def _handle_connack_packet(self, command: int, packet: bytearray) -> None:
        if reason_code := packet[1]:
            raise BrokerError(f"connection refused: {gmqtt.MQTTConnectError(reason_code)}")
        super()._handle_connack_packet(command, packet)
        (keepalive_s,) = self.properties.get("server_keep_alive", [None])
        (receive_maximum,) = self.properties.get("receive_maximum", [None])
        (max_qos,) = self.properties.get("max_qos", [2])
        (retain_available,) = self.properties.get("retain_available", [1])
        limits = ServerLimits(keepalive_s, receive_maximum, max_qos, bool(retain_available))
        self._callbacks.on_connect(limits)

    def _handle_puback_packet(self, _command: int, packet: bytearray) -> None:
        """The base class discards the reason code."""
        packet_id = int.from_bytes(packet[:2])
        self.id_generator.free_id(packet_id)
        self._callbacks.on_acknowledgement(packet_id, packet[2:3])

    def _handle_pubrec_packet(self, command: int, packet: bytearray) -> None:
        """QoS 2 is used only to probe a permission, so no PUBREL is sent."""
        self._handle_puback_packet(command, packet)

    def _handle_disconnect_packet(self, _command: int, packet: bytearray) -> None:
        raise BrokerError(f"closed by the broker: reason code {int.from_bytes(packet[:1]):#04x}")


class _Protocol(MQTTProtocol):  # type: ignore[misc]
    """Frames and encodes packets. It is never attached to an asyncio transport."""

    def __init__(
        self,
        state: ConnectionState,
        handler: _PacketHandler,
        write: Callable[[bytes | bytearray], None],
    ) -> None:
        super().__init__(connection_state=state, id_generator=handler.id_generator)
        self.set_connection(handler)
        self.write_data = write
        self._receive_buffer = bytearray()

    def data_received(self, data: bytes) -> None:
        self._receive_buffer += data
        parsed_bytes = self._read_packet(self._receive_buffer)
        if parsed_bytes < 0:
            raise BrokerError("malformed packet: invalid Remaining Length")
        del self._receive_buffer[:parsed_bytes]


class GmqttClient:
    """Implements `ProtocolClient`. It acknowledges QoS 1 messages on receipt."""

    def __init__(self, options: SessionOptions, callbacks: ClientCallbacks) -> None:
        assert not any((options.will, options.is_persistent, options.manual_acknowledgement))
        self._options = options
        self._callbacks = callbacks
        state = ConnectionState(protocol_version=MQTTv50 if options.is_mqtt5 else MQTTv311)
        handler = _PacketHandler(state, callbacks)
        handler.on_message = self._handle_message
        handler.on_subscribe = self._handle_suback
        self._protocol = handler.protocol

    def receive_data(self, data: bytes) -> None:
        self._protocol.data_received(data)

    def send_connect(self) -> None:
        options = self._options
        # Encoded here because gmqtt computes the packet length from len() of each field.
        client_id, username, password = (
            None if text is None else text.encode()
            for text in (options.client_id, options.username, options.password)
        )
        packet = LoginPackageFactor.build_package(
            client_id,
            username,
            password,
            clean_session=True,
            keepalive=options.keepalive_s,
            protocol=self._protocol,
        )
        self._callbacks.write(packet)

    def send_subscribe(self, filters: Sequence[str], qos: int) -> int:
        subscriptions = [gmqtt.Subscription(topic_filter, qos) for topic_filter in filters]
        return self._protocol.send_subscribe_packet(subscriptions)

    def send_publish(self, message: OutgoingMessage) -> int | None:
        if not message.topic or "+" in message.topic or "#" in message.topic:
            raise ValueError(f"topic {message.topic!r} is empty or contains a wildcard")
        packet_id, _ = self._protocol.send_publish(
            gmqtt.Message(message.topic, message.payload, message.qos, message.retain)
        )
        return packet_id if message.qos else None

    def send_puback(self, packet_id: int) -> None:
        self._protocol.send_command_with_mid(MQTTCommands.PUBACK, packet_id, dup=False)

    def _handle_suback(self, packet_id: int, reason_codes: Sequence[int], _properties: Any) -> None:
        self._callbacks.on_acknowledgement(packet_id, reason_codes)

    def _handle_message(
        self, topic: str | bytes, payload: bytes, _qos: int, properties: dict[str, Any]
    ) -> None:
        if not isinstance(topic, str):
            raise BrokerError(f"malformed packet: topic {topic[:80]!r} is not valid UTF-8")
        self._callbacks.on_message(Message(topic, payload, properties["retain"] == 1))


def _raise_invalid_connack(**_: object) -> None:
    raise BrokerError("malformed packet: invalid CONNACK")
