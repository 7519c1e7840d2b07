import pytest

from trainer.tll.labels import DAY_S, Note, Recording, label_recordings, mark_unannotated
from trainer.tll.taxonomy import Group, NoteClassification, Phase

START_S = 1_790_000_000
DAYS = range(20)


def make_note(day, group_and_phase, *, event_day=None, confidence=1.0, stiction=False, **fields):
    group, phase = group_and_phase.split()
    event_s = None if event_day is None else START_S + event_day * DAY_S
    note = Note(f"n{day}", "P7", START_S + day * DAY_S, event_s=event_s, **fields)
    return note, NoteClassification("", "", 0, Group(group), Phase(phase), confidence, "", stiction)


def make_recordings(kind="vibration", asset="P7"):
    return [Recording(asset, START_S + (day + 0.5) * DAY_S, kind) for day in DAYS]


def format_timeline(*notes, kind="vibration"):
    """Return one character per day: b(earing), s(ensor), (s)t(iction), n(ormal), or . for None."""
    labels = label_recordings(*zip(*notes, strict=True), make_recordings(kind))
    return "".join(label.label.replace("stiction", "t")[0] if label else "." for label in labels)


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        ([make_note(10, "bearing found")], ".....bbbbbbbbbb....."),
        ([make_note(10, "sensor repaired")], ".....sssss.nnnn....."),
        (
            [make_note(8, "bearing planned"), make_note(10, "bearing repaired")],
            "...bbbbbbb.nnnn.....",
        ),
        ([make_note(6, "bearing repaired"), make_note(9, "bearing found")], ".bbbbb.....bbb......"),
        ([make_note(6, "bearing found"), make_note(12, "sensor found")], ".bbbbbb....ssssss..."),
        ([make_note(10, "no_fault found")], ".....nnnnnnnnnn....."),
        ([make_note(10, "other repaired")], "...................."),
        ([make_note(10, "valve found", stiction=True)], "...................."),
        ([make_note(10, "bearing found", confidence=0.4)], "...................."),
        ([make_note(10, "other found", verdict="confirmed", event_day=8)], "...bbbbbbbbbbbb....."),
        ([make_note(10, "bearing found", verdict="false_alarm")], ".....nnnnnnnnnn....."),
        ([make_note(10, "sensor found", verdict="false_alarm")], ".....ssssssssss....."),
        ([make_note(10, "bearing found", verdict="other_fault")], "...................."),
        (
            [
                make_note(8, "bearing found"),
                make_note(10, "other found", verdict="false_alarm", event_day=8),
            ],
            ".......nnn...nn.....",
        ),
    ],
)
def test_phase_and_verdict_set_the_span(notes, expected):
    assert format_timeline(*notes) == expected


def test_a_stiction_label_requires_a_mention_of_stiction():
    stiction_note, repair_note = (
        make_note(8, "valve found", stiction=True),
        make_note(10, "valve repaired"),
    )
    assert format_timeline(repair_note, kind="loop") == "." * 20
    assert format_timeline(stiction_note, repair_note, kind="loop") == "...ttttttt.........."


def test_a_label_references_the_nearest_note_of_the_same_asset():
    notes = zip(make_note(5, "bearing found"), make_note(9, "bearing planned"), strict=True)
    labels = label_recordings(*notes, make_recordings() + make_recordings(asset="P8"))
    assert (labels[5].note_id, labels[8].note_id) == ("n5", "n9")
    assert labels[20:] == [None] * 20


def test_only_recordings_far_from_every_note_are_unannotated():
    note, _ = make_note(2, "other found")
    assert mark_unannotated([note], make_recordings()) == [day >= 12 for day in DAYS]
