"""Scores oscillation groups, their sources and cascades against the simulator's truth."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from edge_agent.analysis.groups import list_clusters, measure_cluster
from edge_agent.analysis.plant import analyse_plant
from edge_agent.analysis.ranking import TERMS
from edge_agent.analysis.roles import apply_role
from edge_agent.analysis.summary import LoopSummary, convert_to_trace, summarise_loop
from edge_agent.assets.loop.simulator.loops import CONDITIONS, convert_to_records, simulate_loops
from edge_agent.assets.loop.simulator.unit_layout import CAUSES, UnitLayout
from edge_agent.assets.loop.simulator.units import SimulatedUnit, simulate_units
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import Verdict
from edge_agent.core.plant import NO_ROLE
from edge_agent.core.signals import Floats, LoopRecord
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator, aggregate_by_fault

SAMPLE_COUNT = 2048
# A unit is scored if its fault cycles and spreads.
MIN_DISTURBED_COUNT = 2
MIN_REVERSAL_COUNT = 10
INDEPENDENT_LOOPS_PER_UNIT = 3
SMALL_PLANT_SIZE = 20
WEIGHT_PENALTY = 0.2

Ranking = tuple[Floats, int]  # the measures as [members, terms], and the true source's row


@dataclass(slots=True)
class RunScores:
    outcomes: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    rankings: list[Ranking] = field(default_factory=list)


def score_seed(seed: int, unit_count: int, model: Path | None) -> RunScores:
    rng, scores = np.random.default_rng(seed), RunScores()
    evaluator = RecordEvaluator(get_asset_type("loop"), Bundle(model) if model else None)
    for unit in islice(iter_units(rng, unit_count, is_second_sticky=False), unit_count):
        score_unit(unit, summarise_records(evaluator, unit.records), scores)
    second_count = unit_count // 4 + 1
    for unit in islice(iter_units(rng, second_count, is_second_sticky=True), second_count):
        score_second_valve(unit, summarise_records(evaluator, unit.records), scores)
    loop_count = INDEPENDENT_LOOPS_PER_UNIT * unit_count // len(CONDITIONS) + 1
    records = [
        record
        for condition in CONDITIONS
        for record in convert_to_records(
            rng, simulate_loops(rng, condition, loop_count, SAMPLE_COUNT)
        )
    ]
    score_independent_loops(summarise_records(evaluator, records, use_indices=True), scores)
    return scores


def iter_units(
    rng: np.random.Generator, batch_size: int, *, is_second_sticky: bool
) -> Iterator[SimulatedUnit]:
    causes = CAUSES * (min(batch_size, 120) // len(CAUSES) + 1)
    while True:
        layout = UnitLayout.draw(rng, causes, has_second_sticky_valve=is_second_sticky)
        for unit in simulate_units(rng, layout, SAMPLE_COUNT):
            is_spreading = len(unit.disturbed) >= MIN_DISTURBED_COUNT
            if is_spreading and unit.source_reversal_count >= MIN_REVERSAL_COUNT:
                yield unit


def summarise_records(
    evaluator: RecordEvaluator, records: Sequence[LoopRecord], *, use_indices: bool = False
) -> list[LoopSummary]:
    """With `use_indices`, the keys are the records' indices, as their names are not unique."""
    return [
        summarise_loop(
            str(index) if use_indices else record.name,
            record.name,
            [convert_to_trace(record)],
            aggregate_by_fault(evaluator.evaluate_record(record)),
        )
        for index, record in enumerate(records)
    ]


def score_unit(unit: SimulatedUnit, loops: Sequence[LoopSummary], scores: RunScores) -> None:
    """The source is ranked first if it heads the group that has most of the disturbed loops."""
    result, outcomes = analyse_plant(loops), scores.outcomes
    group = max(
        result.groups,
        key=lambda group: sum(member.key in unit.disturbed for member in group.members),
        default=None,
    )
    is_first = group is not None and group.source.key == unit.source
    outcomes["source ranked first"].append(is_first)
    outcomes[f"source ranked first, {unit.cause}"].append(is_first)
    for loop in loops:
        role, stiction = result.roles.get(loop.key, NO_ROLE), loop.findings[STICTION]
        is_blamed = apply_role(stiction, role).verdict is Verdict.FAULT
        if loop.key in unit.disturbed:
            outcomes["disturbed loops in a group"].append(role.group is not None)
            outcomes["disturbed loops called stiction, alone"].append(
                stiction.verdict is Verdict.FAULT
            )
            outcomes["disturbed loops called stiction, with the source in view"].append(is_blamed)
        elif loop.key == unit.source and unit.cause == STICTION:
            outcomes["sticky sources found, alone"].append(stiction.verdict is Verdict.FAULT)
            outcomes["sticky sources found, in their unit"].append(is_blamed)
    outcomes["cascades recognised"] += [
        result.cascades.get(slave) == master for slave, master in unit.cascades.items()
    ]
    outcomes["other loops called a master"] += [
        loop.key in result.cascades.values()
        for loop in loops
        if loop.key not in unit.cascades.values()
    ]
    for cluster in list_clusters(loops):
        if unit.source in (keys := [loop.key for loop, _ in cluster]):
            measures = measure_cluster(cluster, set(result.cascades.values()))
            scores.rankings.append(
                (np.array([measures[name] for name in TERMS]).T, keys.index(unit.source))
            )
            break


def score_second_valve(
    unit: SimulatedUnit, loops: Sequence[LoopSummary], scores: RunScores
) -> None:
    loop = next(loop for loop in loops if loop.key == unit.second_sticky)
    role, stiction = analyse_plant(loops).roles.get(loop.key, NO_ROLE), loop.findings[STICTION]
    for name, finding in (("alone", stiction), ("in their unit", apply_role(stiction, role))):
        scores.outcomes[f"second sticky valves found, {name}"].append(
            finding.verdict is Verdict.FAULT
        )


def score_independent_loops(loops: Sequence[LoopSummary], scores: RunScores) -> None:
    """In the small plants, most loops have the same condition, and so similar cycles."""
    for name, size in (("small plants", SMALL_PLANT_SIZE), ("one plant", len(loops))):
        for start in range(0, len(loops), size):
            plant = loops[start : start + size]
            roles = analyse_plant(plant).roles
            scores.outcomes[f"independent loops in a group, in {name}"] += [
                roles.get(loop.key, NO_ROLE).group is not None for loop in plant
            ]


def fit_weights(rankings: Sequence[Ranking]) -> dict[str, float]:
    """The penalised maximum-likelihood weights of the ranking's terms."""

    def compute_loss(weights: Floats) -> float:
        losses = (logsumexp(rows @ weights) - rows[source] @ weights for rows, source in rankings)
        return float(sum(losses) + WEIGHT_PENALTY * weights @ weights)

    start = np.array([term.weight for term in TERMS.values()])
    return dict(zip(TERMS, minimize(compute_loss, start).x.tolist(), strict=True))
