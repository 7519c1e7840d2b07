"""Enrolled agents: their token digests, latest status reports and latest acknowledgements."""

import secrets
import sqlite3
import time
from collections.abc import Iterable
from typing import Any

import orjson

from edge_agent.hub_protocol.bundle_store import compute_digest
from edge_agent.hub_protocol.messages import Acknowledgement, AgentStatusReport
from edge_agent.user_requests import RequestError

MAX_LOGGED_REQUESTS = 1000  # for each agent
MISSED_SYNC_COUNT = 3
MIN_CONTACT_TIMEOUT_S = 180.0


class AgentStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def issue_token(self, agent: str) -> str:
        """Return a new token for `agent`, replacing any previous one. Only its digest is stored."""
        token = secrets.token_urlsafe(32)
        with self._database as database:
            database.execute(
                "INSERT INTO agents (name, token_digest) VALUES (?, ?)"
                " ON CONFLICT (name) DO UPDATE SET token_digest = excluded.token_digest,"
                " public_key = NULL",
                (agent, compute_digest(token.encode())),
            )
        return token

    def revoke_token(self, agent: str) -> None:
        self.require_enrolled(agent)
        with self._database as database:
            database.execute("UPDATE agents SET token_digest = NULL WHERE name = ?", (agent,))

    def find_agent_by_token(self, token: bytes) -> str | None:
        query = "SELECT name FROM agents WHERE token_digest = ?"
        row = self._database.execute(query, (compute_digest(token),)).fetchone()
        return row[0] if row else None

    def require_enrolled(self, agent: str) -> None:
        """Raise RequestError unless `agent` has a valid token."""
        query = "SELECT 1 FROM agents WHERE name = ? AND token_digest IS NOT NULL"
        if not self._database.execute(query, (agent,)).fetchone():
            raise RequestError(
                f"the hub has no agent {agent!r}: `plantwatch-trainer hub token` enrols one"
            )

    def get_public_key(self, agent: str) -> str | None:
        query = "SELECT public_key FROM agents WHERE name = ?"
        return self._database.execute(query, (agent,)).fetchone()[0]

    def pin_public_key(self, agent: str, public_key: str) -> None:
        with self._database as database:
            database.execute("UPDATE agents SET public_key = ? WHERE name = ?", (public_key, agent))

    def has_requests(self, agent: str, request_ids: Iterable[str]) -> bool:
        """Whether the hub has stored all of these requests. A restored backup may lack some."""
        query = "SELECT 1 FROM sync_log WHERE agent = ? AND request_id = ?"
        return all(self._database.execute(query, (agent, item)).fetchone() for item in request_ids)

    def record_sync(
        self, agent: str, now_s: float, report: AgentStatusReport, acknowledgement: Acknowledgement
    ) -> None:
        with self._database as database:
            database.execute(
                "UPDATE agents SET seen_s = ?, report = ?, receipt = ? WHERE name = ?",
                (now_s, report.model_dump_json(), acknowledgement.model_dump_json(), agent),
            )
            if acknowledgement.is_logged:
                database.execute(
                    "INSERT OR IGNORE INTO sync_log VALUES (NULL, ?, ?)",
                    (agent, acknowledgement.request_id),
                )
                database.execute(
                    "DELETE FROM sync_log WHERE number IN (SELECT number FROM sync_log"
                    " WHERE agent = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
                    (agent, MAX_LOGGED_REQUESTS),
                )

    def load_last_acknowledgement(self, agent: str) -> Acknowledgement:
        self.require_enrolled(agent)
        query = "SELECT coalesce(receipt, '{}') FROM agents WHERE name = ?"
        return Acknowledgement.model_validate_json(
            self._database.execute(query, (agent,)).fetchone()[0]
        )

    def describe(self) -> list[dict[str, Any]]:
        empty_report = AgentStatusReport(version="").model_dump()
        query = "SELECT name, seen_s, report FROM agents WHERE token_digest NOT NULL ORDER BY name"
        agents = [
            {"name": name, "seen_s": seen_s} | empty_report | orjson.loads(report or "{}")
            for name, seen_s, report in self._database.execute(query)
        ]
        return [agent | {"state": _classify_agent(agent)} for agent in agents]


def _classify_agent(agent: dict[str, Any]) -> str:
    if agent["seen_s"] is None:
        return "never_seen"
    timeout_s = MISSED_SYNC_COUNT * (agent["interval_s"] or 0)
    if time.time() - agent["seen_s"] > max(MIN_CONTACT_TIMEOUT_S, timeout_s):
        return "out_of_contact"
    if agent["asset_count"] is None:
        return "in_contact"
    return "no_verdicts" if agent["unknown_asset_count"] == agent["asset_count"] else "monitoring"
