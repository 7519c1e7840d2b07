from contextlib import closing

from edge_agent.console import note_search
from edge_agent.console.note_search import NoteSearch, list_excerpts
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.history import HistoryConfig
from edge_agent.user_requests import Note


async def test_a_search_reads_the_latest_notes_in_batches_and_follows_new_ones(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(note_search, "NOTES_PER_BATCH", 2)
    monkeypatch.setattr(note_search, "MAX_SEARCHED_NOTES", 5)
    with closing(AsyncStorage(tmp_path, HistoryConfig())) as storage:
        for number in range(7):
            storage.state.add_note(Note(asset=f"L{number}", text="Packing at 100%"), number)
        search, words = NoteSearch(storage), frozenset(["packing", "_", "text"])
        expected = {f"L{number}": "Packing at 100%" for number in range(2, 7)}
        assert await search.find_matches(words) == {"packing": expected}
        storage.state.add_note(Note(asset="L0", text=f"{'a' * 99} PACKING {'b' * 99}"), 7)
        excerpts = list_excerpts(await search.find_matches(words), "L0")
        assert excerpts == [f"…{'a' * 59} PACKING {'b' * 59}…"]
