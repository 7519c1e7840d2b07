"""Reads a column of measurements, whose cells may be empty, bad or followed by a unit."""

import numpy as np
import polars as pl

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Flags, Floats
from edge_agent.files.column_names import format_names
from edge_agent.files.header import WITH_UNIT_PATTERN
from edge_agent.files.numbers import NumberReader
from edge_agent.files.table import trim_cells


def extract_cell_units(text: pl.Series) -> pl.Series:
    return text.str.extract(WITH_UNIT_PATTERN, 2)


def strip_cell_units(text: pl.Series) -> pl.Series:
    return text.str.replace(WITH_UNIT_PATTERN, "${1}")


class SignalReader:
    """Reads one column, block by block, as numbers."""

    def __init__(self, name: str, number_reader: NumberReader) -> None:
        self.name, self._number_reader = name, number_reader
        self.units: set[str] = set()
        self._value_blocks: list[Floats] = []
        self._is_empty_blocks: list[Flags] = []

    def add(self, block: pl.DataFrame) -> None:
        column = block.get_column(self.name)
        values = self._number_reader.read(column)
        is_empty = np.isnan(values)
        if is_empty.any() and column.dtype != pl.String:
            is_empty = column.is_null().to_numpy()
        elif is_empty.any():
            is_unparsed, text = is_empty.copy(), trim_cells(column.filter(is_empty))
            is_empty[is_unparsed] = text.is_null().to_numpy()
            if units := extract_cell_units(text).drop_nulls().unique().to_list():
                self.units.update(units)
                if "K" in units and not is_unparsed.all():  # beside 999, "1.2 K" means 1,200
                    self.units.add("")
                values[is_unparsed] = self._number_reader.read(strip_cell_units(text))
        self._value_blocks.append(values)
        self._is_empty_blocks.append(is_empty)

    def finish(self, *, require_single_unit: bool = True) -> tuple[Floats, Flags]:
        """Return the values, with NaN for a missing one, and a mask of the empty cells."""
        if require_single_unit and len(self.units) > 1:
            raise PlantwatchError(
                f"column {self.name!r} mixes the units {format_names(sorted(self.units))}: "
                "convert it to one unit"
            )
        values, self._value_blocks = np.concatenate(self._value_blocks), []
        return values, np.concatenate(self._is_empty_blocks)
