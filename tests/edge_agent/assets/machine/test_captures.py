import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.captures import split_capture
from edge_agent.core.signals import Capture


@given(st.integers(1, 200_000), st.sampled_from([1000, 12000]), st.none() | st.floats(0, 6000))
def test_segments_are_contiguous_and_have_minimum_length(length, rate_hz, rpm):
    capture = Capture("P7", 100.0, rate_hz, np.arange(length, dtype=np.float32)[:, None], rpm)
    segments = split_capture(capture)
    joined = np.concatenate([segment.samples for segment in segments])
    assert np.array_equal(joined, capture.samples[: len(joined)])
    assert length - len(joined) < len(segments)
    for segment in segments:
        assert segment.time_s == 100 + float(segment.samples[0, 0]) / rate_hz
        assert len(segments) == 1 or len(segment.samples) >= rate_hz
