"""The decoder interface, its error type and its limits."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import ClassVar, Literal, TypeVar

from edge_agent.core.signals import Capture, GatewayChange, Sample
from edge_agent.decode.config import SourceConfig

MAX_TAG_PAYLOAD_BYTES = 4 << 20
MAX_WAVEFORM_PAYLOAD_BYTES = 16 << 20
MAX_VALUES = 100_000  # in one message
MAX_NESTING = 16
MAX_TAG_LENGTH = 512
MAX_TEXT_LENGTH = 256

Reason = Literal[
    "malformed",
    "too_large",
    "bad_time",
    "bad_value",
    "no_values",
    "ambiguous",
    "no_rate",
    "implausible",
    "incomplete",
    "stale",
    "no_birth",
    "unknown_alias",
    "sequence_gap",
]
Decoded = Sample | Capture | GatewayChange
Entry = TypeVar("Entry")
Item = TypeVar("Item")


class DecodeError(Exception):
    """A message, or part of one, is unusable.

    `reason` is a metric label and `detail` is log text. If `lost_prefix` is set, tags with that
    prefix cannot be decoded from now on.
    """

    def __init__(self, reason: Reason, detail: str, lost_prefix: str = "") -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.lost_prefix = lost_prefix


OnSkip = Callable[[DecodeError], None]


class Decoder(ABC):
    """Decodes one source's messages. It does no I/O and raises only DecodeError."""

    max_bytes: ClassVar[int] = MAX_TAG_PAYLOAD_BYTES

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        self.source = source
        self._report_skip = on_skip
        self._skip_count = 0

    def decode(self, topic: str, payload: bytes, now_s: float, retained: bool) -> Sequence[Decoded]:
        """Decode one message. `now_s` is the timestamp of values that have none."""
        if len(payload) > self.max_bytes:
            raise DecodeError("too_large", f"the payload is over {self.max_bytes >> 20} MiB")
        if len(topic) > MAX_TAG_LENGTH:
            raise DecodeError("too_large", f"the topic is over {MAX_TAG_LENGTH} characters")
        decoded = self._decode_payload(topic, payload, now_s, retained)
        if self.source.include_topic:
            return [_prefix_tag(topic, item) for item in decoded]
        return decoded

    def is_alias(self, tag: str) -> bool:
        """Whether the decoded `tag` is a second, less specific name of another."""
        return False

    def reset(self, *, births_missed: bool = True) -> None:  # noqa: B027 (most are stateless)
        """Discard the state that missed messages may have invalidated.

        Pass `births_missed=False` if none of the missed messages was a Sparkplug birth.
        """

    def get_rebirth_requests(self, now_s: float) -> list[tuple[str, bytes]]:
        """Return the (topic, payload) rebirth requests to publish now, unretained at QoS 0.

        The list is empty unless the source sets `request_rebirth`.
        """
        return []

    @abstractmethod
    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> Sequence[Decoded]: ...

    def _on_skip(self, error: DecodeError) -> None:
        self._skip_count += 1
        self._report_skip(error)

    def _decode_entries(
        self, topic: str, entries: Sequence[Entry], decode_entry: Callable[[Entry], Iterable[Item]]
    ) -> list[Item]:
        """Apply `decode_entry` to `entries`, skipping those that raise DecodeError.

        A message that yields neither an item nor an error is reported as `no_values`.
        """
        check_value_count(len(entries))
        decoded: list[Item] = []
        skip_count = self._skip_count
        for entry in entries:
            try:
                decoded += islice(decode_entry(entry), MAX_VALUES + 1)
            except DecodeError as error:
                if len(entries) == 1:
                    raise
                self._on_skip(error)
            check_value_count(len(decoded))
        if not decoded and skip_count == self._skip_count:
            self._on_skip(DecodeError("no_values", f"a message on {topic} holds no values"))
        return decoded


def _prefix_tag(topic: str, item: Decoded) -> Decoded:
    if isinstance(item, Capture):
        return replace(item, tag=f"{topic}/{item.tag}")
    return (f"{topic}/{item[0]}", *item[1:]) if isinstance(item, tuple) else item


def check_value_count(value_count: int) -> None:
    if value_count > MAX_VALUES:
        raise DecodeError("too_large", f"the message holds over {MAX_VALUES} values")


def validate_tag(tag: object) -> str:
    if not isinstance(tag, str) or not tag:
        raise DecodeError("malformed", "an entry has no tag name")
    if len(tag) > MAX_TAG_LENGTH:
        raise DecodeError("too_large", f"a tag name is over {MAX_TAG_LENGTH} characters")
    return tag
