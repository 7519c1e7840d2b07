"""The client's certificate, the trust in a server's, and the choice of a security policy."""

import hashlib
import os
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from asyncua import ua
from asyncua.crypto import cert_gen, security_policies
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes
from cryptography.x509.oid import ExtendedKeyUsageOID

from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.opcua import OpcUaServerConfig

CERTIFICATE_LIFETIME_DAYS = 20 * 365
# In order of preference. The policies that rely on SHA-1 are deprecated, and never used.
POLICIES: dict[str, type[security_policies.SecurityPolicy]] = {
    policy.URI: policy
    for policy in (
        security_policies.SecurityPolicyAes256Sha256RsaPss,
        security_policies.SecurityPolicyAes128Sha256RsaOaep,
        security_policies.SecurityPolicyBasic256Sha256,
    )
}
MODES = {
    "sign_and_encrypt": ua.MessageSecurityMode.SignAndEncrypt,
    "sign": ua.MessageSecurityMode.Sign,
    "none": ua.MessageSecurityMode.None_,
}
_PEM_MARKER = b"-----BEGIN"


class SetupError(PlantwatchError):
    """The connection fails until someone changes the configuration or the server."""


class SettingNames(NamedTuple):
    """How an error names a setting: as a key of the configuration, or as an option."""

    security: str = "`security: {}` in its opcua entry"
    fingerprint: str = "`server_fingerprint: {}` in its opcua entry"
    credentials: str = "username and password_file"


class ClientIdentity(NamedTuple):
    certificate: x509.Certificate
    private_key: PrivateKeyTypes
    application_uri: str


def get_certificate_path(config: OpcUaServerConfig, state_dir: Path) -> Path:
    return config.cert_file or (state_dir / "opcua" / "client.der").absolute()


def check_credential_files(config: OpcUaServerConfig) -> None:
    """Load every secret and certificate that `config` names. Nothing is created."""
    config.read_username()
    config.read_password()
    list_trusted_fingerprints(config)
    if config.cert_file and config.key_file:
        _load_identity(config.cert_file, config.key_file)


def load_or_create_identity(config: OpcUaServerConfig, state_dir: Path) -> ClientIdentity:
    certificate_path = get_certificate_path(config, state_dir)
    key_path = config.key_file or certificate_path.with_suffix(".key")
    if not config.cert_file:
        try:
            if not certificate_path.exists():
                _create_identity(certificate_path, key_path)
        except OSError as error:
            raise SetupError(f"cannot create {certificate_path}: {error.strerror}") from error
    return _load_identity(certificate_path, key_path)


def select_endpoint(
    endpoints: Sequence[ua.EndpointDescription], security: str, names: SettingNames
) -> ua.EndpointDescription:
    policy_uris = {name: list(POLICIES) for name in MODES}
    policy_uris["none"] = [security_policies.SecurityPolicyNone.URI]
    by_policy = {(item.SecurityMode, item.SecurityPolicyUri): item for item in endpoints}
    offered = {
        name: [by_policy[mode, uri] for uri in policy_uris[name] if (mode, uri) in by_policy]
        for name, mode in MODES.items()
    }
    if offered[security]:
        return offered[security][0]
    if not (alternative := next((name for name in MODES if offered[name]), None)):
        supported = ", ".join(uri.partition("#")[2] for uri in POLICIES)
        raise SetupError(f"it offers no supported security policy: enable one of {supported}")
    raise SetupError(
        f"it offers no endpoint with security {security}: enable one on the server, "
        f"or use {names.security.format(alternative)}"
    )


def list_trusted_fingerprints(config: OpcUaServerConfig) -> list[str]:
    fingerprints = [config.server_fingerprint] if config.server_fingerprint else []
    if config.server_cert_file:
        certificate = _load_certificate(config.server_cert_file)
        fingerprints.append(compute_fingerprint(encode_certificate(certificate)))
    return fingerprints


def verify_server_certificate(
    chain: bytes | None, config: OpcUaServerConfig, names: SettingNames
) -> x509.Certificate:
    """Return the first certificate of the DER `chain`, if `config` trusts it."""
    if not chain:
        raise SetupError("it presents no certificate")
    der = chain[: int.from_bytes(chain[2:4], "big") + 4]  # the length of the outer SEQUENCE
    try:
        certificate = x509.load_der_x509_certificate(der)
    except ValueError as error:
        raise SetupError(f"its certificate is invalid: {error}") from error
    trusted = list_trusted_fingerprints(config)
    if (fingerprint := compute_fingerprint(der)) not in trusted:
        thumbprint = hashlib.sha1(der, usedforsecurity=False).hexdigest().upper()
        raise SetupError(
            f"its certificate {'differs from the trusted one' if trusted else 'is not trusted yet'}"
            f". If the server's own settings show the thumbprint {thumbprint} "
            f"({certificate.subject.rfc4514_string()!a}), "
            f"use {names.fingerprint.format(fingerprint)}"
        )
    return certificate


def compute_fingerprint(der: bytes) -> str:
    return f"sha256:{hashlib.sha256(der).hexdigest()}"


def encode_certificate(certificate: x509.Certificate) -> bytes:
    return certificate.public_bytes(serialization.Encoding.DER)


def _create_identity(certificate_path: Path, key_path: Path) -> None:
    hostname = socket.gethostname()
    key = cert_gen.generate_private_key()
    certificate = cert_gen.generate_self_signed_app_certificate(
        key,
        f"Plantwatch@{hostname}"[:64],
        {"organizationName": "Plantwatch"},
        [x509.UniformResourceIdentifier(f"urn:{hostname}:plantwatch"), x509.DNSName(hostname)],
        [ExtendedKeyUsageOID.CLIENT_AUTH, ExtendedKeyUsageOID.SERVER_AUTH],
        CERTIFICATE_LIFETIME_DAYS,
    )
    certificate_path.parent.mkdir(parents=True, exist_ok=True)
    # The certificate is written last, so its existence implies a complete key.
    for path, content, mode in (
        (key_path, cert_gen.dump_private_key_as_pem(key), 0o600),
        (certificate_path, encode_certificate(certificate), 0o644),
    ):
        temporary_path = path.with_name(f"{path.name}.tmp")
        temporary_path.touch(mode)
        with temporary_path.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)


def _load_identity(certificate_path: Path, key_path: Path) -> ClientIdentity:
    certificate = _load_certificate(certificate_path)
    try:
        content = key_path.read_bytes()
        if _PEM_MARKER in content:
            key = serialization.load_pem_private_key(content, None)
        else:
            key = serialization.load_der_private_key(content, None)
    except (OSError, ValueError, TypeError) as error:
        raise SetupError(f"cannot load the unencrypted private key {key_path}: {error}") from error
    if key.public_key() != certificate.public_key():
        raise SetupError(f"{key_path} is not the key of {certificate_path}")
    try:
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        uri = names.get_values_for_type(x509.UniformResourceIdentifier)[0]
    except (x509.ExtensionNotFound, IndexError):
        raise SetupError(f"{certificate_path} needs a URI in its subjectAltName") from None
    return ClientIdentity(certificate, key, uri)


def _load_certificate(path: Path) -> x509.Certificate:
    try:
        content = path.read_bytes()
        if _PEM_MARKER in content:
            return x509.load_pem_x509_certificate(content)
        return x509.load_der_x509_certificate(content)
    except (OSError, ValueError) as error:
        raise SetupError(f"cannot load the certificate {path}: {error}") from error
