import pytest

from edge_agent.console.alarm_occurrences import AlarmOccurrence


@pytest.mark.parametrize(
    ("event_id", "cause", "expected_ids"),
    [("a", "a", "abcd"), ("b", "a", "abcd"), ("d", "c", "abcd"), ("e", "e", "e")],
)
def test_any_event_leads_to_the_evidence_of_its_own_occurrence(event_id, cause, expected_ids):
    types = {"a": "raised", "b": "acknowledged", "c": "worsened", "d": "cleared", "e": "raised"}
    events = {
        key: {"id": key, "type": event_type, "fault": "bearing"}
        for key, event_type in types.items()
    }
    others = [{"id": "x", "type": "raised", "fault": "sensor"}, {"id": "y", "type": "relearned"}]
    occurrence = AlarmOccurrence.from_event(events[event_id], [*events.values(), *others])
    assert occurrence.cause["id"] == cause
    assert "".join(event["id"] for event in occurrence.events) == expected_ids
