"""The live buffers of one machine, for each of its measurement points."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from edge_agent.assets.buffers import AssetBuffers, BufferContext, Evidence, PointVotes
from edge_agent.assets.detector import PointState
from edge_agent.assets.inputs import TagInput, WaveformInput
from edge_agent.assets.machine.baseline import Baseline
from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.detectors.preconditions import STOPPED, STOPPED_RPM
from edge_agent.assets.machine.trends.point import ScalarInput
from edge_agent.assets.machine.trends.tracker import BAD_READING, TrendTracker, infer_running
from edge_agent.assets.machine.trends.window import TrendWindow, get_window_type
from edge_agent.assets.machine.waveform_point import WaveformPoint
from edge_agent.assets.machine.window import WaveformState, WaveformWindow
from edge_agent.core.modes import is_stopped
from edge_agent.core.reasons import WAITING_FOR_DATA, Reason, ReasonCode
from edge_agent.core.sentinels import is_sentinel_code
from edge_agent.core.signals import Capture
from edge_agent.store.serialization import pack, unpack

if TYPE_CHECKING:
    from edge_agent.assets.machine.config import MachineConfig

MIN_SENTINEL_RPM = 8000.0  # 999 is a common speed, but -999 and 9999 are codes


class MachineBuffers(AssetBuffers):
    checkpoint_weight_s = 600.0  # a baseline can take days to relearn

    def __init__(self, config: "MachineConfig", context: BufferContext) -> None:
        self.points = {
            point.id: WaveformPoint(config, point, context.stale_after_s)
            for point in config.measuring_points
        }
        inputs = {role: TagInput(role, tag) for role, tag in config.tags.items()}
        for point_id, point in self.points.items():
            on_capture = partial(self._add_capture, point)
            inputs[point_id] = WaveformInput(point_id, point.config.waveform, on_capture)
        self._trackers = {
            quantity: TrendTracker(quantity, getattr(config, f"{quantity}_unit"))
            for quantity in config.scalar_tags
        }
        self._scalars = {
            quantity: ScalarInput(
                tag, self._trackers[quantity], context.stale_after_s, self._add_reading
            )
            for quantity, tag in config.scalar_tags.items()
        }
        self.inputs = inputs | self._scalars
        self.window_types = {
            **dict.fromkeys(self.points, WaveformWindow),
            **{quantity: get_window_type([quantity]) for quantity in self._scalars},
        }
        self._config = config
        self._listener = context.listener
        self._health = context.health
        self._saved_settings: dict[str, float | str] = {}

    def get_data_loss(
        self, point_id: str, monotonic_s: float, *, has_sensor_fault: bool
    ) -> Reason | None:
        signal = self.inputs[point_id]
        if self.get_operating_condition():  # a stopped machine need not send captures
            has_reported = signal.gateway or self.inputs["running"].gateway
            return None if has_reported else WAITING_FOR_DATA
        if signal.gateway is None:
            return WAITING_FOR_DATA
        if signal.dead_gateway:
            text = f"no data: gateway {signal.dead_gateway} is down"
            return Reason(ReasonCode.GATEWAY_DOWN, text)
        if signal.bad_since_s is not None and point_id in self._scalars:
            return BAD_READING
        if signal.bad_since_s is not None:
            return Reason(ReasonCode.BAD_QUALITY, "the waveform tag is bad or holds no waveform")
        if self.is_input_timed_out(point_id, monotonic_s):
            return Reason(ReasonCode.NO_DATA, "no data")
        return None

    def is_input_timed_out(self, role: str, monotonic_s: float) -> bool:
        if not self.inputs[role].is_signal or self.get_operating_condition():
            return False
        if role in self._scalars:
            return self._scalars[role].is_timed_out(monotonic_s)
        return self.points[role].timeout.has_expired(self.inputs[role].last_received_s, monotonic_s)

    def get_operating_condition(self) -> Reason | None:
        running = self.inputs["running"].current_value if self._config.running else None
        return STOPPED if running is not None and is_stopped(running) else None

    def peek_window(self, point_id: str) -> WaveformWindow | TrendWindow | None:
        if scalar := self._scalars.get(point_id):
            time_s = scalar.tracker.readings.last_time_s
            return None if time_s is None else self._create_trend_window(scalar, time_s)
        return self.points[point_id].latest_window

    def copy_state(self, point_id: str) -> WaveformState | None:
        return self.points[point_id].state.copy() if point_id in self.points else None

    def commit_state(self, point_id: str, state: PointState) -> None:
        assert isinstance(state, WaveformState)
        point = self.points[point_id]
        if state.generation == point.state.generation:
            point.state = state
            self.has_unsaved_changes = True

    def reset_state(self) -> None:
        for point in self.points.values():
            point.state = WaveformState(generation=point.state.generation + 1)
        for tracker in self._trackers.values():
            tracker.reset_baseline()
        self.has_unsaved_changes = True

    def poll(self, monotonic_s: float, *, can_submit: bool) -> None:
        self.has_unsaved_changes |= self.get_settings() != self._saved_settings
        for scalar in self._scalars.values():
            scalar.repeat_held_rise(monotonic_s)

    def save_checkpoint(self, votes: PointVotes | None = None) -> bytes:
        self._saved_settings = self.get_settings()
        fields: dict[str, Any] = {"settings": self._saved_settings, "points": {}}
        for point_id, point in self.points.items():
            fields[point.checkpoint_key] = point.state.baseline.to_json()
            fields["points"][point.checkpoint_key] = point.save_history((votes or {}).get(point_id))
        fields["scalars"] = {
            scalar.checkpoint_key: scalar.save_history((votes or {}).get(quantity))
            for quantity, scalar in self._scalars.items()
        }
        return pack(fields, {})

    def restore_checkpoint(self, checkpoint: bytes) -> PointVotes:
        fields, _ = unpack(checkpoint)
        votes = {}
        for point_id, point in self.points.items():
            if baseline := fields.get(point.checkpoint_key):
                point.state = WaveformState(Baseline.from_json(baseline))
            if history := fields.get("points", {}).get(point.checkpoint_key):
                votes[point_id] = point.restore_history(history)
        for quantity, scalar in self._scalars.items():
            if history := fields.get("scalars", {}).get(scalar.checkpoint_key):
                votes[quantity] = scalar.restore_history(history)
        self.restore_settings(fields.get("settings", {}))
        self._saved_settings = self.get_settings()
        return votes

    def _add_capture(self, point: WaveformPoint, capture: Capture) -> bool:
        channel, samples = point.config.channel, capture.samples
        channel_error = None
        if channel is not None and channel >= samples.shape[1]:
            text = f"channel {channel} is configured, but captures have only {samples.shape[1]}"
            channel_error = Reason(ReasonCode.MISCONFIGURED, text)
        elif channel is not None:
            samples = np.ascontiguousarray(samples[:, channel : channel + 1])
        rpm = capture.rpm if _is_speed(capture.rpm) else self._get_rpm()
        capture = replace(capture, samples=samples, rpm=rpm, unit=point.config.unit or capture.unit)
        if (evidence := point.classify_capture(capture)) is None:
            self._health.count_drop("repeated", f"{capture.tag}: duplicate capture")
            return False
        conditions = (channel_error, self.get_operating_condition())
        pieces = split_capture(capture)
        for piece in pieces:
            window = point.create_window(piece)
            is_partial = evidence is Evidence.NEW and piece is not pieces[-1]
            piece_evidence = Evidence.PARTIAL if is_partial else evidence
            self._listener.submit_window(
                point.config.id, window, *conditions, evidence=piece_evidence
            )
        # A copy, since a view would keep the whole capture in memory.
        last_piece = replace(pieces[-1], samples=pieces[-1].samples.copy())
        point.latest_window = point.create_window(last_piece)
        return True

    def _add_reading(self, scalar: ScalarInput, time_s: float, value: float | None) -> None:
        self.has_unsaved_changes = True
        if scalar.tracker.add_reading(time_s, value, self._get_running_state(scalar.role)):
            window = self._create_trend_window(scalar, time_s)
            self._listener.submit_window(scalar.role, window, self.get_operating_condition())

    def _get_running_state(self, quantity: str) -> bool | None:
        """From the running or speed tag, or else from the machine's other scalar measurements."""
        if self._config.running and self.inputs["running"].current_value is not None:
            return self.get_operating_condition() is None
        if (rpm := self._get_rpm()) is not None and rpm < STOPPED_RPM:
            return False
        monotonic_s = self._health.monotonic_s
        trackers = {
            role: tracker
            for role, tracker in self._trackers.items()
            if tracker.condition is None or not self.is_input_timed_out(role, monotonic_s)
        }
        return infer_running(trackers, quantity)

    def _create_trend_window(self, scalar: ScalarInput, time_s: float) -> TrendWindow:
        trends, config = {scalar.role: scalar.tracker.build_trend()}, self._config
        return get_window_type(trends)(
            time_s, trends, config.zone_limits, config.temperature_limit_c
        )

    def _get_rpm(self) -> float | None:
        speed = self.inputs["speed"].current_value if self._config.speed else None
        return abs(speed) if isinstance(speed, float) and _is_speed(speed) else self._config.rpm


def _is_speed(rpm: float | None) -> bool:
    """False if `rpm` is missing or a sentinel code. A reversing drive's speed is negative."""
    if rpm is None or rpm == -1:
        return False
    return 0 <= rpm < MIN_SENTINEL_RPM or not is_sentinel_code(float(rpm))
