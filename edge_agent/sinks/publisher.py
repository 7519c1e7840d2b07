"""Publishes verified messages, and reports the topics that do not arrive as a problem."""

from collections.abc import Collection, Sequence

from edge_agent.core.health import AgentHealth
from edge_agent.transport.mqtt import Connection, OutgoingMessage
from edge_agent.transport.verification import DeliveryVerifier


class VerifiedPublisher:
    def __init__(self, verifier: DeliveryVerifier, health: AgentHealth, component: str) -> None:
        self.refused: dict[str, str] = {}  # the reason, by topic
        self._verifier = verifier
        self._health = health
        self._component = component

    async def publish(
        self, connection: Connection, messages: Sequence[OutgoingMessage]
    ) -> Collection[str]:
        """Return the topics of the `messages` that did not arrive."""
        refused = await self._verifier.publish(connection, messages)
        for message in messages:
            reason = self.refused.pop(message.topic, None)
            if reason and not self._verifier.can_verify(message):  # as during a shutdown
                refused[message.topic] = reason
        self.refused |= refused
        if not self.refused:
            self._health.clear_problem(self._component)
            return ()
        topic, reason = next(iter(self.refused.items()))
        others = f" and {len(self.refused) - 1} more topics" if len(self.refused) > 1 else ""
        self._health.set_problem(self._component, f"the broker drops {topic}{others}: {reason}")
        return refused
