"""Identifies a machine's scalar signals by the words that end their tags and column names."""

import re
from collections.abc import Iterable
from typing import NamedTuple

MACHINE_ROLES = ("velocity", "acceleration", "temperature")
_ROLE_BY_WORD = {
    word: role
    for role, words in {
        "velocity": "velocity vel velo vrms veff velrms schwinggeschwindigkeit",
        "acceleration": "acceleration accelerometer accel acc arms aeff grms accrms beschleunigung",
        "temperature": "temperature temp temperatur température temperatura",
        "": "vibration vib vibr rms",  # the unit determines the role
    }.items()
    for word in words.split()
}
# Each role's units by their spelling without separators, the preferred unit first.
_UNITS_BY_ROLE = {
    "velocity": dict.fromkeys(("mms", "mmps", "mmsec", "mmpersec"), "mm/s")
    | dict.fromkeys(("ins", "ips", "insec", "inpersec"), "in/s")
    | {"ms": "m/s"},
    "acceleration": {"g": "g", "gs": "g", "mg": "mg", "ms2": "m/s2", "mps2": "m/s2"},
    "temperature": dict.fromkeys(("c", "degc", "celsius"), "C")
    | dict.fromkeys(("f", "degf", "fahrenheit"), "F")
    | dict.fromkeys(("k", "kelvin"), "K"),
}
_AXES = {"x", "y", "z", "h", "v", "horizontal", "vertical", "axial", "radial"}
_QUALIFIERS = {"overall", "oa", "iso", "axis", "bearing", "brg", "surface", "value", "pv"}
_OTHER_STATISTICS = {"peak", "pk", "pp", "p2p", "crest", "kurtosis", "max", "min", "limit", "alarm"}
_VIBRATION_HINT = re.compile(r"vib|rms|[va]eff|overall|schwing", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])\d*|[A-Z]?[^\W\d_A-Z]+\d*|\d+")
_SHORT_FORM = re.compile(r"(?<![^\W_])([va])[-_ ](rms|eff)", re.IGNORECASE)  # ifm's "v-Rms"
_QUANTITY_FIRST = re.compile(
    r"(?P<quantity>\D+) (?P<stem>[A-Za-z-]+\d+)(?: [(\[](?P<unit>.*)[)\]])?"
)
_MAX_SUFFIX_WORDS = 8


class ScalarSignal(NamedTuple):
    name: str
    unit: str | None  # mm/s, in/s, m/s; g, mg, m/s2; C, F, K; None if the name has no unit


class ScalarName(NamedTuple):
    stem: str
    role: str
    axis: str
    unit: str | None


class RecognizedMachines(NamedTuple):
    machines: dict[str, dict[str, ScalarSignal]]  # stem -> role -> signal
    omitted: dict[str, str]  # name -> the reason why this signal is in no machine


def parse_scalar_name(name: str) -> ScalarName | None:
    """Split `name`: "P7.vel_rms_mm_s" has the stem "P7", the role "velocity" and the unit mm/s."""
    text = _SHORT_FORM.sub(lambda match: match[1] + match[2].lower() + " ", name).replace("²", "2")
    matches = list(_WORD.finditer(text))[-_MAX_SUFFIX_WORDS:]
    words = [match[0].lower() for match in matches]
    # The stem ends before the first word from which the remainder describes one signal.
    for index, match in enumerate(matches):
        if parsed := _parse_suffix(words[index:]):
            if _OTHER_STATISTICS.intersection(words[index - 1 : index]):
                return None
            return ScalarName(text[: match.start()].rstrip(" \t._/:|\\-"), *parsed)
    # A heading may put the quantity first, as in "Velocity P7 (mm/s)".
    if heading := _QUANTITY_FIRST.fullmatch(text):
        words = _WORD.findall(f"{heading['quantity']} {heading['unit'] or ''}")
        if parsed := _parse_suffix([word.lower() for word in words]):
            return ScalarName(heading["stem"], *parsed)
    return None


def recognize_machines(
    names: Iterable[str], *, require_vibration: bool = False
) -> RecognizedMachines:
    """Find the machines among `names`. A stem with several axes gives one machine per axis.

    `require_vibration` is for names from a whole plant, where a temperature alone, or a velocity
    alone with no sign of being a vibration level, is a process value.
    """
    groups: dict[str, list[tuple[str, ScalarName]]] = {}
    for name in names:
        if parsed := parse_scalar_name(name):
            groups.setdefault(parsed.stem, []).append((name, parsed))
    result = RecognizedMachines({}, {})
    for stem, group in groups.items():
        if require_vibration and not _has_vibration_signal(group):
            continue
        axes = sorted({parsed.axis for _, parsed in group if parsed.axis})
        for name, parsed in sorted(group, key=lambda entry: _get_unit_priority(entry[1])):
            machine = f"{stem}.{parsed.axis or axes[0]}".lstrip(".") if len(axes) > 1 else stem
            signals = result.machines.setdefault(machine, {})
            used = signals.setdefault(parsed.role, ScalarSignal(name, parsed.unit))
            if used.name != name:
                result.omitted[name] = f"{used.name} is the {parsed.role}"
    return result


def _parse_suffix(words: list[str]) -> tuple[str, str, str | None] | None:
    """Return (role, axis, unit) if `words` are a quantity, its qualifiers, an axis and a unit."""
    roles, axis, unit_text = set(), "", ""
    for word in words:
        if (quantity := word.rstrip("0123456789")) in _ROLE_BY_WORD:
            roles.add(_ROLE_BY_WORD[quantity])
            axis += word.removeprefix(quantity)  # a numbered sensor, as in "vel1_rms"
        elif not axis and (word in _AXES or (word == "a" and roles)):
            axis = word
        elif word not in _QUALIFIERS:
            if not roles:
                return None
            unit_text += word
    if not roles or len(named_roles := roles - {""}) > 1:
        return None
    if named_roles and not unit_text:
        return named_roles.pop(), axis, None
    for role in named_roles or ("velocity", "acceleration"):
        if unit := _UNITS_BY_ROLE[role].get(unit_text):
            return role, axis, unit
    return None


def _has_vibration_signal(group: list[tuple[str, ScalarName]]) -> bool:
    role_count = len({parsed.role for _, parsed in group})
    return any(
        role_count > 1 or parsed.unit in ("mm/s", "in/s", "g") or _VIBRATION_HINT.search(name)
        for name, parsed in group
        if parsed.role != "temperature"
    )


def _get_unit_priority(parsed: ScalarName) -> int:
    return [*_UNITS_BY_ROLE[parsed.role].values(), None].index(parsed.unit)
