"""The live input of one scalar measurement point."""

from collections.abc import Callable
from typing import Any

from edge_agent.assets.inputs import NEVER, Gateway, TagInput
from edge_agent.assets.machine.trends.tracker import MIN_EVALUATION_INTERVAL_S, TrendTracker
from edge_agent.assets.machine.trends.window import TEMPERATURE
from edge_agent.core.signals import Quality
from edge_agent.core.timeouts import create_capture_timeout

# How long a silent tag keeps its value while its report-by-exception gateway is alive.
TEMPERATURE_HOLD_S, VIBRATION_HOLD_S = 86400.0, 900.0


class ScalarInput(TagInput):
    """Only a dated reading that is newer than the last counts as fresh."""

    __slots__ = ("_hold_s", "_on_reading", "_repeated_s", "timeout", "tracker")
    is_signal = True

    def __init__(
        self,
        tag: str,
        tracker: TrendTracker,
        stale_after_s: float | None,
        on_reading: Callable[["ScalarInput", float, float | None], None],
    ) -> None:
        """`on_reading` takes this input, the time and the value, which is None if it is bad."""
        super().__init__(tracker.quantity, tag)
        self.tracker = tracker
        self.timeout = create_capture_timeout(stale_after_s)
        self._on_reading = on_reading
        hold_s = TEMPERATURE_HOLD_S if self.role == TEMPERATURE else VIBRATION_HOLD_S
        self._hold_s = stale_after_s or hold_s
        self._repeated_s = NEVER

    @property
    def checkpoint_key(self) -> str:
        """A baseline is valid for one tag in one unit."""
        return f"{self.role}:{self.tag}:{self.tracker.unit}"

    def add_sample(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway
    ) -> None:
        if quality in (Quality.HISTORICAL, Quality.UNDATED):
            return
        converted = None if quality is Quality.BAD else self.tracker.convert_value(value)
        if converted is None:
            super().add_sample(time_s, value, Quality.BAD, gateway)
        elif self.tracker.readings.accept_time(time_s):
            super().add_sample(time_s, value, quality, gateway)
        else:  # a reconnected gateway sends the same reading again
            self.dead_gateway = ""
            return
        self._on_reading(self, time_s, converted)

    def is_timed_out(self, monotonic_s: float) -> bool:
        has_expired = self.timeout.has_expired(self.last_received_s, monotonic_s)
        return has_expired and not self._is_held(monotonic_s)

    def repeat_held_rise(self, monotonic_s: float) -> None:
        """A step is reported once by exception, so its held value supplies the other votes."""
        idle_s = monotonic_s - max(self.last_received_s, self._repeated_s)
        if idle_s < MIN_EVALUATION_INTERVAL_S or not self._is_held(monotonic_s):
            return
        self._repeated_s, readings = monotonic_s, self.tracker.readings
        if self.tracker.has_unconfirmed_rise and readings.last_time_s is not None:
            time_s = readings.last_time_s + monotonic_s - self.last_received_s
            self._on_reading(self, time_s, readings.values[-1])

    def _is_held(self, monotonic_s: float) -> bool:
        gateway = self.gateway
        is_alive = gateway is not None and gateway.by_exception and not gateway.is_timed_out
        return (
            is_alive and not self.dead_gateway and monotonic_s - self.last_received_s < self._hold_s
        )

    def save_history(self, votes: Any) -> dict[str, Any]:
        intervals_s = list(self.timeout.intervals_s)
        return self.tracker.save_state() | {"votes": votes, "intervals_s": intervals_s}

    def restore_history(self, history: dict[str, Any]) -> Any:
        """Return the stored votes."""
        self.tracker.restore_state(history)
        self.timeout.add_intervals(history["intervals_s"])
        return history["votes"]
