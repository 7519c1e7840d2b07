"""Reads historian exports, recordings and generic tables.

Importing Polars takes longer than diagnosing a waveform, so each reader is imported on first use.
"""

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from edge_agent.files.options import DEFAULT_READ_OPTIONS, ReadOptions

if TYPE_CHECKING:
    from edge_agent.files.dates import parse_times
    from edge_agent.files.numbers import parse_numbers
    from edge_agent.files.recording import Recording
    from edge_agent.files.table_readers import find_column, read_table

_READERS_BY_SUFFIX = {
    suffix: reader
    for reader, suffixes in {
        "arrays:read_npz": ".npz",
        "matlab:read_mat": ".mat",
        "wav:read_wav": ".wav .wave .bwf .rf64",
        "hdf5:read_hdf5": ".h5 .hdf5 .hdf .he5",
        "labview:read_lvm": ".lvm",
        "labview:read_tdms": ".tdms",
        "uff:read_uff": ".uff .unv .uf .uff58 .uff58b .bunv",
    }.items()
    for suffix in suffixes.split()
}
_TABLE_READER = "table_recordings:read_table_recordings"

__all__ = [
    "ReadOptions",
    "find_column",
    "parse_numbers",
    "parse_times",
    "read_recordings",
    "read_table",
]


def __getattr__(name: str) -> Any:
    """Import the exports that depend on Polars on first use."""
    if name not in __all__:
        raise AttributeError(name)
    from edge_agent.files.dates import parse_times
    from edge_agent.files.numbers import parse_numbers
    from edge_agent.files.table_readers import find_column, read_table

    functions = (find_column, parse_numbers, parse_times, read_table)
    return {function.__name__: function for function in functions}[name]


def read_recordings(path: Path, options: ReadOptions = DEFAULT_READ_OPTIONS) -> "list[Recording]":
    """Return the loops, captures or trends in `path`, all of one kind.

    Raise `PlantwatchError` if it has none. What was assumed or left out is logged as a warning.
    """
    from edge_agent.files.limits import check_file_access
    from edge_agent.files.notices import collect_notices
    from edge_agent.files.time_range import select_time_range

    read = resolve_name(f"{__name__}.{_READERS_BY_SUFFIX.get(path.suffix.lower(), _TABLE_READER)}")
    with check_file_access(path), collect_notices(path):
        return select_time_range(read(path, options), options)
