"""Sends the report of the previous week, each Monday morning."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from edge_agent.core.errors import PlantwatchError
from edge_agent.store.atomic_write import open_atomic

SEND_HOUR = 6  # on Monday, in the machine's time zone
WEEK_S = 7 * 86400
POLL_INTERVAL_S = 60.0


def get_latest_due_s(now: datetime) -> float:
    """The latest Monday morning that is not after `now`."""
    shifted = now - timedelta(hours=SEND_HOUR)
    monday = shifted - timedelta(days=shifted.weekday())
    return monday.replace(hour=SEND_HOUR, minute=0, second=0, microsecond=0).timestamp()


async def send_weekly(marker: Path, send_report: Callable[[float, float], Awaitable[None]]) -> None:
    """Call `send_report(start_s, end_s)` once a week, also for one missed while stopped.

    `marker` stores the end of the last week sent. Without one, the first report is next Monday's.
    """
    try:
        sent_s = float(await asyncio.to_thread(marker.read_text))
    except (OSError, ValueError):
        sent_s = None
    while True:
        due_s = get_latest_due_s(datetime.now())  # noqa: DTZ005 (local time, with daylight saving)
        if sent_s != due_s:
            if sent_s is not None and sent_s < due_s:
                await send_report(due_s - WEEK_S, due_s)
            sent_s = due_s
            with suppress(PlantwatchError):  # at worst, the report is sent again after a restart
                await asyncio.to_thread(_write_marker, marker, due_s)
        await asyncio.sleep(POLL_INTERVAL_S)


def _write_marker(marker: Path, due_s: float) -> None:
    with open_atomic(marker) as file:
        file.write(repr(due_s).encode())
