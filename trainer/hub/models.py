"""The registry of trained models, and of which ones are assigned to the agents."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson

from edge_agent.hub_protocol.bundle_store import BundleStore, compute_digest
from edge_agent.hub_protocol.messages import KINDS, Kind, ModelSelection
from edge_agent.models.bundle import MANIFEST, STARTER_DIRECTORY, Bundle
from edge_agent.user_requests import RequestError

# A candidate passed the acceptance checks and runs in shadow. A retired model is a rollback target.
CANDIDATE, CURRENT, RETIRED, ROLLED_BACK = "candidate", "current", "retired", "rolled_back"
REJECTED, SUPERSEDED = "rejected", "superseded"
WITHDRAWN = "withdrawn"  # a note that it was trained from has been corrected
MAX_HISTORY_LENGTH = 20
STARTER_DESCRIPTION: dict[str, Any] = {
    "state": "starter",
    "created_s": None,
    "training": None,
    "gate": [],
}


class ModelRegistry:
    def __init__(self, database: sqlite3.Connection, directory: Path) -> None:
        self.bundle_store = BundleStore(directory)
        self._database = database
        self._starter_ids: dict[Kind, str] = {}

    def get_live_directory(self, kind: Kind) -> Path:
        """Return the bundle directory of the live model of `kind`."""
        row = self._find_by_state(kind, CURRENT)
        return self.bundle_store.directory / row["digest"] if row else STARTER_DIRECTORY / kind

    def get_selections(self) -> dict[Kind, ModelSelection]:
        query = "SELECT kind, state, digest FROM models WHERE state IN (?, ?)"
        rows = self._database.execute(query, (CURRENT, CANDIDATE))
        digests = {(kind, state): digest for kind, state, digest in rows}
        return {
            kind: ModelSelection(
                live=digests.get((kind, CURRENT)), shadow=digests.get((kind, CANDIDATE))
            )
            for kind in KINDS
        }

    def get_last_label_digest(self, kind: Kind) -> str | None:
        """Return the digest of the labels that the latest model of `kind` was trained on."""
        query = "SELECT basis FROM models WHERE kind = ? ORDER BY number DESC"
        row = self._database.execute(query, (kind,)).fetchone()
        return row[0] if row else None

    def add(
        self, bundle: Bundle, baseline_id: str, label_digest: str, report: dict[str, Any]
    ) -> str:
        """Register `bundle` and return its state.

        `baseline_id` is the model that the acceptance checks compared it with.
        """
        kind, directory = bundle.manifest.kind, bundle.directory
        assert kind in KINDS
        digest = compute_digest((directory / MANIFEST).read_bytes())
        state = CANDIDATE if all(check["passed"] for check in report["gate"]) else REJECTED
        with self._open_transaction() as database:
            if (
                state == CANDIDATE
                and self._get_model_id(kind, self._find_by_state(kind, CURRENT)) != baseline_id
            ):
                state = SUPERSEDED
            if state == CANDIDATE:
                self.bundle_store.add(digest, lambda name: (directory / name).read_bytes())
                self._update_state(kind, CANDIDATE, SUPERSEDED)
            database.execute(
                "INSERT INTO models VALUES (NULL, ?, ?, ?, ?, NULL, ?, ?)",
                (bundle.id, digest, kind, state, label_digest, orjson.dumps(report)),
            )
            query = "SELECT digest FROM models WHERE state NOT IN (?, ?, ?)"
            self.bundle_store.prune_bundles(
                {row[0] for row in database.execute(query, (REJECTED, SUPERSEDED, WITHDRAWN))}
            )
        return state

    def promote(self, model_id: str) -> None:
        """Make the candidate or rolled-back model `model_id` the live model."""
        with self._open_transaction() as database:
            row = self._find_by_id(model_id)
            if row is None:
                raise RequestError(f"the hub has no model {model_id!r}")
            if row["state"] not in (CANDIDATE, ROLLED_BACK):
                raise RequestError(f"{model_id} is {row['state']}, not a candidate")
            self.bundle_store.read_files(row["digest"])  # raises if the bundle is corrupt
            previous = self._find_by_state(row["kind"], CURRENT)
            self._update_state(row["kind"], CURRENT, RETIRED)
            self._update_state(row["kind"], CANDIDATE, SUPERSEDED)
            database.execute(
                "UPDATE models SET state = ?, previous = ? WHERE id = ?",
                (CURRENT, previous["id"] if previous else None, model_id),
            )

    def withdraw_models(self, note_numbers: set[int]) -> None:
        """Prevent the promotion of each model that was trained from any of `note_numbers`."""
        with self._open_transaction() as database:
            query = "SELECT id, report FROM models WHERE state IN (?, ?)"
            for model_id, report in database.execute(query, (CANDIDATE, ROLLED_BACK)).fetchall():
                if not note_numbers.isdisjoint(orjson.loads(report)["training"]["notes"]):
                    # Without its label digest, the next scheduled run trains a replacement.
                    query = "UPDATE models SET state = ?, basis = '' WHERE id = ?"
                    database.execute(query, (WITHDRAWN, model_id))

    def roll_back(self, kind: Kind, expected_id: str | None = None) -> str:
        """Restore the model that preceded the live model of `kind`, and return its id.

        With `expected_id`, refuse to restore any other model.
        """
        with self._open_transaction() as database:
            row = self._find_by_state(kind, CURRENT)
            if row is None:
                raise RequestError(f"the starter {kind} model is in use: there is no earlier model")
            restored_id = row["previous"] or self._get_model_id(kind, None)
            if expected_id not in (None, restored_id):
                raise RequestError(
                    f"the model in use is now {row['id']}, and rolling back would restore "
                    f"{restored_id}, not {expected_id}"
                )
            self._update_state(kind, CURRENT, ROLLED_BACK)
            # The candidate was compared with the model that is being rolled back.
            self._update_state(kind, CANDIDATE, SUPERSEDED)
            database.execute("UPDATE models SET state = ? WHERE id = ?", (CURRENT, row["previous"]))
        return restored_id

    def describe(self, kind: Kind) -> dict[str, Any]:
        current, candidate = (
            self._find_by_state(kind, CURRENT),
            self._find_by_state(kind, CANDIDATE),
        )
        starter_id = self._get_model_id(kind, None)
        query = "SELECT * FROM models WHERE kind = ? ORDER BY number DESC LIMIT ?"
        return {
            "current": _describe_model(current)
            if current
            else {"id": starter_id} | STARTER_DESCRIPTION,
            "candidate": _describe_model(candidate) if candidate else None,
            "previous": (current["previous"] or starter_id) if current else None,
            "history": [
                *map(_describe_model, self._database.execute(query, (kind, MAX_HISTORY_LENGTH)))
            ],
        }

    @contextmanager
    def _open_transaction(self) -> Iterator[sqlite3.Connection]:
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")  # lock before reading: other processes also write
            yield database

    def _update_state(self, kind: str, old_state: str, new_state: str) -> None:
        query = "UPDATE models SET state = ? WHERE kind = ? AND state = ?"
        self._database.execute(query, (new_state, kind, old_state))

    def _find_by_state(self, kind: str, state: str) -> sqlite3.Row | None:
        query = "SELECT * FROM models WHERE kind = ? AND state = ?"
        return self._database.execute(query, (kind, state)).fetchone()

    def _find_by_id(self, model_id: str) -> sqlite3.Row | None:
        return self._database.execute("SELECT * FROM models WHERE id = ?", (model_id,)).fetchone()

    def _get_model_id(self, kind: Kind, row: sqlite3.Row | None) -> str:
        if row:
            return row["id"]
        if kind not in self._starter_ids:
            self._starter_ids[kind] = Bundle.load_starter(kind).id
        return self._starter_ids[kind]


def _describe_model(row: sqlite3.Row) -> dict[str, Any]:
    return {"id": row["id"], "state": row["state"]} | orjson.loads(row["report"])
