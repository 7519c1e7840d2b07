"""The interfaces between data sources and the engine."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from edge_agent.core.signals import Capture, GatewayChange, LoopTrace, Sample

SampleBatch = Sequence[Sample | Capture | GatewayChange]


@dataclass(frozen=True, slots=True, eq=False)
class GatewayInfo:
    """A sender whose tags all stop when it fails. Its source creates one instance per gateway."""

    source: str
    name: str
    by_exception: bool  # a tag that is not reported has not changed
    carries_waveforms: bool = False


class SampleSink(Protocol):
    def add_samples(self, gateway: GatewayInfo, batch: SampleBatch) -> None:
        """Accept the contents of one message. An empty `batch` shows that `gateway` is alive."""

    def mark_gap(self, source: str, *, tag_prefix: str = "", is_overload: bool = False) -> None:
        """Record that `source` may have missed values of the tags that start with `tag_prefix`."""


class SignalStore(SampleSink, Protocol):
    def mark_tag_gap(self, tag: str) -> None:
        """Record that values of exactly `tag` were missed."""

    def read_aligned(
        self, asset_ids: Iterable[str], start_s: float, end_s: float
    ) -> Mapping[str, LoopTrace]:
        """The buffered time series between the two times, for each asset that has one."""


class FlowControl(Protocol):
    """Backpressure from the detectors to a source."""

    def has_capacity(self) -> bool: ...

    async def wait_for_capacity(self) -> None: ...


class Source(Protocol):
    """Receives plant data, and keeps `AgentHealth.sources_connected[name]` up to date."""

    name: str

    @property
    def queued_bytes(self) -> int:
        """The size of the data that is received but not yet passed to the sink."""

    async def run(self, sink: SignalStore) -> None:
        """Run until cancelled, reconnecting as necessary."""
