"""The log of retraining runs. A file lock allows one run at a time."""

import fcntl
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from edge_agent.core.errors import PlantwatchError

MAX_STORED_RUNS = 1000
INTERRUPTED_MESSAGE = (
    "The run was interrupted while {step}: its process was stopped, ran out of memory or exceeded "
    "its time limit. No data was lost: start another run."
)


class RunStore:
    def __init__(self, database: sqlite3.Connection, lock_path: Path) -> None:
        self._database = database
        self._lock_path = lock_path
        self._run_number = 0

    @contextmanager
    def record_run(self, *, train: bool) -> Iterator[list[str]]:
        """Acquire the run lock and record a run. The caller appends to the yielded outcome list."""
        with self._lock_path.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.start_run(train=train)
            outcome: list[str] = []
            try:
                yield outcome
            except Exception as error:
                is_expected = isinstance(error, PlantwatchError)
                self.finish_run("failed", [*outcome, str(error) if is_expected else repr(error)])
                raise
            self.finish_run("done", outcome)

    def start_run(self, *, train: bool) -> None:
        with self._database as database:
            query = "INSERT INTO runs VALUES (NULL, ?, 'running', 'starting', ?, NULL, '')"
            self._run_number = database.execute(query, (train, time.time())).lastrowid or 0
            database.execute(
                "DELETE FROM runs WHERE number <= ?", (self._run_number - MAX_STORED_RUNS,)
            )
            database.execute("UPDATE schedule SET trained_s = ? WHERE ?", (time.time(), train))

    def set_step(self, step: str) -> None:
        self._update_run("step = ?", step)

    def finish_run(self, state: str, outcome: list[str]) -> None:
        assignments = "state = ?, step = '', ended_s = ?, outcome = ?"
        self._update_run(assignments, state, time.time(), "\n".join(outcome))

    def get_latest_run(self, *, training_only: bool = False) -> dict[str, Any] | None:
        with self._lock_path.open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
                is_idle = True
            except BlockingIOError:
                is_idle = False
            query = (
                "SELECT *, number < (SELECT max(number) FROM runs) AS is_followed FROM runs"
                " WHERE train OR NOT ? ORDER BY number DESC"
            )
            row = self._database.execute(query, (training_only,)).fetchone()
        if row is None:
            return None
        run = dict(row) | {"train": bool(row["train"]), "outcome": row["outcome"].splitlines()}
        has_released_lock = run.pop("is_followed") or is_idle
        if has_released_lock and run["state"] == "running":
            message = INTERRUPTED_MESSAGE.format(step=run["step"])
            run |= {"state": "failed", "step": "", "outcome": [message]}
        return run

    def get_last_training_s(self) -> float:
        """Return the start time of the last training run, or else the hub's creation time."""
        return self._database.execute("SELECT trained_s FROM schedule").fetchone()[0]

    def _update_run(self, assignments: str, *values: object) -> None:
        with self._database as database:
            database.execute(
                f"UPDATE runs SET {assignments} WHERE number = ?", (*values, self._run_number)
            )
