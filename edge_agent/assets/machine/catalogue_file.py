"""Reads a site's own bearings from a table."""

import math
from collections.abc import Mapping
from pathlib import Path

from edge_agent.assets.machine.catalogue import (
    BearingEntry,
    Catalogue,
    estimate_bearing,
    normalize_designation,
)
from edge_agent.assets.machine.geometry import compute_fault_orders
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Orders

_ORDER_COLUMNS = ("bpfo", "bpfi", "bsf", "ftf")
_GEOMETRY_COLUMNS = ("balls", "ball_diameter", "pitch_diameter")
_BOUNDARY_COLUMNS = ("balls", "bore", "outside_diameter")
_ANGLE_COLUMN = "contact_angle_deg"
_NUMBER_COLUMNS = {*_ORDER_COLUMNS, *_GEOMETRY_COLUMNS, *_BOUNDARY_COLUMNS, _ANGLE_COLUMN}
MAX_ORDER = 200.0


def read_catalogue(path: Path | None) -> Catalogue:
    """Empty if `path` is None. Raise ValueError, naming the file, if it is invalid."""
    if path is None:
        return {}
    from edge_agent.files import find_column, read_table  # loads the table library

    try:
        table = read_table(path)
    except PlantwatchError as error:
        raise ValueError(str(error)) from error
    if (name_column := find_column(table, "bearing", "number", "designation")) is None:
        raise ValueError(f"{path} has no column named bearing")
    columns = {key: name for key in _NUMBER_COLUMNS if (name := find_column(table, key))}
    catalogue: dict[str, BearingEntry] = {}
    for row in table.iter_rows(named=True):
        cells = {key: row[name] for key, name in columns.items() if row[name]}
        if not cells:  # a remark or a footer
            continue
        designation = row[name_column] or ""
        try:
            entry = _build_entry({key: _parse_number(key, cell) for key, cell in cells.items()})
            if not designation:
                raise ValueError("the bearing column is empty")
            if catalogue.setdefault(normalize_designation(designation), entry) != entry:
                raise ValueError("it is listed twice, with different values")
        except ValueError as error:
            raise ValueError(f"{path}: bearing {designation!r}: {error}") from error
    if not catalogue:
        raise ValueError(f"{path} has no row with {_describe_columns()}")
    return catalogue


def _parse_number(column: str, cell: str) -> float:
    """No value reaches 1,000, so a comma is always a decimal separator."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf or (value == 0 and column != _ANGLE_COLUMN):
        raise ValueError(f"{column} is {cell!r}, not a number above 0")
    return value


def _build_entry(values: Mapping[str, float]) -> BearingEntry:
    if values.keys() >= set(_ORDER_COLUMNS):
        orders = Orders(*(values[column] for column in _ORDER_COLUMNS))
        if orders.ftf >= 1 or max(orders.bpfo, orders.bpfi, orders.bsf) > MAX_ORDER:
            raise ValueError("give multiples of shaft speed, not Hz; ftf is below 1")
        return BearingEntry(orders)
    if not values.get("balls", 0.0).is_integer():
        raise ValueError(f"balls is {values['balls']:g}, not a whole number")
    if values.keys() >= set(_GEOMETRY_COLUMNS):
        ratio = values["ball_diameter"] / values["pitch_diameter"]
        angle_deg = values.get(_ANGLE_COLUMN, 0.0)
        if ratio >= 1 or angle_deg > 90:
            raise ValueError(
                f"ball_diameter must be below pitch_diameter, and {_ANGLE_COLUMN} at most 90"
            )
        return BearingEntry(compute_fault_orders(int(values["balls"]), ratio, angle_deg))
    if values.keys() >= set(_BOUNDARY_COLUMNS):
        if values["bore"] >= values["outside_diameter"]:
            raise ValueError("bore must be below outside_diameter")
        return estimate_bearing(values["bore"], values["outside_diameter"], int(values["balls"]))
    raise ValueError(f"give {_describe_columns()}")


def _describe_columns() -> str:
    groups = (_ORDER_COLUMNS, _GEOMETRY_COLUMNS, _BOUNDARY_COLUMNS)
    return "; or ".join(", ".join(group) for group in groups)
