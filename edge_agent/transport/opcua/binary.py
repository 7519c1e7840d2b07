"""Decodes publish and history responses (OPC 10000-6, 5.2) without building asyncua's objects.

The usual value, a good scalar number with a timestamp, takes one `struct` call.
"""

import math
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from asyncua import ua
from asyncua.common.utils import Buffer
from asyncua.ua.ua_binary import nodeid_from_binary, struct_from_binary, variant_from_binary

from edge_agent.core.signals import Quality, Sample

TICKS_PER_SECOND = 10_000_000
UNIX_EPOCH_TICKS = 116_444_736_000_000_000  # since 1601
MAX_TICKS = UNIX_EPOCH_TICKS + 200 * 365 * 86400 * TICKS_PER_SECOND
STATUS_SEVERITY_MASK = 0xC000_0000
STATUS_OVERFLOW_BITS = 0x0480

# The bits of a DataValue's encoding mask.
_VALUE, _STATUS, _SOURCE_TIME, _SERVER_TIME, _SOURCE_PICO, _SERVER_PICO = 1, 2, 4, 8, 16, 32
_ARRAY, _DIMENSIONS = 0x80, 0x40  # of a Variant's
_NUMBER_FORMATS = dict(enumerate("?bBhHiIqQfd", start=ua.VariantType.Boolean.value))
_INT32, _UINT32, _INT64 = struct.Struct("<i"), struct.Struct("<I"), struct.Struct("<q")


class NodeValue(NamedTuple):
    value: Any  # a number, an array, text, or another of asyncua's types
    status: int
    time_s: float  # the source timestamp, or else the server's; NaN if there is neither

    @property
    def is_good(self) -> bool:
        return not self.status & STATUS_SEVERITY_MASK


class PublishResponse(NamedTuple):
    subscription_id: int
    sequence_number: int | None  # None for a keep-alive
    has_more: bool
    time_s: float
    data_changes: list[bytes]  # the bodies of its DataChangeNotifications


class HistoryPage(NamedTuple):
    continuation_point: bytes
    values: list[NodeValue]


def _build_field_format(mask: int, number_format: str) -> str:
    """The fields (value, status, source ticks). An absent status is b"", which is false."""
    padding = 2 * bool(mask & _SOURCE_PICO) + 8 * bool(mask & _SERVER_TIME)
    padding += 2 * bool(mask & _SERVER_PICO)
    return f"2x{number_format}{'I' if mask & _STATUS else '0s'}q{padding}x"


_FIELD_FORMATS = {
    bytes([mask, variant_type]): _build_field_format(mask, number_format)
    for mask in range(64)
    if mask & _VALUE and mask & _SOURCE_TIME
    for variant_type, number_format in _NUMBER_FORMATS.items()
}
_LAYOUTS = {key: struct.Struct(f"<{fields}") for key, fields in _FIELD_FORMATS.items()}
# With the preceding client handle, keyed by the same two bytes.
_ITEM_LAYOUTS = {
    key: (struct.Struct(f"<I{_FIELD_FORMATS[key]}").unpack_from, layout.size + 4)
    for key, layout in _LAYOUTS.items()
}


def decode_publish_response(buffer: Buffer) -> PublishResponse:
    """Raises the status of a subscription that the server has ended."""
    _check_response_header(buffer)
    subscription_id = _read_number(buffer, _UINT32)
    buffer.skip(4 * _read_length(buffer))  # the sequence numbers available for republishing
    has_more, sequence_number, ticks = struct.unpack("<?Iq", buffer.read(13))
    notifications = [_read_extension_object(buffer) for _ in range(_read_length(buffer))]
    bodies = []
    for type_id, body in notifications:
        if type_id == ua.ObjectIds.DataChangeNotification_Encoding_DefaultBinary:
            bodies.append(body)
        elif type_id == ua.ObjectIds.StatusChangeNotification_Encoding_DefaultBinary:
            raise ua.UaStatusCodeError(_read_number(Buffer(body), _UINT32))
    return PublishResponse(
        subscription_id,
        sequence_number if notifications else None,
        has_more,
        _convert_ticks(ticks),
        bodies,
    )


def decode_data_changes(
    body: bytes, numeric_tags: Sequence[str | None], samples: list[Sample]
) -> list[tuple[int, NodeValue]]:
    """Append the good numbers of `numeric_tags`, indexed by client handle, to `samples`.

    Return every other value, with its client handle.
    """
    others, offset, good = [], 4, Quality.GOOD
    get_layout, append_sample = _ITEM_LAYOUTS.get, samples.append
    for _ in range(_INT32.unpack_from(body)[0]):
        if layout := get_layout(body[offset + 4 : offset + 6]):
            handle, value, status, ticks = layout[0](body, offset)
            if not status and 0 < ticks < MAX_TICKS and (tag := numeric_tags[handle]):
                time_s = (ticks - UNIX_EPOCH_TICKS) / TICKS_PER_SECOND
                append_sample((tag, time_s, value + 0.0, good))
                offset += layout[1]
                continue
        buffer = Buffer(body, offset)
        others.append((_read_number(buffer, _UINT32), _read_data_value(buffer)))
        offset = len(body) - len(buffer)
    return others


def decode_history_response(buffer: Buffer) -> list[HistoryPage]:
    """A node whose history is unavailable has an empty page."""
    _check_response_header(buffer)
    pages = []
    for _ in range(_read_length(buffer)):
        is_bad = _read_number(buffer, _UINT32) & STATUS_SEVERITY_MASK
        continuation_point = bytes(buffer.read(_read_length(buffer)))
        _, body = _read_extension_object(buffer)
        pages.append(HistoryPage(continuation_point, [] if is_bad else _decode_values(body)))
    return pages


def _decode_values(body: bytes) -> list[NodeValue]:
    values, offset = [], 4
    for _ in range(_INT32.unpack_from(body)[0] if body else 0):
        if layout := _LAYOUTS.get(body[offset : offset + 2]):
            value, status, ticks = layout.unpack_from(body, offset)
            values.append(NodeValue(value, status or 0, _convert_ticks(ticks)))
            offset += layout.size
        else:
            buffer = Buffer(body, offset)
            values.append(_read_data_value(buffer))
            offset = len(body) - len(buffer)
    return values


def _read_data_value(buffer: Buffer) -> NodeValue:
    mask = buffer.read(1)[0]
    value = _read_variant(buffer) if mask & _VALUE else None
    status = _read_number(buffer, _UINT32) if mask & _STATUS else 0
    time_s = math.nan
    for time_bit, picoseconds_bit in ((_SOURCE_TIME, _SOURCE_PICO), (_SERVER_TIME, _SERVER_PICO)):
        ticks = _read_number(buffer, _INT64) if mask & time_bit else 0
        buffer.skip(2 if mask & picoseconds_bit else 0)
        time_s = _convert_ticks(ticks) if math.isnan(time_s) else time_s
    return NodeValue(value, status, time_s)


def _read_variant(buffer: Buffer) -> Any:
    encoding = buffer.copy(1).read(1)[0]
    number_format = _NUMBER_FORMATS.get(encoding & ~(_ARRAY | _DIMENSIONS))
    if not (encoding & _ARRAY and number_format):
        return variant_from_binary(buffer).Value
    buffer.skip(1)
    dtype = np.dtype(f"<{number_format}")
    array = np.frombuffer(buffer.read(_read_length(buffer) * dtype.itemsize), dtype)
    dimension_count = _read_length(buffer) if encoding & _DIMENSIONS else 0
    shape = [_read_length(buffer) for _ in range(dimension_count)]
    return array.reshape(shape) if len(shape) == 2 and math.prod(shape) == len(array) else array


def _check_response_header(buffer: Buffer) -> None:
    nodeid_from_binary(buffer)
    struct_from_binary(ua.ResponseHeader, buffer).ServiceResult.check()


def _read_extension_object(buffer: Buffer) -> tuple[Any, bytes]:
    type_id = nodeid_from_binary(buffer).Identifier
    has_body = buffer.read(1)[0]
    return type_id, bytes(buffer.read(_read_length(buffer))) if has_body else b""


def _read_number(buffer: Buffer, layout: struct.Struct) -> int:
    return layout.unpack(buffer.read(layout.size))[0]


def _read_length(buffer: Buffer) -> int:
    return max(_read_number(buffer, _INT32), 0)  # -1 is null


def _convert_ticks(ticks: int) -> float:
    return (ticks - UNIX_EPOCH_TICKS) / TICKS_PER_SECOND if 0 < ticks < MAX_TICKS else math.nan
