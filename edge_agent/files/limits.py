"""Size limits on input files, checked before decompression."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from edge_agent.core.errors import PlantwatchError

MAX_FILE_BYTES = 4 * 2**30
MAX_UNPACKED_BYTES = 2**30
MAX_LINE_CHARACTERS = 2**20
MAX_COLUMNS = 20_000
MAX_VALUES = 200_000_000  # streamed and parsed: a year of six columns at 1 Hz
MAX_ROWS = 40_000_000  # 15 months at 1 Hz
MAX_ARRAY_VALUES = 2**27  # 512 MiB as float32
MAX_WAVEFORM_TABLE_VALUES = 2**26
MAX_TEXT_BYTES = 2**27  # parsed to Python objects: LVM, UFF, HTML and XML
MAX_CELL_TEXT_BYTES = 2**28  # in a sheet, or in a block of a Parquet file
MAX_CELLS = 30_000_000  # loaded as text, such as a sheet or a table of notes


def check_limit(amount: int, limit: int, unit_name: str) -> None:
    if amount > limit:
        raise PlantwatchError(f"exceeds the limit of {limit:,} {unit_name}: split it")


def check_archive(archive: zipfile.ZipFile) -> None:
    """Check the declared uncompressed size, beyond which `zipfile` does not read."""
    unpacked_bytes = sum(member.file_size for member in archive.infolist())
    check_limit(unpacked_bytes, MAX_UNPACKED_BYTES, "bytes once unpacked")


@contextmanager
def check_file_access(path: Path) -> Iterator[None]:
    """Check the type and size of `path`, and prefix errors raised in the block with the path."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise PlantwatchError("is not a file")
        if size == 0:
            raise PlantwatchError("is empty")
        check_limit(size, MAX_FILE_BYTES, "bytes")
        yield
    except PlantwatchError as error:
        raise PlantwatchError(f"{path}: {error}") from error
    except MemoryError as error:
        raise PlantwatchError(f"{path}: does not fit in the available memory: split it") from error
    except OSError as error:
        raise PlantwatchError(f"{path}: {error.strerror or error}") from error


@contextmanager
def translate_format_errors(format_name: str) -> Iterator[None]:
    """Convert any exception from a third-party parser of `format_name` to a `PlantwatchError`."""
    try:
        yield
    except (PlantwatchError, PermissionError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust extension is not an `Exception`
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise PlantwatchError(f"is not a readable {format_name} file: {cause}") from error
