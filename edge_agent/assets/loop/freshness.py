"""Decides whether a loop's OP and PV are current, by arrival time and by their own timestamps."""

import numpy as np

from edge_agent.assets.inputs import NEVER
from edge_agent.assets.loop.grid import HOP, LoopGrid
from edge_agent.assets.loop.grid_windows import MAX_HELD_PERIODS, GridWindow
from edge_agent.assets.loop.inputs import SignalInput
from edge_agent.core.reasons import WAITING_FOR_DATA, Reason, ReasonCode
from edge_agent.core.signals import LoopTrace

MIN_TIMEOUT_S = 30.0
TIMEOUT_PERIODS = 10
# A loop that reports by exception may be steady, but not to the last digit for an hour.
UNCHANGED_TIMEOUT_S = 3600.0
# Samples that arrive for this long without completing a window repeat old timestamps.
WINDOW_TIMEOUT_PERIODS = 4 * HOP
MAX_SILENCE_RATIO = 2  # of PV's current silence to its longest earlier one

STALE = Reason(ReasonCode.STALE_DATA, "no data: messages arrive, but timestamps do not advance")


class LoopFreshness:
    """Times are monotonic, except `_progress_time_s`."""

    def __init__(
        self, op: SignalInput, pv: SignalInput, grid: LoopGrid, stale_after_s: float | None
    ) -> None:
        self._op, self._pv, self._grid = op, pv, grid
        self._stale_after_s = stale_after_s
        self._progress_time_s = NEVER  # the last timestamp that was an advance
        self._progress_received_s = NEVER
        self._checked_received_s = NEVER
        self._receiving_s = 0.0  # for how long samples have arrived since the last window
        self.update_timeouts()

    def update_timeouts(self) -> None:
        period_s = self._grid.period_s
        self.timeout_s = self._stale_after_s or max(MIN_TIMEOUT_S, TIMEOUT_PERIODS * period_s)
        self._unchanged_timeout_s = max(UNCHANGED_TIMEOUT_S, self.timeout_s, HOP * period_s)

    def get_timeout_s(self, signal: SignalInput) -> float:
        by_exception = signal.gateway and signal.gateway.by_exception
        return self._unchanged_timeout_s if by_exception else self.timeout_s

    def get_timeout_reason(self, monotonic_s: float) -> Reason | None:
        for signal in (self._pv, self._op):
            gateway = signal.gateway
            if gateway is None:
                if self._pv.gateway is self._op.gateway:
                    return WAITING_FOR_DATA
                return Reason(ReasonCode.WAITING_FOR_DATA, f"no {signal.role}")
            # `is_timed_out` is cleared one tick after the gateway's next message.
            is_timed_out = gateway.is_timed_out and gateway.last_received_s < monotonic_s
            if signal.dead_gateway or (is_timed_out and gateway.by_exception):
                name = signal.dead_gateway or gateway.name
                return Reason(ReasonCode.GATEWAY_DOWN, f"no data: gateway {name} is down")
            if signal.gap_start_s is not None:
                text = f"no data for {signal.role} since messages were missed"
                return Reason(ReasonCode.MESSAGES_MISSED, text)
            if gateway.by_exception:
                last_received_s = max(self._pv.last_received_s, self._op.last_received_s)
                if monotonic_s - last_received_s > self._unchanged_timeout_s:
                    return Reason(ReasonCode.NO_DATA, "no data")
            elif monotonic_s - signal.last_received_s > self.timeout_s:
                return Reason(ReasonCode.NO_DATA, f"no data for {signal.role}")
        return None

    def check_progress(self, monotonic_s: float) -> Reason | None:
        """Call it periodically. A message that repeats an old timestamp is not new data."""
        signal, period_s = self._pv, self._grid.period_s
        if signal.gateway and signal.gateway.by_exception and self._op.newest_s > signal.newest_s:
            signal = self._op
        time_s, received_s = signal.newest_s, signal.last_received_s
        if abs(time_s - self._progress_time_s) >= period_s / 2 and self._grid.has_cell(time_s):
            self._progress_time_s, self._progress_received_s = time_s, received_s
        if received_s > self._checked_received_s:
            elapsed_s = received_s - self._checked_received_s
            self._receiving_s += min(elapsed_s, TIMEOUT_PERIODS * period_s)
            self._checked_received_s = received_s
        is_stale = (
            monotonic_s - self._progress_received_s > self.get_timeout_s(self._pv)
            or self._receiving_s > WINDOW_TIMEOUT_PERIODS * period_s
        )
        return STALE if is_stale else None

    def reset_window_timeout(self) -> None:
        self._receiving_s = 0.0

    def check_window(self, window: GridWindow) -> Reason | None:
        """Timeouts in data time, which runs ahead of the clock in a backlog or a replay."""
        for signal, other in ((self._pv, self._op), (self._op, self._pv)):
            if lag_s := signal.lag_s:
                text = f"the timestamps of {signal.role} lag those of {other.role} by {lag_s:.3g} s"
                return Reason(ReasonCode.CLOCK_SKEW, text)
        for signal, reported in (
            (self._pv, window.recent.pv_reported),
            (self._op, window.op_reported),
        ):
            if reported is None or reported[-HOP:].any():
                continue
            if signal.gateway and signal.gateway.by_exception:
                is_lost = signal is self._pv and _is_held_pv_lost(window.recent)
            else:  # some gateways resend a constant OP with the timestamp of its last change
                is_lost = signal is self._pv or not signal.is_confirmed
            if is_lost:
                return Reason(ReasonCode.NO_DATA, f"no data for {signal.role}")
        return None


def _is_held_pv_lost(trace: LoopTrace) -> bool:
    """Whether OP has moved while PV was silent for longer than a sticky valve explains."""
    assert trace.pv_reported is not None
    reports = np.flatnonzero(trace.pv_reported)
    start = int(reports.max(initial=0))
    max_silence = min(MAX_SILENCE_RATIO * np.diff(reports).max(initial=0), MAX_HELD_PERIODS)
    return bool(len(trace.pv) - start > max_silence and (trace.op[start:] != trace.op[-1]).any())
