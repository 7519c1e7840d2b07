"""The durable state: alarms, their audit trail, delivery cursors, notes and checkpoints."""

import logging
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson
from pydantic import TypeAdapter, ValidationError

from edge_agent.core.alarms import Alarm, AlarmChangeSet, AlarmKey, Event
from edge_agent.store.database import open_database
from edge_agent.user_requests import Note, RequestError

log = logging.getLogger(__name__)

MAX_EVENTS = 200_000
# Above this, the oldest events are deleted even if a sink has not delivered them.
MAX_UNDELIVERED_EVENTS = 400_000
MAX_NOTES = 1_000_000

MIGRATIONS = [
    """
    CREATE TABLE alarms (asset TEXT, fault TEXT, alarm BLOB NOT NULL, PRIMARY KEY (asset, fault));
    CREATE TABLE events (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, asset TEXT,
        event BLOB NOT NULL, published INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX events_by_asset ON events (asset);
    CREATE INDEX events_to_publish ON events (number) WHERE NOT published;
    CREATE TABLE notes (
        number INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT NOT NULL UNIQUE,
        asset TEXT NOT NULL, note BLOB NOT NULL, uploaded INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX notes_by_asset ON notes (asset);
    CREATE INDEX notes_to_upload ON notes (number) WHERE NOT uploaded;
    CREATE TABLE checkpoints (asset TEXT PRIMARY KEY, checkpoint BLOB NOT NULL)
    """,
    # A cursor for each sink replaces `events.published`, which SQLite before 3.35 cannot drop.
    """
    CREATE TABLE delivery_cursors (sink TEXT PRIMARY KEY, event_number INTEGER NOT NULL);
    INSERT INTO delivery_cursors SELECT 'mqtt', coalesce(
        (SELECT min(number) - 1 FROM events WHERE NOT published),
        (SELECT max(number) FROM events), 0);
    DROP INDEX events_to_publish;
    ALTER TABLE notes ADD COLUMN fingerprint_version INTEGER NOT NULL DEFAULT 1;
    CREATE TABLE properties (name TEXT PRIMARY KEY, value BLOB NOT NULL)
    """,
]
_SAVE_CHECKPOINT = "INSERT OR REPLACE INTO checkpoints VALUES (?, ?)"


class StateStore:
    def __init__(self, directory: Path) -> None:
        self.database = open_database(directory / "state.sqlite", MIGRATIONS, durable=True)
        # By asset id: checkpoints that the agent before a reload could not store.
        self.unsaved_checkpoints: Mapping[str, bytes] = {}

    def load_alarms(self) -> list[Alarm]:
        documents = self._load_documents("SELECT alarm FROM alarms")
        try:
            return TypeAdapter(list[Alarm]).validate_python(documents)
        except ValidationError as error:
            raise sqlite3.DatabaseError("a stored alarm is invalid") from error

    def save_changes(self, changes: AlarmChangeSet) -> int:
        """Store `changes` in one transaction. Returns the count of undelivered events pruned."""
        with self.database as database:
            database.executemany(_SAVE_CHECKPOINT, changes.checkpoints.items())
            database.executemany(
                "INSERT OR REPLACE INTO alarms VALUES (?, ?, ?)",
                [(*key, _encode_json(alarm)) for key, alarm in changes.alarms.items()],
            )
            database.executemany(
                "INSERT OR IGNORE INTO events (id, asset, event) VALUES (?, ?, ?)",
                [
                    (event["id"], event.get("asset"), _encode_json(event))
                    for event in changes.events
                ],
            )
            return self._prune_events()

    def load_property(self, name: str, default: Any = None) -> Any:
        """The JSON value that `save_property` stored under `name`."""
        values = self._load_documents("SELECT value FROM properties WHERE name = ?", name)
        return values[0] if values else default

    def save_property(self, name: str, value: object) -> None:
        with self.database as database:
            query = "INSERT OR REPLACE INTO properties VALUES (?, ?)"
            database.execute(query, (name, _encode_json(value)))

    def delete_alarms(self, keys: Iterable[AlarmKey]) -> None:
        with self.database as database:
            database.executemany("DELETE FROM alarms WHERE asset = ? AND fault = ?", keys)

    def set_cursors(self, sinks: Collection[str]) -> None:
        """Keep a cursor for exactly `sinks`. A new one starts after the latest event."""
        stored = {row[0] for row in self.database.execute("SELECT sink FROM delivery_cursors")}
        with self.database as database:
            database.executemany(
                "DELETE FROM delivery_cursors WHERE sink = ?",
                [(sink,) for sink in stored - set(sinks)],
            )
            database.executemany(
                "INSERT INTO delivery_cursors SELECT ?, coalesce(max(number), 0) FROM events",
                [(sink,) for sink in set(sinks) - stored],
            )

    def load_undelivered_events(self, sink: str, limit: int, after_id: str = "") -> list[Event]:
        """The events that follow both the cursor of `sink` and the event `after_id`, if stored."""
        query = (
            "SELECT event FROM events WHERE number > max("
            "(SELECT event_number FROM delivery_cursors WHERE sink = ?),"
            " coalesce((SELECT number FROM events WHERE id = ?), 0)) ORDER BY number LIMIT ?"
        )
        return self._load_documents(query, sink, after_id, limit)

    def advance_cursor(self, sink: str, event_id: str) -> None:
        """Mark the events up to `event_id` as delivered. No effect if that event is not stored."""
        with self.database as database:
            database.execute(
                "UPDATE delivery_cursors SET event_number = max(event_number,"
                " coalesce((SELECT number FROM events WHERE id = ?), 0)) WHERE sink = ?",
                (event_id, sink),
            )

    def load_events(self, asset: str | None = None, limit: int = MAX_EVENTS) -> list[Event]:
        """The audit trail's last `limit` entries, oldest first."""
        return self._load_latest("event", asset, limit)

    def load_event(self, event_id: str) -> Event | None:
        events = self._load_documents("SELECT event FROM events WHERE id = ?", event_id)
        return events[0] if events else None

    def add_note(self, note: Note, now_s: float) -> dict[str, Any]:
        """Store `note` unless it is a duplicate, and return it as stored."""
        fingerprint = note.compute_fingerprint(now_s)
        query = "SELECT note FROM notes WHERE fingerprint = ?"
        if duplicates := self._load_documents(query, fingerprint):
            return duplicates[0]
        for old_fingerprint, ts in note.list_version1_fingerprints(now_s):
            for old in self._load_documents(
                f"{query} AND fingerprint_version = 1", old_fingerprint
            ):
                if (old["author"] or None) == (note.author or None) and ts in (None, old["ts"]):
                    return old
        if (self.database.execute("SELECT max(number) FROM notes").fetchone()[0] or 0) >= MAX_NOTES:
            raise RequestError(f"this agent has reached its limit of {MAX_NOTES:,} notes")
        stored = note.model_dump() | {"id": note.id or fingerprint, "received_s": now_s}
        stored["ts"] = now_s if note.ts is None else note.ts
        if note.event_id and (event := self.load_event(note.event_id)):
            # Copied into the note, since the audit trail is pruned and is not uploaded.
            keys = ("fault", "diagnosis", "model", "ts_ms")
            stored["alarm"] = {key: event.get(key) for key in keys}
        with self.database as database:
            database.execute(
                "INSERT INTO notes (fingerprint, asset, note, fingerprint_version)"
                " VALUES (?, ?, ?, 2)",
                (fingerprint, note.asset, _encode_json(stored)),
            )
        return stored

    def load_notes(self, asset: str | None = None, limit: int = MAX_NOTES) -> list[dict[str, Any]]:
        """The last `limit` notes, oldest first."""
        return self._load_latest("note", asset, limit)

    def load_unsent_notes(self, limit: int) -> list[tuple[str, bytes]]:
        """The fingerprint and JSON of the oldest notes that the hub has not acknowledged."""
        query = "SELECT fingerprint, note FROM notes WHERE NOT uploaded ORDER BY number LIMIT ?"
        return self.database.execute(query, (limit,)).fetchall()

    def count_unsent_notes(self) -> int:
        return self.database.execute("SELECT count(*) FROM notes WHERE NOT uploaded").fetchone()[0]

    def mark_notes_sent(self, fingerprints: Iterable[str]) -> None:
        with self.database as database:
            query = "UPDATE notes SET uploaded = 1 WHERE fingerprint = ?"
            database.executemany(query, [(fingerprint,) for fingerprint in fingerprints])

    def load_checkpoints(self) -> Iterator[tuple[str, bytes]]:
        """Each (asset id, checkpoint). A row on a damaged page is logged and skipped."""
        yield from self.unsaved_checkpoints.items()
        query = "SELECT CAST(checkpoint AS BLOB) FROM checkpoints WHERE asset = ?"
        for (asset_id,) in self.database.execute("SELECT asset FROM checkpoints").fetchall():
            try:
                if asset_id not in self.unsaved_checkpoints:
                    yield asset_id, self.database.execute(query, (asset_id,)).fetchone()[0]
            except sqlite3.DatabaseError as error:
                log.warning("%s starts empty, as its checkpoint is unreadable: %s", asset_id, error)

    def save_checkpoints(self, checkpoints: Mapping[str, bytes]) -> None:
        with self.database as database:
            database.executemany(_SAVE_CHECKPOINT, checkpoints.items())

    def _prune_events(self) -> int:
        newest, cursor = self.database.execute(
            "SELECT (SELECT coalesce(max(number), 0) FROM events),"
            " (SELECT coalesce(min(event_number), 1 << 62) FROM delivery_cursors)"
        ).fetchone()
        query = "DELETE FROM events WHERE number <= ?"
        self.database.execute(query, (min(newest - MAX_EVENTS, cursor),))
        if newest - cursor <= MAX_UNDELIVERED_EVENTS:
            return 0
        return self.database.execute(query, (newest - MAX_UNDELIVERED_EVENTS,)).rowcount

    def _load_latest(self, column: str, asset: str | None, limit: int) -> list[dict[str, Any]]:
        where, values = ("", []) if asset is None else ("WHERE asset = ?", [asset])
        query = f"SELECT {column} FROM {column}s {where} ORDER BY number DESC LIMIT ?"
        return self._load_documents(query, *values, limit)[::-1]

    def _load_documents(self, query: str, *values: object) -> list[dict[str, Any]]:
        try:
            return [orjson.loads(row[0]) for row in self.database.execute(query, values)]
        except orjson.JSONDecodeError as error:
            raise sqlite3.DatabaseError("a stored row is not valid JSON") from error


def _encode_json(document: object) -> bytes:
    return orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)
