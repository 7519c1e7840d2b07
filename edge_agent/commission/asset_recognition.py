"""Proposes loops and machines from observed tags, whichever protocol they came by."""

import re
import statistics
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from edge_agent.commission.formatting import format_names
from edge_agent.commission.proposal import Proposal
from edge_agent.core.machine_tag_names import MACHINE_ROLES, recognize_machines
from edge_agent.core.modes import is_manual
from edge_agent.core.tag_names import derive_asset_ids, recognize_loops, strip_block_name

# A grid coarser than the data only downsamples it, whereas a finer one has gaps.
ASSUMED_PERIOD_S = 60.0
_DEFAULT_UNITS = (None, "mm/s", "g", "C")
_MAX_OMISSION_REMARKS = 20
_GENERIC_SUFFIX = re.compile(r"[/._](waveform|wave|vib|vibration|raw|data|samples)$", re.IGNORECASE)
_SPEED_TAG = re.compile(r"(.*)[/._](?:speed_?)?rpm", re.IGNORECASE)
# The parts of a tag that name nothing in the plant: JSON containers and node id syntax.
_VALUE_LEVEL = re.compile(
    r"(?:/(?:(?:double|float|integer|int|property)?_?values?|val|v|d|data|reading|payload)){1,4}$",
    re.I,
)
_CONTAINER_LEVEL = re.compile(
    r"/(?:values|vals|tags|d|data|payload|metrics|records|body|points|items|readings|uplink_message|decoded_payload)(?=/|$)",
    re.I,
)
_NODE_ID_SYNTAX = re.compile(r'nsu?=[^;]*;s=|#s=|"')


@dataclass(frozen=True, slots=True)
class ObservedTag:
    name: str  # the text to recognise: the tag itself, or its browse path
    latest_value: float | str | None = None  # the last good value, if there was one
    period_s: float | None = None  # None if too few reports arrived to measure it
    is_waveform: bool = False
    by_exception: bool = False
    source: Hashable = None  # the tags of one source usually have the same period


def propose_assets(
    tags: Mapping[str, ObservedTag], assumed_period_s: float = ASSUMED_PERIOD_S
) -> Proposal:
    """Return a proposal without sources for the assets among `tags`, keyed by configured name."""
    proposal = Proposal()
    names = {tag: _strip_syntax(observed.name) for tag, observed in tags.items()}
    # A failed read may be reported under more than one tag; keep the one that has good values.
    good_names = {names[tag] for tag in tags if tags[tag].latest_value is not None}
    scalars = {
        tag: name
        for tag, name in sorted(names.items())
        if not tags[tag].is_waveform
        and (tags[tag].latest_value is not None or name not in good_names)
    }
    loops, omitted = recognize_loops(scalars, scalars.__getitem__)
    loop_tags = {tag for roles in loops.values() for tag in roles.values()}
    waveforms = {tag: names[tag] for tag in sorted(tags) if tags[tag].is_waveform}
    other_scalars = {tag: name for tag, name in scalars.items() if tag not in loop_tags}
    machines = _find_machines(waveforms, other_scalars, omitted)
    stems = [*map(strip_block_name, loops), *(stem for stem, _ in machines)]
    ids = derive_asset_ids([_CONTAINER_LEVEL.sub("", stem) for stem in stems])
    _add_loops(proposal, dict(zip(ids, loops.values(), strict=False)), tags, assumed_period_s)
    for asset_id, (_, settings) in zip(ids[len(loops) :], machines, strict=True):
        proposal.machines.append({"id": asset_id} | settings)
        proposal.used_tags |= tags.keys() & settings.values()
    if waveforms:
        proposal.remarks.append(
            "Add each machine's bearing orders or geometry, and rpm or a speed tag (in rpm) "
            "where its captures carry no speed."
        )
    proposal.remarks += _format_omissions(omitted)
    return proposal


def has_value_level(name: str) -> bool:
    """Whether `name` ends in the key that holds an entry's value, such as "/val"."""
    return bool(_VALUE_LEVEL.search(name))


def _strip_syntax(name: str) -> str:
    return _VALUE_LEVEL.sub("", _NODE_ID_SYNTAX.sub("", name))


def _find_machines(
    waveforms: Mapping[str, str], scalars: Mapping[str, str], omitted: dict[str, str]
) -> list[tuple[str, dict[str, Any]]]:
    """Return each machine's stem and settings. Both mappings give a tag's name."""
    tags_by_name = {name: tag for tag, name in scalars.items()}
    scalar_machines, omitted_names = recognize_machines(tags_by_name, require_vibration=True)
    omitted.update({tags_by_name[name]: reason for name, reason in omitted_names.items()})
    speeds = {
        match[1]: tag for tag, name in scalars.items() if (match := _SPEED_TAG.fullmatch(name))
    }
    machines = [
        (_GENERIC_SUFFIX.sub("", name), {"waveform": tag}) for tag, name in waveforms.items()
    ]
    settings_by_stem = dict(machines)
    for stem, signals in scalar_machines.items():
        if (settings := settings_by_stem.get(stem)) is None:
            machines.append((stem, settings := {}))
        for role in MACHINE_ROLES:
            if signal := signals.get(role):
                settings[role] = tags_by_name[signal.name]
                if signal.unit not in _DEFAULT_UNITS:
                    settings[f"{role}_unit"] = str(signal.unit)
    for stem, settings in machines:
        if speed := speeds.get(stem) or speeds.get(stem.rpartition("/")[0]):
            settings["speed"] = speed
    return list(machines)


def _add_loops(
    proposal: Proposal,
    loops: dict[str, dict[str, str]],
    tags: Mapping[str, ObservedTag],
    assumed_period_s: float,
) -> None:
    periods = {
        name: _estimate_period_s(tags[roles["pv"]], tags[roles["op"]])
        for name, roles in loops.items()
    }
    measured = defaultdict(list)
    for name, roles in loops.items():
        if period_s := periods[name]:
            measured[tags[roles["pv"]].source].append(period_s)
    typical_periods = {
        source: statistics.mode(source_periods) for source, source_periods in measured.items()
    }
    unknown_mode_tags = []
    for name, roles in loops.items():
        pv = tags[roles["pv"]]
        if not (period_s := periods[name]):
            # With report by exception, a constant loop probably has its source's typical period.
            period_s = typical_periods.get(pv.source) if pv.by_exception else None
            proposal.assumed_period_ids.add(name)
        if "mode" in roles and not _is_known_mode(tags[roles["mode"]].latest_value):
            unknown_mode_tags.append(roles.pop("mode"))
        period = f"{period_s or assumed_period_s:.3f}".rstrip("0").rstrip(".")
        proposal.loops.append({"id": name, "period": f"{period}s"} | roles)
        proposal.used_tags.update(roles.values())
    if proposal.assumed_period_ids:
        proposal.remarks.append(
            f"Assumed the period of {format_names(proposal.assumed_period_ids)}, "
            "with too few reports to measure: listen for longer, or correct it."
        )
    if unknown_mode_tags:
        proposal.remarks.append(
            f"Skipped the mode tags {format_names(unknown_mode_tags)}, whose codes are "
            "site-specific: add mode and auto_modes, so that loops in manual are not evaluated."
        )


def _estimate_period_s(pv: ObservedTag, op: ObservedTag) -> float | None:
    periods = [tag.period_s for tag in (pv, op) if tag.period_s]
    select_period = min if pv.by_exception else max
    return select_period(periods, default=None)


def _is_known_mode(mode: float | str | None) -> bool:
    return isinstance(mode, str) and (not is_manual(mode) or mode.lower().startswith(("m", "iman")))


def _format_omissions(omitted: Mapping[str, str]) -> list[str]:
    tags_by_reason = defaultdict(list)
    for tag, reason in omitted.items():
        tags_by_reason[reason].append(tag)
    groups = sorted(tags_by_reason.items(), key=lambda group: -len(group[1]))
    remarks = [f"Omitted {format_names(tags)}: {reason}." for reason, tags in groups]
    if others := [tag for _, tags in groups[_MAX_OMISSION_REMARKS:] for tag in tags]:
        remarks[_MAX_OMISSION_REMARKS:] = [f"Omitted {format_names(others)} for similar reasons."]
    return remarks
