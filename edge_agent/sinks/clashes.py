"""Detects another agent that has one of this agent's asset ids, or its name."""

import time
from collections import deque
from collections.abc import Collection
from contextlib import suppress

import orjson

from edge_agent.core.alarms import AlarmKey
from edge_agent.core.health import AgentHealth
from edge_agent.sinks.topics import Topics
from edge_agent.transport.mqtt import Message

MAX_AGENTS = 1000
MAX_LISTED_ASSETS = 5
# Two clients with one id disconnect each other at every retry, which is at most 2 s apart.
TAKEOVER_COUNT = 3
TAKEOVER_WINDOW_S = 20.0


class AssetClashDetector:
    """Reads the alarm and status messages of other agents."""

    def __init__(self, topics: Topics, asset_ids: Collection[str], health: AgentHealth) -> None:
        self._topics = topics
        self._asset_ids = asset_ids
        self._health = health
        self._online_agents: set[str] = set()
        self._claims: dict[str, set[AlarmKey]] = {}  # this agent's alarms that another published
        self._overwritten: set[AlarmKey] = set()

    def handle_message(self, message: Message) -> None:
        prefix = f"{self._topics.root}/"
        match message.topic.removeprefix(prefix).split("/"):
            case ["agents", agent] if agent != self._topics.agent:
                self._handle_status(agent, _read_field(message, "online") is True)
            case ["alarms", asset_id, fault] if asset_id in self._asset_ids:
                self._handle_alarm((asset_id, fault), message)

    def find_other_owner(self, asset_id: str) -> str | None:
        """The name of a running agent that also publishes the alarms of `asset_id`."""
        owners = (agent for agent, ids in self._list_clashes().items() if asset_id in ids)
        return next(owners, None)

    def take_overwritten_alarms(self) -> set[AlarmKey]:
        """The alarms to publish again, since an agent that has left replaced or erased them."""
        keys, self._overwritten = self._overwritten, set()
        return keys

    def update_health(self) -> None:
        problems = [
            f"the agent {agent} also monitors {', '.join(sorted(ids)[:MAX_LISTED_ASSETS])}"
            for agent, ids in self._list_clashes().items()
        ]
        if problems:
            advice = "give each asset one agent, or each agent its own topic_root"
            self._health.set_problem("asset_clash", f"{problems[0]}: {advice}")
        else:
            self._health.clear_problem("asset_clash")

    def _list_clashes(self) -> dict[str, set[str]]:
        return {
            agent: {asset_id for asset_id, _ in keys}
            for agent, keys in self._claims.items()
            if agent in self._online_agents
        }

    def _handle_status(self, agent: str, is_online: bool) -> None:
        if not is_online:
            self._online_agents.discard(agent)
            self._overwritten |= self._claims.pop(agent, set())
        elif len(self._online_agents) < MAX_AGENTS:
            self._online_agents.add(agent)

    def _handle_alarm(self, key: AlarmKey, message: Message) -> None:
        if not message.payload:
            self._overwritten.add(key)
        agent = _read_field(message, "agent")
        if not isinstance(agent, str) or agent == self._topics.agent:
            return
        # A retained alarm of an agent that is offline is from before a rename or a move.
        is_current = not message.retain or agent in self._online_agents
        if is_current and (agent in self._claims or len(self._claims) < MAX_AGENTS):
            self._claims.setdefault(agent, set()).add(key)


class TakeoverDetector:
    """Infers a client id clash from a session that keeps closing while another stays up."""

    def __init__(self) -> None:
        self._closings: deque[tuple[float, int]] = deque(maxlen=TAKEOVER_COUNT)

    def record_closing(self, reference_connection_count: int) -> None:
        """`reference_connection_count` is how often the other session has connected."""
        self._closings.append((time.monotonic(), reference_connection_count))

    @property
    def is_clashing(self) -> bool:
        if len(self._closings) < TAKEOVER_COUNT:
            return False
        (first_s, first_count), (_, last_count) = self._closings[0], self._closings[-1]
        return first_count == last_count and time.monotonic() - first_s < TAKEOVER_WINDOW_S


def _read_field(message: Message, name: str) -> object:
    with suppress(orjson.JSONDecodeError, AttributeError):
        return orjson.loads(message.payload).get(name)
    return None
