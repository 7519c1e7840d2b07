"""The types that cross the transport boundary."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from edge_agent.core.errors import PlantwatchError

# The failure reason codes of an MQTT 5 PUBACK or PUBREC.
_REASON_TEXTS = {
    0x87: "not authorized by its access list",
    0x90: "invalid topic name",
    0x97: "quota exceeded",
    0x99: "invalid payload format",
}


class BrokerError(PlantwatchError):
    """The broker could not be reached, refused a request, or the connection was lost."""


class PublishRefusedError(BrokerError):
    """The broker refused some messages and accepted the rest. The connection is still open."""

    def __init__(self, reason_codes: Mapping[str, int]) -> None:
        """`reason_codes` is by topic."""
        topic, code = next(iter(reason_codes.items()))
        super().__init__(f"the broker refused {topic}: {describe_reason_code(code)}")
        self.reason_codes = reason_codes


def describe_reason_code(code: int) -> str:
    return f"{_REASON_TEXTS.get(code, 'unspecified error')} (reason code {code:#04x})"


class ServerLimits(NamedTuple):
    """The properties of an MQTT 5 CONNACK. The defaults apply to MQTT 3.1.1."""

    keepalive_s: int | None = None
    receive_maximum: int | None = None
    max_qos: int = 2
    is_retain_available: bool = True


# Not frozen: one is created per received message, and a frozen dataclass is slower to create.
@dataclass(slots=True)
class Message:
    """A received message. `packet_id` is set only if it requires manual acknowledgement."""

    topic: str
    payload: bytes
    retain: bool = False
    packet_id: int | None = None


class OutgoingMessage(NamedTuple):
    """A message to publish, with `qos` 0 or 1. With 2, the exchange ends at PUBREC (gmqtt only)."""

    topic: str
    payload: bytes
    retain: bool = False
    qos: int = 1
