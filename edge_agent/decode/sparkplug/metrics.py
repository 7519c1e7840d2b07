"""Converts the metrics of one Sparkplug message to samples and captures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from edge_agent.core.signals import Quality
from edge_agent.decode.base import (
    MAX_NESTING,
    Decoded,
    DecodeError,
    OnSkip,
    check_value_count,
    validate_tag,
)
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.fields import make_sample
from edge_agent.decode.quality import is_good
from edge_agent.decode.sparkplug.births import Birth, MetricDefinition
from edge_agent.decode.sparkplug.values import ARRAY_TYPES, read_array, read_properties, read_scalar
from edge_agent.decode.waveform import make_capture

_GOOD = Quality.GOOD


@dataclass(slots=True)
class MetricReader:
    source: SourceConfig
    on_skip: OnSkip
    birth: Birth
    use_aliases: bool
    decoded: list[Decoded] = field(default_factory=list)
    needs_birth: bool = False
    _metric_count: int = 0

    def read_metrics(
        self,
        parent_tag: str,
        metrics: Sequence[Any],
        time_s: float,
        quality: Quality,
        depth: int = 1,
    ) -> None:
        """Append `metrics` to `decoded`. `time_s` and `quality` are the inherited defaults."""
        self._metric_count += len(metrics)
        check_value_count(self._metric_count)
        if depth > MAX_NESTING:
            raise DecodeError("too_large", f"templates are nested over {MAX_NESTING} levels")
        for metric in metrics:
            try:
                definition = self.birth.resolve_metric(parent_tag, metric, self.use_aliases)
                if quality is not _GOOD or not self._try_read_float(definition, metric, time_s):
                    self._read_metric(definition, metric, time_s, quality, depth)
            except DecodeError as error:
                check_value_count(self._metric_count)
                self.needs_birth |= error.reason in ("no_birth", "unknown_alias")
                self.on_skip(error)

    def _try_read_float(self, definition: MetricDefinition, metric: Any, time_s: float) -> bool:
        """Fast path for a defined, unflagged, finite float. Return whether it applied."""
        # An unset field reads as zero, so an actual zero also takes the slow path.
        value = metric.float_value or metric.double_value
        if not (value and definition.datatype and math.isfinite(value)):
            return False
        if metric.is_null or metric.is_historical or metric.HasField("properties"):
            return False
        if metric.HasField("timestamp"):
            time_s = metric.timestamp / 1000
        definition.record_value(value)
        self.decoded.append((definition.tag, time_s, value, _GOOD))
        return True

    def _read_metric(
        self, definition: MetricDefinition, metric: Any, time_s: float, quality: Quality, depth: int
    ) -> None:
        if metric.HasField("timestamp"):
            time_s = metric.timestamp / 1000
            if quality is Quality.UNDATED:
                quality = Quality.GOOD
        metric_properties = read_properties(metric) if metric.HasField("properties") else {}
        has_good_quality = not metric.is_null and (
            not metric_properties
            or is_good(metric_properties.get("quality"), self.source.quality or "sparkplug")
        )
        if metric.is_historical or quality is Quality.HISTORICAL:
            if not has_good_quality:
                return  # a bad historical value does not invalidate the current one
            quality = Quality.HISTORICAL
        elif not has_good_quality:
            quality = Quality.BAD
        datatype = metric.datatype or definition.datatype
        if quality is Quality.BAD:
            self._add_bad_samples(definition, time_s)
        elif (value := read_scalar(metric, datatype)) is not None:
            self._add_sample(definition, time_s, value, quality)
        elif metric.HasField("template_value"):
            if not metric.template_value.is_definition:
                members = metric.template_value.metrics
                self.read_metrics(validate_tag(definition.tag), members, time_s, quality, depth + 1)
        elif datatype in ARRAY_TYPES:
            self._add_capture(
                definition, metric.bytes_value, datatype, time_s, quality, metric_properties
            )
        elif not datatype and metric.WhichOneof("value"):
            raise DecodeError(
                "no_birth", f"no birth has declared the type of {definition.tag[:200]}"
            )

    def _add_sample(
        self, definition: MetricDefinition, time_s: float, raw: float | str, quality: Quality
    ) -> None:
        decoded_sample = make_sample(definition.tag, time_s, raw, quality)
        if decoded_sample[3] is Quality.GOOD and type(raw) is float:
            definition.record_value(raw)
        if quality is not Quality.HISTORICAL or decoded_sample[3] is quality:
            self.decoded.append(decoded_sample)

    def _add_bad_samples(self, definition: MetricDefinition, time_s: float) -> None:
        self._metric_count += len(definition.members)
        check_value_count(self._metric_count)
        for member in definition.members:
            self._add_bad_samples(member, time_s)
        if not definition.members:
            self.decoded.append((validate_tag(definition.tag), time_s, math.nan, Quality.BAD))

    def _add_capture(
        self,
        definition: MetricDefinition,
        packed: bytes,
        datatype: int,
        time_s: float,
        quality: Quality,
        metric_properties: dict[str, Any],
    ) -> None:
        tag = validate_tag(definition.tag)
        if not packed:
            return
        if quality is not Quality.GOOD:
            raise DecodeError("stale", f"{tag} is not a current capture")
        # The speed in a birth applies only to that capture; only the rate and unit are inherited.
        merged_properties = (definition.properties or {}) | metric_properties
        rate_hz = merged_properties.get("rate_hz", self.source.rate_hz)
        samples = read_array(tag, packed, datatype)
        self.decoded.append(
            make_capture(
                tag,
                time_s,
                rate_hz,
                samples,
                metric_properties.get("rpm"),
                merged_properties.get("unit"),
            )
        )
