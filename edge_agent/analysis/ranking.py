"""Ranks the loops that share a cycle by how likely each is its source, and words the evidence."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from edge_agent.analysis.summary import LoopSummary
from edge_agent.core.faults import OSCILLATION, SENSOR, STICTION
from edge_agent.core.finding import FAULT_SCORE, Finding, Verdict
from edge_agent.core.signals import Floats

MAX_EVIDENCE_COUNT = 4
MIN_EVIDENCE_LOG_ODDS = 0.5  # against the mean of the other loops


class Term(NamedTuple):
    weight: float  # log odds for each unit of the measure
    text: str


# A multinomial logistic model. The weights are set on simulated units: see docs/plant-wide.md.
TERMS = {
    "sensor_fault": Term(3.0, "its transmitter is faulty"),
    "stiction": Term(2.6, "its valve shows stiction"),
    "tuning": Term(2.7, "its controller amplifies the cycle"),
    "op_at_limit": Term(3.0, "its output swings to a limit, as an unstable loop's does"),
    "lead": Term(3.2, "changes in the cycle appear here first"),
    "precedence": Term(0.7, "the cycle's variations flow from it to the other loops, and not back"),
    "independence": Term(0.5, "no other loop predicts it well"),
    "influence": Term(2.3, "its past predicts the other loops"),
    "harmonics": Term(0.3, "it has strong harmonics, which a process smooths out downstream"),
    "abruptness": Term(1.7, "it moves in abrupt steps, a sign of nonlinearity"),
    "neighbours": Term(2.0, "most of the other loops are in its area or file"),
    "purity": Term(0.1, "the cycle dominates its error"),
}


def measure_own_findings(loops: Sequence[LoopSummary], master_keys: set[str]) -> dict[str, Floats]:
    """The measures that come from each loop's detectors and area. A master has no valve."""
    is_master = np.array([loop.key in master_keys for loop in loops], float)

    area_counts = Counter(loop.area for loop in loops)

    def get_scores(fault: str, diagnosis: str = "") -> Floats:
        return np.array([get_fault_score(loop.findings.get(fault), diagnosis) for loop in loops])

    return {
        "sensor_fault": get_scores(SENSOR),
        "stiction": get_scores(STICTION) ** 2 * (1 - is_master),
        "tuning": get_scores(OSCILLATION, "tuning"),
        "neighbours": np.array([area_counts[loop.area] / len(loops) for loop in loops]),
    }


def get_fault_score(finding: Finding | None, diagnosis: str = "") -> float:
    """The score of a fault, or of one that a vote is still confirming; otherwise 0."""
    if finding is None or finding.verdict is Verdict.HEALTHY or finding.score < FAULT_SCORE:
        return 0.0
    return finding.score if diagnosis in ("", finding.diagnosis) else 0.0


def rank_sources(measures: Mapping[str, Floats]) -> tuple[Floats, list[str]]:
    """Each loop's probability of being the source, and the evidence for the likeliest."""
    log_odds = np.array([term.weight * measures[name] for name, term in TERMS.items()])
    totals = log_odds.sum(axis=0)
    source = int(totals.argmax())
    others = np.delete(log_odds, source, axis=1)
    advantages = log_odds[:, source] - others.mean(axis=1)
    is_highest = log_odds[:, source] >= np.quantile(others, 0.75, axis=1)
    texts = [term.text for term in TERMS.values()]
    evidence = [
        texts[index]
        for index in np.argsort(-advantages)
        if is_highest[index] and advantages[index] >= MIN_EVIDENCE_LOG_ODDS
    ]
    odds = np.exp(totals - totals[source])
    return odds / odds.sum(), evidence[:MAX_EVIDENCE_COUNT] or ["no loop stands out clearly"]
