"""Immutable views of a running agent, which pages and metrics may read from any thread."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from edge_agent import __version__
from edge_agent.core.alarms import Alarm
from edge_agent.core.faults import Ne107
from edge_agent.core.finding import Findings, Indicators
from edge_agent.core.plant import NO_ROLE, PlantRole
from edge_agent.core.signals import Floats, Window

MAX_LISTED_GATEWAYS = 20


@dataclass(frozen=True, slots=True)
class PointSnapshot:
    """`findings` are the votes' results, and `indicators` are from the latest window."""

    id: str
    findings: Findings
    indicators: Indicators
    unavailable_reason: str  # why the indicators are out of date, if they are


@dataclass(frozen=True, slots=True, eq=False)
class AssetSnapshot:
    """`findings` has every fault that applies, and `alarms` those whose alarm is enabled."""

    id: str
    kind: str  # an `AssetType.id`
    description: str
    tags: Mapping[str, str]  # by role
    alarms: Mapping[str, Alarm]
    findings: Findings
    points: Sequence[PointSnapshot]
    area: str = ""
    priority: str = "advisory"
    impact: float = 0.0  # the harm that `findings` indicate, scaled by `priority`
    role: PlantRole = NO_ROLE  # already applied to `findings`


class InputSnapshot(NamedTuple):
    role: str
    tag: str
    value: float | str | None  # the last good value; for a waveform, its timestamp
    is_bad: bool
    is_waveform: bool


@dataclass(frozen=True, slots=True, eq=False)
class PointSignals:
    """The latest window, and the primary fault's recent scores (NaN where unknown)."""

    window: Window | None
    score_times_s: Floats
    scores: Floats


@dataclass(frozen=True, slots=True, eq=False)
class AssetDetail:
    """An asset's snapshot, with the values that change at every sample."""

    asset: AssetSnapshot
    inputs: Sequence[InputSnapshot]
    signals: Mapping[str, PointSignals]  # by point id


class ModelInfo(NamedTuple):
    kind: str
    id: str


@dataclass(frozen=True, slots=True)
class AgentStatus:
    name: str
    started_s: float
    is_progressing: bool
    is_receiving: bool
    sources_connected: Mapping[str, bool]
    gateways_down: Sequence[str]  # sorted
    problems: Mapping[str, str]
    asset_count: int
    message_count: int
    window_count: int
    dropped: Mapping[str, int]
    evicted_recording_count: int
    queued_bytes: int
    pending_event_count: int
    models: Sequence[ModelInfo]

    @property
    def ne107(self) -> Ne107:
        if not (self.is_receiving and self.is_progressing):
            return Ne107.FAILURE
        is_degraded = self.problems or self.gateways_down or not self.is_connected
        return Ne107.OFF_SPEC if is_degraded else Ne107.NORMAL

    @property
    def is_connected(self) -> bool:
        return all(self.sources_connected.values())

    def describe(self) -> dict[str, Any]:
        """The form that MQTT and `/healthz` publish."""
        return {
            "online": True,
            "healthy": self.ne107 is Ne107.NORMAL,
            "ne107": self.ne107.value,
            "receiving": self.is_receiving,
            "gateways_down": ", ".join(self.gateways_down[:MAX_LISTED_GATEWAYS]),
            "degraded": ", ".join(sorted(self.problems)),
            "assets": self.asset_count,
            "version": __version__,
        }


class TagProblem(NamedTuple):
    asset: str
    tag: str
    problem: str


@dataclass(frozen=True, slots=True)
class InputReport:
    """The state of all gateways and tags."""

    gateways_up: Sequence[str]
    gateways_unknown: Sequence[str]  # their source is not connected
    tag_problems: Sequence[TagProblem]
    unmapped_tags: Sequence[str]


class AgentView(Protocol):
    """Call these on the event loop; the results are safe to pass to other threads."""

    def get_status(self) -> AgentStatus: ...

    def get_asset(self, asset_id: str) -> AssetDetail | None: ...

    def list_assets(self) -> Sequence[AssetSnapshot]:
        """In configuration order. An unchanged asset keeps the same snapshot object."""

    def get_input_report(self) -> InputReport: ...

    def get_hub_status(self) -> Mapping[str, Any]:
        """Empty if no hub is configured."""
