import numpy as np
import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.encode import TagAddress, encode_waveform, find_tag_address
from tests.support.decoding import RecordingDecoder

SOURCES = [
    SourceConfig(topic=f"{name}/#", format=name)
    for name in ("json", "value", "waveform", "kepware")
]


@pytest.mark.parametrize(
    ("tag", "is_waveform", "expected"),
    [
        ("json/FIC1/pv", False, TagAddress("json/FIC1", "pv")),
        ("value/FIC1/pv", False, TagAddress("value/FIC1/pv", "")),
        ("waveform/P7", True, TagAddress("waveform/P7", "")),
    ],
)
def test_find_tag_address_returns_the_topic_and_key(tag, is_waveform, expected):
    assert find_tag_address(SOURCES, tag, is_waveform=is_waveform) == expected


@pytest.mark.parametrize(
    ("tag", "is_waveform"),
    [("kepware/pv", False), ("json/P7/wave", True), ("waveform/P7", False), ("other", False)],
)
def test_find_tag_address_rejects_other_formats(tag, is_waveform):
    with pytest.raises(PlantwatchError, match="leave out --broker"):
        find_tag_address(SOURCES, tag, is_waveform=is_waveform)


@pytest.mark.parametrize(("channel_count", "rpm", "unit"), [(1, None, None), (3, 1797.0, "g")])
def test_encode_waveform_round_trips(channel_count, rpm, unit):
    samples = np.random.default_rng(0).normal(size=(100, channel_count)).astype(np.float32)
    payload = encode_waveform(Capture("P7", 5.0, 12000.0, samples, rpm, unit))
    [capture] = RecordingDecoder("waveform")("P7", payload)
    assert (capture.time_s, capture.rate_hz, capture.rpm, capture.unit) == (5, 12000, rpm, unit)
    np.testing.assert_array_equal(capture.samples, samples)
