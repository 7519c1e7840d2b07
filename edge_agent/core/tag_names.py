"""Identifies a loop's signals by their conventional suffixes, in tags and column names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

LOOP_ROLES = ("op", "pv", "sp", "position", "mode")
RoleCandidates = dict[str, dict[str, list[str]]]  # stem -> role -> names of equal priority

# Each role's suffixes, in lower case without separators, as tiers of falling priority. They cover
# Honeywell, DeltaV, Ovation, Yokogawa, ABB, PCS 7, TIA, Foxboro, Logix, PlantPAx and Valmet DNA,
# and the role names in several languages. The last tier is context-dependent: its suffixes count
# only beside another signal of the same stem.
_SUFFIX_TIERS = {
    "pv": (
        "pv processvalue processvariable meas measurement measuredvalue istwert ärvärde mesure",
        "pvin valpv scaledinput",
        "pvout inppv pveu",
        "me measured actual actualvalue ist input mittaus medida misura",
    ),
    "op": (
        "op out output co controlleroutput controloutput lmn cveu stellwert stellgrad stellgrösse "
        "stellgroesse utsignal styrsignal",
        "valcv controlvariable manipulatedvariable",
        "cvout valcvout outcv",
        "con pout dmd demand sortie salida uscita ohjaus",
    ),
    "sp": (
        "wsp spa spwrk workingsetpoint",  # the setpoint in effect, whether local or remote
        "sp sv setpoint spt valsp sollwert börvärde consigne consigna",
        "spout stpt setp setpt",
        "soll asetusarvo",
    ),
    "position": (
        "pos position valveposition valvepos actpos actualposition positionfeedback posfb readback "
        "rbk lmnrin valpos finalpositionvalue stellungsrückmeldung ventilläge",
        "rbkout",
        "fb fbk feedback zi zt travel rückmeldung stellung",
    ),
    "mode": (
        "modeactual modeblkactual actualmode",
        "mode controlmode controllermode betriebsart driftläge",
        "autact qmanaut",
    ),
    # The meaning of MV and CV depends on the loop's other signals: see `_resolve_mv_and_cv`.
    "mv": ("mv", ""),
    "cv": ("cv",),
}
_IO_BLOCK_PRIORITY = 10  # below every tier: a controller's own parameter takes precedence
_MAX_SUFFIX_LENGTH = 32
_SEPARATORS = " \t._/:|\\-"
_REMOVE_SEPARATORS = str.maketrans("", "", _SEPARATORS)
# A suffix follows a separator or a digit, so "PUMP_STOP" is not an OP, or it is camel case.
_SUFFIX_START = re.compile(r"(?:^|(?<=[\s._/:|\\\d-]))(?=[^\W\d_])|(?P<camel>(?<=[a-z])(?=[A-Z]))")
# The field of a parameter that holds its value, and Ovation's unit and network.
_VALUE_FIELD = re.compile(
    r"(?:\.unit\w*@\w+)?(?:[./#:](?:[fa]_)?(?:cv|av|value)|(?: -)? valuey?)?$", re.IGNORECASE
)
# Experion and DeltaV split a module's signals across blocks, such as FIC7.DACA and FIC7.PIDA.
_BLOCK = re.compile(r"(?P<module>.+)[./](?P<kind>pid|dac|ai|ao)(?:a|_?\d*)", re.IGNORECASE)
# What a parameter of an input or output block is to the module's controller.
_ROLES_BY_IO_BLOCK = {
    "dac": {"pv": "pv"},
    "ai": {"pv": "pv", "op": "pv"},
    "ao": {"position": "position"},
}
_ID_PART = re.compile(r"[^/.+#\x00-\x20\x7f-\xa0]+(?: [^/.+#\x00-\x20\x7f-\xa0]+)*")


class _Suffix(NamedTuple):
    role: str
    priority: int  # 0 is the highest
    needs_context: bool


class _Signal(NamedTuple):
    priority: int
    name: str
    suffix: str


class RecognizedLoops(NamedTuple):
    loops: dict[str, dict[str, str]]  # stem -> role -> name; each has an OP and a PV
    omitted: dict[str, str]  # name -> the reason why this signal is in no loop


_SUFFIXES = {
    suffix: _Suffix(role, priority, needs_context=priority == len(tiers) - 1)
    for role, tiers in _SUFFIX_TIERS.items()
    for priority, tier in enumerate(tiers)
    for suffix in tier.split()
}
_SUFFIX_ORDER = {suffix: index for index, suffix in enumerate(_SUFFIXES)}
_Group = dict[str, list[_Signal]]  # by role


def split_role(name: str) -> tuple[str, str] | None:
    """Return (stem, role) from `name` alone: ("FIC7", "op") for "FIC7.MV", ("", "pv") for "PV"."""
    for stem, suffix, needs_context in _list_splits(name):
        if not needs_context:
            return stem, "op" if suffix == "mv" else _SUFFIXES[suffix].role
    return None


def recognize_loops(
    names: Iterable[str], extract_tag: Callable[[str], str] = str
) -> RecognizedLoops:
    """Find the loops among `names`, in their order. `extract_tag` may strip a heading's unit.

    A loop whose OP or PV is ambiguous is omitted; in another role, only those signals are. A PV or
    a mode whose stem has no other signal is an indicator, and is not listed as omitted.
    """
    result = RecognizedLoops({}, {})
    for stem, group in _group_signals(names, extract_tag).items():
        candidates = _select_candidates(group)
        reasons = {
            role: f"{' and '.join(role_names[:3])} could each be the {role.upper()}"
            for role, role_names in candidates.items()
            if len(role_names) > 1
        }
        reasons |= {
            role: f"its loop has no {role.upper()}" for role in ("op", "pv") if role not in group
        }
        loop_error = reasons.get("op") or reasons.get("pv")
        if not loop_error:
            result.loops[stem] = {
                role: candidates[role][0] for role in candidates if role not in reasons
            }
        elif group.keys() <= {"pv", "mode"}:
            continue
        for role, signals in group.items():
            used_name = result.loops.get(stem, {}).get(role)
            reason = loop_error or reasons.get(role) or f"{used_name} is the {role.upper()}"
            result.omitted.update(
                {signal.name: reason for signal in signals if signal.name != used_name}
            )
    return result


def find_role_candidates(
    names: Iterable[str], extract_tag: Callable[[str], str] = str
) -> RoleCandidates:
    """Like `recognize_loops`, but keep the incomplete and the ambiguous loops."""
    groups = _group_signals(names, extract_tag)
    return {stem: _select_candidates(group) for stem, group in groups.items()}


def group_loops(tags: Iterable[str]) -> dict[str, dict[str, str]]:
    """Group `tags` as {stem: {role: tag}}, with each role's most conventional candidate.

    A group may lack OP or PV.
    """
    return {
        stem: {role: role_names[0] for role, role_names in candidates.items()}
        for stem, candidates in sorted(find_role_candidates(sorted(tags)).items())
    }


def strip_block_name(stem: str) -> str:
    """Return the control module of `stem`: "FIC7" for "FIC7/PID1", but "plant/PID1" unchanged."""
    match = _BLOCK.fullmatch(stem)
    return match["module"] if match and re.search(r"\d{2}[^./]*$|C\d+$", match["module"]) else stem


def _list_splits(name: str) -> list[tuple[str, str, bool]]:
    """Return each (stem, suffix, needs_context) that `name` splits into, longest suffix first."""
    name = name.strip()
    splits = []
    for tag in dict.fromkeys([_VALUE_FIELD.sub("", name), name]):
        for match in _SUFFIX_START.finditer(tag, max(len(tag) - _MAX_SUFFIX_LENGTH, 0)):
            suffix = tag[match.start() :].translate(_REMOVE_SEPARATORS).casefold()
            if suffix in _SUFFIXES and tag[-1] not in _SEPARATORS:
                needs_context = _SUFFIXES[suffix].needs_context or match["camel"] is not None
                splits.append((tag[: match.start()].rstrip(_SEPARATORS), suffix, needs_context))
    return sorted(splits, key=lambda split: len(split[0]))


def _group_signals(names: Iterable[str], extract_tag: Callable[[str], str]) -> dict[str, _Group]:
    splits_by_name = {name: _list_splits(extract_tag(name)) for name in names}
    roles_by_stem = defaultdict(set)
    for splits in splits_by_name.values():
        for stem, suffix, _ in splits:
            roles_by_stem[stem.casefold()].add(_SUFFIXES[suffix].role)
    groups: dict[str, _Group] = {}
    for name, splits in splits_by_name.items():
        # "Valve_Position" belongs to the stem "Valve" if that has more signals than "" has.
        role_counts = {
            (stem, suffix): role_count
            for stem, suffix, needs_context in splits
            if (role_count := len(roles_by_stem[stem.casefold()])) > needs_context
        }
        if role_counts:
            stem, suffix = max(role_counts, key=role_counts.__getitem__)
            role, priority, _ = _SUFFIXES[suffix]
            groups.setdefault(stem, {}).setdefault(role, []).append(_Signal(priority, name, suffix))
    _merge_case_variants(groups)
    _merge_io_blocks(groups)
    for group in groups.values():
        _resolve_mv_and_cv(group)
    return groups


def _merge_case_variants(groups: dict[str, _Group]) -> None:
    """Merge stems that differ only in case, unless each has its own PV."""
    first_stems: dict[str, str] = {}
    for stem in list(groups):
        first_stem = first_stems.setdefault(stem.casefold(), stem)
        if first_stem != stem and not ("pv" in groups[stem] and "pv" in groups[first_stem]):
            for role, signals in groups.pop(stem).items():
                groups[first_stem].setdefault(role, []).extend(signals)


def _merge_io_blocks(groups: dict[str, _Group]) -> None:
    """Remove input and output blocks, giving their signals to the module's only controller."""
    controllers, io_blocks = defaultdict(list), []
    for stem, group in groups.items():
        match = _BLOCK.fullmatch(stem)
        op_suffixes = {signal.suffix for signal in group.get("op", ())}
        if match and match["kind"].lower() != "pid" and op_suffixes <= {"out"}:
            io_blocks.append(match)
        elif group.keys() & {"op", "mv", "cv"}:
            controllers[match["module"] if match else stem].append(group)
    for match in io_blocks:
        block = groups.pop(match.string)
        if len(module_controllers := controllers[match["module"]]) != 1:
            continue
        for offset, (block_role, role) in enumerate(
            _ROLES_BY_IO_BLOCK[match["kind"].lower()].items()
        ):
            for signal in block.get(block_role, ()):
                demoted = signal._replace(priority=_IO_BLOCK_PRIORITY + offset)
                module_controllers[0].setdefault(role, []).append(demoted)


def _resolve_mv_and_cv(group: _Group) -> None:
    """Assign MV and CV to the roles that the loop's other signals leave open.

    MV is the output (Yokogawa, PCS 7), the measured value beside an output (ABB), or the valve's
    position beside both. CV is the output (Logix), or the controlled variable beside an MV.
    """
    mv_signals, cv_signals = group.pop("mv", []), group.pop("cv", [])
    if mv_signals:
        role = "op" if "op" not in group else "pv" if "pv" not in group else "position"
        priority = _IO_BLOCK_PRIORITY - 1
        group.setdefault(role, []).extend(mv._replace(priority=priority) for mv in mv_signals)
    if cv_signals:
        role = "pv" if mv_signals and "pv" not in group else "op"
        priority = _IO_BLOCK_PRIORITY
        group.setdefault(role, []).extend(cv._replace(priority=priority) for cv in cv_signals)
    # Valmet DNA trends a controller's output as "pos" where "con" is not collected.
    has_valmet_pv = any(signal.suffix == "me" for signal in group.get("pv", ()))
    if has_valmet_pv and "op" not in group and "position" in group:
        group["op"] = group.pop("position")


def _select_candidates(group: _Group) -> dict[str, list[str]]:
    """Return each role's names of the highest priority, the most conventional suffix first."""
    candidates = {}
    for role in LOOP_ROLES:
        if signals := sorted(group.get(role, ()), key=lambda signal: _SUFFIX_ORDER[signal.suffix]):
            priority = min(signal.priority for signal in signals)
            candidates[role] = [signal.name for signal in signals if signal.priority == priority]
    return candidates


def derive_asset_ids(stems: Sequence[str]) -> list[str]:
    """Derive a short, unique id per stem: its last part, prefixed by earlier parts if needed."""
    parts = [_ID_PART.findall(stem) or ["loop"] for stem in stems]
    depths = [1 if any(map(str.isalpha, stem_parts[-1])) else 2 for stem_parts in parts]
    while True:
        ids = [
            ".".join(stem_parts[-depth:])[-120:].strip()
            for stem_parts, depth in zip(parts, depths, strict=True)
        ]
        counts = Counter(ids)
        collisions = [
            i for i, name in enumerate(ids) if counts[name] > 1 and depths[i] < len(parts[i])
        ]
        if not collisions:
            return [name if counts[name] == 1 else f"{name}.{i + 1}" for i, name in enumerate(ids)]
        for i in collisions:
            depths[i] += 1
