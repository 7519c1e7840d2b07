"""Decodes formats that list entries, each with its own tag, value, time and quality."""

from typing import Any

from edge_agent.core.signals import Capture, Sample
from edge_agent.decode.arrays import ArrayReader
from edge_agent.decode.base import Decoded, DecodeError, Decoder, OnSkip
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import (
    TagTemplate,
    ensure_list,
    get_by_path,
    make_sample,
    parse_json,
    require_object,
    resolve_timestamp,
)
from edge_agent.decode.hex_values import HexParser
from edge_agent.decode.identity import SenderTracker, find_identity
from edge_agent.decode.json_keys import STATUS_KINDS, classify_key
from edge_agent.decode.quality import is_good
from edge_agent.decode.read_status import ReadStatusChecker


class KepwareDecoder(Decoder):
    """The IoT Gateway's standard template: `{"values": [{"id", "v", "q", "t"}]}`."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._arrays = ArrayReader(source.rate_hz)
        self._senders = SenderTracker(self._on_skip, "use format: json with identity: [{keys}]")

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Sample | Capture]:
        body = require_object(parse_json(payload), "the message")
        if type(values := body.get("values")) is not list:
            raise DecodeError("malformed", "the message has no list of values")
        message_timestamp = body.get("timestamp")
        unit, dialect = self.source.time_unit or "ms", self.source.quality or "boolean"
        self._arrays.record_rates(
            (entry.get("id"), entry.get("v")) for entry in values if type(entry) is dict
        )

        def decode_entry(entry: Any) -> list[Sample | Capture]:
            fields = require_object(entry, "an entry")
            time_s, quality = resolve_timestamp(
                fields.get("t", message_timestamp), unit, now_s, retained
            )
            has_good_quality = is_good(fields.get("q"), dialect)
            tag, value = fields.get("id"), fields.get("v")
            return [self._arrays.make_item(tag, time_s, value, quality, has_good_quality)]

        items = self._decode_entries(topic, values, decode_entry)
        return self._senders.reject_merged(items, find_identity(body), now_s)


class CustomDecoder(Decoder):
    """Any JSON, through configured paths. A path missing from an entry is tried on the message."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._tag_template = TagTemplate(source.tag or "{topic}")
        self._status = ReadStatusChecker(None)
        self._value_key = source.paths.value.rpartition(".")[2]
        outer_keys = (
            path.partition(".")[0] for path in (source.paths.value, source.paths.quality or "")
        )
        self._configured_keys = {key for key in outer_keys if classify_key(key) in STATUS_KINDS}
        self._hex_parser = HexParser(source.hex)
        self._senders = SenderTracker(self._on_skip, "put {keys} in the tag of its source")

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Decoded]:
        source, paths = self.source, self.source.paths
        body = parse_json(payload)
        items = get_by_path(paths.items, body) if paths.items else body
        if items is None:
            raise DecodeError("malformed", f"the message has no {paths.items or 'content'}")
        header = body if items is not body and type(body) is dict else {}
        header_identity = find_identity(header) if header else ()
        has_failed = bool(header) and self._has_failed(topic, header)

        def decode_entry(item: Any) -> list[Sample | Capture]:
            timestamp, code = (
                get_by_path(paths.time, item, body),
                get_by_path(paths.quality, item, body),
            )
            time_s, quality = resolve_timestamp(timestamp, source.time_unit, now_s, retained)
            has_good_quality = is_good(code, source.quality or "boolean")
            tag = self._tag_template.render_tag(topic, item, body)
            fields = item if type(item) is dict else {}
            if has_failed or self._has_failed(tag, fields):
                has_good_quality = False
            if type(value := get_by_path(paths.value, item)) is str:
                value = self._hex_parser.parse(tag, self._value_key, value)
            sample = make_sample(tag, time_s, value, quality, has_good_quality)
            identity = header_identity + find_identity(fields)
            return self._senders.reject_merged([sample], identity, now_s) if identity else [sample]

        return self._decode_entries(topic, ensure_list(items), decode_entry)

    def _has_failed(self, path: str, fields: dict[str, Any]) -> bool:
        """Whether a status field other than the configured quality or value reports a failure."""
        if STATUS_KINDS.isdisjoint(map(classify_key, fields.keys() - self._configured_keys)):
            return False
        others = fields | dict.fromkeys(self._configured_keys & fields.keys())
        failed_names = self._status.pop_failed_names(path, others)
        return self._value_key in failed_names or self._status.has_failed(path, others)
