import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.loop.grid import (
    BAD_QUALITY,
    FIRST_WINDOW,
    HISTORY,
    HOP,
    SLOW_FACTOR,
    LoopGrid,
)
from edge_agent.core.signals import LoopWindow

START_S = 1_790_000_000.0


def make_ramp(start, stop, offset_s=0.0):
    """Return samples whose OP equals their index, which identifies each sample in a window."""
    return [
        (row, START_S + offset_s + index, float(sign * index))
        for index in range(start, stop)
        for row, sign in ((0, 1), (1, -1))
    ]


def stream_samples(samples, grid=None, by_exception=False):
    grid = grid or LoopGrid(1.0, ["op", "pv"])
    windows = []
    for sample in samples:
        if grid.add(*sample):
            windows += grid.extract_windows(by_exception=by_exception)
    return windows


def is_same_windows(windows, expected_windows):
    def flatten_window(window: LoopWindow):
        slow = window.slow.op if window.slow else []
        return np.concatenate([[window.recent.end_s], window.recent.op, window.recent.pv, slow])

    return len(windows) == len(expected_windows) and all(
        np.array_equal(flatten_window(a), flatten_window(b), equal_nan=True)
        for a, b in zip(windows, expected_windows, strict=True)
    )


def test_windows_grow_to_history_length_and_repeat_every_hop():
    windows = stream_samples(make_ramp(0, 3002))
    ends = range(FIRST_WINDOW, 3001, HOP)
    assert [window.recent.end_s for window in windows] == [START_S + end - 1 for end in ends]
    for window, end in zip(windows, ends, strict=True):
        assert np.array_equal(window.recent.op, np.arange(max(0, end - HISTORY), end))


def test_slow_trace_holds_block_means_of_all_history():
    slow = stream_samples(make_ramp(0, 5000))[-1].slow
    means = np.arange(len(slow.op) * SLOW_FACTOR).reshape(-1, SLOW_FACTOR).mean(axis=1)
    assert len(slow.op) > 300
    assert np.array_equal(slow.op, means)


@given(st.integers(1, 650), st.floats(allow_nan=True), st.floats(-1e6, 1e6))
def test_one_invalid_timestamp_changes_at_most_one_sample(position, time_s, value):
    samples = make_ramp(0, 702)
    samples[2 * position : 2 * position] = [(0, time_s, value), (1, time_s, value)]
    windows, expected = stream_samples(samples), stream_samples(make_ramp(0, 702))
    assert [window.recent.end_s for window in windows] == [
        window.recent.end_s for window in expected
    ]
    assert np.sum(windows[-1].recent.op != expected[-1].recent.op) <= 1


@pytest.mark.parametrize("offset_s", [86400, -86400, -START_S])
def test_invalid_first_timestamp_is_discarded(offset_s):
    assert is_same_windows(
        stream_samples(make_ramp(0, 1, offset_s) + make_ramp(0, 502)),
        stream_samples(make_ramp(0, 502)),
    )


@given(st.randoms(use_true_random=False))
def test_order_duplicates_and_jitter_do_not_change_windows(random):
    samples = [(row, t + random.uniform(-0.45, 0.45), v) for row, t, v in make_ramp(1, 150)]
    samples += random.sample(samples, 50)
    random.shuffle(samples)
    assert is_same_windows(
        stream_samples(make_ramp(0, 1) + samples + make_ramp(150, 302)),
        stream_samples(make_ramp(0, 302)),
    )


def test_samples_in_one_period_are_averaged_in_streams_and_records():
    samples = make_ramp(0, 4 * 201)
    grid = LoopGrid(4.0, ["op", "pv"])
    windows = stream_samples(samples, grid)
    assert (len(windows), grid.discarded_count) == (1, 0)
    assert np.array_equal(windows[-1].recent.op[1:], 4 * np.arange(1, 200) - 0.5)
    values = np.array([sample[2] for sample in samples]).reshape(-1, 2).T
    record_windows = LoopGrid(4.0, ["op", "pv"]).iter_windows(START_S + values[0], values)
    assert is_same_windows(list(record_windows)[:1], windows)


def test_last_value_of_an_averaged_cell_is_held():
    samples = [(2, START_S + 10, 40.0), (2, START_S + 10.1, 50.0)]
    grid = LoopGrid(1.0, ["op", "pv", "sp"])
    windows = stream_samples(make_ramp(0, 11) + samples + make_ramp(11, 302), grid)
    assert (windows[-1].recent.sp[11:] == 50).all()


def test_isolated_invalid_timestamps_are_not_a_clock_step():
    samples = [
        s for n in range(0, 400, 10) for s in make_ramp(n, n + 10) + make_ramp(n, n + 1, 86400)
    ]
    expected = stream_samples(make_ramp(0, 400))
    assert is_same_windows(stream_samples(samples), expected)


@pytest.mark.parametrize("step_s", [-86400, -1000, 86400])
def test_clock_step_affects_only_one_window(step_s):
    windows = stream_samples(make_ramp(0, 2500) + make_ramp(2500, 2802, step_s))
    assert np.array_equal(windows[-1].recent.op, np.arange(2500, 2800))


def test_gap_is_nan_and_history_is_retained():
    op = stream_samples(make_ramp(0, 350) + make_ramp(900, 1102))[-1].recent.op
    assert np.array_equal(op[:350], np.arange(350))
    assert np.isnan(op[360:900]).all()
    assert np.array_equal(op[900:], np.arange(900, 1100))


def test_report_by_exception_holds_values_and_marks_them_unreported():
    trace = stream_samples(make_ramp(0, 50) + make_ramp(150, 202), by_exception=True)[0].recent
    assert (trace.pv[50:150] == -49).all()
    assert not trace.pv_reported[50:150].any()
    assert trace.pv_reported[150:].all()


def test_an_interruption_or_bad_quality_ends_the_hold():
    grid = LoopGrid(1.0, ["op", "pv"])
    stream_samples(
        [*make_ramp(0, 20), (1, START_S + 20, BAD_QUALITY), *make_ramp(40, 50)],
        grid,
        by_exception=True,
    )
    grid.mark_gap(0)
    trace = stream_samples(make_ramp(150, 202), grid, by_exception=True)[0].recent
    assert (trace.op[20:40] == 19).all()
    assert np.isnan(trace.pv[20:40]).all()
    assert np.isnan(trace.op[50:150]).all()


def test_old_set_point_is_held_indefinitely():
    grid = LoopGrid(1.0, ["op", "pv", "sp"])
    windows = stream_samples([(2, START_S - 1e6, 8.0), *make_ramp(0, 2502)], grid)
    assert (windows[-1].recent.sp == 8).all()


def test_backfill_fills_gap_without_advancing_grid():
    grid = LoopGrid(1.0, ["op", "pv"])
    stream_samples(make_ramp(0, 50) + make_ramp(120, 130), grid)
    for sample in make_ramp(50, 120) + make_ramp(0, 50, -86400):
        grid.backfill(*sample)
    assert is_same_windows(
        stream_samples(make_ramp(130, 202), grid), stream_samples(make_ramp(0, 202))
    )


@given(st.lists(st.tuples(st.integers(5, 400), st.integers(0, 100)), min_size=1, max_size=8))
def test_whole_record_and_stream_give_equal_windows(segments):
    samples, first = [], 0
    for length, gap in segments:
        samples += make_ramp(first, first + length)
        first += length + gap
    times_s = np.array([sample[1] for sample in samples[::2]])
    values = np.array([sample[2] for sample in samples]).reshape(-1, 2).T
    streamed_windows = stream_samples(samples)
    assert is_same_windows(
        list(LoopGrid(1.0, ["op", "pv"]).iter_windows(times_s, values))[: len(streamed_windows)],
        streamed_windows,
    )


def test_restored_grid_gives_same_windows_as_original():
    grid, restored = LoopGrid(1.0, ["op", "pv"]), LoopGrid(1.0, ["op", "pv"])
    stream_samples(make_ramp(0, 2550), grid)
    restored.restore(grid.save())
    assert is_same_windows(
        stream_samples(make_ramp(2550, 3000), restored), stream_samples(make_ramp(2550, 3000), grid)
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.floats(-9e3, 9e3) | st.floats(), st.floats(0, 9))))
def test_any_samples_give_bounded_windows(samples):
    grid = LoopGrid(1.0, ["op", "pv", "running"])
    for window in stream_samples(make_ramp(0, 202, -START_S) + samples, grid):
        assert 0 < len(window.recent.op) == len(window.recent.pv) <= HISTORY
