"""Reads the columns that hold an asset's signals, modes and quality."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from edge_agent.core.signals import Flags, Floats
from edge_agent.files.loops import generate_timestamps
from edge_agent.files.options import ReadOptions
from edge_agent.files.quality_and_mode import (
    is_bad_quality,
    parse_manual_flags,
    parse_quality_codes,
)
from edge_agent.files.signal_columns import SignalReader
from edge_agent.files.table import Table, trim_cells
from edge_agent.files.time_columns import TimeColumns, TimeReader
from edge_agent.files.timestamps import Timestamps

RowIndices = NDArray[np.intp]


class LoopColumns:
    """The columns that loops or trends need, read in one pass."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self._table, self._options = table, options
        self._timestamps: dict[TimeColumns, Timestamps] = {}
        self._row_count = 0
        self.values: dict[str, Floats] = {}
        self.is_empty: dict[str, Flags] = {}
        self.units: dict[str, str] = {}  # those stated in the cells
        self.is_bad: dict[str, Flags] = {}
        self.groups: dict[str, RowIndices] = {}

    def read(
        self,
        *,
        times: Iterable[TimeColumns],
        numbers: Sequence[str],
        outputs: Sequence[str],
        modes: Iterable[str] = (),
        qualities: Iterable[str],
        keys: list[str],
    ) -> None:
        """Read the given columns. `outputs` is the subset of `numbers` with controller outputs."""
        table, options = self._table, self._options
        time_readers = {time: TimeReader(table, time, options) for time in times}
        default_separator = table.infer_default_separator(outputs)
        signal_readers = [
            SignalReader(name, table.create_number_reader(options, default_separator))
            for name in numbers
        ]
        mode_blocks: dict[str, list[Floats]] = {name: [] for name in modes}
        quality_blocks: dict[str, list[Floats]] = {name: [] for name in qualities}
        grouper = _RowGrouper(keys)
        names = [
            *(name for time in time_readers for name in time.names),
            *numbers,
            *mode_blocks,
            *quality_blocks,
            *keys,
        ]
        for block in table.iter_blocks(names, table.select_float_columns(numbers, options)):
            self._row_count += block.height
            grouper.add(block)
            for time_reader in time_readers.values():
                time_reader.add(block)
            for signal_reader in signal_readers:
                signal_reader.add(block)
            for name, blocks in mode_blocks.items():
                blocks.append(parse_manual_flags(block[name], options))
            for name, blocks in quality_blocks.items():
                blocks.append(parse_quality_codes(block[name]))
        self._timestamps = {time: time_readers.pop(time).finish() for time in list(time_readers)}
        for signal_reader in signal_readers:
            # Rows of different tags or loops may have different units.
            self.values[signal_reader.name], self.is_empty[signal_reader.name] = (
                signal_reader.finish(require_single_unit=not keys)
            )
            if len(signal_reader.units) == 1:
                (self.units[signal_reader.name],) = signal_reader.units
        for name, blocks in mode_blocks.items():
            self.values[name] = np.concatenate(blocks)
            self.is_empty[name] = np.isnan(self.values[name])
        self.is_bad = {
            name: is_bad_quality(name, np.concatenate(blocks))
            for name, blocks in quality_blocks.items()
        }
        self.groups = grouper.finish()

    def get_timestamps(self, time: TimeColumns | None, rows: RowIndices | slice) -> Timestamps:
        if time:
            return self._timestamps[time].select_rows(rows)
        row_count = self._row_count if isinstance(rows, slice) else len(rows)
        return generate_timestamps(
            row_count, self._options.period_s or self._options.fallback_period_s
        )


class _RowGrouper:
    """Collects the row indices of each tag or loop."""

    def __init__(self, keys: list[str]) -> None:
        self._keys = keys
        self._codes: dict[str, int] = {}
        self._blocks: list[NDArray[np.int32]] = []

    def add(self, block: pl.DataFrame) -> None:
        if not self._keys:
            return
        key_columns = pl.DataFrame([trim_cells(block[key]) for key in self._keys])
        names = key_columns.select(pl.concat_str(pl.all(), separator=".")).to_series().fill_null("")
        codes_by_name = {
            name: self._codes.setdefault(name, len(self._codes))
            for name in names.unique(maintain_order=True)
        }
        self._blocks.append(names.replace_strict(codes_by_name, return_dtype=pl.Int32).to_numpy())

    def finish(self) -> dict[str, RowIndices]:
        if not self._codes:
            return {}
        codes = np.concatenate(self._blocks)
        rows = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
        return {name: indices for name, indices in zip(self._codes, rows, strict=True) if name}
