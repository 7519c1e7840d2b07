"""Reports what a reader assumed or left out, as warnings that name the file."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

MAX_NOTICES = 20  # per file

log = logging.getLogger(__name__)
_notices: ContextVar[dict[str, None]] = ContextVar("notices")


def add_notice(text: str) -> None:
    """Add `text` to the notices of the file being read, once."""
    _notices.get({})[text] = None


@contextmanager
def collect_notices(path: Path) -> Iterator[None]:
    """Log the notices added in the block, unless it raises. By default they go to stderr."""
    notices: dict[str, None] = {}
    token = _notices.set(notices)
    try:
        yield
    finally:
        _notices.reset(token)
    for text in list(notices)[:MAX_NOTICES]:
        log.warning("Note: %s: %s", path, text)
    if len(notices) > MAX_NOTICES:
        log.warning("Note: %s: %d more notes are not shown", path, len(notices) - MAX_NOTICES)
