"""The Ed25519 keys with which a hub signs its responses, and an agent its exported archives."""

import fcntl
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.connections import read_secret
from edge_agent.store.atomic_write import open_atomic

PEM = serialization.Encoding.PEM
KEY_ID_LENGTH = 16  # hexadecimal digits


def load_private_key(path: Path) -> Ed25519PrivateKey:
    try:
        key = serialization.load_pem_private_key(read_secret(path).encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise PlantwatchError(f"{path} is not an unencrypted Ed25519 private key in PEM form")
    return key


def ensure_private_key(directory: Path) -> Path:
    """The path of the key in a state directory, which is generated on first use."""
    path = directory / "signing.key"
    with (directory / "signing.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the service and a command may start concurrently
        if not path.exists():
            key_format = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            with open_atomic(path) as file:
                file.write(Ed25519PrivateKey.generate().private_bytes(PEM, *key_format))
    return path
