"""Diagnoses each record of a file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_agent.assets.record_options import RecordOptions
from edge_agent.assets.registry import find_type_for_record
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Findings, Verdict
from edge_agent.files import ReadOptions, read_recordings
from edge_agent.models.bundle import Bundle
from edge_agent.offline.records import RecordEvaluator, aggregate_by_fault
from edge_agent.offline.results import RecordResult


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """One record's `result`, with the signals and window findings that its plots need."""

    result: RecordResult
    record: Any
    options: RecordOptions
    window_findings: Sequence[Findings]


class Diagnoser:
    """Diagnoses files with one bundle, or with the starter models, each loaded on first use."""

    def __init__(
        self, read_options: ReadOptions, record_options: RecordOptions, model: Path | None
    ) -> None:
        self._read_options, self._record_options = read_options, record_options
        self._bundle = Bundle(model) if model else None
        self._evaluators: dict[str, RecordEvaluator] = {}

    def diagnose_file(self, path: Path, file: str) -> list[Diagnosis]:
        """Every record in the file, worst first. `file` is its name in the output."""
        records = read_recordings(path, self._read_options)
        try:
            diagnoses = [self._diagnose_record(record, file) for record in records]
        except PlantwatchError as error:
            raise PlantwatchError(f"{path}: {error}") from error
        except MemoryError as error:
            raise PlantwatchError(
                f"{path}: does not fit in the available memory: select a part with --from and --to"
            ) from error
        return sorted(diagnoses, key=lambda diagnosis: diagnosis.result.sort_key)

    def _diagnose_record(self, record: object, file: str) -> Diagnosis:
        asset_type = find_type_for_record(record)
        if asset_type.id not in self._evaluators:
            self._evaluators[asset_type.id] = RecordEvaluator(asset_type, self._bundle)
        evaluator = self._evaluators[asset_type.id]
        window_findings = evaluator.evaluate_record(record, self._record_options)
        aggregate = aggregate_by_fault(window_findings)
        findings = dict(asset_type.apply_final_window(record, aggregate, window_findings[-1]))
        primary = findings.get(asset_type.primary_fault)
        if (
            primary
            and primary.verdict is Verdict.UNKNOWN
            and (reason := asset_type.explain_unknown(record))
        ):
            findings[primary.fault] = primary.replace_reason(reason)
        name, fields = asset_type.get_record_name(record), asset_type.describe_record(record)
        result = RecordResult(file, name, asset_type, findings, fields)
        return Diagnosis(result, record, self._record_options, window_findings)
