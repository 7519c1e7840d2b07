"""Rules that select a note's main subject, and so its group, among the components it mentions."""

from dataclasses import dataclass, field
from itertools import pairwise

from trainer.tll.clauses import COMPONENT_TYPES, Clause, Mention
from trainer.tll.glossary_files import KeywordType
from trainer.tll.phases import GENERIC_DONE_PHRASES, infer_phase
from trainer.tll.taxonomy import Group, Phase

# In order of precedence within a clause: the subject of "bearing sensor" is the sensor.
GROUP_BY_KEYWORD_TYPE = {
    KeywordType.SENSOR: Group.SENSOR,
    KeywordType.VALVE: Group.VALVE,
    KeywordType.BEARING: Group.BEARING,
    KeywordType.OTHER: Group.OTHER,
    KeywordType.VALVE_SYMPTOM: Group.VALVE,
    KeywordType.SENSOR_SYMPTOM: Group.SENSOR,
    KeywordType.BEARING_SYMPTOM: Group.BEARING,
}
# Negating one of these clears the subject ("not the bearing", "not sticking"). Negating another
# type can report a fault ("no signal", "no oil").
NEGATABLE_TYPES = COMPONENT_TYPES | {KeywordType.VALVE_SYMPTOM, KeywordType.BEARING_SYMPTOM}
WORK_EVIDENCE_TYPES = COMPONENT_TYPES | {KeywordType.WORK, KeywordType.DONE, KeywordType.NEW}
DEFAULT_MENTION = Mention(KeywordType.MACHINE, "the asset", 0)
# Subject states. CLEARED means that the note reports the subject as fault-free.
FAULTY, WORKED_ON, SUSPECTED, CLEARED = "faulty", "worked on", "suspected", "cleared"


@dataclass(slots=True, eq=False)
class Subject:
    """A component or symptom in a note, the clauses that refer to it, and its reported states."""

    mention: Mention
    clauses: list[Clause] = field(default_factory=list)
    states: set[str] = field(default_factory=set)

    @property
    def group(self) -> Group:
        return GROUP_BY_KEYWORD_TYPE.get(self.mention.keyword_type, Group.OTHER)

    @property
    def priority(self) -> tuple[bool, ...]:
        """A sort key: asserted over suspected, equipment over symptom, any state over none."""
        keyword_type = self.mention.keyword_type
        is_component = keyword_type in COMPONENT_TYPES
        return (
            keyword_type in GROUP_BY_KEYWORD_TYPE,
            self.states != {SUSPECTED},
            is_component or keyword_type is KeywordType.OTHER,
            bool(self.states),
            is_component,
            WORKED_ON in self.states,
        )


def find_incidental_mentions(clause: Clause) -> list[Mention]:
    """Return the components that are mentioned only as a location or as a data source.

    Examples are the valve in "near the valve" and the sensor in "sensor shows bearing damage".
    """
    incidental: list[Mention] = []
    components = [mention for mention in clause.mentions if mention.keyword_type in COMPONENT_TYPES]
    # A component followed by a work keyword is not a location: "after bearing change" is a time.
    work_starts = {
        mention.start for mention in clause.mentions if mention.keyword_type is KeywordType.WORK
    }
    is_nearby = False
    for previous, mention in pairwise(clause.mentions):
        follows_location = previous.keyword_type is KeywordType.LOCATION
        is_nearby = (
            previous.keyword_type is KeywordType.PROXIMITY
            or previous in incidental
            or (is_nearby and follows_location)
        )
        is_location = follows_location and mention in components[1:]
        if mention in components and (
            is_location or (is_nearby and mention.end not in work_starts)
        ):
            incidental.append(mention)
        elif mention.keyword_type is KeywordType.INDICATION and previous in components[:-1]:
            incidental.append(previous)
    return incidental


def find_subjects(clauses: list[Clause]) -> list[Subject]:
    """Assign each clause to a subject, and accumulate the subjects' states.

    A clause without a subject of its own refers to the previous subject, unless that one has been
    cleared and the clause reports another state.
    """
    subjects: list[Subject] = []
    precedence = list(GROUP_BY_KEYWORD_TYPE)
    for clause in clauses:
        incidental = find_incidental_mentions(clause)
        candidates = [
            mention
            for mention in clause.mentions
            if mention.keyword_type in GROUP_BY_KEYWORD_TYPE and mention not in incidental
        ]
        mention = min(
            candidates, key=lambda candidate: precedence.index(candidate.keyword_type), default=None
        )
        states = _infer_states(clause)
        if mention or not subjects or (states and CLEARED in subjects[-1].states - states):
            subjects.append(Subject(mention or DEFAULT_MENTION))
        current = subjects[-1]
        current.clauses.append(clause)
        if states != {CLEARED}:
            current.states |= states
            continue
        for subject in subjects:
            if WORKED_ON not in subject.states and _should_clear(subject, clause, mention, current):
                subject.states = {CLEARED}
    return subjects


def _should_clear(
    subject: Subject, clause: Clause, mention: Mention | None, current: Subject
) -> bool:
    """Return whether `clause`, which reports no fault in `current`, also applies to `subject`.

    `mention` is the clause's explicit subject, if it has one.
    """
    mentions_component = mention is not None and mention.keyword_type in COMPONENT_TYPES
    if clause.find_mention(KeywordType.ALL_CLEAR) and not mentions_component:
        return True
    if subject is not current and mention and subject.group == current.group != Group.OTHER:
        return True  # "thought the valve stuck, but there is no stiction"
    if FAULTY in subject.states:
        return False  # "bearing noisy, no leak"
    was_inspected = any(
        subject_clause.find_mention(KeywordType.INSPECTION) for subject_clause in subject.clauses
    )
    # "Bearing rumbles, sensor is fine" does not clear the bearing, even if "rumbles" is no keyword.
    is_other_component = mention is not None and subject.mention.keyword_type in COMPONENT_TYPES
    return (
        subject is current or was_inspected or SUSPECTED in subject.states or not is_other_component
    )


def _infer_states(clause: Clause) -> set[str]:
    """A negation inverts the keywords after it: "no damage" is CLEARED, and "not ok" is FAULTY."""
    types = [mention.keyword_type for mention in clause.mentions]
    if KeywordType.ALL_CLEAR in types:
        return {CLEARED}
    has_negation = KeywordType.NEGATION in types
    negation_index = types.index(KeywordType.NEGATION) if has_negation else len(types)
    asserted, negated = types[:negation_index], types[negation_index + 1 :]
    is_not_found = negated[:1] == [KeywordType.INSPECTION]  # "bearing fault not found"
    is_symptom_ok = (KeywordType.FAULT, KeywordType.OK) in pairwise(asserted)  # "noise normal"
    asserts_fault = KeywordType.FAULT in asserted and not (is_not_found or is_symptom_ok)
    states = set()
    if KeywordType.UNCERTAINTY in asserted:
        states.add(SUSPECTED)
    elif asserts_fault or KeywordType.OK in negated:
        states.add(FAULTY)
    # "Round done" and "will watch" do not describe work on a component.
    has_specific_work = any(
        mention.keyword_type in WORK_EVIDENCE_TYPES and mention.phrase not in GENERIC_DONE_PHRASES
        for mention in clause.mentions
    )
    if has_specific_work and infer_phase([clause])[0] is not Phase.FOUND:
        states.add(WORKED_ON)
    negates_fault = (
        KeywordType.FAULT in negated or is_not_found or NEGATABLE_TYPES.intersection(negated[:1])
    )
    return states or ({CLEARED} if KeywordType.OK in asserted or negates_fault else set())


def infer_group(subjects: list[Subject]) -> tuple[Group, str]:
    """Return the group of the first uncleared subject with the highest priority, and a reason."""
    cleared = [subject for subject in subjects if CLEARED in subject.states]
    candidates = [subject for subject in subjects if subject not in cleared]
    if cleared:  # a cleared subject also excludes those that are only suspected
        candidates = [
            subject
            for subject in candidates
            if subject.states - {SUSPECTED}
            or (subject.mention is not DEFAULT_MENTION and not subject.states)
        ]
    if candidates:
        main_subject = max(candidates, key=lambda subject: subject.priority)
        description = " and ".join(sorted(main_subject.states)) or "named"
        return main_subject.group, f"{main_subject.mention.phrase}: {description}"
    if cleared:
        return Group.NO_FAULT, f"{cleared[0].mention.phrase}: cleared"
    return Group.OTHER, "no known part named"
