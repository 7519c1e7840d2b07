"""The cases that the hub last sent, in the agent's state directory."""

from functools import lru_cache
from pathlib import Path

from edge_agent.hub_protocol.archive import Archive, ArchiveError, parse_message
from edge_agent.hub_protocol.bundle_store import compute_digest
from edge_agent.hub_protocol.cases import CASES_MEMBER, Case, CaseList
from edge_agent.store.atomic_write import open_atomic

FILE_NAME = "hub_cases.json"


class HubCases:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / FILE_NAME

    def compute_digest(self) -> str:
        """The file's SHA-256, or an empty string if there is no file."""
        return compute_digest(text) if (text := self._read_file()) else ""

    def load_cases(self) -> list[Case]:
        return _parse_cases(text) if (text := self._read_file()) else []

    def install_cases(self, archive: Archive, digest: str | None) -> None:
        """Store the cases in `archive` whose SHA-256 is the signed `digest`.

        If `digest` is None, the hub has no cases for this agent, and the stored ones are deleted.
        """
        if digest is None:
            self._path.unlink(missing_ok=True)
        elif digest != self.compute_digest():
            text = archive.read(CASES_MEMBER)
            if compute_digest(text) != digest:
                raise ArchiveError(f"{CASES_MEMBER} does not match the response's signature")
            _parse_cases(text)
            with open_atomic(self._path) as file:
                file.write(text)

    def _read_file(self) -> bytes:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return b""


@lru_cache(maxsize=1)
def _parse_cases(text: bytes) -> list[Case]:
    return parse_message(CaseList, text, CASES_MEMBER).cases
