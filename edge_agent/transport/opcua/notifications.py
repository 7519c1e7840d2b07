"""Converts a session's notifications to samples and captures."""

import math
import struct
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter

import numpy as np
from asyncua import ua

from edge_agent.core.signals import Capture, Quality, Sample
from edge_agent.decode.base import MAX_WAVEFORM_PAYLOAD_BYTES, DecodeError
from edge_agent.decode.waveform import convert_to_channels, make_capture
from edge_agent.transport.opcua.binary import (
    STATUS_OVERFLOW_BITS,
    NodeValue,
    PublishResponse,
    decode_data_changes,
)
from edge_agent.transport.opcua.client import ServerError
from edge_agent.transport.opcua.nodes import Node

# An item first reports its current value, however old. Past these ages it is not a new sample.
MAX_INITIAL_AGE_PERIODS, MIN_INITIAL_AGE_LIMIT_S = 3, 5.0
MAX_INITIAL_AGE_WITHOUT_PERIOD_S = 3600.0


@dataclass(slots=True)
class Notifications:
    samples: list[Sample] = field(default_factory=list)  # oldest first
    captures: list[Capture] = field(default_factory=list)
    overflowed_tags: list[str] = field(default_factory=list)  # the server discarded their values


class NotificationDecoder:
    def __init__(self, on_error: Callable[[DecodeError], None], known_tags: set[str]) -> None:
        """`known_tags` had a value before this session. The decoder adds to it."""
        self._on_error = on_error
        self._known_tags = known_tags
        # Both are indexed by client handle. A tag is listed once its numbers need no conversion.
        self._items: list[tuple[Node, bool]] = []
        self._numeric_tags: list[str | None] = []
        self._initial_handles: set[int] = set()

    def add_item(self, node: Node, *, is_rate: bool = False) -> int:
        """Return the client handle for the value of `node`, or for its sample rate."""
        self._initial_handles.add(handle := len(self._items))
        self._items.append((node, is_rate))
        self._numeric_tags.append(None)
        return handle

    def decode_responses(self, responses: Iterable[PublishResponse]) -> Notifications:
        result = Notifications()
        for response in responses:
            publish_time_s = time.time() if math.isnan(response.time_s) else response.time_s
            for body in response.data_changes:
                try:
                    items = decode_data_changes(body, self._numeric_tags, result.samples)
                    items.sort(key=lambda item: not self._items[item[0]][1])  # rates first
                except (struct.error, ua.UaError, ValueError, IndexError) as error:
                    raise ServerError(f"it sent a malformed notification: {error}") from error
                for handle, item in items:
                    self._add_value(result, handle, item, publish_time_s)
        # A server lists each item's queue in turn, but a loop's signals must advance together.
        result.samples.sort(key=itemgetter(1))
        return result

    def _add_value(
        self, result: Notifications, handle: int, item: NodeValue, publish_time_s: float
    ) -> None:
        node, is_rate = self._items[handle]
        time_s = publish_time_s if math.isnan(item.time_s) else item.time_s
        is_initial = handle in self._initial_handles
        self._initial_handles.discard(handle)
        if is_rate:
            node.rate_hz = item.value if item.is_good else node.rate_hz
            return
        if item.status & STATUS_OVERFLOW_BITS == STATUS_OVERFLOW_BITS:
            result.overflowed_tags.append(node.spec.tag)
        if node.spec.is_waveform and item.is_good and not isinstance(item.value, int | float | str):
            if not is_initial:  # like a retained capture, it may predate a repair
                self._add_capture(result, node, item, time_s)
            return
        sample = node.make_sample(item, time_s)
        if is_initial and sample[3] is Quality.GOOD and self._is_old(node, publish_time_s - time_s):
            sample = (*sample[:3], Quality.UNDATED)
        result.samples.append(sample)
        if sample[3] is not Quality.BAD:
            self._known_tags.add(node.spec.tag)
        if not (node.state_names or node.spec.is_waveform):
            self._numeric_tags[handle] = node.spec.tag if sample[3] is not Quality.BAD else None

    def _is_old(self, node: Node, age_s: float) -> bool:
        if not (period_s := node.spec.period_s):
            return age_s > MAX_INITIAL_AGE_WITHOUT_PERIOD_S
        # After an outage, a loop needs the timestamp to tell whether it missed a change.
        max_age_s = max(MAX_INITIAL_AGE_PERIODS * period_s, MIN_INITIAL_AGE_LIMIT_S)
        return node.spec.tag not in self._known_tags and age_s > max_age_s

    def _add_capture(
        self, result: Notifications, node: Node, item: NodeValue, time_s: float
    ) -> None:
        tag = node.spec.tag
        try:
            if not isinstance(item.value, np.ndarray):
                raise DecodeError("bad_value", f"{tag} is not an array of numbers")
            if item.value.nbytes > MAX_WAVEFORM_PAYLOAD_BYTES:
                raise DecodeError("too_large", f"{tag} is over {MAX_WAVEFORM_PAYLOAD_BYTES} bytes")
            channels = convert_to_channels(item.value, tag)
            result.captures.append(make_capture(tag, time_s, node.rate_hz, channels))
        except DecodeError as error:
            self._on_error(error)
