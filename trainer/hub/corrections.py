"""Applies engineers' corrections to a run's classification of the notes.

A run classifies the notes without the corrections. Pages and labels both apply them afterwards, by
note number, so a correction reclassifies no other note, and a later run keeps its result.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import Field

from edge_agent.user_requests import Label, Request
from trainer.tll.taxonomy import Group, Phase

Classifications = dict[int, dict[str, Any]]  # by note number
GROUP_REASON = "set by an engineer"


class CorrectionFields(Request):
    """Assigns `notes` to one cluster, and optionally sets its name and their group and phase."""

    notes: list[int] = Field(default_factory=list)
    name: Label | None = None
    group: Group | None = None
    phase: Phase | None = None
    undo: bool = False  # return `notes` to the run's classification


class CorrectionRequest(CorrectionFields):
    """A correction that may also refer to clusters, whose ids are valid for one `revision`."""

    revision: int
    clusters: list[int] = Field(default_factory=list)
    into: int | None = None


class Correction(CorrectionFields):
    # The notes of the cluster that `notes` are moved into. Their group and phase do not change.
    target_notes: list[int] = Field(default_factory=list)
    last_note: int | None = None  # the latest classified note at the time
    created_s: float | None = None


class CorrectedAnalysis(NamedTuple):
    classifications: Classifications
    clusters: dict[int, dict[str, Any]]


def apply_corrections(
    original: Classifications,
    cluster_names: Mapping[int, str],
    corrections: Mapping[int, Correction],
) -> CorrectedAnalysis:
    """Apply `corrections`, which are keyed by their ascending numbers."""
    classifications, names = dict(original), dict(cluster_names)
    last_original_id = max(cluster_names, default=0)
    for correction_number, correction in corrections.items():
        numbers = [number for number in correction.notes if number in original]
        if correction.undo or not numbers:
            classifications |= {number: original[number] for number in numbers}
            continue
        members = {*numbers, *(original.keys() & correction.target_notes)}
        source_counts = Counter(classifications[number]["cluster"] for number in sorted(members))
        members |= _find_later_members(correction, source_counts, classifications)
        cluster_id = last_original_id + correction_number
        names[cluster_id] = correction.name or names[source_counts.most_common(1)[0][0]]
        for number in members:
            classifications[number] = classifications[number] | {"cluster": cluster_id}
        changes: dict[str, Any] = {}
        if correction.group:
            changes |= {"group": correction.group, "confidence": 1.0, "reason": GROUP_REASON}
        if correction.phase:
            changes |= {"phase": correction.phase}
        for number in numbers:
            classifications[number] |= changes
    group_counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for classification in classifications.values():
        group_counts[classification["cluster"]][classification["group"]] += 1
    clusters = {
        cluster_id: {
            "id": cluster_id,
            "name": names[cluster_id],
            "group": counts.most_common(1)[0][0],
            "pinned": cluster_id > last_original_id,
            "size": counts.total(),
        }
        for cluster_id, counts in sorted(group_counts.items())
    }
    return CorrectedAnalysis(classifications, clusters)


def find_assigned_group(members: Iterable[dict[str, Any]]) -> Group | None:
    """Return the group that corrections have set on all `members`, if there is one."""
    groups = {fields["group"] if fields["reason"] == GROUP_REASON else None for fields in members}
    return groups.pop() if len(groups) == 1 else None


def list_reclassified_notes(
    before: Mapping[int, Correction], after: Mapping[int, Correction]
) -> set[int]:
    """Return the notes whose group or phase may differ between two sets of corrections."""
    corrections = {**before, **after}
    changed = (corrections[number] for number in before.keys() ^ after.keys())
    return {
        number
        for correction in changed
        if correction.group or correction.phase or correction.undo
        for number in correction.notes
    }


def _find_later_members(
    correction: Correction, source_counts: Counter[int], classifications: Classifications
) -> set[int]:
    """Return the notes after `correction` in each cluster from which it takes most earlier notes.

    They join its cluster, and keep their own group and phase.
    """
    last_note = correction.last_note
    if last_note is None:
        return set()
    earlier_counts = Counter(
        fields["cluster"] for number, fields in classifications.items() if number <= last_note
    )
    sources = {key for key, count in source_counts.items() if 2 * count > earlier_counts[key]}
    return {
        number
        for number, fields in classifications.items()
        if number > last_note and fields["cluster"] in sources
    }
