import gzip
import zlib

import numpy as np
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.core.signals import GatewayChange, Quality
from edge_agent.decode import DecodeError
from edge_agent.decode.sparkplug import decoder
from tests.support import sparkplug_wire as wire
from tests.support.decoding import NOW_S, RecordingDecoder
from tests.support.sparkplug_wire import encode_metric, encode_payload
from tests.support.tahu import Tahu

OP, PV = "U1/gw/FIC101/OP", "U1/gw/FIC101/PV"
EXPECTED_VALUES = {OP: 40, PV: 7}


class NodeSimulator:
    """Encodes a node's messages. To simulate a loss, encode a message and do not decode it."""

    def __init__(self):
        self.seq, self.ms, self.aliases = 0, 1000, (1, 2)

    def encode_message(self, verb, *metrics, device="/FIC101"):
        self.seq, self.ms = self.seq + 1, self.ms + 1000
        topic = f"spBv1.0/U1/{verb}/gw{device if verb[0] == 'D' else ''}"
        return topic, encode_payload(*metrics, seq=(self.seq - 1) % 256, ms=self.ms)

    def encode_births(self, *, swap=False, bd_seq=0):
        self.seq = 0
        node = self.encode_message("NBIRTH", encode_metric("bdSeq", bd_seq, kind=wire.INT64))
        return [node, self.encode_device_birth(swap=swap)]

    def encode_device_birth(self, *, swap=False):
        op, pv = self.aliases = self.aliases[:: -1 if swap else 1]
        return self.encode_message(
            "DBIRTH",
            encode_metric("OP", 40.0, alias=op, kind=wire.FLOAT),
            encode_metric("PV", 7.0, alias=pv, kind=wire.FLOAT),
        )

    def encode_data(self, op=40.0, pv=7.0):
        aliased = zip((op, pv), self.aliases, strict=True)
        return self.encode_message(
            "DDATA", *(encode_metric(None, value, alias=alias) for value, alias in aliased)
        )


def encode_death(bd_seq):
    return "spBv1.0/U1/NDEATH/gw", encode_payload(encode_metric("bdSeq", bd_seq, kind=wire.INT64))


def start_session(message_count=30, **settings):
    node, decode = NodeSimulator(), RecordingDecoder("sparkplug", **settings)
    for message in node.encode_births() + [node.encode_data() for _ in range(message_count)]:
        decode(*message)
    return node, decode


def declare_metrics(*metrics, **settings):
    """Decode a birth with `metrics`, and return a function that decodes that device's data."""
    node, decode = NodeSimulator(), RecordingDecoder("sparkplug", **settings)
    decode(*node.encode_births()[0])
    decode(*node.encode_message("DBIRTH", *metrics))
    return lambda *data: decode(*node.encode_message("DDATA", *data))


@pytest.mark.parametrize(
    ("kind", "encoded", "wide", "expected"),
    [
        (wire.INT8, 244, False, -12),
        (wire.INT16, 65524, False, -12),
        (wire.INT16, 4294967284, False, -12),
        (wire.INT32, 4294967284, False, -12),
        (wire.INT32, 2**31 - 1, False, 2**31 - 1),
        (wire.INT64, 2**64 - 12, True, -12),
        (wire.UINT32, 4294967284, False, 4294967284),
        (wire.UINT32, 4294967284, True, 4294967284),
    ],
)
def test_integer_signedness_comes_from_the_birth(kind, encoded, wide, expected):
    decode_data = declare_metrics(encode_metric("PV", 0, alias=1, kind=kind))
    assert decode_data(encode_metric(None, encoded, alias=1, wide=wide))[0][2] == expected


def test_without_a_birth_only_named_values_of_known_sign_are_read():
    decode = RecordingDecoder("sparkplug")
    metrics = encode_metric("PV", 7.0), encode_metric(None, 40.0, alias=1), encode_metric("SP", -12)
    assert decode.decode_values(*NodeSimulator().encode_message("DDATA", *metrics)) == {PV: 7}
    assert decode.skipped == ["no_birth", "no_birth"]


def test_a_late_subscriber_waits_for_a_birth_and_applies_swapped_aliases():
    node, decode = NodeSimulator(), RecordingDecoder("sparkplug")
    node.encode_births()
    assert decode.decode_values(*node.encode_data()) == {}
    for _ in range(2):
        for message in node.encode_births(swap=True):
            decode(*message)
        assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES


def test_a_duplicate_alias_is_not_resolved():
    decode_data = declare_metrics(
        encode_metric("OP", 1.0, alias=1), encode_metric("PV", 2.0, alias=1)
    )
    assert decode_data(encode_metric(None, 3.0, alias=1)) == []


def test_a_name_and_alias_mismatch_invalidates_the_aliases():
    node, decode = start_session()
    assert decode.decode_values(
        *node.encode_message("DDATA", encode_metric("PV", 7.0, alias=1))
    ) == {PV: 7}
    assert decode.decode_values(*node.encode_data()) == {}


@pytest.mark.parametrize("initial_count", [0, 30, 253, 254, 255])
@pytest.mark.parametrize("lost_count", [1, 16])
def test_a_short_gap_preserves_the_aliases(initial_count, lost_count):
    node, decode = start_session(initial_count)
    for _ in range(lost_count):
        node.encode_data()
    assert decode.decode_values(*node.encode_data(55.0, 9.0)) == {OP: 55, PV: 9}
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES
    assert decode.skipped == ["sequence_gap"]


@pytest.mark.parametrize(
    "get_seq",
    [lambda n: None, lambda n: 0, lambda n: n, lambda n: n % 256 or None],
    ids=["absent", "constant", "unwrapped", "zero omitted"],
)
def test_a_nonconforming_sequence_is_not_a_gap(get_seq):
    decode = RecordingDecoder("sparkplug")
    decode(
        "spBv1.0/U1/NBIRTH/gw", encode_payload(encode_metric("PV", 1.0, alias=1), seq=get_seq(0))
    )
    for n in range(1, 300):
        assert decode(
            "spBv1.0/U1/NDATA/gw", encode_payload(encode_metric(None, 2.0, alias=1), seq=get_seq(n))
        )
    assert decode.skipped == []


def test_late_duplicate_and_outlier_messages_preserve_the_aliases():
    node, decode = start_session()
    first, second = node.encode_data(), node.encode_data()
    assert [decode.decode_values(*message) for message in (second, first, first)] == [
        EXPECTED_VALUES,
        EXPECTED_VALUES,
        {},
    ]
    assert (
        decode.decode_values(first[0], encode_payload(encode_metric(None, 7.0, alias=1), seq=200))
        == {}
    )
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES


@pytest.mark.parametrize("initial_count", [0, 1, 2, 30, 250])
def test_aliased_values_are_dropped_from_a_lost_birth_until_the_next(initial_count):
    node, decode = start_session(initial_count + 1)
    node.encode_births(swap=True)
    assert [decode.decode_values(*node.encode_data()) for _ in range(300)] == [{}] * 300
    for message in node.encode_births():
        decode(*message)
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES


def test_a_lost_device_birth_is_detected_from_swapped_values():
    node, decode = start_session()
    node.encode_device_birth(swap=True)
    assert [decode.decode_values(*node.encode_data(40.5, 7.25)) for _ in range(3)] == [{}] * 3


def test_a_device_birth_is_valid_after_a_lost_node_birth():
    node, decode = start_session()
    decode(*node.encode_births(swap=True)[1])
    assert [decode.decode_values(*node.encode_data()) for _ in range(3)] == [EXPECTED_VALUES] * 3


@pytest.mark.parametrize("birth_index", [0, 1])
def test_an_undecodable_birth_invalidates_the_aliases(birth_index):
    node, decode = start_session(0)
    with pytest.raises(DecodeError):
        decode(node.encode_births(swap=True)[birth_index][0], b"\xff")
    assert decode.decode_values(*node.encode_data()) == {}


def test_a_reconnect_invalidates_the_aliases_even_if_the_sequence_matches():
    node, decode = start_session(2)
    decode.decoder.reset()
    node.encode_births(swap=True), node.encode_data(), node.encode_data()
    assert decode.decode_values(*node.encode_data()) == {}


def test_data_dropped_under_overload_preserves_the_aliases():
    node, decode = start_session()
    for _ in range(100):
        node.encode_data()
    decode.decoder.reset(births_missed=False)
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES


def assert_values_keep_their_tags(events):
    """Replay (event, loss mask) pairs. The mask's two bits drop the even and the odd messages."""
    node, decode = start_session(1)
    received_seq, lost_birth = node.seq, False
    for event, losses in events:
        if event == "rebirth":
            messages = node.encode_births(swap=True)
        elif event == "device":
            messages = [node.encode_device_birth(swap=True)]
        else:
            messages = [node.encode_data() for _ in range(2 if event == "data" else 40)]
        first_seq = node.seq - len(messages)
        for index, message in enumerate(messages):
            if losses >> index % 2 & 1:
                lost_birth |= "BIRTH" in message[0]
                continue
            if (
                lost_birth
                and (first_seq + index - received_seq) % 256 == 0
                and "DATA" in message[0]
            ):
                return  # the sequence matches by chance, so the loss is undetectable
            received_seq, lost_birth = first_seq + index + 1, False
            values = decode.decode_values(*message)
            assert (values.get(OP, 40), values.get(PV, 7)) == (40, 7)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(["data", "burst", "rebirth", "device"]), st.integers(0, 3)))
)
def test_a_detectable_loss_never_assigns_a_value_to_the_wrong_tag(events):
    assert_values_keep_their_tags(events)


@pytest.mark.parametrize(
    "events",
    [
        [("rebirth", 1), ("device", 1), ("data", 0)],
        [("data", 0), ("rebirth", 3), ("burst", 1)],
        [("rebirth", 1), ("rebirth", 3), ("device", 0), ("rebirth", 3), ("data", 2)],
    ],
)
def test_a_lost_birth_is_detected_from_a_single_outlier(events):
    assert_values_keep_their_tags(events)


def test_a_death_counts_only_with_the_current_bd_seq():
    node, decode = start_session()
    for message in node.encode_births(bd_seq=1):
        decode(*message)
    assert decode(*encode_death(0)) == []
    assert decode(*encode_death(1), retained=True) == []
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES
    assert decode(*encode_death(1)) == [GatewayChange("U1/gw", "U1/gw/", False)]
    assert decode(*node.encode_data()) == [GatewayChange("U1/gw", "U1/gw/", True)]


@pytest.mark.parametrize("prefix", ["", "$sparkplug/certificates/"])
def test_stored_births_resolve_aliases_for_a_late_subscriber(prefix):
    node, decode = NodeSimulator(), RecordingDecoder("sparkplug", stored_births=True)
    for topic, raw in reversed(node.encode_births()):
        decode(prefix + topic, raw, retained=True)
    stale, *_ = (node.encode_data() for _ in range(100))
    assert decode.decode_values(*stale, retained=True) == {}
    assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES


def test_bad_null_and_historical_metrics_set_the_quality():
    decode_data = declare_metrics(encode_metric("PV", 0.0, alias=1, kind=wire.FLOAT))
    flags = [{"Quality": 192}, {"Quality": 0}, {"null": True}, {"historical": True, "ms": 5}]
    samples = decode_data(*(encode_metric(None, 1.0, alias=1, **options) for options in flags))
    assert [item[3].name for item in samples] == ["GOOD", "BAD", "BAD", "HISTORICAL"]
    assert samples[-1][1] == 0.005
    assert decode_data(encode_metric(None, float("inf"), alias=1))[0][3] is Quality.BAD
    assert decode_data(encode_metric(None, alias=1, null=True, historical=True)) == []


def test_ignition_quality_is_a_dialect():
    decode_data = declare_metrics(quality="ignition")
    samples = decode_data(
        *(encode_metric("PV", 1.0, Quality=code) for code in (0, 200, -2147483132))
    )
    assert [item[3].name for item in samples] == ["GOOD", "GOOD", "BAD"]


def test_templates_become_paths():
    members = [
        encode_metric("PV", 0, kind=wire.INT16),
        encode_metric("Tuning", [encode_metric("Gain", 1.0, alias=5)]),
    ]
    decode_data = declare_metrics(
        encode_metric("A", members, alias=1), encode_metric("B", members, alias=2)
    )
    update = [
        encode_metric("PV", -12),
        encode_metric("Tuning", [encode_metric(None, 2.0, alias=5)]),
    ]
    assert decode_data(encode_metric(None, update, alias=2, ms=9000)) == [
        ("U1/gw/FIC101/B/PV", 9, -12, Quality.GOOD),
        ("U1/gw/FIC101/B/Tuning/Gain", 9, 2, Quality.GOOD),
    ]
    assert [item[3] for item in decode_data(encode_metric(None, alias=1, null=True))] == [
        Quality.BAD
    ] * 2
    assert decode_data(encode_metric("Type", members, definition=True)) == []


def test_a_template_over_the_depth_limit_is_skipped():
    deep = encode_metric("x", 1.0)
    for _ in range(30):
        deep = encode_metric("x", [deep])
    assert [item[0] for item in declare_metrics(deep)(deep, encode_metric("PV", 7.0))] == [PV]


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [(wire.INT16_ARRAY, "<i2"), (wire.FLOAT_ARRAY, "<f4"), (wire.DOUBLE_ARRAY, "<f8")],
)
def test_an_array_is_decoded_as_a_capture(kind, dtype):
    decode_data = declare_metrics(encode_metric("Wave", b"", alias=1, kind=kind), rate_hz=12000)
    samples = np.arange(-50, 50).astype(dtype)
    [capture] = decode_data(encode_metric(None, samples.tobytes(), alias=1))
    assert (capture.rate_hz, capture.samples[:, 0].tolist()) == (12000, samples.tolist())
    assert decode_data(encode_metric(None, samples.tobytes()[:-1], alias=1)) == []


def test_a_big_endian_float_array_is_implausible():
    decode = RecordingDecoder("sparkplug", rate_hz=12000)
    swapped = encode_metric("Wave", np.array([1.0, -2.0], ">f4").tobytes(), kind=wire.FLOAT_ARRAY)
    assert decode(*NodeSimulator().encode_message("DDATA", swapped)) == []
    assert decode.skipped == ["implausible"]


@pytest.mark.parametrize("compress", [gzip.compress, zlib.compress])
def test_a_compressed_payload_is_read(compress):
    node, decode = start_session()
    topic, raw = node.encode_data()
    wrapped = wire.encode_field(4, "SPBV1.0_COMPRESSED") + wire.encode_field(5, compress(raw))
    assert decode.decode_values(topic, wrapped) == EXPECTED_VALUES


def test_commands_and_host_states_are_not_data():
    decode = RecordingDecoder("sparkplug")
    assert decode("spBv1.0/U1/DCMD/gw/FIC101", encode_payload(encode_metric("OP", 99.0))) == []
    assert decode("spBv1.0/STATE/scada", b'{"online": true}') == []


def test_rebirth_requests_are_opt_in_and_back_off():
    passive, requesting = (
        RecordingDecoder("sparkplug"),
        RecordingDecoder("sparkplug", request_rebirth=True),
    )
    for decode in (passive, requesting):
        decode(*NodeSimulator().encode_data())
    assert passive.decoder.get_rebirth_requests(NOW_S) == []
    assert [t for t in range(1000) if requesting.decoder.get_rebirth_requests(NOW_S + t)] == [
        0,
        60,
        180,
        420,
        900,
    ]
    for message in NodeSimulator().encode_births():
        requesting(*message)
    assert requesting.decoder.get_rebirth_requests(NOW_S + 10_000) == []


def test_a_gap_triggers_a_rebirth_request_after_the_reorder_timeout():
    node, decode = start_session(request_rebirth=True)
    late = node.encode_data()
    decode(*node.encode_data())
    assert decode.decoder.get_rebirth_requests(NOW_S + 1) == []
    decode(*late)
    assert decode.decoder.get_rebirth_requests(NOW_S + 3) == []
    node.encode_data()
    decode(*node.encode_data())
    assert [topic for topic, _ in decode.decoder.get_rebirth_requests(NOW_S + 3)] == [
        "spBv1.0/U1/NCMD/gw"
    ]


def test_state_is_bounded(monkeypatch):
    monkeypatch.setattr(decoder, "MAX_NODES", 3)
    monkeypatch.setattr(decoder, "MAX_DEFINITIONS", 20)
    node, decode = start_session()
    for other in range(50):
        decode(f"spBv1.0/U1/NBIRTH/{other}", encode_payload(encode_metric("x", 1.0), seq=0))
        assert decode.decode_values(*node.encode_data()) == EXPECTED_VALUES
    with pytest.raises(DecodeError, match="over 20 metrics"):
        decode(
            "spBv1.0/U1/NBIRTH/big",
            encode_payload(*(encode_metric(str(i), 1.0) for i in range(20))),
        )


def test_decoder_interoperates_with_tahu(program):
    tahu = Tahu(program)
    values = {"Int8": -12, "Int16": -300, "Int32": -12, "Int64": -(2**40), "UInt16": 65535}
    values |= {"UInt32": 4e9, "Float": 41.5, "Double": 0.1, "Boolean": True, "String": "AUTO"}
    data = [{"alias": i, "type": kind, "value": v} for i, (kind, v) in enumerate(values.items())]
    births = [entry | {"name": entry["type"]} for entry in data]
    stale = {"Quality": {"type": "Int32", "value": 500}}
    template = {"isDefinition": False, "metrics": [{"name": "PV", "type": "Float", "value": 7}]}
    data += [
        {"name": "FIC101", "type": "Template", "value": template},
        {"name": "stale", "type": "Float", "value": 1, "properties": stale},
        {"name": "null", "type": "Float", "value": None},
        {"name": "old", "type": "Float", "value": 1, "isHistorical": True, "timestamp": 5},
    ]
    birth, update = tahu.encode(
        [{"timestamp": 9, "seq": i, "metrics": entry} for i, entry in enumerate((births, data))]
    )
    decode = RecordingDecoder("sparkplug", request_rebirth=True)
    decode("spBv1.0/U1/NBIRTH/gw", birth)
    *good, stale, null, old = decode("spBv1.0/U1/NDATA/gw", update)
    assert {tag.removeprefix("U1/gw/"): v for tag, _, v, _ in good} == values | {"FIC101/PV": 7}
    assert (stale[3], null[3], old[3]) == (Quality.BAD, Quality.BAD, Quality.HISTORICAL)
    decode("spBv1.0/U1/NDATA/unborn", update)
    [request] = tahu.decode([raw for _, raw in decode.decoder.get_rebirth_requests(NOW_S)])
    rebirth = {"name": "Node Control/Rebirth", "type": "Boolean", "value": True}
    assert request == {"timestamp": NOW_S * 1000, "metrics": [rebirth]}


@pytest.mark.parametrize(("value", "wide"), [(1480, False), (70_000, False), (200, True)])
def test_a_named_integer_that_no_type_makes_negative_needs_no_birth(value, wide):
    message = NodeSimulator().encode_message("DDATA", encode_metric("PV", value, wide=wide))
    assert RecordingDecoder("sparkplug").decode_values(*message) == {PV: value}


def restart_decoder(decode):
    restarted = RecordingDecoder("sparkplug")
    restarted.decoder.restore_state(orjson.loads(orjson.dumps(decode.decoder.export_state())))
    return restarted


@pytest.mark.parametrize("initial_count", [1, 30, 700])
@pytest.mark.parametrize("lost_count", [0, 5, 100, 600])
def test_restored_aliases_are_used_if_the_sequence_continues(initial_count, lost_count):
    node, decode = start_session(initial_count)
    decode = restart_decoder(restart_decoder(decode))
    for _ in range(lost_count):
        node.encode_data()
    assert [decode.decode_values(*node.encode_data()) for _ in range(3)] == [EXPECTED_VALUES] * 3


@given(st.integers(1, 300), st.integers(0, 300))
def test_restored_aliases_are_dropped_after_a_missed_birth(initial_count, lost_count):
    node, decode = start_session(initial_count)
    decode = restart_decoder(decode)
    node.encode_births(swap=True)
    for _ in range(lost_count):
        node.encode_data()
    assert [decode.decode_values(*node.encode_data()) for _ in range(3)] == [{}] * 3


def test_a_restored_alias_with_another_metrics_value_is_dropped():
    node, decode = start_session()
    decode(*node.encode_data(40.5, 7.25))
    message = node.encode_message("DDATA", encode_metric(None, 7.0, alias=1))
    assert restart_decoder(decode).decode_values(*message) == {}


def test_restored_types_outlast_the_aliases():
    node, decode = start_session()
    decode(*node.encode_message("DBIRTH", encode_metric("PV", 0, alias=1, kind=wire.INT16)))
    node.ms += 86_400_000
    metrics = encode_metric("PV", -12), encode_metric(None, 5, alias=1)
    message = node.encode_message("DDATA", *metrics)
    assert restart_decoder(decode).decode_values(*message) == {PV: -12}
