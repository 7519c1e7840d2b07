"""The state of every monitored asset, and the steps that advance it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from edge_agent.assets.buffers import Evidence
from edge_agent.assets.detector import PointState
from edge_agent.assets.recording import Recording
from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Alarm, Transition
from edge_agent.core.health import AgentHealth
from edge_agent.engine.alarm_registry import AlarmRegistry
from edge_agent.engine.commands import execute_command
from edge_agent.engine.gateways import GatewayRegistry
from edge_agent.engine.jobs import DetectionJob, DetectionResult, JobQueue
from edge_agent.engine.monitor import AssetMonitor
from edge_agent.engine.plant_analysis import PlantAnalysis
from edge_agent.engine.signal_store import BufferedSignalStore
from edge_agent.user_requests import Command, RequestError

BATCH_SIZE = 32
# A larger plant needs several ticks to check the freshness of every asset.
FRESHNESS_CHECKS_PER_TICK = 1000


class MonitoringEngine:
    """Samples added to `signals` produce jobs; `apply_results` turns their findings into alarms."""

    def __init__(
        self, config: AgentConfig, stored_alarms: Iterable[Alarm] = (), now_s: float = 0.0
    ) -> None:
        self.config = config
        self.health = AgentHealth()
        self.alarms = AlarmRegistry(stored_alarms)
        self.jobs = JobQueue()
        self.monitors = {
            asset.id: AssetMonitor(
                asset,
                self.alarms,
                self.jobs,
                self.health,
                config.stale_after,
                config.alarms,
            )
            for asset in config.assets
        }
        self.on_window: Callable[[str, float], None] = lambda asset_id, time_s: None  # after a vote
        self.plant = PlantAnalysis(self.monitors.values())
        self.other_shard_asset_ids = frozenset(
            asset.id for asset in config.unsharded.assets if asset.id not in self.monitors
        )
        slowest_period_s = max((asset.sample_period_s for asset in config.assets), default=0.0)
        self.gateways = GatewayRegistry(
            slowest_period_s, config.stale_after, self._on_gateway_change
        )
        buffers = {asset_id: monitor.buffers for asset_id, monitor in self.monitors.items()}
        self.signals = BufferedSignalStore(buffers, self.gateways, self.health)
        self._check_order = cycle(self.monitors.values())
        self._receiving_asset_ids: set[str] = set()
        self._now_s = now_s

    @property
    def is_receiving(self) -> bool:
        """Whether any asset receives its data. Unrelated traffic does not count."""
        return bool(self._receiving_asset_ids)

    def take_jobs(self) -> list[DetectionJob]:
        """The next batch. Apply its results before taking another, as jobs copy learned state."""
        states: dict[tuple[str, str], PointState | None] = {}
        jobs = []
        for _ in range(min(BATCH_SIZE, len(self.jobs))):
            job = self.jobs[0]
            key = job.asset_id, job.point_id
            if job.evidence is Evidence.NEW:
                if key not in states:  # a point's jobs share one copy, and update it in order
                    states[key] = self.monitors[job.asset_id].buffers.copy_state(job.point_id)
                state = states[key]
            elif states.get(key) is None:  # its updates are discarded
                state = self.monitors[job.asset_id].buffers.copy_state(job.point_id)
            else:
                break  # it needs a copy of the state that this batch updates
            self.jobs.popleft()
            if state is not None:
                job = replace(job, input=replace(job.input, state=state))
            jobs.append(job)
        self.jobs.submit_deferred()
        return jobs

    def apply_results(self, results: Iterable[DetectionResult]) -> list[Recording]:
        """Vote and update the alarms. Returns the evidence and routine recordings to store."""
        recordings = []
        interval_s = self.config.history.every
        for result in results:
            job, monitor = result.job, self.monitors[result.job.asset_id]
            recording = Recording(monitor.asset_type.id, monitor.id, job.point_id, job.input.window)
            recordings += [
                replace(recording, event_id=event["id"])
                for event in monitor.apply_result(result)
                if event["type"] != Transition.CLEARED
            ]
            self.on_window(monitor.id, recording.time_s)
            if not result.is_evaluated:
                continue
            self.health.window_count += 1
            self.plant.count_window(monitor.id)
            point = monitor.points[job.point_id]
            if abs(recording.time_s - (point.last_recorded_s or -interval_s)) >= interval_s:
                point.last_recorded_s = recording.time_s
                recordings.append(recording.trim_overlap(interval_s))
        return recordings

    def process_pending_jobs(
        self, run_jobs: Callable[[Sequence[DetectionJob]], Iterable[DetectionResult]]
    ) -> list[Recording]:
        """Run and apply every job on the calling thread, as a replay does."""
        recordings = []
        while self.jobs:
            recordings += self.apply_results(run_jobs(self.take_jobs()))
        return recordings + self.plant.process_due_runs()

    def advance_time(self, now_s: float, monotonic_s: float) -> None:
        """Call about once a second, with the wall-clock time and the time since start-up."""
        self._now_s, self.health.monotonic_s = now_s, monotonic_s
        for asset_id, _ in self.alarms.unshelve_expired_alarms(now_s):
            self.monitors[asset_id].revision += 1
        disconnected_sources = self.health.disconnected_sources
        self.gateways.check_timeouts(monotonic_s, disconnected_sources)
        for monitor in islice(
            self._check_order, min(FRESHNESS_CHECKS_PER_TICK, len(self.monitors))
        ):
            monitor.check_freshness(monotonic_s, disconnected_sources)
            if monitor.is_receiving:
                self._receiving_asset_ids.add(monitor.id)
            else:
                self._receiving_asset_ids.discard(monitor.id)
            for gateway_name in monitor.list_timed_out_gateways():
                self.gateways.set_alive(gateway_name, False)

    def execute_command(self, command: Command, now_s: float) -> None:
        monitor = self.monitors.get(command.asset)
        if monitor is None:
            raise RequestError(f"this agent has no asset '{command.asset}'")
        execute_command(command, monitor, self.alarms, now_s, self.config.max_shelve)
        monitor.revision += 1

    def _on_gateway_change(self, name: str, is_alive: bool) -> None:
        event_type = "gateway_up" if is_alive else "gateway_down"
        self.alarms.emit_event(event_type, self._now_s, gateway=name)
