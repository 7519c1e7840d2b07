"""The live buffers of one control loop."""

import logging
import math
from typing import TYPE_CHECKING

from edge_agent.assets.buffers import AssetBuffers, BufferContext, Evidence, PointVotes
from edge_agent.assets.inputs import NEVER, Gateway, TagInput
from edge_agent.assets.loop.freshness import LoopFreshness
from edge_agent.assets.loop.grid import FIRST_WINDOW, LoopGrid
from edge_agent.assets.loop.grid_windows import GridWindow
from edge_agent.assets.loop.inputs import PositionInput, SettingInput, SignalInput
from edge_agent.assets.loop.sample_rate import select_live_period
from edge_agent.assets.loop.traces import slice_trace
from edge_agent.core.modes import is_manual, is_stopped
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.core.signals import LoopTrace, LoopWindow
from edge_agent.store.serialization import pack, unpack

if TYPE_CHECKING:
    from edge_agent.assets.loop.config import LoopConfig

log = logging.getLogger(__name__)

POINT_ID = ""  # a loop has a single measurement point
RATE_PROBE_INTERVAL_WINDOWS = 10
MAX_MODE_LENGTH = 20

OVERLOADED = Reason(ReasonCode.OVERLOAD, "samples were dropped under overload")


class LoopBuffers(AssetBuffers):
    window_types = {POINT_ID: LoopWindow}  # noqa: RUF012 (read-only)

    def __init__(self, config: "LoopConfig", context: BufferContext) -> None:
        self.grid = grid = LoopGrid(config.period, list(config.tags))
        on_window_due, on_probe_complete = self._on_window_due, self._adapt_period
        self._op = SignalInput(config, "op", grid, on_window_due, on_probe_complete)
        self._pv = SignalInput(config, "pv", grid, on_window_due, on_probe_complete)
        self._op.peer, self._pv.peer = self._pv, self._op
        inputs: list[TagInput] = [self._op, self._pv]
        inputs += [
            (PositionInput if role == "position" else SettingInput)(
                config, role, grid, on_window_due
            )
            for role in grid.roles[len(inputs) :]
        ]
        self.inputs = {tag_input.role: tag_input for tag_input in inputs}
        self.checkpoint_weight_s = config.period
        self._config = config
        self._listener = context.listener
        self._health = context.health
        self._freshness = LoopFreshness(self._op, self._pv, grid, context.stale_after_s)
        # The conditions at the time when the next window became due, while it is deferred.
        self._due_conditions: tuple[Reason | None, ...] | None = None
        self._is_overloaded = False
        self._restored_end_s: float | None = None  # until a window is evaluated after a restart
        self._saved_received_s = NEVER
        self._window_count = 0
        self._start_hop(measures_rate=True)

    def get_data_loss(
        self, point_id: str, monotonic_s: float, *, has_sensor_fault: bool
    ) -> Reason | None:
        staleness = self._freshness.check_progress(monotonic_s)
        if reason := self._freshness.get_timeout_reason(monotonic_s):
            return reason
        # Bad quality on PV must not hide the transmitter fault that explains it.
        for signal in (self._op,) if has_sensor_fault else (self._pv, self._op):
            bad_since_s = signal.bad_since_s
            if bad_since_s is not None and monotonic_s - bad_since_s > self._freshness.timeout_s:
                return Reason(ReasonCode.BAD_QUALITY, f"bad quality on {signal.role}")
        return staleness

    def get_operating_condition(self) -> Reason | None:
        if (running := self.inputs.get("running")) and is_stopped(running.value or "0"):
            stopped = Reason(ReasonCode.STOPPED, "the equipment is stopped")
            return None if running.value is None else stopped
        mode = self.inputs.get("mode")
        if mode and mode.value is not None and is_manual(mode.value, self._config.auto_modes):
            value = str(mode.value)[:MAX_MODE_LENGTH]
            return Reason(ReasonCode.MANUAL_MODE, f"manual mode (the mode tag reads {value})")
        return None

    def peek_window(self, point_id: str = POINT_ID) -> GridWindow | None:
        return self.grid.peek_window(by_exception=self._update_hold_rules())

    def read_trace(self, start_s: float, end_s: float) -> LoopTrace | None:
        if (window := self.peek_window()) is None:
            return None
        trace, length = window.recent, len(window.recent.op)
        start = max(0, length - 1 + math.ceil((start_s - trace.end_s) / trace.period_s))
        stop = min(length, length + math.floor((end_s - trace.end_s) / trace.period_s))
        return slice_trace(trace, start, stop) if start < stop else None

    def poll(self, monotonic_s: float, *, can_submit: bool) -> None:
        self.has_unsaved_changes |= self._get_last_received_s() != self._saved_received_s
        if self._restored_end_s is not None and can_submit:
            # On a slow loop the next window may be hours away.
            window = self.peek_window()
            if window is None or window.time_s > self._restored_end_s:
                self._restored_end_s = None
                if window and len(window.recent.pv) >= FIRST_WINDOW:
                    self._submit_window(window, (), Evidence.RESTORED)
        if self.grid.discarded_count:
            detail = f"{self._config.id}: timestamps far from those of the loop's other samples"
            self._health.count_drop("timestamp", detail, self.grid.discarded_count)
            self.grid.discarded_count = 0

    def mark_overload(self) -> None:
        self._is_overloaded = True

    def save_checkpoint(self, votes: PointVotes | None = None) -> bytes:
        self._saved_received_s = self._get_last_received_s()
        signals = (item for item in self.inputs.values() if item.is_signal)
        fields = {
            "period_s": self._config.period,
            "tags": self._config.tags,
            "grid_period_s": self.grid.period_s,
            "held_roles": [item.role for item in signals if _is_by_exception(item)],
            "settings": self.get_settings(),
            "votes": votes or {},
        }
        return pack(fields, self.grid.save())

    def restore_checkpoint(self, checkpoint: bytes) -> PointVotes:
        fields, arrays = unpack(checkpoint)
        config, votes = self._config, {}
        # Samples of other tags or periods are unusable.
        if (fields.get("period_s"), fields.get("tags")) == (config.period, config.tags):
            self.grid.restore(arrays, fields.get("grid_period_s"))
            self._restored_end_s = self.grid.find_end_time()
            self._freshness.update_timeouts()
            self._start_hop(measures_rate=True)
            for role in fields.get("held_roles", ()):  # changes during the restart were missed
                if isinstance(signal := self.inputs[role], SignalInput):
                    signal.start_gap()
            votes = fields.get("votes", {})
        self.restore_settings(fields.get("settings", {}))
        return votes

    def is_input_timed_out(self, role: str, monotonic_s: float) -> bool:
        signal = self.inputs[role]
        if not (isinstance(signal, SignalInput) and signal.gateway):
            return False
        return monotonic_s - signal.last_received_s > self._freshness.get_timeout_s(signal)

    def _get_last_received_s(self) -> float:
        return max([item.last_received_s for item in self.inputs.values()])

    def _update_hold_rules(self) -> bool:
        """Return whether PV is reported by exception."""
        if position := self.inputs.get("position"):
            self.grid.is_position_held = _is_by_exception(position)
        return _is_by_exception(self._pv)

    def _on_window_due(self, gateway: Gateway) -> None:
        if self._due_conditions is None:
            self._due_conditions = (
                self._freshness.get_timeout_reason(gateway.last_received_s),
                self.get_operating_condition(),
            )
            if self.grid.can_defer_window and self._listener.defer_window(self._extract_windows):
                return
        elif self.grid.can_defer_window:
            return
        self._extract_windows()

    def _extract_windows(self) -> None:
        conditions, self._due_conditions = self._due_conditions, None
        if conditions is None:  # the deferred window could not wait
            return
        windows = self.grid.extract_windows(by_exception=self._update_hold_rules())
        for window in windows:
            self._submit_window(window, conditions, Evidence.NEW)
        if not windows:  # the grid has restarted
            self._listener.discard_findings(POINT_ID)
        self._restored_end_s = None
        self._window_count += 1
        is_probe_due = self._window_count % RATE_PROBE_INTERVAL_WINDOWS == 0
        # Replacing a probe in progress would prevent a slow signal's from completing.
        is_probing = any(item.probe and not item.probe.is_complete for item in (self._op, self._pv))
        is_sparse = not windows or windows[-1].recent.pv_reported is not None
        self._start_hop(measures_rate=(is_probe_due or is_sparse) and not is_probing)

    def _submit_window(
        self, window: GridWindow, conditions: tuple[Reason | None, ...], evidence: Evidence
    ) -> None:
        """A window that lacks a tag must not vote: held values would clear or raise an alarm."""
        self._listener.submit_window(
            POINT_ID,
            LoopWindow(window.recent, window.slow),
            OVERLOADED if self._is_overloaded else None,
            *conditions,
            self._freshness.check_window(window),
            evidence=evidence,
        )
        self._is_overloaded = False

    def _start_hop(self, *, measures_rate: bool) -> None:
        self._freshness.reset_window_timeout()
        self._op.start_hop(measures_rate=measures_rate)
        self._pv.start_hop(measures_rate=measures_rate)

    def _adapt_period(self) -> None:
        """Restart the grid at the measured interval, if its period does not suit the data."""
        op, pv = self._op.probe, self._pv.probe
        if not (op and pv and op.is_complete and pv.is_complete):
            return
        self._op.probe = self._pv.probe = None
        config, by_exception = self._config, _is_by_exception(self._pv)
        period_s = select_live_period(
            op, pv, self.grid.period_s, config.period, by_exception=by_exception
        )
        if period_s != self.grid.period_s:
            message = "%s has period %g s, but is evaluated at %g s to match its timestamps"
            log.warning(message, config.id, config.period, period_s)
            self.grid.set_period(period_s)
            self._due_conditions = self._restored_end_s = None
            self._freshness.update_timeouts()
            self._listener.discard_findings(POINT_ID)
            self._start_hop(measures_rate=True)


def _is_by_exception(tag_input: TagInput) -> bool:
    return bool(tag_input.gateway and tag_input.gateway.by_exception)
