"""The `RequestHandler` that applies users' commands and notes to a running agent."""

import time
from typing import Any

from edge_agent.engine.engine import MonitoringEngine
from edge_agent.sinks.outbox import Outbox
from edge_agent.store.async_storage import AsyncStorage, StorageError
from edge_agent.user_requests import Command, Note


class AgentRequestHandler:
    def __init__(self, engine: MonitoringEngine, storage: AsyncStorage, outbox: Outbox) -> None:
        self._engine = engine
        self._storage = storage
        self._outbox = outbox

    def execute_command(self, command: Command) -> None:
        self._engine.execute_command(command, time.time())

    async def commit_changes(self) -> None:
        if error := await self._outbox.commit():
            raise StorageError(
                f"{error}: the command is in effect but not stored, so a restart may undo it"
            )

    async def add_note(self, note: Note) -> dict[str, Any]:
        health = self._engine.health
        try:
            stored = await self._storage.run(self._storage.state.add_note, note, time.time())
        except StorageError as error:
            health.set_problem("notes", str(error))
            raise
        health.clear_problem("notes")
        return stored
