"""Parses sample quality and controller mode columns."""

from collections.abc import Callable

import polars as pl

from edge_agent.core.modes import is_manual
from edge_agent.core.signals import Flags, Floats
from edge_agent.files.column_names import normalize_name
from edge_agent.files.options import ReadOptions
from edge_agent.files.table import trim_cells

QUALITY_NAMES = ["opcquality", "quality", "status", "statuscode", "iptrendqstatus", "confidence"]
QUALITY_NAMES += ["validity", "qualitycode", "dataintegrity", "good", "qualität", "kvalitet"]

_GOOD_PREFIX = r"(?i)^(?:good|no err)"
_BAD_WORDS = (
    r"(?i)^.*(?:bad|uncertain|questionable|suspect|false|error|fail|invalid|stale|timeout"
    r"|no data|not conn|shutdown|scan off|out of serv|schlecht|unsicher|ungültig|dålig|osäker)"
)
# Good quality is 192 in OPC DA, 128 in WinCC and 100 in iFIX. In all three, 0 is bad.
_MIN_GOOD_CODE, _OPC_DA_GOOD = 100, 192
_OPC_UA_UNCERTAIN = 0x4000_0000


def parse_manual_flags(modes: pl.Series, options: ReadOptions) -> Floats:
    """Return 1 for manual, 0 for automatic, and NaN for an empty or bad-quality cell."""

    def parse_flags(cells: pl.Series) -> pl.Series:
        names = cells.str.normalize("NFKC").str.replace(r"[.,]0*$", "")
        flags = pl.Series([is_manual(name, options.auto_modes) for name in names], dtype=pl.Boolean)
        return flags.cast(pl.Float64).set(_has_bad_word(cells), None)

    return _parse_unique_cells(modes, parse_flags)


def parse_quality_codes(qualities: pl.Series) -> Floats:
    """Parse `qualities` to numeric codes, with -1 for a word such as "Bad"."""

    def parse_codes(cells: pl.Series) -> pl.Series:
        decimal = cells.str.normalize("NFKC").str.strip_chars().cast(pl.Float64, strict=False)
        hexadecimal = cells.str.extract(r"^0x(\w+)$").str.to_integer(base=16, strict=False)
        word_code = pl.when(_has_bad_word(cells)).then(-1.0)
        return pl.select(pl.coalesce(decimal, hexadecimal, word_code)).to_series()

    return _parse_unique_cells(qualities, parse_codes)


def is_bad_quality(name: str, codes: Floats) -> Flags:
    """Return a mask of the bad `codes` in the column called `name`.

    0 is good in OPC UA and PI, but bad in the conventions detected by a good code of 100 to 255.
    """
    if normalize_name(name).endswith(("confidence", "validity", "good")):
        return codes <= 0
    is_good = (codes >= _MIN_GOOD_CODE) & (codes < 256)
    zero_is_bad = is_good.mean() > 0.5 or (codes == _OPC_DA_GOOD).any()
    return (codes >= _OPC_UA_UNCERTAIN) | (codes < (_MIN_GOOD_CODE if zero_is_bad else 0))


def _has_bad_word(cells: pl.Series) -> pl.Series:
    return cells.str.contains(_BAD_WORDS) & ~cells.str.contains(_GOOD_PREFIX)


def _parse_unique_cells(column: pl.Series, parse: Callable[[pl.Series], pl.Series]) -> Floats:
    """Apply `parse` to the few distinct cells of `column`, and map the results to every row."""
    text = trim_cells(column)
    cells = text.drop_nulls().unique()
    values = text.replace_strict(cells, parse(cells), default=None, return_dtype=pl.Float64)
    return values.to_numpy()
