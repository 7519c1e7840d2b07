"""The agent's state directory, used from the event loop without blocking it."""

import asyncio
import fcntl
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from shutil import disk_usage
from typing import Any, TypeVar

from edge_agent.core.errors import PlantwatchError
from edge_agent.store import history
from edge_agent.store.database import CorruptDatabaseError, rename_damaged_database
from edge_agent.store.history import HistoryConfig, StorableRecording
from edge_agent.store.state import StateStore

Result = TypeVar("Result")
# Recordings leave this much disk space free, and are evicted to restore it.
RESERVE_BYTES = 16 * 2**20
# A file of this size is deleted when another program fills the disk, so that the state still fits.
RESERVE_FILE_BYTES = 8 * 2**20
RESERVE_FILE_NAME = "reserve"


class StorageError(PlantwatchError):
    """The state directory could not be read or written, most often because the disk is full."""


class AsyncStorage:
    def __init__(self, directory: Path, history_config: HistoryConfig) -> None:
        self.directory = directory
        self.corruption = ""
        try:
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (directory / "lock").open("a")
        except OSError as error:
            raise PlantwatchError(f"cannot use state_dir {directory}: {error.strerror}") from error
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            self._update_reserve_file()
            self.state = StateStore(directory)
            self.history = self._open_history(history_config)
        except BlockingIOError:
            self._lock.close()
            raise PlantwatchError(f"another agent is using state_dir {directory}") from None
        except PlantwatchError:
            self._lock.close()
            raise
        self._thread = ThreadPoolExecutor(1, "disk")
        self._busy_since_s: float | None = None

    @property
    def busy_s(self) -> float:
        """How long the current call has been running."""
        started_s = self._busy_since_s  # read once, as the storage thread resets it
        return 0.0 if started_s is None else time.monotonic() - started_s

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a method of `state` or `history` on the one thread that uses them."""
        loop = asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._thread, self._run_timed, function, arguments)
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"{self.directory}: {error}") from error

    async def save_recordings(self, recordings: Sequence[StorableRecording]) -> None:
        await self.run(self._save_with_reserve, recordings)

    def close(self) -> None:
        self._thread.shutdown()
        self.state.database.close()
        self.history.database.close()
        self._lock.close()

    def _open_history(self, config: HistoryConfig) -> history.HistoryStore:
        """Alarms do not depend on recordings, so a corrupt history must not stop the agent."""
        try:
            return history.HistoryStore(self.directory, config)
        except CorruptDatabaseError:
            path = rename_damaged_database(self.directory / history.FILE_NAME)
            self.corruption = f"the recordings were damaged, and are now in {path.name}"
            return history.HistoryStore(self.directory, config)

    def _update_reserve_file(self) -> None:
        """Allocate the file while there is ample space, and release it when there is none."""
        path, free_bytes = self.directory / RESERVE_FILE_NAME, disk_usage(self.directory).free
        with suppress(OSError):
            if free_bytes < RESERVE_FILE_BYTES:
                path.unlink()
            elif free_bytes > 2 * RESERVE_BYTES and not path.exists():
                with path.open("wb") as file:
                    os.posix_fallocate(file.fileno(), 0, RESERVE_FILE_BYTES)

    def _save_with_reserve(self, recordings: Sequence[StorableRecording]) -> None:
        self._update_reserve_file()
        if (shortfall := RESERVE_BYTES - disk_usage(self.directory).free) > 0:
            self.history.evict_recordings(shortfall)
            if disk_usage(self.directory).free < RESERVE_BYTES:
                raise OSError("the disk is full")
        self.history.add_recordings(recordings)

    def _run_timed(self, function: Callable[..., Result], arguments: Sequence[Any]) -> Result:
        self._busy_since_s = time.monotonic()
        try:
            return self._retry_when_full(function, arguments)
        finally:
            self._busy_since_s = None

    def _retry_when_full(self, function: Callable[..., Result], arguments: Sequence[Any]) -> Result:
        try:
            return function(*arguments)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
                raise
        self._update_reserve_file()
        with suppress(sqlite3.OperationalError):  # if this fails, the retry raises
            self.history.evict_recordings(RESERVE_BYTES)
        return function(*arguments)
