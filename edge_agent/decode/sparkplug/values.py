"""Parses Sparkplug payloads and their values."""

from typing import Any

import numpy as np
from google.protobuf.message import DecodeError as ProtobufError
from numpy.typing import NDArray

from edge_agent.decode.base import MAX_TEXT_LENGTH, MAX_VALUES, DecodeError
from edge_agent.decode.fields import decompress
from edge_agent.decode.sparkplug.schema import DataType, Payload

_SIGNED_BITS = {1: 8, 2: 16, 3: 32, 4: 64}
# Little-endian, as the specification's text says; its float examples are printed reversed.
ARRAY_TYPES = dict(
    enumerate(["<i1", "<i2", "<i4", "<i8", "<u1", "<u2", "<u4", "<u8", "<f4", "<f8"], start=22)
)
# Maps property names, in lower case without separators, to their canonical names.
_PROPERTY_NAMES = {
    b"quality": "quality",
    b"ratehz": "rate_hz",
    b"samplerate": "rate_hz",
    b"samplingrate": "rate_hz",
    b"sampleratehz": "rate_hz",
    b"rpm": "rpm",
    b"engunit": "unit",
    b"unit": "unit",
}
_COMPRESSED_UUID = b"SPBV1.0_COMPRESSED"
# Each metric and property starts with this byte, so its count bounds the memory that parsing takes.
_ENTRY_TAG_BYTE = b"\x12"
_MAX_ENTRIES = 10 * MAX_VALUES


def parse_payload(payload: bytes, max_bytes: int) -> Any:
    message = _parse_protobuf(payload)
    if message.uuid == _COMPRESSED_UUID:
        return _parse_protobuf(decompress(message.body, max_bytes))
    return message


def _parse_protobuf(payload: bytes) -> Any:
    if len(payload) > _MAX_ENTRIES and payload.count(_ENTRY_TAG_BYTE) > _MAX_ENTRIES:
        raise DecodeError("too_large", f"the message holds over {_MAX_ENTRIES} entries")
    try:
        return Payload.FromString(payload)
    except ProtobufError:
        raise DecodeError("malformed", "not a Sparkplug B payload") from None


def decode_text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


def read_scalar(message: Any, datatype: int) -> float | str | None:
    """Return the number or text in `message`; None for other types or unknown signedness."""
    field = message.WhichOneof("value")
    if field == "float_value" or field == "double_value" or field == "boolean_value":
        return float(getattr(message, field))
    if field == "string_value":
        return decode_text(message.string_value[: 4 * MAX_TEXT_LENGTH + 1])
    if field != "int_value" and field != "long_value":
        return None
    raw = getattr(message, field)
    if bits := _SIGNED_BITS.get(datatype):
        # Signed integers are sent in unsigned fields, with or without sign extension.
        sign = 1 << (min(bits, 32) if field == "int_value" else bits) - 1
        raw = (raw & sign - 1) - (raw & sign)
    elif not datatype and _may_be_negative(raw, field):
        return None
    return float(raw)


def _may_be_negative(raw: int, field: str) -> bool:
    """Whether the top bit of `raw` is the sign bit of a type that `field` can carry."""
    return raw.bit_length() in ((8, 16, 32) if field == "int_value" else (64,))


def read_array(tag: str, packed: bytes, datatype: int) -> NDArray[Any]:
    """Return an array metric as one channel of samples."""
    try:
        return np.frombuffer(packed, ARRAY_TYPES[datatype])[:, None]
    except ValueError:
        raise DecodeError("incomplete", f"{tag} ends within a sample") from None


def read_properties(metric: Any) -> dict[str, Any]:
    """Return the quality, rate_hz, rpm and unit properties that `metric` has."""
    property_set = metric.properties
    return {
        name: value
        for key, property_value in zip(property_set.keys, property_set.values, strict=False)
        if (name := _PROPERTY_NAMES.get(key.lower().translate(None, b"_ ")))
        and (value := read_scalar(property_value, property_value.type or DataType.INT32))
        is not None
    }
