"""One occurrence of an alarm, from raising to clearing, reconstructed from the audit trail."""

from collections.abc import Sequence
from dataclasses import dataclass

from edge_agent.core.alarms import Event, Transition
from edge_agent.core.finding import Finding, Verdict

TRANSITIONS_WITH_EVIDENCE = (Transition.RAISED, Transition.WORSENED)


@dataclass(frozen=True, slots=True)
class AlarmOccurrence:
    """`cause` is the transition whose evidence to show. `events` are oldest first."""

    cause: Event
    events: list[Event]

    @classmethod
    def from_event(cls, event: Event, audit_trail: Sequence[Event]) -> "AlarmOccurrence":
        """The occurrence that contains `event`, which may be older than `audit_trail`."""
        events = [entry for entry in audit_trail if entry.get("fault") == event["fault"]]
        ids = [entry["id"] for entry in events]
        if event["id"] not in ids:
            return cls(event, [event])
        position = ids.index(event["id"])
        raised = [index for index, entry in enumerate(events) if entry["type"] == Transition.RAISED]
        start = max((index for index in raised if index <= position), default=0)
        stop = min((index for index in raised if index > position), default=len(events))
        preceding = events[start : position + 1]
        causes = [entry for entry in preceding if entry["type"] in TRANSITIONS_WITH_EVIDENCE]
        return cls(causes[-1] if causes else event, events[start:stop])

    @property
    def finding(self) -> Finding:
        cause = self.cause
        indicators = cause.get("figures", {})
        return Finding(cause["fault"], Verdict.FAULT, cause["diagnosis"], indicators=indicators)

    def contains_event(self, event_id: str) -> bool:
        return any(entry["event_id"] == event_id for entry in self.events)
