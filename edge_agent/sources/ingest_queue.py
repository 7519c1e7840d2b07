"""The bounded queue of undecoded messages: the only point at which the agent sheds load."""

import asyncio
import time
from collections import deque
from enum import Enum, auto

from edge_agent.core.health import AgentHealth
from edge_agent.core.sources import FlowControl
from edge_agent.decode.dispatch import MessageDispatcher, is_lifecycle_topic
from edge_agent.transport.mqtt import Message

MAX_BYTES = 64 * 2**20
# The memory that a queued message uses beyond its payload. It caps small ones at about 150,000.
OVERHEAD_BYTES = 400
TIME_SLICE_S = 0.02


class _Gap(Enum):
    """Marks the position in the queue at which messages were lost."""

    OUTAGE = auto()
    OVERFLOW = auto()


class IngestQueue:
    """When it is full, new messages are dropped and counted until it is half empty."""

    def __init__(self, health: AgentHealth, flow_control: FlowControl) -> None:
        self.size_bytes = 0
        self._health = health
        self._flow_control = flow_control
        self._entries: deque[tuple[Message, float] | _Gap] = deque()
        self._has_entries = asyncio.Event()
        self._is_shedding = False
        self._births_missed = False  # if not, Sparkplug aliases are still valid

    def put_message(self, message: Message) -> None:
        self._health.message_count += 1
        # The hysteresis loses one contiguous interval, instead of samples from every window.
        if self.size_bytes > (MAX_BYTES // 2 if self._is_shedding else MAX_BYTES):
            if not self._is_shedding:
                self._is_shedding = True
                self._entries.append(_Gap.OVERFLOW)
            self._births_missed |= is_lifecycle_topic(message.topic)
            self._health.count_drop("overload", "messages arrive faster than they are evaluated")
            return
        self._is_shedding = False
        if not self._entries:
            self._has_entries.set()
        self.size_bytes += len(message.payload) + OVERHEAD_BYTES
        self._entries.append((message, time.time()))

    def mark_outage(self) -> None:
        self._entries.append(_Gap.OUTAGE)
        self._has_entries.set()

    async def drain_forever(self, dispatcher: MessageDispatcher) -> None:
        while True:
            await self._flow_control.wait_for_capacity()
            if self._entries:
                self._drain_slice(dispatcher)
                await asyncio.sleep(0)  # yield to keepalives and HTTP
            else:
                self._has_entries.clear()
                await self._has_entries.wait()

    def _drain_slice(self, dispatcher: MessageDispatcher) -> None:
        entries, has_capacity = self._entries, self._flow_control.has_capacity
        dispatch_message = dispatcher.dispatch_message
        deadline_s = time.monotonic() + TIME_SLICE_S
        while entries and has_capacity() and time.monotonic() < deadline_s:
            entry = entries.popleft()
            if isinstance(entry, tuple):
                message, received_s = entry
                self.size_bytes -= len(message.payload) + OVERHEAD_BYTES
                dispatch_message(message.topic, message.payload, received_s, message.retain)
            elif entry is _Gap.OVERFLOW:
                dispatcher.mark_gap(births_missed=self._births_missed, is_overload=True)
                self._births_missed &= _Gap.OVERFLOW in entries
            else:
                dispatcher.mark_gap()
