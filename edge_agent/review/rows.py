"""One row of the review, for a monitored asset or for a record from a file."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from edge_agent.assets.asset_type import AssetType
from edge_agent.assets.registry import iter_asset_types
from edge_agent.core.faults import FaultSpec, IndicatorSpec
from edge_agent.core.finding import Finding, Findings, Verdict
from edge_agent.core.reasons import ReasonCode
from edge_agent.offline.results import RecordResult
from edge_agent.pages import spreadsheet

Row = dict[str, Any]

COLUMNS = (
    *("id", "kind", "area", "description", "priority", "state", "impact", "impact_change"),
    *("verdict", "fault", "diagnosis", "severity", "score", "title", "reason", "reason_code"),
    *("action", "faults", "oscillation_group", "root_cause"),
)
_EMPTY_ROW: Row = dict.fromkeys(COLUMNS)


@cache
def get_indicator_specs() -> Mapping[str, IndicatorSpec]:
    """The indicators that pages show, of every asset type. Rows omit the others."""
    return {
        name: indicator
        for asset_type in iter_asset_types()
        for fault in asset_type.faults.values()
        for name, indicator in fault.indicators.items()
    }


def build_row(
    asset_type: AssetType[Any], main: Finding, findings: Findings, fields: Mapping[str, Any]
) -> Row:
    """`main` is one of `findings`. `fields` has the `COLUMNS` that findings do not determine."""
    row = _EMPTY_ROW | _describe_finding(asset_type.faults[main.fault], main)
    row |= {name: value for name, value in fields.items() if name in _EMPTY_ROW}
    ordered = [main, *(finding for finding in findings.values() if finding is not main)]
    row["kind"] = asset_type.id
    row["faults"] = [
        _describe_finding(asset_type.faults[finding.fault], finding)
        for finding in ordered
        if finding.verdict is Verdict.FAULT
    ]
    specs = get_indicator_specs()
    for finding in ordered:
        if finding.verdict is Verdict.UNKNOWN and finding.reason_code is ReasonCode.DISTURBED:
            continue  # its indicators describe another loop's fault
        for name, value in finding.indicators.items():
            if name in specs:
                row.setdefault(name, value)
    return row


def build_record_row(result: RecordResult) -> Row:
    fields = {
        "id": result.name,
        "description": result.file,
        "state": result.finding.verdict,
        "impact": result.impact,
    }
    findings = result.findings
    return build_row(result.asset_type, result.finding, findings, {**result.extra_fields, **fields})


def encode_csv(rows: Iterable[Row]) -> bytes:
    """The header is the same for any `rows`. A `faults` cell has the faults' titles."""
    columns = (*COLUMNS, *get_indicator_specs())
    flat_rows = (
        row | {"faults": " | ".join(fault["title"] for fault in row["faults"])} for row in rows
    )
    return spreadsheet.encode_header(columns) + spreadsheet.encode_rows(columns, flat_rows)


def _describe_finding(spec: FaultSpec, finding: Finding) -> Row:
    is_fault = finding.verdict is Verdict.FAULT
    fields = finding.describe()
    fields["title"] = spec.format_title(finding.diagnosis) if is_fault else ""
    fields["action"] = spec.get_action(finding.diagnosis, finding.severity) if is_fault else ""
    return fields
