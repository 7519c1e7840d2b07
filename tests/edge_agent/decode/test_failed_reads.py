"""Sources with default settings give no wrong value: not of a failed read, nor another device's."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.core.signals import Capture, Quality
from edge_agent.decode import combine_decoders
from tests.support.decoding import NOW_S, RecordingDecoder
from tests.support.gateway_forms import build_messages

WAVEFORM = [0.5, -0.5] * 50


def decode_last(decoder, *bodies):
    """Decode `bodies` on the topic "t", and return the values of the last."""
    return [decoder.decode_values("t", json.dumps(body).encode()) for body in bodies][-1]


@pytest.mark.parametrize(
    "status",
    [
        {"success": False},
        {"valid": 0},
        {"error": "timeout"},
        {"error": {"code": 5, "message": "no response"}},
        {"errorCode": 3002},
        {"errors": ["pv"]},
        {"errors": ["could not read pv."]},
        {"status": "BadCommunicationError"},
        {"statusCode": 0x80310000},
        {"qc": 0},
        {"pvQuality": "uncertain"},
        {"meta": {"connected": False}},
    ],
    ids=str,
)
@pytest.mark.parametrize("format_name", ["json", "custom"])
def test_a_failed_read_is_bad(status, format_name):
    settings = {"tag": "{topic}/pv", "paths": {"value": "pv"}} if format_name == "custom" else {}
    values = decode_last(RecordingDecoder(format_name, **settings), {"ts": 1, "pv": 0.0} | status)
    assert math.isnan(values["t/pv"])


@pytest.mark.parametrize(
    "status",
    [
        {"success": True, "errors": {}, "error": None},
        {"error": -2},  # the control error
        {"error": "0.25"},
        {"error": "no error", "errorCode": 0},
        {"error": {"code": 0, "message": "read complete"}},
        {"errors": ["door open"]},
        {"status": "stopped", "code": 404},
        {"quality": 87, "q": False},
        {"quality": {"brightness": 88}},
    ],
    ids=str,
)
def test_process_values_under_status_keys_fail_no_read(status):
    assert decode_last(RecordingDecoder("json"), {"ts": 1, "pv": 7.0} | status)["t/pv"] == 7


@pytest.mark.parametrize(
    ("good", "failed"),
    [({"code": 200, "data": 5}, {"code": 503}), ({"v": 5, "q": 192}, {"v": 0, "q": 0})],
)
def test_an_entry_fails_under_the_tag_of_its_good_reads(good, failed):
    decoder = RecordingDecoder("json")
    [tag] = [tag for tag, value in decode_last(decoder, {"pv": good}).items() if value == 5]
    assert math.isnan(decode_last(decoder, {"pv": failed})[tag])


@pytest.mark.parametrize("form", ["error map", "error entries", "error list", "bare entries"])
def test_devices_that_share_a_tag_make_it_bad_and_are_counted(form):
    decoder = RecordingDecoder("json")
    batches = [decoder(*message) for message in build_messages(form, range(4))]
    assert {sample[3] for batch in batches[-2:] for sample in batch} == {Quality.BAD}
    assert set(decoder.skipped) == {"ambiguous"}


@given(st.integers(2, 40))
def test_any_number_of_alternating_devices_is_detected(device_count):
    bodies = [{"ts": 1, "device": f"d{index}", "pv": 1.0} for index in range(device_count)]
    assert math.isnan(decode_last(RecordingDecoder("json"), *bodies * 4)["t/pv"])


@pytest.mark.parametrize(
    "fields",
    [
        [{"device": name, "pv": 1.0} for name in "aaabbb"],  # replaced
        [{"id": f"m{index}", "pv": 1.0} for index in range(6)],
        [{"group": "b", "seq": 1, "op": 2.0}, {"group": "a", "seq": 2, "pv": 1.0}] * 3,
    ],
)
def test_tags_with_one_sender_at_a_time_keep_their_names(fields):
    decoder = RecordingDecoder("json")
    assert decode_last(decoder, *({"ts": 1} | body for body in fields))["t/pv"] == 1
    assert decoder.skipped == []


def test_hexadecimal_text_is_a_number_only_where_configured():
    bodies = [{"ts": 1, "data": text} for text in ("06E2", "0700", "FFFE")]
    default, signed = (
        RecordingDecoder("json"),
        RecordingDecoder("json", hex={"keys": ["data"], "signed": True}),
    )
    assert all(math.isnan(decode_last(default, body)["t/data"]) for body in bodies[:2])
    assert [decode_last(signed, body)["t/data"] for body in bodies] == [1762, 1792, -2]


def test_ids_follow_the_latest_metadata():
    decoder = RecordingDecoder("json", names_topic="m")
    body = {"mdHashVer": 2, "vals": [{"id": 1, "val": 5}]}
    assert "t/vals/PV/val" not in decode_last(decoder, body)
    decoder("m", b'{"hashVersion": 2, "tags": [{"id": 1, "name": "PV"}]}')
    assert decode_last(decoder, body)["t/vals/PV/val"] == 5
    decoder("m", b'{"hashVersion": 2, "tags": [{"id": 1, "name": "OP"}]}')
    assert decode_last(decoder, body)["t/vals/OP/val"] == 5
    assert decode_last(decoder, [body | {"mdHashVer": 3}] * 2) == {}
    assert set(decoder.skipped) == {"unknown_alias"}


def test_a_field_keeps_its_name_without_the_writer_until_two_writers_have_it():
    decoder = RecordingDecoder("opcua")
    first, second = ({"DataSetWriterName": name, "Payload": {"PV": 1}} for name in "AB")
    assert decode_last(decoder, first) == {"t/A/PV": 1, "t/PV": 1}
    assert math.isnan(decode_last(decoder, second)["t/PV"])
    assert decode_last(decoder, first) == {"t/A/PV": 1}


@pytest.mark.parametrize(
    ("format_name", "body"),
    [
        ("opcua", {"Payload": {"wave": {"Value": {"Type": 10, "Body": WAVEFORM}}}}),
        ("kepware", {"values": [{"id": "wave", "v": WAVEFORM, "q": True}]}),
        ("kepware", {"values": [{"id": "wave", "v": str(WAVEFORM), "q": True}]}),
    ],
)
def test_an_array_is_a_waveform_if_its_rate_is_known(format_name, body):
    [capture] = RecordingDecoder(format_name, rate_hz=12000)("t", json.dumps(body).encode())
    assert isinstance(capture, Capture)
    assert (capture.rate_hz, capture.samples[:, 0].tolist()) == (12000, WAVEFORM)


def test_sources_on_one_topic_all_give_tags():
    decoders = [
        RecordingDecoder("custom", tag=f"{{node}}/{role}", paths={"value": role}).decoder
        for role in ("pv", "op")
    ]
    errors = []
    decode = combine_decoders([RecordingDecoder("kepware").decoder, *decoders], errors.append)
    samples = decode("t", b'{"node": "A", "pv": 1, "op": 2}', NOW_S, False)
    assert [(sample[0], sample[2]) for sample in samples] == [("A/pv", 1), ("A/op", 2)]
    assert [error.reason for error in errors] == ["malformed"]


def test_code_0_is_bad_from_the_start_if_another_tag_of_the_gateway_has_192():
    body = {"op": {"value": 5, "quality": 192}, "pv": {"value": 0, "quality": 0}}
    assert math.isnan(
        RecordingDecoder("json").decode_values("gw/1", json.dumps(body).encode())["gw/1/pv/value"]
    )
