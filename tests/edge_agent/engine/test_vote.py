import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.core.faults import STICTION, VoteRule
from edge_agent.core.finding import NORMAL, Finding, Severity, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.engine.vote import Vote
from edge_agent.offline.aggregation import aggregate_findings

RULE = VoteRule(raise_score=0.75, raise_windows=5, clear_score=0.25, clear_windows=10)
LETTERS = {Verdict.FAULT: "F", Verdict.HEALTHY: ".", Verdict.UNKNOWN: "?"}


def make_finding(score, **extra):
    if score is None:
        return Finding.create_unknown(STICTION, Reason(ReasonCode.MANUAL_MODE, "manual mode"))
    verdict, diagnosis = (Verdict.FAULT, "stiction") if score >= 0.5 else (Verdict.HEALTHY, NORMAL)
    return Finding(STICTION, verdict, diagnosis, score, **extra)


def run_vote(scores, vote=None, **extra):
    vote = vote or Vote(RULE)
    return "".join(
        LETTERS[vote.add_finding(make_finding(score, **extra)).verdict] for score in scores
    )


def test_an_alarm_needs_several_windows_and_clears_more_slowly():
    assert run_vote([1.0] * 6 + [0.0] * 10) == "????FF" + "F" * 7 + "..."


def test_a_brief_burst_raises_nothing():
    assert "F" not in run_vote([0.0] * 5 + [1.0] * 3 + [0.0] * 5)


def test_intermediate_scores_neither_raise_nor_clear():
    assert "F" not in run_vote([0.6] * 30)
    assert run_vote([0.4] * 30, Vote(RULE, is_faulty=True)) == "F" * 30


def test_restored_alarm_needs_all_clear_windows_to_clear():
    assert run_vote([0.0] * 10, Vote(RULE, is_faulty=True)) == "F" * 9 + "."


def test_confirmation_window_count_delays_alarm_up_to_a_limit():
    assert run_vote([1.0] * 13, confirmation_window_count=12) == "?" * 11 + "FF"
    assert run_vote([1.0] * 70, confirmation_window_count=1000).index("F") == 63


def test_one_outlier_does_not_increase_severity():
    vote = Vote(RULE)
    for severity in [Severity.WATCH] * 5 + [Severity.URGENT]:
        result = vote.add_finding(make_finding(1.0, severity=severity))
    assert result.severity is Severity.WATCH


def test_one_outlier_after_restart_does_not_increase_severity():
    vote, outlier = Vote(RULE, is_faulty=True), make_finding(1.0, severity=Severity.URGENT)
    severities = [vote.add_finding(outlier).severity for _ in range(5)]
    assert severities == [Severity.WATCH] * 4 + [Severity.URGENT]


@given(st.lists(st.none() | st.floats(0, 1), max_size=60))
def test_unknown_windows_change_no_other_result(scores):
    mixed = [
        letter for letter, score in zip(run_vote(scores), scores, strict=True) if score is not None
    ]
    assert "".join(mixed) == run_vote([score for score in scores if score is not None])


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([0.9, None, 0.4], Verdict.FAULT),
        ([0.1] * 20 + [1.0] * 2, Verdict.HEALTHY),
        ([0.0] * 30 + [0.95] * 10, Verdict.FAULT),
        ([None, None], Verdict.UNKNOWN),
    ],
)
def test_record_is_faulty_on_average_or_for_a_long_episode(scores, verdict):
    aggregate = aggregate_findings([make_finding(score) for score in scores])
    assert aggregate.verdict is verdict
    assert (aggregate.score >= 0.5) == (verdict is Verdict.FAULT)


def test_aggregate_score_is_weighted():
    assert aggregate_findings(
        [make_finding(0.1, weight=1), make_finding(0.7, weight=3)]
    ).score == pytest.approx(0.55)
