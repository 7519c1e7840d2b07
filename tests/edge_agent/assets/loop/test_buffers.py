import numpy as np
import pytest

from edge_agent.assets.loop.grid import HISTORY
from tests.support.plant import START_S, EngineHarness, make_loop_messages, simulate_record


def create_buffers(sample_count, asset_id="FIC101"):
    harness = EngineHarness()
    harness.send(make_loop_messages("normal", sample_count))
    return harness.engine.monitors[asset_id].buffers


@pytest.mark.parametrize(
    ("start_s", "end_s", "first_index", "last_index"),
    [(10, 20, 10, 20), (9.5, 20.5, 10, 20), (15, 15, 15, 15), (-50, 5, 0, 5), (290, 999, 290, 299)],
)
def test_read_trace_returns_the_samples_in_a_closed_interval(
    start_s, end_s, first_index, last_index
):
    trace = create_buffers(300).read_trace(START_S + start_s, START_S + end_s)
    assert (trace.period_s, trace.end_s) == (1.0, START_S + last_index)
    for role in ("op", "pv", "sp"):
        expected = getattr(simulate_record("normal"), role)[first_index : last_index + 1]
        np.testing.assert_array_equal(getattr(trace, role), expected.astype(np.float32))


@pytest.mark.parametrize(("start_s", "end_s"), [(-50, -1), (300, 400), (20, 10), (10.2, 10.8)])
def test_read_trace_returns_none_for_an_interval_without_samples(start_s, end_s):
    assert create_buffers(300).read_trace(START_S + start_s, START_S + end_s) is None


def test_read_trace_is_limited_to_the_history():
    trace = create_buffers(HISTORY + 250).read_trace(START_S, START_S + 1e6)
    assert HISTORY - 100 <= len(trace.pv) <= HISTORY
    assert trace.end_s == START_S + HISTORY + 249


def test_read_trace_returns_a_copy():
    buffers = create_buffers(50)
    buffers.read_trace(START_S, START_S + 50).pv[:] = -1
    assert (buffers.read_trace(START_S, START_S + 50).pv > 0).all()


@pytest.mark.parametrize("asset_id", ["FIC101", "P7"])
def test_read_trace_returns_none_without_a_time_series(asset_id):
    assert create_buffers(0, asset_id).read_trace(START_S, START_S + 100) is None
