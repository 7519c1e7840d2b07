from dataclasses import asdict, replace

import numpy as np
import pytest

from edge_agent.assets.loop.codec import MIN_RECORDING_SAMPLES
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import iter_asset_types
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, LoopTrace, LoopWindow
from edge_agent.store.serialization import pack
from tests.support.machines import ORDERS

OP, PV, SP = np.random.default_rng(0).normal(size=(3, 1000)).astype(np.float32)
PV[5] = np.nan
MINIMAL_TRACE = LoopTrace(0.5, 1000.0, OP, PV)
FULL_TRACE = replace(MINIMAL_TRACE, sp=SP, manual=OP > 1, pv_reported=SP > -1)
CAPTURE = Capture("vib", 1000.5, 12_000.0, np.stack([OP, PV], axis=1))
WINDOWS = [
    ("loop", LoopWindow(MINIMAL_TRACE)),
    ("loop", LoopWindow(FULL_TRACE, replace(MINIMAL_TRACE, period_s=8.0))),
    ("machine", WaveformWindow(CAPTURE)),
    ("machine", WaveformWindow(replace(CAPTURE, rpm=1480.0, unit="g"), ORDERS)),
]


def test_every_asset_type_has_a_round_trip_case():
    assert {kind for kind, _ in WINDOWS} == {asset_type.id for asset_type in iter_asset_types()}


@pytest.mark.parametrize(("kind", "window"), WINDOWS)
def test_recording_round_trips_through_bytes(kind, window):
    recording = Recording(kind, "asset-1", "point-1", window, "event-1")
    np.testing.assert_equal(asdict(Recording.from_bytes(recording.to_bytes())), asdict(recording))


@pytest.mark.parametrize(("kind", "window"), WINDOWS)
def test_only_its_own_codec_decodes_a_window(kind, window):
    codecs = {asset_type.id: asset_type.codec for asset_type in iter_asset_types()}
    encoded = codecs[kind].encode_window(window)
    assert [name for name, codec in codecs.items() if codec.decode_window(*encoded)] == [kind]


@pytest.mark.parametrize("fields", [{}, {"capture": {}, "orders": None}, {"recent": {}}])
def test_incomplete_recording_is_rejected(fields):
    with pytest.raises(PlantwatchError, match="not a recording"):
        Recording.from_bytes(pack(fields, {}))


@pytest.mark.parametrize(
    ("interval_s", "sample_count"), [(1, MIN_RECORDING_SAMPLES), (300, 600), (9000, 1000)]
)
def test_trimming_retains_the_newest_loop_samples(interval_s, sample_count):
    recording = Recording("loop", "FIC101", "", LoopWindow(FULL_TRACE, FULL_TRACE))
    window = recording.trim_overlap(interval_s).window
    assert (window.time_s, window.slow) == (recording.time_s, None)
    np.testing.assert_array_equal(window.recent.op, OP[-sample_count:])
    np.testing.assert_array_equal(window.recent.manual, FULL_TRACE.manual[-sample_count:])
