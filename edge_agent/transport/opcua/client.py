"""Opens an OPC UA session that cannot send any request that changes the server."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from asyncua import Client, ua
from asyncua.client.ua_client import UaClient
from asyncua.common.shortcuts import Shortcuts
from asyncua.common.utils import Buffer
from asyncua.crypto.security_policies import SecurityPolicyNone
from cryptography import x509
from cryptography.exceptions import InvalidSignature

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.opcua import OpcUaServerConfig
from edge_agent.transport.opcua import security
from edge_agent.transport.opcua.security import SettingNames, SetupError

REQUEST_TIMEOUT_S = 15.0
DISCONNECT_TIMEOUT_S = 2.0
# Short, since a session that an outage abandons counts against the server's limit until then.
SESSION_TIMEOUT_S = 60.0
LIBRARY_PROBE_INTERVAL_S = 3600.0  # `Session.watch_server_state` probes instead
MAX_MESSAGE_BYTES = 32 << 20
CONFIGURATION_KEYS = SettingNames()

ALLOWED_REQUESTS = frozenset(
    {
        ua.GetEndpointsRequest,
        ua.CreateSessionRequest,
        ua.ActivateSessionRequest,
        ua.CloseSessionRequest,
        ua.ReadRequest,
        ua.HistoryReadRequest,
        ua.BrowseRequest,
        ua.BrowseNextRequest,
        ua.CreateSubscriptionRequest,
        ua.CreateMonitoredItemsRequest,
        ua.PublishRequest,
    }
)
_LOGIN_STATUSES = ("BadUserAccessDenied", "BadIdentityTokenRejected", "BadIdentityTokenInvalid")


class ServerError(PlantwatchError):
    """The server is unreachable, or a request failed. A new connection may succeed."""


class LoginError(SetupError):
    """The server refused the user."""


class ReadOnlyUaClient(UaClient):
    """Every service request of asyncua passes through `_send_request`."""

    async def _send_request(self, request: Any, *arguments: Any, **keywords: Any) -> Buffer:
        if type(request) not in ALLOWED_REQUESTS:
            raise TypeError(f"{type(request).__name__} is not allowed: the client is read-only")
        return await super()._send_request(request, *arguments, **keywords)

    async def send_request(self, request: Any, timeout_s: float = REQUEST_TIMEOUT_S) -> Buffer:
        """Return the undecoded response."""
        return await self._send_request(request, timeout_s)


class ReadOnlyClient(Client):
    uaclient: ReadOnlyUaClient

    def __init__(self, config: OpcUaServerConfig, names: SettingNames) -> None:
        super().__init__(config.url, REQUEST_TIMEOUT_S, LIBRARY_PROBE_INTERVAL_S)
        self.uaclient = ReadOnlyUaClient(REQUEST_TIMEOUT_S)
        self.nodes = Shortcuts(self.uaclient.session)
        self.name = self.description = "Plantwatch"
        self.application_uri = self.product_uri = "urn:plantwatch"
        self.session_timeout = SESSION_TIMEOUT_S * 1000
        self.max_messagesize = MAX_MESSAGE_BYTES
        self.is_certificate_accepted = False
        self._config = config
        self._names = names

    async def configure_security(self, state_dir: Path) -> None:
        config, names = self._config, self._names
        endpoints = await self.connect_and_get_server_endpoints()
        endpoint = security.select_endpoint(endpoints, config.security, names)
        if config.security == "none":
            return
        identity = security.load_or_create_identity(config, state_dir)
        certificate = security.verify_server_certificate(endpoint.ServerCertificate, config, names)
        self.application_uri = identity.application_uri
        self.security_policy = security.POLICIES[str(endpoint.SecurityPolicyUri)](
            certificate, identity.certificate, identity.private_key, endpoint.SecurityMode
        )
        self.uaclient.set_security(self.security_policy)

    async def activate_session(
        self,
        username: str | None = None,
        password: str | None = None,
        certificate: x509.Certificate | None = None,
    ) -> ua.ActivateSessionResult:
        config = self._config
        self.is_certificate_accepted = True
        if security.list_trusted_fingerprints(config):  # even with `security: none`
            chain = self.security_policy.peer_certificate
            security.verify_server_certificate(chain, config, self._names)
        password = config.read_password()
        token_policy_uri = self.server_policy(ua.UserTokenType.UserName).SecurityPolicyUri
        is_encrypted = (
            config.security == "sign_and_encrypt" or token_policy_uri != SecurityPolicyNone.URI
        )
        if password and not is_encrypted and not config.allow_plaintext_password:
            raise SetupError(
                "it would receive the password in plain text: use "
                f"{self._names.security.format('sign_and_encrypt')}"
            )
        return await super().activate_session(config.read_username(), password)


@asynccontextmanager
async def connect_client(
    config: OpcUaServerConfig, state_dir: Path, names: SettingNames = CONFIGURATION_KEYS
) -> AsyncIterator[ReadOnlyClient]:
    """Raises `SetupError` or `ServerError`, whose messages do not name the server."""
    client = ReadOnlyClient(config, names)
    try:
        with translate_errors():
            await client.configure_security(state_dir)
            with _explain_refusal(client, config, state_dir, names):
                await client.connect()
        yield client
    finally:
        # In a task of its own, since asyncua suppresses a cancellation during a disconnect.
        disconnect = asyncio.create_task(client.disconnect())
        try:
            await asyncio.wait([disconnect], timeout=DISCONNECT_TIMEOUT_S)
        finally:
            client.disconnect_socket()


@contextmanager
def translate_errors() -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise ServerError("it did not respond before the timeout") from error
    except OSError as error:
        raise ServerError(f"the connection failed: {error}") from error
    except (ua.UaError, InvalidSignature) as error:
        raise ServerError(f"a request failed: {str(error) or type(error).__name__}") from error


@contextmanager
def _explain_refusal(
    client: ReadOnlyClient, config: OpcUaServerConfig, state_dir: Path, names: SettingNames
) -> Iterator[None]:
    try:
        yield
    except (ua.UaStatusCodeError, ConnectionError) as error:
        if isinstance(error, ua.UaStatusCodeError):
            cause = ua.StatusCode(ua.UInt32(error.code)).name
            is_refused = cause.startswith(("BadCertificate", "BadSecurityChecks"))
        else:  # some servers give no status
            cause, is_refused = "it closed the connection", not client.is_certificate_accepted
        if cause in _LOGIN_STATUSES and client.is_certificate_accepted:
            user = "the user" if config.username or config.username_file else "anonymous access"
            raise LoginError(f"it refused {user} ({cause}): check {names.credentials}") from error
        if config.security == "none" or not is_refused:
            raise
        raise SetupError(
            f"it refused the client certificate ({cause}): add "
            f"{security.get_certificate_path(config, state_dir)} to the server's trusted clients"
        ) from error
