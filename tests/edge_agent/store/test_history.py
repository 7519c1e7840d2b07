import numpy as np
import pytest

from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import find_type_for_model
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, LoopTrace, LoopWindow, Orders
from edge_agent.store.history import HistoryConfig, HistoryStore


def make_recording(hour, event_id=""):
    samples = np.random.default_rng(hour).normal(size=(12000, 2)).astype(np.float32)
    capture = Capture("vib", 3600.0 * hour, 12000.0, samples, 1480.0, "g")
    window = WaveformWindow(capture, Orders(3.6, 5.4, 2.4, 0.4))
    return Recording(find_type_for_model("vibration").id, "P7", "DE", window, event_id)


def test_capture_and_loop_window_round_trip():
    restored = Recording.from_bytes(make_recording(1).to_bytes())
    assert np.array_equal(restored.window.capture.samples, make_recording(1).window.capture.samples)
    assert (restored.window.orders, restored.time_s, restored.window.capture.unit) == (
        make_recording(1).window.orders,
        3600,
        "g",
    )
    op = np.array([1, np.nan], np.float32)
    trace = LoopTrace(1.0, 5.0, op, -op, pv_reported=np.array([True, False]))
    window = Recording.from_bytes(
        Recording("loop", "L", "", LoopWindow(trace, trace)).to_bytes()
    ).window
    assert np.array_equal(window.slow.pv, -op, equal_nan=True)
    assert (window.recent.sp, window.recent.pv_reported.tolist()) == (None, [True, False])


@pytest.mark.parametrize("length", [0, 50, 1000])
def test_a_truncated_recording_is_refused(length):
    with pytest.raises(PlantwatchError):
        Recording.from_bytes(make_recording(1).to_bytes()[:length])


def test_history_keeps_the_configured_duration(tmp_path):
    history = HistoryStore(tmp_path, HistoryConfig(keep="5h"))
    history.add_recordings([make_recording(0, "e1"), *map(make_recording, range(9))])
    assert history.get_time_range("P7") == {
        "recordings": 5,
        "oldest_s": 4 * 3600,
        "newest_s": 8 * 3600,
    }
    assert Recording.from_bytes(history.load_evidence("e1")).time_s == 0


def test_quota_evicts_routine_recordings_before_evidence(tmp_path):
    history = HistoryStore(tmp_path, HistoryConfig(quota_mb=1))
    history.add_recordings([make_recording(0, "e1"), *map(make_recording, range(40))])
    assert 0 < history.get_time_range("P7")["recordings"] < 10
    assert history.load_evidence("e1")
    history.evict_recordings(10**9)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 100_000
