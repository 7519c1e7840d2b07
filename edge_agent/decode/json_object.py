"""Decodes payloads that are a JSON object of values, or a list of such objects."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

from edge_agent.core.signals import Quality, Sample
from edge_agent.decode.base import MAX_TAG_LENGTH, MAX_VALUES, Decoded, Decoder, OnSkip
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import (
    HEX_WORD,
    MAX_EPOCH_S,
    make_sample,
    parse_json,
    parse_timestamp,
    require_object,
)
from edge_agent.decode.identity import MAX_TRACKED_TAGS, SenderTracker, find_identity
from edge_agent.decode.json_keys import IDENTITY_KINDS, classify_key
from edge_agent.decode.json_rows import split_rows
from edge_agent.decode.json_tree import JsonTreeReader
from edge_agent.decode.read_status import may_report_failure

_GOOD = Quality.GOOD
# Messages up to this size cannot exceed the tag length or value count limits, so skip both checks.
_MAX_FAST_PATH_BYTES = MAX_TAG_LENGTH
_GOOD_WORDS = ("Good", "good", "GOOD")
_SEVERAL_VALUES = object()
_MAX_CACHED_FIELDS = 4096


class JsonDecoder(Decoder):
    """`{"ts": 1790000000.5, "op": 41.2}` on topic T gives the tag T/op. A list holds several."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._reader = JsonTreeReader(source, self._on_skip)
        self._senders = SenderTracker(self._on_skip, "set identity: [{keys}] on its source")
        self._sole_identities: dict[tuple[str, str], object] = {}  # by topic and key
        self._plain_keys: set[str] = set()  # known to be ordinary tag names
        settings = source.model_dump(exclude_defaults=True).keys()
        has_defaults = settings.isdisjoint(source.format_spec.optional_keys)
        self._max_fast_path_bytes = _MAX_FAST_PATH_BYTES if has_defaults else 0

    def decode(self, topic: str, payload: bytes, now_s: float, retained: bool) -> Sequence[Decoded]:
        if len(topic) + len(payload) > self._max_fast_path_bytes:
            return super().decode(topic, payload, now_s, retained)
        # The daemon's hot path: one flat object, with a number in "ts" or "timestamp".
        body = parse_json(payload)
        time_key = "ts"
        timestamp = body.get("ts") if type(body) is dict else None
        if timestamp is None and type(body) is dict and "ts" not in body:
            timestamp = body.get(time_key := "timestamp")
        if type(timestamp) is float or type(timestamp) is int:
            time_s = float(timestamp) if timestamp < MAX_EPOCH_S else parse_timestamp(timestamp)
            samples: list[Sample] = []
            for key, value in body.items():
                if key == time_key:
                    continue
                if type(value) is float:  # finite, since JSON has no other numbers
                    samples.append((f"{topic}/{key}", time_s, value, _GOOD))
                elif type(value) is int and key in self._plain_keys:
                    samples.append((f"{topic}/{key}", time_s, float(value), _GOOD))
                elif parsed := self._parse_plain_field(topic, key, value):
                    samples.append((f"{topic}/{key}", time_s, parsed[0], parsed[1]))
                elif key != "quality" or value not in _GOOD_WORDS:
                    break
            else:
                if samples:
                    return samples
        return self._decode_rows(topic, body, now_s, retained)

    def _parse_plain_field(
        self, topic: str, key: str, value: Any
    ) -> tuple[float | str, Quality] | None:
        """Return the value and quality of a field, or None if it affects other fields."""
        if isinstance(value, (dict, list)):
            return None
        if (kind := classify_key(key)) in IDENTITY_KINDS:
            if len(self._sole_identities) >= MAX_TRACKED_TAGS:
                self._sole_identities.clear()
            if self._sole_identities.setdefault((topic, key), value) != value:
                self._sole_identities[topic, key] = _SEVERAL_VALUES
                return None
        elif kind is None and len(self._plain_keys) < _MAX_CACHED_FIELDS:
            self._plain_keys.add(key)
        if type(value) is str and f"{topic}/{key}" in self._reader.hex_parser.unconfigured_tags:
            return None
        return _parse_scalar(key, value)

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Decoded]:
        if self._reader.catalog and topic == self.source.names_topic:
            self._reader.catalog.clear()  # the old names are invalid even if the new do not parse
            self._reader.catalog.update(parse_json(payload))
            return []
        return self._decode_rows(topic, parse_json(payload), now_s, retained)

    def _decode_rows(self, topic: str, body: Any, now_s: float, retained: bool) -> list[Decoded]:
        def decode_row(row: Any) -> Iterable[Decoded]:
            fields = require_object(row, "the message")
            identity = find_identity(fields)
            samples = self._reader.read_message(topic, fields, now_s, retained)
            if not identity:
                return samples
            return self._senders.reject_merged(
                list(islice(samples, MAX_VALUES + 1)), identity, now_s
            )

        return self._decode_entries(topic, split_rows(body, now_s), decode_row)


@lru_cache(maxsize=_MAX_CACHED_FIELDS, typed=True)
def _parse_scalar(key: str, value: Any) -> tuple[float | str, Quality] | None:
    if may_report_failure(key, value) or (type(value) is str and HEX_WORD.fullmatch(value)):
        return None
    return make_sample("unused", 0.0, value, _GOOD)[2:]
