"""Content-addressed storage of model bundles: one directory per manifest digest."""

import hashlib
import re
import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import orjson

from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import MANIFEST
from edge_agent.store.atomic_write import open_atomic


def compute_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class BundleStore:
    def __init__(self, directory: Path) -> None:
        self.directory = directory

    def read_files(self, digest: str) -> dict[str, bytes]:
        """Return the bundle's files by name. Raises PlantwatchError on a checksum mismatch."""
        try:
            return _read_verified_files(
                digest, lambda name: (self.directory / digest / name).read_bytes()
            )
        except OSError as error:
            raise PlantwatchError(f"cannot read {error.filename}: {error.strerror}") from error

    def list_valid_digests(self) -> list[str]:
        """Return the digests of the stored bundles whose checksums match."""
        digests = []
        for directory in sorted(self.directory.glob("*/")):
            with suppress(PlantwatchError):
                self.read_files(directory.name)
                digests.append(directory.name)
        return digests

    def add(self, digest: str, read_file: Callable[[str], bytes]) -> None:
        """Verify and store the bundle with `digest`. `read_file` reads one of its files by name."""
        files = _read_verified_files(digest, read_file)
        (self.directory / digest).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with open_atomic(self.directory / digest / name) as file:
                file.write(content)

    def prune_bundles(self, retained_digests: Collection[str]) -> None:
        """Delete every bundle that is not in `retained_digests`."""
        for directory in self.directory.glob("*/"):
            if directory.name not in retained_digests:
                shutil.rmtree(directory, ignore_errors=True)


def _read_verified_files(digest: str, read_file: Callable[[str], bytes]) -> dict[str, bytes]:
    def read_verified_file(name: str, checksum: str) -> bytes:
        if (
            re.fullmatch(r"\w[\w.-]*", name)
            and compute_digest(content := read_file(name)) == checksum
        ):
            return content
        raise PlantwatchError(
            f"bundle {digest[:8]} does not match its signed digest: {name} differs"
        )

    manifest = read_verified_file(MANIFEST, digest)
    checksums = orjson.loads(manifest)["checksums"]
    return {name: read_verified_file(name, checksum) for name, checksum in checksums.items()} | {
        MANIFEST: manifest
    }
