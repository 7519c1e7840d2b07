"""The stored form of a loop window."""

from collections.abc import Mapping
from typing import Any

from edge_agent.assets.asset_type import Arrays, RecordingCodec
from edge_agent.assets.loop.traces import ROW_NAMES, get_rows, slice_trace
from edge_agent.core.signals import LoopTrace, LoopWindow

MIN_RECORDING_SAMPLES = 512


class LoopCodec(RecordingCodec[LoopWindow]):
    def encode_window(self, window: LoopWindow) -> tuple[dict[str, Any], Arrays]:
        fields: dict[str, Any] = {"orders": None}  # required by version 1 readers
        arrays: dict[str, Any] = {}
        for view, trace in (("recent", window.recent), ("slow", window.slow)):
            if trace:
                fields[view] = {"period_s": trace.period_s, "end_s": trace.end_s}
                arrays |= {f"{view}.{name}": row for name, row in get_rows(trace).items()}
        return fields, arrays

    def decode_window(self, fields: Mapping[str, Any], arrays: Arrays) -> LoopWindow | None:
        def decode_trace(view: str) -> LoopTrace:
            rows: dict[str, Any] = {name: arrays.get(f"{view}.{name}") for name in ROW_NAMES}
            return LoopTrace(**fields[view], **rows)

        if "recent" not in fields:
            return None
        slow = decode_trace("slow") if "slow" in fields else None
        return LoopWindow(decode_trace("recent"), slow)

    def trim_window(self, window: LoopWindow, interval_s: float) -> LoopWindow:
        trace, length = window.recent, len(window.recent.op)
        sample_count = max(MIN_RECORDING_SAMPLES, round(interval_s / trace.period_s))
        return LoopWindow(slice_trace(trace, max(0, length - sample_count), length))
