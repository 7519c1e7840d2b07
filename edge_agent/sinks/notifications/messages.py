"""Builds notification messages from events."""

import hashlib
import time
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from edge_agent.assets.registry import find_fault_spec
from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Event, Transition
from edge_agent.core.finding import Severity
from edge_agent.core.reasons import ReasonCode

# An event's own keys, plus `agent`, `time`, `title`, `text` and `url`.
Message = dict[str, Any]

MAX_DIGEST_LINES = 50
MAX_DIGEST_EVENTS = 1000


class MessageBuilder:
    def __init__(self, config: AgentConfig) -> None:
        self._agent = config.agent
        self._assets = {asset.id: asset for asset in config.assets}
        self._console_url = (config.console_url or config.http.url).rstrip("/")

    def get_area(self, event: Event) -> str | None:
        """None for an event that is not about a configured asset."""
        asset = self._assets.get(event.get("asset", ""))
        return asset.area if asset else None

    def build_event_message(self, event: Event) -> Message:
        asset = self._assets.get(event.get("asset", ""))
        details = {"area": asset.area, "description": asset.description} if asset else {}
        if event.get("event_id"):
            path = f"/alarms/{quote(event['event_id'], safe='')}"
        else:
            path = f"/assets/{quote(event['asset'], safe='')}" if "asset" in event else "/system"
        lines = [
            " · ".join(filter(None, (details.get("description"), details.get("area")))),
            event.get("reason"),
            event.get("action"),
            ": ".join(filter(None, (event.get("by"), event.get("comment")))),
        ]
        return self._complete_message(event | details, _format_title(event), lines, path)

    def build_digest(self, events: Sequence[Event]) -> Message:
        """Its `id` depends only on the events, so that a receiver can drop a repeat."""
        counts = Counter(event["type"].replace("_", " ") for event in events)
        title = f"{len(events)} events: " + ", ".join(f"{n} {kind}" for kind, n in counts.items())
        worst_first = sorted(events, key=_rank_event, reverse=True)
        lines = [_format_title(event) for event in worst_first[:MAX_DIGEST_LINES]]
        if len(events) > MAX_DIGEST_LINES:
            lines.append(f"and {len(events) - MAX_DIGEST_LINES} more")
        fields = {
            "id": hashlib.sha256("".join(event["id"] for event in events).encode()).hexdigest()[
                :32
            ],
            "type": "digest",
            "ts_ms": events[-1]["ts_ms"],
            "count": len(events),
            "events": [
                self.build_event_message(event) for event in worst_first[:MAX_DIGEST_EVENTS]
            ],
        }
        return self._complete_message(fields, title, lines, "/history")

    def build_announcement(self, message_type: str, title: str, text: str) -> Message:
        fields = {"id": uuid.uuid4().hex, "type": message_type, "ts_ms": round(time.time() * 1000)}
        return self._complete_message(fields, title, [text], "/")

    def _complete_message(
        self, fields: Event, title: str, lines: Sequence[str | None], path: str
    ) -> Message:
        url = self._console_url + path
        return fields | {
            "agent": self._agent,
            "time": _format_time(fields["ts_ms"]),
            "title": " ".join(title.split()),  # one line, as it becomes a header
            "text": "\n".join([*filter(None, lines), url]),
            "url": url,
        }


def _format_title(event: Event) -> str:
    event_type = event["type"].replace("_", " ")
    if "fault" not in event:
        return f"{event.get('asset') or event.get('gateway')}: {event_type}"
    if event.get("reason_code") == ReasonCode.REMOVED:
        event_type = "removed"
    fault = find_fault_spec(event["fault"]).format_title(event["diagnosis"])
    severity = f" ({event['severity']})" if event["severity"] else ""
    return f"{event['asset']}: {fault}, {event_type}{severity}"


def _rank_event(event: Event) -> int:
    is_announced = event["type"] in (Transition.RAISED, Transition.WORSENED)
    return Severity(event["severity"]).rank if is_announced else -1


def _format_time(time_ms: int) -> str:
    try:
        return datetime.fromtimestamp(time_ms / 1000, UTC).isoformat(timespec="seconds")
    except (ValueError, OverflowError, OSError):  # the data's clock is not a date
        return ""
