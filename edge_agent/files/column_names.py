"""Infers roles, units and time columns from the names of columns, tags and variables."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.tag_names import split_role

SECONDS_PER_UNIT = {
    "ns": 1e-9,
    "us": 1e-6,
    "µs": 1e-6,
    "ms": 1e-3,
    "msec": 1e-3,
    "milliseconds": 1e-3,
}
SECONDS_PER_UNIT |= dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0)
SECONDS_PER_UNIT |= dict.fromkeys(("min", "mins", "minute", "minutes"), 60.0)
SECONDS_PER_UNIT |= dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600.0)
SECONDS_PER_UNIT |= dict.fromkeys(("d", "days"), 86400.0)

# In order of priority. `ts` is low because it often means the sampling period.
_TIME_NAMES = ["timestamp", "datetime", "time", "elapsedtime", "elapsed", "epoch", "unixtime"]
_TIME_NAMES += ["tstamp", "zeitstempel", "zeit", "tidsstämpel", "tid", "temps", "tiempo"]
_TIME_NAMES += ["t", "ts", "seconds", "minutes", "hours"]
_BRACKETED_UNIT = re.compile(r"\s*[(\[]([^(\[]*)[)\]]\s*$")
_BARE_UNIT = re.compile(r"[ _](?:%|pct|percent|°\w|[kM]?Pa|m?bar[ag]?|psi[ag]?|\w{1,4}/\w{1,3})$")
# Suffixes that WinCC, PHD and iFIX append to a tag name.
_VALUE_SUFFIX = re.compile(r"(?<!process)(?:(?: -)? valuey?|\.f_cv)$", re.IGNORECASE)
_TOTAL_LABELS = {"total", "totals", "grandtotal", "sum", "average", "mean", "count", "min", "max"}
_TOTAL_LABELS |= {"summe", "gesamt", "gesamtergebnis", "ergebnis", "mittelwert", "summa", "totalt"}
_TOTAL_LABELS |= {
    "minimum",
    "maximum",
    "medel",
    "medelvärde",
    "totale",
    "totaal",
    "somme",
    "moyenne",
}


@lru_cache(maxsize=2**15)
def normalize_name(name: str) -> str:
    """Casefold `name`, and remove its bracketed unit, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", _BRACKETED_UNIT.sub("", name).casefold())


def is_total_label(word: str) -> bool:
    return normalize_name(word) in _TOTAL_LABELS


def find_name(names: Iterable[str], *requested: str) -> str | None:
    """Return the entry of `names` for the first of `requested` that matches, if normalized."""
    names = list(names)
    original_names = {normalize_name(name): name for name in reversed(names)}
    for name in requested:
        if match := name if name in names else original_names.get(normalize_name(name)):
            return match
    return None


def resolve_option_name(names: Sequence[str], requested: str, option: str) -> str:
    if match := find_name(names, requested):
        return match
    raise PlantwatchError(f"{option} names {requested!r}, which is not among {format_names(names)}")


def format_names(names: Sequence[str], max_count: int = 12) -> str:
    suffix = f" and {len(names) - max_count} more" if len(names) > max_count else ""
    return ", ".join(repr(name[:60]) for name in names[:max_count]) + suffix


@lru_cache(maxsize=2**15)
def extract_unit(name: str) -> str:
    """Return the bracketed suffix or last word of `name`, as in "Time (min)" or "timeMs"."""
    bracketed = _BRACKETED_UNIT.search(name)
    last_word = re.split(r"[\s_]|(?<=[a-z]{4})(?=[A-Z])|(?<=ime)/", name)[-1]
    return (bracketed[1] if bracketed else last_word).strip().lower()


def find_time_names(names: Iterable[str]) -> list[str]:
    """Return the `names` that denote time, in order of priority."""
    ranks = {}
    for name in names:
        word, unit = normalize_name(name), extract_unit(name)
        if word not in _TIME_NAMES and (unit in SECONDS_PER_UNIT or unit == "utc"):
            word = word.removesuffix(unit)
        if word in _TIME_NAMES:
            ranks[name] = _TIME_NAMES.index(word)
    return sorted(ranks, key=ranks.__getitem__)


def extract_tag(name: str) -> str:
    """Return `name` without its bracketed unit or "Value" suffix."""
    return _VALUE_SUFFIX.sub("", _BRACKETED_UNIT.sub("", name))


@lru_cache(maxsize=2**15)
def extract_role_tag(name: str) -> str:
    """Return the tag in a heading such as "FIC7 Setpoint (t/h)", "OP %" or "FIC7 (PV)"."""
    tag = _BRACKETED_UNIT.sub("", name)
    bare_tag = _BARE_UNIT.sub("", tag)
    bracketed = re.sub(r"(?<=\w) ?[(\[](\w+)[)\]]$", r" \1", name)
    return next(filter(split_role, dict.fromkeys([tag, bare_tag, bracketed])), tag)


@lru_cache(maxsize=2**15)
def parse_role(name: str) -> tuple[str, str] | None:
    """Like `split_role`, but for a heading."""
    return split_role(extract_role_tag(name))
