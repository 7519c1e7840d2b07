"""Combines the findings of a record's windows into one, which describes the record's end."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from statistics import fmean

from edge_agent.core.durations import format_duration
from edge_agent.core.faults import FaultSpec, VoteRule
from edge_agent.core.finding import FAULT_SCORE, Finding, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.engine.vote import Vote, select_representative

MIN_TIMELINE_S = 120.0  # a shorter record, such as one vibration capture, is judged as a whole
# Such a record is also faulty if a quarter of it, and at least this many windows, has this score.
MIN_EPISODE_WINDOWS = 4
EPISODE_SCORE = 0.85
# The minimum in a record too short to raise and clear an alarm, which may hold a single event.
MIN_EVENT_WINDOWS = 2
# A healthy verdict is outdated if this fraction of the record follows it, and is unknown.
MAX_UNKNOWN_TAIL_FRACTION = 0.5

_UNCONFIRMED = Reason(ReasonCode.CONFIRMING, "signs of a fault at the end, too brief to confirm")


@dataclass(frozen=True, slots=True)
class TimedFinding:
    """A window's finding, and the interval between the previous window's time and its own."""

    finding: Finding
    start_s: float
    end_s: float


def aggregate_findings(
    findings: Sequence[Finding], min_episode_windows: int = MIN_EPISODE_WINDOWS
) -> Finding:
    """One finding for a whole record, from its windows' findings about one fault."""
    evaluated = [finding for finding in findings if finding.verdict is not Verdict.UNKNOWN]
    if not evaluated:
        reason = Counter(finding.reason for finding in reversed(findings)).most_common(1)[0][0]
        return next(finding for finding in reversed(findings) if finding.reason == reason)
    score = _compute_mean_score(evaluated)
    span = max(min_episode_windows, len(evaluated) // 4)
    if score < FAULT_SCORE and len(evaluated) > span:
        totals = [0.0, *accumulate(finding.score for finding in evaluated)]
        highest_sum, end = max(
            (totals[end] - totals[end - span], end) for end in range(span, len(totals))
        )
        if highest_sum / span >= EPISODE_SCORE:
            evaluated, score = evaluated[end - span : end], highest_sum / span
    return _summarise_findings(evaluated, score)


def aggregate_timeline(timeline: Sequence[TimedFinding], spec: FaultSpec) -> Finding:
    """The state at the end of a record, by the live vote, with the latest fault's interval.

    A fault has the indicator `onset_s`. A fault that has ended also has `end_s`.
    """
    findings = [item.finding for item in timeline]
    evaluated = [item for item in timeline if item.finding.verdict is not Verdict.UNKNOWN]
    if not evaluated or timeline[-1].end_s - timeline[0].start_s < MIN_TIMELINE_S:
        return _add_onset(aggregate_findings(findings), timeline[0].start_s)
    evaluated_findings = [item.finding for item in evaluated]
    rule = spec.vote_rule
    onset_index, end_index = _find_latest_episode(evaluated_findings, rule)
    if onset_index is not None and end_index is None:
        episode = evaluated_findings[onset_index:]
        present = _summarise_findings(episode, max(_compute_mean_score(episode), FAULT_SCORE))
        return _add_onset(present, evaluated[onset_index].start_s)
    if end_index is None and len(findings) < rule.raise_windows + rule.clear_windows:
        present = aggregate_findings(findings, MIN_EVENT_WINDOWS)
    else:
        present = _aggregate_unraised(evaluated_findings[end_index:], rule)
    unknown_tail = [*takewhile(lambda item: item.verdict is Verdict.UNKNOWN, reversed(findings))]
    max_tail_length = max(rule.clear_windows, MAX_UNKNOWN_TAIL_FRACTION * len(findings))
    if present.verdict is Verdict.HEALTHY and len(unknown_tail) > max_tail_length:
        present = aggregate_findings(unknown_tail[::-1])
    if present.verdict is Verdict.FAULT or onset_index is None or end_index is None:
        first_fault = next(
            (item for item in evaluated[end_index:] if item.finding.verdict is Verdict.FAULT),
            evaluated[0],
        )
        return _add_onset(present, first_fault.start_s)
    onset_s, end_s = evaluated[onset_index].start_s, evaluated[end_index].start_s
    present = replace(
        present, indicators={**present.indicators, "onset_s": onset_s, "end_s": end_s}
    )
    if present.verdict is Verdict.UNKNOWN:
        return present
    diagnosis = _summarise_findings(evaluated_findings[onset_index:end_index], 1).diagnosis
    text = (
        f"{spec.format_title(diagnosis).lower()} lasted {format_duration(end_s - onset_s)}, "
        f"and ended {format_duration(timeline[-1].end_s - end_s)} before the end of the record"
    )
    return present.replace_reason(Reason(ReasonCode.FAULT_ENDED, text))


def _find_latest_episode(
    findings: Sequence[Finding], rule: VoteRule
) -> tuple[int | None, int | None]:
    """The indices of the first faulty window of the vote's last alarm, and the first after it."""
    vote = Vote(rule)
    onset_index = end_index = None
    for index, finding in enumerate(findings):
        was_faulty = vote.is_faulty
        vote.add_finding(finding)
        if vote.is_faulty and not was_faulty:
            onset_index, end_index = _find_change(findings, end_index or 0, index, sign=1), None
        elif was_faulty and not vote.is_faulty:
            end_index = _find_change(findings, (onset_index or 0) + 1, index, sign=-1)
    return onset_index, end_index


def _find_change(findings: Sequence[Finding], first: int, last: int, sign: int) -> int:
    """The start of the run up to `last` whose scores sum furthest above (`sign` 1) the limit."""
    indices = range(last, first - 1, -1)
    totals = accumulate(sign * (findings[index].score - FAULT_SCORE) for index in indices)
    return max(zip(totals, indices, strict=True))[1]


def _aggregate_unraised(findings: Sequence[Finding], rule: VoteRule) -> Finding:
    """Judge windows that raised no alarm by their mean score."""
    present = _summarise_findings(findings, _compute_mean_score(findings))
    newest = findings[-rule.raise_windows :]
    if present.verdict is Verdict.HEALTHY and _compute_mean_score(newest) >= rule.raise_score:
        unknown = replace(present, verdict=Verdict.UNKNOWN, diagnosis="")
        return unknown.replace_reason(_UNCONFIRMED)
    return present


def _compute_mean_score(findings: Sequence[Finding]) -> float:
    return fmean([finding.score for finding in findings], [finding.weight for finding in findings])


def _summarise_findings(findings: Sequence[Finding], score: float) -> Finding:
    result = select_representative(findings, is_faulty=score >= FAULT_SCORE, history=findings)
    return replace(result, score=score)


def _add_onset(finding: Finding, onset_s: float) -> Finding:
    if finding.verdict is not Verdict.FAULT:
        return finding
    return replace(finding, indicators={**finding.indicators, "onset_s": onset_s})
