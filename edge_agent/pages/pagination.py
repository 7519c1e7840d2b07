"""Splits a long list into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Row = TypeVar("Row")
PAGE_ROWS = 100


@dataclass(frozen=True, slots=True)
class Page(Generic[Row]):
    rows: Sequence[Row]
    number: int
    last: int
    total: int


def paginate(rows: Sequence[Row], number: int) -> Page[Row]:
    """Return page `number`, which is 1-based and clamped to the valid range."""
    last = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(max(number, 1), last)
    return Page(rows[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], number, last, len(rows))
