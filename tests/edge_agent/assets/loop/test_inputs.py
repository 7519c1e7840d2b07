"""Set points, modes and running tags may not report again, so a change must never be lost."""

import numpy as np
import pytest

from tests.support.plant import START_S, EngineHarness, make_loop_config, make_loop_messages

BARE_MODE, DATED = "plant/tags/FIC101/mode", "plant/loops/FIC101"
STICTION = ("FIC101", "stiction")


def get_buffers(harness):
    return harness.engine.monitors["FIC101"].buffers


def test_the_last_mode_before_any_data_counts():
    harness = EngineHarness(loops=[make_loop_config(mode=BARE_MODE)])
    harness.send([(BARE_MODE, b"MAN"), (BARE_MODE, b"AUTO"), *make_loop_messages("stiction", 700)])
    assert harness.alarms[STICTION].active


@pytest.mark.parametrize("skew_s", [-1e6, 0, 550, 1e6])
def test_a_mode_stamped_by_another_clock_counts_and_moves_no_window(skew_s):
    harness = EngineHarness(loops=[make_loop_config(mode=BARE_MODE)])
    harness.wait(skew_s)
    harness.send([(BARE_MODE, b"MAN"), *make_loop_messages("stiction", 400)])
    assert "manual" in harness.alarms[STICTION].reason
    for _ in range(4):
        harness.send([(BARE_MODE, b"AUTO")])
    harness.send(make_loop_messages("stiction", 900, first=400))
    assert harness.alarms[STICTION].active
    pv = get_buffers(harness).peek_window().recent.pv
    assert np.isfinite(pv).sum() == len(pv) == 1300


@pytest.mark.parametrize("restart", [False, True])
def test_a_retained_mode_that_changed_during_an_outage_counts(restart):
    harness = EngineHarness(loops=[make_loop_config(mode=BARE_MODE)])
    harness.send([(BARE_MODE, b"MAN"), *make_loop_messages("stiction", 100)])
    if restart:
        saved, harness = (
            get_buffers(harness).save_checkpoint(),
            EngineHarness(loops=[make_loop_config(mode=BARE_MODE)]),
        )
        get_buffers(harness).restore_checkpoint(saved)
    harness.send([(BARE_MODE, b"AUTO")], retained=True)
    harness.send(make_loop_messages("stiction", 800, first=100))
    assert harness.alarms[STICTION].active


@pytest.mark.parametrize(("age_s", "retained"), [(50, False), (1e6, False), (50, True)])
def test_an_older_mode_does_not_replace_the_current_one(age_s, retained):
    harness = EngineHarness(loops=[make_loop_config(mode=f"{DATED}/mode")])
    harness.send(
        [*make_loop_messages("stiction", 100), (DATED, {"ts": START_S + 100, "mode": "AUTO"})]
    )
    harness.send([(DATED, {"ts": START_S + 100 - age_s, "mode": "MAN"})], retained)
    harness.send(make_loop_messages("stiction", 800, first=100))
    assert harness.alarms[STICTION].active


def test_a_mode_stamped_in_the_future_does_not_make_the_next_one_late():
    harness = EngineHarness(loops=[make_loop_config(mode=f"{DATED}/mode")])
    changes = [{"ts": START_S + 1500, "mode": "MAN"}, {"ts": START_S + 100, "mode": "AUTO"}]
    harness.send([*make_loop_messages("stiction", 100), *((DATED, change) for change in changes)])
    harness.send(make_loop_messages("stiction", 800, first=100))
    assert harness.alarms[STICTION].active
