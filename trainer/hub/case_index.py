"""What a run derives for searching and sharing: recordings' signatures, and encoded cases."""

import logging
import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

import orjson

from edge_agent.cases.store import open_derived_database
from edge_agent.core.errors import PlantwatchError
from edge_agent.hub_protocol.cases import MAX_CASES
from edge_agent.hub_protocol.messages import FORMAT_VERSION
from trainer.hub.config import HubConfig

log = logging.getLogger(__name__)

FILE_NAME = "case_index.sqlite"
MIGRATIONS = [
    # `own` is the case as its agent receives it, and `shared` as every other agent does.
    """
    CREATE TABLE cases (agent TEXT NOT NULL, own BLOB NOT NULL, shared BLOB NOT NULL);
    CREATE TABLE signatures (
        number INTEGER PRIMARY KEY, agent TEXT NOT NULL, asset TEXT NOT NULL, point TEXT NOT NULL,
        time_s REAL NOT NULL, space TEXT NOT NULL, signature TEXT NOT NULL);
    CREATE TABLE revision (indexed_s REAL NOT NULL);
    INSERT INTO revision VALUES (0)
    """
]


def open_case_index(directory: Path) -> AbstractContextManager[sqlite3.Connection]:
    return open_derived_database(directory / FILE_NAME, MIGRATIONS)


def encode_case_list(config: HubConfig, agent: str) -> bytes | None:
    """The `CaseList` for `agent` as JSON, or None if there is no case for it."""
    if not (config.state_dir / FILE_NAME).exists():
        return None
    query = (
        "SELECT CASE agent WHEN ?1 THEN own ELSE shared END FROM cases"
        " WHERE agent = ?1 OR ?2 ORDER BY rowid LIMIT ?3"
    )
    try:
        with open_case_index(config.state_dir) as database:
            rows = database.execute(query, (agent, config.share_cases, MAX_CASES)).fetchall()
    except PlantwatchError as error:  # the agent still needs its acknowledgement and models
        log.error("cannot send the cases to %s: %s", agent, error)
        return None
    cases = [orjson.Fragment(row[0]) for row in rows]
    document = {"format_version": FORMAT_VERSION, "agent": agent, "cases": cases}
    return orjson.dumps(document) if cases else None
