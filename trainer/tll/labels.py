"""Labels recordings from notes. A note's phase and verdict determine its time span."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from edge_agent.core.faults import BEARING, SENSOR, STICTION
from edge_agent.core.finding import NORMAL
from trainer.tll.taxonomy import Group, NoteClassification, Phase

DAY_S = 86400.0
SPAN_S = 5 * DAY_S  # the paper's best result uses the five days before a note
MAX_NOTE_DISTANCE_S = 10 * DAY_S  # the paper's longest time between a recording and its note
MIN_CONFIDENCE = 0.7  # below this, about half of the development notes were misclassified
MAIN_FAULT = {"loop": STICTION, "vibration": BEARING}
TRAINED_FAULTS = (STICTION, BEARING, SENSOR)


class AlarmVerdict(StrEnum):
    CONFIRMED = "confirmed"
    FALSE_ALARM = "false_alarm"
    OTHER_FAULT = "other_fault"


@dataclass(frozen=True, slots=True)
class Note:
    """If `verdict` is set, `event_s` and `fault` are the time and the fault of its alarm."""

    id: str
    asset: str
    time_s: float
    verdict: str | None = None
    event_s: float | None = None
    fault: str | None = None

    @property
    def is_about_other_fault(self) -> bool:
        return self.fault is not None and self.fault not in TRAINED_FAULTS

    def remove_alarm(self) -> "Note":
        return Note(self.id, self.asset, self.time_s)


@dataclass(frozen=True, slots=True)
class Recording:
    asset: str
    time_s: float
    kind: str  # "loop" or "vibration"


@dataclass(frozen=True, slots=True)
class Label:
    """`label` is normal or a fault id. It applies from `start_s` to `end_s`."""

    label: str
    note_id: str
    note_s: float
    start_s: float
    end_s: float
    reason: str
    has_priority: bool = False  # the span is that of an alarm with a user's verdict


Entries = list[tuple[Note, NoteClassification]]  # of one asset


def label_recordings(
    notes: Sequence[Note],
    classifications: Sequence[NoteClassification],
    recordings: Sequence[Recording],
) -> list[Label | None]:
    """Return each recording's training label, or None if no note covers it or notes conflict."""
    return _assign_labels(notes, classifications, recordings, _iter_training_labels)


def label_other_faults(
    notes: Sequence[Note],
    classifications: Sequence[NoteClassification],
    recordings: Sequence[Recording],
) -> list[Label | None]:
    """Like `label_recordings`, for the faults that are not in TRAINED_FAULTS."""
    return _assign_labels(notes, classifications, recordings, _iter_other_fault_labels)


def _assign_labels(
    notes: Sequence[Note],
    classifications: Sequence[NoteClassification],
    recordings: Sequence[Recording],
    iter_labels: Callable[[Entries, str], Iterator[Label]],
) -> list[Label | None]:
    notes_by_asset = defaultdict(list)
    for note, classification in zip(notes, classifications, strict=True):
        notes_by_asset[note.asset].append((note, classification))
    timelines = defaultdict(list)
    for index, recording in enumerate(recordings):
        timelines[recording.asset, recording.kind].append((recording.time_s, index))
    candidates: list[list[Label]] = [[] for _ in recordings]
    for (asset, kind), timeline in timelines.items():
        timeline.sort()
        for label in iter_labels(notes_by_asset[asset], kind):
            start = bisect_left(timeline, (label.start_s, -1))
            end = bisect_right(timeline, (label.end_s, len(recordings)))
            for _, index in timeline[start:end]:
                candidates[index].append(label)
    return [
        _select_label(labels, recording.time_s)
        for labels, recording in zip(candidates, recordings, strict=True)
    ]


def mark_unannotated(notes: Sequence[Note], recordings: Sequence[Recording]) -> list[bool]:
    """Flag the recordings with no note on their asset within MAX_NOTE_DISTANCE_S.

    Training of the cause model assumes that these are healthy.
    """
    times_by_asset: dict[str, list[float]] = defaultdict(list)
    for note in notes:
        times_by_asset[note.asset] += [note.time_s, note.event_s or note.time_s]
    for times in times_by_asset.values():
        times.sort()
    return [
        bisect_left(times_by_asset[recording.asset], recording.time_s - MAX_NOTE_DISTANCE_S)
        == bisect_right(times_by_asset[recording.asset], recording.time_s + MAX_NOTE_DISTANCE_S)
        for recording in recordings
    ]


def _select_label(candidates: list[Label], time_s: float) -> Label | None:
    """Return the label whose note is nearest to `time_s`, or None if the candidates conflict."""
    candidates = [candidate for candidate in candidates if candidate.has_priority] or candidates
    if len({candidate.label for candidate in candidates}) != 1:
        return None
    return min(candidates, key=lambda candidate: abs(candidate.note_s - time_s))


def _infer_condition(note: Note, classification: NoteClassification, kind: str) -> str | None:
    """Return the condition (a fault or normal) that `note` implies for recordings of `kind`."""
    main_fault = MAIN_FAULT[kind]
    text_condition: str | None = None
    if classification.confidence >= MIN_CONFIDENCE and kind in classification.recording_kinds:
        text_condition = {
            Group.NO_FAULT: NORMAL,
            Group.SENSOR: SENSOR,
            Group.BEARING: BEARING,
            Group.VALVE: STICTION if classification.mentions_stiction else None,
        }.get(classification.group)
    is_applicable_fault = text_condition in (main_fault, SENSOR)
    if note.is_about_other_fault:  # its verdict, or "no fault", refers to that alarm only
        return text_condition if is_applicable_fault else None
    differs_from_alarm = text_condition != (note.fault or main_fault)
    other_fault = text_condition if is_applicable_fault and differs_from_alarm else None
    match note.verdict:
        case AlarmVerdict.CONFIRMED:
            return note.fault or other_fault or main_fault
        case AlarmVerdict.FALSE_ALARM:  # "false alarm, the cable was loose" is a sensor fault
            return other_fault or NORMAL
        case AlarmVerdict.OTHER_FAULT:
            return other_fault
    return text_condition if text_condition in (NORMAL, main_fault, SENSOR) else None


def _iter_training_labels(notes: Entries, kind: str) -> Iterator[Label]:
    entries = [
        (note, classification, _infer_condition(note, classification, kind))
        for note, classification in notes
    ]
    repair_times_by_fault: dict[str | None, list[float]] = defaultdict(list)
    for note, classification, condition in sorted(entries, key=lambda entry: entry[0].time_s):
        if classification.phase is Phase.REPAIRED:
            # "Valve overhauled" does not imply stiction, but it ends any stiction label.
            is_valve_repair = condition is None and classification.group is Group.VALVE
            repaired_fault = STICTION if is_valve_repair else condition
            repair_times_by_fault[repaired_fault].append(note.time_s)
    for note, classification, condition in entries:
        if condition:
            repair_times = [] if condition == NORMAL else repair_times_by_fault[condition]
            source = note.remove_alarm() if note.is_about_other_fault else note
            yield from _iter_note_labels(source, classification, condition, repair_times)


def _iter_other_fault_labels(notes: Entries, kind: str) -> Iterator[Label]:
    entries = []
    for note, classification in notes:
        fault = classification.other_faults.get(kind)
        if note.is_about_other_fault and note.verdict == AlarmVerdict.CONFIRMED:
            entries.append((note, classification, note.fault))
        elif fault and not (note.verdict and fault == note.fault):
            entries.append((note.remove_alarm(), classification, fault))
    repair_times_by_fault = defaultdict(list)
    for note, classification, fault in sorted(entries, key=lambda entry: entry[0].time_s):
        if classification.phase is Phase.REPAIRED:
            repair_times_by_fault[fault].append(note.time_s)
    for note, classification, fault in entries:
        labels = _iter_note_labels(note, classification, str(fault), repair_times_by_fault[fault])
        # A retuned loop may still stick, so this repair implies no normal label.
        yield from (label for label in labels if label.label != NORMAL)


def _iter_note_labels(
    note: Note, classification: NoteClassification, label: str, repair_times: list[float]
) -> Iterator[Label]:
    """Yield `label` for SPAN_S before and after `note`, clipped at the sorted `repair_times`."""
    first_s = min(note.event_s or note.time_s, note.time_s)
    # A late verdict applies to the days around its alarm, not to the whole time since.
    last_s = min(note.time_s, first_s + MAX_NOTE_DISTANCE_S)
    next_repair_index = bisect_left(repair_times, first_s)
    start_s = first_s - SPAN_S
    if next_repair_index:
        # A repair's timestamp may be a date only, so the rest of that day is excluded.
        start_s = max(start_s, min(repair_times[next_repair_index - 1] + DAY_S, first_s))
    end_s = min([last_s + SPAN_S, *repair_times[next_repair_index : next_repair_index + 1]])
    reason = note.verdict or f"{classification.group} {classification.phase}"
    yield Label(label, note.id, note.time_s, start_s, end_s, reason)
    # A false sensor alarm must not override a bearing fault that another note reports.
    if note.verdict and (label, note.fault) != (NORMAL, SENSOR):
        alarm_span = max(start_s, first_s - DAY_S), min(end_s, last_s)
        yield Label(label, note.id, note.time_s, *alarm_span, reason, has_priority=True)
    if label != NORMAL and classification.phase is Phase.REPAIRED:
        post_repair_span = note.time_s + DAY_S, note.time_s + SPAN_S
        reason = f"after the {classification.group} repair"
        yield Label(NORMAL, note.id, note.time_s, *post_repair_span, reason)
