"""The interface of an asset's live buffers, which turn samples into windows."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Protocol

from edge_agent.assets.detector import PointState
from edge_agent.assets.inputs import TagInput
from edge_agent.core.health import AgentHealth
from edge_agent.core.reasons import Reason
from edge_agent.core.signals import LoopTrace, Window

PointVotes = Mapping[str, Any]  # the stored form of each point's votes, by point id


class Evidence(Enum):
    """What a window adds to the earlier ones."""

    NEW = auto()  # it votes, and updates the learned state
    PARTIAL = auto()  # it votes, but another piece of its capture updates the learned state
    RESTORED = auto()  # it confirms the votes from before a restart, but adds none
    REPEATED = auto()  # its samples equal an earlier window's, so it cannot show health


class WindowListener(Protocol):
    def submit_window(
        self,
        point_id: str,
        window: Window,
        *conditions: Reason | None,
        evidence: Evidence = Evidence.NEW,
    ) -> None:
        """Queue `window` for detection. `conditions` are ordered by precedence."""

    def defer_window(self, submit: Callable[[], None]) -> bool:
        """Return True if the detectors are busy, and `submit` will be called when they are not."""

    def discard_findings(self, point_id: str) -> None:
        """The buffer has restarted, so the point's latest findings are out of date."""


@dataclass(frozen=True, slots=True)
class BufferContext:
    listener: WindowListener
    health: AgentHealth
    stale_after_s: float | None


class AssetBuffers(ABC):
    """One asset's inputs, buffered signals and learned state. All times are monotonic."""

    inputs: Mapping[str, TagInput]  # by role
    window_types: Mapping[str, type]  # by measurement point id
    # Relative cost of losing the checkpoint, as the sample period of a loop with the same cost.
    checkpoint_weight_s: float
    has_unsaved_changes = False

    @abstractmethod
    def get_data_loss(
        self, point_id: str, monotonic_s: float, *, has_sensor_fault: bool
    ) -> Reason | None:
        """How the point's data is missing, if it is."""

    @abstractmethod
    def is_input_timed_out(self, role: str, monotonic_s: float) -> bool:
        """Whether an input that has reported before is overdue."""

    @abstractmethod
    def get_operating_condition(self) -> Reason | None:
        """The plant state, such as manual mode, in which most detectors do not apply."""

    @abstractmethod
    def peek_window(self, point_id: str) -> Window | None:
        """A copy of the newest signals, whether or not a window is due."""

    @abstractmethod
    def save_checkpoint(self, votes: PointVotes | None = None) -> bytes: ...

    @abstractmethod
    def restore_checkpoint(self, checkpoint: bytes) -> PointVotes:
        """Return the stored votes of the points whose configuration is unchanged."""

    def get_settings(self) -> dict[str, float | str]:
        """The values of the tags that may not report again after a restart, by role and tag."""
        return {
            f"{item.role}:{item.tag}": value
            for item in self.inputs.values()
            if not item.is_signal and (value := item.current_value) is not None
        }

    def restore_settings(self, settings: Mapping[str, float | str]) -> None:
        for item in self.inputs.values():
            if isinstance(value := settings.get(f"{item.role}:{item.tag}"), float | str):
                item.restore_value(value)

    def poll(self, monotonic_s: float, *, can_submit: bool) -> None:  # noqa: B027 (optional)
        """Periodic work. `can_submit` is whether data is fresh and the job queue is short."""

    def mark_overload(self) -> None:  # noqa: B027 (optional)
        """Record that messages were dropped unread, and may have been this asset's."""

    def read_trace(self, start_s: float, end_s: float) -> LoopTrace | None:
        """The buffered time series between two data times, if the asset has one."""
        return None

    def copy_state(self, point_id: str) -> PointState | None:
        """A private copy of the point's learned state, for a detection job."""
        return None

    def commit_state(self, point_id: str, state: PointState) -> None:  # noqa: B027 (optional)
        """Replace the point's learned state with the copy that a job has updated."""

    def reset_state(self) -> None:  # noqa: B027 (optional)
        """Discard the learned state of every point, as after a repair."""
