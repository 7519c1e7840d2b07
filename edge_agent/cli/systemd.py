"""Reports the service's status to systemd (sd_notify), if NOTIFY_SOCKET is set."""

import asyncio
import logging
import os
import socket
from collections.abc import Callable

log = logging.getLogger(__name__)


def notify(*lines: str) -> None:
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):  # the abstract namespace
        address = "\0" + address[1:]
    try:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.sendto("\n".join(lines).encode(), socket.MSG_DONTWAIT, address)
    except OSError as error:
        log.warning("cannot notify systemd: %s", error)


async def run_watchdog(is_progressing: Callable[[], bool]) -> None:
    """Reset systemd's watchdog, if it is enabled, while `is_progressing` returns true."""
    timeout_s = int(os.environ.get("WATCHDOG_USEC", "0")) / 1e6
    while timeout_s:
        if is_progressing():
            notify("WATCHDOG=1")
        await asyncio.sleep(timeout_s / 4)
