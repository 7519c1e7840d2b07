"""The votes and recent findings at one measurement point."""

import math
from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from edge_agent.assets.buffers import Evidence
from edge_agent.assets.detector import Detector
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Finding, Findings, Indicators, Verdict
from edge_agent.core.reasons import WAITING_FOR_DATA, Reason, ReasonCode
from edge_agent.engine.vote import CONFIRMING, Vote

SCORE_HISTORY = 120  # windows
# Votes expire after a gap in data time that is this long, and this multiple of earlier gaps.
MIN_VOTE_EXPIRY_S = 7 * 86400.0
VOTE_EXPIRY_GAPS = 5
GAP_DECAY = 0.95  # for each window, so that one outage is not remembered as usual

COLLECTING = Reason(ReasonCode.COLLECTING, "collecting samples")
REPEATED = Reason(ReasonCode.STALE_DATA, "the samples repeat those of an earlier capture")


class MeasurementPoint:
    """A loop has one point, and a machine one for each sensor."""

    def __init__(
        self, point_id: str, detectors: Mapping[str, type[Detector[Any]]], votes: Mapping[str, Vote]
    ) -> None:
        """`detectors` and `votes` are keyed by the faults that apply to this point."""
        self.id = point_id
        self.votes = votes
        self.latest_findings: Findings = {}  # before the vote
        self.score_history = array("d")  # alternating time and score; NaN for unknown
        # Why the voted findings may not describe the present: data loss, then operating state.
        self.conditions: Sequence[Reason] = (WAITING_FOR_DATA,)
        self.is_receiving = False
        self.last_recorded_s: float | None = None
        self._detectors = detectors
        self._voted_findings: dict[str, Finding] = {}
        self._default_reason = COLLECTING  # of a fault without a voted finding
        self._voted_time_s: float | None = None
        self._longest_gap_s = 0.0

    @property
    def indicators(self) -> Indicators:
        findings = self.latest_findings.values()
        return {name: value for item in findings for name, value in item.indicators.items()}

    def add_findings(
        self, findings: Findings, time_s: float, primary_fault: str, evidence: Evidence
    ) -> None:
        if evidence is Evidence.REPEATED:
            findings = {
                fault: Finding.create_unknown(fault, REPEATED)
                if finding.verdict is Verdict.HEALTHY
                else finding
                for fault, finding in findings.items()
            }
        if any(finding.verdict is not Verdict.UNKNOWN for finding in findings.values()):
            self._expire_votes(time_s)
        self.latest_findings = findings
        if primary := findings.get(primary_fault):
            is_unknown = primary.verdict is Verdict.UNKNOWN
            self.score_history.extend((time_s, math.nan if is_unknown else primary.score))
            del self.score_history[: -2 * SCORE_HISTORY]
        is_new = evidence is not Evidence.RESTORED
        for fault, finding in findings.items():
            voted = self.votes[fault].add_finding(finding, is_new=is_new)
            # Earlier windows are no evidence for a sensor whose present data is implausible.
            is_contradicted = voted.verdict is Verdict.HEALTHY and finding.verdict is Verdict.FAULT
            if is_contradicted and fault == SENSOR:
                voted = Finding.create_unknown(fault, CONFIRMING)
            self._voted_findings[fault] = voted

    def discard_findings(self, reason: Reason = COLLECTING) -> None:
        self._voted_findings.clear()
        self._default_reason = reason

    def discard_votes(self) -> None:
        for vote in self.votes.values():
            vote.discard_history()

    def reset_vote(self, fault: str) -> None:
        """Discard the vote's history and verdict. A healthy result stands."""
        if self.get_voted_finding(fault).verdict is not Verdict.HEALTHY:
            self.votes[fault].discard_history()
            self.votes[fault].is_faulty = False
            self._voted_findings[fault] = Finding.create_unknown(fault, CONFIRMING)

    def save_votes(self) -> dict[str, Any]:
        faults = {fault: vote.save_state() for fault, vote in self.votes.items()}
        return {
            "time_s": self._voted_time_s,
            "gap_s": self._longest_gap_s,
            "faults": faults,
            "score_history": self.score_history.tolist(),
        }

    def restore_votes(self, stored: Mapping[str, Any], active_alarms: Mapping[str, bool]) -> None:
        """The point stays unknown until its next window. `active_alarms` is keyed by fault."""
        self._voted_time_s = None if stored["time_s"] is None else float(stored["time_s"])
        self._longest_gap_s = float(stored["gap_s"])
        history = stored.get("score_history", ())  # JSON stores NaN as null
        self.score_history = array("d", (math.nan if value is None else value for value in history))
        for fault, vote in self.votes.items():
            if state := stored["faults"].get(fault):
                # After a crash, the checkpoint may predate the alarm's last transition.
                is_faulty = state["is_faulty"]
                if active_alarms.get(fault, True) if is_faulty else not vote.is_faulty:
                    vote.restore_state(state)

    def _expire_votes(self, time_s: float) -> None:
        gap_s = 0.0 if self._voted_time_s is None else abs(time_s - self._voted_time_s)
        if gap_s > max(MIN_VOTE_EXPIRY_S, VOTE_EXPIRY_GAPS * self._longest_gap_s):
            self.discard_votes()
        self._voted_time_s = time_s
        self._longest_gap_s = max(gap_s, GAP_DECAY * self._longest_gap_s)

    def get_voted_finding(self, fault: str) -> Finding:
        if reason := self._detectors[fault].find_blocking_condition(self.conditions):
            return Finding.create_unknown(fault, reason)
        finding = self._voted_findings.get(fault)
        return finding or Finding.create_unknown(fault, self._default_reason)

    def rank_for_fault(self, fault: str) -> tuple[bool, bool, int, float]:
        """The highest rank represents the asset: the worst fault, then unknown, then healthy."""
        finding = self.get_voted_finding(fault)
        is_faulty = self.votes[fault].is_faulty
        is_unknown = finding.verdict is Verdict.UNKNOWN
        return is_faulty, is_unknown != is_faulty, finding.severity.rank, finding.score
