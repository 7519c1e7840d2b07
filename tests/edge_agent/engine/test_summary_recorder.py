from dataclasses import replace

import numpy as np
import pytest

from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AssetSnapshot, PointSnapshot
from edge_agent.engine import summary_recorder
from edge_agent.engine.summary_recorder import SummaryRecorder

START_HOUR = 480_000
START_S = START_HOUR * 3600.0
POINT = PointSnapshot("", {}, {"level": 2.0, "channel": "x", "absurd": float("inf")}, "")
HEALTHY = AssetSnapshot(
    "L", "loop", "", {}, {}, {"stiction": Finding("stiction", Verdict.HEALTHY)}, [POINT]
)
FAULTY = replace(
    HEALTHY, findings={"stiction": Finding.create_fault("stiction", "stiction", 1, "")}, impact=60.0
)


def record_windows(offsets_s, asset=HEALTHY, recorder=None):
    recorder = recorder or SummaryRecorder(AgentHealth())
    for offset_s in offsets_s:
        recorder.add_snapshot(asset, START_S + float(offset_s))
    return recorder


def get_observed_s(recorder):
    """By hours since `START_HOUR`."""
    (update,) = recorder.list_updates(10)
    return {
        hour - START_HOUR: round(item["observed"] * 3600) for hour, item in update.hours.items()
    }


def test_an_hour_holds_time_weighted_fractions_and_means():
    recorder = record_windows(range(0, 901, 100))
    (update,) = record_windows(range(1200, 1801, 300), FAULTY, recorder).list_updates(10)
    assert update.hours == {
        START_HOUR: {
            **dict.fromkeys(("observed", "evaluated", "evaluated:stiction"), 0.5),
            "fault:stiction:stiction:watch": 0.25,
            "impact": 30,
            "interval": 200,
            "indicator:level:": 2,
        }
    }


@pytest.mark.parametrize("wrong_s", [-START_S, -86400, 5000, 86400, 1e9, 1e300, float("nan")])
def test_one_wrong_timestamp_changes_nothing(wrong_s):
    offsets_s = [*range(0, 1800, 100), wrong_s, *range(1800, 3601, 100)]
    assert get_observed_s(record_windows(offsets_s)) == {0: 3600}


def test_an_outage_is_not_observed_time_and_a_stepped_clock_is_followed():
    offsets_s = [0, 100, 200, 7200, 7300, -36000, -35900]
    assert get_observed_s(record_windows(offsets_s)) == {0: 200, 2: 100, -10: 100}


@pytest.mark.parametrize("seed", range(5))
def test_slow_bursts_with_jitter_cover_their_whole_time(seed):
    rng = np.random.default_rng(seed)
    starts_s = np.cumsum(rng.uniform(0.8, 1.2, 30) * rng.choice([900, 3600, 86400]))
    offsets_s = (starts_s[:, None] + np.arange(rng.integers(1, 8))).ravel()
    observed_s = sum(get_observed_s(record_windows(offsets_s)).values())
    assert starts_s[-1] - starts_s[2] <= observed_s <= starts_s[-1]


def test_a_restored_recorder_continues_its_hour():
    (update,) = record_windows(range(0, 1801, 100)).list_updates(10)
    recorder = SummaryRecorder(AgentHealth())
    recorder.restore_state("L", update.recorder_state)
    assert get_observed_s(record_windows(range(1800, 3601, 100), recorder=recorder)) == {0: 3600}


def test_a_window_that_arrives_during_a_save_stays_unsaved():
    recorder = record_windows(range(0, 3701, 100))
    (update,) = recorder.list_updates(10)
    record_windows([3800], recorder=recorder).mark_saved(update)
    assert get_observed_s(recorder) == {1: 200}
    recorder.mark_saved(*recorder.list_updates(10))
    assert recorder.list_updates(10) == []


def test_unsaved_hours_are_bounded_and_counted(monkeypatch):
    monkeypatch.setattr(summary_recorder, "MAX_UNSAVED_HOURS", 3)
    health = AgentHealth()
    recorder = record_windows(range(0, 5 * 3600 + 1, 300), recorder=SummaryRecorder(health))
    assert (list(get_observed_s(recorder)), health.dropped["summary"]) == ([2, 3, 4], 2)
