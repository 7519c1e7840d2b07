"""Finds the assets whose notes contain the words of a search."""

import sqlite3
from dataclasses import dataclass, field
from functools import lru_cache

import orjson

from edge_agent.store.async_storage import AsyncStorage

MAX_SEARCHED_NOTES = 100_000  # the latest ones
NOTES_PER_BATCH = 1000  # read before the storage thread is released
CACHED_SEARCHES = 16
EXCERPT_MARGIN = 60  # characters on each side of a word

NoteMatches = dict[str, dict[str, str]]  # by word and asset id: an excerpt of the latest match


@dataclass
class _SearchState:
    words: frozenset[str]
    matches: NoteMatches = field(default_factory=dict)
    last_number: int = 0

    def scan_batch(self, database: sqlite3.Connection) -> bool:
        """Returns whether more notes may remain."""
        rows = database.execute(
            "SELECT number, asset, note FROM notes"
            " WHERE number > max(?, (SELECT max(number) FROM notes) - ?) ORDER BY number LIMIT ?",
            (self.last_number, MAX_SEARCHED_NOTES, NOTES_PER_BATCH),
        ).fetchall()
        for number, asset_id, note in rows:
            text = orjson.loads(note)["text"]
            folded_text = text.casefold()
            for word in self.words:
                if (index := folded_text.find(word)) >= 0:
                    excerpt = _cut_excerpt(text, index, index + len(word))
                    self.matches.setdefault(word, {})[asset_id] = excerpt
            self.last_number = number
        return len(rows) == NOTES_PER_BATCH

    def copy_matches(self) -> NoteMatches:
        return {word: dict(excerpts) for word, excerpts in self.matches.items()}


class NoteSearch:
    """Notes are only appended, so a repeated search reads only the new ones."""

    def __init__(self, storage: AsyncStorage) -> None:
        self._storage = storage
        self._get_state = lru_cache(CACHED_SEARCHES)(_SearchState)

    async def find_matches(self, words: frozenset[str]) -> NoteMatches:
        """`words` are casefolded."""
        if not words:
            return {}
        storage, state = self._storage, self._get_state(words)
        while await storage.run(state.scan_batch, storage.state.database):
            pass
        return await storage.run(state.copy_matches)


def list_excerpts(matches: NoteMatches, asset_id: str) -> list[str]:
    return sorted({excerpts[asset_id] for excerpts in matches.values() if asset_id in excerpts})


def _cut_excerpt(text: str, start: int, stop: int) -> str:
    start, stop = max(start - EXCERPT_MARGIN, 0), stop + EXCERPT_MARGIN
    return "…" * (start > 0) + text[start:stop] + "…" * (stop < len(text))
