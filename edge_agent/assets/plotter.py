"""The interface through which pages show an asset type's evidence."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from edge_agent.core.finding import Finding
from edge_agent.pages.plots import Plot
from edge_agent.pages.tables import Table

RecordT = TypeVar("RecordT", contravariant=True)
WindowT = TypeVar("WindowT", contravariant=True)


class Plotter(ABC, Generic[RecordT, WindowT]):
    """Each `finding` selects what to show, such as the channel and the diagnosed frequency."""

    # Whether the asset page plots a trend over the stored recordings.
    has_trend: ClassVar[bool] = False

    @abstractmethod
    def plot_window(self, window: WindowT, finding: Finding) -> list[Plot]: ...

    @abstractmethod
    def plot_record(self, record: RecordT, window: WindowT, finding: Finding) -> list[Plot]:
        """Plots of a file's `record`, where `window` is the one that `finding` describes."""

    @abstractmethod
    def format_record(self, record: RecordT) -> str:
        """The record's size and sampling, as a caption."""

    def build_tables(self, finding: Finding, unit: str | None) -> list[Table]:
        return []

    def get_unit(self, window: WindowT) -> str | None:
        return None

    def get_sample_rate_hz(self, window: WindowT) -> float | None:
        """The rate to show beside the window's time, if the window is a discrete capture."""
        return None

    def get_trend_channel(self, finding: Finding) -> int:
        return 0

    def compute_trend_point(self, window: WindowT, channel: int) -> Any:
        raise NotImplementedError

    def plot_trends(self, points: Sequence[Any], window: WindowT) -> list[Plot]:
        """Plots of the `points` from `compute_trend_point`, where `window` is the newest."""
        raise NotImplementedError
