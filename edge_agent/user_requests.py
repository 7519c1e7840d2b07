"""The commands and notes that users send to the agent over MQTT or HTTP."""

import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.base import Seconds
from edge_agent.settings.load import format_validation_error

MAX_REQUEST_BYTES = 128 * 1024
MAX_NOTE_CHARACTERS = 10_000
MAX_LABEL_CHARACTERS = 200
DEFAULT_SHELVE_S = 8 * 3600

_DATETIME_ADAPTER = TypeAdapter(datetime)


def _parse_epoch_seconds(time: Any) -> Any:
    """Epoch seconds or milliseconds, or ISO 8601. A time without a zone is UTC, as in data."""
    if time is None:
        return None
    try:
        parsed = _DATETIME_ADAPTER.validate_python(time)
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC).timestamp()
    except (ValueError, OverflowError):
        raise ValueError("give epoch seconds, or a time like 2026-09-21T10:00:00Z") from None


def _normalize_keyword(word: Any) -> Any:
    if not isinstance(word, str):
        return word
    word = word.strip().lower().replace(" ", "_").replace("-", "_")
    return {"ack": "acknowledge", "another_fault": "other_fault"}.get(word, word) or None


Label = Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS), AfterValidator(str.strip)]


class RequestError(PlantwatchError):
    """A command or note was refused."""


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @classmethod
    def parse(cls, payload: bytes) -> Self:
        if len(payload) > MAX_REQUEST_BYTES:
            raise RequestError(f"the message exceeds {MAX_REQUEST_BYTES // 1024} KiB")
        try:
            return cls.model_validate_json(payload)
        except ValidationError as error:
            raise RequestError(
                "; ".join(format_validation_error(detail, cls) for detail in error.errors())
            ) from None


class Command(Request):
    """With no `fault`, it applies to each of the asset's alarms."""

    command: Annotated[
        Literal["acknowledge", "shelve", "unshelve", "relearn"], BeforeValidator(_normalize_keyword)
    ] = Field(validation_alias=AliasChoices("command", "action"))
    asset: Label
    agent: Label | None = None  # over MQTT, the only agent that executes it
    fault: Label | None = None
    event_id: Label = ""
    duration: Seconds = Field(
        DEFAULT_SHELVE_S, validation_alias=AliasChoices("duration", "duration_s")
    )
    by: Label = Field("", validation_alias=AliasChoices("by", "author"))
    comment: str = Field("", max_length=1000)


class Note(Request):
    """A technician's note. `verdict` is about the alarm that `event_id` names."""

    id: Label | None = None
    asset: Label = Field(min_length=1)
    ts: Annotated[float | None, BeforeValidator(_parse_epoch_seconds)] = None
    text: str = Field("", max_length=MAX_NOTE_CHARACTERS)
    author: Label | None = None
    event_id: Label | None = None
    verdict: Annotated[
        Literal["confirmed", "false_alarm", "other_fault"] | None,
        BeforeValidator(_normalize_keyword),
    ] = None

    @model_validator(mode="after")
    def _require_text_or_verdict(self) -> Self:
        if not self.text.strip() and not self.verdict:
            raise ValueError("a note needs text or a verdict")
        return self

    def compute_fingerprint(self, now_s: float) -> str:
        """Equal for duplicate deliveries, and different for another note with the same `id`."""
        identity = self._get_version1_identity(self.ts, now_s)
        if self.author or (self.id and self.ts is not None):
            identity += (self.ts, self.author or None)
        return _hash_identity(identity)

    def list_version1_fingerprints(self, now_s: float) -> list[tuple[str, float | None]]:
        """Each (fingerprint, ts) under which state format 1 may have stored this note.

        That format omitted `author` and, with an `id`, `ts`. It read a zoneless time as local.
        """
        times_s = [self.ts]
        if self.ts is not None:
            with suppress(ValueError, OverflowError, OSError):
                wall_clock = datetime.fromtimestamp(self.ts, UTC).replace(tzinfo=None)
                times_s.append(wall_clock.timestamp())
        return [(_hash_identity(self._get_version1_identity(ts, now_s)), ts) for ts in times_s]

    def _get_version1_identity(self, ts: float | None, now_s: float) -> tuple[object, ...]:
        time_key = None if self.id else ts or now_s // 86400
        return self.id, time_key, self.asset, self.text, self.event_id, self.verdict


def _hash_identity(identity: tuple[object, ...]) -> str:
    return hashlib.sha256(ascii(identity).encode()).hexdigest()[:32]


class RequestHandler(Protocol):
    """Each method raises `RequestError` for a request that is refused."""

    def execute_command(self, command: Command) -> None: ...

    async def commit_changes(self) -> None:
        """Store the results of the commands executed so far, or raise `StorageError`."""

    async def add_note(self, note: Note) -> dict[str, Any]:
        """Return the note once it is stored."""
