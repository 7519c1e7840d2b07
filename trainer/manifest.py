"""Reads a training manifest and the recordings that it lists."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Orders, TrendRecord
from edge_agent.files import ReadOptions, find_column, parse_numbers, read_recordings, read_table
from edge_agent.files.options import DEFAULT_READ_OPTIONS
from trainer.datasets.training_set import Example

MAX_ROWS = 100_000
MAX_ERRORS = 20
ORDER_COLUMNS = tuple(field.name for field in fields(Orders))
NUMBER_COLUMNS = ("sample_rate_hz", "rpm", *ORDER_COLUMNS)
_MISSING_VALUES = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL")  # from R, Excel and SQL


def read_manifest(path: Path, options: ReadOptions = DEFAULT_READ_OPTIONS) -> list[Example]:
    """Return one example per row. Invalid rows are reported in one error; none is skipped.

    `options` applies to the manifest and its recordings. A row's `sample_rate_hz` and `rpm`
    override it.
    """
    table = read_table(path, options)
    if table.height > MAX_ROWS:
        raise PlantwatchError(f"{path} has more than {MAX_ROWS:,} rows: list fewer recordings")
    columns = {
        name: table[column_name]
        for name in ("file", "label", "group", *NUMBER_COLUMNS)
        if (column_name := find_column(table, name))
    }
    if missing := [name for name in ("file", "label") if name not in columns]:
        raise PlantwatchError(f"{path} needs a column named {' and one named '.join(missing)}")
    numeric_columns = {
        name: parse_numbers(columns[name], options, table)
        for name in NUMBER_COLUMNS
        if name in columns
    }
    examples, errors = [], []
    canonical_labels = {NORMAL: NORMAL}
    for row in range(table.height):
        cells = {
            name: cell
            for name, column in columns.items()
            if (cell := column[row]) and (cell not in _MISSING_VALUES or name == "group")
        }
        if "label" in cells:
            # Labels that differ only in case or Unicode normalisation form are one class.
            label = unicodedata.normalize("NFKC", cells["label"])
            cells["label"] = canonical_labels.setdefault(label.casefold().rstrip("."), label)
        numbers = {
            name: float(values[row]) for name, values in numeric_columns.items() if name in cells
        }
        try:
            examples.append(_read_example(path.parent, cells, numbers, options))
        except PlantwatchError as error:
            errors.append(f"{path}, row {row + 1}: {error}")
            if len(errors) == MAX_ERRORS:
                break
    if errors:
        raise PlantwatchError("\n".join(errors))
    return examples


def _read_example(
    directory: Path, cells: Mapping[str, str], numbers: Mapping[str, float], options: ReadOptions
) -> Example:
    if "file" not in cells:
        raise PlantwatchError("file is empty")
    for name, number in numbers.items():
        if not 0 < number < math.inf:
            raise PlantwatchError(f"{name} must be a number above 0, or empty, not {cells[name]}")
    orders = [numbers[name] for name in ORDER_COLUMNS if name in numbers]
    if 0 < len(orders) < len(ORDER_COLUMNS):
        raise PlantwatchError(f"give all of {', '.join(ORDER_COLUMNS)}, or none")
    file = directory / cells["file"].replace("\\", "/")  # accept Windows path separators
    options = replace(
        options,
        rate_hz=numbers.get("sample_rate_hz", options.rate_hz),
        rpm=numbers.get("rpm", options.rpm),
    )
    try:
        recording, *extra_recordings = read_recordings(file, options)
    except PlantwatchError as error:
        raise PlantwatchError(str(error).replace("--rate", "a sample_rate_hz column")) from error
    if extra_recordings:
        kind = "captures" if isinstance(recording, Capture) else "loops"
        raise PlantwatchError(
            f"{file} holds {len(extra_recordings) + 1} {kind}: give each a file of its own"
        )
    if isinstance(recording, TrendRecord):
        raise PlantwatchError(f"{file} holds scalar trends, which no model is trained on")
    label, group = cells.get("label"), cells.get("group", str(file.resolve()))
    return Example(cells["file"], recording, label, group, Orders(*orders) if orders else None)
