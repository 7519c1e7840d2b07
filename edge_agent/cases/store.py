"""The cases of an agent or a hub, which outlive the recordings that they were built from."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from edge_agent.assets.recording import Recording
from edge_agent.cases.episodes import CaseNote, Episode, group_episodes
from edge_agent.cases.selection import RecordingEntry, list_candidates, select_recording
from edge_agent.cases.signatures import compute_signatures, is_current_space
from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.cases import MAX_CASES, Case, Signature
from edge_agent.store.database import CorruptDatabaseError, open_database, rename_damaged_database

FILE_NAME = "cases.sqlite"
MAX_NOTES_PER_ASSET = 1000
# A case's recording is stored so that a later release can recompute its signature.
MAX_RECORDING_BYTES = 64 * 2**20
MIGRATIONS = [
    # `document` is NULL if the episode has no abnormal recording, or if its case was evicted.
    """
    CREATE TABLE cases (
        agent TEXT NOT NULL, asset TEXT NOT NULL, first_note_s REAL NOT NULL,
        note_count INTEGER NOT NULL, last_candidate INTEGER NOT NULL, document TEXT,
        recording BLOB, PRIMARY KEY (agent, asset, first_note_s));
    CREATE INDEX cases_by_time ON cases (first_note_s) WHERE document NOT NULL
    """
]
_WHERE_KEY = "WHERE agent = ? AND asset = ? AND first_note_s = ?"


class AssetRecordings(NamedTuple):
    """One asset's stored recordings. `load_blob` returns None for an evicted number."""

    agent: str
    asset: str
    entries: Sequence[RecordingEntry]
    load_blob: Callable[[int], bytes | None]


class CaseStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def load_cases(self) -> list[tuple[str, Case]]:
        """Each (agent, case), newest first."""
        rows = self.database.execute(
            "SELECT agent, document FROM cases WHERE document NOT NULL"
            " ORDER BY first_note_s DESC LIMIT ?",
            (MAX_CASES,),
        )
        return [(agent, _parse_case(document)) for agent, document in rows]

    def update_asset(self, source: AssetRecordings, notes: Sequence[CaseNote]) -> None:
        """Rebuild the asset's cases from `notes`. Signals are evaluated only for a changed one."""
        episodes = group_episodes(notes[-MAX_NOTES_PER_ASSET:])
        for episode in episodes:
            self._update_episode(source, episode)
        # A note with an earlier date, or a corrected phase, can merge two episodes.
        times_s = {episode.first_note_s for episode in episodes}
        query = "SELECT first_note_s FROM cases WHERE agent = ? AND asset = ? AND first_note_s >= ?"
        rows = self.database.execute(query, (source.agent, source.asset, min(times_s, default=0)))
        stale_keys = [(source.agent, source.asset, row[0]) for row in rows if row[0] not in times_s]
        with self.database as database:
            database.executemany(f"DELETE FROM cases {_WHERE_KEY}", stale_keys)

    def enforce_limits(self) -> int:
        """Evict the oldest cases and recordings, and return the count of evicted cases."""
        with self.database as database:
            evicted_count = database.execute(
                "UPDATE cases SET document = NULL, recording = NULL WHERE rowid IN (SELECT rowid"
                " FROM cases WHERE document NOT NULL ORDER BY first_note_s DESC LIMIT -1 OFFSET ?)",
                (MAX_CASES,),
            ).rowcount
            database.execute(
                "UPDATE cases SET recording = NULL WHERE recording NOT NULL AND rowid IN (SELECT id"
                " FROM (SELECT rowid AS id, sum(length(recording))"
                " OVER (ORDER BY first_note_s DESC) AS total_bytes"
                " FROM cases WHERE document NOT NULL) WHERE total_bytes > ?)",
                (MAX_RECORDING_BYTES,),
            )
        return evicted_count

    def _update_episode(self, source: AssetRecordings, episode: Episode) -> None:
        key = source.agent, source.asset, episode.first_note_s
        row = self.database.execute(f"SELECT * FROM cases {_WHERE_KEY}", key).fetchone()
        candidates = list_candidates(episode, source.entries)
        if not (row or candidates):
            return
        note_count, last_candidate = len(episode.items), max(candidates, default=0)
        blob = row["recording"] if row else None
        signature = _parse_case(row["document"]).signature if row and row["document"] else None
        is_changed = (
            not row or row["note_count"] != note_count or row["last_candidate"] < last_candidate
        )
        if is_changed:
            recordings = _decode_recordings([blob, *map(source.load_blob, candidates)])
            if selected := select_recording(recordings, episode.event_ids):
                blob, signature = selected[0].to_bytes(), selected[1]
        if signature and not is_current_space(signature.space):
            signature = _recompute_signature(blob) or signature
        document = signature and episode.build_case(source.asset, signature).model_dump_json()
        if is_changed or document != row["document"]:
            with self.database as database:
                database.execute(
                    "INSERT OR REPLACE INTO cases VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*key, note_count, last_candidate, document, blob),
                )


@contextmanager
def open_case_store(directory: Path) -> Iterator[CaseStore]:
    with open_derived_database(directory / FILE_NAME, MIGRATIONS) as database:
        yield CaseStore(database)


@contextmanager
def open_derived_database(path: Path, migrations: Sequence[str]) -> Iterator[sqlite3.Connection]:
    """A damaged file is renamed, since it can be rebuilt from the notes and recordings."""
    try:
        database = open_database(path, migrations, durable=False)
    except CorruptDatabaseError:
        rename_damaged_database(path)
        database = open_database(path, migrations, durable=False)
    try:
        with closing(database):
            yield database
    except sqlite3.Error as error:
        raise PlantwatchError(f"{path}: {error}") from error


def _parse_case(document: str) -> Case:
    try:
        return Case.model_validate_json(document)
    except ValueError as error:
        raise sqlite3.DatabaseError("a stored case is invalid") from error


def _decode_recordings(blobs: Sequence[bytes | None]) -> list[Recording]:
    recordings = []
    for blob in filter(None, blobs):
        with suppress(PlantwatchError):  # one damaged recording must not hide the others
            recordings.append(Recording.from_bytes(blob))
    return recordings


def _recompute_signature(blob: bytes | None) -> Signature | None:
    return next(iter(compute_signatures(_decode_recordings([blob]))), None)
