"""Registers the components of the machine asset type."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from edge_agent.assets.asset_type import AssetType
from edge_agent.assets.buffers import BufferContext
from edge_agent.assets.machine.baseline import MIN_USABLE_CAPTURES
from edge_agent.assets.machine.buffers import MachineBuffers
from edge_agent.assets.machine.case_features import (
    extract_trend_features,
    extract_waveform_features,
)
from edge_agent.assets.machine.codec import MachineCodec
from edge_agent.assets.machine.plotter import MachinePlotter
from edge_agent.assets.machine.record_windows import iter_waveform_windows
from edge_agent.assets.machine.trends.record_windows import describe_present, iter_trend_windows
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import Finding, Findings, Indicators, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Capture, TrendRecord, Window

if TYPE_CHECKING:
    from edge_agent.assets.machine.config import MachineConfig


class MachineType(AssetType[Capture | TrendRecord]):
    id = "machine"
    title = "Machine"
    model_kind = "vibration"
    primary_fault = BEARING
    record_type = (Capture, TrendRecord)
    has_baseline = True
    detector_paths = (
        "edge_agent.assets.machine.detectors.waveform:WaveformDetector",
        "edge_agent.assets.machine.detectors.vibration:VibrationDetector",
        "edge_agent.assets.machine.detectors.trend_levels:VibrationTrendDetector",
        "edge_agent.assets.machine.detectors.trend_levels:TemperatureTrendDetector",
    )
    codec = MachineCodec()
    plotter = MachinePlotter()

    def create_buffers(self, config: "MachineConfig", context: BufferContext) -> MachineBuffers:
        return MachineBuffers(config, context)

    def iter_windows(
        self, record: Capture | TrendRecord, options: RecordOptions
    ) -> Iterator[Window]:
        if isinstance(record, TrendRecord):
            return iter_trend_windows(record, options.zone_limits)
        return iter_waveform_windows(record, options)

    def get_record_name(self, record: Capture | TrendRecord) -> str:
        return record.name if isinstance(record, TrendRecord) else record.tag

    def describe_record(self, record: Capture | TrendRecord) -> dict[str, Any]:
        if isinstance(record, TrendRecord):
            return {"samples": len(record.time_s)}
        return {"samples": len(record.samples), "rate_hz": record.rate_hz}

    def apply_final_window(
        self, record: Capture | TrendRecord, findings: Findings, final: Findings
    ) -> Findings:
        if isinstance(record, Capture):
            return findings
        return {fault: describe_present(item, final[fault]) for fault, item in findings.items()}

    def extract_case_features(self, window: Any, indicators: Indicators) -> dict[str, float]:
        if isinstance(window, WaveformWindow):
            return extract_waveform_features(window, indicators)
        return extract_trend_features(window)

    def get_relearning_reason(self, window_type: type) -> Reason:
        if window_type is not WaveformWindow:
            return super().get_relearning_reason(window_type)
        return Reason(ReasonCode.LEARNING, f"learning, 0 of {MIN_USABLE_CAPTURES} captures")

    def select_main_finding(self, findings: Findings) -> Finding:
        """Scalar trends have no primary fault, so they are healthy only if every finding is."""
        main = super().select_main_finding(findings)
        if main.verdict is not Verdict.HEALTHY or BEARING in findings:
            return main
        return next((item for item in findings.values() if item.verdict is Verdict.UNKNOWN), main)
