import math
import struct
from datetime import UTC, datetime

import numpy as np
import pytest
from asyncua import ua
from asyncua.ua.ua_binary import struct_to_binary
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.config.opcua import NodeSpec
from edge_agent.core.signals import Quality
from edge_agent.transport.opcua.binary import PublishResponse, decode_data_changes
from edge_agent.transport.opcua.client import ServerError
from edge_agent.transport.opcua.nodes import Node
from edge_agent.transport.opcua.notifications import NotificationDecoder
from tests.support.opcua import make_data_value
from tests.support.plant import START_S

TYPES = ua.VariantType
variants = st.one_of(
    st.builds(ua.Variant, values, st.just(variant_type))
    for values, variant_type in (
        (st.booleans(), TYPES.Boolean),
        (st.integers(-128, 127), TYPES.SByte),
        (st.integers(0, 65535), TYPES.UInt16),
        (st.integers(-(2**31), 2**31 - 1), TYPES.Int32),
        (st.integers(0, 2**53), TYPES.UInt64),
        (st.floats(width=32, allow_nan=False), TYPES.Float),
        (st.floats(allow_nan=False), TYPES.Double),
        (st.lists(st.floats(allow_nan=False), max_size=4), TYPES.Double),
        (st.sampled_from(["", "Auto", "läge"]), TYPES.String),
        (st.none(), TYPES.Null),
    )
)
timestamps = st.none() | st.integers(0, 2**31).map(lambda item: datetime.fromtimestamp(item, UTC))
statuses = st.none() | st.sampled_from([0, 0x480, 0x40900000, 0x808C0000]).map(ua.StatusCode)
data_values = st.builds(ua.DataValue, variants, statuses, timestamps, timestamps)


def encode_items(items):
    notifications = [ua.MonitoredItemNotification(handle, value) for handle, value in items]
    return struct_to_binary(ua.DataChangeNotification(notifications))


def decode_body(body, tags=("a", "b")):
    decoder = NotificationDecoder(pytest.fail, set())
    for tag in tags:
        decoder.add_item(Node(NodeSpec(tag, period_s=1.0), ua.NodeId(tag, 2)))
    return decoder.decode_responses([PublishResponse(1, 1, False, START_S, [body])])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(data_values, max_size=6))
def test_values_equal_those_that_asyncua_encoded(values):
    samples, tags = [], [str(handle) for handle in range(len(values))]
    decoded = dict(decode_data_changes(encode_items(enumerate(values)), tags, samples))
    decoded |= {int(tag): (value, 0, time_s) for tag, time_s, value, _ in samples}
    assert len(decoded) == len(values)
    for handle, expected in enumerate(values):
        value, status, time_s = decoded[handle]
        timestamp = expected.SourceTimestamp or expected.ServerTimestamp
        assert np.array_equal(value, expected.to_python())
        assert status == (expected.StatusCode or ua.StatusCode()).value
        assert time_s == timestamp.timestamp() if timestamp else math.isnan(time_s)


def test_picoseconds_follow_their_own_timestamps():
    ticks = 116_444_736_000_000_000 + int(START_S) * 10_000_000
    item = struct.pack("<IBBdIqHqH", 0, 0x3F, TYPES.Double.value, 2.5, 0, ticks, 1, 1, 1)
    samples, body = [], struct.pack("<i", 2) + 2 * item
    assert not decode_data_changes(body, ["a"], samples)
    assert samples == [("a", START_S, 2.5, Quality.GOOD)] * 2
    assert decode_data_changes(body, [None], []) == [(0, (2.5, 0, START_S))] * 2


def test_an_old_initial_value_is_undated_and_an_overflow_is_reported():
    items = [(0, make_data_value(1.0, START_S, 0x480)), (1, make_data_value(2.0, START_S - 60))]
    result = decode_body(encode_items(items))
    assert result.samples == [
        ("b", START_S - 60, 2.0, Quality.UNDATED),
        ("a", START_S, 1.0, Quality.GOOD),
    ]
    assert result.overflowed_tags == ["a"]


@pytest.mark.parametrize(("handle", "length"), [(9, None), (0, 12)])
def test_a_malformed_notification_is_a_server_error(handle, length):
    with pytest.raises(ServerError, match="malformed"):
        decode_body(encode_items([(handle, make_data_value(1.0))])[:length])
