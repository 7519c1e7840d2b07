"""The ISA-18.2 state machine, as pure functions from an alarm to its next state."""

import uuid
from dataclasses import replace

from edge_agent.core.alarms import Alarm, Transition
from edge_agent.core.faults import FaultSpec, Ne107
from edge_agent.core.finding import Finding, Verdict

# An alarm that is raised again within this time stays active at least as long: no chattering.
RECURRENCE_S = 600
# The score changes with every window, and is published only after a change of this size.
SCORE_DEADBAND = 0.2

AlarmUpdate = tuple[Alarm, Transition | None]


def apply_finding(
    alarm: Alarm, spec: FaultSpec, finding: Finding, point_id: str, time_s: float
) -> AlarmUpdate:
    """`finding` is a vote's result. An unknown verdict neither raises nor clears."""
    is_evaluable = finding.verdict is not Verdict.UNKNOWN
    if _is_still_normal(alarm, finding):
        return alarm, None
    alarm = replace(
        alarm, evaluable=is_evaluable, reason=finding.reason, reason_code=finding.reason_code
    )
    if not is_evaluable:
        return alarm, None
    alarm, transition = _apply_verdict(alarm, finding, time_s)
    score, diagnosis, point = alarm.score, alarm.diagnosis, alarm.point
    if transition or abs(finding.score - score) >= SCORE_DEADBAND or not diagnosis:
        score = round(finding.score, 3)
    if finding.verdict is Verdict.FAULT or not alarm.active:
        diagnosis, point = finding.diagnosis or diagnosis, point_id if alarm.active else ""
    event_id = uuid.uuid4().hex if transition else alarm.event_id
    alarm = replace(
        alarm, model=finding.model, score=score, diagnosis=diagnosis, point=point, event_id=event_id
    )
    return apply_spec(alarm, spec), transition


def apply_spec(alarm: Alarm, spec: FaultSpec) -> Alarm:
    """Set the recommended action and the NE107 status for the alarm's diagnosis."""
    if not alarm.active:
        return replace(alarm, action="", fault_status=Ne107.NORMAL) if alarm.action else alarm
    action = spec.get_action(alarm.diagnosis, alarm.severity)
    return replace(alarm, action=action, fault_status=spec.get_status(alarm.diagnosis))


def acknowledge_alarm(alarm: Alarm) -> AlarmUpdate:
    if alarm.acknowledged:
        return alarm, None
    return replace(alarm, acknowledged=True), Transition.ACKNOWLEDGED


def shelve_alarm(alarm: Alarm, until_s: float) -> AlarmUpdate:
    return replace(alarm, shelved_until_s=until_s), Transition.SHELVED


def unshelve_alarm(alarm: Alarm) -> AlarmUpdate:
    """An alarm that is still active needs a new acknowledgement."""
    if not alarm.shelved_until_s:
        return alarm, None
    return replace(alarm, shelved_until_s=0.0, acknowledged=not alarm.active), Transition.UNSHELVED


def _is_still_normal(alarm: Alarm, finding: Finding) -> bool:
    """Whether `finding` changes nothing, as for nearly every window."""
    return (
        finding.verdict is Verdict.HEALTHY
        and alarm.evaluable
        and not alarm.active
        and (alarm.reason, alarm.model) == (finding.reason, finding.model)
        and alarm.diagnosis == finding.diagnosis != ""
        and not alarm.point
        and abs(finding.score - alarm.score) < SCORE_DEADBAND
    )


def _apply_verdict(alarm: Alarm, finding: Finding, time_s: float) -> AlarmUpdate:
    is_recent = bool(alarm.event_id) and abs(time_s - alarm.since_s) < RECURRENCE_S
    if finding.verdict is Verdict.HEALTHY:
        if not alarm.active or (alarm.recurrent and is_recent):
            return alarm, None
        return replace(alarm, active=False, since_s=time_s), Transition.CLEARED
    if alarm.active and finding.severity.rank <= alarm.severity.rank:
        return alarm, None
    alarm = replace(alarm, acknowledged=False, severity=finding.severity)
    if alarm.active:
        return alarm, Transition.WORSENED
    return replace(alarm, active=True, since_s=time_s, recurrent=is_recent), Transition.RAISED
