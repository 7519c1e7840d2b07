"""One sink's position in the stream of alarm changes."""

import asyncio
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NoReturn

from edge_agent.core.alarms import (
    Alarm,
    AlarmChangeSet,
    AlarmKey,
    AlarmSink,
    ChangesRefusedError,
)
from edge_agent.core.reasons import ReasonCode
from edge_agent.sinks.event_queue import EventQueue

BATCH_SIZE = 50
# Refused changes are retried after this interval, which grows with their count to bound the load.
RETRY_INTERVAL_S = 5.0
RETRY_INTERVAL_PER_ALARM_S = 0.01


class AlarmFeed:
    """Delivers each alarm's latest state, and every event at least once and in order.

    A slow or failing sink delays only its own feed.
    """

    def __init__(self, alarms: Mapping[AlarmKey, Alarm], queue: EventQueue) -> None:
        self.alarms = dict(alarms)  # the latest committed states
        self._queue = queue
        # Ordered sets of undelivered alarms. Those with a transition are urgent, and go first.
        self._urgent: dict[AlarmKey, None] = {}
        self._routine: dict[AlarmKey, None] = {}
        self._refused: set[AlarmKey] = set()
        self._are_events_refused = False
        self._has_work = asyncio.Event()

    @property
    def pending_event_count(self) -> int:
        return len(self._queue.events)

    def enqueue_changes(self, changes: AlarmChangeSet) -> None:
        self.alarms |= changes.alarms
        self._routine |= dict.fromkeys(changes.alarms)
        keys = ((event["asset"], event["fault"]) for event in changes.events if "fault" in event)
        self._urgent |= {key: None for key in keys if key in self.alarms}
        self._has_work.set()

    def redeliver_alarms(self, keys: Iterable[AlarmKey]) -> None:
        self._routine |= {key: None for key in keys if key in self.alarms}
        self._has_work.set()

    async def deliver_forever(self, sink: AlarmSink) -> NoReturn:
        """Deliver every alarm, as the receiver may have lost its state, and then each change."""
        self._routine = dict.fromkeys(self.alarms)
        self._urgent = {key: None for key, alarm in self.alarms.items() if alarm.active}
        while True:
            self.redeliver_alarms(self._refused)
            self._refused, self._are_events_refused = set(), False
            while not (self._refused or self._are_events_refused):
                await self._has_work.wait()
                await self._flush(sink)
            interval_s = RETRY_INTERVAL_S + RETRY_INTERVAL_PER_ALARM_S * len(self._refused)
            retry_s = time.monotonic() + interval_s
            while (remaining_s := retry_s - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    async with asyncio.timeout(remaining_s):
                        await self._has_work.wait()
                await self._flush(sink)

    async def deliver_shutdown_state(self, sink: AlarmSink) -> None:
        """Deliver what is pending, with every alarm marked as not evaluable."""
        for key, alarm in self.alarms.items():
            self.alarms[key] = replace(
                alarm,
                evaluable=False,
                reason="the agent is stopped",
                reason_code=ReasonCode.AGENT_STOPPED,
            )
            self._routine[key] = None
        await self._flush(sink)

    async def _flush(self, sink: AlarmSink) -> None:
        self._has_work.clear()
        while await self._has_due_events() or self._urgent or self._routine:
            keys = list(islice(self._urgent or self._routine, BATCH_SIZE))
            for key in keys:
                self._urgent.pop(key, None)
                self._routine.pop(key, None)
            events = (
                [] if self._are_events_refused else list(islice(self._queue.events, BATCH_SIZE))
            )
            try:
                await sink.publish_changes(
                    AlarmChangeSet({key: self.alarms[key] for key in keys}, events)
                )
            except ChangesRefusedError as error:
                self._refused.update(error.keys)
                if error.includes_events:
                    self._are_events_refused, events = True, []
            await self._queue.acknowledge_events(len(events))

    async def _has_due_events(self) -> bool:
        return await self._queue.refill_events() and not self._are_events_refused
