"""A table of formatted measurements, for the `data_tables` template macro."""

from collections.abc import Sequence
from typing import NamedTuple


class TableRow(NamedTuple):
    label: str
    values: Sequence[str]
    is_highlighted: bool = False


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[TableRow]
