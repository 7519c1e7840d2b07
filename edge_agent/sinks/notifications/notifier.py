"""Delivers the events that match one destination's filters, with retries and digests."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Callable

from edge_agent.config.notifications import NotificationConfig
from edge_agent.core.alarms import Event, Transition
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Severity
from edge_agent.core.health import AgentHealth
from edge_agent.sinks.event_queue import EventQueue
from edge_agent.sinks.notifications.channels import MessageRejectedError, create_channel
from edge_agent.sinks.notifications.messages import Message, MessageBuilder

# Events are collected until none has arrived for the first time, or at most for the second.
COLLECTION_TIMES_S = (2.0, 30.0)
FLOOD_COLLECTION_TIMES_S = (60.0, 600.0)
MIN_DIGEST_EVENTS = 5
# ISA-18.2 defines a flood as ten alarms in ten minutes.
FLOOD_MESSAGE_COUNT, FLOOD_INTERVAL_S = 10, 600.0
FIRST_RETRY_S, MAX_RETRY_S = 1.0, 60.0
# A message that the destination rejects this often is dropped, as it would block all later ones.
MAX_REJECTIONS = 10

_CONDITION_EVENTS = (Transition.RAISED, Transition.WORSENED, Transition.CLEARED)


class Notifier:
    def __init__(
        self,
        name: str,
        config: NotificationConfig,
        builder: MessageBuilder,
        health: AgentHealth,
        get_last_severity: Callable[[Event], Severity],
    ) -> None:
        """`get_last_severity` gives the severity that an inactive alarm had when it was active."""
        self._name = name
        self._config = config
        self._builder = builder
        self._health = health
        self._get_last_severity = get_last_severity
        self._send_times_s: deque[float] = deque(maxlen=FLOOD_MESSAGE_COUNT)

    async def run(self, queue: EventQueue) -> None:
        while True:
            await queue.wait_for_events()
            if self._config.uses_digests and any(map(self._is_selected, queue.events)):
                await self._collect_events(queue)
            await self._deliver_events(queue)

    async def deliver_message(self, message: Message) -> None:
        """Retry until the message is delivered or dropped."""
        rejection_count = 0
        for attempt in itertools.count():
            try:
                # Created for each attempt, so that a corrected secret needs no reload.
                channel = await asyncio.to_thread(create_channel, self._config)
                await channel.send_message(message)
            except PlantwatchError as error:
                self._health.set_problem(self._name, str(error))
                rejection_count += isinstance(error, MessageRejectedError)
                if rejection_count >= MAX_REJECTIONS:
                    self._health.count_drop("notification", f"{self._name}: {error}")
                    return
                await asyncio.sleep(min(FIRST_RETRY_S * 2 ** min(attempt, 20), MAX_RETRY_S))
            else:
                self._health.clear_problem(self._name)
                self._send_times_s.append(time.monotonic())
                return

    @property
    def _is_flooded(self) -> bool:
        times_s = self._send_times_s
        is_full = len(times_s) == FLOOD_MESSAGE_COUNT
        return is_full and time.monotonic() - times_s[0] < FLOOD_INTERVAL_S

    def _is_selected(self, event: Event) -> bool:
        config = self._config
        if event["type"] not in config.event_types:
            return False
        if event.get("shelved") and event["type"] in _CONDITION_EVENTS:
            return False
        area = self._builder.get_area(event)
        if config.areas and area is not None and area not in config.areas:
            return False
        if "fault" not in event:
            return True
        severity = Severity(event["severity"] or self._get_last_severity(event))
        return severity.rank >= config.min_severity.rank

    async def _collect_events(self, queue: EventQueue) -> None:
        """In a flood, only an urgent alarm is not delayed."""
        started_s = last_arrival_s = time.monotonic()
        event_count, is_urgent = 0, False
        while True:
            new_events = list(
                filter(self._is_selected, itertools.islice(queue.events, event_count, None))
            )
            event_count, now_s = len(queue.events), time.monotonic()
            last_arrival_s = now_s if new_events else last_arrival_s
            is_urgent |= any(event.get("severity") == Severity.URGENT for event in new_events)
            is_delayed = self._is_flooded and not is_urgent
            quiet_s, longest_s = FLOOD_COLLECTION_TIMES_S if is_delayed else COLLECTION_TIMES_S
            if now_s >= min(last_arrival_s + quiet_s, started_s + longest_s):
                return
            await asyncio.sleep(COLLECTION_TIMES_S[0] / 4)

    async def _deliver_events(self, queue: EventQueue) -> None:
        """Deliver the queued events, acknowledging each message's events once it is accepted."""
        events = list(queue.events)
        selected = [index for index, event in enumerate(events) if self._is_selected(event)]
        min_count = 2 if self._is_flooded else MIN_DIGEST_EVENTS
        acknowledged_count = 0
        if self._config.uses_digests and len(selected) >= min_count:
            await self.deliver_message(self._builder.build_digest([events[i] for i in selected]))
        else:
            for index in selected:
                await self.deliver_message(self._builder.build_event_message(events[index]))
                await queue.acknowledge_events(index + 1 - acknowledged_count)
                acknowledged_count = index + 1
        await queue.acknowledge_events(len(events) - acknowledged_count)
