"""Encodes recordings in the formats that replay publishes: json, value and waveform."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import orjson

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture
from edge_agent.core.topic_tree import TopicTree
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.formats import Format


class TagAddress(NamedTuple):
    """Where a tag is published. `key` is its JSON key, or empty if the tag is the topic."""

    topic: str
    key: str


def find_tag_address(sources: Iterable[SourceConfig], tag: str, *, is_waveform: bool) -> TagAddress:
    """Return the address that `sources` decode as `tag`.

    Raise PlantwatchError if the tag's source has a format that cannot be encoded.
    """
    formats = TopicTree[Format]()
    for source in sources:
        formats.add(source.topic, source.format)
    topic, _, key = tag.rpartition("/")
    if not is_waveform and formats.match(topic) == "json":
        return TagAddress(topic, key)
    if formats.match(tag) == ("waveform" if is_waveform else "value"):
        return TagAddress(tag, "")
    raise PlantwatchError(
        f"{tag} does not come from a json, value or waveform source, and replay publishes no "
        "other format: leave out --broker to replay in this process"
    )


def encode_waveform(capture: Capture) -> bytes:
    """Encode `capture` as a payload of the `waveform` format with its default paths."""
    samples = capture.samples[:, 0] if capture.samples.shape[1] == 1 else capture.samples
    fields = {
        "ts": capture.time_s,
        "rate_hz": capture.rate_hz,
        "rpm": capture.rpm,
        "unit": capture.unit,
        "samples": np.ascontiguousarray(samples),
    }
    body = {key: value for key, value in fields.items() if value is not None}
    return orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
