"""Stores an agent's sync request and writes the signed response, for HTTP and file transfer."""

import logging
import sqlite3
import time
import zipfile
from collections.abc import Collection, Iterator
from typing import IO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.archive import (
    REQUEST_MEMBER,
    RESPONSE_MEMBER,
    SIGNATURE_MEMBER,
    Archive,
    parse_message,
)
from edge_agent.hub_protocol.bundle_store import compute_digest
from edge_agent.hub_protocol.cases import CASES_MEMBER
from edge_agent.hub_protocol.messages import (
    Acknowledgement,
    ModelAssignment,
    RecordingKey,
    SyncRequest,
    SyncResponse,
)
from trainer.hub.case_index import encode_case_list
from trainer.hub.store import Store

log = logging.getLogger(__name__)

TRANSACTION_BYTES = 16 * 2**20


def read_sync_request(archive: Archive) -> SyncRequest:
    return parse_message(SyncRequest, archive.read(REQUEST_MEMBER), REQUEST_MEMBER)


def store_sync_request(
    store: Store, sync_request: SyncRequest, archive: Archive
) -> Acknowledgement:
    """Store the request's notes and recordings, and return the acknowledgement.

    The acknowledgement lists only committed items. Storing is idempotent.
    """
    store.agents.require_enrolled(sync_request.agent)
    store.note_store.add(sync_request.agent, sync_request.notes)
    stored_keys: list[RecordingKey] = []
    problem = ""
    try:
        for batch in _iter_recording_batches(sync_request, archive):
            # Unreadable recordings are acknowledged too, or they would block the agent's outbox.
            if unreadable_count := store.recordings.add(sync_request.agent, list(batch.values())):
                problem = "some recordings were unreadable, and are dropped"
                log.warning(
                    "%s sent %d unreadable recordings", sync_request.agent, unreadable_count
                )
            stored_keys += batch
    except (sqlite3.OperationalError, OSError) as error:
        problem = f"recordings cannot be stored: {error}"
    fingerprints = [note.fingerprint for note in sync_request.notes]
    acknowledgement = Acknowledgement(
        request_id=sync_request.id,
        notes=fingerprints,
        recordings=stored_keys,
        problem=problem,
        resend_all=not store.agents.has_requests(sync_request.agent, sync_request.acknowledged_ids),
    )
    store.agents.record_sync(sync_request.agent, time.time(), sync_request.report, acknowledgement)
    return acknowledgement


def write_sync_response(
    store: Store,
    key: Ed25519PrivateKey,
    file: IO[bytes],
    agent: str,
    acknowledgement: Acknowledgement,
    cached_digests: Collection[str] = (),
    cached_cases_digest: str | None = "",
) -> None:
    """Write the signed response archive for `agent` to `file`.

    It contains `acknowledgement`, the model assignment, and the assigned bundles that are not in
    `cached_digests`. It contains the cases unless `cached_cases_digest` is their digest, or None.
    """
    cases = None if cached_cases_digest is None else encode_case_list(store.config, agent)
    cases_digest = compute_digest(cases) if cases else None
    assignment = ModelAssignment(
        agent=agent, issued_s=time.time(), models=store.models.get_selections()
    )
    response = SyncResponse(
        agent=agent,
        acknowledgement=acknowledgement,
        assignment=assignment,
        cases_digest=cases_digest,
    )
    text = response.model_dump_json().encode()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(RESPONSE_MEMBER, text)
        archive.writestr(SIGNATURE_MEMBER, key.sign(text))
        if cases and cases_digest != cached_cases_digest:
            archive.writestr(CASES_MEMBER, cases)
        for digest in assignment.bundles - set(cached_digests):
            try:
                for name, content in store.models.bundle_store.read_files(digest).items():
                    archive.writestr(f"bundles/{digest}/{name}", content)
            except PlantwatchError as error:  # the agent still needs the acknowledgement
                log.error("cannot send a model to %s: %s. Roll back, or retrain.", agent, error)


def _iter_recording_batches(
    sync_request: SyncRequest, archive: Archive
) -> Iterator[dict[RecordingKey, bytes]]:
    batch, size_bytes = {}, 0
    for number, time_s in dict(sync_request.recordings).items():
        blob = batch[number, time_s] = archive.read(f"recordings/{number}")
        size_bytes += len(blob)
        if size_bytes >= TRANSACTION_BYTES:
            yield batch
            batch, size_bytes = {}, 0
    if batch:
        yield batch
