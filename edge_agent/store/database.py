"""Opens a versioned SQLite database."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_agent.core.errors import PlantwatchError

WAL_LIMIT_BYTES = 4 * 2**20


class CorruptDatabaseError(PlantwatchError):
    """The file is not a valid database."""


def open_database(path: Path, migrations: Sequence[str], *, durable: bool) -> sqlite3.Connection:
    """Open `path`, first running the `migrations` that are not yet applied.

    Its format version is the number of migrations, so a released one is never edited. With
    `durable`, a commit survives a power failure; otherwise only a crash. Use it from one thread at
    a time, and write inside `with database:`.
    """
    if not path.exists():
        _create_database(path, migrations)
    elif not path.stat().st_size:  # checked first, as SQLite would delete its write-ahead log
        raise _create_empty_file_error(path)
    try:
        database = sqlite3.connect(path, check_same_thread=False)
        database.row_factory = sqlite3.Row
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > len(migrations):
            database.close()
            raise PlantwatchError(
                f"{path} has format {version}, and this release reads up to {len(migrations)}: "
                "upgrade Plantwatch, or restore the backup from before the upgrade"
            )
        if version == 0:
            database.close()
            raise _create_empty_file_error(path)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute(f"PRAGMA journal_size_limit = {WAL_LIMIT_BYTES}")
        database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        for number, script in enumerate(migrations[version:], start=version + 1):
            database.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
    except sqlite3.Error as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            database.close()
            raise CorruptDatabaseError(f"{path} is damaged ({error}): restore a backup") from error
        raise PlantwatchError(f"cannot open {path}: {error}") from error
    return database


def rename_damaged_database(path: Path) -> Path:
    """Prefix `damaged-` to the database's files, and return its new path."""
    for file in path.parent.glob(f"{path.name}*"):
        file.replace(file.with_name(f"damaged-{file.name}"))
    return path.with_name(f"damaged-{path.name}")


def _create_database(path: Path, migrations: Sequence[str]) -> None:
    """The file appears complete or not at all, so an empty one is always a damaged one."""
    script = f"{'; '.join(migrations)}; PRAGMA user_version = {len(migrations)}"
    try:
        with TemporaryDirectory(prefix=".new-", dir=path.parent) as directory:
            temporary_path = Path(directory, path.name)
            with closing(sqlite3.connect(temporary_path)) as database:
                database.execute("PRAGMA auto_vacuum = FULL")  # deleting rows shrinks the file
                database.executescript(f"BEGIN; {script}; COMMIT")
                database.execute("PRAGMA journal_mode = WAL")
            if not path.exists():  # another process may have created it
                for suffix in ("-wal", "-shm"):  # those of a deleted database
                    Path(f"{path}{suffix}").unlink(missing_ok=True)
                temporary_path.replace(path)
    except (sqlite3.Error, OSError) as error:
        raise PlantwatchError(f"cannot open {path}: {error}") from error


def _create_empty_file_error(path: Path) -> CorruptDatabaseError:
    return CorruptDatabaseError(
        f"{path} is damaged (it is empty): restore a backup, or delete it to start without its data"
    )


def get_used_bytes(database: sqlite3.Connection) -> int:
    page_count, free_page_count, page_bytes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (page_count - free_page_count) * page_bytes
