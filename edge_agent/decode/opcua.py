"""Decodes OPC UA PubSub JSON, with or without its headers, and OPC Publisher's samples."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from edge_agent.core.signals import Capture, Quality
from edge_agent.decode.arrays import ArrayReader
from edge_agent.decode.base import Decoded, DecodeError, Decoder, OnSkip, check_value_count
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import (
    TagTemplate,
    decompress,
    ensure_list,
    get_by_path,
    parse_json,
    require_object,
    resolve_timestamp,
)
from edge_agent.decode.identity import MAX_TRACKED_TAGS
from edge_agent.decode.quality import is_good

_GZIP_MAGIC = b"\x1f\x8b"
_DATA_TYPES = ("ua-data", "ua-keyframe", "ua-deltaframe")
_HEADER_KEYS = {"DataSetWriterId", "MessageType", "SequenceNumber", "MetaDataVersion"}
_STATUS_CODE_TYPE = 19


class _Field(NamedTuple):
    tag: str
    alias: str | None  # the tag without its writer name or node id
    value: Any
    timestamp: Any
    has_good_quality: bool


class OpcUaDecoder(Decoder):
    """A tag is publisher/writer/field, as a field's name need only be unique in its data set."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._template = TagTemplate(source.tag) if source.tag else None
        self._arrays = ArrayReader(source.rate_hz)
        self._tags_by_alias: dict[str, str | None] = {}  # None if the alias has several tags

    def is_alias(self, tag: str) -> bool:
        return tag in self._tags_by_alias

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Decoded]:
        if payload.startswith(_GZIP_MAGIC):
            payload = decompress(payload, self.max_bytes)
        data_sets = []
        for network in ensure_list(parse_json(payload)):
            messages = network.get("Messages", network) if type(network) is dict else network
            data_sets += [(network, message) for message in ensure_list(messages)]
            check_value_count(len(data_sets))
        data_frames = [entry for entry in data_sets if not _is_control_message(entry[1])]
        if data_sets and not data_frames:
            return []
        fields = self._decode_entries(
            topic, data_frames, lambda entry: self._iter_fields(topic, *entry)
        )
        self._arrays.record_rates((field.tag, field.value) for field in fields)
        decoded: list[Decoded] = [
            (alias, now_s, math.nan, Quality.BAD) for alias in self._update_aliases(fields)
        ]
        for tag, alias, value, timestamp, has_good_quality in fields:
            try:
                time_s, quality = resolve_timestamp(timestamp, None, now_s, retained)
                item = self._arrays.make_item(tag, time_s, value, quality, has_good_quality)
            except DecodeError as error:
                self._on_skip(error)
                continue
            decoded.append(item)
            if alias and self._tags_by_alias.get(alias) == tag and not isinstance(item, Capture):
                decoded.append((alias, *item[1:]))
        return decoded

    def _iter_fields(self, topic: str, network: Any, message: Any) -> Iterator[_Field]:
        header = require_object(message, "a data set message")
        if "NodeId" in header and "Payload" not in header:
            server = header.get("EndpointUrl") or header.get("ApplicationUri") or topic
            tag = f"{server}/{header['NodeId']}"
            if self._template:
                tag = self._template.render_tag(topic, header, network)
            alias = f"{topic}/Value" if _HEADER_KEYS.isdisjoint(header) else None
            yield _Field(
                tag, alias, *_parse_field(header.get("Value"), header, _get_status(header))
            )
            return
        if "Payload" in header:
            fields = require_object(header["Payload"], "Payload")
        elif _HEADER_KEYS & header.keys():
            return
        else:
            fields, header = header, {}
        check_value_count(len(fields))
        writer = header.get("DataSetWriterId", header.get("DataSetWriterName"))
        publisher = get_by_path("PublisherId", header, network)
        prefix = (
            topic if writer is None else f"{topic if publisher is None else publisher}/{writer}"
        )
        if self._template:
            prefix = self._template.render_tag(topic, header, network)
        has_alias = writer is not None and "DataSetWriterId" not in header and not self._template
        status = _get_inherited_status(header, fields)
        for name, field in fields.items():
            alias = f"{topic}/{name}" if has_alias else None
            yield _Field(f"{prefix}/{name}", alias, *_parse_field(field, header, status))

    def _update_aliases(self, fields: list[_Field]) -> list[str]:
        """Record the tag of each alias, and return those in use that have become ambiguous."""
        aliased = [(field.alias, field.tag) for field in fields if field.alias]
        in_use = {alias for alias, _ in aliased if self._tags_by_alias.get(alias)}
        for alias, tag in aliased:
            has_capacity = (
                alias in self._tags_by_alias or len(self._tags_by_alias) < MAX_TRACKED_TAGS
            )
            if has_capacity and self._tags_by_alias.setdefault(alias, tag) != tag:
                self._tags_by_alias[alias] = None
        return sorted(alias for alias in in_use if not self._tags_by_alias[alias])


def _is_control_message(message: Any) -> bool:
    """Whether `message` is a keep-alive, an event, metadata or a status, which have no samples."""
    message_type = message.get("MessageType") if type(message) is dict else None
    return str(message_type).startswith("ua-") and message_type not in _DATA_TYPES


def _get_inherited_status(header: dict[str, Any], fields: dict[str, Any]) -> Any:
    """Return the status of the fields that have none. The header's is the worst of any field."""
    if is_good(status := _get_status(header), "opcua"):
        return None
    data_values = [field for field in fields.values() if type(field) is dict]
    is_explained = any(not is_good(_get_status(field), "opcua") for field in data_values) or (
        header.get("MessageType") == "ua-deltaframe"  # the bad field may be an unchanged one
        and any("SourceTimestamp" in field for field in data_values)
    )
    return None if is_explained else status


def _parse_field(field: Any, header: dict[str, Any], status: Any) -> tuple[Any, Any, bool]:
    """Return (value, timestamp, is good) of a raw value, a Variant or a DataValue."""
    timestamp, value = header.get("SourceTimestamp") or header.get("Timestamp"), field
    if type(field) is dict:
        timestamp = field.get("SourceTimestamp") or field.get("ServerTimestamp") or timestamp
        status = status if (own_status := _get_status(field)) is None else own_status
        value = field.get("Value", field)
        variant = value if type(value) is dict else field
        if variant.get("UaType", variant.get("Type")) == _STATUS_CODE_TYPE:
            value = None  # a Variant carries its bad status in place of its value
        elif type(value) is dict:
            value = value.get("Body", value.get("Value"))
    return value, timestamp, is_good(status, "opcua")


def _get_status(node: dict[str, Any]) -> Any:
    """Return the status code of `node`. A status object omits Code when it is good."""
    status = node.get("StatusCode", node.get("Status"))
    return status.get("Code", status.get("Symbol", 0)) if type(status) is dict else status
