"""Encodes an asset's records as MQTT messages on the asset's own topics."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from edge_agent.assets.loop.config import LoopConfig
from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.config import MachineConfig
from edge_agent.assets.machine.trends.window import UNIT_CONVERSIONS
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, Floats, LoopRecord, TrendRecord
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.encode import encode_waveform, find_tag_address
from edge_agent.transport.mqtt import OutgoingMessage

ConfigT = TypeVar("ConfigT")
RecordT = TypeVar("RecordT")
TimedMessage = tuple[float, OutgoingMessage]

# The topics of an isolated asset.
SCALAR_TOPIC, WAVEFORM_TOPIC = "loop", "vib"
# A record whose period differs from the asset's by more than this factor is rescaled in time.
PERIOD_TOLERANCE = 1.5
# A long recording is sent as captures of this size to twice it, which a broker accepts.
CAPTURE_S, CAPTURE_VALUE_COUNT = 10.0, 250_000
_OPTIONAL_ROLES = ("position", "mode")
_LOOP_ROLES = ("op", "pv", "sp", *_OPTIONAL_ROLES)


class ReplayEncoder(ABC, Generic[ConfigT, RecordT]):
    """Encodes successive records of one asset, starting at `start_s`."""

    topics: list[str]
    is_real_time = False  # whether the messages have no timestamps, and are dated on arrival

    @abstractmethod
    def __init__(self, asset: ConfigT, sources: Sequence[SourceConfig], start_s: float) -> None: ...

    @staticmethod
    @abstractmethod
    def isolate_asset(asset: ConfigT) -> ConfigT:
        """A copy of `asset` that has only the replayed tags, on the isolated topics."""

    @staticmethod
    def fit_record(asset: ConfigT, record: RecordT) -> RecordT:
        """`record` itself, or a copy that is adapted to the asset's configuration."""
        return record

    @staticmethod
    def select_inputs(asset: ConfigT, records: Sequence[RecordT]) -> ConfigT:
        """`asset` without the measurement points for which `records` have no data."""
        return asset

    @abstractmethod
    def encode_record(self, record: RecordT) -> Iterator[TimedMessage]: ...


class LoopEncoder(ReplayEncoder[LoopConfig, LoopRecord]):
    def __init__(self, asset: LoopConfig, sources: Sequence[SourceConfig], start_s: float) -> None:
        self._next_s = start_s
        self._auto_mode = asset.auto_modes[0] if asset.auto_modes else "AUTO"
        self._addresses = {}
        for role in (role for role in _LOOP_ROLES if role in asset.tags):
            # An optional tag is left out if its source's format cannot be encoded.
            with suppress(PlantwatchError) if role in _OPTIONAL_ROLES else nullcontext():
                tag = asset.tags[role]
                self._addresses[role] = find_tag_address(sources, tag, is_waveform=False)
        self.topics = sorted({address.topic for address in self._addresses.values()})
        self.is_real_time = not all(
            address.key for role, address in self._addresses.items() if role != "mode"
        )

    @staticmethod
    def isolate_asset(asset: LoopConfig) -> LoopConfig:
        tags = {role: f"{SCALAR_TOPIC}/{role}" for role in _LOOP_ROLES}
        if asset.sp is None:
            del tags["sp"]
        return asset.model_copy(update=dict.fromkeys(asset.tags) | tags)

    @staticmethod
    def fit_record(asset: LoopConfig, record: LoopRecord) -> LoopRecord:
        """At a very different period, a record would read as gaps or lose most of its samples."""
        ratio = asset.period / record.period_s
        if 1 / PERIOD_TOLERANCE <= ratio <= PERIOD_TOLERANCE:
            return record
        return replace(record, time_s=record.time_s * ratio, period_s=asset.period)

    def encode_record(self, record: LoopRecord) -> Iterator[TimedMessage]:
        times_s = record.time_s - record.time_s[0] + self._next_s
        self._next_s = float(times_s[-1]) + record.period_s
        signals: dict[str, Any] = {
            "mode": None,  # first, so that it applies to the same row's OP and PV
            "op": record.op,
            "pv": record.pv,
            "sp": record.sp,
            "position": record.position,
        }
        if record.manual is not None and "mode" in self._addresses:
            signals["mode"] = np.where(record.manual, "MAN", self._auto_mode)
        elif record.manual is not None:  # without a mode tag, open-loop data is removed
            signals["op"] = np.where(record.manual, np.nan, record.op)
        columns = [
            (*self._addresses[role], values)
            for role, values in signals.items()
            if values is not None and role in self._addresses
        ]
        return _iter_row_messages(times_s, columns, sends_nulls=True)


class MachineEncoder(ReplayEncoder[MachineConfig, Capture | TrendRecord]):
    """Replays captures to the machine's first waveform point, and trends to its scalar tags."""

    def __init__(
        self, asset: MachineConfig, sources: Sequence[SourceConfig], start_s: float
    ) -> None:
        self._next_s = start_s
        self._asset = asset
        self._addresses = {
            quantity: find_tag_address(sources, tag, is_waveform=False)
            for quantity, tag in asset.scalar_tags.items()
        }
        self.is_real_time = not all(address.key for address in self._addresses.values())
        waveform_topics = [
            find_tag_address(sources, point.waveform, is_waveform=True).topic
            for point in asset.measuring_points[:1]
        ]
        self.topics = waveform_topics + sorted({item.topic for item in self._addresses.values()})

    @staticmethod
    def isolate_asset(asset: MachineConfig) -> MachineConfig:
        points = [
            point.model_copy(update={"waveform": WAVEFORM_TOPIC})
            for point in asset.measuring_points[:1]
        ]
        tags = {quantity: f"{SCALAR_TOPIC}/{quantity}" for quantity in asset.scalar_tags}
        unused = dict.fromkeys(("waveform", "speed", "running"))
        return asset.model_copy(update={"points": points, **tags, **unused})

    @staticmethod
    def select_inputs(
        asset: MachineConfig, records: Sequence[Capture | TrendRecord]
    ) -> MachineConfig:
        trends = [record for record in records if isinstance(record, TrendRecord)]
        quantities = {quantity for record in trends for quantity in record.values}
        unused: dict[str, Any] = dict.fromkeys(asset.scalar_tags.keys() - quantities)
        if len(trends) == len(records):
            unused |= {"waveform": None, "points": []}
        elif not asset.measuring_points:
            raise PlantwatchError(f"cannot replay a waveform: {asset.id} has no waveform tag")
        if trends and quantities.isdisjoint(asset.scalar_tags):
            names = " or ".join(sorted(quantities))
            raise PlantwatchError(f"cannot replay a trend: {asset.id} has no {names} tag")
        return asset.model_copy(update=unused)

    def encode_record(self, record: Capture | TrendRecord) -> Iterator[TimedMessage]:
        if isinstance(record, TrendRecord):
            return self._encode_trend(record)
        return self._encode_capture(record)

    def _encode_capture(self, record: Capture) -> Iterator[TimedMessage]:
        value_rate_hz = record.rate_hz * record.samples.shape[1]
        capture_s = min(CAPTURE_S, CAPTURE_VALUE_COUNT / value_rate_hz)
        recording = replace(record, time_s=self._next_s, rpm=record.rpm or self._asset.rpm)
        self._next_s += len(record.samples) / record.rate_hz
        for capture in split_capture(recording, capture_s):
            yield capture.time_s, OutgoingMessage(self.topics[0], encode_waveform(capture))

    def _encode_trend(self, record: TrendRecord) -> Iterator[TimedMessage]:
        times_s = record.time_s - record.time_s[0] + self._next_s
        self._next_s = float(times_s[-1] + np.median(np.diff(times_s)))
        columns = []
        for quantity, address in self._addresses.items():
            if (values := record.values.get(quantity)) is None:
                continue
            tag_unit = getattr(self._asset, f"{quantity}_unit")
            if (unit := record.units.get(quantity, tag_unit)) != tag_unit:
                (scale, offset), (tag_scale, tag_offset) = (
                    UNIT_CONVERSIONS[unit],
                    UNIT_CONVERSIONS[tag_unit],
                )
                values = (values * scale + offset - tag_offset) / tag_scale
            columns.append((*address, values))
        return _iter_row_messages(times_s, columns, sends_nulls=False)


def _iter_row_messages(
    times_s: Floats, columns: Sequence[tuple[str, str, NDArray[Any]]], *, sends_nulls: bool
) -> Iterator[TimedMessage]:
    """A column is a topic, a JSON key or "", and values. `sends_nulls` sends NaN as null."""
    for index, time_s in enumerate(map(float, times_s)):
        bodies: dict[str, dict[str, float | str]] = {}
        for topic, key, values in columns:
            value = values.item(index)
            if key and (sends_nulls or not math.isnan(value)):
                bodies.setdefault(topic, {"ts": time_s})[key] = value
            elif isinstance(value, str):
                yield time_s, OutgoingMessage(topic, value.encode())
            elif not math.isnan(value):
                yield time_s, OutgoingMessage(topic, orjson.dumps(value))
        for topic, body in bodies.items():
            yield time_s, OutgoingMessage(topic, orjson.dumps(body))


ENCODERS: Mapping[str, type[ReplayEncoder[Any, Any]]] = {
    LoopConfig.kind: LoopEncoder,
    MachineConfig.kind: MachineEncoder,
}
