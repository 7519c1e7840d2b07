"""The hub's signing key, and the verification of the archives that agents sign."""

import hashlib

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from edge_agent.hub_protocol.archive import REQUEST_MEMBER, SIGNATURE_MEMBER, Archive, ArchiveError
from edge_agent.hub_protocol.keys import KEY_ID_LENGTH, PEM, ensure_private_key, load_private_key
from edge_agent.hub_protocol.messages import SyncRequest
from trainer.hub.agents import AgentStore
from trainer.hub.config import HubConfig


def load_signing_key(config: HubConfig) -> Ed25519PrivateKey:
    return load_private_key(config.signing_key_file or ensure_private_key(config.state_dir))


def serialize_public_key(key: Ed25519PrivateKey) -> bytes:
    return key.public_key().public_bytes(PEM, serialization.PublicFormat.SubjectPublicKeyInfo)


def verify_exported_archive(agents: AgentStore, request: SyncRequest, archive: Archive) -> None:
    """Raise `ArchiveError` unless the agent's key signed the archive. The first key is pinned.

    Release 0.1.0 did not sign, so an unsigned archive is accepted until a key is pinned.
    """
    agents.require_enrolled(request.agent)
    pinned_key = agents.get_public_key(request.agent)
    if pinned_key and request.public_key != pinned_key:
        signer = f"by key {request.public_key[:KEY_ID_LENGTH]}" if request.public_key else "by none"
        raise ArchiveError(
            f"{request.agent} signs with key {pinned_key[:KEY_ID_LENGTH]}, and this archive is "
            f"signed {signer}. If its state_dir was replaced, enrol it again with `hub token`"
        )
    if request.public_key is None:
        return
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(request.public_key))
        key.verify(archive.read(SIGNATURE_MEMBER), archive.read(REQUEST_MEMBER))
    except InvalidSignature:
        raise ArchiveError("the signature does not match: the archive was modified") from None
    digest = hashlib.sha256()
    for number, _ in request.recordings:
        digest.update(hashlib.sha256(archive.read(f"recordings/{number}")).digest())
    if digest.hexdigest() != request.recordings_digest:
        raise ArchiveError("the signature does not match: a recording was modified")
    agents.pin_public_key(request.agent, request.public_key)
