"""Runs an aiohttp application on the configured address."""

import asyncio
import logging
import socket
import ssl
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, suppress

from aiohttp import web

from edge_agent.core.errors import PlantwatchError
from edge_agent.http.authentication import add_security_headers
from edge_agent.http.connections import ConnectionLimiter
from edge_agent.settings.connections import HttpConfig

log = logging.getLogger(__name__)

SHUTDOWN_TIMEOUT_S = 2
BACKLOG = 1024
ACCEPT_RETRY_S = 0.5
LOG_INTERVAL_S = 10.0


class _RateLimitFilter(logging.Filter):
    """aiohttp logs a traceback for each malformed request, which could fill the disk."""

    _last_logged_s = -LOG_INTERVAL_S

    def filter(self, record: logging.LogRecord) -> bool:
        if time.monotonic() - self._last_logged_s < LOG_INTERVAL_S:
            return False
        self._last_logged_s = time.monotonic()
        return True


log.addFilter(_RateLimitFilter())


@asynccontextmanager
async def serve_application(app: web.Application, http: HttpConfig) -> AsyncIterator[None]:
    limiter, tls_context = ConnectionLimiter(), http.create_tls_context()
    app.middlewares.insert(0, limiter.track_request)
    app.on_response_prepare.append(add_security_headers)
    runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=SHUTDOWN_TIMEOUT_S)
    await runner.setup()
    assert runner.server
    tasks: list[asyncio.Task[None]] = []
    with ExitStack() as listeners:
        try:
            for listener in await _bind_sockets(http, listeners):
                accept = _accept_connections(listener, runner.server, tls_context, limiter)
                tasks.append(asyncio.create_task(accept))
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await runner.cleanup()
            limiter.close_connections()


async def _bind_sockets(http: HttpConfig, stack: ExitStack) -> list[socket.socket]:
    try:
        loop = asyncio.get_running_loop()
        results = await loop.getaddrinfo(http.host, http.port, type=socket.SOCK_STREAM)
        listeners = [
            stack.enter_context(socket.create_server(address, family=family, backlog=BACKLOG))
            for family, address in dict.fromkeys((result[0], result[4]) for result in results)
        ]
    except OSError as error:
        raise PlantwatchError(f"cannot listen on {http.listen}: {error.strerror}") from error
    for listener in listeners:
        listener.setblocking(False)
    return listeners


async def _accept_connections(
    listener: socket.socket,
    create_protocol: Callable[[], asyncio.Protocol],
    tls_context: ssl.SSLContext | None,
    limiter: ConnectionLimiter,
) -> None:
    """aiohttp's own sites accept without limit, and hide connections until their TLS handshake."""
    loop = asyncio.get_running_loop()

    async def start_protocol(connection: socket.socket) -> None:
        with suppress(OSError):  # the handshake failed
            await loop.connect_accepted_socket(create_protocol, connection, ssl=tls_context)

    async with asyncio.TaskGroup() as tasks:
        while True:
            try:
                connection, _ = await loop.sock_accept(listener)
            except OSError as error:
                log.warning("cannot accept a connection: %s", error)
                await asyncio.sleep(ACCEPT_RETRY_S)
                continue
            limiter.add_connection(connection)
            tasks.create_task(start_protocol(connection))
            await asyncio.sleep(0)  # `sock_accept` does not yield while connections are queued
