"""Decodes the output of Telegraf's JSON serializer: single metrics or batches."""

import math
from typing import Any

from edge_agent.core.signals import Capture, Sample
from edge_agent.decode.base import (
    Decoded,
    DecodeError,
    Decoder,
    OnSkip,
    check_value_count,
    validate_tag,
)
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import (
    TagTemplate,
    ensure_list,
    make_sample,
    parse_json,
    require_object,
    resolve_timestamp,
)
from edge_agent.decode.identity import MAX_TRACKED_TAGS, SenderTracker
from edge_agent.decode.quality import is_good

# The OPC UA input adds these labels or fields. They are metadata, not part of the tag name.
_METADATA_KEYS = ("Quality", "DataType")


class TelegrafDecoder(Decoder):
    """A tag is the metric's name, its label values in the order of their keys, and the field."""

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._prefix_template = TagTemplate(source.tag) if source.tag else None
        self._senders = SenderTracker(self._on_skip, "put {keys} in the tag of its source")
        self._field_names: dict[tuple[str, str], set[str]] = {}  # by prefix and node id

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Decoded]:
        body = parse_json(payload)

        def decode_metric(entry: Any) -> list[Sample | Capture]:
            metric = require_object(entry, "a metric")
            fields = require_object(metric.get("fields"), "a metric's fields")
            labels = require_object(metric.get("tags") or {}, "a metric's tags")
            check_value_count(len(fields))
            time_s, quality = resolve_timestamp(
                metric.get("timestamp"), self.source.time_unit, now_s, retained
            )
            code = fields.pop("Quality", labels.get("Quality"))
            has_good_quality = is_good(code, self.source.quality or "opcua")
            fields.pop("DataType", None)
            prefix = (
                self._prefix_template.render_tag(topic, metric)
                if self._prefix_template
                else _build_default_prefix(metric, labels)
            )
            node_id = str(labels.get("id", ""))
            if code is not None:
                fields = self._restore_fields((prefix, node_id), fields, has_good_quality)
            samples = []
            for key, raw in fields.items():
                try:
                    tag = f"{prefix}/{key}"
                    samples.append(make_sample(tag, time_s, raw, quality, has_good_quality))
                except DecodeError as error:
                    self._on_skip(error)
            identity = (("tags.id", node_id),) if is_node_id(node_id) else ()
            return self._senders.reject_merged(samples, identity, now_s)

        return self._decode_entries(
            topic,
            ensure_list(body.get("metrics", body) if type(body) is dict else body),
            decode_metric,
        )

    def _restore_fields(
        self, series: tuple[str, str], fields: dict[str, Any], has_good_quality: bool
    ) -> dict[str, Any]:
        """Return `fields`, or the series' earlier ones if a failed read left only its quality."""
        if not fields and not has_good_quality:
            return dict.fromkeys(sorted(self._field_names.get(series, ())), math.nan)
        if len(self._field_names) >= MAX_TRACKED_TAGS:
            self._field_names.clear()
        # Without node ids, a series may hold several nodes, and it is unknown which one failed.
        if self._field_names.setdefault(series, set(fields)) != fields.keys():
            self._field_names[series] = set(fields) if series[1] else set()
        return fields


def is_node_id(label: object) -> bool:
    return str(label).startswith(("ns=", "nsu="))


def _build_default_prefix(metric: dict[str, Any], labels: dict[str, Any]) -> str:
    # Exclude an OPC UA node id: the field is already named, and the id would give each of a
    # loop's signals a different prefix.
    excluded_keys = (*_METADATA_KEYS, "id") if is_node_id(labels.get("id")) else _METADATA_KEYS
    values = [labels[key] for key in sorted(labels) if key not in excluded_keys]
    return validate_tag("/".join([validate_tag(metric.get("name")), *map(_format_label, values)]))


def _format_label(value: object) -> str:
    if isinstance(value, dict | list):
        raise DecodeError("malformed", "a metric's tags must be text")
    return str(value)
