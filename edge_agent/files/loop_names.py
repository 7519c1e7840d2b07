"""Groups the names of columns, tags or variables into loops, applying options such as `--op`."""

from collections.abc import Sequence
from functools import lru_cache

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.tag_names import LOOP_ROLES, RoleCandidates, find_role_candidates
from edge_agent.files.column_names import (
    extract_role_tag,
    find_name,
    format_names,
    normalize_name,
    resolve_option_name,
)
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions

SignalNames = dict[str, dict[str, str]]  # asset -> role -> name


def group_loops(names: Sequence[str], options: ReadOptions) -> SignalNames:
    """Map each loop that has an OP and a PV to its signal names by role.

    A loop with an ambiguous OP or PV is left out, which is an error if no other loop remains.
    """
    candidates = {loop: dict(roles) for loop, roles in _find_candidates(tuple(names)).items()}
    if options.op or options.pv:
        candidates = _select_loop(candidates, _resolve_role_options(names, options))
    candidates = {loop: roles for loop, roles in candidates.items() if {"op", "pv"} <= roles.keys()}
    if options.loop and (loop := find_name(candidates, options.loop)):
        candidates = {loop: candidates[loop]}
    if not candidates:
        return {}
    selected = _resolve_role_options(names, options)
    if position := selected.pop("position", None):
        candidates[_find_position_loop(list(candidates), position[0])]["position"] = position
    loops, errors = {}, []
    for loop, roles in candidates.items():
        roles |= selected
        ambiguities = {
            role: f"{format_names(role_names)} could each be the {role.upper()}: "
            f"choose one with --{role}"
            for role, role_names in roles.items()
            if len(role_names) > 1
        }
        if error := ambiguities.get("op") or ambiguities.get("pv"):
            errors.append(error)
            add_notice(f"left out loop {loop!r}, since {error}")
            continue
        for ambiguity in ambiguities.values():
            add_notice(ambiguity)
        loops[loop] = {role: roles[role][0] for role in roles if role not in ambiguities}
    if not loops:
        raise PlantwatchError(errors[0])
    return loops


def report_unused_names(names: Sequence[str], assets: SignalNames, options: ReadOptions) -> None:
    """List the `names` that are in none of `assets`, unless `options` selected the signals."""
    used_names = {name for roles in assets.values() for name in roles.values()}
    unused_names = [name for name in names if name not in used_names]
    if unused_names and not (options.op or options.pv or options.loop or options.trend_columns):
        add_notice(f"left out the signals {format_names(unused_names, max_count=50)}")


@lru_cache(maxsize=1)  # the files of a batch usually have one header
def _find_candidates(names: tuple[str, ...]) -> RoleCandidates:
    return find_role_candidates(names, extract_role_tag)


def _resolve_role_options(names: Sequence[str], options: ReadOptions) -> dict[str, list[str]]:
    return {
        role: [resolve_option_name(names, requested, f"--{role}")]
        for role in LOOP_ROLES
        if (requested := getattr(options, role))
    }


def _find_position_loop(loops: list[str], position: str) -> str:
    """Return the loop that `position` belongs to: the only one, or the one that it names."""
    matches = [loop for loop in loops if normalize_name(position).startswith(normalize_name(loop))]
    if len(loops) > 1 and not matches:
        raise PlantwatchError(
            f"--position {position!r} could belong to any of {format_names(loops)}: "
            "choose one with --loop"
        )
    return max(matches or loops, key=len)


def _select_loop(candidates: RoleCandidates, selected: dict[str, list[str]]) -> RoleCandidates:
    """Return the loop that contains the `selected` signals, with its remaining signals."""
    selected_names = {name for (name,) in selected.values()}
    op_pv_names = {selected[role][0] for role in selected.keys() & {"op", "pv"}}
    matching_loops = [
        loop
        for loop, roles in candidates.items()
        if any(name in op_pv_names for role_names in roles.values() for name in role_names)
    ] or [
        loop
        for loop, roles in candidates.items()
        if any(name in selected_names for role_names in roles.values() for name in role_names)
    ]
    if not matching_loops and len(op_pv_names) == 1 and len(candidates) == 1:
        matching_loops = list(candidates)
    loop = matching_loops[0] if len(matching_loops) == 1 else ""
    other_roles = {
        role: unselected
        for role, role_names in candidates.get(loop, {}).items()
        if (unselected := [name for name in role_names if name not in selected_names])
    }
    return {loop: other_roles | selected}
