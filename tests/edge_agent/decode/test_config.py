from typing import get_args

import pytest
from pydantic import ValidationError

from edge_agent.decode.config import SourceConfig
from edge_agent.decode.formats import FORMAT_SPECS, Format


@pytest.mark.parametrize(
    ("topic", "subscription"),
    [
        ("spBv1.0/#", "spBv1.0/+/+/+/#"),
        ("spBv1.0/U1/#", "spBv1.0/U1/+/+/#"),
        ("spBv1.0/U1/DDATA/gw/FIC101", "spBv1.0/U1/+/gw/#"),
    ],
)
def test_sparkplug_subscriptions_cover_entire_nodes(topic, subscription):
    assert SourceConfig(topic=topic, format="sparkplug").subscriptions == [subscription]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"topic": "a/#/b"}, "whole last level"),
        ({"topic": "$share/g/a"}, "breaks windows"),
        ({"request_rebirth": True}, "only for the formats sparkplug"),
        ({"format": "sparkplug"}, "spBv1.0/GROUP/#"),
        ({"format": "binary"}, "add rate_hz"),
        ({"format": "binary", "binary": {"chunk_topic": "{tag}/{index}"}}, "{capture}"),
        ({"format": "binary", "binary": {"chunk_topic": "{tag}/{capture}/{index}"}}, "samples"),
        ({"format": "custom", "paths": {"quality": "q"}}, "add quality"),
        ({"format": "custom", "paths": {"samples": "x"}}, "paths are items"),
        ({"format": "custom", "tag": "name"}, "in braces"),
    ],
)
def test_invalid_settings_are_rejected(settings, message):
    with pytest.raises(ValidationError, match=message):
        SourceConfig(**{"topic": "a/#", "format": "json"} | settings)


def test_every_format_has_a_spec():
    assert tuple(FORMAT_SPECS) == get_args(Format)


def test_only_waveform_and_binary_sources_carry_waveforms():
    assert SourceConfig(topic="a", format="waveform").carries_waveforms
    assert SourceConfig(topic="a", format="binary", rate_hz=100).carries_waveforms
    assert not SourceConfig(topic="spBv1.0/#", format="sparkplug").carries_waveforms


@pytest.mark.parametrize(
    ("format_name", "topic_filter", "topic", "expected"),
    [
        ("json", "a/#", "a/b", "a/#"),
        ("kepware", "a/#", "a/b", "a/b"),
        ("opcua", "a/#", "a/b", "a/b"),
        ("sparkplug", "spBv1.0/#", "spBv1.0/U1/DDATA/gw/FIC101", "U1/gw"),
        ("sparkplug", "spBv1.0/#", "spBv1.0/U1/NCMD/gw", "spBv1.0/#"),
    ],
)
def test_get_gateway_name_identifies_the_publisher(format_name, topic_filter, topic, expected):
    assert SourceConfig(topic=topic_filter, format=format_name).get_gateway_name(topic) == expected


def test_a_stored_birth_belongs_to_its_node():
    source = SourceConfig(topic="spBv1.0/#", format="sparkplug", stored_births=True)
    assert source.get_gateway_name("$sparkplug/certificates/spBv1.0/U1/NBIRTH/gw") == "U1/gw"
