"""The latest value and the freshness of each tag that an asset uses."""

import math
from collections.abc import Callable

from edge_agent.core.signals import Capture, Quality
from edge_agent.core.sources import GatewayInfo
from edge_agent.core.timeouts import AdaptiveTimeout

NEVER = -math.inf
# A larger value overflows single precision when squared, and is not a measurement.
MAX_MAGNITUDE = 1e18


class Gateway:
    """The liveness of one gateway."""

    def __init__(self, info: GatewayInfo, timeout: AdaptiveTimeout) -> None:
        self.source = info.source
        self.name = info.name
        self.by_exception = info.by_exception
        self.timeout = timeout
        self.last_received_s = 0.0
        self.is_timed_out = False


class TagInput:
    """A scalar tag. Subclasses also write its samples to a buffer. Times are monotonic."""

    __slots__ = (
        "bad_since_s",
        "dead_gateway",
        "gateway",
        "last_received_s",
        "role",
        "tag",
        "value",
    )
    # A signal reports continually; a set point, mode or speed may not report for months.
    is_signal = False
    is_waveform = False
    is_required = True  # False if the asset stays evaluable without it

    def __init__(self, role: str, tag: str) -> None:
        self.role = role
        self.tag = tag
        self.value: float | str | None = None  # the last good value
        self.gateway: Gateway | None = None
        self.last_received_s = NEVER
        self.bad_since_s: float | None = None
        self.dead_gateway = ""

    @property
    def current_value(self) -> float | str | None:
        return self.value if self.bad_since_s is None else None

    def add_sample(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway
    ) -> None:
        if quality is Quality.HISTORICAL:
            return
        self.gateway = gateway
        if quality is not Quality.UNDATED:
            self.last_received_s, self.dead_gateway = gateway.last_received_s, ""
        if quality is not Quality.BAD:
            self.value, self.bad_since_s = value, None
        elif self.bad_since_s is None:
            self.bad_since_s = gateway.last_received_s

    def add_capture(self, capture: Capture, gateway: Gateway) -> None:
        """A waveform on a scalar tag is a configuration error, and counts as bad quality."""
        self.add_sample(capture.time_s, math.nan, Quality.BAD, gateway)

    def restore_value(self, value: float | str) -> None:
        """Hold a setting from before a restart, until the tag reports again."""
        self.value = value

    def mark_gap(self) -> None:
        """Record that some of this tag's messages may have been missed."""


class WaveformInput(TagInput):
    __slots__ = ("_on_capture",)
    is_signal = True
    is_waveform = True

    def __init__(self, role: str, tag: str, on_capture: Callable[[Capture], bool]) -> None:
        """`on_capture` returns whether the capture is new."""
        super().__init__(role, tag)
        self._on_capture = on_capture

    def add_sample(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway
    ) -> None:
        super().add_sample(time_s, value, Quality.BAD, gateway)

    def add_capture(self, capture: Capture, gateway: Gateway) -> None:
        self.gateway = gateway
        if self._on_capture(capture):
            super().add_sample(capture.time_s, capture.time_s, Quality.GOOD, gateway)
