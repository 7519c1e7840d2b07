from dataclasses import replace

import numpy as np
import pytest

from edge_agent.assets.machine.trends.history import LevelHistory
from edge_agent.assets.machine.trends.window import Trend, VibrationTrendWindow
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.cases.ranking import MAX_SIMILAR_CASES, find_similar_cases
from edge_agent.cases.selection import select_recording
from edge_agent.cases.signatures import build_feature_matrix, compute_signatures
from edge_agent.core.signals import Capture, LoopWindow
from edge_agent.hub_protocol.cases import Case
from tests.support.cases import LOOP_COUNT, make_recording


def make_cases(recordings, found=""):
    return [
        Case(first_note_s=0, last_note_s=0, found=found, signature=signature)
        for signature in compute_signatures(recordings)
    ]


def make_waveform(samples):
    capture = Capture("", 0, 12_000, samples.astype(np.float32)[:, None])
    return Recording("machine", "P7", "", WaveformWindow(capture))


def make_trend(level):
    trends = {"velocity": Trend(level, 1.5, LevelHistory([0.0], [level]))}
    return Recording("machine", "P8", "", VibrationTrendWindow(0, trends))


@pytest.mark.parametrize("cause", ["noise", "saturation", "quantization"])
def test_the_nearest_cases_share_the_cause(cause):
    cases = [
        case
        for name in ("stiction", "noise", "saturation", "quantization")
        for case in make_cases([make_recording(name, i) for i in range(1, LOOP_COUNT)], name)
    ]
    similar = find_similar_cases(compute_signatures([make_recording(cause)])[0], cases)
    assert [item.case.found for item in similar] == [cause] * MAX_SIMILAR_CASES
    assert similar == sorted(similar, key=lambda item: item.distance)


def test_cases_of_another_fault_or_signal_type_are_not_similar():
    cases = make_cases([make_recording("noise"), make_waveform(np.zeros(2048)), make_trend(9.0)])
    [stiction, trend] = compute_signatures([make_recording("stiction"), make_trend(8.0)])
    assert find_similar_cases(stiction, cases) == find_similar_cases(stiction, []) == []
    assert [item.case for item in find_similar_cases(trend, cases)] == cases[-1:]


def test_a_signature_does_not_depend_on_the_unit_of_pv():
    recording = make_recording("stiction")
    trace = recording.window.recent
    scaled = LoopWindow(replace(trace, pv=1000 * trace.pv, sp=1000 * trace.sp))
    matrix = build_feature_matrix(
        compute_signatures([recording, replace(recording, window=scaled)])
    )
    assert matrix[0] == pytest.approx(matrix[1], abs=0.01)


@pytest.mark.parametrize("value", [np.nan, np.inf, 0.0, 3e38])
def test_degenerate_signals_give_finite_features(value):
    recording, values = make_recording("noise"), np.full(1024, value, np.float32)
    window = LoopWindow(replace(recording.window.recent, op=values, pv=values))
    recordings = [
        replace(recording, window=window),
        make_waveform(values),
        make_waveform(values[:9]),
    ]
    assert np.isfinite(build_feature_matrix(compute_signatures(recordings))).all()


def test_selection_prefers_the_noted_alarm_then_a_fault_and_refuses_normal_signals():
    rng = np.random.default_rng(0)
    tone = np.sin(np.arange(4096) / 9)
    normal = [make_waveform(tone + rng.normal(size=len(tone))) for _ in range(10)]
    flatline = make_waveform(np.zeros(4096))
    noted, other = (replace(normal[0], event_id=event_id) for event_id in "ab")
    assert select_recording(normal) is None
    assert select_recording([*normal, flatline])[0] is flatline
    assert select_recording([other, *normal, flatline, noted], ["a"])[0] is noted


def test_selection_finds_a_recurring_change_that_no_detector_reports():
    rng = np.random.default_rng(0)
    normal, changed = (
        [
            make_waveform(amplitude * np.sin(np.arange(2048) / 9) + rng.normal(size=2048))
            for _ in range(count)
        ]
        for amplitude, count in ((1, 30), (2, 6))
    )
    assert select_recording([*normal, changed[0]]) is None
    recording, signature = select_recording(normal + changed)
    assert recording in changed
    assert not signature.fault
