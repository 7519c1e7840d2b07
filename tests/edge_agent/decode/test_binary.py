import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.decode import DecodeError, binary
from tests.support.decoding import NOW_S, RecordingDecoder

SIGNAL = np.random.default_rng(0).normal(size=4096)


def make_chunk_decoder():
    return RecordingDecoder(
        "binary", rate_hz=100, binary={"chunk_topic": "{tag}/{capture}/{index}of{count}"}
    )


@pytest.mark.parametrize(
    ("dtype", "amplitude"), [("float32", 1), ("float64", 1), ("int16", 900), ("int32", 9e5)]
)
def test_the_wrong_byte_order_is_implausible(dtype, amplitude):
    samples = (SIGNAL * amplitude).astype(dtype)
    big_endian = samples.byteswap().tobytes()
    [capture] = RecordingDecoder(
        "binary", rate_hz=100, binary={"type": dtype, "byte_order": "big"}
    )("v", big_endian)
    np.testing.assert_allclose(capture.samples[:, 0], samples, rtol=1e-6)
    with pytest.raises(DecodeError, match="byte order"):
        RecordingDecoder("binary", rate_hz=100, binary={"type": dtype})("v", big_endian)


@pytest.mark.parametrize("amplitude", [0, 10_000, 24_000, 100_000])
def test_flat_and_clipped_signals_are_decoded(amplitude):
    counts = (SIGNAL * amplitude).clip(-32768, 32767).astype("<i2")
    assert RecordingDecoder("binary", rate_hz=100, binary={"type": "int16"})("v", counts.tobytes())


@given(
    st.lists(st.tuples(st.sampled_from("ab"), st.integers(1, 3), st.integers(0, 2)), max_size=40)
)
def test_chunks_of_separate_captures_are_never_joined(arrivals):
    decode = make_chunk_decoder()
    for tag, capture_id, index in [*arrivals, ("a", 9, 2), ("a", 9, 0), ("a", 9, 1)]:
        captures = decode(
            f"{tag}/{capture_id}/{index}of3", np.float32([capture_id, index]).tobytes()
        )
        for capture in captures:
            assert capture.samples[:, 0].tolist() == [capture_id, 0, capture_id, 1, capture_id, 2]
    assert len(captures) == 1


def test_a_timeout_or_reset_discards_buffered_chunks():
    decode, chunk = make_chunk_decoder(), np.float32([1]).tobytes()
    assert not decode("a/1/0of2", chunk)
    assert not decode("a/1/1of2", chunk, NOW_S + 61)
    decode.decoder.reset()
    assert not decode("a/1/0of2", chunk, NOW_S + 62)
    assert decode.skipped == ["incomplete", "incomplete"]


def test_chunk_buffer_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(binary, "MAX_PENDING_BYTES", 10_000)
    decode = make_chunk_decoder()
    for tag in range(100):
        decode(f"{tag}/1/0of2", bytes(872))
    assert len(decode.skipped) == 90
    assert decode("99/1/1of2", bytes(8))
