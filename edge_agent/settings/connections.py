"""Connection settings for the MQTT broker and the HTTP server."""

import ipaddress
import os
import re
import ssl
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import BeforeValidator, Field, field_validator, model_validator

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.base import LocalPath, Name, Seconds, Section

_AWS_IOT_HOST = re.compile(r"\.iot\..+\.amazonaws\.com(\.cn)?$")
# AWS IoT discards what exceeds 100 a second on a connection. The margin covers network jitter.
AWS_IOT_PUBLISH_RATE_HZ = 90.0

# Variables are expanded so that $CREDENTIALS_DIRECTORY finds systemd's credentials.
SecretPath = Annotated[LocalPath, BeforeValidator(lambda path: os.path.expandvars(str(path)))]


def read_secret(path: Path) -> str:
    try:
        secret = path.read_text().strip("\r\n")
    except (OSError, UnicodeDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not text"
        raise PlantwatchError(f"cannot read the secret in {path}: {cause}") from None
    if not secret:
        raise PlantwatchError(f"{path} is empty: put the secret on its first line")
    return secret


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class _Credentials(Section):
    password_file: SecretPath | None = None
    cert_file: SecretPath | None = None
    key_file: SecretPath | None = None

    @model_validator(mode="after")
    def _check_key_has_certificate(self) -> Self:
        if self.key_file and not self.cert_file:
            raise ValueError("key_file needs cert_file")
        return self

    def read_password(self) -> str | None:
        return read_secret(self.password_file) if self.password_file else None

    def _create_ssl_context(
        self, purpose: ssl.Purpose, ca_file: Path | None = None
    ) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(purpose, cafile=ca_file)
            # Python 3.13 sets this flag, which refuses a CA without a keyUsage extension, such as
            # those of Mosquitto's recipe. The chain and the host name are still verified.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file, password="")
        except OSError as error:
            files = ", ".join(
                str(path) for path in (ca_file, self.cert_file, self.key_file) if path
            )
            raise PlantwatchError(f"cannot load the TLS files ({files}): {error}") from error
        return context


class UrlSection(Section):
    """A URL alone, or a mapping with `url`."""

    @model_validator(mode="before")
    @classmethod
    def _expand_url_shorthand(cls, fields: Any) -> Any:
        return {"url": fields} if isinstance(fields, str) else fields


class BrokerConfig(_Credentials, UrlSection):
    url: str
    username: str | None = None
    ca_file: SecretPath | None = None
    protocol: Literal["3.1.1", "5"] = "3.1.1"
    keepalive: Seconds = Field(15, ge=1, le=65535)
    client_id: Name | None = None
    max_publish_rate: float | None = Field(None, gt=0)  # messages a second, on each connection

    @field_validator("protocol", mode="before")
    @classmethod
    def _normalize_protocol(cls, protocol: object) -> str:
        return str(protocol).removesuffix(".0")

    @field_validator("url")
    @classmethod
    def _validate_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.password is not None:
            raise ValueError("a password in the URL would reach logs: put it in password_file")
        if parts.scheme not in ("mqtt", "mqtts") or not parts.hostname or not _parse_port(url, 1):
            raise ValueError("write it as mqtt://HOST:1883, or mqtts://HOST:8883 for TLS")
        return url

    @model_validator(mode="after")
    def _check_credentials(self) -> Self:
        if (self.ca_file or self.cert_file) and not self.url.lower().startswith("mqtts"):
            raise ValueError("certificates are given but the URL is not TLS: use mqtts://")
        if self.password_file and not self.user:
            raise ValueError("password_file needs username")
        return self

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        return _parse_port(self.url, 8883 if urlsplit(self.url).scheme == "mqtts" else 1883)

    @property
    def user(self) -> str | None:
        return self.username or unquote(urlsplit(self.url).username or "") or None

    @property
    def publish_rate_limit_hz(self) -> float | None:
        default_hz = AWS_IOT_PUBLISH_RATE_HZ if _AWS_IOT_HOST.search(self.host) else None
        return self.max_publish_rate or default_hz

    def get_client_id(self, agent: str, *, is_shard: bool) -> str:
        """The id of the alarm session, and the prefix of the agent's other sessions' ids."""
        if self.client_id and not is_shard:
            return self.client_id
        return f"{self.client_id or 'plantwatch'}-{agent}"

    def create_tls_context(self) -> ssl.SSLContext | None:
        """Create a context that verifies the broker's certificate and hostname, if TLS is on."""
        if urlsplit(self.url).scheme != "mqtts":
            return None
        return self._create_ssl_context(ssl.Purpose.SERVER_AUTH, self.ca_file)


class HttpConfig(_Credentials):
    """HOST:PORT alone, or a mapping with `listen`."""

    listen: str = "127.0.0.1:9464"

    @model_validator(mode="before")
    @classmethod
    def _expand_address_shorthand(cls, fields: Any) -> Any:
        if isinstance(fields, int):
            return {"listen": f"127.0.0.1:{fields}"}
        return {"listen": fields} if isinstance(fields, str) else fields

    @model_validator(mode="after")
    def _validate_listen_address(self) -> Self:
        if not self.host or not self.port:
            raise ValueError("write the address as HOST:PORT, such as 127.0.0.1:9464")
        if not is_loopback(self.host) and not self.password_file:
            raise ValueError(
                f"{self.host} is reachable from other machines, so it needs authentication: "
                "write http: {listen: HOST:PORT, password_file: FILE}, or listen on 127.0.0.1"
            )
        return self

    @property
    def host(self) -> str:
        return urlsplit(f"//{self.listen}").hostname or ""

    @property
    def port(self) -> int:
        return _parse_port(f"//{self.listen}", 0)

    @property
    def url(self) -> str:
        return f"{'https' if self.cert_file else 'http'}://{self.listen}"

    def create_tls_context(self) -> ssl.SSLContext | None:
        return self._create_ssl_context(ssl.Purpose.CLIENT_AUTH) if self.cert_file else None


def _parse_port(url: str, default: int) -> int:
    """Return the port of `url`, `default` if it has none, or 0 if it is invalid."""
    try:
        return urlsplit(url).port or default
    except ValueError:
        return 0


def create_client_tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """A context that verifies the server's certificate and host name."""
    return _Credentials()._create_ssl_context(ssl.Purpose.SERVER_AUTH, ca_file)
