"""The agent's settings for connecting to its hub and verifying it."""

import ssl
from typing import Self
from urllib.parse import urlsplit

from pydantic import model_validator

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.base import Seconds, Section
from edge_agent.settings.connections import (
    SecretPath,
    create_client_tls_context,
    is_loopback,
    read_secret,
)


class HubClientConfig(Section):
    """Without `url`, the agent and the hub exchange archive files."""

    public_key_file: SecretPath
    url: str | None = None
    token_file: SecretPath | None = None
    ca_file: SecretPath | None = None
    plain_http: bool = False
    every: Seconds = 60

    @model_validator(mode="after")
    def _validate_url(self) -> Self:
        if self.url is None:
            return self
        parts = urlsplit(self.url)
        if "@" in parts.netloc:
            raise ValueError("a secret in the URL would reach logs: put it in token_file")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write url as https://HOST:9465")
        if not self.token_file:
            raise ValueError("url needs token_file, which `plantwatch-trainer hub token` writes")
        if parts.scheme == "http" and self.ca_file:
            raise ValueError("ca_file is given but the URL is not TLS: use https://")
        if parts.scheme == "http" and not (is_loopback(parts.hostname) or self.plain_http):
            raise ValueError(
                "the token and the plant's data would cross the network unencrypted: "
                "use https://, or set plain_http: true if that network is private"
            )
        return self

    def read_token(self) -> str:
        token = read_secret(self.token_file) if self.token_file else ""
        if not (token.isascii() and token.isprintable()):
            raise PlantwatchError(f"{self.token_file} is not a token: it must be one line of text")
        return token

    def create_tls_context(self) -> ssl.SSLContext | None:
        """Create a context that verifies the hub's certificate and hostname; None without TLS."""
        if urlsplit(self.url or "").scheme != "https":
            return None
        return create_client_tls_context(self.ca_file)
