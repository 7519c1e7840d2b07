"""Derives summaries from the audit trail, for the time before the agent recorded any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from edge_agent.assets.config import AssetConfig
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.alarms import Event, Transition
from edge_agent.core.finding import Finding, Severity
from edge_agent.core.summaries import (
    DAY_S,
    EVALUATED,
    FAULT,
    HOUR_S,
    IMPACT,
    RETENTION_DAYS,
    Summary,
    format_column,
)
from edge_agent.engine.snapshots import PRIORITY_IMPACT_FACTORS
from edge_agent.engine.summary_recorder import iter_hour_overlaps

_VOTED_TRANSITIONS = (Transition.RAISED, Transition.WORSENED, Transition.CLEARED)


def summarize_alarms(
    asset: AssetConfig, events: Iterable[Event], data_end_s: float
) -> dict[int, Summary]:
    """The hours in which an alarm was active. One that never cleared lasts until `data_end_s`.

    The time between alarms is absent, since the audit trail cannot show that it was healthy. No
    hour has observed time, so none replaces a recorded hour.
    """
    hours: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    asset_type, factor = get_asset_type(asset.kind), PRIORITY_IMPACT_FACTORS[asset.priority]
    for finding, start_s, end_s in _iter_active_intervals(events, data_end_s):
        fault = finding.fault
        impact = asset_type.compute_impact({fault: finding}) * factor
        evaluated_column = format_column(EVALUATED, fault)
        fault_column = format_column(FAULT, fault, finding.diagnosis, finding.severity)
        start_s = max(start_s, data_end_s - RETENTION_DAYS * DAY_S)
        if start_s >= (end_s := min(end_s, data_end_s)):
            continue
        for hour, overlap_s in iter_hour_overlaps(start_s, end_s):
            summary = hours[hour]
            summary[fault_column] += overlap_s / HOUR_S
            summary[evaluated_column] += overlap_s / HOUR_S
            summary[EVALUATED] = min(max(summary[EVALUATED], summary[evaluated_column]), 1.0)
            summary[IMPACT] = max(summary[IMPACT], impact)
    return {hour: dict(summary) for hour, summary in hours.items()}


def _iter_active_intervals(
    events: Iterable[Event], data_end_s: float
) -> Iterator[tuple[Finding, float, float]]:
    active: dict[str, tuple[Finding, float]] = {}  # by fault, with the start time
    for event in events:
        if event["type"] not in _VOTED_TRANSITIONS:
            continue
        fault, time_s = event["fault"], event["ts_ms"] / 1000
        if previous := active.pop(fault, None):
            yield *previous, time_s
        if event["type"] != Transition.CLEARED:
            finding = Finding.create_fault(fault, event["diagnosis"], event["score"], "")
            active[fault] = replace(finding, severity=Severity(event["severity"])), time_s
    for finding, start_s in active.values():
        yield finding, start_s, data_end_s
