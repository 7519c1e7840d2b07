"""The paho-mqtt adapter, for sessions with a will, persistence or manual acknowledgement."""

from collections.abc import Callable, Sequence
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from edge_agent.transport.messages import BrokerError, Message, OutgoingMessage, ServerLimits
from edge_agent.transport.protocol_client import ClientCallbacks, SessionOptions

SESSION_EXPIRY_S = 30 * 86400


class _MemorySocket:
    """The subset of the non-blocking socket API that paho calls, without I/O."""

    def __init__(self, write: Callable[[bytes | bytearray], None]) -> None:
        self.receive_buffer = bytearray()
        self._write = write

    def recv(self, max_bytes: int) -> bytearray:
        if not self.receive_buffer:
            raise BlockingIOError
        data = self.receive_buffer[:max_bytes]
        del self.receive_buffer[:max_bytes]
        return data

    def send(self, data: bytes | bytearray) -> int:
        self._write(data)
        return len(data)

    def setblocking(self, _is_blocking: bool) -> None:
        pass

    def close(self) -> None:
        pass


class _MemorySocketClient(Client):
    """paho's own socket factory blocks on DNS, the TCP connect and the TLS handshake."""

    memory_socket: _MemorySocket

    def _create_socket(self) -> Any:
        return self.memory_socket


class PahoClient:
    """Implements `ProtocolClient`."""

    def __init__(self, options: SessionOptions, callbacks: ClientCallbacks) -> None:
        self._options = options
        self._callbacks = callbacks
        self._socket = _MemorySocket(callbacks.write)
        self._client = client = _MemorySocketClient(
            CallbackAPIVersion.VERSION2,
            options.client_id,
            clean_session=None if options.is_mqtt5 else not options.is_persistent,
            protocol=MQTTProtocolVersion.MQTTv5
            if options.is_mqtt5
            else MQTTProtocolVersion.MQTTv311,
            reconnect_on_failure=False,  # also disables the downgrade to MQTT 3.1
            manual_ack=options.manual_acknowledgement,
        )
        client.memory_socket = self._socket
        client.max_inflight_messages = 0  # the connection enforces the limit
        client.username_pw_set(options.username, options.password)
        client.on_connect = self._handle_connack
        client.on_disconnect = self._handle_disconnect
        client.on_subscribe = self._handle_suback
        client.on_message = self._handle_message

    def receive_data(self, data: bytes) -> None:
        self._socket.receive_buffer += data
        # paho also calls on_publish when it writes a QoS 0 message, which is no acknowledgement.
        self._client.on_publish = self._handle_puback
        try:
            while self._socket.receive_buffer:
                _check_result(self._client.loop_read())
        finally:
            self._client.on_publish = None

    def send_connect(self) -> None:
        options = self._options
        if will := options.will:
            self._client.will_set(will.topic, will.payload, will.qos, will.retain)
        mqtt5_arguments: dict[str, Any] = {}
        if options.is_mqtt5:
            properties = Properties(PacketTypes.CONNECT)
            if options.is_persistent:
                properties.SessionExpiryInterval = SESSION_EXPIRY_S
            mqtt5_arguments = {"clean_start": not options.is_persistent, "properties": properties}
        # paho requires a non-empty host, which `_MemorySocketClient` does not use.
        _check_result(
            self._client.connect("unused", keepalive=options.keepalive_s, **mqtt5_arguments)
        )

    def send_subscribe(self, filters: Sequence[str], qos: int) -> int:
        result, packet_id = self._client.subscribe(
            [(topic_filter, qos) for topic_filter in filters]
        )
        _check_result(result)
        assert packet_id is not None
        return packet_id

    def send_publish(self, message: OutgoingMessage) -> int | None:
        info = self._client.publish(message.topic, message.payload, message.qos, message.retain)
        _check_result(info.rc)
        return info.mid if message.qos else None

    def send_puback(self, packet_id: int) -> None:
        _check_result(self._client.ack(packet_id, qos=1))

    def _handle_connack(
        self, _client: Client, _userdata: Any, _flags: Any, reason: ReasonCode, properties: Any
    ) -> None:
        if reason.is_failure:
            raise BrokerError(f"connection refused: {reason}")
        self._callbacks.on_connect(
            ServerLimits(
                getattr(properties, "ServerKeepAlive", None),
                getattr(properties, "ReceiveMaximum", None),
                getattr(properties, "MaximumQoS", 2),
                bool(getattr(properties, "RetainAvailable", 1)),
            )
        )

    def _handle_disconnect(
        self, _client: Client, _userdata: Any, flags: Any, reason: ReasonCode, _properties: Any
    ) -> None:
        # Other causes are reported by the return value of `loop_read`.
        if flags.is_disconnect_packet_from_server:
            raise BrokerError(f"closed by the broker: {reason}")

    def _handle_suback(
        self, _client: Client, _userdata: Any, packet_id: int, reasons: list[ReasonCode], _: Any
    ) -> None:
        self._callbacks.on_acknowledgement(packet_id, [reason.value for reason in reasons])

    def _handle_puback(
        self, _client: Client, _userdata: Any, packet_id: int, reason: ReasonCode, _: Any
    ) -> None:
        self._callbacks.on_acknowledgement(packet_id, [reason.value])

    def _handle_message(self, _client: Client, _userdata: Any, message: MQTTMessage) -> None:
        packet_id = message.mid if message.qos and self._options.manual_acknowledgement else None
        self._callbacks.on_message(
            Message(message.topic, bytes(message.payload), bool(message.retain), packet_id)
        )


def _check_result(result: MQTTErrorCode) -> None:
    if result != MQTTErrorCode.MQTT_ERR_SUCCESS:
        raise BrokerError(f"MQTT client error {MQTTErrorCode(result).name}")
