"""Bounds the number and the lifetime of HTTP connections.

Without it, idle clients could use every file descriptor, and the agent could not reach its broker.
"""

import asyncio
import socket
from contextlib import suppress

from aiohttp import web
from aiohttp.typedefs import Handler

MAX_CONNECTIONS = 256
IDLE_TIMEOUT_S = 20.0  # before a complete request header, including any TLS handshake
REQUEST_TIMEOUT_S = 900.0  # for a whole request and its response


class ConnectionLimiter:
    """At the limit, it closes the connection that has been idle longest, or else the oldest."""

    def __init__(self) -> None:
        # Each has a timer that closes it. Both are keyed by file descriptor, oldest first.
        self._idle: dict[int, tuple[socket.socket, asyncio.TimerHandle]] = {}
        self._busy: dict[int, tuple[socket.socket, asyncio.TimerHandle]] = {}

    def add_connection(self, connection: socket.socket) -> None:
        self._remove_connection(connection.fileno())  # a closed connection had this descriptor
        if len(self._idle) + len(self._busy) >= MAX_CONNECTIONS:
            for descriptor, (tracked, _) in list((self._idle | self._busy).items()):
                if tracked.fileno() < 0:
                    self._remove_connection(descriptor)
        if len(self._idle) + len(self._busy) >= MAX_CONNECTIONS:
            self._close_connection(next(iter(self._idle or self._busy)))
        self._track_connection(connection, is_busy=False)

    @web.middleware
    async def track_request(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        transport_socket = request.get_extra_info("socket")
        connection = (
            self._remove_connection(transport_socket.fileno()) if transport_socket else None
        )
        if connection is None:
            raise web.HTTPRequestTimeout
        self._track_connection(connection, is_busy=True)
        # aiohttp runs each request in its own task, which also sends the response.
        task = asyncio.current_task()
        assert task
        task.add_done_callback(lambda _: self._mark_idle(connection))
        return await handler(request)

    def close_connections(self) -> None:
        for descriptor in [*self._idle, *self._busy]:
            self._close_connection(descriptor)

    def _mark_idle(self, connection: socket.socket) -> None:
        if self._remove_connection(connection.fileno()):
            self._track_connection(connection, is_busy=False)

    def _track_connection(self, connection: socket.socket, *, is_busy: bool) -> None:
        timeout_s, descriptor = (
            REQUEST_TIMEOUT_S if is_busy else IDLE_TIMEOUT_S,
            connection.fileno(),
        )
        timer = asyncio.get_running_loop().call_later(timeout_s, self._close_connection, descriptor)
        (self._busy if is_busy else self._idle)[descriptor] = connection, timer

    def _remove_connection(self, descriptor: int) -> socket.socket | None:
        entry = self._idle.pop(descriptor, None) or self._busy.pop(descriptor, None)
        if entry is None:
            return None
        entry[1].cancel()
        return entry[0]

    def _close_connection(self, descriptor: int) -> None:
        """The transport that owns the socket then reads end-of-file, and closes it."""
        if connection := self._remove_connection(descriptor):
            with suppress(OSError):  # already closed
                connection.shutdown(socket.SHUT_RDWR)
