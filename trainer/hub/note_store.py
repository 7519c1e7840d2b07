"""Stores the agents' notes, their latest classification, and engineers' corrections."""

import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import orjson

from edge_agent.hub_protocol.messages import StoredNote, UploadedNote
from edge_agent.user_requests import RequestError
from trainer.hub.corrections import (
    Classifications,
    CorrectedAnalysis,
    Correction,
    CorrectionRequest,
    apply_corrections,
    find_assigned_group,
    list_reclassified_notes,
)
from trainer.tll.taxonomy import Group, Phase

UNCLASSIFIED = dict.fromkeys(("cluster", "group", "phase", "confidence", "reason", "x", "y"))


class HubNote(NamedTuple):
    number: int
    agent: str
    note: StoredNote


class NoteStore:
    def __init__(
        self, database: sqlite3.Connection, withdraw_models: Callable[[set[int]], object]
    ) -> None:
        """`withdraw_models` is called with the numbers of the notes that a change reclassifies."""
        self._database = database
        self._withdraw_models = withdraw_models

    def add(self, agent: str, notes: Sequence[UploadedNote]) -> None:
        """Store `notes`. A note from several agents belongs to the one that monitors its asset."""
        with self._database as database:
            for uploaded in notes:
                parameters = (
                    uploaded.fingerprint,
                    agent,
                    uploaded.monitors_asset,
                    uploaded.note.model_dump_json(),
                )
                # If two agents monitor the same asset id, they are at different sites, so both
                # notes are stored.
                database.execute(
                    "UPDATE OR IGNORE notes SET agent = ?2, watched = 1, note = ?4"
                    " WHERE fingerprint = ?1 AND ?3 AND NOT watched",
                    parameters,
                )
                database.execute(
                    "INSERT OR IGNORE INTO notes SELECT NULL, ?1, ?2, ?3, ?4"
                    " WHERE ?3 OR NOT EXISTS (SELECT 1 FROM notes WHERE fingerprint = ?1)",
                    parameters,
                )

    def load_notes(self) -> list[HubNote]:
        rows = self._database.execute("SELECT number, agent, note FROM notes ORDER BY number")
        return [
            HubNote(number, agent, StoredNote.model_validate_json(text))
            for number, agent, text in rows
        ]

    def count_by_agent(self) -> dict[str, int]:
        return dict(self._database.execute("SELECT agent, count(*) FROM notes GROUP BY agent"))

    def count_unanalyzed(self) -> int:
        query = "SELECT count(*) FROM notes WHERE number > (SELECT last_note FROM reading)"
        return self._database.execute(query).fetchone()[0]

    def load_corrections(self) -> dict[int, Correction]:
        rows = self._database.execute("SELECT number, correction FROM corrections ORDER BY number")
        return {number: Correction.model_validate_json(text) for number, text in rows}

    def save_analysis(self, notes: Classifications, cluster_names: Mapping[int, str]) -> None:
        """Store a run's classification of `notes`, without corrections."""
        clusters = [{"id": cluster_id, "name": name} for cluster_id, name in cluster_names.items()]
        document = orjson.dumps(
            {"notes": list(notes.items()), "clusters": clusters}, option=orjson.OPT_SERIALIZE_NUMPY
        )
        with self._database as database:
            database.execute(
                "UPDATE reading SET revision = revision + 1, last_note = ?, corrections = 0,"
                " document = ?",
                (max(notes, default=0), document),
            )

    def load_analysis(self) -> tuple[int, CorrectedAnalysis]:
        """Return the latest run's revision, and its classification with all corrections applied."""
        row = self._database.execute("SELECT revision, document FROM reading").fetchone()
        document = orjson.loads(row["document"])
        names = {cluster["id"]: cluster["name"] for cluster in document["clusters"]}
        analysis = apply_corrections(dict(document["notes"]), names, self.load_corrections())
        return row["revision"], analysis

    def correct(self, request: CorrectionRequest) -> None:
        """Store `request` as a list of note numbers, which stay valid after reclustering."""
        revision, (classifications, clusters) = self.load_analysis()
        cluster_ids = {*request.clusters, *([] if request.into is None else [request.into])}
        if cluster_ids and request.revision != revision:
            raise RequestError("the notes have been clustered again: reload, and repeat the change")
        if unknown := cluster_ids - set(clusters):
            raise RequestError(f"there is no cluster {min(unknown)}")
        if unknown := set(request.notes) - set(classifications):
            raise RequestError(f"note {min(unknown)} has not been classified yet")
        if not (request.notes or request.clusters):
            raise RequestError("specify `clusters` or `notes`")
        notes, target_notes = set(request.notes), []
        for number, classification in classifications.items():
            if classification["cluster"] in request.clusters:
                notes.add(number)
            elif classification["cluster"] == request.into:
                target_notes.append(number)
        target_name = None if request.into is None else clusters[request.into]["name"]
        correction = Correction(
            notes=sorted(notes),
            name=request.name or target_name,
            group=request.group or find_assigned_group(classifications[n] for n in target_notes),
            phase=request.phase,
            undo=request.undo,
            target_notes=target_notes,
            last_note=max(classifications),
            created_s=time.time(),
        )
        self._withdraw_models(list_reclassified_notes({}, {0: correction}))
        with self._database as database:
            query = "INSERT INTO corrections VALUES (NULL, ?)"
            database.execute(query, (correction.model_dump_json(),))

    def delete_correction(self, number: int) -> None:
        correction = self.load_corrections().get(number)
        if correction is None:
            raise RequestError(f"there is no correction {number}")
        self._withdraw_models(list_reclassified_notes({number: correction}, {}))
        with self._database as database:
            database.execute("DELETE FROM corrections WHERE number = ?", (number,))

    def describe(self, label_counts: dict[int, int]) -> dict[str, Any]:
        """Return the clusters, and every note with its classification.

        `label_counts` maps a note's number to the count of recordings that it labels.
        """
        revision, (classifications, clusters) = self.load_analysis()
        keys = ("id", "asset", "ts", "text", "author", "verdict")
        rows = self._database.execute("SELECT number, agent, note FROM notes ORDER BY number")
        notes = [
            {"number": number, "agent": agent, "labelled": label_counts.get(number, 0)}
            | {key: note[key] for key in keys}
            | {"fault": (note.get("alarm") or {}).get("fault")}
            | classifications.get(number, UNCLASSIFIED)
            for number, agent, text in rows
            if (note := orjson.loads(text))
        ]
        return {
            "revision": revision,
            "groups": list(Group),
            "phases": list(Phase),
            "clusters": list(clusters.values()),
            "notes": notes,
            "corrections": [
                {"number": number} | correction.model_dump(exclude={"target_notes", "last_note"})
                for number, correction in self.load_corrections().items()
            ],
        }
