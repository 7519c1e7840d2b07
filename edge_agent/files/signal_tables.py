"""Reads signals from a wide table (one column per signal) or a long one (one row per sample)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import polars as pl

from edge_agent.core.machine_tag_names import parse_scalar_name
from edge_agent.core.signals import Flags, Floats
from edge_agent.files.column_names import (
    extract_tag,
    find_name,
    find_time_names,
    normalize_name,
    parse_role,
)
from edge_agent.files.date_formats import is_date
from edge_agent.files.header import is_measurement, is_value
from edge_agent.files.loop_columns import LoopColumns, RowIndices
from edge_agent.files.loop_names import SignalNames
from edge_agent.files.options import ReadOptions
from edge_agent.files.quality_and_mode import QUALITY_NAMES, parse_manual_flags
from edge_agent.files.signal_columns import extract_cell_units
from edge_agent.files.table import Table, trim_cells
from edge_agent.files.time_columns import TimeColumns, assign_time_columns, find_time_columns
from edge_agent.files.timeline import SignalGroup

_TAG_NAMES = ["tag", "tagname", "tagpath", "tagid", "pointname", "point", "item", "itemid"]
_TAG_NAMES += ["varname", "datasource", "tagg", "messstelle", "signal", "variable", "variabel"]
_TAG_NAMES += ["metric", "attribute", "parameter", "field", "valuename", "path", "name", "namn"]
_LOOP_NAMES = ("loop", "loopname", "loopid", "controller", "asset", "regelkreis", "reglerkrets")
_MACHINE_NAMES = ("machine", "equipment", "device", "deviceid", "sensor", "sensorid", "point")
_UNIT_NAMES = ("unit", "units", "uom", "engunits", "einheit", "enhet")
_PARENT_NAMES = ("element", "module", "measurement", *_TAG_NAMES)
_VALUE_NAMES = ["value", "val", "tagvalue", "floatvalue", "realvalue", "varvalue", "iptrendvalue"]
_VALUE_NAMES += ["reading", "wert", "värde"]


@dataclass(frozen=True, slots=True)
class AssetSignals:
    """The signals of one loop or machine. `name` is empty if they have no common prefix."""

    name: str
    signal_groups: list[SignalGroup]
    signal_names: dict[str, str]  # by role
    units: dict[str, str]  # by role, as stated outside the name; may be empty


def list_signal_columns(
    table: Table, options: ReadOptions, skipped: Iterable[str] = ()
) -> list[str]:
    """Return the columns that are numeric or named as trends, except times, ids and qualities."""
    excluded = {*find_time_names(table.names), options.time, *skipped}
    return [
        name
        for name, cells in table.examples.items()
        if name not in excluded
        and normalize_name(name) not in ("id", "index", "0", "date", "datum")
        if not normalize_name(name).endswith(tuple(QUALITY_NAMES))
        if any(is_measurement(cell) and ":" not in cell and not is_date(cell) for cell in cells)
        or parse_scalar_name(name)
    ]


def find_long_layout_columns(table: Table) -> tuple[str, str] | None:
    """Return the tag and value columns if `table` has one row per sample of each tag."""
    value = find_name(table.names, *_VALUE_NAMES)
    is_headerless = table.names[0] == "0" and table.names[-1].isdigit()
    if not (value or is_headerless):
        return None
    tag_columns = [name for name in table.names if any(map(parse_role, table.examples[name]))]
    if is_headerless:
        numbers = (name for name in table.names[2:] if any(map(is_value, table.examples[name])))
        tag, value = next(iter(tag_columns), None), next(numbers, None)
    else:
        tag = find_name(tag_columns, *_TAG_NAMES) or find_name(table.names, *_TAG_NAMES)
        if not tag and (id_column := find_name(table.names, "id")):
            tag = None if all(map(is_value, table.examples[id_column])) else id_column
    return (tag, value) if tag and value else None


def read_wide_table(table: Table, assets: SignalNames, options: ReadOptions) -> list[AssetSignals]:
    """Read the columns of `assets`. Columns without a prefix may hold several assets, stacked."""
    shared_time = find_time_columns(table, options)
    signals = {column: role for roles in assets.values() for role, column in roles.items()}
    times = (
        dict.fromkeys(signals, shared_time)
        if options.time
        else assign_time_columns(table, shared_time)
    )
    qualities = _find_quality_columns(table, signals)
    key_names = (
        *_LOOP_NAMES,
        "tag",
        "tagname",
        *(() if "op" in signals.values() else _MACHINE_NAMES),
    )
    key = find_name(table.names, *key_names) if list(assets) == [""] else None
    columns = LoopColumns(table, options)
    columns.read(
        times={time for column in signals if (time := times[column])},
        numbers=[column for column, role in signals.items() if role != "mode"],
        outputs=[column for column, role in signals.items() if role == "op"],
        modes=[column for column, role in signals.items() if role == "mode"],
        qualities=set(qualities.values()),
        keys=[key] if key else [],
    )
    for column, quality in qualities.items():
        columns.values[column][columns.is_bad[quality]] = np.nan

    def iter_signal_groups(
        roles: dict[str, str], rows: RowIndices | slice
    ) -> Iterator[SignalGroup]:
        signals_by_time: dict[TimeColumns | None, dict[str, Floats]] = {}
        for role, column in roles.items():
            values, is_empty = columns.values[column][rows], columns.is_empty[column][rows]
            if times[column] and _is_reported_by_exception(is_empty, role):
                timestamps = columns.get_timestamps(times[column], rows)
                yield timestamps.select_rows(~is_empty), {role: values[~is_empty]}
            else:
                signals_by_time.setdefault(times[column], {})[role] = values
        for time, group in signals_by_time.items():
            yield columns.get_timestamps(time, rows), group

    def build_asset(name: str, roles: dict[str, str], rows: RowIndices | slice) -> AssetSignals:
        units = {
            role: columns.units.get(column) or table.units.get(column, "").strip("()[]-")
            for role, column in roles.items()
        }
        return AssetSignals(name, list(iter_signal_groups(roles, rows)), roles, units)

    if key:
        return [build_asset(name, assets[""], rows) for name, rows in columns.groups.items()]
    return [build_asset(name, roles, slice(None)) for name, roles in assets.items()]


class LongTable:
    """A table with one row per sample of each tag. It is read first, as that reveals the tags."""

    def __init__(self, table: Table, tag: str, value: str, options: ReadOptions) -> None:
        self._table, self._value, self._options = table, value, options
        self._time = find_time_columns(table, options)
        quality = find_name(table.names, *QUALITY_NAMES)
        # If the tags are only roles, such as OP and PV, another column identifies the asset.
        has_bare_roles = any(
            (parsed := parse_role(cell) or parse_scalar_name(cell)) and not parsed[0]
            for cell in table.examples[tag]
        )
        asset_column = find_name(
            [column for column in table.names if column != tag],
            *_LOOP_NAMES,
            *((*_PARENT_NAMES, *_MACHINE_NAMES) if has_bare_roles else ()),
        )
        self._columns = LoopColumns(table, options)
        self._columns.read(
            times=[self._time] if self._time else [],
            numbers=[value],
            outputs=[value],
            qualities=[quality] if quality else [],
            keys=[asset_column, tag] if asset_column else [tag],
        )
        if quality:
            self._columns.values[value][self._columns.is_bad[quality]] = np.nan
        self.tags = list(self._columns.groups)

    def read(self, assets: SignalNames) -> list[AssetSignals]:
        columns = self._columns
        values = columns.values[self._value]
        if mode_tags := [roles["mode"] for roles in assets.values() if "mode" in roles]:
            rows = np.sort(np.concatenate([columns.groups[tag] for tag in mode_tags]))
            modes = map(
                parse_manual_flags, self._iter_cells(self._value, rows), repeat(self._options)
            )
            values[rows] = np.concatenate(list(modes))
        units = self._read_units(assets)
        return [
            AssetSignals(
                name,
                [
                    (columns.get_timestamps(self._time, rows), {role: values[rows]})
                    for role, tag in roles.items()
                    for rows in [columns.groups[tag]]
                ],
                roles,
                {role: units.get(tag, "") for role, tag in roles.items()},
            )
            for name, roles in assets.items()
        ]

    def _read_units(self, assets: SignalNames) -> dict[str, str]:
        """Return the unit in the first row of each tag of a machine. Loops need no units."""
        tags = {tag for roles in assets.values() if "op" not in roles for tag in roles.values()}
        if not tags:
            return {}
        tags_by_row = dict(sorted((self._columns.groups[tag][0], tag) for tag in tags))
        unit_column = find_name(self._table.names, *_UNIT_NAMES)
        rows = np.array(list(tags_by_row))
        cells = trim_cells(pl.concat(self._iter_cells(unit_column or self._value, rows)))
        units = (cells if unit_column else extract_cell_units(cells)).fill_null("")
        return dict(zip(tags_by_row.values(), units, strict=True))

    def _iter_cells(self, column: str, rows: RowIndices) -> Iterator[pl.Series]:
        """Yield the cells at the sorted `rows`, in another pass over the table."""
        start = 0
        for block in self._table.iter_blocks([column]):
            first, last = np.searchsorted(rows, [start, start + block.height])
            yield block[column].gather(rows[first:last] - start)
            start += block.height


def _find_quality_columns(table: Table, signals: dict[str, str]) -> dict[str, str]:
    """Map each signal to its own quality column, or to one that applies to the whole row."""
    original_names = {normalize_name(name): name for name in table.names}
    generic_columns = [
        name for name in table.names if normalize_name(name) in ("quality", "status")
    ]
    # A single "status" column may be unrelated to quality, such as a pump's status.
    generic_columns = [
        name
        for name in generic_columns
        if len(generic_columns) > 1 or normalize_name(name) == "quality"
    ]
    quality_columns = {}
    for column, role in signals.items():
        tag = normalize_name(extract_tag(column))
        tag_columns = (original_names.get(tag + suffix) for suffix in (*QUALITY_NAMES, "q"))
        adjacent_columns = (
            table.names[table.names.index(column) + 1 :][:1]
            if len(generic_columns) > 1
            else generic_columns
        )
        names = [*filter(None, tag_columns), *set(adjacent_columns) & set(generic_columns)]
        if role != "mode" and names:
            quality_columns[column] = names[0]
    return quality_columns


def _is_reported_by_exception(is_empty: Flags, role: str) -> bool:
    """Return whether the empty cells mean "value unchanged" rather than an outage."""
    if not is_empty.any():
        return False
    if role in ("sp", "mode"):
        return True
    return bool(np.count_nonzero(is_empty[1:] > is_empty[:-1]) > np.count_nonzero(~is_empty) / 5)
