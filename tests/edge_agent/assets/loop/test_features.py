import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.loop.features import (
    PV,
    SP,
    VIEW_LENGTH,
    build_window_views,
    compute_channels,
    extract_usable_signals,
)
from edge_agent.core.signals import LoopTrace, LoopWindow

VIEWS = np.random.default_rng(0).normal(size=(8, 3, VIEW_LENGTH)).cumsum(axis=2).astype("f")
scales = st.floats(1e-4, 1e4) | st.floats(-1e4, -1e-4)


def make_ramp_trace(sample_count, **fields):
    op, pv = np.arange(2 * sample_count, dtype=np.float32).reshape(2, -1)
    return LoopTrace(10.0, 0.0, op, pv, **fields)


@given(scales, scales)
def test_channels_ignore_units_and_direction(op_scale, pv_scale):
    scaled = (VIEWS + 3) * np.float32([[op_scale], [pv_scale], [pv_scale]])
    assert np.allclose(compute_channels(scaled), compute_channels(VIEWS), atol=1e-3)


@pytest.mark.parametrize(
    ("sample_count", "steps_s"),
    [(191, []), (200, [10]), (600, [10, 20, 30]), (2048, [10, 20, 40, 80])],
)
def test_views_are_block_means_of_the_newest_samples(sample_count, steps_s):
    trace = make_ramp_trace(sample_count)
    views = build_window_views(LoopWindow(trace), extract_usable_signals(trace))
    assert [view.step_s for view in views] == steps_s
    for view, block_length in zip(views, np.array(steps_s) / 10, strict=True):
        assert np.allclose(np.diff(view.signals[PV]), block_length, atol=1e-3)
        assert view.signals[PV, -1] == pytest.approx((1 - block_length) / 2, abs=1e-3)


def test_short_gaps_are_interpolated_and_long_gaps_truncate_history():
    trace = make_ramp_trace(500, sp=np.full(500, np.nan, np.float32))
    trace.pv[100:150] = trace.pv[300:310] = np.nan
    signals = extract_usable_signals(trace)
    assert signals[PV].tolist() == list(range(650, 1000))
    assert not signals[SP].any()


def test_history_starts_after_the_last_manual_sample():
    assert extract_usable_signals(make_ramp_trace(500, manual=np.arange(500) == 99)).shape == (
        3,
        400,
    )
