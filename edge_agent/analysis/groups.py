"""Turns clusters of coherent cycles into oscillation groups, with each loop in at most one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

import numpy as np

from edge_agent.analysis.clustering import cluster_cycles
from edge_agent.analysis.cycles import Cycle
from edge_agent.analysis.evidence import GroupGrid, measure_evidence
from edge_agent.analysis.explanation import measure_explained_fraction
from edge_agent.analysis.lookalikes import could_be_independent, is_copy
from edge_agent.analysis.pacing import run_step_hook
from edge_agent.analysis.ranking import get_fault_score, measure_own_findings, rank_sources
from edge_agent.analysis.summary import LoopSummary
from edge_agent.core.faults import OSCILLATION, STICTION
from edge_agent.core.plant import GroupMember, GroupTrends, OscillationGroup
from edge_agent.core.signals import Floats

# Healthy loops share random disturbances too. A group needs a member whose own detectors find a
# fault and whose cycle is slightly regular, or one whose cycle is regular and strong.
MIN_FAULT_REGULARITY = 0.2
MIN_REGULARITY = 0.6
MIN_POWER_FRACTION = 0.3
# Or a member with a spectral line that is this prominent and this strong.
MIN_LINE_PROMINENCE = 8
MIN_LINE_FRACTION = 0.05
MIN_MEMBER_FRACTION = 0.2  # of a member's error, explained by the source, unless it has a line
# A loop that a source explains this well has no fault of its own behind its cycle.
MIN_EXPLAINED_FRACTION = 0.5
MIN_COPY_FRACTION = 0.95  # a loop that is explained less well cannot be a copy of the source
MAX_TREND_COUNT = 12
MAX_TREND_SAMPLES = 1024

Cluster = Sequence[tuple[LoopSummary, Cycle]]


@dataclass(slots=True)
class _Candidate:
    source: LoopSummary
    cycle: Cycle  # the source's
    period_s: float
    evidence: Sequence[str]
    members: dict[str, GroupMember] = field(default_factory=dict)  # by key, the source included
    cycles: dict[str, Cycle] = field(default_factory=dict)


def find_groups(loops: Sequence[LoopSummary], master_keys: set[str]) -> list[OscillationGroup]:
    """The groups among simultaneous `loops`, largest first, and with no id yet."""
    accepted: dict[str, _Candidate] = {}  # by the source's key
    memberships: dict[str, _Candidate] = {}  # each loop's best explanation
    for cluster in list_clusters(loops):
        candidate = _build_candidate(cluster, master_keys)
        if len(candidate.members) < 2:
            continue
        key = candidate.source.key
        owner = memberships.get(key)
        # A harmonic, or a second peak of an irregular cycle, forms a cluster of its own.
        if owner and owner.members[key].explained_fraction >= MIN_EXPLAINED_FRACTION:
            new = [item for item in cluster if item[0].key not in owner.members]
            _add_members(owner, new, [0.0] * len(new))
            candidate = owner
        accepted[candidate.source.key] = candidate
        for key, member in candidate.members.items():
            best = memberships.setdefault(key, candidate).members[key]
            if member.explained_fraction > best.explained_fraction:
                memberships[key] = candidate
    groups = []
    for candidate in accepted.values():
        members = [item for key, item in candidate.members.items() if memberships[key] is candidate]
        if len(members) > 1:
            groups.append(_build_group(candidate, members))
    return sorted(groups, key=lambda group: (-len(group.members), group.source.key))


def _build_group(candidate: _Candidate, members: list[GroupMember]) -> OscillationGroup:
    members.sort(key=lambda member: -member.source_probability)
    cycles = [candidate.cycles[member.key] for member in members[:MAX_TREND_COUNT]]
    grid = GroupGrid.from_cycles(cycles)
    values = grid.resample_all([cycle.error for cycle in cycles])[:, -MAX_TREND_SAMPLES:]
    start_s = grid.start_s + (grid.count - values.shape[1]) * grid.step_s
    trends = GroupTrends(start_s, grid.step_s, values.astype(np.float16))
    return OscillationGroup(0, candidate.period_s, tuple(members), candidate.evidence, trends)


def list_clusters(loops: Sequence[LoopSummary]) -> list[Cluster]:
    """The clusters that oscillate, strongest first, with one cycle for each loop."""
    cycles = [(loop, cycle) for loop in loops for cycle in loop.cycles]
    clusters: list[Cluster] = []
    for indices in cluster_cycles([cycle for _, cycle in cycles], [loop.key for loop, _ in cycles]):
        ascending = sorted((cycles[i] for i in indices), key=_rank_cycle)
        cluster = list({loop.key: (loop, cycle) for loop, cycle in ascending}.values())
        if len(cluster) > 1 and any(_is_oscillating(*item) for item in ascending):
            clusters.append(cluster)
    return sorted(clusters, key=lambda cluster: -sum(cycle.power_fraction for _, cycle in cluster))


def measure_cluster(cluster: Cluster, master_keys: set[str]) -> dict[str, Floats]:
    """The inputs of the source ranking."""
    cycles = [cycle for _, cycle in cluster]
    own = measure_own_findings([loop for loop, _ in cluster], master_keys)
    return measure_evidence(cycles, GroupGrid.from_cycles(cycles)) | own


def _rank_cycle(item: tuple[LoopSummary, Cycle]) -> tuple[bool, float]:
    """A line gives the period more exactly than the broad peak around it."""
    return item[1].line_prominence > 0, item[1].power_fraction


def _is_oscillating(loop: LoopSummary, cycle: Cycle) -> bool:
    if cycle.line_prominence >= MIN_LINE_PROMINENCE and cycle.power_fraction >= MIN_LINE_FRACTION:
        return True
    if cycle is not loop.cycles[0] and cycle.power_fraction < MIN_POWER_FRACTION:
        return False
    if any(get_fault_score(loop.findings.get(fault)) for fault in (STICTION, OSCILLATION)):
        return cycle.regularity >= MIN_FAULT_REGULARITY
    return cycle.regularity >= MIN_REGULARITY and cycle.power_fraction >= MIN_POWER_FRACTION


def _build_candidate(cluster: Cluster, master_keys: set[str]) -> _Candidate:
    probabilities, evidence = rank_sources(measure_cluster(cluster, master_keys))
    source, cycle = cluster[int(probabilities.argmax())]
    candidate = _Candidate(source, cycle, median(item.period_s for _, item in cluster), evidence)
    _add_members(candidate, cluster, probabilities.tolist())
    return candidate


def _add_members(candidate: _Candidate, cluster: Cluster, probabilities: Sequence[float]) -> None:
    for (loop, cycle), probability in zip(cluster, probabilities, strict=True):
        run_step_hook()
        fraction = 1.0
        if loop is not candidate.source:
            fraction = measure_explained_fraction(
                candidate.cycle.error, cycle.error, candidate.period_s
            )
            if fraction < MIN_MEMBER_FRACTION and not cycle.line_prominence:
                continue
            if _is_lookalike(candidate, loop, cycle, fraction):
                continue
        candidate.members[loop.key] = GroupMember(loop.key, loop.name, probability, fraction)
        candidate.cycles[loop.key] = cycle


def _is_lookalike(candidate: _Candidate, loop: LoopSummary, cycle: Cycle, fraction: float) -> bool:
    if fraction > MIN_COPY_FRACTION and is_copy(candidate.cycle.error, cycle.error):
        return True
    # Hiding a sticky valve is the costlier error, so such a loop needs stronger evidence.
    is_sticky = get_fault_score(loop.findings.get(STICTION)) > 0
    return is_sticky and could_be_independent(candidate.cycle, cycle)
