"""Source configuration: the topics to subscribe to and the format of their payloads."""

import re
import string
from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from edge_agent.decode.formats import FORMAT_SPECS, Format, FormatSpec, list_formats_with_key
from edge_agent.settings.base import Name, Section

Dialect = Literal["boolean", "opcua", "opcda", "sparkplug", "ignition", "siemens", "zero"]
TimeUnit = Literal["s", "ms", "us", "ns"]
MAX_CHANNELS = 64


def _validate_topic_filter(topic: str) -> str:
    if topic.startswith("$share/"):
        raise ValueError(
            "a shared subscription distributes samples round-robin, which breaks windows"
        )
    if not re.fullmatch(r"((\+|[^/+#\x00]*)/)*(#|\+|[^/+#\x00]*)", topic):
        raise ValueError("+ must fill a whole level, and # must be the whole last level")
    return topic


def _list_placeholders(template: str) -> list[str]:
    """Return the placeholder names in `template`."""
    return [name for _, name, _, _ in string.Formatter().parse(template) if name is not None]


def _validate_tag_template(template: str) -> str:
    if not (names := _list_placeholders(template)) or not all(names):
        raise ValueError("write the placeholders in braces, like '{topic}/{name}'")
    return template


def _validate_chunk_template(template: str) -> str:
    names = sorted(_list_placeholders(template))
    if names not in (["capture", "index", "tag"], ["capture", "count", "index", "tag"]):
        raise ValueError("use {tag}, {capture}, {index} and optionally {count}, once each")
    return template


class PathsConfig(Section):
    """Paths into a JSON message: keys and list indices, joined by dots."""

    items: str | None = None
    value: str = "value"
    time: str | None = None
    quality: str | None = None
    samples: str = "samples"
    rate_hz: str = "rate_hz"
    interval_s: str | None = None
    rpm: str = "rpm"
    unit: str = "unit"


class BinaryConfig(Section):
    """The layout of a raw waveform. Channels are interleaved."""

    type: Literal["float32", "float64", "int16", "int32"] = "float32"
    byte_order: Literal["little", "big"] = "little"
    channels: int = Field(default=1, ge=1, le=MAX_CHANNELS)
    scale: PositiveFloat = 1.0
    header_bytes: int = Field(default=0, ge=0)
    samples: PositiveInt | None = None
    chunk_topic: Annotated[str, AfterValidator(_validate_chunk_template)] | None = None
    chunk_order: Literal["up", "down"] = "up"

    @model_validator(mode="after")
    def _check_capture_length(self) -> Self:
        if (
            self.chunk_topic
            and not self.samples
            and "count" not in _list_placeholders(self.chunk_topic)
        ):
            raise ValueError(
                "the capture length is unknown: set samples, or {count} in chunk_topic"
            )
        return self


class HexConfig(Section):
    """The JSON keys whose text is a big-endian hexadecimal integer."""

    keys: tuple[str, ...] = ()
    signed: bool = False


class SourceConfig(Section):
    topic: Annotated[
        str, Field(min_length=1, max_length=1024), AfterValidator(_validate_topic_filter)
    ]
    format: Format
    by_exception: bool | None = None
    quality: Dialect | None = None
    time_unit: TimeUnit | None = None
    tag: Annotated[str, AfterValidator(_validate_tag_template)] | None = None
    paths: PathsConfig = PathsConfig()
    identity: tuple[str, ...] = ()  # the paths whose values become levels of the tag
    names_topic: Annotated[str, Field(pattern=r"^[^+#\x00]{1,1024}$")] | None = None
    hex: HexConfig = HexConfig()
    include_topic: bool = False
    rate_hz: PositiveFloat | None = None
    binary: BinaryConfig = BinaryConfig()
    request_rebirth: bool = False
    stored_births: bool = False

    @model_validator(mode="after")
    def _check_format_keys(self) -> Self:
        spec = self.format_spec
        for key in self.model_dump(exclude_defaults=True):
            if (formats := list_formats_with_key(key)) and self.format not in formats:
                raise ValueError(f"{key} is only for the formats {', '.join(formats)}")
        for key in self.paths.model_dump(exclude_defaults=True):
            if key not in spec.path_keys:
                raise ValueError(f"this format's paths are {', '.join(spec.path_keys)}")
        if spec.requires_rate and not self.rate_hz:
            raise ValueError("raw samples carry no sample rate: add rate_hz")
        if self.paths.quality and not self.quality:
            raise ValueError("code 0 is good in some dialects and bad in others: add quality")
        spec.get_subscriptions(self)  # validates `topic`
        return self

    @property
    def format_spec(self) -> FormatSpec:
        return FORMAT_SPECS[self.format]

    @property
    def reports_by_exception(self) -> bool:
        """Whether the absence of a report can mean that a tag's value is unchanged."""
        return self.format_spec.by_exception if self.by_exception is None else self.by_exception

    @property
    def carries_waveforms(self) -> bool:
        """Whether every message is a vibration capture, or a chunk of one."""
        return self.format_spec.carries_waveforms

    @property
    def needs_births(self) -> bool:
        """Whether data may be undecodable until a birth message declares its tags."""
        return self.format_spec.needs_births

    @property
    def subscriptions(self) -> list[str]:
        """The topic filters to subscribe to."""
        return self.format_spec.get_subscriptions(self)

    @property
    def tag_filter(self) -> str | None:
        """An MQTT-style filter that all this source's tags match, or None if tags are arbitrary."""
        return self.format_spec.get_tag_filter(self)

    def narrow_subscriptions(self, tags: Collection[str]) -> list[str]:
        """Return the narrowest topic filters that deliver this source's subset of `tags`."""
        return self.format_spec.narrow_subscriptions(self, tags)

    def get_gateway_name(self, topic: str) -> str:
        """Return the publisher of `topic`, or `self.topic` if the topic does not identify it."""
        return self.format_spec.get_gateway_name(self, topic)

    def get_node_name(self, tag: str) -> str | None:
        """Return the group/node of `tag` if it belongs to one of this source's Sparkplug nodes."""
        return self.format_spec.get_node_name(self, tag)

    def is_birth_topic(self, topic: str) -> bool:
        """Whether `topic` carries birth messages, whose values may be of any age."""
        return self.format_spec.is_birth_topic(topic)


class SparkplugNodeConfig(Section):
    """Where the agent publishes its alarms as an edge node. `node` defaults to the agent's name."""

    group: Name
    node: Name | None = None
