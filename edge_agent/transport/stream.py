"""The TCP or TLS stream to the broker, with flow control and the MQTT keepalive."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from edge_agent.transport.messages import BrokerError

CLOSE_TIMEOUT_S = 2.0
MIN_PING_TIMEOUT_S = 5.0
MAX_KEEPALIVE_CHECK_INTERVAL_S = 1.0
# Both packets are identical in MQTT 3.1.1 and 5.
_PINGREQ_PACKET = b"\xc0\x00"
_DISCONNECT_PACKET = b"\xe0\x00"
_DISCONNECT_WITH_WILL_PACKET = b"\xe0\x01\x04"  # MQTT 5 only


class BrokerStream(asyncio.Protocol):
    """Passes received bytes to `on_data`. An exception from `on_data` aborts the stream."""

    def __init__(self, on_data: Callable[[bytes], None]) -> None:
        self.close_reason: str | None = None
        self.is_writable = True
        self.closed = asyncio.Event()
        self._on_data = on_data
        self._transport: asyncio.Transport | None = None
        self._state_changed = asyncio.Event()
        self._keepalive_timer: asyncio.TimerHandle | None = None
        self._is_reading_paused = False
        self._last_receive_s = self._last_ping_s = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self.close_reason is not None:
            return
        self._last_receive_s = time.monotonic()
        try:
            self._on_data(data)
        except BrokerError as error:
            self.abort(str(error))
        except Exception as error:  # the libraries' parsers raise many exception types
            self.abort(f"malformed packet: {type(error).__name__}: {error}")

    def connection_lost(self, error: Exception | None) -> None:
        self._transport = None
        self._set_close_reason(str(error or "") or "closed by the broker")
        self.closed.set()

    def pause_writing(self) -> None:
        self.is_writable = False

    def resume_writing(self) -> None:
        self.is_writable = True
        self.notify_waiters()

    def write(self, data: bytes | bytearray) -> None:
        if self._transport is None or self.close_reason is not None:
            return
        if self._transport.is_closing():
            self.abort("closed by the broker")
        else:
            self._transport.write(data)

    def set_reading_paused(self, is_paused: bool) -> None:
        if self._transport is None or self.close_reason or is_paused == self._is_reading_paused:
            return
        self._is_reading_paused = is_paused
        if is_paused:
            self._transport.pause_reading()
        else:
            self._transport.resume_reading()

    def notify_waiters(self) -> None:
        """Make every `wait_until` call evaluate its condition again."""
        self._state_changed.set()
        self._state_changed.clear()

    async def wait_until(self, condition: Callable[[], object]) -> None:
        """Raise `BrokerError` if the stream closes while `condition()` is false."""
        while not condition():
            self.check_open()
            await self._state_changed.wait()

    def check_open(self) -> None:
        if self.close_reason is not None:
            raise BrokerError(self.close_reason)

    def start_keepalive(self, keepalive_s: float) -> None:
        self._last_receive_s = self._last_ping_s = time.monotonic()
        self._check_keepalive(keepalive_s)

    async def disconnect(self, *, with_will: bool = False) -> None:
        """Send DISCONNECT, flush the write buffer and close. Follow it with `abort`."""
        self.write(_DISCONNECT_WITH_WILL_PACKET if with_will else _DISCONNECT_PACKET)
        if self._transport is None or self.close_reason is not None:
            return
        self._set_close_reason("closed by the client")
        self._transport.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_TIMEOUT_S):
                await self.closed.wait()

    def abort(self, reason: str) -> None:
        """Discard the write buffer and close the socket. The first `reason` is retained."""
        self._set_close_reason(reason)
        if transport := self._transport:
            self._transport = None
            transport.abort()

    def _set_close_reason(self, reason: str) -> None:
        self.close_reason = self.close_reason or reason
        if self._keepalive_timer:
            self._keepalive_timer.cancel()
        self.notify_waiters()

    def _check_keepalive(self, keepalive_s: float) -> None:
        now_s = time.monotonic()
        if self._is_reading_paused:  # PINGRESP cannot be received
            self._last_receive_s = now_s
        timeout_s = keepalive_s + max(keepalive_s / 2, MIN_PING_TIMEOUT_S)
        if now_s - self._last_receive_s > timeout_s:
            self.abort(f"keepalive timeout: no data received for {timeout_s:g} s")
        elif now_s - self._last_ping_s >= keepalive_s / 2:
            self._last_ping_s = now_s
            self.write(_PINGREQ_PACKET)
        if self.close_reason is None:
            interval_s = min(keepalive_s / 4, MAX_KEEPALIVE_CHECK_INTERVAL_S)
            self._keepalive_timer = asyncio.get_running_loop().call_later(
                interval_s, self._check_keepalive, keepalive_s
            )
