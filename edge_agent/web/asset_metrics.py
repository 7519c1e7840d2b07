"""Formats the assets' metrics directly, as the client library is slow with so many series."""

from collections.abc import Iterator, Sequence

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Severity, Verdict
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.review.status import apply_active_alarms, compute_held_impact

LabelledAssets = Sequence[tuple[AssetSnapshot, str]]


def format_asset_metrics(assets: Sequence[AssetSnapshot]) -> str:
    labelled = [(asset, _format_labels(asset=asset.id, area=asset.area)) for asset in assets]
    formatters = (_format_alarm_metrics, _format_review_metrics, _format_finding_metrics)
    return "".join(line for format_lines in formatters for line in format_lines(labelled))


def _format_alarm_metrics(labelled: LabelledAssets) -> Iterator[str]:
    alarms = [
        (alarm, f'{labels},fault="{fault}"')
        for asset, labels in labelled
        for fault, alarm in asset.alarms.items()
    ]
    yield _format_header("alarm_active", "1 while the fault is present")
    for alarm, labels in alarms:
        yield f"plantwatch_alarm_active{{{labels}}} {alarm.active:.1f}\n"
    yield _format_header("alarm_evaluable", "1 while the fault can be evaluated")
    for alarm, labels in alarms:
        yield f"plantwatch_alarm_evaluable{{{labels}}} {alarm.evaluable:.1f}\n"
    # The other series are omitted where they do not apply, to keep a large plant's scrape small.
    yield _format_header("alarm_shelved", "1 for each shelved alarm")
    for alarm, labels in alarms:
        if alarm.shelved_until_s:
            yield f"plantwatch_alarm_shelved{{{labels}}} 1.0\n"
    active = [(alarm, labels) for alarm, labels in alarms if alarm.active]
    yield _format_header("alarm_severity", "Of an active alarm: 1 watch, 2 plan, 3 urgent")
    for alarm, labels in active:
        yield f"plantwatch_alarm_severity{{{labels}}} {alarm.severity.rank + 1:.1f}\n"
    yield _format_header("alarm_info", "1 for each active alarm")
    for alarm, labels in active:
        details = f'diagnosis="{_escape_label(alarm.diagnosis)}",priority="{alarm.priority}"'
        yield f'plantwatch_alarm_info{{{labels},{details},state="{alarm.state}"}} 1.0\n'


def _format_review_metrics(labelled: LabelledAssets) -> Iterator[str]:
    evaluable_lines, impact_lines, fault_lines = [], [], []
    diagnoses: set[tuple[str, str, str, Severity]] = set()
    for asset, labels in labelled:
        findings = apply_active_alarms(asset).values()
        faults = [finding for finding in findings if finding.verdict is Verdict.FAULT]
        has_verdict = bool(faults) or all(item.verdict is Verdict.HEALTHY for item in findings)
        kind_labels = f'{labels},kind="{asset.kind}"'
        evaluable_lines.append(f"plantwatch_asset_evaluable{{{kind_labels}}} {has_verdict:.1f}\n")
        if has_verdict:
            impact_lines.append(f"plantwatch_impact{{{labels}}} {compute_held_impact(asset)}\n")
        for item in faults:
            diagnoses.add((asset.kind, item.fault, item.diagnosis, item.severity))
            details = _format_labels(
                fault=item.fault, diagnosis=item.diagnosis, severity=item.severity
            )
            fault_lines.append(f"plantwatch_fault{{{kind_labels},{details}}} 1.0\n")
    yield _format_header("asset_evaluable", "1 for a faulty or healthy asset, 0 for an unknown one")
    yield from evaluable_lines
    yield _format_header("impact", "The harm that an evaluable asset's findings indicate")
    yield from impact_lines
    yield _format_header("fault", "1 for each present fault, with or without an alarm")
    yield from fault_lines
    # One series for each diagnosis, so that no asset's series has free text in its labels.
    yield _format_header("action_info", "The title and recommended action of a present diagnosis")
    yield from (_format_action_metric(*key) for key in sorted(diagnoses))
    yield _format_header("oscillation_group", "1 for each loop that shares a cycle")
    for asset, labels in labelled:
        if group := asset.role.group:
            root_cause = _format_labels(root_cause=group.source.name)
            yield f"plantwatch_oscillation_group{{{labels},{root_cause}}} 1.0\n"


def _format_action_metric(kind: str, fault: str, diagnosis: str, severity: Severity) -> str:
    spec = get_asset_type(kind).faults[fault]
    labels = _format_labels(
        kind=kind,
        fault=fault,
        diagnosis=diagnosis,
        severity=severity,
        title=spec.format_title(diagnosis),
        action=spec.get_action(diagnosis, severity),
    )
    return f"plantwatch_action_info{{{labels}}} 1.0\n"


def _format_finding_metrics(labelled: LabelledAssets) -> Iterator[str]:
    yield _format_header("score", "The vote's evidence for the fault, from 0 to 1")
    for asset, labels in labelled:
        for fault, finding in asset.findings.items():
            if fault != SENSOR and finding.verdict is not Verdict.UNKNOWN:
                points = (point for point in asset.points if fault in point.findings)
                score = max(point.findings[fault].score for point in points)
                yield f'plantwatch_score{{{labels},fault="{fault}"}} {score:.3f}\n'
    yield _format_header("figure", "An indicator from the latest window or capture")
    for asset, asset_labels in labelled:
        for point in (point for point in asset.points if not point.unavailable_reason):
            labels = (
                f'{asset_labels},point="{_escape_label(point.id)}"' if point.id else asset_labels
            )
            for name, value in point.indicators.items():
                if not isinstance(value, str):
                    yield f'plantwatch_figure{{{labels},name="{name}"}} {value:.6g}\n'


def _format_header(name: str, description: str) -> str:
    return f"# HELP plantwatch_{name} {description}\n# TYPE plantwatch_{name} gauge\n"


def _format_labels(**labels: str) -> str:
    """To Prometheus, an empty label is the same as an absent one."""
    return ",".join(f'{name}="{_escape_label(value)}"' for name, value in labels.items() if value)


def _escape_label(value: str) -> str:
    return value.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")
