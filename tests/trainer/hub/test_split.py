"""The test sets of the acceptance checks must have no sample in common with the training set."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.signals import Capture, LoopRecord
from edge_agent.offline.records import RecordEvaluator
from tests.support.hub import make_loop_recording
from tests.support.plant import simulate_record
from trainer.hub.recordings import RecordingMetadata
from trainer.hub.split import split_dataset
from trainer.hub.temporal_split import split_by_time

LABELS = st.sampled_from([None, "normal", "stiction"])
RAMP_RECORD = LoopRecord("", 1.0, *np.tile(np.arange(9000.0), (4, 1)))


def make_metadata(recording, kind, label):
    return RecordingMetadata(0, kind, "a/X", recording.point, recording.time_s, False, label, None)


def assert_disjoint_and_ordered(earlier, later, get_sample_keys):
    all_keys = [key for example in earlier + later for key in get_sample_keys(example)]
    assert len(all_keys) == len(set(all_keys))
    for before in earlier:
        for after in later:
            assert (
                before.label != after.label
                or max(get_sample_keys(before))[0] < min(get_sample_keys(after))[0]
            )


@given(st.lists(st.tuples(st.integers(0, 6000), st.integers(200, 2048), LABELS), min_size=1))
def test_overlapping_loop_recordings_are_split_into_disjoint_samples(windows):
    recordings = [
        (make_loop_recording(RAMP_RECORD, start, start + count), label)
        for start, count, label in windows
    ]
    earlier, later = split_by_time(
        [(make_metadata(recording, "loop", label), recording) for recording, label in recordings]
    )
    assert_disjoint_and_ordered(
        earlier, later, lambda example: [(op,) for op in example.recording.op.tolist()]
    )
    for example in earlier + later:
        assert (np.diff(example.recording.op) == 1).all()


@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from("AB"), LABELS), min_size=1))
def test_captures_are_split_by_time_and_used_once(capture_specs):
    capture = Capture("", 0, 1000, np.zeros((4, 1), np.float32))
    recordings = [
        (Recording("machine", "X", point, WaveformWindow(replace(capture, time_s=time_s))), label)
        for time_s, point, label in capture_specs
    ]
    earlier, later = split_by_time(
        [
            (make_metadata(recording, "vibration", label), recording)
            for recording, label in recordings
        ]
    )
    assert_disjoint_and_ordered(
        earlier, later, lambda example: [(example.recording.time_s, example.name)]
    )
    assert len(earlier + later) == len({(time_s, point) for time_s, point, _ in capture_specs})


def test_held_out_assets_are_excluded_from_training_and_misclassified_ones_are_included(store):
    labels = {"disputed": "normal", "sticky1": "stiction", "sticky2": "stiction"}
    for asset in [
        *labels,
        "healthy1",
        "healthy2",
        "healthy3",
        "alarming1",
        "alarming2",
        "alarming3",
    ]:
        signals = simulate_record("normal" if asset.startswith("healthy") else "stiction")
        recordings = [
            make_loop_recording(signals, start, start + 600, asset) for start in (0, 700, 1400)
        ]
        store.recordings.add("a", [recording.to_bytes() for recording in recordings])
    store.recordings.relabel(
        (entry.number, labels[entry.asset[2:]], 7)
        for entry in store.recordings.list_metadata()
        if entry.asset[2:] in labels
    )
    dataset = split_dataset(
        store.recordings,
        store.recordings.list_metadata(),
        RecordEvaluator(get_asset_type("loop")),
    )
    trained, later, held_out = (
        {example.group for example in examples}
        for examples in (dataset.training, dataset.temporal_holdout, dataset.held_out)
    )
    assert {name[2:-1] for name in held_out} == {"alarming", "healthy", "sticky"}
    assert {name[2:-1] for name in trained} == {"dispute", "healthy", "sticky"}
    assert not trained & held_out
    assert "a/disputed" in later
    assert later < trained
    assert dataset.note_numbers == {7}
