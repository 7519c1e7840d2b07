"""Tracks which server has each tag, and reports those that none has or that several have."""

from collections import Counter
from collections.abc import Iterable, Mapping

from edge_agent.core.health import AgentHealth

MAX_LISTED_TAGS = 10
UNREADABLE_COMPONENT, AMBIGUOUS_COMPONENT = "opcua_nodes", "opcua_duplicate_nodes"


class NodeDirectory:
    """One instance is shared by all servers."""

    def __init__(self, health: AgentHealth) -> None:
        self.ambiguous_tags: set[str] = set()
        self._health = health
        self._candidate_counts: Counter[str] = Counter()  # the servers that may have each tag
        self._owners: dict[str, set[str]] = {}
        self._failures: dict[str, dict[str, str]] = {}  # by tag, then by server

    def add_candidates(self, tags: Iterable[str]) -> None:
        self._candidate_counts.update(tags)

    def update_server(self, server: str, found: Iterable[str], failures: Mapping[str, str]) -> None:
        """`failures` gives the reason for each tag that `server` cannot deliver."""
        for tag in found:
            self._owners.setdefault(tag, set()).add(server)
            self._failures.get(tag, {}).pop(server, None)
        for tag, reason in failures.items():
            self._owners.get(tag, set()).discard(server)
            self._failures.setdefault(tag, {})[server] = reason
        self.ambiguous_tags = {tag for tag, owners in self._owners.items() if len(owners) > 1}
        unreadable = [
            f"{tag} ({', '.join(sorted(set(reasons.values())))})"
            for tag, reasons in self._failures.items()
            if len(reasons) == self._candidate_counts[tag]
        ]
        self._report_tags(UNREADABLE_COMPONENT, "no OPC UA server delivers {}", unreadable)
        self._report_tags(
            AMBIGUOUS_COMPONENT,
            "several OPC UA servers have {}: give each server a name, and write NAME/NODE_ID",
            sorted(self.ambiguous_tags),
        )

    def _report_tags(self, component: str, template: str, tags: list[str]) -> None:
        if not tags:
            self._health.clear_problem(component)
            return
        excess_count = len(tags) - MAX_LISTED_TAGS
        suffix = f" and {excess_count:,} more" if excess_count > 0 else ""
        text = ", ".join(tags[:MAX_LISTED_TAGS]) + suffix
        self._health.set_problem(component, template.format(text))
