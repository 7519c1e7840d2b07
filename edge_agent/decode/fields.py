"""Parses the JSON, timestamps and values that most formats contain."""

import math
import re
import string
import zlib
from datetime import UTC, datetime
from typing import Any

import orjson

from edge_agent.core.signals import Quality, Sample
from edge_agent.decode.base import MAX_TEXT_LENGTH, DecodeError, validate_tag
from edge_agent.decode.config import TimeUnit

# This is the year 5138 in seconds and 1973 in milliseconds, so magnitude determines the unit.
MAX_EPOCH_S = 1e11
_EPOCH_RANGE_S = (1e9, 4.1e9)  # 2001 to 2099
TIME_KEYS = ("ts", "timestamp", "timestamp_ms", "time", "Timestamp", "Time")
QUALITY_KEYS = ("quality", "qualityCode", "Quality", "qc", "q")
# Two or more whole bytes with a digit and a letter. `float` would read "06E2" as 600.
HEX_WORD = re.compile(r"(?=.*\d)(?=.*[a-f])(?:[0-9a-f]{2}){2,}", re.IGNORECASE)
_TICKS_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
_NON_FINITE = re.compile(rb"(?<=[:,\[\s])-?(?:NaN|nan|Infinity|inf)(?=[\s,}\]])")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
_LITERAL_VALUES = {"true": 1.0, "false": 0.0, "null": math.nan, "none": math.nan, "": math.nan}


def parse_json(payload: bytes) -> Any:
    try:
        return orjson.loads(payload)
    except orjson.JSONDecodeError as error:
        # Many gateways emit NaN, which is invalid JSON. Replace it with null to keep the other
        # values.
        repaired, count = _NON_FINITE.subn(b"null", payload)
        if not count:
            raise DecodeError("malformed", f"not JSON: {error}") from None
    return parse_json(repaired)


def decompress(compressed: bytes, max_bytes: int) -> bytes:
    """Decompress gzip or zlib data of at most `max_bytes` decompressed bytes."""
    try:
        decompressed = zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(compressed, max_bytes + 1)
    except zlib.error as error:
        raise DecodeError("malformed", f"the compressed payload is corrupt: {error}") from None
    if len(decompressed) > max_bytes:
        raise DecodeError("too_large", f"the payload decompresses to over {max_bytes >> 20} MiB")
    return decompressed


def require_object(node: Any, description: str) -> dict[str, Any]:
    if type(node) is not dict:
        raise DecodeError("malformed", f"{description} is not a JSON object")
    return node


def ensure_list(node: Any) -> list[Any]:
    """Wrap `node` in a list unless it is one: gateways send a single entry without a list."""
    return node if type(node) is list else [node]


def parse_timestamp(timestamp: Any, unit: TimeUnit | None = None) -> float:
    """Convert a number or ISO 8601 text (UTC unless it has an offset) to epoch seconds."""
    if type(timestamp) is str:
        try:
            if ":" not in timestamp:
                return parse_timestamp(float(timestamp), unit)
            parsed = datetime.fromisoformat(timestamp)
            return (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
        except ValueError:
            raise DecodeError("bad_time", f"{timestamp[:40]!r} is not a time") from None
    if type(timestamp) not in (int, float) or not math.isfinite(timestamp):
        raise DecodeError("bad_time", "the time is neither a number nor ISO 8601 text")
    if unit:
        return timestamp / _TICKS_PER_SECOND[unit]
    for ticks in _TICKS_PER_SECOND.values():
        if timestamp < MAX_EPOCH_S * ticks:
            break
    return timestamp / ticks


def is_epoch_time(timestamp: Any) -> bool:
    """Whether `timestamp` is a date of this century, as opposed to a value or an elapsed time."""
    try:
        return _EPOCH_RANGE_S[0] < parse_timestamp(timestamp) < _EPOCH_RANGE_S[1]
    except DecodeError:
        return False


def pop_timestamp(fields: dict[str, Any], unit: TimeUnit | None) -> tuple[Any, TimeUnit | None]:
    """Remove the timestamp from `fields`, and return it with its unit if that is known."""
    for key in TIME_KEYS:
        if key in fields:
            return fields.pop(key), unit or ("ms" if key.endswith("_ms") else None)
    return None, unit


def resolve_timestamp(
    timestamp: Any, unit: TimeUnit | None, now_s: float, retained: bool
) -> tuple[float, Quality]:
    """Return an entry's time, and the quality to assign to its valid values."""
    if timestamp is not None:
        return parse_timestamp(timestamp, unit), Quality.GOOD
    return now_s, Quality.UNDATED if retained else Quality.GOOD


def parse_value(raw: Any) -> float | str:
    """Convert `raw` to a number if possible, else to text such as a mode, else to NaN."""
    if isinstance(raw, float | int):
        return float(raw)
    if type(raw) is not str or len(raw) > MAX_TEXT_LENGTH:
        return math.nan
    try:
        number = float(raw)
    except ValueError:
        text = raw.strip()
    else:
        return math.nan if "." not in raw and HEX_WORD.fullmatch(raw) else number
    if _DECIMAL_COMMA.fullmatch(text):
        return float(text.replace(",", "."))
    return _LITERAL_VALUES.get(text.lower(), text)


def make_sample(
    tag: object, time_s: float, raw: Any, quality: Quality, has_good_quality: bool = True
) -> Sample:
    value = raw if type(raw) is float else parse_value(raw)
    if not has_good_quality or (isinstance(value, float) and not math.isfinite(value)):
        value, quality = math.nan, Quality.BAD
    return validate_tag(tag), time_s, value, quality


def get_by_path(path: str | None, *scopes: Any) -> Any:
    """Return the value at the dotted `path` in the first of `scopes` that has it, or None."""
    if path is None:
        return None
    for node in scopes:
        if type(node) is dict and path in node:  # a key may itself contain dots
            return node[path]
        for key in path.split("."):
            if type(node) is list and key.isdecimal() and int(key) < len(node):
                node = node[int(key)]
            else:
                node = node.get(key) if type(node) is dict else None
        if node is not None:
            return node
    return None


class TagTemplate:
    """Builds tag names from a template of JSON paths, such as "{topic}/{device.name}"."""

    def __init__(self, template: str) -> None:
        self._parts = [(text, path) for text, path, _, _ in string.Formatter().parse(template)]

    def render_tag(self, topic: str, *scopes: Any) -> str:
        tag = ""
        for text, path in self._parts:
            part = "" if path is None else topic if path == "topic" else get_by_path(path, *scopes)
            if type(part) not in (str, int):
                raise DecodeError("malformed", f"the tag template's {path} is missing")
            tag += f"{text}{part}"
        return validate_tag(tag)
