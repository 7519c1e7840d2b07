"""Encodes CSV in which a spreadsheet evaluates no text as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

# A formula character at the start of a cell. Some spreadsheets also split at semicolons or tabs.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[ "]*[-=+@＝＋－＠])""")


def encode_header(columns: Sequence[str]) -> bytes:
    """Excel needs the byte order mark to detect UTF-8."""
    return ",".join(columns).encode("utf-8-sig") + b"\r\n"


def encode_rows(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """A column that a row lacks is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, map(row.get, columns)) for row in rows)
    return text.getvalue().encode(errors="replace")  # a file name may contain surrogates


def _escape_formula(cell: object) -> object:
    """Prefix an apostrophe, so that a spreadsheet does not evaluate `cell` as a formula."""
    return _FORMULA.sub(r"\1'", cell) if cell and isinstance(cell, str) else cell
