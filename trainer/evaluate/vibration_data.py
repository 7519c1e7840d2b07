"""The public vibration records, and their split into development and test data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from edge_agent.assets.machine.features.envelope_combs import DEFECTS
from edge_agent.assets.machine.window import WaveformState
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import Findings
from edge_agent.core.signals import Capture, Orders
from edge_agent.files import read_table
from trainer.manifest import read_manifest

DetectFunction = Callable[[Capture, RecordOptions, WaveformState | None], list[Findings]]


@dataclass(frozen=True, slots=True)
class Record:
    name: str
    label: str | None
    capture: Capture
    orders: Orders | None
    development: bool
    group: str = ""  # the physical bearing

    @property
    def is_sound(self) -> bool:
        """Whether the bearing is labelled as undamaged. The machine may have another fault."""
        return self.label not in (None, BEARING, *DEFECTS)


def read_rig(data: Path, rig: str, *, benchmark: bool) -> list[Record]:
    """Read all of a rig's records if `benchmark` is set, or else only its development records.

    A CWRU record retains only the channel of the sensor on the labelled bearing.
    """
    manifest = data / "vibration" / rig / "recordings.csv"
    rows = read_table(manifest).iter_rows(named=True)
    records = []
    for example, row in zip(read_manifest(manifest), rows, strict=True):
        capture = replace(
            cast(Capture, example.recording),
            time_s=float(row.get("timestamp", 0)),
            unit=row.get("unit") or None,
        )
        if rig == "cwru":
            channel = int(row["fault_location"] == "fan_end")
            capture = replace(capture, samples=capture.samples[:, [channel]])
        is_development = _is_development_record(rig, row)
        records.append(
            Record(
                example.name, example.label, capture, example.orders, is_development, example.group
            )
        )
    return [record for record in records if benchmark or record.development]


def _is_development_record(rig: str, row: Mapping[str, str]) -> bool:
    if rig == "cwru":
        return row["fault_location"] != "fan_end" and row["load"] in ("0", "1")
    if rig == "hit_mfs":
        return row["rpm"] == "900"
    return rig != "femto"
