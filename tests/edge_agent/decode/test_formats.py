"""Each directory in formats/ contains a source, input messages and the expected output."""

import json
import math
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.core.signals import Capture, GatewayChange, Quality
from edge_agent.decode import DecodeError, make_decoder
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.formats import Format
from tests.support.decoding import NOW_S

CASES = sorted((Path(__file__).parent / "formats").iterdir())
parametrize_cases = pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=6,
)


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def load_case_source(case):
    return SourceConfig(**yaml.safe_load((case / "source.yaml").read_text()))


def encode_case_payload(message):
    if "hex" in message:
        return bytes.fromhex(message["hex"])
    return (message["text"] if "text" in message else json.dumps(message["json"])).encode()


def serialize_item(item):
    if isinstance(item, GatewayChange):
        return asdict(item)
    if isinstance(item, Capture):
        return asdict(item) | {"samples": item.samples.tolist()}
    tag, time_s, value, quality = item
    value = None if quality is Quality.BAD else value
    return {"tag": tag, "time_s": time_s, "value": value, "quality": quality.name}


def assert_valid_output(decoder, topic, raw):
    with suppress(DecodeError):
        for item in decoder.decode(topic, raw, NOW_S, False):
            if isinstance(item, Capture):
                assert item.samples.dtype == np.float32
                assert np.isfinite(item.samples).all()
            elif isinstance(item, tuple):
                tag, time_s, value, quality = item
                assert (type(tag), type(time_s)) == (str, float)
                assert type(value) is str or math.isfinite(value) != (quality is Quality.BAD)


def test_every_format_has_a_case():
    assert {load_case_source(case).format for case in CASES} == set(get_args(Format))


@parametrize_cases
def test_decode_gives_the_expected_output(case):
    output = []
    decoder = make_decoder(
        load_case_source(case), lambda error: output.append({"dropped": error.reason})
    )
    for message in read_json_lines(case / "input.jsonl"):
        try:
            items = decoder.decode(
                message["topic"], encode_case_payload(message), NOW_S, "retained" in message
            )
        except DecodeError as error:
            output.append({"dropped": error.reason})
        else:
            output.extend(map(serialize_item, items))
    assert output == read_json_lines(case / "expected.jsonl")


@parametrize_cases
@given(data=st.data())
def test_decode_handles_corrupted_bytes(case, data):
    decoder = make_decoder(load_case_source(case))
    edits = data.draw(st.lists(st.tuples(st.integers(0, 500), st.binary(max_size=3)), max_size=3))
    for message in read_json_lines(case / "input.jsonl"):
        raw = corrupted = encode_case_payload(message)
        for position, patch in edits:
            index = position % (len(corrupted) + 1)
            corrupted = corrupted[:index] + patch + corrupted[index + 1 :]
        assert_valid_output(decoder, message["topic"], corrupted)
        assert_valid_output(decoder, message["topic"], raw)


def iter_mutations(node, replacement):
    yield replacement
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            for part in iter_mutations(node[key], replacement):
                changed = node.copy()
                changed[key] = part
                yield changed


@pytest.mark.parametrize(
    "case",
    [case for case in CASES if '"json"' in (case / "input.jsonl").read_text()],
    ids=lambda case: case.name,
)
@settings(max_examples=15)
@given(replacement=json_values)
def test_decode_handles_any_json_value_at_any_path(case, replacement):
    decoder = make_decoder(load_case_source(case))
    for message in read_json_lines(case / "input.jsonl"):
        for body in iter_mutations(message.get("json"), replacement):
            assert_valid_output(decoder, message["topic"], json.dumps(body).encode())
