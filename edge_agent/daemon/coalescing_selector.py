"""An event loop that polls its sockets less often at high message rates."""

import asyncio
import selectors
import time
from collections.abc import Callable, Coroutine
from typing import Any

# A wake-up costs more than handling one message, so reads are coalesced by pausing between polls.
# The pause is proportional to the message rate: 30 ms at 10,000 messages per second.
PAUSE_S_PER_MESSAGE_RATE = 3e-6
MAX_PAUSE_S = 0.03
RATE_INTERVAL_S = 0.5


class _CoalescingSelector(selectors.DefaultSelector):
    def __init__(self, get_message_count: Callable[[], int]) -> None:
        super().__init__()
        self._get_message_count = get_message_count
        self._pause_s = self._last_poll_s = self._last_count_s = 0.0
        self._last_message_count = 0
        self._wakeup_selector = selectors.PollSelector()

    def register_wakeup_socket(self) -> None:
        """Call on a new loop, while its only registered socket is its cross-thread wake-up socket.

        The detector and storage threads then end a pause early, so pauses do not delay alarms.
        """
        for key in self.get_map().values():
            self._wakeup_selector.register(key.fileobj, key.events)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout == 0:  # callbacks are ready to run
            return super().select(0)
        if (pause_s := self._last_poll_s + self._pause_s - time.monotonic()) > 0:
            self._wakeup_selector.select(min(pause_s, timeout or pause_s))
            timeout = 0
        ready = super().select(timeout)
        self._last_poll_s = time.monotonic()
        if (elapsed_s := self._last_poll_s - self._last_count_s) >= RATE_INTERVAL_S:
            rate = (self._get_message_count() - self._last_message_count) / elapsed_s
            self._pause_s = min(MAX_PAUSE_S, rate * PAUSE_S_PER_MESSAGE_RATE)
            self._last_count_s, self._last_message_count = (
                self._last_poll_s,
                self._get_message_count(),
            )
        return ready


def run_with_coalescing(
    main: Coroutine[Any, Any, None], get_message_count: Callable[[], int]
) -> None:
    """Like `asyncio.run`. `get_message_count` returns the total of messages received."""
    selector = _CoalescingSelector(get_message_count)
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner:
        selector.register_wakeup_socket()
        runner.run(main)
