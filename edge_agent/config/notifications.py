"""The configuration of one notification destination."""

import re
from collections.abc import Iterator
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from edge_agent.core.finding import Severity
from edge_agent.settings.base import Name, Section
from edge_agent.settings.connections import SecretPath

EventType = Literal[
    "raised",
    "worsened",
    "cleared",
    "acknowledged",
    "shelved",
    "unshelved",
    "relearned",
    "gateway_down",
    "gateway_up",
]
HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9-]+$")]
HeaderValue = Annotated[str, Field(pattern=r"^[\x20-\x7e]*$")]

PLACEHOLDER = re.compile(r"\{(\w+)\}")
TEMPLATE_FIELDS = (
    *("id", "type", "ts_ms", "time", "agent", "asset", "area", "description", "point", "fault"),
    *("diagnosis", "severity", "priority", "score", "reason", "reason_code", "action", "gateway"),
    *("event_id", "state", "by", "comment", "title", "text", "url"),
)
_DESTINATION_KEYS = ("webhook", "webhook_file", "apprise", "apprise_file")
_WEBHOOK_KEYS = ("body", "headers", "header_files", "ca_file")


class NotificationConfig(Section):
    """A `_file` key names a file that holds the URL, for one that contains a secret."""

    webhook: str | None = None
    webhook_file: SecretPath | None = None
    apprise: str | None = None
    apprise_file: SecretPath | None = None
    name: Name | None = None
    body: dict[str, JsonValue] | None = None
    headers: dict[HeaderName, HeaderValue] = Field(default_factory=dict)
    header_files: dict[HeaderName, SecretPath] = Field(default_factory=dict)
    ca_file: SecretPath | None = None
    events: list[EventType] | None = None
    areas: list[str] = Field(default_factory=list)
    min_severity: Severity = Severity.WATCH
    digest: bool | None = None
    weekly_report: bool = False

    @field_validator("webhook", "apprise")
    @classmethod
    def _reject_password(cls, url: str | None) -> str | None:
        if url and urlsplit(url).password is not None:
            raise ValueError("the URL has a password: put it in webhook_file or apprise_file")
        return url

    @field_validator("body")
    @classmethod
    def _validate_placeholders(cls, body: JsonValue) -> JsonValue:
        names = {name for text in _iter_strings(body) for name in PLACEHOLDER.findall(text)}
        if unknown := sorted(names - set(TEMPLATE_FIELDS)):
            raise ValueError(f"{{{unknown[0]}}} is unknown: use {', '.join(TEMPLATE_FIELDS)}")
        return body

    @model_validator(mode="after")
    def _validate_destination(self) -> Self:
        if sum(getattr(self, key) is not None for key in _DESTINATION_KEYS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_DESTINATION_KEYS)}")
        if not self.is_webhook and (keys := [key for key in _WEBHOOK_KEYS if getattr(self, key)]):
            raise ValueError(f"{keys[0]} applies only to a webhook")
        if self.body and self.weekly_report:
            raise ValueError("a report does not fit a templated body: give it its own entry")
        return self

    @property
    def is_webhook(self) -> bool:
        return self.webhook is not None or self.webhook_file is not None

    @property
    def event_types(self) -> list[EventType]:
        """A templated body usually opens a work request, which needs one message for each alarm."""
        if self.events is not None:
            return self.events
        if self.body:
            return ["raised"]
        return ["raised", "worsened", "cleared", "gateway_down", "gateway_up"]

    @property
    def uses_digests(self) -> bool:
        return not self.body if self.digest is None else self.digest


def _iter_strings(value: JsonValue) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _iter_strings(child)
