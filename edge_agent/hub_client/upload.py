"""Builds sync requests from the notes and recordings that the hub has not acknowledged."""

import hashlib
import uuid
import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from typing import IO

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from edge_agent.hub_protocol.archive import MAX_MEMBER_BYTES, REQUEST_MEMBER, SIGNATURE_MEMBER
from edge_agent.hub_protocol.messages import (
    MAX_ITEMS,
    Acknowledgement,
    AgentStatusReport,
    StoredNote,
    SyncRequest,
    UploadedNote,
)
from edge_agent.store.history import HistoryStore
from edge_agent.store.state import StateStore
from edge_agent.store.uploads import UploadLog, mark_all_unsent

# Upper bound on the metadata that one note or recording adds to a request.
OVERHEAD_BYTES = 250


@dataclass(frozen=True, slots=True)
class UploadQueue:
    """An outbox backed by the agent's stores. `asset_ids` are the assets that it monitors."""

    agent: str
    asset_ids: Collection[str]
    state: StateStore
    history: HistoryStore
    log: UploadLog

    def count_pending(self) -> tuple[int, int]:
        """Return the counts of unacknowledged notes and recordings."""
        return self.state.count_unsent_notes(), self.history.count_unsent()

    def write_request(
        self,
        file: IO[bytes],
        report: AgentStatusReport,
        bundles: list[str],
        target_bytes: int,
        signing_key: Ed25519PrivateKey | None = None,
        *,
        cases_digest: str | None = None,
    ) -> SyncRequest:
        """Write a request archive to `file`, adding items until it reaches `target_bytes`.

        Notes have the highest priority, then alarm evidence, then other recordings, oldest first.
        """
        notes, recordings, size_bytes = [], [], 0
        max_item_count = min(MAX_ITEMS, target_bytes // OVERHEAD_BYTES)
        for fingerprint, text in self.state.load_unsent_notes(max_item_count):
            note = StoredNote.model_validate_json(text)
            monitors_asset = note.asset in self.asset_ids
            notes.append(
                UploadedNote(fingerprint=fingerprint, monitors_asset=monitors_asset, note=note)
            )
            size_bytes += len(text) + OVERHEAD_BYTES
            if size_bytes >= min(target_bytes, MAX_MEMBER_BYTES // 2):
                break
        digest = hashlib.sha256()
        with zipfile.ZipFile(file, "w") as archive:
            for number, time_s, blob in self.history.iter_unsent(max_item_count, MAX_MEMBER_BYTES):
                if size_bytes >= target_bytes:
                    break
                archive.writestr(f"recordings/{number}", blob)
                if signing_key:
                    digest.update(hashlib.sha256(blob).digest())
                recordings.append((number, time_s))
                size_bytes += len(blob) + OVERHEAD_BYTES
            sync_request = SyncRequest(
                agent=self.agent,
                id=uuid.uuid4().hex,
                report=report,
                bundles=bundles,
                notes=notes,
                recordings=recordings,
                acknowledged_ids=self.log.load_request_ids(),
                public_key=signing_key.public_key().public_bytes_raw().hex()
                if signing_key
                else None,
                recordings_digest=digest.hexdigest() if signing_key else None,
                cases_digest=cases_digest,
            )
            text = sync_request.model_dump_json().encode()
            archive.writestr(REQUEST_MEMBER, text)
            if signing_key:
                archive.writestr(SIGNATURE_MEMBER, signing_key.sign(text))
        return sync_request

    def apply_acknowledgement(self, acknowledgement: Acknowledgement) -> None:
        """Mark the notes and recordings in `acknowledgement` as sent.

        After a crash between any two of these steps, items are sent again rather than lost.
        """
        if acknowledgement.resend_all:
            mark_all_unsent(self.state, self.history)
        if acknowledgement.is_logged:
            earlier_ids = [] if acknowledgement.resend_all else self.log.load_request_ids()
            self.log.save_request_ids([*earlier_ids, acknowledgement.request_id])
        self.state.mark_notes_sent(acknowledgement.notes)
        self.history.mark_sent(acknowledgement.recordings)
