"""Aligns one loop's tags on a time grid, and extracts the windows for detection."""

import math
from collections.abc import Iterator, Mapping, Sequence
from math import floor

import numpy as np

from edge_agent.assets.loop.cell_means import CellMeans, compute_cell_means, is_conflicting_value
from edge_agent.assets.loop.grid_windows import (
    OP,
    PV,
    GridWindow,
    build_trace,
    compute_valid_means,
    fill_cells,
    get_row_reports,
)
from edge_agent.assets.loop.sentinels import ANALOG_ROLES
from edge_agent.core.signals import Flags, Floats

FIRST_WINDOW = 200
HOP = 100
HISTORY = 2048
SLOW_FACTOR = 16
SLOW_HISTORY = 1024
# Columns after the window's end, for samples that arrive before the window is extracted.
LOOKAHEAD_COLUMNS = 128
LAST_COLUMN = HISTORY - 1
# A conflicting value before this column indicates a backward clock step, not a late sample. This
# does not apply before the first window, when the newest samples may be in those columns.
LATE_SAMPLE_MIN_COLUMN = HISTORY - 2 * HOP
# Nearly all samples fall in this column range, which needs no checks. The bounds are floats because
# a float-to-float comparison is fastest.
_FAST_PATH_START = float(max(LATE_SAMPLE_MIN_COLUMN, HISTORY - FIRST_WINDOW))
_FAST_PATH_END = float(LAST_COLUMN)
# A due window may wait for this many further columns, which is less than a hop.
MAX_DEFERRED_COLUMNS = 90
# Number of consecutive out-of-range timestamps that indicate a clock step rather than an outlier.
FORWARD_STEP_TIMESTAMPS = 3
BACKWARD_STEP_TIMESTAMPS = 12
MAX_OUT_OF_RANGE_SAMPLES = 4096
# The year 5138. Far above it, a float cannot resolve the times of adjacent cells.
MAX_TIMESTAMP_S = 1e11

# A cell holds a value, NaN if nothing was reported, or infinity for bad quality.
BAD_QUALITY = math.inf


class LoopGrid:
    """A grid with one row per role, `op` and `pv` first, and one column per period.

    A sample is written to the cell of its timestamp, so order and duplicates have no effect. The
    next window ends at column `HISTORY`; after each window the cells shift `hop` columns left.
    """

    def __init__(self, period_s: float, roles: Sequence[str], *, hop: int = HOP):
        self.period_s = period_s
        self.roles = list(roles)
        self.discarded_count = 0
        self.is_position_held = False  # whether the position is reported by exception
        self._is_analog = [role in ANALOG_ROLES for role in roles]
        self._newest_column = 0  # of the last OP or PV outside the fast path
        self._hop = hop
        self._width = HISTORY + hop + LOOKAHEAD_COLUMNS
        self._cells = np.full((len(roles), self._width), np.nan, np.float32)
        self._flat_cells = self._cells.reshape(-1).data  # faster than numpy for scalar access
        self._cell_means = CellMeans(self._cells, self._is_analog)
        # Each row's last value before `_first_column`.
        self._held_values = np.full(len(roles), np.nan, np.float32)
        self._slow_means = np.empty((len(roles), 0), np.float32)
        self._origin_s = math.nan  # start time of column 0 before any shift
        self._start_s = math.nan  # current start time of column 0
        self._shift_count = 0
        # Number of columns from the first sample to the next window's end.
        self._elapsed_columns = 0
        self._first_column = HISTORY
        # A column after the window's end that has received a sample, or 0.
        self._lookahead_column = 0
        self._out_of_range_samples: list[tuple[float, int, float]] = []
        self._out_of_range_time_count = 0
        self._out_of_range_time_s = math.nan
        # Each setting row's last out-of-range sample, as (time_s, value).
        self._out_of_range_settings: dict[int, tuple[float, float]] = {}

    @property
    def limit_s(self) -> float:
        """The end time of the last cell, or NaN until OP or PV has reported."""
        return self._start_s + self._width * self.period_s

    @property
    def can_defer_window(self) -> bool:
        """Whether the due window stays the same if it is extracted after the next sample."""
        is_within_limit = self._newest_column < HISTORY + MAX_DEFERRED_COLUMNS
        return is_within_limit and not self._out_of_range_samples

    def has_cell(self, time_s: float) -> bool:
        return self._first_column <= (time_s - self._start_s) / self.period_s < self._width

    def find_end_time(self) -> float:
        """The time of the newest cell with an OP or PV."""
        return self._start_s + (self._find_end_column() - 0.5) * self.period_s

    def set_period(self, period_s: float) -> None:
        """Discard all samples but each row's last. The next OP or PV restarts the grid."""
        self._restart(math.nan)
        self.period_s, self._elapsed_columns = period_s, 0
        self._out_of_range_samples, self._out_of_range_time_count = [], 0

    def add(self, row: int, time_s: float, value: float) -> bool:
        """Store a live sample. Return True if `extract_windows` must be called."""
        position = (time_s - self._start_s) / self.period_s
        if _FAST_PATH_START <= position < _FAST_PATH_END and not self._out_of_range_samples:
            cell = row * self._width + floor(position)
            stored = self._flat_cells[cell]
            if stored != stored and not self._cell_means:
                self._flat_cells[cell] = value  # type: ignore[call-overload]
                return False
        if not self._first_column <= position < self._width:
            return self._add_out_of_range_sample(row, time_s, value)
        column = int(position)
        cell = row * self._width + column
        if (
            column < LATE_SAMPLE_MIN_COLUMN
            and self._shift_count
            and is_conflicting_value(self._flat_cells[cell], value)
        ):
            return self._add_out_of_range_sample(row, time_s, value)
        self._flat_cells[cell] = self._cell_means.add_sample(row, column, time_s, value)  # type: ignore[call-overload]
        if row <= PV:
            self._newest_column = column
        if (
            self._out_of_range_samples
            and row <= PV
            and (column >= LATE_SAMPLE_MIN_COLUMN or not self._shift_count)
        ):
            self._discard_out_of_range_samples()
        if column < HISTORY:
            if column < LAST_COLUMN or self._cell_means:  # a mean needs the whole period
                return False
            return self._is_last_column_complete()
        if row > PV:  # its timestamp may come from another clock
            return False
        # A single future timestamp must not complete the window: require a second column.
        self._lookahead_column = self._lookahead_column or column
        return self._lookahead_column != column

    def backfill(self, row: int, time_s: float, value: float) -> None:
        """Store a past sample if `time_s` is within the grid. The grid does not advance."""
        position = (time_s - self._start_s) / self.period_s
        if self._first_column <= position < self._width:
            self._cells[row, int(position)] = value

    def set_initial_value(self, row: int, value: float) -> None:
        """Hold `value`, whose timestamp is unknown, until the tag first reports."""
        if math.isnan(self._held_values[row]):
            self._held_values[row] = value

    def update_setting(self, row: int, time_s: float, value: float) -> None:
        """Hold a setting from `time_s`, or from the next column if `time_s` is out of range."""
        if not self._elapsed_columns:
            self._held_values[row] = value
            return
        position = (time_s - self._start_s) / self.period_s
        column = (
            int(position)
            if self._first_column <= position < self._width
            else self._find_next_column()
        )
        self._cell_means.pop(row, None)
        self._cells[row, column:] = np.nan
        self._cells[row, column] = value

    def mark_gap(self, row: int) -> float:
        """Stop holding the value of `row`, as updates may be lost. Return the gap's start time."""
        if not self._elapsed_columns:
            self._held_values[row] = np.nan
            return -math.inf
        column = self._find_next_column()
        self._cells[row, column] = BAD_QUALITY
        return self._start_s + (column + 0.5) * self.period_s

    def extract_windows(self, *, by_exception: bool = False) -> list[GridWindow]:
        """Return the due windows. With `by_exception`, no report means an unchanged value."""
        if self._out_of_range_time_count < FORWARD_STEP_TIMESTAMPS:
            return [self._advance(by_exception)]
        samples, self._out_of_range_samples, self._out_of_range_time_count = (
            sorted(self._out_of_range_samples),
            [],
            0,
        )
        windows = self._move_to_time(samples[0][0], by_exception)
        for time_s, row, value in samples:
            if self.add(row, time_s, value):
                windows += self.extract_windows(by_exception=by_exception)
        return windows

    def iter_windows(self, time_s: Floats, values: Floats) -> Iterator[GridWindow]:
        """Yield the windows of a whole record. `values` is [roles, samples], oldest first."""
        start = 0
        while start < len(time_s):
            if not time_s[start] < self.limit_s:
                yield from self._move_to_time(float(time_s[start]), by_exception=False)
            # Allow half a cell of tolerance for rounding in the division below.
            end_s = self._start_s + (HISTORY + 0.5) * self.period_s
            stop = int(np.searchsorted(time_s, end_s))
            columns = ((time_s[start:stop] - self._start_s) / self.period_s).astype(np.intp)
            columns, means = compute_cell_means(columns, values[:, start:stop], self._is_analog)
            self._cells[:, columns] = means
            start = max(start, stop)
            if start < len(time_s):
                yield self._advance(by_exception=False)
        if window := self.peek_window():
            yield window

    def peek_window(self, *, by_exception: bool = False) -> GridWindow | None:
        """Return a window that ends at the newest sample, whether or not one is due."""
        end_column = self._find_end_column()
        if end_column <= self._first_column:
            return None
        return self._build_window(*self._fill_forward(end_column, by_exception), end_column)

    def save(self) -> dict[str, Floats]:
        """Return the checkpoint that `restore` loads after a restart."""
        return {
            "clock": np.array([self._origin_s, self._shift_count, self._elapsed_columns]),
            "cells": self._cells[:, self._first_column :].copy(),
            "held": self._held_values.copy(),
            "slow": self._slow_means,
        }

    def restore(self, checkpoint: Mapping[str, Floats], period_s: float | None = None) -> None:
        """An invalid `checkpoint` raises an exception, and changes nothing."""
        origin_s, shift_count, elapsed_columns = checkpoint["clock"].tolist()
        shift_count, elapsed_columns = int(shift_count), int(elapsed_columns)
        first_column = max(HISTORY - elapsed_columns, 0)
        cells, held_values, slow_means = checkpoint["cells"], checkpoint["held"], checkpoint["slow"]
        period_s, row_count = period_s or self.period_s, len(self.roles)
        if (
            cells.shape != (row_count, self._width - first_column)
            or (held_values.shape, slow_means.shape[:-1]) != ((row_count,), (row_count,))
            or not (elapsed_columns == 0 or elapsed_columns >= FIRST_WINDOW)
            or not 0 < period_s < MAX_TIMESTAMP_S
        ):
            raise ValueError("the stored arrays or period_s do not fit the loop's grid")
        self.period_s, self._origin_s, self._first_column = period_s, origin_s, first_column
        self._shift_count, self._elapsed_columns = shift_count, elapsed_columns
        self._start_s = origin_s + shift_count * period_s
        self._cells[:, first_column:] = cells
        self._held_values[:] = held_values
        self._slow_means = slow_means.astype(np.float32)

    def _is_last_column_complete(self) -> bool:
        """Whether the last two columns have OP and PV, and no row is in only the earlier one."""
        missing = np.isnan(self._cells[:, LAST_COLUMN - 1 : HISTORY])
        return not missing[: PV + 1].any() and not (missing[:, 1] > missing[:, 0]).any()

    def _add_out_of_range_sample(self, row: int, time_s: float, value: float) -> bool:
        # A setting's timestamp is that of its last change, possibly from another clock.
        if row > PV:
            if self.roles[row] == "position":
                return False
            if self._out_of_range_settings.get(row) != (time_s, value):  # some gateways resend it
                self._out_of_range_settings[row] = time_s, value
                self.update_setting(row, math.nan, value)
            return False
        if not abs(time_s) < MAX_TIMESTAMP_S:
            self.discarded_count += 1
            return False
        is_in_future = time_s > self._start_s + HISTORY * self.period_s
        if math.isnan(self._start_s):
            self._restart(time_s)
            return self.add(row, time_s, value)
        if len(self._out_of_range_samples) >= MAX_OUT_OF_RANGE_SAMPLES:
            self._discard_out_of_range_samples()
        if (
            not self._out_of_range_samples
            or abs(time_s - self._out_of_range_time_s) >= self.period_s / 2
        ):
            self._out_of_range_time_count += 1
            self._out_of_range_time_s = time_s
        self._out_of_range_samples.append((time_s, row, value))
        return self._out_of_range_time_count >= (
            FORWARD_STEP_TIMESTAMPS if is_in_future else BACKWARD_STEP_TIMESTAMPS
        )

    def _discard_out_of_range_samples(self) -> None:
        for time_s, row, value in self._out_of_range_samples:
            if time_s < self._start_s + self._first_column * self.period_s:
                self.set_initial_value(row, value)
        self.discarded_count += len(self._out_of_range_samples)
        self._out_of_range_samples, self._out_of_range_time_count = [], 0

    def _move_to_time(self, time_s: float, by_exception: bool) -> list[GridWindow]:
        """Move the grid to `time_s`. History is retained across a gap of up to one window."""
        position = (time_s - self._start_s) / self.period_s
        if not (self._shift_count and HISTORY <= position < 2 * HISTORY):
            self._restart(time_s)
            return []
        hop_count = int(position - HISTORY) // self._hop + 1
        return [self._advance(by_exception) for _ in range(hop_count)][-1:]

    def _restart(self, time_s: float) -> None:
        self._update_held_values(self._width)
        self._cells.fill(np.nan)
        self._cell_means.clear()
        self._slow_means = self._slow_means[:, :0]
        self._elapsed_columns = FIRST_WINDOW
        self._first_column = HISTORY - self._elapsed_columns
        # Centre samples in their cells, so jitter below half a period does not change the column.
        self._start_s = self._origin_s = time_s - (self._first_column + 0.5) * self.period_s
        self._shift_count = self._lookahead_column = 0

    def _advance(self, by_exception: bool) -> GridWindow:
        values, reported = self._fill_forward(HISTORY, by_exception)
        self._extend_slow_means(values)
        window = self._build_window(values, reported, HISTORY)
        self._update_held_values(self._hop)
        self._cells[:, : -self._hop] = self._cells[:, self._hop :]
        self._cells[:, -self._hop :] = np.nan
        self._cell_means.shift_columns(self._hop, HISTORY)
        self._shift_count += self._hop
        self._start_s = self._origin_s + self._shift_count * self.period_s
        self._elapsed_columns += self._hop
        self._first_column = max(HISTORY - self._elapsed_columns, 0)
        self._lookahead_column = 0
        return window

    def _update_held_values(self, column: int) -> None:
        """Store each row's last report before `column`, before those cells are discarded."""
        for row, cells in enumerate(self._cells[:, self._first_column : column]):
            if len(reports := cells[cells == cells]):
                self._held_values[row] = reports[-1]

    def _find_end_column(self) -> int:
        columns = np.flatnonzero(~np.isnan(self._cells[: PV + 1]).all(axis=0))
        return int(columns[-1]) + 1 if len(columns) else self._first_column

    def _find_next_column(self) -> int:
        """Return the column after the newest valid OP or PV."""
        columns = np.flatnonzero(np.isfinite(self._cells[: PV + 1]).any(axis=0))
        return min(int(columns[-1]) + 1, self._width - 1) if len(columns) else self._first_column

    def _fill_forward(self, end_column: int, by_exception: bool) -> tuple[Floats, Flags | None]:
        for row in self._cell_means:
            self._cell_means.close_mean(row, end_column)
        return fill_cells(
            self._cells[:, max(self._first_column, end_column - HISTORY) : end_column],
            self._held_values,
            self.roles,
            by_exception=by_exception,
            is_position_held=self.is_position_held,
        )

    def _extend_slow_means(self, values: Floats) -> None:
        elapsed_columns = self._elapsed_columns
        block_count = elapsed_columns // SLOW_FACTOR - (
            (elapsed_columns - self._hop) // SLOW_FACTOR if self._shift_count else 0
        )
        end_column = values.shape[1] - elapsed_columns % SLOW_FACTOR
        new_blocks = values[:, end_column - block_count * SLOW_FACTOR : end_column].reshape(
            len(values), -1, SLOW_FACTOR
        )
        means = compute_valid_means(new_blocks)
        self._slow_means = np.concatenate([self._slow_means, means], axis=1)[:, -SLOW_HISTORY:]

    def _build_window(self, values: Floats, reported: Flags | None, end_column: int) -> GridWindow:
        end_s = self._start_s + (end_column - 0.5) * self.period_s
        recent = build_trace(
            values, self.roles, self.period_s, end_s, get_row_reports(reported, PV)
        )
        slow = None
        if self._slow_means.shape[1] * SLOW_FACTOR > HISTORY:
            slow_period_s = self.period_s * SLOW_FACTOR
            slow = build_trace(self._slow_means, self.roles, slow_period_s, end_s, None)
        return GridWindow(recent, slow, get_row_reports(reported, OP))
