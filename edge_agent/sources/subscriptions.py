"""Reports the topic filters that a broker refuses."""

from collections.abc import Sequence

from edge_agent.core.health import AgentHealth

MAX_LISTED_FILTERS = 5


def report_refused_filters(health: AgentHealth, component: str, refused: Sequence[str]) -> None:
    if refused:
        filters = ", ".join(refused[:MAX_LISTED_FILTERS])
        health.set_problem(component, f"the broker refuses {filters}")
    else:
        health.clear_problem(component)
