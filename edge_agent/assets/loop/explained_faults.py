"""Removes the faults that are symptoms of another, so that one cause gives one fault."""

from edge_agent.assets.loop.performance_faults import NOISE, OFFSET, SLUGGISH
from edge_agent.core.faults import OSCILLATION, PERFORMANCE, STICTION
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.reasons import Reason, ReasonCode

CAUSED_BY_STICTION = Reason(ReasonCode.OSCILLATING, "the valve's stiction explains the cycle")


def remove_explained_faults(findings: Findings) -> Findings:
    faults = {key: item for key, item in findings.items() if item.verdict is Verdict.FAULT}
    if len(faults) < 2:
        return findings
    reconciled = dict(findings)
    oscillation, performance = faults.get(OSCILLATION), faults.get(PERFORMANCE)
    if STICTION in faults and oscillation and oscillation.reason_code is not ReasonCode.DISTURBED:
        reconciled[OSCILLATION] = attribute_to_stiction(oscillation)
    is_symptom = performance and performance.diagnosis in (OFFSET, SLUGGISH, NOISE)
    if performance and is_symptom and (STICTION in faults or oscillation):
        reconciled[PERFORMANCE] = _remove_fault(performance)
    return reconciled


def attribute_to_stiction(oscillation: Finding) -> Finding:
    return _remove_fault(oscillation).replace_reason(CAUSED_BY_STICTION)


def _remove_fault(finding: Finding) -> Finding:
    indicators = {name: value for name, value in finding.indicators.items() if name != "onset_s"}
    return Finding(finding.fault, Verdict.HEALTHY, indicators=indicators, weight=finding.weight)
