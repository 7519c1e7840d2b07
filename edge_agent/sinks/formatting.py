"""Formats an alarm or an event as one line of text."""

from collections.abc import Mapping
from typing import Any


def describe_alarm(alarm: Mapping[str, Any]) -> str:
    name = f"{alarm['asset']} {alarm['fault']}"
    if alarm["active"]:
        return f"{name}: ALARM, {_format_finding(alarm)}"
    if not alarm["evaluable"]:
        return f"{name}: unknown ({alarm['reason']})"
    return f"{name}: healthy" + (f" ({alarm['reason']})" if alarm["reason"] else "")


def describe_event(event: Mapping[str, Any]) -> str:
    subject = " ".join(event[key] for key in ("gateway", "asset", "fault") if key in event)
    if event["type"] in ("raised", "worsened"):
        return f"ALARM {event['type']}: {subject}, {_format_finding(event)}. {event['action']}"
    return f"{event['type']}: {subject}"


def _format_finding(alarm: Mapping[str, Any]) -> str:
    return f"diagnosis {alarm['diagnosis']}, score {alarm['score']:.2f}, {alarm['severity']}"
