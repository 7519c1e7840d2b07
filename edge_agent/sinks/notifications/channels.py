"""Sends one message to one destination. No error contains the URL, which may hold a secret."""

import asyncio
import logging
from collections.abc import Mapping
from typing import Any, Protocol
from urllib.parse import urlsplit

import aiohttp
import orjson
from pydantic import JsonValue

from edge_agent.config.notifications import PLACEHOLDER, NotificationConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.connections import create_client_tls_context, read_secret
from edge_agent.sinks.notifications.messages import Message

TIMEOUT = aiohttp.ClientTimeout(total=30)
# The statuses with which a server rejects this message, rather than every message.
MESSAGE_ERROR_STATUSES = (400, 409, 413, 422)


class DeliveryError(PlantwatchError):
    """The destination did not accept the message."""


class MessageRejectedError(DeliveryError):
    """The destination works, but rejects this message's content."""


class Channel(Protocol):
    async def send_message(self, message: Message) -> None:
        """Return once the destination has accepted `message`, or raise `DeliveryError`."""


def create_channel(config: NotificationConfig) -> Channel:
    """Reads the secrets, and raises `PlantwatchError` if the destination is invalid."""
    url_file = config.webhook_file or config.apprise_file
    url = read_secret(url_file).strip() if url_file else config.webhook or config.apprise or ""
    return WebhookChannel(url, config) if config.is_webhook else AppriseChannel(url)


class WebhookChannel:
    def __init__(self, url: str, config: NotificationConfig) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise PlantwatchError("a webhook's URL must start with http://HOST or https://HOST")
        self._url, self._host = url, parts.hostname
        self._template = config.body
        self._tls_context = create_client_tls_context(config.ca_file)
        secrets = {name: read_secret(path) for name, path in config.header_files.items()}
        if not all(secret.isascii() and secret.isprintable() for secret in secrets.values()):
            raise PlantwatchError("a file in header_files must hold one line of ASCII text")
        self._headers = {"Content-Type": "application/json", **config.headers, **secrets}

    async def send_message(self, message: Message) -> None:
        document = fill_template(self._template, message) if self._template else message
        body = orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)
        try:
            async with (
                aiohttp.ClientSession(headers=self._headers, timeout=TIMEOUT) as session,
                # A redirect would send the headers' secrets to another server.
                session.post(
                    self._url, data=body, ssl=self._tls_context, allow_redirects=False
                ) as response,
            ):
                status = response.status
        except aiohttp.ClientConnectorError as error:
            raise DeliveryError(f"cannot connect to {self._host}: {error.os_error}") from None
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise DeliveryError(f"{self._host} did not answer: {type(error).__name__}") from None
        if not 200 <= status < 300:
            error_class = (
                MessageRejectedError if status in MESSAGE_ERROR_STATUSES else DeliveryError
            )
            raise error_class(f"{self._host} answered with HTTP {status}")


class AppriseChannel:
    """A message's `html`, if any, is sent as an attachment."""

    def __init__(self, url: str) -> None:
        import apprise  # slow to import

        logging.getLogger("apprise").propagate = False  # its warnings quote URLs, and repeat
        self._client = apprise.Apprise()
        if not self._client.add(url):
            raise PlantwatchError("Apprise does not accept the URL: check its scheme and fields")
        self._service = urlsplit(url).scheme

    async def send_message(self, message: Message) -> None:
        if not await asyncio.to_thread(self._notify, message):
            raise DeliveryError(f"the {self._service} service did not accept the message")

    def _notify(self, message: Message) -> bool:
        import apprise
        from apprise.attachment.memory import AttachMemory

        html = message.get("html")
        attachment = AttachMemory(html, name="report.html", mimetype="text/html") if html else None
        result = self._client.notify(
            message["text"],
            message["title"],
            body_format=apprise.NotifyFormat.TEXT,
            attach=attachment,
        )
        return bool(result)


def fill_template(template: JsonValue, fields: Mapping[str, Any]) -> Any:
    """Replace each `{name}` in the template's strings. A string of only `{name}` keeps its type.

    It works on parsed JSON, so no value can change the document's structure.
    """
    if isinstance(template, dict):
        return {key: fill_template(value, fields) for key, value in template.items()}
    if isinstance(template, list):
        return [fill_template(value, fields) for value in template]
    if not isinstance(template, str):
        return template
    if match := PLACEHOLDER.fullmatch(template):
        return fields.get(match[1], "")
    return PLACEHOLDER.sub(lambda match: str(fields.get(match[1], "")), template)
