"""What the agent remembers of its uploads, to notice a hub that was restored from a backup."""

from pathlib import Path

import orjson

from edge_agent.store.atomic_write import open_atomic
from edge_agent.store.history import HistoryStore
from edge_agent.store.state import StateStore

FORMAT_VERSION = 1
# More than one, since responses that are carried by hand can be imported out of order.
MAX_REQUEST_IDS = 8


class UploadLog:
    """The ids of the latest sync requests whose contents the hub has acknowledged."""

    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / "uploads.json"

    def load_request_ids(self) -> list[str]:
        try:
            return [str(item) for item in orjson.loads(self._path.read_bytes())["request_ids"]]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError):
            return ["corrupt"]  # no hub knows this id, so everything is sent again

    def save_request_ids(self, request_ids: list[str]) -> None:
        document = {"format_version": FORMAT_VERSION, "request_ids": request_ids[-MAX_REQUEST_IDS:]}
        with open_atomic(self._path) as file:
            file.write(orjson.dumps(document))


def mark_all_unsent(state: StateStore, history: HistoryStore) -> None:
    with state.database as database:
        database.execute("UPDATE notes SET uploaded = 0 WHERE uploaded")
    with history.database as database:
        database.execute(
            "INSERT OR IGNORE INTO unsent SELECT number, event_id = '', time_s FROM recordings"
        )
