"""The routine recordings of each asset, and each alarm's evidence, within a quota."""

import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Protocol

from pydantic import PositiveFloat

from edge_agent.settings.base import Seconds, Section
from edge_agent.store.database import WAL_LIMIT_BYTES, get_used_bytes, open_database

# A separate file, so that deleting recordings frees disk space for notes.
FILE_NAME = "history.sqlite"
PAGE_BYTES = 4096
MIGRATIONS = [
    """
    CREATE TABLE recordings (
        number INTEGER PRIMARY KEY AUTOINCREMENT, asset TEXT NOT NULL, point TEXT NOT NULL,
        time_s REAL NOT NULL, event_id TEXT NOT NULL, recording BLOB NOT NULL);
    CREATE INDEX recordings_by_asset ON recordings (asset, event_id, point, number, time_s);
    CREATE INDEX recordings_by_event ON recordings (event_id, number);
    -- A separate table, since updating a flag would rewrite the whole recording.
    CREATE TABLE unsent (number INTEGER PRIMARY KEY, routine INTEGER, time_s REAL);
    CREATE INDEX unsent_in_turn ON unsent (routine, number);
    CREATE TRIGGER added AFTER INSERT ON recordings
        BEGIN INSERT INTO unsent VALUES (new.number, new.event_id = '', new.time_s); END;
    CREATE TRIGGER deleted AFTER DELETE ON recordings
        BEGIN DELETE FROM unsent WHERE number = old.number; END
    """
]


class HistoryConfig(Section):
    """The routine recordings that are stored, so that a late note can still label signals."""

    every: Seconds = 3600
    keep: Seconds = 10 * 86400
    quota_mb: PositiveFloat = 2000


class StorableRecording(Protocol):
    @property
    def asset(self) -> str: ...

    @property
    def point(self) -> str: ...

    @property
    def event_id(self) -> str: ...

    @property
    def time_s(self) -> float: ...

    def to_bytes(self) -> bytes: ...


def limit_log_size(database: sqlite3.Connection, max_bytes: float) -> int:
    """Checkpoint the write-ahead log at half of the returned size, which counts toward a quota."""
    log_bytes = round(min(2 * WAL_LIMIT_BYTES, max_bytes))
    database.execute(f"PRAGMA wal_autocheckpoint = {1 + log_bytes // 2 // PAGE_BYTES}")
    return log_bytes


class HistoryStore:
    def __init__(self, directory: Path, config: HistoryConfig) -> None:
        self.database = open_database(directory / FILE_NAME, MIGRATIONS, durable=False)
        self.evicted_count = 0
        self._summary_bytes = 0
        log_bytes = limit_log_size(self.database, config.quota_mb * 1e6 / 4)
        self._quota_bytes = config.quota_mb * 1e6 - log_bytes
        # Retention is by count, so that one wrong timestamp cannot expire a whole history.
        self._max_recordings_per_point = math.ceil(config.keep / config.every)

    def add_recordings(self, recordings: Sequence[StorableRecording]) -> None:
        with self.database as database:
            for recording in recordings:
                database.execute(
                    "INSERT INTO recordings VALUES (NULL, ?, ?, ?, ?, ?)",
                    (
                        recording.asset,
                        recording.point,
                        recording.time_s,
                        recording.event_id,
                        recording.to_bytes(),
                    ),
                )
                database.execute(
                    "DELETE FROM recordings WHERE number IN (SELECT number FROM recordings"
                    " WHERE asset = ? AND event_id = '' AND point = ?"
                    " ORDER BY number DESC LIMIT -1 OFFSET ?)",
                    (recording.asset, recording.point, self._max_recordings_per_point),
                )
                self._enforce_quota()

    def set_summary_bytes(self, size_bytes: int) -> None:
        """Reduce the recordings' quota by `size_bytes`, which the summaries use."""
        self._summary_bytes = size_bytes
        with self.database:
            self._enforce_quota()

    def evict_recordings(self, needed_bytes: int) -> None:
        """Free disk space, one recording at a time, since a delete also needs free space."""
        target_bytes = self.get_size_bytes() - needed_bytes
        evicted = True
        while evicted and self.get_size_bytes() > target_bytes:
            self.database.execute("PRAGMA wal_checkpoint(RESTART)")
            with self.database:
                evicted = self._evict_oldest()
        self.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def get_size_bytes(self) -> int:
        return get_used_bytes(self.database)

    def load_evidence(self, event_id: str) -> bytes | None:
        query = "SELECT recording FROM recordings WHERE event_id = ? AND event_id != ''"
        row = self.database.execute(query, (event_id,)).fetchone()
        return row[0] if row else None

    def load_recording(self, number: int) -> bytes | None:
        query = "SELECT recording FROM recordings WHERE number = ?"
        row = self.database.execute(query, (number,)).fetchone()
        return row[0] if row else None

    def load_newest_recording(self, asset: str, point: str) -> bytes | None:
        """The point's last recording, whether routine or evidence."""
        query = "SELECT max(number) FROM recordings WHERE asset = ? AND point = ?"
        return self.load_recording(self.database.execute(query, (asset, point)).fetchone()[0])

    def list_recording_numbers(self, asset: str, point: str, limit: int) -> list[int]:
        """A point's last `limit` routine recordings, oldest first."""
        query = (
            "SELECT number FROM recordings WHERE asset = ? AND event_id = '' AND point = ?"
            " ORDER BY number DESC LIMIT ?"
        )
        return [row[0] for row in self.database.execute(query, (asset, point, limit))][::-1]

    def get_time_range(self, asset: str) -> dict[str, float | None]:
        """The count and time range of the asset's routine recordings."""
        query = (
            "SELECT count(*) AS recordings, min(time_s) AS oldest_s, max(time_s) AS newest_s"
            " FROM recordings WHERE asset = ? AND event_id = ''"
        )
        return dict(self.database.execute(query, (asset,)).fetchone())

    def iter_unsent(self, limit: int, max_bytes: int) -> Iterator[tuple[int, float, bytes]]:
        """The number, time and bytes of recordings not yet uploaded, evidence first."""
        query = "SELECT recording FROM recordings WHERE number = ? AND length(recording) <= ?"
        for number, time_s in islice(self._iter_unsent_keys(), limit):
            if row := self.database.execute(query, (number, max_bytes)).fetchone():
                yield number, time_s, row[0]

    def count_unsent(self) -> int:
        return self.database.execute("SELECT count(*) FROM unsent").fetchone()[0]

    def mark_sent(self, recordings: Iterable[tuple[int, float]]) -> None:
        with self.database as database:
            database.executemany("DELETE FROM unsent WHERE number = ? AND time_s = ?", recordings)

    def _iter_unsent_keys(self) -> Iterator[tuple[int, float]]:
        """Reads in batches, since a sync request takes only the start of a long backlog."""
        query = (
            "SELECT number, time_s FROM unsent WHERE routine = ? AND number > ?"
            " ORDER BY number LIMIT 200"
        )
        for routine in (False, True):
            last = 0
            while rows := self.database.execute(query, (routine, last)).fetchall():
                yield from rows
                last = rows[-1][0]

    def _enforce_quota(self) -> None:
        quota_bytes = self._quota_bytes - self._summary_bytes
        while self.get_size_bytes() > quota_bytes and self._evict_oldest():
            pass

    def _evict_oldest(self) -> bool:
        """Evict one recording, routine ones before evidence. Returns False if there is none."""
        deleted = self.database.execute(
            "DELETE FROM recordings WHERE number = coalesce("
            "(SELECT min(number) FROM recordings WHERE event_id = ''),"
            "(SELECT min(number) FROM recordings))"
        ).rowcount
        self.evicted_count += deleted
        return bool(deleted)
