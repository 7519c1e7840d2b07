"""Writes a file atomically: a crash or power failure leaves the old or the new content."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from edge_agent.core.errors import PlantwatchError


@contextmanager
def open_atomic(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file of mode 0600, which replaces `path` if no exception is raised."""
    try:
        descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file)
            Path(name).replace(path)
        finally:
            Path(name).unlink(missing_ok=True)
        directory_descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(directory_descriptor)
        finally:
            os.close(directory_descriptor)
    except OSError as error:
        raise PlantwatchError(f"cannot write {path}: {error.strerror}") from error


def require_owner(directory: Path) -> None:
    """Raise if another user owns `directory`: the service could not open files created there."""
    if directory.exists() and (owner := directory.stat().st_uid) != os.geteuid():
        raise PlantwatchError(f"{directory} belongs to another user: use sudo -u '#{owner}'")
