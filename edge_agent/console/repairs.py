"""Compares an asset's history before and after each repair, and judges whether it worked."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from edge_agent.assets.asset_type import AssetType
from edge_agent.console.repair_notes import is_repair_note
from edge_agent.core.alarms import Event
from edge_agent.core.summaries import (
    EVALUATED,
    FAULT,
    HOUR_S,
    HOURS_PER_DAY,
    INDICATOR,
    INTERVAL,
    OBSERVED,
    FaultShare,
    Summary,
    SummarySeries,
    Values,
    format_column,
    list_fault_shares,
)
from edge_agent.store.summary_reader import SummaryReader

SAME_REPAIR_S = 12 * HOUR_S  # notes and relearn commands this close describe one repair
BEFORE_HOURS = 7 * HOURS_PER_DAY
AFTER_HOURS = 14 * HOURS_PER_DAY
MAX_SETTLING_HOURS = 45 * HOURS_PER_DAY
# Overlapping windows hold old samples for this many more windows, and only then can a vote clear.
OVERLAPPING_WINDOWS = 20
MIN_EVALUATED_HOURS = 24
# An intermittent fault must stay away for this multiple of its longest earlier absence.
ABSENCE_FACTOR = 2
MAX_REPAIRED_FRACTION = 0.05  # of the evaluated time
MIN_INDICATOR_FRACTION = 0.25  # of the observed hours
MAX_IMPROVED_RATIO = 0.5  # of the fault's fraction before the repair


class Outcome(StrEnum):
    """In ascending order of precedence, where a repair is judged on several faults."""

    NO_FAULT = "no_fault"
    WORKED = "worked"
    TOO_EARLY = "too_early"
    PARTLY = "partly"
    FAILED = "failed"


class Repair(NamedTuple):
    time_s: float
    text: str
    author: str
    is_relearn: bool


class FaultOutcome(NamedTuple):
    share: FaultShare  # before the repair
    outcome: Outcome
    evaluated_hours: float  # after the repair
    required_hours: float


@dataclass(frozen=True, slots=True)
class RepairAssessment:
    repair: Repair
    faults: list[FaultOutcome]
    before: Summary
    after: Summary
    is_superseded: bool  # by a later repair

    @property
    def outcome(self) -> Outcome:
        """A repair worked partly if it removed one fault and not another."""
        outcomes = {item.outcome for item in self.faults}
        if {Outcome.WORKED, Outcome.FAILED} <= outcomes:
            return Outcome.PARTLY
        return max(outcomes, key=list(Outcome).index, default=Outcome.NO_FAULT)

    @property
    def new_faults(self) -> list[FaultShare]:
        earlier = {item.share.fault for item in self.faults}
        shares = (share for share in list_fault_shares(self.after) if share.fault not in earlier)
        return [share for share in shares if share.fraction > MAX_REPAIRED_FRACTION]


def list_repairs(notes: Iterable[Mapping[str, Any]], events: Iterable[Event]) -> list[Repair]:
    """Oldest first."""
    candidates = [
        Repair(note["ts"], note["text"], note["author"] or "", is_relearn=False)
        for note in notes
        if is_repair_note(note["text"])
    ]
    candidates += [
        Repair(event["ts_ms"] / 1000, event["comment"], event["by"], is_relearn=True)
        for event in events
        if event["type"] == "relearned"
    ]
    repairs: list[Repair] = []
    for repair in sorted(candidates):
        if repairs and repair.time_s - (first := repairs[-1]).time_s < SAME_REPAIR_S:
            text = "\n".join(dict.fromkeys(filter(None, (first.text, repair.text))))
            repairs[-1] = first._replace(
                text=text, is_relearn=first.is_relearn or repair.is_relearn
            )
        else:
            repairs.append(repair)
    return repairs


def assess_repair(
    reader: SummaryReader,
    asset_type: AssetType[Any],
    asset_id: str,
    repair: Repair,
    next_repair: Repair | None,
) -> RepairAssessment:
    # The repair's own hour counts as before it, so that a fault of that hour is not missed.
    split_hour = math.ceil(repair.time_s / HOUR_S)
    end_hour = split_hour + MAX_SETTLING_HOURS + AFTER_HOURS
    if next_repair:
        end_hour = min(end_hour, math.floor(next_repair.time_s / HOUR_S))
    before = reader.load_hours(asset_id, split_hour - BEFORE_HOURS, split_hour)
    after = reader.load_hours(asset_id, split_hour, end_hour)
    faults = [
        share.fault
        for share in list_fault_shares(before.summarize())
        if share.fault in asset_type.faults
    ]
    onset = min((_find_faulty_hours(before, fault)[0] for fault in faults), default=0)
    before = before.slice_intervals(onset, BEFORE_HOURS)
    settled = max((_find_settled_hour(after, asset_type, fault) for fault in faults), default=0)
    after = after.slice_intervals(settled, settled + AFTER_HOURS)
    shares = [share for share in list_fault_shares(before.summarize()) if share.fault in faults]
    outcomes = [_compare_fault(share, before, after) for share in shares]
    return RepairAssessment(
        repair, outcomes, _summarize_usual(before), _summarize_usual(after), next_repair is not None
    )


def compute_required_absence(evaluated: Values, is_faulty: Any) -> float:
    """How much `evaluated` time must be free of an intermittent fault to show that it is gone."""
    healthy_totals = np.cumsum(np.where(is_faulty, 0, evaluated))
    return ABSENCE_FACTOR * float(np.diff(healthy_totals[is_faulty]).max(initial=0))


def _compare_fault(share: FaultShare, before: SummarySeries, after: SummarySeries) -> FaultOutcome:
    column = format_column(EVALUATED, share.fault)
    was_faulty = before.sum_columns(FAULT, share.fault) > 0
    absence_hours = compute_required_absence(before.get_column(column), was_faulty)
    required_hours = max(MIN_EVALUATED_HOURS, absence_hours)
    evaluated, faulty = after.get_column(column), after.sum_columns(FAULT, share.fault)
    evaluated_hours = float(evaluated.sum())
    if evaluated_hours < required_hours:
        outcome = Outcome.TOO_EARLY
    elif faulty.sum() > MAX_IMPROVED_RATIO * share.fraction * evaluated_hours:
        outcome = Outcome.FAILED
    elif faulty.sum() > MAX_REPAIRED_FRACTION * evaluated_hours or faulty[evaluated > 0][-1]:
        outcome = Outcome.PARTLY
    else:
        outcome = Outcome.WORKED
    return FaultOutcome(share, outcome, evaluated_hours, required_hours)


def _summarize_usual(series: SummarySeries) -> Summary:
    """Without the indicators that few hours have, such as the period of a rare oscillation."""
    min_hours = MIN_INDICATOR_FRACTION * np.count_nonzero(series.get_column(OBSERVED))
    return {
        column: value
        for column, value in series.summarize().items()
        if not column.startswith(INDICATOR)
        or np.isfinite(series.get_column(column)).sum() >= min_hours
    }


def _find_faulty_hours(series: SummarySeries, fault: str) -> list[int]:
    return np.flatnonzero(series.sum_columns(FAULT, fault)).tolist()


def _find_settled_hour(after: SummarySeries, asset_type: AssetType[Any], fault: str) -> int:
    """The first hour that is free of `fault`, or else the first in which its vote could be."""
    evaluated = after.get_column(format_column(EVALUATED, fault))
    window_count = asset_type.faults[fault].vote_rule.clear_windows + OVERLAPPING_WINDOWS
    settling_hours = window_count * after.summarize().get(INTERVAL, 0) / HOUR_S
    is_healthy = (evaluated > 0) & (after.sum_columns(FAULT, fault) == 0)
    is_settled = is_healthy | (np.cumsum(evaluated) - evaluated > settling_hours)
    return int(is_settled.argmax()) if is_settled.any() else len(evaluated)
