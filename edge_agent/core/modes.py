"""Interprets the controller modes and running states that control systems report."""

import re
from collections.abc import Collection

_CLOSED_LOOP_MODES = {
    "a",
    "aut",
    "auto",
    "automatic",
    "c",
    "cas",
    "casc",
    "cascade",
    "rcas",
    "bcas",
}
_CLOSED_LOOP_MODES |= {"prd", "ratio", "remote", "rsp", "true", "1"}
_CLOSED_LOOP_MODES |= {"automatik", "automatisk", "kaskade", "kaskad"}
_STOPPED_STATES = {"0", "false", "off", "no", "stop", "stopped", "idle", "standby", "tripped"}
_ENUMERATION = re.compile(r"(.+)_(-?\d+)")  # OPC UA's text for an enumeration, such as "Auto_1"


def _normalize_state(value: float | str) -> str:
    return f"{value:g}" if isinstance(value, float) else value.strip().lower()


def _list_spellings(value: float | str) -> tuple[str, ...]:
    """The whole state, then its name and its number if it is an enumeration's text."""
    state = _normalize_state(value)
    match = _ENUMERATION.fullmatch(state)
    return (state, *match.groups()) if match else (state,)


def is_manual(mode: float | str, auto_modes: Collection[str] | None = None) -> bool:
    """Whether the loop is open. A mode that is not known to be automatic counts as manual."""
    spellings = _list_spellings(mode)
    if auto_modes:
        return not any(_normalize_state(auto_mode) in spellings for auto_mode in auto_modes)
    return _CLOSED_LOOP_MODES.isdisjoint(spellings[:2])  # "Manual_1" is not "1"


def is_stopped(running: float | str) -> bool:
    return not _STOPPED_STATES.isdisjoint(_list_spellings(running)[:2])
