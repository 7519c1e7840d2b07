"""Whatever happens to clocks, tags, gateways and restarts, healthy needs fresh, plausible data.

The simulated assets never change their condition. So a faulty one must never clear its alarm, and
a healthy one must not read healthy once its data has been unusable for long enough.
"""

from functools import cache

import orjson
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.plant import START_S, EngineHarness, make_capture_messages, simulate_record

STICTION, BEARING = ("FIC101", "stiction"), ("P7", "bearing")
EPISODE_SAMPLES = 450  # longer than any timeout of a loop at 1 s
POLL_INTERVAL_S = 10

# Each converts a row to the messages that are sent in its place. `first` is the episode's first.
UNUSABLE_EPISODES = {
    "constant timestamp": lambda row, first: [row | {"ts": first["ts"]}],
    "repeated message": lambda row, first: [first],
    "silent pv": lambda row, first: [{"ts": row["ts"], "op": row["op"]}],
    "silent gateway": lambda row, first: [],
    "bad pv": lambda row, first: [row | {"pv": None}],
    "bad op": lambda row, first: [row | {"op": None}],
    "sentinel pv": lambda row, first: [row | {"pv": -9999}],
    "sentinel op": lambda row, first: [row | {"op": 32767}],
    "skewed pv": lambda row, first: [
        {"ts": row["ts"], "op": row["op"]},
        {"ts": row["ts"] - 30, "pv": row["pv"]},
    ],
}
USABLE_EPISODES = {
    "good": lambda row, first: [row],
    "duplicates": lambda row, first: [row, row],
    "sparse sentinels": lambda row, first: [row | {"op": -9999} if row["ts"] % 97 == 0 else row],
}
EPISODES = UNUSABLE_EPISODES | USABLE_EPISODES
INTERRUPTIONS = st.sampled_from(["none", "restart", "reconnect", "overload"])
CLOCK_STEPS_S = st.sampled_from([0, 0, 0, 20, 600, 86400, -20, -150, -3600])


def interrupt_harness(harness, interruption):
    if interruption == "restart":
        harness = harness.restart()
        assert not any(alarm.evaluable for alarm in harness.alarms.values())
    elif interruption != "none":
        harness.dispatcher.mark_gap(is_overload=interruption == "overload")
    return harness


def send_episode(harness, episode, condition, indices, offset_s):
    record = simulate_record(condition)
    rows = [
        {"ts": START_S + index + offset_s, "op": record.op.item(index), "pv": record.pv.item(index)}
        for index in indices
    ]
    for count, row in enumerate(rows, 1):
        for body in EPISODES[episode](row, rows[0]):
            harness.dispatcher.dispatch_message("plant/loops/FIC101", orjson.dumps(body), START_S)
        if count % POLL_INTERVAL_S == 0:
            harness.wait(POLL_INTERVAL_S)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.sampled_from(["normal", "stiction"]),
    st.booleans(),
    st.lists(
        st.tuples(INTERRUPTIONS, CLOCK_STEPS_S, st.sampled_from(sorted(EPISODES))),
        min_size=1,
        max_size=6,
    ),
)
def test_a_loop_is_healthy_only_on_fresh_plausible_data(condition, by_exception, steps):
    sources = [{"topic": "plant/loops/#", "format": "json", "by_exception": by_exception}]
    harness, first, offset_s = EngineHarness(sources=sources, machines=[]), 700, 0
    send_episode(harness, "good", condition, range(first), offset_s)
    assert harness.alarms[STICTION].evaluable
    for interruption, clock_step_s, episode in steps:
        harness, offset_s = interrupt_harness(harness, interruption), offset_s + clock_step_s
        send_episode(harness, episode, condition, range(first, first + EPISODE_SAMPLES), offset_s)
        first += EPISODE_SAMPLES
        alarm = harness.alarms[STICTION]
        assert alarm.active == (condition == "stiction")
        if episode in UNUSABLE_EPISODES:
            monitor = harness.engine.monitors["FIC101"]
            findings = [monitor.get_voted_finding(spec.id) for spec in monitor.faults]
            assert [item.fault for item in findings if item.verdict == "healthy"] == []
            assert not alarm.evaluable


@cache
def make_capture_body(condition, index):
    [(_, body)] = make_capture_messages(condition, 1, index)
    return body


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.sampled_from(["normal", "outer"]),
    st.lists(
        st.tuples(
            INTERRUPTIONS, st.sampled_from(["new", "duplicate", "silent", "retained", "bad"])
        ),
        max_size=8,
    ),
)
def test_a_machine_is_healthy_only_on_a_new_capture(condition, steps):
    harness, count = EngineHarness(loops=[]), 6
    for index in range(count):
        harness.wait(3600)
        harness.send([("plant/vib/P7", make_capture_body(condition, index))])
    for interruption, episode in steps:
        harness = interrupt_harness(harness, interruption)
        harness.wait(3600 if episode == "new" else 30 * 3600)
        count += episode in ("new", "retained")
        body = b"{}" if episode == "bad" else make_capture_body(condition, count - 1)
        if episode != "silent":
            harness.send([("plant/vib/P7", body)], retained=episode == "retained")
        count -= episode == "retained"
        alarm = harness.alarms[BEARING]
        assert (alarm.active, alarm.evaluable) == (condition == "outer", episode == "new")
