"""Averages the samples that share a grid cell, so that fast noise is not aliased."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.sentinels import SENTINEL_CODES
from edge_agent.core.signals import Floats


@dataclass(slots=True)
class CellMean:
    """The running mean of one row's newest cell, without bad values and sentinel codes."""

    column: int
    time_s: float = math.nan  # of the last sample
    last_value: float = math.nan
    total: float = 0.0
    count: int = 0

    def add_sample(self, time_s: float, value: float) -> float:
        """Return the cell's new value, which is bad quality if its last sample is."""
        if time_s != self.time_s and value != math.inf and value not in SENTINEL_CODES:
            self.total += value
            self.count += 1
        self.time_s, self.last_value = time_s, value
        return self.total / self.count if self.count and value != math.inf else value


class CellMeans(dict[int, CellMean]):
    """The newest cell's mean for each row of `cells` whose samples share cells."""

    def __init__(self, cells: Floats, is_analog: list[bool]) -> None:
        self._cells = cells
        self._is_analog = is_analog

    def add_sample(self, row: int, column: int, time_s: float, value: float) -> float:
        """Return the value of the cell after this sample."""
        if (mean := self.get(row)) and mean.column <= column:
            if mean.column < column:
                self.close_mean(row, column)
                mean = self[row] = CellMean(column)
            return mean.add_sample(time_s, value)
        stored = self._cells.item(row, column)
        if not math.isfinite(stored):
            return value
        if mean:  # a late sample replaces a single one, but not a mean
            return stored
        is_newest = np.isnan(self._cells[row, column + 1 : column + 2]).all()
        if not (self._is_analog[row] and is_newest and is_conflicting_value(stored, value)):
            return value
        mean = self[row] = CellMean(column)
        mean.add_sample(math.nan, stored)
        return mean.add_sample(time_s, value)

    def close_mean(self, row: int, next_column: int) -> None:
        """A cell that no report follows is held, so it must have its last value, not the mean."""
        mean = self[row]
        if mean.count > 1 and mean.column + 1 < next_column:
            self._cells[row, mean.column] = mean.last_value

    def shift_columns(self, column_count: int, min_column: int) -> None:
        """Follow a left shift of the cells, and forget the means before `min_column`."""
        for row, mean in list(self.items()):
            if mean.column < min_column:
                del self[row]
            mean.column -= column_count


def is_conflicting_value(stored: float, value: float) -> bool:
    """Whether `value` differs from a `stored` single-precision number."""
    return math.isfinite(stored) and not math.isclose(stored, value, rel_tol=1e-6)


def compute_cell_means(
    columns: NDArray[np.intp], values: Floats, is_analog: list[bool]
) -> tuple[NDArray[np.intp], Floats]:
    """The distinct `columns`, which are sorted, and their values as `CellMean` gives them."""
    starts = np.flatnonzero(np.diff(columns, prepend=-1))
    if len(starts) == len(columns):
        return columns, values
    last_values = values[:, np.append(starts[1:], len(columns)) - 1]
    is_valid = np.isfinite(values) & ~np.isin(values, list(SENTINEL_CODES))
    counts = np.add.reduceat(is_valid, starts, axis=1, dtype=np.intp)
    totals = np.add.reduceat(np.where(is_valid, values, 0), starts, axis=1, dtype=np.float64)
    has_mean = (counts > 0) & ~np.isinf(last_values) & np.array(is_analog)[:, None]
    return columns[starts], np.where(has_mean, totals / np.maximum(counts, 1), last_values)
