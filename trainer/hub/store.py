"""The hub's state directory. The service, a retraining run and commands may share it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from edge_agent.core.errors import PlantwatchError
from edge_agent.store.atomic_write import require_owner
from edge_agent.store.database import open_database
from trainer.hub import recordings
from trainer.hub.agents import AgentStore
from trainer.hub.config import HubConfig
from trainer.hub.models import ModelRegistry
from trainer.hub.note_store import NoteStore
from trainer.hub.runs import RunStore

BUSY_TIMEOUT_MS = 60_000
MIGRATIONS = [
    """
    CREATE TABLE agents (
        name TEXT PRIMARY KEY, token_digest TEXT UNIQUE, seen_s REAL, report TEXT, receipt TEXT);
    CREATE TABLE notes (
        number INTEGER PRIMARY KEY AUTOINCREMENT, fingerprint TEXT NOT NULL, agent TEXT NOT NULL,
        watched INTEGER NOT NULL, note TEXT NOT NULL, UNIQUE (fingerprint, agent));
    CREATE TABLE corrections (number INTEGER PRIMARY KEY AUTOINCREMENT, correction TEXT NOT NULL);
    CREATE TABLE reading (revision INTEGER, last_note INTEGER, corrections INTEGER, document BLOB);
    INSERT INTO reading VALUES (0, 0, 0, '{"notes": [], "clusters": []}');
    CREATE TABLE schedule (trained_s REAL);
    INSERT INTO schedule VALUES (strftime('%s', 'now'));
    CREATE TABLE models (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, digest TEXT NOT NULL,
        kind TEXT NOT NULL, state TEXT NOT NULL, previous TEXT, basis TEXT NOT NULL,
        report BLOB NOT NULL);
    CREATE TABLE runs (
        number INTEGER PRIMARY KEY AUTOINCREMENT, train INTEGER NOT NULL, state TEXT NOT NULL,
        step TEXT NOT NULL, started_s REAL NOT NULL, ended_s REAL, outcome TEXT NOT NULL)
    """,
    """
    ALTER TABLE agents ADD COLUMN public_key TEXT;
    CREATE TABLE sync_log (
        number INTEGER PRIMARY KEY, agent TEXT NOT NULL, request_id TEXT NOT NULL,
        UNIQUE (agent, request_id))
    """,
]


@dataclass(frozen=True, slots=True)
class Store:
    """The hub's stores. Not thread-safe."""

    config: HubConfig
    agents: AgentStore
    note_store: NoteStore
    recordings: recordings.RecordingStore
    models: ModelRegistry
    runs: RunStore


@contextmanager
def open_store(config: HubConfig) -> Iterator[Store]:
    directory = config.state_dir
    require_owner(directory)
    try:
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise PlantwatchError(f"cannot use state_dir {directory}: {error.strerror}") from error
    with (
        closing(_open_durable_database(directory / "hub.sqlite", MIGRATIONS)) as hub_database,
        closing(
            _open_durable_database(directory / "recordings.sqlite", recordings.MIGRATIONS)
        ) as recording_database,
    ):
        models = ModelRegistry(hub_database, directory / "bundles")
        try:
            yield Store(
                config,
                AgentStore(hub_database),
                NoteStore(hub_database, models.withdraw_models),
                recordings.RecordingStore(recording_database, directory, config.quota_mb * 1e6),
                models,
                RunStore(hub_database, directory / "run.lock"),
            )
        except sqlite3.Error as error:
            raise PlantwatchError(f"{directory}: {error}") from error


def _open_durable_database(path: Path, migrations: list[str]) -> sqlite3.Connection:
    # Durable commits, because an agent may delete data once it is acknowledged.
    database = open_database(path, migrations, durable=True)
    database.execute(f"PRAGMA busy_timeout = {BUSY_TIMEOUT_MS}")
    return database
