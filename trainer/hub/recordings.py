"""Deduplicated storage of the agents' recordings, and of the labels derived from notes."""

import math
import sqlite3
from collections.abc import Iterable, Sequence
from pathlib import Path
from shutil import disk_usage
from typing import NamedTuple

from edge_agent.assets.machine.trends.window import TrendWindow
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import LoopWindow, Window
from edge_agent.hub_protocol.bundle_store import compute_digest
from edge_agent.hub_protocol.messages import Kind
from edge_agent.store.database import get_used_bytes

# Free disk space that recordings must not use, so that notes can still be stored.
RESERVE_BYTES = 64 * 2**20
# Evicting to below the quota avoids an eviction query for every new recording.
EVICTION_TARGET_FRACTION = 0.95
MIGRATIONS = [
    """
    CREATE TABLE recordings (
        number INTEGER PRIMARY KEY AUTOINCREMENT, agent TEXT NOT NULL, digest TEXT NOT NULL,
        kind TEXT NOT NULL, asset TEXT NOT NULL, point TEXT NOT NULL, time_s REAL NOT NULL,
        evidence INTEGER NOT NULL, recording BLOB NOT NULL, UNIQUE (agent, digest));
    CREATE INDEX recordings_listed ON recordings (agent, asset, time_s, kind, point, evidence);
    CREATE TABLE labels (number INTEGER PRIMARY KEY, label TEXT NOT NULL, note INTEGER NOT NULL);
    CREATE TRIGGER deleted AFTER DELETE ON recordings
        BEGIN DELETE FROM labels WHERE number = old.number; END
    """
]


class RecordingMetadata(NamedTuple):
    """A recording without its signals. `asset` is AGENT/ASSET, as two sites may use one id."""

    number: int
    kind: Kind
    asset: str
    point: str
    time_s: float
    evidence: bool
    label: str | None
    note: int | None


class RecordingStore:
    def __init__(self, database: sqlite3.Connection, directory: Path, quota_bytes: float) -> None:
        self._database = database
        self._directory = directory
        self._quota_bytes = quota_bytes

    def add(self, agent: str, blobs: Sequence[bytes]) -> int:
        """Store the new recordings in `blobs`, and return the count of invalid blobs."""
        if disk_usage(self._directory).free < RESERVE_BYTES + 2 * sum(map(len, blobs)):
            raise OSError("the disk is full")
        parsed = [(blob, _parse_metadata_columns(blob)) for blob in blobs]
        rows = [(agent, compute_digest(blob), *row, blob) for blob, row in parsed if row]
        with self._database as database:
            query = "INSERT OR IGNORE INTO recordings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
            database.executemany(query, rows)
            if self.get_size_bytes() > self._quota_bytes:
                self._evict()
        return sum(row is None for _, row in parsed)

    def list_metadata(self) -> list[RecordingMetadata]:
        """Return the metadata of all recordings, ordered by agent, asset and time."""
        rows = self._database.execute(
            "SELECT number, kind, agent || '/' || asset, point, time_s, evidence, label, note"
            " FROM recordings LEFT JOIN labels USING (number) ORDER BY agent, asset, time_s"
        )
        return [RecordingMetadata(*row) for row in rows]

    def load(
        self, entries: Iterable[RecordingMetadata]
    ) -> list[tuple[RecordingMetadata, Recording]]:
        """Load the recordings of `entries`, skipping any that have been evicted."""
        return [
            (entry, Recording.from_bytes(blob))
            for entry in entries
            if (blob := self.load_blob(entry.number))
        ]

    def load_blob(self, number: int) -> bytes | None:
        query = "SELECT recording FROM recordings WHERE number = ?"
        row = self._database.execute(query, (number,)).fetchone()
        return row[0] if row else None

    def relabel(self, labels: Iterable[tuple[int, str, int]]) -> None:
        """Replace all labels. Each item of `labels` is (recording number, label, note number)."""
        with self._database as database:
            database.execute("DELETE FROM labels")
            database.executemany("INSERT INTO labels VALUES (?, ?, ?)", labels)

    def count_by_agent(self) -> dict[str, int]:
        return dict(self._database.execute("SELECT agent, count(*) FROM recordings GROUP BY agent"))

    def count_by_note(self) -> dict[int, int]:
        return dict(self._database.execute("SELECT note, count(*) FROM labels GROUP BY note"))

    def get_size_bytes(self) -> int:
        return get_used_bytes(self._database)

    def _evict(self) -> None:
        """Delete recordings in insertion order: unlabelled first, and evidence after routine."""
        eviction_order = self._database.execute(
            "SELECT number FROM recordings LEFT JOIN labels USING (number)"
            " ORDER BY label NOT NULL, evidence, number"
        )
        for (number,) in eviction_order.fetchall():
            self._database.execute("DELETE FROM recordings WHERE number = ?", (number,))
            if self.get_size_bytes() <= EVICTION_TARGET_FRACTION * self._quota_bytes:
                break


def _parse_metadata_columns(blob: bytes) -> tuple[str, str, str, float, bool] | tuple[()] | None:
    """Return the metadata columns of `blob`, or None if it is not a valid recording.

    A scalar trend is valid but has no columns, since no model is trained on it.
    Validating on insertion ensures that no stored recording can make a retraining run fail.
    """
    try:
        recording = Recording.from_bytes(blob)
        if isinstance(recording.window, TrendWindow):
            return ()
        has_valid_names = isinstance(recording.asset, str) and isinstance(recording.point, str)
        if (
            _is_valid_window(recording.window)
            and has_valid_names
            and math.isfinite(recording.time_s)
        ):
            kind = get_asset_type(recording.kind).model_kind
            evidence = bool(recording.event_id)
            return kind, recording.asset, recording.point, float(recording.time_s), evidence
    except (PlantwatchError, TypeError, AttributeError):
        pass
    return None


def _is_valid_window(window: Window) -> bool:
    """Whether `window` is of a class that the hub trains on, with valid shapes and sampling."""
    if isinstance(window, WaveformWindow):
        samples = window.capture.samples
        return samples.ndim == 2 and samples.size > 0 and 0 < window.capture.rate_hz < math.inf
    if isinstance(window, LoopWindow):
        trace = window.recent
        rows = [trace.pv, *(values for values in (trace.sp, trace.manual) if values is not None)]
        has_valid_shape = all(row.shape == (trace.op.size,) == trace.op.shape for row in rows)
        return has_valid_shape and 0 < trace.period_s < math.inf
    return False
