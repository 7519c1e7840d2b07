"""Reads notes and recording lists from tables, and writes the labelled manifest."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from edge_agent.assets.registry import iter_asset_types
from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions, parse_times, read_table
from edge_agent.files.column_names import format_names
from edge_agent.files.table_readers import find_column
from trainer.tll.labels import AlarmVerdict, Label, Note, Recording

# Matches cells that a spreadsheet would evaluate as a formula. Signed numbers do not match.
FORMULA_PATTERN = r"^([=@\t\r]|[+-].*[^\d.,eE+-])"


@dataclass(frozen=True, slots=True)
class NoteTable:
    """The notes that have both an asset and a date, and the number of rows that do not."""

    notes: list[Note]
    texts: list[str]
    skipped_row_count: int
    asset_names: list[str]  # as written; `Note.asset` is case-folded


def read_texts(path: Path, column: str, options: ReadOptions) -> list[str]:
    """Return the text of every row, including blank rows."""
    table = read_table(path, options, keep_blank_rows=True)
    if table.width > 1:  # drop trailing blank lines; in a one-column table they are empty notes
        has_value = table.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        table = table.head(max(has_value.arg_true(), default=-1) + 1)
    return get_required_column(path, table, column, "--text").fill_null("").to_list()


def read_notes(
    path: Path, text_column: str, asset_column: str, date_column: str, options: ReadOptions
) -> NoteTable:
    """Read dated notes. A note without an `id` is identified by its row number."""
    table = read_table(path, options)
    rows = zip(
        get_required_column(path, table, text_column, "--text").fill_null(""),
        get_required_column(path, table, asset_column, "--asset"),
        parse_times(get_required_column(path, table, date_column, "--date"), options).tolist(),
        _get_optional_column(table, "note_id", "id"),
        _parse_enum_column(path, table, "verdict", list(AlarmVerdict)),
        _parse_event_times(path, table, options),
        _parse_enum_column(path, table, "alarm", _list_fault_ids()),
        strict=True,
    )
    notes, texts, asset_names, used_ids = [], [], [], set()
    for row_number, (text, asset, time_s, raw_id, verdict, event_s, fault) in enumerate(rows, 1):
        if asset and math.isfinite(time_s):
            note_id = raw_id or f"row {row_number}"
            if note_id in used_ids:  # an export may have one row per step of a work order
                note_id += f", row {row_number}"
            used_ids.add(note_id)
            notes.append(Note(note_id, asset.casefold(), time_s, verdict, event_s, fault))
            texts.append(text)
            asset_names.append(asset)
    if not notes:
        raise PlantwatchError(f"no row of {path} has both an asset and a date")
    return NoteTable(notes, texts, table.height - len(notes), asset_names)


def _list_fault_ids() -> list[str]:
    return sorted({fault for asset_type in iter_asset_types() for fault in asset_type.faults})


def _parse_event_times(path: Path, table: pl.DataFrame, options: ReadOptions) -> list[float | None]:
    cells = _get_optional_column(table, "event_time")
    if cells.null_count() == len(cells):
        return [None] * len(cells)
    times = parse_times(cells, options).tolist()
    for row_number, (cell, time_s) in enumerate(zip(cells, times, strict=True), 1):
        if cell and not math.isfinite(time_s):
            raise PlantwatchError(f"{path}, row {row_number}: event_time {cell!r} is not a date")
    return [time_s if math.isfinite(time_s) else None for time_s in times]


def read_recording_list(path: Path, options: ReadOptions) -> tuple[pl.DataFrame, list[Recording]]:
    """Read a manifest with `asset` and `time` columns. Rows with `sample_rate_hz` are vibration."""
    table = read_table(path, options)
    files, assets, times = (
        get_required_column(path, table, name) for name in ("file", "asset", "time")
    )
    rates = _get_optional_column(table, "sample_rate_hz")
    rows = zip(files, assets, parse_times(times, options).tolist(), rates, strict=True)
    recordings = []
    for row_number, (file, asset, time_s, rate) in enumerate(rows, 1):
        if not (file and asset and math.isfinite(time_s)):
            raise PlantwatchError(f"{path}, row {row_number}: needs a file, an asset and a time")
        recordings.append(Recording(asset.casefold(), time_s, "vibration" if rate else "loop"))
    return table, recordings


def build_labelled_manifest(
    table: pl.DataFrame,
    labels: Sequence[Label | None],
    other_faults: Sequence[Label | None],
    is_unannotated: Sequence[bool],
    note_table: NoteTable,
) -> pl.DataFrame:
    """Return `table` with columns for the labels and their source notes.

    An existing label without a `note_id` was entered manually, and is preserved.
    """
    text_by_id = {
        note.id: text for note, text in zip(note_table.notes, note_table.texts, strict=True)
    }
    rows: list[tuple[str | None, ...]] = []
    for existing_label, existing_note_id, label in zip(
        _get_optional_column(table, "label"),
        _get_optional_column(table, "note_id"),
        labels,
        strict=True,
    ):
        if existing_label and not existing_note_id:
            rows.append((existing_label, None, None, "given in the manifest"))
        elif label:
            rows.append((label.label, label.note_id, text_by_id[label.note_id], label.reason))
        else:
            rows.append((None,) * 4)
    schema = dict.fromkeys(("label", "note_id", "note_text", "label_reason"), pl.String)
    label_table = pl.DataFrame(rows, schema, orient="row").with_columns(
        group=_get_optional_column(table, "group").fill_null(_get_optional_column(table, "asset")),
        unannotated=pl.Series(["yes" if flag else "no" for flag in is_unannotated]),
        other_fault=pl.Series([label and label.label for label in other_faults], dtype=pl.String),
    )
    replaced_columns = filter(None, (find_column(table, name) for name in label_table.columns))
    return table.drop(replaced_columns).hstack(label_table)


def resolve_recording_paths(table: pl.DataFrame, base_directory: Path) -> list[Path]:
    return [base_directory / file for file in _get_optional_column(table, "file")]


def write_manifest(
    manifest: pl.DataFrame, recording_paths: Sequence[Path], output_path: Path
) -> None:
    """Write `manifest`, with `recording_paths` made relative to the directory of `output_path`."""
    relative_paths = [
        os.path.relpath(path.parent.resolve() / path.name, output_path.resolve().parent)
        for path in recording_paths
    ]
    file_column = pl.Series(_get_optional_column(manifest, "file").name, relative_paths)
    manifest = manifest.with_columns(file_column.str.replace(FORMULA_PATTERN, "./$0"))
    try:
        manifest.with_columns(pl.all().str.replace(FORMULA_PATTERN, "'$0")).write_csv(output_path)
    except OSError as error:
        raise PlantwatchError(f"cannot write {output_path}: {error}") from error


def get_required_column(path: Path, table: pl.DataFrame, name: str, option: str = "") -> pl.Series:
    """Return the column `name`, or raise an error that suggests the command-line `option`."""
    if column_name := find_column(table, name):
        return table[column_name]
    hint = f": select the column with {option}" if option else ""
    raise PlantwatchError(
        f"{path} has no column {name!r}, only {format_names(table.columns)}{hint}"
    )


def _get_optional_column(table: pl.DataFrame, *names: str) -> pl.Series:
    """Return a column that matches one of `names`, or a column of nulls."""
    if column_name := find_column(table, *names):
        return table[column_name]
    return pl.Series(names[0], [None] * table.height, pl.String)


def _parse_enum_column(
    path: Path, table: pl.DataFrame, name: str, allowed_values: Sequence[str]
) -> pl.Series:
    cells = _get_optional_column(table, name).str.to_lowercase().str.replace_all(r"[ -]", "_")
    for row_number, cell in enumerate(cells, 1):
        if cell and cell not in allowed_values:
            raise PlantwatchError(
                f"{path}, row {row_number}: {name} must be {' or '.join(allowed_values)}"
            )
    return cells
