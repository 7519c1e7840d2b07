"""Detects whether a table holds loops, scalar trends or waveforms, and reads it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import LoopRecord
from edge_agent.files.column_names import find_name, format_names
from edge_agent.files.loop_names import group_loops, report_unused_names
from edge_agent.files.loops import build_loop_record, select_loops
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording
from edge_agent.files.signal_tables import (
    AssetSignals,
    LongTable,
    find_long_layout_columns,
    list_signal_columns,
    read_wide_table,
)
from edge_agent.files.table import Table
from edge_agent.files.table_readers import open_tables
from edge_agent.files.trends import build_trend_record, find_trend_unit, group_machines
from edge_agent.files.vibration_tables import is_waveform_table, read_waveforms

_MIN_SHEET_ROWS = 100  # a shorter sheet is a cover, a legend or a summary


def read_table_recordings(path: Path, options: ReadOptions) -> Sequence[Recording]:
    all_tables = open_tables(path, options)
    longest = max(all_tables, key=lambda table: len(table.first_rows))
    tables = [table for table in all_tables if len(table.first_rows) >= _MIN_SHEET_ROWS] or [
        longest
    ]
    if sheets := [table.sheet for table in all_tables if table not in tables]:
        add_notice(f"left out the short sheets {format_names(sheets)}: --sheet reads one")
    if len(tables) == 1:
        recordings = _read_recordings(tables[0], path.stem, options)
    else:
        recordings = [recording for table in tables for recording in _read_sheet(table, options)]
    if len({type(recording) for recording in recordings}) > 1:
        raise PlantwatchError(
            f"has different kinds of recording in {format_names([table.sheet for table in tables])}"
            ": choose one with --sheet"
        )
    loops = [recording for recording in recordings if isinstance(recording, LoopRecord)]
    return select_loops(loops, options) if loops else recordings


def _read_sheet(table: Table, options: ReadOptions) -> Sequence[Recording]:
    try:
        return _read_recordings(table, table.sheet, options)
    except PlantwatchError as error:
        raise PlantwatchError(f"sheet {table.sheet!r} (--sheet reads just one): {error}") from error


def _read_recordings(table: Table, name: str, options: ReadOptions) -> Sequence[Recording]:
    long_columns = find_long_layout_columns(table)
    wants_trends = _contains_any(table.names, *options.trend_columns.values())
    # --op and --pv may name tags of a long table, or apply to other files than this one.
    are_names_absent = (options.op or options.pv) and not _contains_any(
        table.names, options.op, options.pv
    )
    skips_loops = wants_trends or (are_names_absent and (long_columns or options.rate_hz))
    if not skips_loops and (loops := group_loops(table.names, options)):
        used_names = {column for roles in loops.values() for column in roles.values()}
        report_unused_names(list_signal_columns(table, options, used_names), loops, options)
        return _build_recordings(read_wide_table(table, loops, options), _build_loop, name, options)
    if long_columns and not (options.rate_hz or wants_trends):
        return _read_long_table(LongTable(table, *long_columns, options), name, options)
    if wants_trends or not options.rate_hz:
        columns = table.names if options.trend_columns else list_signal_columns(table, options)
        machines = group_machines(columns, name, options)
        if machines and (wants_trends or not is_waveform_table(table, machines, options)):
            report_unused_names(columns, machines, options)
            assets = read_wide_table(table, machines, options)
            return _build_recordings(assets, _build_trend, name, options)
    return read_waveforms(table, name, options)


def _read_long_table(table: LongTable, name: str, options: ReadOptions) -> list[Recording]:
    wants_trends = _contains_any(table.tags, *options.trend_columns.values())
    loops = {} if wants_trends else group_loops(table.tags, options)
    assets = loops or group_machines(table.tags, name, options)
    if not assets:
        raise PlantwatchError(
            f"has no OP and PV among its tags {format_names(table.tags)}: name them with --op and "
            "--pv, or name a machine's trend with --velocity, --acceleration or --temperature"
        )
    report_unused_names(table.tags, assets, options)
    return _build_recordings(
        table.read(assets), _build_loop if loops else _build_trend, name, options
    )


def _contains_any(names: Sequence[str], *requested: str | None) -> bool:
    return bool(find_name(names, *filter(None, requested)))


def _build_recordings(
    assets: Sequence[AssetSignals],
    build: Callable[[str, AssetSignals, ReadOptions], Recording],
    default_name: str,
    options: ReadOptions,
) -> list[Recording]:
    """Build each asset's record. One that fails is left out, unless all fail."""
    records, errors = [], []
    for asset in assets:
        try:
            records.append(build(asset.name or default_name, asset, options))
        except PlantwatchError as error:
            errors.append(error)
            add_notice(f"left out {asset.name!r}: {error}")
    if not records:
        raise errors[0] if errors else PlantwatchError("has no row with an asset's name")
    return records


def _build_loop(name: str, asset: AssetSignals, options: ReadOptions) -> Recording:
    return build_loop_record(name, asset.signal_groups, options)


def _build_trend(name: str, asset: AssetSignals, options: ReadOptions) -> Recording:
    units = {
        quantity: find_trend_unit(quantity, signal_name, asset.units[quantity], options)
        for quantity, signal_name in asset.signal_names.items()
    }
    return build_trend_record(name, asset.signal_groups, units, options)
