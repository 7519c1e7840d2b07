import pytest

from edge_agent.assets.registry import get_asset_type
from edge_agent.console.repair_notes import is_repair_note
from edge_agent.console.repairs import Outcome, Repair, assess_repair, list_repairs
from edge_agent.store.summary_reader import open_summary_reader
from tests.support.summaries import make_hour, write_hours

REPAIR_HOUR = 480_000
HEALTHY, FAULTY = [make_hour()], [make_hour(60)]


@pytest.mark.parametrize(
    "text",
    [
        "Replaced DE bearing.",
        "valve repacked, no leaks",
        "Repacked the valve and it is not sticking now",
        "Bearing wasn't greased, so replaced it",
        "Positioner REPLACED. Will check next week",
        "Loop retuned last night",
        "Reduced the gain from 1.2 to 0.6",
        "New bearing fitted",
        "Overhaul completed as planned",
        "Had to replace the seal",
        "The valve has been repaired",
        "Lager bytt på drivsidan",
        "Lager getauscht",
    ],
)
def test_finished_work_is_a_repair(text):
    assert is_repair_note(text)


@pytest.mark.parametrize(
    "text",
    [
        "Replace bearing",
        "Bearing will be replaced at the next stop",
        "Bearing to be replaced",
        "Needs repacking",
        "Not repaired yet",
        "The valve hasn't been repacked",
        "The seal has not been cleaned and replaced",
        "No parts replaced",
        "Should have been realigned",
        "Was it retuned?",
        "Bearing was replaced last year",
        "Last greased in May",
        "Poorly tuned loop",
        "Fixed speed pump is noisy",
        "Vibration increased",
        "Inspected, nothing changed",
        "Lager muss getauscht werden",
        "Lagret är inte bytt",
        "",
    ],
)
def test_planned_negated_or_unrelated_work_is_no_repair(text):
    assert not is_repair_note(text)


def test_a_note_and_a_relearn_of_the_same_day_are_one_repair():
    notes = [
        {"ts": 1000.0, "text": "Replaced bearing", "author": None},
        {"ts": 2000.0, "text": "Sounds fine", "author": None},
        {"ts": 90_000.0, "text": "Realigned", "author": "fitter"},
    ]
    events = [{"type": "relearned", "ts_ms": 5_000_000, "comment": "new bearing", "by": ""}]
    assert list_repairs(notes, events) == [
        Repair(1000.0, "Replaced bearing\nnew bearing", "", is_relearn=True),
        Repair(90_000.0, "Realigned", "fitter", is_relearn=False),
    ]


def assess_hours(directory, before, after):
    write_hours(directory, REPAIR_HOUR + len(after), {"L": before + after})
    repair = Repair(REPAIR_HOUR * 3600.0, "Repacked", "", is_relearn=False)
    with open_summary_reader(directory) as reader:
        return assess_repair(reader, get_asset_type("loop"), "L", repair, None)


SLOW_FAULTY, SLOW_HEALTHY = [make_hour(60, interval_s=7200)], [make_hour(interval_s=7200)]
CASES = {
    "gone": (FAULTY * 50, FAULTY + HEALTHY * 30, Outcome.WORKED),
    "noted late": (FAULTY * 50 + HEALTHY * 40, HEALTHY * 30, Outcome.WORKED),
    "gone for hours": (FAULTY * 50, HEALTHY * 10, Outcome.TOO_EARLY),
    "still found": (FAULTY * 50, FAULTY * 30, Outcome.FAILED),
    "came back": (FAULTY * 50, HEALTHY * 100 + FAULTY * 2, Outcome.PARTLY),
    "left in manual": (FAULTY * 50, [make_hour(unknown=["stiction"])] * 90, Outcome.TOO_EARLY),
    "no data": (FAULTY * 50, [], Outcome.TOO_EARLY),
    "intermittent": ((FAULTY * 5 + HEALTHY * 30) * 3, HEALTHY * 40, Outcome.TOO_EARLY),
    "intermittent, gone": ((FAULTY * 5 + HEALTHY * 30) * 3, HEALTHY * 70, Outcome.WORKED),
    "slow vote": (SLOW_FAULTY * 50, SLOW_FAULTY * 40, Outcome.TOO_EARLY),
    "slow vote, gone": (SLOW_FAULTY * 50, SLOW_FAULTY * 40 + SLOW_HEALTHY * 30, Outcome.WORKED),
    "never faulty": (HEALTHY * 50, HEALTHY * 50, Outcome.NO_FAULT),
}


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_the_outcome_follows_the_evaluated_time_after_the_repair(tmp_path, before, after, expected):
    assert assess_hours(tmp_path, before, after).outcome is expected


def test_a_fault_that_appears_after_the_repair_is_named(tmp_path):
    assessment = assess_hours(tmp_path, FAULTY * 50, [make_hour(30, "oscillation:tuning")] * 30)
    assert [share.diagnosis for share in assessment.new_faults] == ["tuning"]
    assert (assessment.before["impact"], assessment.after["impact"]) == (60, 30)


def test_an_indicator_of_a_few_hours_is_not_compared(tmp_path):
    cycling = [make_hour(60) | {"indicator:oscillation_period_s:": 40}]
    assessment = assess_hours(tmp_path, cycling * 50, HEALTHY * 40 + cycling + HEALTHY * 9)
    assert assessment.before["indicator:oscillation_period_s:"] == 40
    assert "indicator:oscillation_period_s:" not in assessment.after
