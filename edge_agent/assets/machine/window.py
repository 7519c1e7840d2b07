"""The input and the learned state of the waveform detectors."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.detectors.cause import CauseHistory
from edge_agent.assets.machine.detectors.sensor import SensorFault
from edge_agent.assets.machine.detectors.vibration_baseline import VibrationState
from edge_agent.assets.machine.zones import DEFAULT_ZONE_LIMITS, ZoneLimits
from edge_agent.core.signals import Capture, Orders


@dataclass(frozen=True, slots=True, eq=False)
class WaveformWindow:
    """One piece of a capture, with the bearing's fault orders."""

    capture: Capture
    orders: Orders | None = None
    # By channel: faults found in the longer segment of a file that contains this piece.
    known_sensor_faults: Mapping[int, SensorFault] = field(default_factory=dict)
    # Estimated `orders` may be several percent off, so the search around them is wider.
    is_geometry_estimated: bool = False
    zone_limits: ZoneLimits = DEFAULT_ZONE_LIMITS

    @property
    def time_s(self) -> float:
        return self.capture.time_s


@dataclass(frozen=True, slots=True, eq=False)
class WaveformState:
    """`generation` counts relearn commands, so that a job in progress cannot undo one."""

    baseline: Baseline = field(default_factory=Baseline)
    cause_history: CauseHistory = field(default_factory=CauseHistory)
    generation: int = 0
    vibration: VibrationState = field(default_factory=VibrationState)

    def copy(self) -> "WaveformState":
        return WaveformState(
            self.baseline.copy_statistics(),
            self.cause_history.copy(),
            self.generation,
            self.vibration.copy(),
        )

    def copy_for_shadow(self, previous: "WaveformState | None") -> "WaveformState":
        cause_history = previous.cause_history if previous else CauseHistory()
        return WaveformState(
            self.baseline.copy_statistics(), cause_history, vibration=self.vibration.copy()
        )
