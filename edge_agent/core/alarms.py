"""Immutable ISA-18.2 alarm states, and the change sets that carry them to storage and sinks."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from edge_agent.core.faults import Ne107
from edge_agent.core.finding import Severity
from edge_agent.core.reasons import WAITING_FOR_DATA, ReasonCode

AlarmKey = tuple[str, str]  # asset id, fault id
Event = dict[str, Any]


class State(StrEnum):
    NORMAL = "normal"
    UNACKNOWLEDGED = "unacknowledged"
    ACKNOWLEDGED = "acknowledged"
    RETURNED = "returned_unacknowledged"
    SHELVED = "shelved"


class Transition(StrEnum):
    RAISED = "raised"
    WORSENED = "worsened"
    CLEARED = "cleared"
    ACKNOWLEDGED = "acknowledged"
    SHELVED = "shelved"
    UNSHELVED = "unshelved"


@dataclass(frozen=True, slots=True)
class Alarm:
    """Stored by field name. `since_s` is data time, and `shelved_until_s` is wall-clock time."""

    asset: str
    fault: str
    priority: str = "advisory"
    active: bool = False
    acknowledged: bool = True
    shelved_until_s: float = 0.0
    evaluable: bool = False
    reason: str = WAITING_FOR_DATA.text
    reason_code: ReasonCode = WAITING_FOR_DATA.code
    diagnosis: str = ""
    score: float = 0.0
    severity: Severity = Severity.WATCH
    point: str = ""
    model: str = ""
    event_id: str = ""
    since_s: float = 0.0
    recurrent: bool = False
    # Copied from the fault's spec while the alarm is active, so that sinks need no spec.
    action: str = ""
    fault_status: Ne107 = Ne107.NORMAL

    @property
    def key(self) -> AlarmKey:
        return self.asset, self.fault

    @property
    def state(self) -> State:
        if self.shelved_until_s:
            return State.SHELVED
        if self.active:
            return State.ACKNOWLEDGED if self.acknowledged else State.UNACKNOWLEDGED
        return State.NORMAL if self.acknowledged else State.RETURNED

    @property
    def status(self) -> Ne107:
        if self.active:
            return self.fault_status
        # NE107 has no "unknown", and an alarm that is not evaluable must not read as normal.
        return Ne107.NORMAL if self.evaluable else Ne107.CHECK_FUNCTION

    def describe(self) -> dict[str, Any]:
        """The flat form that MQTT and the HTTP API publish. Keys and value types are fixed."""
        return {
            "asset": self.asset,
            "fault": self.fault,
            "state": self.state.value,
            "active": self.active,
            "acknowledged": self.acknowledged,
            "shelved": bool(self.shelved_until_s),
            "shelved_until_ms": round(self.shelved_until_s * 1000),
            "evaluable": self.evaluable,
            "reason": self.reason,
            "reason_code": self.reason_code.value,
            "diagnosis": self.diagnosis,
            "score": self.score,
            "severity": self.severity.value if self.active else "",
            "point": self.point,
            "priority": self.priority,
            "ne107": self.status.value,
            "ne107_status": self.status.name,
            "event_id": self.event_id,
            "since_ms": round(self.since_s * 1000),
            "model": self.model,
            "action": self.action,
        }


@dataclass(slots=True)
class AlarmChangeSet:
    """The new states of changed alarms and the related events, stored in one transaction."""

    alarms: dict[AlarmKey, Alarm] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    # By asset id: the checkpoints that an event describes, such as a baseline after `relearned`.
    checkpoints: dict[str, bytes] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.alarms or self.events or self.checkpoints)


class ChangesRefusedError(Exception):
    """The receiver refused the alarms `keys`, and the events if `includes_events`."""

    def __init__(self, keys: Collection[AlarmKey], includes_events: bool) -> None:
        self.keys = keys
        self.includes_events = includes_events


class AlarmSink(Protocol):
    """A destination for alarm changes."""

    async def publish_changes(self, changes: AlarmChangeSet) -> None:
        """Return once `changes` are delivered. After an exception they are delivered again.

        After `ChangesRefusedError`, other changes continue and the refused ones are retried.
        """
