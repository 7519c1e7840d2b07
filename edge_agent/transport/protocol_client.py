"""The interface between a connection and an MQTT client library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from edge_agent.transport.messages import Message, OutgoingMessage, ServerLimits


@dataclass(frozen=True, kw_only=True)
class SessionOptions:
    """The fields of the CONNECT packet, and the acknowledgement mode."""

    client_id: str
    is_mqtt5: bool
    keepalive_s: int
    username: str | None
    password: str | None = field(repr=False)
    will: OutgoingMessage | None
    is_persistent: bool
    manual_acknowledgement: bool


@dataclass(frozen=True, kw_only=True)
class ClientCallbacks:
    """The outputs of a `ProtocolClient`."""

    # Receives complete packets only, so the caller may write its own packets between calls.
    write: Callable[[bytes | bytearray], None]
    # Receives the properties of a successful CONNACK.
    on_connect: Callable[[ServerLimits], None]
    # Receives the packet identifier and the reason codes of a PUBACK or SUBACK.
    on_acknowledgement: Callable[[int, Sequence[int]], None]
    on_message: Callable[[Message], None]


class ProtocolClient(Protocol):
    """The MQTT state machine of one connection. It owns no socket, timer, task or thread."""

    def receive_data(self, data: bytes) -> None:
        """Process bytes from the broker. Any exception means that the connection is unusable."""

    def send_connect(self) -> None: ...

    def send_subscribe(self, filters: Sequence[str], qos: int) -> int:
        """Return the packet identifier."""

    def send_publish(self, message: OutgoingMessage) -> int | None:
        """Return the packet identifier, or None if `message.qos` is 0."""

    def send_puback(self, packet_id: int) -> None: ...
