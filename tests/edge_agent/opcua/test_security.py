import re
import subprocess
import sys

import pytest
import pytest_asyncio
from asyncua import ua
from asyncua.common.utils import ServiceError
from asyncua.crypto.permission_rules import User, UserRole
from cryptography.hazmat.primitives.serialization import Encoding

from edge_agent.settings.opcua import OpcUaServerConfig
from edge_agent.transport.opcua.client import LoginError, connect_client
from edge_agent.transport.opcua.security import SetupError
from edge_agent.transport.opcua.session import open_session
from tests.support.opcua import PlantServer, make_node_loop_config, run_agent, wait_for_condition

pytestmark = pytest.mark.asyncio(loop_scope="module")


class UserManager:
    def get_user(self, iserver, username=None, password=None, certificate=None):
        is_valid = username is None or (username, password) == ("reader", "secret")
        return User(role=UserRole.User) if is_valid else None


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_server(tmp_path_factory):
    server = await PlantServer().initialize()
    await server.enable_encryption(tmp_path_factory.mktemp("server"))
    server.server.iserver.set_user_manager(UserManager())
    await server.add_loop()
    yield await server.start()
    await server.stop()


async def read_namespaces(state_dir, **settings):
    async with open_session(OpcUaServerConfig(**settings), state_dir) as session:
        return session.namespaces


async def test_the_first_connection_says_how_to_trust_each_side(server, tmp_path, monkeypatch):
    trusted_clients = []

    async def validate_client(certificate, description):
        if certificate.public_bytes(Encoding.DER) not in trusted_clients:
            raise ServiceError(ua.StatusCodes.BadCertificateUntrusted)

    monkeypatch.setattr(server.server.iserver, "certificate_validator", validate_client)
    loops = [make_node_loop_config()]
    async with run_agent(tmp_path, opcua=[server.url], loops=loops) as agent:
        [problem] = await wait_for_condition(lambda: list(agent.health.problems.values()))
    assert not server.requests["CreateSession"]
    fingerprint = re.search(r"`server_fingerprint: (sha256:\w{64})`", problem)[1]
    certificate_path = tmp_path / "state" / "opcua" / "client.der"
    assert certificate_path.with_suffix(".key").stat().st_mode & 0o077 == 0

    settings = {"url": server.url, "server_fingerprint": fingerprint}
    async with run_agent(tmp_path, opcua=[settings], loops=loops) as agent:
        [problem] = await wait_for_condition(lambda: list(agent.health.problems.values()))
        assert f"add {certificate_path} to the server's trusted clients" in problem
        trusted_clients.append(certificate_path.read_bytes())
        await wait_for_condition(lambda: agent.health.message_count == 3)
        assert not agent.health.problems


async def test_another_certificate_or_security_mode_is_refused(server, tmp_path):
    with pytest.raises(SetupError, match="differs from the trusted one"):
        await read_namespaces(tmp_path, url=server.url, server_fingerprint="ab" * 32)
    with pytest.raises(SetupError, match="use `security: sign_and_encrypt`"):
        await read_namespaces(tmp_path, url=server.url, security="none")
    assert not server.requests["CreateSession"]


async def test_the_user_comes_from_secret_files(server, tmp_path):
    settings = {"url": server.url, "server_cert_file": server.certificate_path}
    for key, secret in (("username_file", "reader\n"), ("password_file", "secret\n")):
        settings[key] = tmp_path / key
        settings[key].write_text(secret)
    assert await read_namespaces(tmp_path, **settings)
    settings["password_file"].write_text("wrong")
    with pytest.raises(LoginError, match="refused the user"):
        await read_namespaces(tmp_path, **settings)


async def test_there_is_no_fallback_to_plain_text(tmp_path):
    server = await (await PlantServer().initialize()).start()
    (tmp_path / "password").write_text("secret")
    settings = server.settings | {"username": "reader", "password_file": tmp_path / "password"}
    try:
        with pytest.raises(SetupError, match="no endpoint with security sign_and_encrypt"):
            await read_namespaces(tmp_path, url=server.url)
        with pytest.raises(SetupError, match="password in plain text"):
            await read_namespaces(tmp_path, **settings)
        assert not server.requests["ActivateSession"]
        assert await read_namespaces(tmp_path, **settings, allow_plaintext_password=True)
    finally:
        await server.stop()


async def test_the_client_cannot_write_or_call_a_method(server, tmp_path):
    config = OpcUaServerConfig(url=server.url, server_cert_file=server.certificate_path)
    async with connect_client(config, tmp_path) as client:
        node = client.get_node_from_string("ns=2;s=FIC101.SP")
        assert await node.read_value() == 50
        for request in (
            node.write_value(1.0),
            client.uaclient.call([ua.CallMethodRequest()]),
            client.uaclient.delete_nodes(ua.DeleteNodesParameters()),
            client.uaclient.send_request(ua.HistoryUpdateRequest()),
        ):
            with pytest.raises(TypeError, match="read-only"):
                await request


@pytest.mark.parametrize("module", ["sources.opcua.source", "commission.opcua.discover"])
async def test_a_missing_extra_is_named(module):
    code = f"import sys; sys.modules['asyncua'] = None; import edge_agent.{module}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)  # noqa: ASYNC221
    assert "PlantwatchError: OPC UA needs the opcua extra" in result.stderr
