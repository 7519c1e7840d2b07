"""Encodes Sparkplug B at the byte level, independently of the schema under test."""

import struct

INT8, INT16, INT32, INT64, UINT32 = 1, 2, 3, 4, 7
FLOAT, DOUBLE, BOOLEAN, STRING, TEMPLATE = 9, 10, 11, 12, 19
INT16_ARRAY, FLOAT_ARRAY, DOUBLE_ARRAY = 23, 30, 31


def _encode_varint(number):
    low = bytes([number & 0x7F | (0x80 if number >> 7 else 0)])
    return low + _encode_varint(number >> 7) if number >> 7 else low


def encode_field(number, value):
    if value is None:
        return b""
    if isinstance(value, int):
        return _encode_varint(number << 3) + _encode_varint(value)
    raw = value.encode() if isinstance(value, str) else value
    return _encode_varint(number << 3 | 2) + _encode_varint(len(raw)) + raw


def _encode_value(first_number, value, wide=False):
    """Encode `value`. Metrics and properties order their value fields identically."""
    if isinstance(value, bool):
        return encode_field(first_number + 4, value)
    if isinstance(value, int):
        return encode_field(first_number + wide, value % 2 ** (64 if wide else 32))
    if isinstance(value, float):
        number, wire_type, layout = (
            (first_number + 3, 1, "<d") if wide else (first_number + 2, 5, "<f")
        )
        return _encode_varint(number << 3 | wire_type) + struct.pack(layout, value)
    return encode_field(first_number + (5 if isinstance(value, str) else 6), value)


def encode_metric(name=None, value=None, *, alias=None, kind=None, ms=None, wide=False, **options):
    """Encode a metric. A list `value` is a template; `options` are flags or properties."""
    raw = (
        encode_field(1, name) + encode_field(2, alias) + encode_field(3, ms) + encode_field(4, kind)
    )
    raw += encode_field(5, options.pop("historical", None)) + encode_field(
        7, options.pop("null", None)
    )
    definition = encode_field(5, options.pop("definition", None))
    if options:
        types = {int: INT32, float: FLOAT, str: STRING}
        values = (
            encode_field(2, encode_field(1, types[type(option)]) + _encode_value(3, option))
            for option in options.values()
        )
        raw += encode_field(9, b"".join(encode_field(1, key) for key in options) + b"".join(values))
    if isinstance(value, list):
        return raw + encode_field(
            18, b"".join(encode_field(2, member) for member in value) + definition
        )
    return raw + _encode_value(10, value, wide or kind in (INT64, DOUBLE))


def encode_payload(*metrics, seq=None, ms=None):
    return (
        encode_field(1, ms)
        + b"".join(encode_field(2, encoded_metric) for encoded_metric in metrics)
        + encode_field(3, seq)
    )
