"""The session state of one Sparkplug node, and its rebirth requests."""

import math
from dataclasses import dataclass, field
from typing import Any

from edge_agent.decode.sparkplug.births import Birth
from edge_agent.decode.sparkplug.schema import REBIRTH, DataType, Payload
from edge_agent.decode.sparkplug.sequence import SequencePosition, SequenceTracker
from edge_agent.decode.sparkplug.topics import SPARKPLUG_ROOT

REORDER_TIMEOUT_S = 2.0
# A rebirth pauses the node's data and reaches every consumer, so requests back off exponentially.
REBIRTH_MIN_BACKOFF_S, REBIRTH_MAX_BACKOFF_S = 60.0, 3600.0


@dataclass(slots=True, eq=False)
class Node:
    name: str  # group/node
    births: dict[str, Birth] = field(default_factory=dict)  # its own and its devices', by name
    offline: set[str] = field(default_factory=set)
    sequence: SequenceTracker = field(default_factory=SequenceTracker)
    bd_seq: float | str | None = None
    out_of_order_birth: Birth | None = None  # arrived out of order; may start a new session
    resume_position: SequencePosition | None = None  # until the first message after a restart
    gap_count: int = 0
    gap_started_s: float = 0.0
    needs_birth: bool = False
    last_request_s: float = -math.inf
    backoff_s: float = REBIRTH_MIN_BACKOFF_S

    def invalidate_aliases(self, preserved: Birth | None = None) -> None:
        """Clear the aliases of every birth except `preserved`. Names and types remain valid."""
        for birth in self.births.values():
            if birth is not preserved:
                birth.by_alias.clear()
        self.sequence, self.bd_seq, self.needs_birth = SequenceTracker(), None, True
        self.resume_position = None

    def invalidate_restored_aliases(self) -> None:
        for birth in self.births.values():
            if birth.is_restored:
                birth.by_alias.clear()

    def resume_sequence(self, seq: int | None, sent_ms: int) -> None:
        """Keep the restored aliases only if the first message continues the stored sequence."""
        position, self.resume_position = self.resume_position, None
        if position and not position.is_continued_by(seq, sent_ms):
            self.invalidate_restored_aliases()
        # A birth also repeats the values that are reported by exception.
        self.needs_birth = any(birth.is_restored for birth in self.births.values())

    def to_json(self) -> dict[str, Any]:
        position = self.resume_position or self.sequence.get_position()
        births = {owner: birth.to_json() for owner, birth in self.births.items()}
        return {"position": position and tuple(position), "births": births}

    @classmethod
    def from_json(cls, name: str, document: dict[str, Any]) -> "Node":
        births = {owner: Birth.from_json(owner, item) for owner, item in document["births"].items()}
        node = cls(name, births)
        if document["position"]:
            node.resume_position = SequencePosition(*document["position"])
        else:
            node.invalidate_restored_aliases()
        return node


def is_rebirth_due(node: Node, now_s: float) -> bool:
    # Use absolute time differences, in case the system clock steps backwards.
    has_open_gap = (
        bool(node.sequence.missing) and abs(now_s - node.gap_started_s) >= REORDER_TIMEOUT_S
    )
    return (node.needs_birth or has_open_gap) and abs(now_s - node.last_request_s) >= node.backoff_s


def build_rebirth_request(node: Node, now_s: float) -> tuple[str, bytes]:
    is_repeat = abs(now_s - node.last_request_s) < 2 * node.backoff_s
    node.backoff_s = (
        min(2 * node.backoff_s, REBIRTH_MAX_BACKOFF_S) if is_repeat else REBIRTH_MIN_BACKOFF_S
    )
    node.last_request_s = now_s
    command = Payload(timestamp=max(0, round(now_s * 1000)))
    command.metrics.add(name=REBIRTH, datatype=DataType.BOOLEAN, boolean_value=True)
    group, name = node.name.split("/")
    return f"{SPARKPLUG_ROOT}/{group}/NCMD/{name}", command.SerializeToString()
