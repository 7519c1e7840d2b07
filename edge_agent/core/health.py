"""The agent's counters, the connection state of its sources, and its degraded components."""

import logging
from collections import Counter

log = logging.getLogger(__name__)

LOG_INTERVAL_S = 10.0
MAX_DETAIL_LENGTH = 300


class AgentHealth:
    def __init__(self) -> None:
        self.message_count = 0
        self.window_count = 0
        self.dropped: Counter[str] = Counter(malformed=0, overload=0)
        self.problems: dict[str, str] = {}  # by component
        self.sources_connected: dict[str, bool] = {}  # by source name
        # Seconds since the agent started, unaffected by clock changes. Each engine tick sets it.
        self.monotonic_s = 0.0
        self._last_logged_s: dict[str, float] = {}

    @property
    def disconnected_sources(self) -> list[str]:
        return [name for name, connected in self.sources_connected.items() if not connected]

    def count_drop(self, reason: str, detail: str, count: int = 1) -> None:
        """Logging is rate-limited for each `reason`, so a flood of drops cannot fill the disk."""
        self.dropped[reason] += count
        if self.monotonic_s - self._last_logged_s.get(reason, -LOG_INTERVAL_S) >= LOG_INTERVAL_S:
            self._last_logged_s[reason] = self.monotonic_s
            total = self.dropped[reason]
            log.warning("dropped (%s, %d so far): %r", reason, total, detail[:MAX_DETAIL_LENGTH])

    def set_problem(self, component: str, problem: str) -> None:
        if component not in self.problems:
            log.error("%s is degraded: %s", component, problem)
        self.problems[component] = problem

    def clear_problem(self, component: str) -> None:
        if self.problems.pop(component, None):
            log.info("%s has recovered", component)
