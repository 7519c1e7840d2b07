"""Builds the agent's own cases in the background, as notes arrive."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial

from edge_agent.cases.episodes import CaseNote
from edge_agent.cases.selection import RecordingEntry
from edge_agent.cases.store import MAX_NOTES_PER_ASSET, AssetRecordings, open_case_store
from edge_agent.console.repair_notes import is_repair_note
from edge_agent.core.health import AgentHealth
from edge_agent.hub_protocol.messages import StoredNote
from edge_agent.store import history
from edge_agent.store.async_storage import AsyncStorage

POLL_INTERVAL_S = 2.0
RETRY_INTERVAL_S = 60.0
PAUSE_BETWEEN_ASSETS_S = 0.05  # leaves the CPU to detection while a backlog is indexed
COMPONENT = "cases"


class CaseIndexer:
    """Alarms do not depend on cases, so a failure only degrades the agent."""

    def __init__(self, storage: AsyncStorage, health: AgentHealth) -> None:
        self._storage = storage
        self._health = health
        # Each start revisits all notes, which updates the signatures after an upgrade.
        self._last_note_number = 0

    async def run(self) -> None:
        while True:
            await asyncio.sleep(POLL_INTERVAL_S)
            try:
                await self.index_new_notes()
                self._health.clear_problem(COMPONENT)
            except Exception as error:
                self._health.set_problem(COMPONENT, str(error) or type(error).__name__)
                await asyncio.sleep(RETRY_INTERVAL_S)

    async def index_new_notes(self) -> None:
        storage = self._storage
        for asset, last_note_number in await storage.run(self._list_assets_with_new_notes):
            documents = await storage.run(storage.state.load_notes, asset, MAX_NOTES_PER_ASSET)
            if evicted_count := await asyncio.to_thread(self._index_asset, asset, documents):
                self._health.count_drop("old_case", f"a note on {asset} evicted it", evicted_count)
            self._last_note_number = last_note_number
            await asyncio.sleep(PAUSE_BETWEEN_ASSETS_S)

    def _list_assets_with_new_notes(self) -> list[tuple[str, int]]:
        # "+asset" makes SQLite search by number, instead of scanning the index on asset.
        query = "SELECT asset, max(number) FROM notes WHERE number > ? GROUP BY +asset ORDER BY 2"
        return self._storage.state.database.execute(query, (self._last_note_number,)).fetchall()

    def _index_asset(self, asset: str, documents: list[dict[str, object]]) -> int:
        """Uses its own connections, so that the storage thread stays free for alarms."""
        notes = map(StoredNote.model_validate, documents)
        items = [CaseNote(note, is_repair_note(note.text)) for note in notes]
        directory = self._storage.directory
        history_uri = f"{(directory / history.FILE_NAME).absolute().as_uri()}?mode=ro"
        with (
            closing(sqlite3.connect(history_uri, uri=True)) as database,
            open_case_store(directory) as store,
        ):
            query = "SELECT number, point, time_s, event_id != '' FROM recordings WHERE asset = ?"
            entries = [RecordingEntry(*row) for row in database.execute(query, (asset,))]
            load_blob = partial(_load_blob, database)
            store.update_asset(AssetRecordings("", asset, entries, load_blob), items)
            return store.enforce_limits()


def _load_blob(database: sqlite3.Connection, number: int) -> bytes | None:
    rows = database.execute("SELECT recording FROM recordings WHERE number = ?", (number,))
    return next((row[0] for row in rows.fetchall()), None)
