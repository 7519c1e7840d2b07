"""Analyses simultaneous loops together, and gives each its role."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from edge_agent.analysis.cascades import find_cascades
from edge_agent.analysis.groups import MIN_EXPLAINED_FRACTION, find_groups
from edge_agent.analysis.summary import LoopSummary
from edge_agent.core.plant import NO_ROLE, OscillationGroup, PlantRole


@dataclass(frozen=True, slots=True)
class PlantResult:
    groups: Sequence[OscillationGroup] = ()
    cascades: Mapping[str, str] = field(default_factory=dict)  # the master's key by the slave's
    roles: Mapping[str, PlantRole] = field(default_factory=dict)  # by key, for loops that have one


EMPTY_RESULT = PlantResult()


def analyse_plant(
    loops: Sequence[LoopSummary],
    previous: PlantResult = EMPTY_RESULT,
    group_ids: Iterator[int] | None = None,
) -> PlantResult:
    """A group keeps its id from `previous`, and a new one takes the next of `group_ids`.

    A cascade in `previous` is kept while its slave's SP is too steady to test it.
    """
    loops_by_key = {loop.key: loop for loop in loops}
    cascades = {
        slave: master
        for slave, master in previous.cascades.items()
        if slave in loops_by_key and master in loops_by_key and not loops_by_key[slave].moving_sp
    } | find_cascades(loops)
    groups_by_id: dict[int, OscillationGroup] = {}
    group_ids = group_ids or count(1)
    for group in find_groups(loops, set(cascades.values())):
        earlier = previous.roles.get(group.source.key, NO_ROLE).group
        group_id = earlier.id if earlier and earlier.id not in groups_by_id else next(group_ids)
        groups_by_id[group_id] = replace(group, id=group_id)
    groups = list(groups_by_id.values())
    roles: dict[str, PlantRole] = defaultdict(lambda: NO_ROLE)
    for group in groups:
        roles[group.source.key] = PlantRole(group, is_source=True)
        for member in group.members[1:]:
            # A position tag measures the valve directly, so a disturbance cannot imitate stiction.
            is_explained = (
                member.explained_fraction >= MIN_EXPLAINED_FRACTION
                and not loops_by_key[member.key].has_position
            )
            roles[member.key] = PlantRole(group, is_explained=is_explained)
    for slave, master in cascades.items():
        roles[slave] = replace(roles[slave], master=loops_by_key[master].name)
        slaves = (*roles[master].slaves, loops_by_key[slave].name)
        roles[master] = replace(roles[master], slaves=slaves)
    return PlantResult(groups, cascades, dict(roles))
