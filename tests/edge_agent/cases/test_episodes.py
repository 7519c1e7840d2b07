import numpy as np
import pytest

from edge_agent.cases.episodes import group_episodes
from edge_agent.hub_protocol.cases import MAX_CASE_TEXT_CHARACTERS, Signature
from tests.support.cases import make_case_note

SIGNATURE = Signature(space="test", features={})


def list_case_texts(*notes):
    cases = [episode.build_case("FIC101", SIGNATURE) for episode in group_episodes(notes)]
    return [(case.found, case.fixed) for case in cases]


def make_alarm_fields(event_id, fault):
    return {"event_id": event_id, "alarm": {"fault": fault, "ts_ms": 0}}


def test_a_late_repair_joins_the_finding_and_a_recurrence_starts_a_new_episode():
    assert list_case_texts(
        make_case_note("sticks again", 45),
        make_case_note("repacked", 40, is_repair=True),
        make_case_note("sticks", 0),
        make_case_note("packing ordered", 2),
    ) == [("sticks\npacking ordered", "repacked"), ("sticks again", "")]


def test_notes_on_alarms_of_different_faults_are_separate_episodes():
    assert list_case_texts(
        make_case_note("sticks", 0, **make_alarm_fields("a", "stiction")),
        make_case_note("frozen", 1, **make_alarm_fields("b", "sensor")),
        make_case_note("repacked", 200, is_repair=True, **make_alarm_fields("a", "stiction")),
    ) == [("sticks", "repacked"), ("frozen", "")]


def test_a_later_repair_is_not_attributed_to_a_false_alarm():
    assert list_case_texts(
        make_case_note("grade change", 0, verdict="false_alarm"),
        make_case_note("replaced the valve", 30, is_repair=True),
    ) == [("grade change", ""), ("", "replaced the valve")]


@pytest.mark.parametrize("seed", range(20))
def test_episodes_partition_the_notes_with_unique_start_times_and_bounded_texts(seed):
    rng = np.random.default_rng(seed)
    notes = [
        make_case_note(
            f"{index} {'x' * rng.integers(900)}",
            int(rng.integers(60)),
            is_repair=rng.random() < 0.3,
            **(make_alarm_fields(str(index % 4), str(index % 2)) if rng.random() < 0.4 else {}),
        )
        for index in range(30)
    ]
    episodes = group_episodes(notes)
    grouped_texts = [note.text for episode in episodes for note in episode.notes]
    assert sorted(grouped_texts) == sorted(item.note.text for item in notes)
    assert len({episode.first_note_s for episode in episodes}) == len(episodes)
    assert (
        max(len(text) for pair in list_case_texts(*notes) for text in pair)
        <= MAX_CASE_TEXT_CHARACTERS
    )
