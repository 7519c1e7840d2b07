"""Detects a topic's format from its messages, with the source settings that decode them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from edge_agent.decode.arrays import MIN_WAVEFORM_SAMPLES
from edge_agent.decode.base import MAX_TEXT_LENGTH, MAX_WAVEFORM_PAYLOAD_BYTES, DecodeError
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.dialect_inference import infer_dialect
from edge_agent.decode.fields import QUALITY_KEYS, TIME_KEYS, ensure_list, parse_json
from edge_agent.decode.gateway_detection import detect_gateway_format, infer_tag_template
from edge_agent.decode.json_inference import InferredFields, infer_fields, iter_nodes
from edge_agent.decode.json_keys import normalize_key
from edge_agent.decode.json_rows import split_rows
from edge_agent.decode.name_catalog import Names, list_entry_ids, parse_names
from edge_agent.decode.sparkplug.topics import SPARKPLUG_ROOT, STORED_BIRTHS

# Candidate keys in priority order, in lower case without separators.
_VALUE_KEYS = ("value", "val", "v", "d")
_TIME_KEYS = ("ts", "timestamp", "timestampms", "time", "t", "datetime", "sourcetimestamp")
_QUALITY_KEYS = ("quality", "qualitycode", "qc", "q", "statuscode")
_METADATA_KEYS: tuple[str, ...] = (
    "datatype",
    "dt",
    "type",
    "unit",
    "units",
    "engunit",
    "description",
    "seq",
)
_METADATA_KEYS += ("tag", "tagname", "name", "id")
_RATE_KEYS: tuple[str, ...] = (
    "ratehz",
    "samplerate",
    "sampleratehz",
    "samplingrate",
    "samplingfrequency",
)
_RATE_KEYS += ("fs", "rate")
_INTERVAL_KEYS = ("samplinginterval", "sampleinterval", "spacing")
_SPEED_KEYS = ("rpm", "speedrpm")
_UNIT_KEYS = ("unit", "units", "amplitudeunit")
_MAX_ID_ROWS = 20
_LINE_PROTOCOL = re.compile(rb"\S+ \S+=.* \d{10,19}\s*")
_PLACEHOLDER_NOW_S = 2e9  # detection does not depend on the value of a relative time


@dataclass(slots=True)
class DetectedFormat:
    settings: dict[str, Any]  # those of a source, except `topic` and `quality`
    quality_key: str | None = None
    quality_codes: list[Any] = field(default_factory=list)
    description: str = ""  # of the inferred fields
    names: Names = field(default_factory=dict)  # the ids that the topic defines
    entry_ids: set[str] = field(default_factory=set)  # the ids that its values are sent under


class UnsupportedPayloadError(Exception):
    """No format was detected. The message describes the payload and the fix."""


def detect_format(topic: str, payloads: Sequence[bytes]) -> DetectedFormat:
    """Detect the format of `payloads`, which are consecutive on `topic`, oldest first."""
    if topic.removeprefix(STORED_BIRTHS).startswith(f"{SPARKPLUG_ROOT}/"):
        return DetectedFormat({"format": "sparkplug"})
    if payloads[-1].startswith(b"\x1f\x8b"):
        return DetectedFormat({"format": "opcua"})
    if len(payloads[-1]) > MAX_WAVEFORM_PAYLOAD_BYTES:
        raise UnsupportedPayloadError(f"payloads over {MAX_WAVEFORM_PAYLOAD_BYTES >> 20} MiB")
    messages = []
    for payload in payloads:
        with suppress(DecodeError):
            if payload.lstrip().startswith((b"{", b"[")):
                messages.append(split_rows(parse_json(payload), _PLACEHOLDER_NOW_S))
    if 2 * len(messages) < len(payloads):
        return _detect_non_json(payloads[-1])
    rows = [row for message in messages for row in message if type(row) is dict]
    if not rows:
        raise UnsupportedPayloadError("a bare list: publish an object with samples and rate_hz")
    if format_names := Counter(filter(None, map(detect_gateway_format, rows))):
        return _detect_gateway_settings(format_names.most_common(1)[0][0], rows)
    inferred = infer_fields(topic, rows)
    detected = (
        _detect_waveform(rows[-1], inferred)
        or _detect_single_entry(rows[-1], inferred)
        or _detect_json_object(rows, inferred)
    )
    detected.description = inferred.describe()
    return detected


def link_name_catalogs(detections: Mapping[str, DetectedFormat]) -> None:
    """Set `names_topic` for each topic whose entry ids another topic of `detections` defines."""
    catalogs = {topic: detected.names for topic, detected in detections.items() if detected.names}
    for topic, detected in detections.items():
        matches = {
            names_topic: sum(
                (topic, key) in names or (None, key) in names for key in detected.entry_ids
            )
            for names_topic, names in (catalogs.items() if detected.entry_ids else ())
            if names_topic != topic
        }
        # Catalogs that name no data topic may define the same ids, and then none can be chosen.
        usable = [name for name, count in matches.items() if 2 * count > len(detected.entry_ids)]
        if len(usable) == 1:
            detected.settings["names_topic"] = usable[0]
            detected.description += f"; ids resolved through {usable[0]}"


def build_source(detections: Sequence[DetectedFormat]) -> SourceConfig:
    """Build one source from `detections` that have equal settings. Its topic is a placeholder."""
    settings, key = detections[0].settings, detections[0].quality_key
    codes = (code for detected in detections for code in detected.quality_codes)
    quality = infer_dialect(key, codes) if key else None
    if "quality" in settings.get("paths", ()):
        quality = quality or "boolean"  # codes that match no dialect decode as bad quality
    return SourceConfig(topic=f"{SPARKPLUG_ROOT}/#", quality=quality, **settings)


def _detect_non_json(payload: bytes) -> DetectedFormat:
    if _LINE_PROTOCOL.fullmatch(payload[:1024].partition(b"\n")[0]):
        raise UnsupportedPayloadError(
            'Telegraf line protocol: set data_format = "json" in its output'
        )
    if len(payload) > MAX_TEXT_LENGTH:
        raise UnsupportedPayloadError(
            "neither JSON nor a value: for a raw waveform, add a binary source"
        )
    return DetectedFormat({"format": "value"})


def _detect_gateway_settings(format_name: str, rows: list[dict[str, Any]]) -> DetectedFormat:
    detected = DetectedFormat({"format": format_name})
    if template := infer_tag_template(format_name, rows):
        detected.settings["tag"] = template
    if format_name == "kepware":
        entries = (entry for row in rows for entry in ensure_list(row.get("values")))
        codes = (entry.get("q") for entry in entries if type(entry) is dict)
        detected.quality_codes = [code for code in codes if not isinstance(code, bool | None)]
        detected.quality_key = "q" if detected.quality_codes else None
    return detected


def _find_path(paths: Iterable[str], names: tuple[str, ...]) -> str | None:
    paths_by_key = {normalize_key(path.rpartition(".")[2]): path for path in paths}
    return next((paths_by_key[name] for name in names if name in paths_by_key), None)


def _is_sample_array(node: Any) -> bool:
    """Whether `node` is a long list of numbers, rows or channels, or an object of channels."""
    if isinstance(node, dict) and all(isinstance(channel, list) for channel in node.values()):
        node = list(node.values())
    if not isinstance(node, list) or not node or not (row := ensure_list(node[0])):
        return False
    return max(len(node), len(row)) >= MIN_WAVEFORM_SAMPLES and type(row[0]) in (int, float)


def _detect_waveform(body: dict[str, Any], inferred: InferredFields) -> DetectedFormat | None:
    nodes = {path: leaf.value for path, leaf in iter_nodes(body)}
    lists = (path for path, node in nodes.items() if _is_sample_array(node))
    if (samples := next(lists, None)) is None:
        return None
    rate, interval = _find_path(nodes, _RATE_KEYS), _find_path(nodes, _INTERVAL_KEYS)
    if not rate and not interval:
        raise UnsupportedPayloadError("samples with no rate: add a waveform source with rate_hz")
    time = _find_path(nodes, _TIME_KEYS)
    paths = {
        "samples": samples,
        "rate_hz": rate,
        "interval_s": None if rate else interval,
        "rpm": _find_path(nodes, _SPEED_KEYS),
        "unit": _find_path(nodes, _UNIT_KEYS),
        "time": None if time in TIME_KEYS else time,
    }
    paths = {key: path for key, path in paths.items() if path not in (None, key)}
    settings: dict[str, Any] = {"format": "waveform"} | ({"paths": paths} if paths else {})
    if identity := [path for path in inferred.identity if path in nodes]:
        settings["tag"] = "/".join(f"{{{path}}}" for path in ["topic", *identity])
    return DetectedFormat(settings)


def _detect_single_entry(body: dict[str, Any], inferred: InferredFields) -> DetectedFormat | None:
    """Detect a topic that is one tag, whose messages hold only its value and its metadata."""
    value = _find_path(body, _VALUE_KEYS)
    if value not in body or isinstance(body[value], dict | list):
        return None
    time, quality = _find_path(body, _TIME_KEYS), _find_path(body, _QUALITY_KEYS)
    other_keys = {normalize_key(key) for key in body.keys() - {value, time, quality}}
    if inferred.identity or inferred.hex_keys or not other_keys.issubset(_METADATA_KEYS):
        return None
    paths = {"value": value, "time": time, "quality": quality}
    settings = {"format": "custom", "paths": {key: path for key, path in paths.items() if path}}
    return DetectedFormat(settings, quality, inferred.quality_codes)


def _detect_json_object(rows: list[dict[str, Any]], inferred: InferredFields) -> DetectedFormat:
    key, codes = inferred.quality, inferred.quality_codes
    paths = {
        "time": None if inferred.time in TIME_KEYS else inferred.time,
        "quality": None if key in QUALITY_KEYS else key,
    }
    settings = {
        "format": "json",
        "by_exception": inferred.has_entries,
        "identity": inferred.identity,
        "paths": {name: path for name, path in paths.items() if path},
        "hex": inferred.hex_keys and {"keys": inferred.hex_keys},
    }
    detected = DetectedFormat(
        {name: value for name, value in settings.items() if value}, key, codes
    )
    with suppress(DecodeError):
        detected.names = parse_names(rows[-1])
    detected.entry_ids = {
        entry_id for row in rows[-_MAX_ID_ROWS:] for entry_id in list_entry_ids(row)
    }
    return detected
