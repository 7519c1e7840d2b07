"""A loop's tag inputs, each of which writes one row of the loop's grid."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from edge_agent.assets.inputs import MAX_MAGNITUDE, NEVER, Gateway, TagInput
from edge_agent.assets.loop.grid import BAD_QUALITY, HISTORY, LoopGrid
from edge_agent.assets.loop.sample_rate import RateProbe
from edge_agent.core.modes import is_manual, is_stopped
from edge_agent.core.sentinels import is_sentinel_code
from edge_agent.core.signals import Quality

if TYPE_CHECKING:
    from edge_agent.assets.loop.config import LoopConfig

# After this many consecutive older timestamps, the newest timestamp is taken to be the wrong one.
MAX_LATE_SAMPLES = 10
# A signal's clock is skewed if all its new timestamps in a hop lag the other signal's by more.
MAX_LAG_PERIODS, MIN_LAG_LIMIT_S = 3, 2.0
MIN_LAGGING_SAMPLES = 3

WindowCallback = Callable[[Gateway], None]


class LoopInput(TagInput):
    __slots__ = (
        "_grid",
        "_has_fast_path",
        "_late_count",
        "_on_window_due",
        "_row",
        "_to_number",
        "newest_s",
    )

    def __init__(
        self, config: "LoopConfig", role: str, grid: LoopGrid, on_window_due: WindowCallback
    ) -> None:
        super().__init__(role, config.tags[role])
        self._on_window_due = on_window_due
        self._grid = grid
        self._row = grid.roles.index(role)
        self.newest_s = NEVER
        self._late_count = 0
        self._to_number: Callable[[float | str], bool] | None = None
        if role == "mode":
            self._to_number = partial(is_manual, auto_modes=config.auto_modes)
        elif role == "running":
            self._to_number = lambda value: not is_stopped(value)
        self._has_fast_path = self._to_number is None

    def add_sample(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway
    ) -> None:
        # The fast path, taken by nearly every sample: a good number that arrives in order.
        if (
            not quality
            and time_s > self.newest_s
            and self._has_fast_path
            and value.__class__ is float
            and -MAX_MAGNITUDE < value < MAX_MAGNITUDE
        ):
            self.value, self.newest_s, self._late_count = value, time_s, 0
            self.gateway, self.last_received_s = gateway, gateway.last_received_s
            self.bad_since_s, self.dead_gateway = None, ""
            if self._grid.add(self._row, time_s, value):
                self._on_window_due(gateway)
            return
        if self._to_number and quality is not Quality.BAD:
            number = BAD_QUALITY if is_sentinel_code(value) else float(self._to_number(value))
        elif quality is not Quality.BAD and isinstance(value, float) and abs(value) < MAX_MAGNITUDE:
            number = value
        else:
            number = BAD_QUALITY
        if quality is Quality.HISTORICAL:
            self._grid.backfill(self._row, time_s, number)
        elif number != BAD_QUALITY:
            self._add_sample_slow_path(time_s, value, quality, gateway, number)
        elif quality is not Quality.UNDATED:
            self._add_sample_slow_path(time_s, value, Quality.BAD, gateway, number)

    def _add_sample_slow_path(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway, number: float
    ) -> None:
        raise NotImplementedError

    def _track_lateness(self, is_late: bool) -> bool:
        """Count consecutive late samples, and return whether to treat this one as late."""
        self._late_count = self._late_count + 1 if is_late else 0
        return 0 < self._late_count < MAX_LATE_SAMPLES


class SignalInput(LoopInput):
    """OP or PV. Only the slow path observes timing, so each check disables the fast path."""

    __slots__ = (
        "_lagging_count",
        "_on_probe_complete",
        "gap_start_s",
        "is_confirmed",
        "lag_s",
        "peer",
        "probe",
    )
    is_signal = True

    def __init__(
        self,
        config: "LoopConfig",
        role: str,
        grid: LoopGrid,
        on_window_due: WindowCallback,
        on_probe_complete: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(config, role, grid, on_window_due)
        self.gap_start_s: float | None = None  # set from a gap until the tag reports again
        self.peer = self  # the signal whose timestamps this one's must match
        self.lag_s = 0.0  # behind `peer`, if the clocks are skewed
        self.is_confirmed = False  # whether its last sample was resent unchanged in this hop
        self.probe: RateProbe | None = None
        self._on_probe_complete = on_probe_complete
        self._lagging_count: int | None = None  # None once the clocks have agreed in this hop

    def mark_gap(self) -> None:
        if self.gateway and self.gateway.by_exception:
            self.start_gap()

    def start_gap(self) -> None:
        if self.gap_start_s is None:
            self.gap_start_s, self._has_fast_path = self._grid.mark_gap(self._row), False

    def start_hop(self, *, measures_rate: bool) -> None:
        """Repeat the timing checks for the next window."""
        self._lagging_count, self.is_confirmed, self._has_fast_path = 0, False, False
        if measures_rate:
            self.probe = RateProbe(self._grid.period_s)

    def _add_sample_slow_path(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway, number: float
    ) -> None:
        if quality is Quality.UNDATED:
            if self.value is None:
                TagInput.add_sample(self, time_s, value, quality, gateway)
                self._grid.set_initial_value(self._row, number)
                if self.gap_start_s is not None:  # as after a restart
                    self._grid.update_setting(self._row, math.nan, number)
                    self.gap_start_s = None
            return
        if has_gap := self.gap_start_s is not None:
            if time_s < self.gap_start_s:  # the last change precedes the gap, so none was missed
                self._grid.backfill(self._row, self.gap_start_s, number)
            self.gap_start_s = None
        if time_s > self.newest_s:
            self._check_timing(time_s, number)
        elif time_s == self.newest_s:
            self.is_confirmed = value == self.value
        is_late = not has_gap and 0 < self.newest_s - time_s < HISTORY * self._grid.period_s
        if not self._track_lateness(is_late):
            self.newest_s = time_s
            TagInput.add_sample(self, time_s, value, quality, gateway)
        is_probing = self.probe is not None and not self.probe.is_complete
        self._has_fast_path = self._lagging_count is None and not is_probing
        if self._grid.add(self._row, time_s, number):
            self._on_window_due(gateway)

    def _check_timing(self, time_s: float, number: float) -> None:
        if self._lagging_count is not None and self.peer.newest_s != NEVER:
            lag_s = self.peer.newest_s - time_s
            self._lagging_count += 1
            if lag_s <= max(MAX_LAG_PERIODS * self._grid.period_s, MIN_LAG_LIMIT_S):
                self.lag_s, self._lagging_count = 0.0, None
            elif self._lagging_count >= MIN_LAGGING_SAMPLES:
                self.lag_s = lag_s
        if self.probe and not self.probe.is_complete:
            self.probe.add_sample(time_s, number)
            if self.probe.is_complete:
                self._on_probe_complete()


class PositionInput(SignalInput):
    """The measured valve position. Without it, the loop is evaluated from OP and PV."""

    __slots__ = ()
    is_required = False


class SettingInput(LoopInput):
    """A set point, mode or running tag. It may not report again, so no change may be dropped."""

    __slots__ = ()

    def restore_value(self, value: float | str) -> None:
        super().restore_value(value)
        number = self._to_number(value) if self._to_number else value
        self._grid.set_initial_value(self._row, float(number))

    def _add_sample_slow_path(
        self, time_s: float, value: float | str, quality: Quality, gateway: Gateway, number: float
    ) -> None:
        # A newest timestamp beyond the grid is wrong or from another clock, and is ignored here.
        if self._track_lateness(time_s < self.newest_s < self._grid.limit_s):
            if quality is not Quality.UNDATED:
                self._grid.backfill(self._row, time_s, number)
            return
        has_changed = value != self.current_value
        TagInput.add_sample(self, time_s, value, quality, gateway)
        if quality is Quality.UNDATED:  # retained: it may have changed while the agent was stopped
            self._grid.update_setting(self._row, math.nan, number)
            return
        self.newest_s = time_s
        if has_changed:
            self._grid.update_setting(self._row, time_s, number)
        if self._grid.add(self._row, time_s, number):
            self._on_window_due(gateway)
