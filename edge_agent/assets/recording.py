"""A stored window: routine history for notes to label, or the evidence for an alarm."""

from dataclasses import dataclass, replace

from edge_agent.assets.registry import get_asset_type, iter_asset_types
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Window
from edge_agent.store.serialization import pack, unpack


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """`kind` is an `AssetType.id`. With an `event_id`, it is the evidence for that transition."""

    kind: str
    asset: str
    point: str
    window: Window
    event_id: str = ""

    @property
    def time_s(self) -> float:
        return self.window.time_s

    def trim_overlap(self, interval_s: float) -> "Recording":
        """Drop the samples that the recording made `interval_s` earlier already contains."""
        codec = get_asset_type(self.kind).codec
        return replace(self, window=codec.trim_window(self.window, interval_s))

    def to_bytes(self) -> bytes:
        fields, arrays = get_asset_type(self.kind).codec.encode_window(self.window)
        identity = {"asset": self.asset, "point": self.point, "event_id": self.event_id}
        return pack(identity | fields, arrays)

    @classmethod
    def from_bytes(cls, blob: bytes) -> "Recording":
        fields, arrays = unpack(blob)
        try:
            for asset_type in iter_asset_types():
                if window := asset_type.codec.decode_window(fields, arrays):
                    asset, point, event_id = fields["asset"], fields["point"], fields["event_id"]
                    return cls(asset_type.id, asset, point, window, event_id)
        except (KeyError, TypeError) as error:
            raise PlantwatchError(f"not a recording: {error!r}") from error
        raise PlantwatchError("not a recording: it has no signals of a known asset type")
