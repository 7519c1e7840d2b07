"""Connection settings for an OPC UA server, and the syntax of the tags that name its nodes."""

import base64
import re
import uuid
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from edge_agent.settings.connections import SecretPath, UrlSection, read_secret

DEFAULT_PORT = 4840
NODE_ID_EXAMPLE = "ns=2;s=FIC7.PV"
_SERVER_NAME = r"[\w.-]{1,64}"
_NODE_TAG = re.compile(
    rf"(?:(?P<server>{_SERVER_NAME})/)?(?:ns=(?P<index>\d{{1,5}});|nsu=(?P<uri>[^;]+);)?"
    r"(?P<type>[isgb])=(?P<identifier>.+)"
)


class NodeAddress(NamedTuple):
    server: str | None  # None: whichever server has the node
    namespace: int | str  # an index or a URI
    identifier: int | str | uuid.UUID | bytes


def parse_node_tag(tag: str) -> NodeAddress | None:
    """Parse `[SERVER/]NODE_ID`. Return None if `tag` does not have that syntax."""
    if not (match := _NODE_TAG.fullmatch(tag)):
        return None
    parsers: dict[str, Any] = {"i": int, "s": str, "g": uuid.UUID, "b": base64.b64decode}
    try:
        identifier = parsers[match["type"]](match["identifier"])
    except ValueError:
        return None
    index = int(match["index"] or 0)
    if index >= 2**16 or (isinstance(identifier, int) and not 0 <= identifier < 2**32):
        return None
    return NodeAddress(
        match["server"], unquote(match["uri"]) if match["uri"] else index, identifier
    )


class OpcUaServerConfig(UrlSection):
    url: str
    name: str | None = Field(None, pattern=f"^{_SERVER_NAME}$")
    security: Literal["sign_and_encrypt", "sign", "none"] = "sign_and_encrypt"
    server_fingerprint: str | None = None
    server_cert_file: SecretPath | None = None
    cert_file: SecretPath | None = None
    key_file: SecretPath | None = None
    username: str | None = None
    username_file: SecretPath | None = None
    password_file: SecretPath | None = None
    allow_plaintext_password: bool = False
    # The URI that each `ns=` index in a tag means, whatever index the server gives it now.
    namespaces: dict[PositiveInt, str] = Field(default_factory=dict)
    # Of arrays: for all of them, or by tag as a number or as the node id that holds the rate.
    rate_hz: PositiveFloat | dict[str, PositiveFloat | str] | None = None
    backfill: bool = True

    @field_validator("security", mode="before")
    @classmethod
    def _normalize_security(cls, security: object) -> object:
        return security.lower() if isinstance(security, str) else security

    @field_validator("url")
    @classmethod
    def _validate_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.username is not None:
            raise ValueError("credentials in the URL would reach logs: use username, password_file")
        if parts.scheme != "opc.tcp" or not parts.hostname:
            raise ValueError(f"write it as opc.tcp://HOST:{DEFAULT_PORT}")
        if parts.port is None:
            return parts._replace(netloc=f"{parts.netloc.rstrip(':')}:{DEFAULT_PORT}").geturl()
        return url

    @field_validator("server_fingerprint")
    @classmethod
    def _normalize_fingerprint(cls, fingerprint: str | None) -> str | None:
        if fingerprint is None:
            return None
        digits = re.sub(r"[:\s]", "", fingerprint.lower().removeprefix("sha256:"))
        if not re.fullmatch("[0-9a-f]{64}", digits):
            raise ValueError("give the certificate's SHA-256 fingerprint: 64 hexadecimal digits")
        return f"sha256:{digits}"

    @model_validator(mode="after")
    def _check_related_keys(self) -> Self:
        if bool(self.cert_file) != bool(self.key_file):
            raise ValueError("give both cert_file and key_file, or neither")
        if self.username and self.username_file:
            raise ValueError("give username or username_file, not both")
        if self.password_file and not (self.username or self.username_file):
            raise ValueError("password_file needs username or username_file")
        for tag, rate in self.rate_hz.items() if isinstance(self.rate_hz, dict) else ():
            if isinstance(rate, str) and not parse_node_tag(rate):
                raise ValueError(f"rate_hz of {tag} must be a number or a node id")
        return self

    @property
    def label(self) -> str:
        return self.name or self.url

    @property
    def source_name(self) -> str:
        return f"OPC UA server {self.label}"

    def get_rate(self, tag: str) -> float | str | None:
        """The sample rate in Hz of the array `tag`, or the tag of the node that holds it."""
        return self.rate_hz.get(tag) if isinstance(self.rate_hz, dict) else self.rate_hz

    def read_username(self) -> str | None:
        return read_secret(self.username_file) if self.username_file else self.username

    def read_password(self) -> str | None:
        return read_secret(self.password_file) if self.password_file else None
