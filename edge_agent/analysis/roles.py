"""The one rule, live and in files, by which a loop's role changes its own findings."""

from dataclasses import replace

from edge_agent.core.durations import format_duration
from edge_agent.core.faults import OSCILLATION, PERFORMANCE, STICTION
from edge_agent.core.finding import FAULT_SCORE, NORMAL, Finding, Severity, Verdict
from edge_agent.core.plant import OscillationGroup, PlantRole
from edge_agent.core.reasons import Reason, ReasonCode

EXTERNAL, UNDETERMINED = "external", "undetermined"
SHARED_FAULTS = frozenset({STICTION, OSCILLATION})  # those that another loop can cause
MAX_NAMED_LOOPS = 3
# These unknown findings had usable data. Any other, such as for lost data, outranks a role.
_UNDECIDED_CODES = frozenset(
    {ReasonCode.CONFIRMING, ReasonCode.INCONCLUSIVE, ReasonCode.TOO_FEW_SAMPLES}
)


def apply_role(finding: Finding, role: PlantRole) -> Finding:
    """`finding` is the loop's own, after the vote or over a whole record."""
    if finding.verdict is Verdict.UNKNOWN and finding.reason_code not in _UNDECIDED_CODES:
        return finding
    if finding.fault == STICTION and role.slaves:
        return _remove_valve_diagnosis(finding, role)
    if role.group is None:
        return finding
    if role.is_source:
        finding = _mark_source(finding, role.group)
        if finding.verdict is not Verdict.FAULT or finding.fault == PERFORMANCE:
            return finding
        disturbed = {"disturbed_loops": len(role.group.members) - 1}
        return replace(finding, indicators={**finding.indicators, **disturbed})
    return _mark_disturbed(finding, role.group, is_explained=role.is_explained)


def exclude_from_alarm(finding: Finding) -> Finding:
    """One cause gives one alarm, so a disturbed loop's finding neither raises nor clears one."""
    if finding.reason_code is not ReasonCode.DISTURBED:
        return finding
    return replace(finding, verdict=Verdict.UNKNOWN, diagnosis="")


def _remove_valve_diagnosis(finding: Finding, role: PlantRole) -> Finding:
    """Healthy, which clears an alarm: the cascade is evidence that there is no valve."""
    text = f"no valve of its own: its output is the set point of {_join_names(list(role.slaves))}"
    healthy = Finding(STICTION, Verdict.HEALTHY, NORMAL, model=finding.model)
    return healthy.replace_reason(Reason(ReasonCode.CASCADE_MASTER, text))


def _mark_source(finding: Finding, group: OscillationGroup) -> Finding:
    others = _join_names([member.name for member in group.members[1:]])
    text = f"the likeliest source of a cycle of {_format_period(group)} shared with {others}"
    if finding.verdict is Verdict.FAULT and finding.fault in SHARED_FAULTS:
        if finding.diagnosis == EXTERNAL:  # its own data cannot show that it starts the cycle
            return _create_oscillation(finding, UNDETERMINED, ReasonCode.FAULT_EVIDENCE, text)
        reason = "; ".join(filter(None, (finding.reason, text)))
        return finding.replace_reason(
            Reason(finding.reason_code or ReasonCode.FAULT_EVIDENCE, reason)
        )
    # The code OSCILLATING says that another of the loop's faults already reports the cycle.
    if finding.fault == OSCILLATION and finding.reason_code is not ReasonCode.OSCILLATING:
        return _create_oscillation(finding, UNDETERMINED, ReasonCode.FAULT_EVIDENCE, text)
    return finding


def _mark_disturbed(finding: Finding, group: OscillationGroup, *, is_explained: bool) -> Finding:
    text = f"disturbed by a cycle of {_format_period(group)} from {group.source.name}"
    is_fault = finding.verdict is Verdict.FAULT
    if finding.fault == OSCILLATION:
        has_own_cycle = is_fault and finding.diagnosis not in (EXTERNAL, UNDETERMINED)
        if is_explained or not has_own_cycle:
            return _create_oscillation(finding, EXTERNAL, ReasonCode.DISTURBED, text)
    if finding.fault == STICTION and is_explained and finding.verdict is not Verdict.HEALTHY:
        # Unknown, which neither raises nor clears an alarm: the cycle masks the valve.
        reason = Reason(ReasonCode.DISTURBED, f"the valve cannot be judged while {text}")
        return replace(Finding.create_unknown(STICTION, reason), model=finding.model)
    return finding


def _create_oscillation(own: Finding, diagnosis: str, code: ReasonCode, text: str) -> Finding:
    return replace(
        own,
        verdict=Verdict.FAULT,
        diagnosis=diagnosis,
        score=max(own.score, FAULT_SCORE),
        reason=text,
        reason_code=code,
        severity=Severity.WATCH if code is ReasonCode.DISTURBED else own.severity,
    )


def _format_period(group: OscillationGroup) -> str:
    """To two digits, so that an alarm's reason does not change with every analysis."""
    return format_duration(float(f"{group.period_s:.2g}"))


def _join_names(names: list[str]) -> str:
    listed, more_count = ", ".join(sorted(names)[:MAX_NAMED_LOOPS]), len(names) - MAX_NAMED_LOOPS
    return f"{listed} and {more_count} more" if more_count > 0 else listed
