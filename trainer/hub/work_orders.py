"""Imports a maintenance system's work orders as notes."""

import shutil
import tempfile
from pathlib import Path
from typing import IO, Literal

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions
from edge_agent.hub_protocol.messages import StoredNote, UploadedNote
from edge_agent.user_requests import (
    MAX_LABEL_CHARACTERS,
    MAX_NOTE_CHARACTERS,
    Label,
    Request,
    RequestError,
)
from trainer.hub.store import Store
from trainer.tll.note_tables import NoteTable, read_notes


class ImportRequest(Request):
    """The fields of the import form, named like the options of `hub import-notes`."""

    agent: Label
    text: Label = "text"
    asset: Label = "asset"
    date: Label = "date"
    sheet: Label | None = None
    encoding: Label = ReadOptions().encoding
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    timezone: Label | None = None


def read_uploaded_notes(file: IO[bytes], filename: str, request: ImportRequest) -> NoteTable:
    options = ReadOptions(**request.model_dump(exclude={"agent", "text", "asset", "date"}))
    suffix = Path(filename).suffix[:8]
    with tempfile.NamedTemporaryFile(suffix=suffix if suffix[1:].isalnum() else "") as copy:
        shutil.copyfileobj(file, copy)
        copy.flush()
        try:
            return read_notes(Path(copy.name), request.text, request.asset, request.date, options)
        except PlantwatchError as error:
            raise RequestError(str(error).replace(copy.name, filename)) from error


def import_notes(store: Store, agent: str, table: NoteTable) -> str:
    """Store the new notes in `table` under `agent`, and return a summary."""
    store.agents.require_enrolled(agent)
    agent_assets = (entry.asset.split("/", 1) for entry in store.recordings.list_metadata())
    assets = {asset.casefold(): asset for owner, asset in agent_assets if owner == agent}
    notes = []
    for row, text, asset_name in zip(table.notes, table.texts, table.asset_names, strict=True):
        if not (text.strip() or row.verdict):
            continue
        alarm = {"fault": row.fault, "ts_ms": 1000 * (row.event_s or row.time_s)}
        note = StoredNote.model_validate(
            {
                "asset": assets.get(row.asset, asset_name[:MAX_LABEL_CHARACTERS]),
                "ts": row.time_s,
                "text": text[:MAX_NOTE_CHARACTERS],
                "verdict": row.verdict,
                "alarm": alarm if row.verdict else None,
            }
        )
        # The fingerprint excludes the row id, because the next export may renumber its rows.
        fingerprint = note.model_copy(update={"asset": row.asset}).compute_fingerprint(0)
        note = note.model_copy(update={"id": row.id[:MAX_LABEL_CHARACTERS]})
        notes.append(
            UploadedNote(fingerprint=fingerprint, monitors_asset=row.asset in assets, note=note)
        )
    previous_count = sum(store.note_store.count_by_agent().values())
    store.note_store.add(agent, notes)
    new_count = sum(store.note_store.count_by_agent().values()) - previous_count
    skipped_count = table.skipped_row_count + len(table.notes) - len(notes)
    return (
        f"Of {len(notes):,} notes, {new_count:,} are new, "
        f"and {sum(note.monitors_asset for note in notes):,} "
        f"are about assets that {agent} has recorded. "
        f"{skipped_count:,} rows lack an asset, a date or text."
    )
