"""Reads the stores in batches, so that a long listing never delays a write."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from itertools import islice
from typing import Literal, TypeVar

from edge_agent.store.async_storage import AsyncStorage

Item = TypeVar("Item")
DocumentType = Literal["event", "note"]

BATCH_SIZE = 250


def iter_documents(
    database: sqlite3.Connection, document_type: DocumentType, asset: str | None, limit: int
) -> Iterator[bytes]:
    """The last `limit` events or notes as stored JSON, oldest first. Use with `iter_batches`."""
    where, values = ("TRUE", []) if asset is None else ("asset = ?", [asset])
    latest = f"SELECT number FROM {document_type}s WHERE {where} ORDER BY number DESC LIMIT ?"
    bounds = f"SELECT min(number), max(number) FROM ({latest})"
    first, last = database.execute(bounds, (*values, limit)).fetchone()
    query = (
        f"SELECT number, {document_type} FROM {document_type}s"
        f" WHERE {where} AND number BETWEEN ? AND ? ORDER BY number LIMIT {BATCH_SIZE}"
    )
    while rows := database.execute(query, (*values, first, last)).fetchall():
        yield from (row[1] for row in rows)
        first = rows[-1][0] + 1


async def iter_batches(storage: AsyncStorage, items: Iterator[Item]) -> AsyncIterator[list[Item]]:
    """Advance `items` on the storage thread, releasing the thread between batches."""
    while batch := await storage.run(lambda: list(islice(items, BATCH_SIZE))):
        yield batch
