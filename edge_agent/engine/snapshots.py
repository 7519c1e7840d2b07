"""Builds immutable snapshots of the engine's state."""

import numpy as np

from edge_agent.analysis.roles import apply_role
from edge_agent.assets.inputs import TagInput
from edge_agent.core.plant import PlantRole
from edge_agent.core.snapshots import (
    AssetDetail,
    AssetSnapshot,
    InputReport,
    InputSnapshot,
    PointSignals,
    PointSnapshot,
    TagProblem,
)
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.engine.monitor import AssetMonitor
from edge_agent.engine.point import MeasurementPoint

PRIORITY_IMPACT_FACTORS = {"advisory": 1.0, "low": 1.25, "medium": 1.5, "high": 2.0}


class SnapshotBuilder:
    """Call it on the engine's thread. An asset's snapshot is reused until the asset changes."""

    def __init__(self, engine: MonitoringEngine) -> None:
        self._engine = engine
        self._cache: dict[str, tuple[int, AssetSnapshot]] = {}

    def list_assets(self) -> list[AssetSnapshot]:
        return [self._get_snapshot(monitor) for monitor in self._engine.monitors.values()]

    def get_snapshot(self, asset_id: str) -> AssetSnapshot:
        return self._get_snapshot(self._engine.monitors[asset_id])

    def get_asset(self, asset_id: str) -> AssetDetail | None:
        if (monitor := self._engine.monitors.get(asset_id)) is None:
            return None
        inputs = [
            InputSnapshot(
                item.role, item.tag, item.value, item.bad_since_s is not None, item.is_waveform
            )
            for item in monitor.buffers.inputs.values()
        ]
        signals = {
            point.id: PointSignals(
                monitor.buffers.peek_window(point.id),
                *np.array(point.score_history).reshape(-1, 2).T,
            )
            for point in monitor.points.values()
        }
        return AssetDetail(self._get_snapshot(monitor), inputs, signals)

    def get_input_report(self) -> InputReport:
        engine = self._engine
        gateways, disconnected = engine.gateways.gateways, engine.health.disconnected_sources
        names = {gateway.name for gateway in gateways} - engine.gateways.down
        connected = {gateway.name for gateway in gateways if gateway.source not in disconnected}
        return InputReport(
            gateways_up=sorted(names & connected),
            gateways_unknown=sorted(names - connected),
            tag_problems=[
                TagProblem(monitor.id, tag_input.tag, problem)
                for monitor in engine.monitors.values()
                for tag_input in monitor.buffers.inputs.values()
                if (problem := _find_tag_problem(monitor, tag_input, engine.health.monotonic_s))
            ],
            unmapped_tags=sorted(engine.signals.unmapped_tags),
        )

    def _get_snapshot(self, monitor: AssetMonitor) -> AssetSnapshot:
        cached = self._cache.get(monitor.id)
        if cached and cached[0] == monitor.revision:
            return cached[1]
        voted_findings = {spec.id: monitor.get_voted_finding(spec.id) for spec in monitor.faults}
        findings = monitor.asset_type.reconcile_findings(voted_findings)
        impact_factor = PRIORITY_IMPACT_FACTORS[monitor.config.priority]
        snapshot = AssetSnapshot(
            id=monitor.id,
            kind=monitor.asset_type.id,
            description=monitor.config.description,
            tags=cached[1].tags if cached else monitor.config.tags,
            alarms=monitor.alarms,
            findings=findings,
            points=tuple(
                _build_point_snapshot(point, monitor.role) for point in monitor.points.values()
            ),
            area=monitor.config.area,
            priority=monitor.config.priority,
            impact=monitor.asset_type.compute_impact(findings) * impact_factor,
            role=monitor.role,
        )
        self._cache[monitor.id] = monitor.revision, snapshot
        return snapshot


def _build_point_snapshot(point: MeasurementPoint, role: PlantRole) -> PointSnapshot:
    findings = {fault: apply_role(point.get_voted_finding(fault), role) for fault in point.votes}
    unavailable_reason = point.conditions[0].text if point.conditions else ""
    return PointSnapshot(point.id, findings, point.indicators, unavailable_reason)


def _find_tag_problem(monitor: AssetMonitor, tag_input: TagInput, monotonic_s: float) -> str:
    if tag_input.gateway is None:
        return "never received"
    if tag_input.dead_gateway or tag_input.gateway.is_timed_out:
        return "gateway down"
    if tag_input.bad_since_s is not None:
        return "bad quality"
    return "silent" if monitor.buffers.is_input_timed_out(tag_input.role, monotonic_s) else ""
