"""A monitored asset's states, main finding and position in the ranking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.alarms import Alarm, State
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.reasons import ReasonCode
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.engine.snapshots import PRIORITY_IMPACT_FACTORS
from edge_agent.review.rows import Row, build_row

STATES = ("alarm", "returned", "fault", "shelved", "unknown", "learning", "healthy")  # worst first
STATE_INDEXES = {state: index for index, state in enumerate(STATES)}


def get_alarm_state(alarm: Alarm) -> str:
    if alarm.state is State.SHELVED:
        return "shelved"
    if alarm.state is not State.NORMAL:
        return "alarm" if alarm.active else "returned"
    if alarm.reason_code is ReasonCode.LEARNING:
        return "learning"
    return "healthy" if alarm.evaluable else "unknown"


def get_finding_state(finding: Finding) -> str:
    return "learning" if finding.reason_code is ReasonCode.LEARNING else finding.verdict.value


def compute_held_impact(asset: AssetSnapshot) -> float:
    """`asset.impact`, but an active alarm still counts while it cannot be evaluated."""
    if (findings := apply_active_alarms(asset)) is asset.findings:
        return round(asset.impact, 1)
    impact = get_asset_type(asset.kind).compute_impact(findings)
    return round(impact * PRIORITY_IMPACT_FACTORS[asset.priority], 1)


@dataclass(frozen=True, slots=True)
class AssetStatus:
    """`alarms` are the abnormal ones, and `faults` those without an active alarm."""

    asset: AssetSnapshot
    alarms: Sequence[Alarm]  # worst first
    faults: Sequence[Finding]
    main: Finding
    states: Sequence[str]  # worst first; several if there are several `alarms` or `faults`
    row: Row
    sort_key: tuple[object, ...]

    @classmethod
    def from_snapshot(cls, asset: AssetSnapshot) -> "AssetStatus":
        alarms = [alarm for alarm in asset.alarms.values() if alarm.state is not State.NORMAL]
        alarms.sort(key=_rank_alarm)
        active_faults = [alarm.fault for alarm in alarms if alarm.active]
        findings = apply_active_alarms(asset)
        faults = [
            finding
            for fault, finding in findings.items()
            if finding.verdict is Verdict.FAULT and fault not in active_faults
        ]
        if active_faults:
            main = findings[active_faults[0]]
        else:
            main = min(findings.values(), key=_rank_finding)
        abnormal_states = {*map(get_alarm_state, alarms), *map(get_finding_state, faults)}
        states = sorted(abnormal_states, key=STATES.index) or [get_finding_state(main)]
        impact = compute_held_impact(asset)
        fields = asset.role.describe() | {
            "id": asset.id,
            "area": asset.area,
            "description": asset.description,
            "priority": asset.priority,
            "state": states[0],
            "impact": impact,
        }
        row = build_row(get_asset_type(asset.kind), main, findings, fields)
        is_acknowledged = all(alarm.acknowledged for alarm in alarms)
        sort_key = -impact, STATE_INDEXES[states[0]], is_acknowledged, not main.reason, asset.id
        return cls(asset, alarms, faults, main, states, row, sort_key)


def _rank_alarm(alarm: Alarm) -> tuple[int, int, bool]:
    return STATE_INDEXES[get_alarm_state(alarm)], -alarm.severity.rank, alarm.acknowledged


def _rank_finding(finding: Finding) -> tuple[int, bool]:
    """Of two findings in one state, the one with a reason comes first."""
    return STATE_INDEXES[get_finding_state(finding)], not finding.reason


def apply_active_alarms(asset: AssetSnapshot) -> Findings:
    """`asset.findings`, in which every active alarm is a fault with the alarm's diagnosis."""
    findings = asset.findings
    for fault, alarm in asset.alarms.items():
        if not alarm.active:
            continue
        finding = replace(
            findings[fault],
            verdict=Verdict.FAULT,
            diagnosis=alarm.diagnosis,
            score=findings[fault].score or alarm.score,
            severity=alarm.severity,
        )
        findings = {**findings, fault: finding}
    return findings
