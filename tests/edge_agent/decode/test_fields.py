import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.decode import DecodeError, base
from edge_agent.decode.fields import parse_timestamp
from edge_agent.decode.quality import is_good
from tests.support.decoding import RecordingDecoder

TIME_S = 1_790_000_000


@pytest.mark.parametrize(
    "timestamp",
    [
        TIME_S,
        TIME_S * 1e3,
        TIME_S * 10**6,
        TIME_S * 10**9,
        str(TIME_S),
        "2026-09-21T14:13:20Z",
        "2026-09-21 14:13:20",
    ],
)
def test_parse_timestamp_infers_the_unit(timestamp):
    assert parse_timestamp(timestamp) == TIME_S


def test_parse_timestamp_preserves_elapsed_and_out_of_range_times():
    assert [parse_timestamp(timestamp) for timestamp in (0, 2, -5, 9e10)] == [0, 2, -5, 9e10]
    assert parse_timestamp(1500, "ms") == 1.5


@pytest.mark.parametrize("timestamp", [True, "nan", "12:00", "", [1]])
def test_parse_timestamp_rejects_invalid_input(timestamp):
    with pytest.raises(DecodeError, match="time"):
        parse_timestamp(timestamp)


@pytest.mark.parametrize(
    ("dialect", "good", "bad"),
    [
        ("sparkplug", [192], [0, 500]),
        ("ignition", [0, 192, 200, 203], [1073742080, -2147483132, 500]),
        ("opcua", [0, 0x300000, "0x0"], [0x40000000, 0x80000000, -2147483648]),
        ("opcda", [192, 216, "192"], [0, 64, 24]),
        ("siemens", [2, 3], [0, 1]),
        ("boolean", [1], [0, 2]),
    ],
)
def test_quality_follows_the_dialect(dialect, good, bad):
    assert all(is_good(code, dialect) for code in [*good, True, None, "Good"])
    assert not any(is_good(code, dialect) for code in [*bad, False, "Uncertain", [], 0.5])


def test_json_quality_is_a_process_value_without_a_dialect():
    body = b'{"ts": 1, "pv": 7, "quality": 0, "q": "3.5"}'
    assert RecordingDecoder("json").decode_values("a", body) == {
        "a/pv": 7,
        "a/quality": 0,
        "a/q": 3.5,
    }
    assert RecordingDecoder("json", quality="opcda")("a", body)[0][3].name == "BAD"


@given(
    st.dictionaries(
        st.sampled_from(
            ["ts", "timestamp", "op", "pv", "time", "quality", "q", "status", "ok", "error", "id"]
        ),
        st.integers()
        | st.floats()
        | st.booleans()
        | st.none()
        | st.sampled_from(["bad", "Good", "1", "06E2"]),
    )
)
def test_json_fast_path_matches_the_general_path(body):
    def try_decode(raw):
        try:
            return repr(RecordingDecoder("json")("a", raw))
        except DecodeError as error:
            return error.reason

    raw = json.dumps(body).encode()
    assert try_decode(raw) == try_decode(raw + b" " * 600)


@pytest.mark.parametrize(
    ("format_name", "topic", "payload"),
    [
        ("json", "a", b" " * (base.MAX_TAG_PAYLOAD_BYTES + 1)),
        ("waveform", "a", b" " * (base.MAX_WAVEFORM_PAYLOAD_BYTES + 1)),
        ("opcua", "a", gzip.compress(b" " * (base.MAX_TAG_PAYLOAD_BYTES + 1))),
        ("json", "a" * 513, b'{"ts": 1, "pv": 1}'),
        ("kepware", "a", b'{"values": [' + b"0," * base.MAX_VALUES + b"0]}"),
        ("sparkplug", "spBv1.0/U1/NDATA/gw", b"\x12\x00" * 2_000_000),
        ("sparkplug", "spBv1.0/U1/NDATA/gw", b"\x12\x00" * (base.MAX_VALUES + 1)),
    ],
    ids=range(7),
)
def test_decode_rejects_input_over_its_limits(format_name, topic, payload):
    with pytest.raises(DecodeError) as raised:
        RecordingDecoder(format_name)(topic, payload)
    assert raised.value.reason == "too_large"


def test_json_skips_only_fields_over_the_depth_or_length_limit():
    decode = RecordingDecoder("json")
    deep = '{"a":' * 500 + "1" + "}" * 500
    assert decode.decode_values("t", f'{{"{"k" * 600}": 1, "deep": {deep}, "pv": 2}}'.encode()) == {
        "t/pv": 2
    }
    assert decode.skipped == ["too_large", "too_large"]


def test_protobuf_is_loaded_only_for_sparkplug():
    code = (
        "import sys; from edge_agent.decode import encode, format_detection, make_decoder;"
        "from edge_agent.decode.config import SourceConfig;"
        "[make_decoder(SourceConfig(topic='#', format=name)) for name in ('json', 'waveform')];"
        "assert 'google.protobuf' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
