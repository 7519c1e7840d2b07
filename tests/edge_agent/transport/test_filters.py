from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from paho.mqtt.client import topic_matches_sub

from edge_agent.transport.filters import merge_overlapping_filters

TOPICS = [
    "/".join(levels) for size in (1, 2, 3, 4) for levels in product(["a", "b", "$c"], repeat=size)
]
filters = st.builds(
    lambda levels, suffix: "/".join(levels + suffix) or "#",
    st.lists(st.sampled_from(["a", "b", "$c", "+"]), max_size=3),
    st.sampled_from([[], ["#"]]),
)


@settings(max_examples=100)
@given(st.lists(filters, max_size=4))
def test_each_requested_topic_matches_exactly_one_merged_filter(requested):
    merged, counts = merge_overlapping_filters(requested), []
    for topic in TOPICS:
        counts.append(sum(topic_matches_sub(item, topic) for item in requested))
        merged_count = sum(topic_matches_sub(item, topic) for item in merged)
        assert min(counts[-1], 1) <= merged_count <= 1
    if max(counts) <= 1:
        assert merged == requested
