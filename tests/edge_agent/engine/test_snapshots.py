from copy import deepcopy

import numpy as np

from edge_agent.engine.snapshots import SnapshotBuilder
from edge_agent.user_requests import Command
from tests.support.plant import START_S, EngineHarness, make_capture_messages, make_loop_messages


def list_values(detail):
    asset, [signals] = detail.asset, detail.signals.values()
    window = signals.window
    samples = window.capture.samples if hasattr(window, "capture") else window.recent.pv
    states = (asset.alarms, asset.findings, asset.points, detail.inputs)
    return [repr(states), signals.scores, signals.score_times_s, samples]


def test_snapshot_does_not_change_after_it_is_taken():
    harness = EngineHarness()
    builder = SnapshotBuilder(harness.engine)
    harness.send([*make_loop_messages("stiction", 400), *make_capture_messages("outer", 2)])
    details = [builder.get_asset(asset_id) for asset_id in ("FIC101", "P7")]
    expected = deepcopy([list_values(detail) for detail in details])
    harness.send(make_loop_messages("stiction", 2500, first=400))
    harness.send(make_capture_messages("outer", 8, first=2))
    assert harness.event_types == ["raised", "raised"]
    np.testing.assert_equal([list_values(detail) for detail in details], expected)


def test_snapshot_is_rebuilt_after_every_change_and_reused_otherwise():
    harness = EngineHarness()
    builder = SnapshotBuilder(harness.engine)
    machine = builder.list_assets()[1]

    def get_alarm():
        alarm = builder.list_assets()[0].alarms["stiction"]
        assert alarm == harness.alarms["FIC101", "stiction"]
        return alarm

    assert not get_alarm().active
    harness.send(make_loop_messages("stiction", 700))
    assert get_alarm().active
    shelve = Command(command="shelve", asset="FIC101", duration=5)
    harness.engine.execute_command(shelve, START_S + harness.monotonic_s)
    assert get_alarm().state == "shelved"
    harness.wait(5)
    assert (get_alarm().state, get_alarm().evaluable) == ("unacknowledged", True)
    harness.wait(3600)
    assert not get_alarm().evaluable
    assert builder.list_assets()[1] is machine
    assert builder.get_asset("missing") is None
