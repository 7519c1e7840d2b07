"""Combines successive findings about one fault into a stable verdict, with hysteresis."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from statistics import fmean, median_low
from typing import Any, NamedTuple

from edge_agent.core.faults import VoteRule
from edge_agent.core.finding import NORMAL, Finding, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode

MAX_CONFIRMATION_WINDOWS = 64

CONFIRMING = Reason(ReasonCode.CONFIRMING, "confirming")


class Ballot(NamedTuple):
    """The part of a finding that a vote needs, besides its score."""

    diagnosis: str | None  # None if healthy
    severity: Severity
    confirmation_window_count: int


@lru_cache(maxsize=1024)
def _create_ballot(diagnosis: str | None, severity: str, confirmation_window_count: int) -> Ballot:
    """Cached, so that the votes of a whole plant share a few instances."""
    return Ballot(diagnosis, Severity(severity), confirmation_window_count)


class Vote:
    """The vote on one fault at one measurement point. Unknown findings do not count."""

    __slots__ = ("_ballots", "_latest_findings", "_rule", "_scores", "is_faulty")

    def __init__(self, rule: VoteRule, *, is_faulty: bool = False) -> None:
        self.is_faulty = is_faulty
        self._rule = rule
        self.discard_history()

    @property
    def is_contested(self) -> bool:
        """Whether a recent finding contradicts the result, so that the next may change it."""
        recent = self._ballots[-self._rule.raise_windows :]
        return any((ballot.diagnosis is None) == self.is_faulty for ballot in recent)

    def discard_history(self) -> None:
        """`is_faulty` remains, and only new findings can change it."""
        self._ballots: list[Ballot] = []
        self._scores = array("d")  # longer than `_ballots`, for `confirmation_window_count`
        self._latest_findings: dict[str | None, Finding] = {}  # by `Ballot.diagnosis`

    def add_finding(self, finding: Finding, *, is_new: bool = True) -> Finding:
        """Count `finding`, and return the finding that represents the vote's result.

        Without `is_new`, its window has been counted already, unless the vote is empty.
        """
        if finding.verdict is Verdict.UNKNOWN:
            return finding
        rule, ballots = self._rule, self._ballots
        if is_new or not ballots:
            self._count_finding(finding)
        recent = ballots[-rule.raise_windows :]
        score = fmean(self._scores[-rule.raise_windows :])
        if self.is_faulty:
            scores = self._scores[-rule.clear_windows :]
            self.is_faulty = len(scores) < rule.clear_windows or fmean(scores) > rule.clear_score
        elif len(ballots) < rule.raise_windows:
            if finding.verdict is Verdict.FAULT or self.is_contested:
                return _mark_confirming(finding)
        elif score >= rule.raise_score:
            requested = median_low(ballot.confirmation_window_count for ballot in recent)
            span = min(max(rule.raise_windows, requested), MAX_CONFIRMATION_WINDOWS)
            if len(self._scores) < span or fmean(self._scores[-span:]) < rule.raise_score:
                return _mark_confirming(finding)
            self.is_faulty = True
        if not self.is_faulty:
            has_healthy = any(ballot.diagnosis is None for ballot in recent)
            latest = self._latest_findings[None] if has_healthy else finding.replace_reason(None)
            return _mark_healthy(latest, score)
        if faults := [ballot for ballot in ballots if ballot.diagnosis is not None]:
            diagnosis, severity = _summarize_faults(faults)
            result = replace(self._latest_findings[diagnosis], score=score, severity=severity)
        else:
            result = _mark_still_faulty(finding, score)
        if len(ballots) < rule.raise_windows:  # too few to worsen an alarm
            return replace(result, severity=Severity.WATCH)
        return result

    def save_state(self) -> dict[str, Any]:
        """A form that JSON can hold."""
        return {
            "is_faulty": self.is_faulty,
            "ballots": [tuple(ballot) for ballot in self._ballots],
            "scores": self._scores.tolist(),
            "findings": list(self._latest_findings.values()),
        }

    def restore_state(self, state: Mapping[str, Any]) -> None:
        ballots = [_create_ballot(*ballot) for ballot in state["ballots"]]
        scores = array("d", state["scores"])
        findings = {_get_ballot_key(item): item for item in map(_parse_finding, state["findings"])}
        if len(scores) < len(ballots) or any(item.diagnosis not in findings for item in ballots):
            raise ValueError("a stored vote has ballots without a score or a finding")
        self.is_faulty = bool(state["is_faulty"])
        self._ballots, self._scores, self._latest_findings = ballots, scores, findings

    def _count_finding(self, finding: Finding) -> None:
        key = _get_ballot_key(finding)
        self._latest_findings[key] = finding
        self._ballots.append(
            _create_ballot(key, finding.severity, finding.confirmation_window_count)
        )
        del self._ballots[: -max(self._rule.raise_windows, self._rule.clear_windows)]
        self._scores.append(finding.score)
        del self._scores[: -max(MAX_CONFIRMATION_WINDOWS, len(self._ballots))]


def _get_ballot_key(finding: Finding) -> str | None:
    return finding.diagnosis if finding.verdict is Verdict.FAULT else None


def _parse_finding(fields: Mapping[str, Any]) -> Finding:
    enums = {"verdict": Verdict, "reason_code": ReasonCode, "severity": Severity}
    return Finding(**{**fields, **{name: enum(fields[name]) for name, enum in enums.items()}})


def _mark_healthy(finding: Finding, score: float) -> Finding:
    return replace(finding, verdict=Verdict.HEALTHY, diagnosis=NORMAL, score=score)


def _mark_still_faulty(finding: Finding, score: float) -> Finding:
    """The score is still above the clearing score, and the alarm keeps its diagnosis."""
    return replace(finding, verdict=Verdict.FAULT, diagnosis="", score=score)


def _summarize_faults(faults: Sequence[Finding | Ballot]) -> tuple[str | None, Severity]:
    """The most common diagnosis, and the median severity, which one outlier does not worsen."""
    diagnosis = Counter(fault.diagnosis for fault in faults).most_common(1)[0][0]
    severities = sorted((fault.severity for fault in faults), key=lambda level: level.rank)
    return diagnosis, severities[(len(severities) - 1) // 2]


def _mark_confirming(finding: Finding) -> Finding:
    """The evidence is insufficient for a fault, and contradicts healthy."""
    return replace(finding, verdict=Verdict.UNKNOWN, diagnosis="").replace_reason(CONFIRMING)


def select_representative(
    findings: Sequence[Finding], *, is_faulty: bool, history: Sequence[Finding]
) -> Finding:
    """The latest finding that agrees with `is_faulty`, with the mean score of `findings`."""
    score = fmean(finding.score for finding in findings)
    if not is_faulty:
        healthy = [finding for finding in findings if finding.verdict is Verdict.HEALTHY]
        latest = healthy[-1] if healthy else findings[-1].replace_reason(None)
        return _mark_healthy(latest, score)
    faults = [finding for finding in history if finding.verdict is Verdict.FAULT]
    if not faults:
        return _mark_still_faulty(findings[-1], score)
    diagnosis, severity = _summarize_faults(faults)
    latest = next(finding for finding in reversed(faults) if finding.diagnosis == diagnosis)
    return replace(latest, score=score, severity=severity)
