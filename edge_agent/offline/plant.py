"""Analyses the loops of the files that `diagnose` reads together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from edge_agent.analysis.plant import analyse_plant
from edge_agent.analysis.roles import apply_role
from edge_agent.analysis.summary import LoopSummary, convert_to_trace, summarise_loop
from edge_agent.core.plant import OscillationGroup, PlantRole
from edge_agent.core.signals import LoopRecord
from edge_agent.offline.diagnosis import Diagnosis
from edge_agent.offline.results import RecordResult
from edge_agent.pages.plots import MAX_DATE_S, MIN_DATE_S


class PlantDiagnoser:
    """Loops are simultaneous if they are in one file, or if their dates overlap."""

    def __init__(self) -> None:
        self.groups: list[OscillationGroup] = []
        # By time axis: None for dates, and otherwise the file, whose times are only its own.
        self._loops: dict[Path | None, dict[str, LoopSummary]] = defaultdict(dict)
        self._roles: dict[str, PlantRole] = {}  # by title
        self._names: dict[str, str] = {}  # by title

    def add_file(self, diagnoses: Sequence[Diagnosis]) -> None:
        for diagnosis in diagnoses:
            record, result = diagnosis.record, diagnosis.result
            if not (isinstance(record, LoopRecord) and len(record.time_s)):
                continue
            self._names[result.title] = result.name
            is_dated = MIN_DATE_S < record.time_s[-1] < MAX_DATE_S
            if is_dated or len(diagnoses) > 1:
                self._loops[None if is_dated else Path(result.file)][result.title] = summarise_loop(
                    result.title,
                    result.name,
                    [convert_to_trace(record)],
                    result.findings,
                    result.file,
                )

    def analyse_loops(self) -> None:
        """Call it once, after the last file."""
        group_ids = count(1)
        name_counts = Counter(self._names.values())
        for loops in self._loops.values():
            if len(loops) > 1:
                # Where files share a loop name, reasons use the title, which has the file too.
                summaries = [
                    replace(loop, name=loop.key) if name_counts[loop.name] > 1 else loop
                    for loop in loops.values()
                ]
                plant = analyse_plant(summaries, group_ids=group_ids)
                self.groups += plant.groups
                self._roles |= plant.roles

    def apply_role(self, result: RecordResult) -> RecordResult:
        """`result` with the findings and JSON keys that follow from the loop's role."""
        if (role := self._roles.get(result.title)) is None:
            return result
        fields = role.describe()
        if role.group:
            fields["root_cause"] = self._names[role.group.source.key]
        return replace(
            result,
            own_findings={fault: apply_role(item, role) for fault, item in result.findings.items()},
            extra_fields={**result.extra_fields, **fields},
        )
