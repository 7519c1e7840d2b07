"""The live state of one waveform measurement point."""

import zlib
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from edge_agent.assets.buffers import Evidence
from edge_agent.assets.machine.detectors.vibration_baseline import VibrationState
from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.core.signals import Capture
from edge_agent.core.timeouts import create_capture_timeout

if TYPE_CHECKING:
    from edge_agent.assets.machine.config import MachineConfig, PointConfig

DUPLICATE_HISTORY = 32  # captures
FROZEN_BUFFER_HISTORY = 2  # captures; a frozen double buffer alternates between two


class WaveformPoint:
    def __init__(
        self, machine: "MachineConfig", config: "PointConfig", stale_after_s: float | None
    ) -> None:
        self.config = config
        bearing = machine.get_bearing(config)
        self.orders = bearing.orders if bearing else None
        self._is_geometry_estimated = bool(bearing and bearing.is_estimated)
        self._zone_limits = machine.zone_limits
        self.state = WaveformState()
        self.latest_window: WaveformWindow | None = None
        self.timeout = create_capture_timeout(stale_after_s)
        self._recent_captures: deque[tuple[float, int]] = deque(maxlen=DUPLICATE_HISTORY)

    @property
    def checkpoint_key(self) -> str:
        """A baseline belongs to a sensor, and survives renaming the point."""
        return f"{self.config.waveform}#{self.config.channel}"

    def create_window(self, piece: Capture) -> WaveformWindow:
        return WaveformWindow(
            piece, self.orders, {}, self._is_geometry_estimated, self._zone_limits
        )

    def classify_capture(self, capture: Capture) -> Evidence | None:
        """Also remembers `capture`. None if it was delivered before, and must not vote twice."""
        checksum = zlib.crc32(np.ascontiguousarray(capture.samples).data)
        if (capture.time_s, checksum) in self._recent_captures:
            return None
        previous = list(self._recent_captures)[-FROZEN_BUFFER_HISTORY:]
        self._recent_captures.append((capture.time_s, checksum))
        is_repeated = any(checksum == previous_checksum for _, previous_checksum in previous)
        return Evidence.REPEATED if is_repeated else Evidence.NEW

    def save_history(self, votes: Any) -> dict[str, Any]:
        return {
            "orders": repr(self.orders),
            "votes": votes,
            "vibration": self.state.vibration.to_json(),
            "intervals_s": list(self.timeout.intervals_s),
            "captures": list(self._recent_captures),
        }

    def restore_history(self, history: dict[str, Any]) -> Any:
        """Return the votes, unless they were about another bearing."""
        self.timeout.add_intervals(history["intervals_s"])
        self._recent_captures.extend(map(tuple, history["captures"]))
        if vibration := history.get("vibration"):
            self.state = replace(self.state, vibration=VibrationState.from_json(vibration))
        return history["votes"] if history["orders"] == repr(self.orders) else None
