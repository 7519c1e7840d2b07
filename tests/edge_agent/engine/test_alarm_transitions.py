from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.faults import BEARING_FAULT
from edge_agent.core.alarms import Alarm, State, Transition
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import Finding, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.engine.alarm_transitions import (
    RECURRENCE_S,
    acknowledge_alarm,
    apply_finding,
    shelve_alarm,
    unshelve_alarm,
)

HEALTHY = Finding(BEARING, Verdict.HEALTHY)
UNKNOWN = Finding.create_unknown(BEARING, Reason(ReasonCode.NO_DATA, "no data"))
WATCH, PLAN, URGENT = (
    Finding(BEARING, Verdict.FAULT, "outer", 0.9, severity=severity) for severity in Severity
)
STEPS = st.lists(
    st.sampled_from([HEALTHY, UNKNOWN, WATCH, URGENT, "acknowledge", "shelve", "unshelve"]),
    max_size=60,
)


def apply_step(alarm, step, time_s=0.0):
    if isinstance(step, Finding):
        return apply_finding(alarm, BEARING_FAULT, step, "", time_s)
    if step == "shelve":
        return shelve_alarm(alarm, 1e9)
    return {"acknowledge": acknowledge_alarm, "unshelve": unshelve_alarm}[step](alarm)


def list_transitions(steps, interval_s=0):
    alarm, transitions = Alarm("P7", BEARING), []
    for index, step in enumerate(steps):
        alarm, transition = apply_step(alarm, step, index * interval_s)
        transitions.append(transition)
    return transitions


def test_transitions_follow_isa_18_2():
    alarm = Alarm("P7", BEARING)
    path = [
        (WATCH, State.UNACKNOWLEDGED),
        ("acknowledge", State.ACKNOWLEDGED),
        (PLAN, State.UNACKNOWLEDGED),
        (HEALTHY, State.RETURNED),
        (WATCH, State.UNACKNOWLEDGED),
        ("acknowledge", State.ACKNOWLEDGED),
        ("shelve", State.SHELVED),
        ("unshelve", State.UNACKNOWLEDGED),
        (HEALTHY, State.RETURNED),
        ("acknowledge", State.NORMAL),
    ]
    for hour, (step, state) in enumerate(path):
        alarm, transition = apply_step(alarm, step, 3600.0 * hour)
        assert transition
        assert alarm.state is state


def test_only_higher_severity_causes_another_transition():
    transitions = list_transitions([PLAN, WATCH, PLAN, URGENT])
    assert transitions == [Transition.RAISED, None, None, Transition.WORSENED]


@given(STEPS)
def test_only_verdicts_change_active_and_unevaluable_alarm_is_never_normal(steps):
    alarm = Alarm("P7", BEARING)
    field_types = {key: type(value) for key, value in alarm.describe().items()}
    for second, step in enumerate(steps):
        was_active = alarm.active
        alarm, _ = apply_step(alarm, step, second)
        if step is UNKNOWN or isinstance(step, str):
            assert alarm.active == was_active
        described = alarm.describe()
        assert (described["ne107"] == 0) == (alarm.evaluable and not alarm.active)
        assert bool(described["action"]) == alarm.active
        assert {key: type(value) for key, value in described.items()} == field_types


@given(STEPS)
def test_an_alarm_cannot_chatter(steps):
    transitions = list_transitions(steps, interval_s=100)
    raised_s = [
        100 * index for index, transition in enumerate(transitions) if transition == "raised"
    ]
    assert all(b[1] - a[0] >= RECURRENCE_S for a, b in pairwise(pairwise(raised_s)))
