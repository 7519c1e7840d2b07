"""Monitors one asset of any type: from its buffers' windows, through votes, to its alarms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from edge_agent.analysis.roles import SHARED_FAULTS, apply_role, exclude_from_alarm
from edge_agent.assets.buffers import BufferContext, Evidence
from edge_agent.assets.config import AssetConfig
from edge_agent.assets.detector import DetectorInput
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.alarms import Alarm, Event
from edge_agent.core.faults import SENSOR
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.health import AgentHealth
from edge_agent.core.plant import NO_ROLE, PlantRole
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import Window
from edge_agent.engine.alarm_registry import AlarmRegistry
from edge_agent.engine.jobs import DetectionJob, DetectionResult, JobQueue
from edge_agent.engine.point import MeasurementPoint
from edge_agent.engine.vote import Vote

# Evaluating the restored windows of a whole plant at once would overload the agent at start-up.
MAX_JOBS_FOR_POLL = 50

AWAITING_ROLE = Reason(ReasonCode.CONFIRMING, "checking whether another loop is the cause")


class AssetMonitor:
    def __init__(
        self,
        config: AssetConfig,
        registry: AlarmRegistry,
        jobs: JobQueue,
        health: AgentHealth,
        stale_after_s: float | None,
        site_alarms: Mapping[str, bool],
    ) -> None:
        self.config = config
        self.id = config.id
        self.asset_type = get_asset_type(config.kind)
        self.revision = 0  # incremented whenever its snapshot changes
        self.role = NO_ROLE
        # Set if other loops could explain this one's faults. Its alarms then wait for `set_role`.
        self.request_role: Callable[[str], None] | None = None
        context = BufferContext(self, health, stale_after_s)
        self.buffers = self.asset_type.create_buffers(config, context)
        self._registry = registry
        self._jobs = jobs
        self._health = health
        self._generation = 0  # the number of relearn commands
        self._time_s = 0.0  # data time of the latest window
        detectors = {
            point_id: self.asset_type.get_detectors_by_fault(window_type)
            for point_id, window_type in self.buffers.window_types.items()
        }
        self.faults = [
            spec
            for spec in self.asset_type.faults.values()
            if any(spec.id in point_detectors for point_detectors in detectors.values())
        ]
        enabled = {**site_alarms, **config.alarms}
        self._alarm_faults = [
            spec for spec in self.faults if enabled.get(spec.id, spec.alarms_by_default)
        ]
        for spec in self._alarm_faults:
            registry.register_alarm(self.id, spec, config.priority)
        self.points = {
            point_id: MeasurementPoint(
                point_id,
                point_detectors,
                {fault: self._create_vote(fault, point_id) for fault in point_detectors},
            )
            for point_id, point_detectors in detectors.items()
        }

    @property
    def alarms(self) -> dict[str, Alarm]:
        return {spec.id: self._registry.alarms[self.id, spec.id] for spec in self._alarm_faults}

    @property
    def is_receiving(self) -> bool:
        return any(point.is_receiving for point in self.points.values())

    @property
    def has_activity(self) -> bool:
        """Whether the asset has received data or changed state since the agent started."""
        inputs = self.buffers.inputs.values()
        return self.buffers.has_unsaved_changes or any(item.gateway for item in inputs)

    def submit_window(
        self,
        point_id: str,
        window: Window,
        *conditions: Reason | None,
        evidence: Evidence = Evidence.NEW,
    ) -> None:
        item = DetectorInput(window, conditions=tuple(filter(None, conditions)))
        self._jobs.append(DetectionJob(self.id, point_id, item, evidence, self._generation))

    def defer_window(self, submit: Callable[[], None]) -> bool:
        """A whole plant's windows are due at once, so those that may change an alarm go first."""
        if not self._jobs.is_busy or any(
            vote.is_contested
            for point in self.points.values()
            for spec in self._alarm_faults
            if (vote := point.votes.get(spec.id))
        ):
            return False
        self._jobs.defer_submission(submit)
        return True

    def save_checkpoint(self) -> bytes:
        votes = {point.id: point.save_votes() for point in self.points.values()}
        return self.buffers.save_checkpoint(votes)

    def restore_checkpoint(self, checkpoint: bytes) -> None:
        active_alarms = {fault: alarm.active for fault, alarm in self.alarms.items()}
        for point_id, votes in self.buffers.restore_checkpoint(checkpoint).items():
            if votes:
                self.points[point_id].restore_votes(votes, active_alarms)

    def relearn_baseline(self) -> None:
        """Discard the baseline and all earlier evidence. An active alarm stays active."""
        self._generation += 1
        self._jobs.remove_asset_jobs(self.id)
        self.buffers.reset_state()
        for point in self.points.values():
            point.discard_votes()
            window_type = self.buffers.window_types[point.id]
            point.discard_findings(self.asset_type.get_relearning_reason(window_type))
        self._update_alarms()

    def discard_findings(self, point_id: str) -> None:
        self.points[point_id].discard_findings()
        self._update_alarms()

    def set_role(self, role: PlantRole, *, is_released: bool) -> list[Event]:
        """With `is_released`, `role` answers `request_role`, and a waiting alarm is raised."""
        if self.role.is_explained and not role.is_explained:
            # The votes so far counted the disturbance, so an alarm needs new evidence.
            for point in self.points.values():
                for fault in SHARED_FAULTS & point.votes.keys():
                    alarm = self._registry.alarms.get((self.id, fault))
                    if not (alarm and alarm.active):
                        point.reset_vote(fault)
        self.role = role
        return self._update_alarms(is_released=is_released)

    def apply_result(self, result: DetectionResult) -> list[Event]:
        """Vote on a job's findings, and return the events of the alarms' transitions."""
        job = result.job
        if job.generation != self._generation:
            return []
        point, self._time_s = self.points[job.point_id], job.input.window.time_s
        if result.is_evaluated:  # the job is newer evidence than the last freshness check
            point.conditions = job.input.conditions
        if job.input.state is not None and job.evidence is Evidence.NEW:
            self.buffers.commit_state(point.id, job.input.state)
        primary_fault = self.asset_type.primary_fault
        point.add_findings(result.findings, self._time_s, primary_fault, job.evidence)
        self.buffers.has_unsaved_changes = True
        return self._update_alarms()

    def check_freshness(self, monotonic_s: float, disconnected_sources: Sequence[str]) -> None:
        outage = self._get_outage(disconnected_sources) if disconnected_sources else None
        operating_condition = self.buffers.get_operating_condition()
        has_changed, can_submit = False, len(self._jobs) < MAX_JOBS_FOR_POLL
        for point in self.points.values():
            sensor = point.latest_findings.get(SENSOR)
            has_sensor_fault = sensor is not None and sensor.verdict is Verdict.FAULT
            data_loss = outage or self.buffers.get_data_loss(
                point.id, monotonic_s, has_sensor_fault=has_sensor_fault
            )
            point.is_receiving = data_loss is None
            conditions = tuple(filter(None, (data_loss, operating_condition)))
            can_submit &= not conditions
            if conditions != point.conditions:
                point.conditions, has_changed = conditions, True
        if has_changed:
            self._update_alarms()
        self.buffers.poll(monotonic_s, can_submit=can_submit)

    def list_timed_out_gateways(self) -> list[str]:
        """The timed-out gateways whose data the asset lacks. Other timeouts are not outages."""
        if all(point.is_receiving for point in self.points.values()):
            return []
        inputs = self.buffers.inputs.values()
        gateways = (item.gateway for item in inputs if item.is_signal and item.is_required)
        return [
            gateway.name
            for gateway in gateways
            if gateway and gateway.is_timed_out
            if self._health.sources_connected.get(gateway.source, True)
        ]

    def get_voted_finding(self, fault: str) -> Finding:
        """The voted finding of the point that represents the asset."""
        return self._get_point_finding(self._select_point(fault), fault)

    def _create_vote(self, fault: str, point_id: str) -> Vote:
        """A stored active alarm resumes at its own point, or at all if that point is gone."""
        alarm = self._registry.alarms.get((self.id, fault))
        is_faulty = bool(
            alarm
            and alarm.active
            and (alarm.point == point_id or alarm.point not in self.buffers.window_types)
        )
        return Vote(self.asset_type.faults[fault].vote_rule, is_faulty=is_faulty)

    def _get_outage(self, disconnected_sources: Sequence[str]) -> Reason | None:
        """Until a tag has reported, its source is unknown, so it needs any one source."""
        inputs = self.buffers.inputs.values()
        used = {item.gateway.source for item in inputs if item.gateway and item.is_required}
        is_total_outage = len(disconnected_sources) == len(self._health.sources_connected)
        for source in disconnected_sources:
            if is_total_outage or source in used:
                return Reason(ReasonCode.SOURCE_DOWN, f"no data: the {source} is not connected")
        return None

    def _select_point(self, fault: str) -> MeasurementPoint:
        points = [point for point in self.points.values() if fault in point.votes]
        if len(points) == 1:
            return points[0]
        return max(points, key=lambda point: point.rank_for_fault(fault))

    def _get_point_finding(self, point: MeasurementPoint, fault: str) -> Finding:
        finding = point.get_voted_finding(fault)
        if self.role is not NO_ROLE:
            finding = apply_role(finding, self.role)
        if len(self.points) > 1 and finding.reason:
            return replace(finding, reason=f"{point.id}: {finding.reason}")
        return finding

    def _update_alarms(self, *, is_released: bool = False) -> list[Event]:
        self.revision += 1
        events = []
        for spec in self._alarm_faults:
            alarm = self._registry.alarms[self.id, spec.id]
            points = [self._select_point(spec.id)]
            # An unknown point makes its asset unknown, but must not stop another from clearing.
            if alarm.active and not points[0].votes[spec.id].is_faulty:
                origin = self.points.get(alarm.point)
                if origin and origin is not points[0] and spec.id in origin.votes:
                    points.insert(0, origin)
            for point in points:
                finding = self._get_point_finding(point, spec.id)
                if self.request_role and spec.id in SHARED_FAULTS:
                    finding = exclude_from_alarm(finding)
                    if finding.verdict is Verdict.FAULT and not (alarm.active or is_released):
                        self.request_role(self.id)
                        finding = Finding.create_unknown(spec.id, AWAITING_ROLE)
                event = self._registry.apply_finding(self.id, spec, finding, point.id, self._time_s)
                events += [event] if event else []
        return events
