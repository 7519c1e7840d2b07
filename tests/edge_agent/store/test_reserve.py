import sqlite3
from contextlib import closing
from types import SimpleNamespace

from edge_agent.store import async_storage
from edge_agent.store.async_storage import RESERVE_FILE_NAME, AsyncStorage
from edge_agent.store.history import HistoryConfig


async def test_a_full_disk_releases_the_reserve_file_for_the_state(tmp_path, monkeypatch):
    def write_state():
        if (tmp_path / RESERVE_FILE_NAME).exists():
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error
        return "stored"

    with closing(AsyncStorage(tmp_path, HistoryConfig())) as storage:
        assert (tmp_path / RESERVE_FILE_NAME).stat().st_blocks * 512 >= 8 * 2**20
        with monkeypatch.context() as patch:
            patch.setattr(async_storage, "disk_usage", lambda _: SimpleNamespace(free=0))
            assert await storage.run(write_state) == "stored"
        await storage.save_recordings([])
        assert (tmp_path / RESERVE_FILE_NAME).exists()
