"""The stored form of a machine's windows."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from edge_agent.assets.asset_type import Arrays, RecordingCodec
from edge_agent.assets.machine.trends.codec import decode_trend_window, encode_trend_window
from edge_agent.assets.machine.trends.window import TrendWindow
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.machine.zones import DEFAULT_ZONE_LIMITS, ZoneLimits
from edge_agent.core.signals import Capture, Orders

_CAPTURE_FIELDS = ("tag", "time_s", "rate_hz", "rpm", "unit")


class MachineCodec(RecordingCodec[WaveformWindow | TrendWindow]):
    def encode_window(self, window: WaveformWindow | TrendWindow) -> tuple[dict[str, Any], Arrays]:
        if isinstance(window, TrendWindow):
            return encode_trend_window(window)
        fields: dict[str, Any] = {
            "orders": window.orders and asdict(window.orders),
            "capture": {name: getattr(window.capture, name) for name in _CAPTURE_FIELDS},
        }
        if window.is_geometry_estimated:
            fields["is_geometry_estimated"] = True
        if window.zone_limits != DEFAULT_ZONE_LIMITS:
            fields["zone_limits"] = list(window.zone_limits)
        return fields, {"samples": window.capture.samples}

    def decode_window(
        self, fields: Mapping[str, Any], arrays: Arrays
    ) -> WaveformWindow | TrendWindow | None:
        if "trends" in fields:
            return decode_trend_window(fields, arrays)
        if "capture" not in fields:
            return None
        orders = Orders(**fields["orders"]) if fields["orders"] else None
        return WaveformWindow(
            Capture(**fields["capture"], samples=arrays["samples"]),
            orders,
            is_geometry_estimated=bool(fields.get("is_geometry_estimated")),
            zone_limits=ZoneLimits(*fields.get("zone_limits", DEFAULT_ZONE_LIMITS)),
        )
