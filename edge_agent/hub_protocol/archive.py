"""The uncompressed ZIP container of a sync request or response, sent over HTTP or as a file."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import orjson

from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.messages import FORMAT_VERSION, VersionedMessage
from edge_agent.settings.load import validate_settings

MessageT = TypeVar("MessageT", bound=VersionedMessage)

REQUEST_MEMBER, RESPONSE_MEMBER, SIGNATURE_MEMBER = "parcel.json", "reply.json", "signature"
MAX_MEMBER_BYTES = 64 * 2**20
MAX_HTTP_BYTES = 80 * 2**20
MAX_FILE_BYTES = 4 * 2**30


class ArchiveError(PlantwatchError):
    """A sync request or response is invalid."""


class Archive:
    """Reads ZIP members into memory by name and verifies their CRC. It never extracts to disk."""

    def __init__(self, file: IO[bytes]) -> None:
        size_bytes = file.seek(0, os.SEEK_END)
        if size_bytes > MAX_FILE_BYTES:
            raise ArchiveError(f"the archive exceeds {MAX_FILE_BYTES // 2**30} GiB")
        with _translate_parse_errors():
            self._zip = zipfile.ZipFile(file)
        members = self._zip.infolist()
        # Reject ZIP bombs: uncompressed, non-overlapping members cannot exceed the file size.
        is_compressed = any(member.compress_type != zipfile.ZIP_STORED for member in members)
        if is_compressed or sum(member.compress_size for member in members) > size_bytes:
            raise ArchiveError("the archive is compressed: use the unmodified exported file")

    def read(self, name: str) -> bytes:
        try:
            member = self._zip.getinfo(name)
        except KeyError:
            raise ArchiveError(
                f"the archive contains no {name}{_MISSING_MEMBER_HINTS.get(name, '')}"
            ) from None
        if member.compress_size > MAX_MEMBER_BYTES:
            raise ArchiveError(f"{name} in the archive exceeds {MAX_MEMBER_BYTES // 2**20} MiB")
        with _translate_parse_errors():
            return self._zip.read(member)


_MISSING_MEMBER_HINTS = {
    REQUEST_MEMBER: ": pass the file that `plantwatch archive export` wrote",
    RESPONSE_MEMBER: ": pass the file that `plantwatch-trainer hub export` wrote",
}


def parse_message(model: type[MessageT], text: bytes, name: str) -> MessageT:
    """Validate the JSON in `text` as `model`. `name` identifies the source in error messages."""
    with _translate_parse_errors():
        fields = orjson.loads(text)
        version = int(fields["format_version"])
    if version > FORMAT_VERSION:
        raise ArchiveError(
            f"{name} has format {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade Plantwatch"
        )
    try:
        return validate_settings(model, fields, name)
    except PlantwatchError as error:
        raise ArchiveError(str(error)[:500]) from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with path.open("rb") as file:
            yield Archive(file)
    except ArchiveError as error:
        raise ArchiveError(f"{path}: {error}") from None
    except OSError as error:
        raise PlantwatchError(f"{error.filename or path}: {error.strerror}") from error


@contextmanager
def _translate_parse_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile raises many exception types on corrupt input
        raise ArchiveError(
            f"the archive is corrupt, or not a Plantwatch archive: {error}"
        ) from error
