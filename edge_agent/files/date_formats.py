"""Infers the strptime format of a date or time from one cell.

Polars' own inference always reads 01/02/2024 as day first, and does not support month names,
two-digit years, AM and PM, or dates without separators.
"""

import re

import polars as pl

from edge_agent.files.header import MONTH_PATTERN

DATE_ORDERS = ("dmy", "mdy", "ymd")
TIME_OF_DAY_PATTERN = (
    r"(?P<hour>\d\d?)(?P<colon>[:.])\d\d(?P<second>(?P=colon)\d\d(?P<fraction>\.\d+)?)?"
    r"(?P<meridiem> ?[AaPp][Mm])?(?P<zone> ?(?:[-+]\d\d(?::?\d\d)?|[A-Z]{1,5}))?"
)
_DELIMITED_DATE = re.compile(
    rf"(?P<a>[0-9]{{4}}|[0-9][0-9]?|{MONTH_PATTERN})(?P<ab>[-/. ]|\.[- ])"
    rf"(?P<b>[0-9][0-9]?|{MONTH_PATTERN})"
    rf"(?P<bc>[-/. ]|[.,][- ])(?P<c>[0-9]{{4}}|[0-9][0-9]?)"
    rf"(?:(?P<gap>[T_-]|,? +){TIME_OF_DAY_PATTERN})?"
)
_COMPACT_DATE = re.compile(
    r"(?:19|20)\d\d[01]\d[0-3]\d(?:(?P<gap>[T_ ]?)\d{4}(?P<second>\d\d(?P<fraction>\d{3})?)?)?",
    re.ASCII,
)
# Patterns and replacements that normalize uncommon formats. Both `re` and Polars run them.
_NORMALIZATIONS = (
    (r"""^(?:'|="|=)([^"]+)"?$""", "${1}"),  # Excel's text escapes
    (r"[\xa0\u202f]", " "),
    (r"^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ", ""),
    (r"^([A-Z][a-z]{2} \d\d) (\d\d:.+) (\d{4})$", "${1} ${3} ${2}"),  # Java's Date.toString()
    (r"^(\d\d?:[\d:.]+(?: [AP]M)?) +(\d+[-/.]\w+[-/.]\d+)$", "${2} ${1}"),
    (r"(\d[:.]\d\d[:.]\d\d),(\d)", "${1}.${2}"),
    (r"(\d:\d\d:\d\d)[:;_'](\d{3})", "${1}.${2}"),
    (r"(\d:\d\d:\d\d) (\d{3})$", "${1}.${2}"),
    (r"([AaPp])\. ?([Mm])\.", "${1}${2}"),
    (r" ?(?:UTC|GMT)([-+]\d\d)", "${1}"),
)


def normalize_date(cell: str) -> str:
    if _DELIMITED_DATE.fullmatch(cell) and cell[0].isdigit():
        return cell
    for pattern, replacement in _NORMALIZATIONS:
        if re.search(pattern, cell):
            cell = re.sub(pattern, re.sub(r"\$\{(\d)\}", r"\\g<\1>", replacement), cell)
    return cell


def normalize_date_column(text: pl.Series) -> pl.Series:
    for pattern, replacement in _NORMALIZATIONS:
        text = text.str.replace_all(pattern, replacement)
    return text


def is_date(cell: str) -> bool:
    return bool(_match_date(normalize_date(cell)))


def has_time_of_day(cell: str) -> bool:
    """Return whether `cell` is a date with a time of day other than midnight."""
    cell = normalize_date(cell)
    match = _match_date(cell)
    return bool(
        match and match["gap"] is not None and re.search("[1-9]", cell[match.end("gap") :][:8])
    )


def infer_date_formats(cell: str) -> dict[str, str] | None:
    """Return the strptime format of `cell` for each date order, or None if it is not a date.

    The formats are identical if `cell` determines the order.
    """
    if not (match := _match_date(normalize_date(cell))):
        return None
    if match.re is _COMPACT_DATE:
        time_format = "" if match["gap"] is None else f"{match['gap']}%H%M"
        time_format += "%S" * bool(match["second"]) + "%3f" * bool(match["fraction"])
        return dict.fromkeys(DATE_ORDERS, f"%Y%m%d{time_format}")
    a, b, c = match["a"], match["b"], match["c"]
    has_month_name = not (a + b).isdigit()
    implied_order = (
        "mdy" if not a.isdigit() else "ymd" if len(a) == 4 else "dmy" if has_month_name else None
    )
    directives = {
        "d": "%d",
        "m": "%b" if has_month_name else "%m",
        "y": "%Y" if len(c) == 4 or (len(a) == 4 and a.isdigit()) else "%y",
    }
    formats = {}
    for order in DATE_ORDERS:
        first, second, third = (directives[part] for part in implied_order or order)
        formats[order] = (
            f"{first}{match['ab']}{second}{match['bc']}{third}{_build_time_format(match)}"
        )
    return formats


def _match_date(cell: str) -> re.Match[str] | None:
    return _DELIMITED_DATE.fullmatch(cell) or _COMPACT_DATE.fullmatch(cell)


def _build_time_format(match: re.Match[str]) -> str:
    if not match["hour"]:
        return ""
    meridiem, zone = match["meridiem"] or "", match["zone"] or ""
    parts = [match["gap"], "%I" if meridiem else "%H", match["colon"], "%M"]
    parts += [match["colon"], "%S"] if match["second"] else []
    parts += ["%.f"] if match["fraction"] else []
    # A zone abbreviation such as CET or EST is matched literally, so the time stays local.
    return "".join([*parts, re.sub(r"\w+", "%p", meridiem), re.sub(r"[-+].*", "%#z", zone)])
