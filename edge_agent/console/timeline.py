"""The audit trail and the notes as one timeline, for the history page and for CSV."""

import heapq
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from edge_agent.core.alarms import AlarmKey, Transition
from edge_agent.pages import spreadsheet
from edge_agent.pages.formatting import to_local_time
from edge_agent.store.batch_queries import iter_documents

Entry = dict[str, Any]

COLUMNS = (
    *("time", "type", "asset", "point", "fault", "diagnosis", "severity", "priority", "score"),
    *("state", "reason", "by", "verdict", "comment", "gateway", "model", "event_id"),
    *("reason_code", "shelved_until", "shelved_for_s"),
)


def iter_timeline(database: sqlite3.Connection, asset: str | None, limit: int) -> Iterator[Entry]:
    """The last `limit` events and `limit` notes, in order of arrival."""
    events = map(orjson.loads, iter_documents(database, "event", asset, limit))
    notes = map(_convert_note, map(orjson.loads, iter_documents(database, "note", asset, limit)))
    return heapq.merge(events, notes, key=lambda entry: entry.get("received_ms") or entry["ts_ms"])


def add_shelve_durations(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Add `shelved_for_s`: the requested duration to `shelved`, the elapsed one to `unshelved`."""
    shelved_ms: dict[AlarmKey, int] = {}
    for entry in entries:
        duration_ms = None
        if entry["type"] == Transition.SHELVED:
            shelved_ms.setdefault((entry["asset"], entry["fault"]), entry["ts_ms"])
            duration_ms = entry["shelved_until_ms"] - entry["ts_ms"]
        elif entry["type"] == Transition.UNSHELVED and (
            start_ms := shelved_ms.pop((entry["asset"], entry["fault"]), None)
        ):
            duration_ms = entry["ts_ms"] - start_ms
        yield entry if duration_ms is None else entry | {"shelved_for_s": round(duration_ms / 1000)}


def _convert_note(note: Entry) -> Entry:
    return {
        "type": "note",
        "ts_ms": note["ts"] * 1000,
        "received_ms": note["received_s"] * 1000,
        "by": note["author"],
        "comment": note["text"],
        **{key: note[key] for key in ("asset", "verdict", "event_id")},
        **{key: note["alarm"][key] for key in ("fault", "diagnosis") if "alarm" in note},
    }


def encode_csv_header() -> bytes:
    return spreadsheet.encode_header(COLUMNS)


def encode_csv_rows(entries: Iterable[Entry]) -> bytes:
    return spreadsheet.encode_rows(COLUMNS, map(_add_formatted_times, entries))


def _add_formatted_times(entry: Entry) -> Entry:
    until_ms = entry.get("shelved_until_ms")
    shelved_until = _format_time(until_ms) if until_ms else ""
    return entry | {"time": _format_time(entry["ts_ms"]), "shelved_until": shelved_until}


def _format_time(time_ms: float) -> str:
    local_time = to_local_time(time_ms / 1000)
    return local_time.isoformat(timespec="milliseconds") if local_time else ""
