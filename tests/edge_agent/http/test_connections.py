import asyncio
import ssl
from contextlib import asynccontextmanager

import aiohttp
import pytest
import trustme
from aiohttp import web

from edge_agent.http import connections
from edge_agent.http.server import serve_application
from edge_agent.settings.connections import HttpConfig
from tests.support.broker import find_free_port

MAX_CONNECTIONS = 8


@pytest.fixture(params=["http", "https"])
def server(request, tmp_path, monkeypatch):
    """Yields the configuration and a client session. `/slow` answers after half a second."""
    monkeypatch.setattr(connections, "MAX_CONNECTIONS", MAX_CONNECTIONS)
    settings, client_context = {"listen": f"127.0.0.1:{find_free_port()}"}, None
    if request.param == "https":
        authority, client_context = trustme.CA(), ssl.create_default_context()
        authority.configure_trust(client_context)
        settings["cert_file"] = tmp_path / "server.pem"
        certificate = authority.issue_cert("127.0.0.1")
        certificate.private_key_and_cert_chain_pem.write_to_path(settings["cert_file"])

    async def respond(request):
        await asyncio.sleep(0.5 * (request.path == "/slow"))
        return web.Response(text="ok")

    @asynccontextmanager
    async def run_server():
        config, application = HttpConfig(**settings), web.Application()
        application.router.add_get("/{path:.*}", respond)
        connector = aiohttp.TCPConnector(ssl=client_context or True)
        async with (
            serve_application(application, config),
            aiohttp.ClientSession(config.url, connector=connector) as session,
        ):
            yield config, session

    return run_server()


async def fetch_text(session, path):
    async with session.get(path) as response:
        return await response.text()


async def test_idle_connections_are_evicted_before_a_request_in_progress(server):
    async with server as (config, session):
        await fetch_text(session, "/")
        slow_request = asyncio.create_task(fetch_text(session, "/slow"))
        await asyncio.sleep(0.1)
        idle = [await asyncio.open_connection(config.host, config.port) for _ in range(50)]
        assert await fetch_text(session, "/") == await slow_request == "ok"
        for reader, _ in idle[:-MAX_CONNECTIONS]:
            assert await reader.read() == b""
        for _, writer in idle:
            writer.close()


async def test_an_incomplete_header_times_out_but_a_slow_response_does_not(server, monkeypatch):
    monkeypatch.setattr(connections, "IDLE_TIMEOUT_S", 0.3)
    async with server as (config, session):
        assert await fetch_text(session, "/slow") == "ok"
        reader, writer = await asyncio.open_connection(config.host, config.port)
        writer.write(b"\x16\x03" if config.cert_file else b"GET / HTTP/1.1\r\n")
        assert await asyncio.wait_for(reader.read(), 10) == b""
        writer.close()
