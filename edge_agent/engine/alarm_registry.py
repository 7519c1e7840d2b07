"""The current state of every alarm, and the changes that are not yet stored."""

import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from edge_agent.core.alarms import Alarm, AlarmChangeSet, AlarmKey, Event, Transition
from edge_agent.core.faults import FaultSpec
from edge_agent.core.finding import Finding
from edge_agent.core.reasons import WAITING_FOR_DATA
from edge_agent.engine.alarm_transitions import apply_finding, apply_spec, unshelve_alarm


class AlarmRegistry:
    def __init__(self, stored_alarms: Iterable[Alarm] = ()) -> None:
        self.alarms: dict[AlarmKey, Alarm] = {}
        self.on_change: Callable[[], None] = lambda: None
        self._unregistered = {alarm.key: alarm for alarm in stored_alarms}
        self._shelved: set[AlarmKey] = set()
        self._changes = AlarmChangeSet()

    @property
    def removed_alarms(self) -> list[Alarm]:
        """The stored alarms that the configuration no longer has."""
        return list(self._unregistered.values())

    def register_alarm(self, asset_id: str, spec: FaultSpec, priority: str) -> Alarm:
        """A stored alarm keeps its state, but is not evaluable until new data is evaluated."""
        key = asset_id, spec.id
        if stored := self._unregistered.pop(key, None):
            code, text = WAITING_FOR_DATA
            alarm = replace(
                stored, priority=priority, evaluable=False, reason=text, reason_code=code
            )
            alarm = apply_spec(alarm, spec)
        else:
            alarm = Alarm(asset_id, spec.id, priority)
        self.alarms[key] = alarm
        if alarm.shelved_until_s:
            self._shelved.add(key)
        return alarm

    def apply_finding(
        self, asset_id: str, spec: FaultSpec, finding: Finding, point_id: str, time_s: float
    ) -> Event | None:
        """Update an alarm with a vote's result, and return the event of any transition."""
        previous = self.alarms[asset_id, spec.id]
        alarm, transition = apply_finding(previous, spec, finding, point_id, time_s)
        if transition:
            figures = dict(finding.indicators)
            return self.record_transition(
                alarm, transition, time_s, id=alarm.event_id, figures=figures
            )
        if alarm != previous:
            self._store_alarm(alarm)
        return None

    def record_transition(
        self, alarm: Alarm, transition: Transition, time_s: float, **details: Any
    ) -> Event:
        """Make `alarm` the current state, and add its transition to the audit trail."""
        if transition is Transition.SHELVED:
            self._shelved.add(alarm.key)
        self._store_alarm(alarm)
        return self.emit_event(transition.value, time_s, **alarm.describe(), **details)

    def emit_event(self, event_type: str, time_s: float, **details: Any) -> Event:
        event = {"id": uuid.uuid4().hex, "type": event_type, "ts_ms": round(time_s * 1000)}
        event |= details
        self._changes.events.append(event)
        self.on_change()
        return event

    def attach_checkpoint(self, asset_id: str, checkpoint: bytes) -> None:
        """Store `checkpoint` in the same transaction as the pending events."""
        self._changes.checkpoints[asset_id] = checkpoint

    def unshelve_expired_alarms(self, now_s: float) -> list[AlarmKey]:
        expired = [key for key in self._shelved if self.alarms[key].shelved_until_s <= now_s]
        for key in expired:
            self._shelved.remove(key)
            alarm, transition = unshelve_alarm(self.alarms[key])
            if transition:
                self.record_transition(alarm, transition, now_s, by="", comment="shelf expired")
        return expired

    def take_changes(self) -> AlarmChangeSet:
        changes, self._changes = self._changes, AlarmChangeSet()
        return changes

    def _store_alarm(self, alarm: Alarm) -> None:
        self.alarms[alarm.key] = self._changes.alarms[alarm.key] = alarm
        self.on_change()
