"""A record's diagnosis without its signals, which `diagnose` keeps until it has read every file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from edge_agent.assets.asset_type import AssetType
from edge_agent.core.finding import Finding, Findings, Indicators, Verdict

# These indicators describe one fault, in the record's own time, and are not merged across faults.
INTERVAL_INDICATORS = ("onset_s", "end_s")
_VERDICT_ORDER = (Verdict.FAULT, Verdict.UNKNOWN, Verdict.HEALTHY)


class FaultEntry(NamedTuple):
    """A present fault, or a finding that names one that has ended."""

    finding: Finding
    action: str
    onset_s: float | None
    end_s: float | None


@dataclass(frozen=True, eq=False)
class RecordResult:
    """`own_findings` are in registration order. `extra_fields` are added to the JSON."""

    file: str
    name: str
    asset_type: AssetType[Any]
    own_findings: Findings
    extra_fields: Mapping[str, Any] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.file if self.name == Path(self.file).stem else f"{self.name} in {self.file}"

    @cached_property
    def findings(self) -> Findings:
        return self.asset_type.reconcile_findings(self.own_findings)

    @cached_property
    def finding(self) -> Finding:
        """The main finding."""
        return self.asset_type.select_main_finding(self.findings)

    @cached_property
    def impact(self) -> float:
        return self.asset_type.compute_impact(self.findings)

    @property
    def indicators(self) -> Indicators:
        """Those of every finding, the main finding's first."""
        merged: dict[str, Any] = {}
        for finding in (self.finding, *self.findings.values()):
            merged |= {key: value for key, value in finding.indicators.items() if key not in merged}
        return {key: value for key, value in merged.items() if key not in INTERVAL_INDICATORS}

    @property
    def sort_key(self) -> tuple[int, float, float]:
        """Faults by descending impact, then unknown, then healthy."""
        return _VERDICT_ORDER.index(self.finding.verdict), -self.impact, -self.finding.score

    def get_action(self, finding: Finding) -> str:
        if finding.verdict is not Verdict.FAULT:
            return ""
        return self.asset_type.faults[finding.fault].get_action(finding.diagnosis, finding.severity)

    def list_entries(self) -> list[FaultEntry]:
        """The main finding, then every other fault, present or ended."""
        others = [
            finding
            for finding in self.findings.values()
            if finding is not self.finding
            and (finding.verdict is Verdict.FAULT or "end_s" in finding.indicators)
        ]
        return [
            FaultEntry(
                finding,
                self.get_action(finding),
                *map(_get_interval(finding).get, INTERVAL_INDICATORS),
            )
            for finding in (self.finding, *others)
        ]

    def describe(self) -> dict[str, Any]:
        models = (finding.model for finding in (self.finding, *self.findings.values()))
        fields = self._describe_finding(self.finding) | {
            "name": self.name,
            "model": next(filter(None, models), ""),
            "impact": self.impact,
            **self.extra_fields,
            "findings": [self._describe_finding(item) for item in self.findings.values()],
        }
        return fields | {key: value for key, value in self.indicators.items() if key not in fields}

    def _describe_finding(self, finding: Finding) -> dict[str, Any]:
        return finding.describe() | {"action": self.get_action(finding)} | _get_interval(finding)


def _get_interval(finding: Finding) -> dict[str, float]:
    indicators = finding.indicators
    return {name: float(indicators[name]) for name in INTERVAL_INDICATORS if name in indicators}


def rank_results(results: Iterable[RecordResult]) -> list[RecordResult]:
    return sorted(results, key=lambda result: result.sort_key)


def describe_file(file: str, results: Iterable[RecordResult]) -> dict[str, Any]:
    """A file's JSON line: its worst record, and all of them under `recordings` if several."""
    described = [result.describe() for result in rank_results(results)]
    return {"file": file} | described[0] | ({"recordings": described} if described[1:] else {})
