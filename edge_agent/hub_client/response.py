"""Verifies the hub's sync response, and stores the models that it assigns."""

from functools import partial
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.serialization import load_pem_public_key

from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.archive import (
    RESPONSE_MEMBER,
    SIGNATURE_MEMBER,
    Archive,
    ArchiveError,
    parse_message,
)
from edge_agent.hub_protocol.bundle_store import BundleStore
from edge_agent.hub_protocol.messages import ModelAssignment, SyncResponse
from edge_agent.store.atomic_write import open_atomic


def read_public_key(path: Path) -> Ed25519PublicKey:
    try:
        key = load_pem_public_key(path.read_bytes())
    except OSError as error:
        raise PlantwatchError(f"cannot read the hub's key in {path}: {error.strerror}") from error
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise PlantwatchError(f"{path} is not an Ed25519 public key: use the hub's hub.pub")
    return key


def read_verified_response(archive: Archive, key_file: Path, agent: str) -> SyncResponse:
    """Return the response in `archive` after verifying its signature and its recipient.

    The signature also covers the bundles, because the response identifies them by digest.
    """
    text = archive.read(RESPONSE_MEMBER)
    try:
        read_public_key(key_file).verify(archive.read(SIGNATURE_MEMBER), text)
    except InvalidSignature:
        raise ArchiveError(f"the response's signature does not match {key_file}") from None
    sync_response = parse_message(SyncResponse, text, RESPONSE_MEMBER)
    if sync_response.agent != agent:
        raise ArchiveError(
            f"the response is for agent '{sync_response.agent}', and this is '{agent}'"
        )
    return sync_response


class HubModels:
    """The latest model assignment and its bundles, in the agent's state directory."""

    def __init__(self, state_dir: Path) -> None:
        self.bundle_store = BundleStore(state_dir / "models")
        self._assignment_path = self.bundle_store.directory / "lineup.json"

    def load_assignment(self) -> ModelAssignment | None:
        try:
            return parse_message(
                ModelAssignment, self._assignment_path.read_bytes(), str(self._assignment_path)
            )
        except FileNotFoundError:
            return None

    def install_assignment(self, archive: Archive, assignment: ModelAssignment) -> None:
        """Store `assignment` and its bundles from `archive`, then delete unassigned bundles.

        Bundles are written first, so that the stored assignment never refers to a missing one.
        """
        for digest in assignment.bundles - set(self.bundle_store.list_valid_digests()):
            self.bundle_store.add(digest, partial(_read_bundle_file, archive, digest))
        self.bundle_store.directory.mkdir(exist_ok=True)
        with open_atomic(self._assignment_path) as file:
            file.write(assignment.model_dump_json().encode())
        self.bundle_store.prune_bundles(assignment.bundles)


def _read_bundle_file(archive: Archive, digest: str, name: str) -> bytes:
    return archive.read(f"bundles/{digest}/{name}")
