"""Registers the components of the control loop asset type."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from edge_agent.assets.asset_type import AssetType
from edge_agent.assets.buffers import BufferContext
from edge_agent.assets.loop.buffers import LoopBuffers
from edge_agent.assets.loop.case_features import extract_loop_features
from edge_agent.assets.loop.codec import LoopCodec
from edge_agent.assets.loop.explained_faults import remove_explained_faults
from edge_agent.assets.loop.impact import compute_loop_impact
from edge_agent.assets.loop.plots import LoopPlotter
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import Findings, Indicators
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopRecord, LoopWindow

if TYPE_CHECKING:
    from edge_agent.assets.loop.config import LoopConfig

ALWAYS_MANUAL = Reason(
    ReasonCode.MANUAL_MODE,
    "manual mode throughout; if not, name the automatic mode with --auto-mode",
)


class LoopType(AssetType[LoopRecord]):
    id = "loop"
    title = "Control loop"
    model_kind = "loop"
    primary_fault = STICTION
    record_type = LoopRecord
    detector_paths = (
        "edge_agent.assets.loop.detectors.transmitter:TransmitterDetector",
        "edge_agent.assets.loop.detectors.stiction:StictionDetector",
        "edge_agent.assets.loop.detectors.oscillation:OscillationDetector",
        "edge_agent.assets.loop.detectors.performance:PerformanceDetector",
    )
    codec = LoopCodec()
    plotter = LoopPlotter()

    def create_buffers(self, config: "LoopConfig", context: BufferContext) -> LoopBuffers:
        return LoopBuffers(config, context)

    def iter_windows(self, record: LoopRecord, options: RecordOptions) -> Iterator[LoopWindow]:
        return iter_loop_windows(record)

    def get_record_name(self, record: LoopRecord) -> str:
        return record.name

    def describe_record(self, record: LoopRecord) -> dict[str, Any]:
        return {"samples": len(record.time_s), "period_s": record.period_s}

    def explain_unknown(self, record: LoopRecord) -> Reason | None:
        return ALWAYS_MANUAL if record.manual is not None and record.manual.all() else None

    def reconcile_findings(self, findings: Findings) -> Findings:
        return remove_explained_faults(findings)

    def extract_case_features(self, window: LoopWindow, indicators: Indicators) -> dict[str, float]:
        return extract_loop_features(window, indicators)

    def compute_impact(self, findings: Findings) -> float:
        return compute_loop_impact(findings)
