"""Tracks the session state of Sparkplug nodes across birth, data and death messages.

A metric is resolved by its name, or by an alias from a birth that is known to be current. If a
birth may have been missed, aliased values are dropped until the next birth.
"""

from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from edge_agent.core.signals import GatewayChange, Quality
from edge_agent.decode.base import (
    MAX_WAVEFORM_PAYLOAD_BYTES,
    Decoded,
    DecodeError,
    Decoder,
    OnSkip,
)
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.sparkplug.births import Birth
from edge_agent.decode.sparkplug.metrics import MetricReader
from edge_agent.decode.sparkplug.node import Node, build_rebirth_request, is_rebirth_due
from edge_agent.decode.sparkplug.schema import BD_SEQ, DataType
from edge_agent.decode.sparkplug.sequence import SequenceResult, SequenceTracker
from edge_agent.decode.sparkplug.topics import STORED_BIRTHS
from edge_agent.decode.sparkplug.values import parse_payload, read_scalar

MAX_NODES = 10_000  # above this, the least recently used node is evicted
MAX_DEFINITIONS = 500_000  # metrics and devices, over all nodes
MAX_REBIRTHS_PER_CALL = 10
_TOPIC_LEVEL_COUNTS = {
    f"{owner}{message_type}": level_count
    for owner, level_count in (("N", 4), ("D", 5))
    for message_type in ("BIRTH", "DATA", "DEATH")
}


class SparkplugDecoder(Decoder):
    max_bytes = MAX_WAVEFORM_PAYLOAD_BYTES

    def __init__(self, source: SourceConfig, on_skip: OnSkip) -> None:
        super().__init__(source, on_skip)
        self._nodes: OrderedDict[str, Node] = OrderedDict()
        self._definition_count = 0

    @property
    def definition_count(self) -> int:
        return self._definition_count

    def export_state(self) -> dict[str, Any]:
        return {name: node.to_json() for name, node in self._nodes.items() if node.births}

    def restore_state(self, state: dict[str, Any]) -> None:
        """Restore the result of `export_state`, before the first message is decoded."""
        self._nodes = OrderedDict((name, Node.from_json(name, state[name])) for name in state)
        births = (birth for node in self._nodes.values() for birth in node.births.values())
        self._definition_count = sum(birth.size + 1 for birth in births)

    def decode(self, topic: str, payload: bytes, now_s: float, retained: bool) -> Sequence[Decoded]:
        try:
            return super().decode(topic, payload, now_s, retained)
        except DecodeError:
            self._handle_undecodable(topic)
            raise

    def reset(self, *, births_missed: bool = True) -> None:
        for node in self._nodes.values():
            if births_missed:
                node.invalidate_aliases()
            elif node.sequence.is_synchronized:
                node.sequence = SequenceTracker()

    def get_rebirth_requests(self, now_s: float) -> list[tuple[str, bytes]]:
        if not self.source.request_rebirth:
            return []
        due = [node for node in self._nodes.values() if is_rebirth_due(node, now_s)]
        return [build_rebirth_request(node, now_s) for node in due[:MAX_REBIRTHS_PER_CALL]]

    def _handle_undecodable(self, topic: str) -> None:
        """Invalidate the previous birth's aliases if the undecodable message was a birth."""
        levels = topic.split("/", 5)
        if len(levels) > 3 and (node := self._nodes.get(f"{levels[1]}/{levels[3]}")):
            if levels[2] == "NBIRTH":
                node.invalidate_aliases()
            elif levels[2] == "DBIRTH":
                node.births.get("/".join([node.name, *levels[4:]]), Birth()).by_alias.clear()

    def _decode_payload(
        self, topic: str, payload: bytes, now_s: float, retained: bool
    ) -> list[Decoded]:
        if topic.startswith(STORED_BIRTHS) and not retained:
            return []  # a copy of a birth that also arrives on its own topic
        message_type, node_name, owner = _parse_topic(topic)
        if not message_type or (not payload and message_type != "NDEATH"):
            return []  # an empty message only erases a retained one
        message = parse_payload(payload, self.max_bytes)
        node = self._get_or_create_node(node_name)
        if retained:
            return self._handle_retained(node, owner, message_type, message, now_s)
        if message_type == "NDEATH":
            return self._handle_node_death(node, message)
        return self._handle_sequenced(
            node, owner, message_type, message, hash((topic, payload)), now_s
        )

    def _handle_sequenced(
        self, node: Node, owner: str, message_type: str, message: Any, digest: int, now_s: float
    ) -> list[Decoded]:
        result = SequenceResult.IN_ORDER
        if message_type == "NBIRTH":
            self._handle_node_birth(node, message)
        else:
            result = self._track_sequence(node, message, digest, now_s)
        if result is SequenceResult.DUPLICATE:
            return []
        if message_type == "DDEATH":
            return self._handle_device_death(node, owner)
        is_birth = message_type.endswith("BIRTH")
        # Data from an offline node or device means that a birth was missed.
        back_online = node.offline & {node.name, owner}
        if is_birth:
            back_online.add(owner)
            self._register_birth(node, owner, message)
        node.out_of_order_birth = (
            node.births[owner] if is_birth and result is SequenceResult.OUTLIER else None
        )
        metrics = self._decode_metrics(
            node, owner, message, now_s, result is not SequenceResult.OUTLIER
        )
        if not back_online:
            return metrics
        node.offline -= back_online
        return [*(GatewayChange(name, f"{name}/", True) for name in sorted(back_online)), *metrics]

    def _get_or_create_node(self, name: str) -> Node:
        if name in self._nodes:
            self._nodes.move_to_end(name)
        else:
            self._nodes[name] = Node(name, needs_birth=True)
            if len(self._nodes) > MAX_NODES:
                _, evicted = self._nodes.popitem(last=False)
                self._remove_births(evicted, list(evicted.births))
        return self._nodes[name]

    def _handle_retained(
        self, node: Node, owner: str, message_type: str, message: Any, now_s: float
    ) -> list[Decoded]:
        """Handle a retained message. A birth is current; data and deaths may be of any session."""
        if message_type.endswith("DEATH"):
            return []
        if message_type.endswith("BIRTH"):
            self._register_birth(node, owner, message)
        if message_type == "NBIRTH":
            node.invalidate_restored_aliases()
            node.bd_seq, node.needs_birth = _get_bd_seq(message), False
        return self._decode_metrics(node, owner, message, now_s, False, Quality.UNDATED)

    def _handle_node_birth(self, node: Node, message: Any) -> None:
        self._remove_births(node, list(node.births.keys() - node.offline))
        node.sequence, node.resume_position = SequenceTracker(_get_seq(message)), None
        node.bd_seq, node.needs_birth = _get_bd_seq(message), False

    def _handle_node_death(self, node: Node, message: Any) -> list[Decoded]:
        bd_seq = _get_bd_seq(message)
        if None not in (bd_seq, node.bd_seq) and bd_seq != node.bd_seq:
            return []  # the will of a connection that the node has since replaced
        node.invalidate_aliases()
        node.needs_birth = False
        node.offline.add(node.name)
        return [GatewayChange(node.name, f"{node.name}/", False)]

    def _handle_device_death(self, node: Node, device: str) -> list[Decoded]:
        if device not in node.births:
            self._store_birth(node, device, Birth())  # so that it counts towards the limit
        node.births[device].by_alias.clear()
        node.offline.add(device)
        return [GatewayChange(device, f"{device}/", False)]

    def _track_sequence(
        self, node: Node, message: Any, digest: int, now_s: float
    ) -> SequenceResult:
        if node.resume_position:
            node.resume_sequence(_get_seq(message), message.timestamp)
        had_gap, follows_outlier = bool(node.sequence.missing), not node.sequence.is_synchronized
        result = node.sequence.track_message(_get_seq(message), message.timestamp, digest)
        if result is SequenceResult.GAP:
            node.gap_count += 1
            node.gap_started_s = node.gap_started_s if had_gap else now_s
            self._on_skip(DecodeError("sequence_gap", f"{node.name}: a message is lost or late"))
        elif result is SequenceResult.RESTART:
            node.invalidate_aliases(preserved=node.out_of_order_birth)
            node.sequence = SequenceTracker(message.seq, is_incrementing=True)
            node.gap_count += 1
            self._on_skip(DecodeError("sequence_gap", f"{node.name}: a birth may have been missed"))
        elif follows_outlier and result is SequenceResult.IN_ORDER:
            node.gap_count += 1  # a new session's number may match the old sequence by chance
        return result

    def _register_birth(self, node: Node, owner: str, message: Any) -> None:
        self._remove_births(node, [owner])
        birth = Birth(checked_gap_count=node.gap_count, prefix=f"{owner}/")
        birth.add_definitions(owner, message.metrics)
        self._store_birth(node, owner, birth)

    def _store_birth(self, node: Node, owner: str, birth: Birth) -> None:
        if self._definition_count + birth.size >= MAX_DEFINITIONS:
            raise DecodeError("too_large", f"this source has over {MAX_DEFINITIONS} metrics")
        self._definition_count += birth.size + 1
        node.births[owner] = birth

    def _remove_births(self, node: Node, owners: list[str]) -> None:
        node.offline.difference_update(owners)
        for owner in owners:
            if birth := node.births.pop(owner, None):
                self._definition_count -= birth.size + 1

    def _decode_metrics(
        self,
        node: Node,
        owner: str,
        message: Any,
        now_s: float,
        use_aliases: bool,
        undated_quality: Quality = Quality.GOOD,
    ) -> list[Decoded]:
        birth = node.births.get(owner) or Birth()
        if birth.is_restored and use_aliases:
            birth.is_restored, birth.checked_gap_count = False, -1
            if birth.has_foreign_value(owner, message.metrics):
                birth.by_alias.clear()
        if birth.checked_gap_count != node.gap_count and use_aliases:
            # A sequence gap may be lost data or a lost device birth. The values often show which.
            birth.checked_gap_count = node.gap_count
            if birth.has_renumbered_aliases(owner, message.metrics):
                birth.by_alias.clear()
        reader = MetricReader(self.source, self._on_skip, birth, use_aliases)
        if message.HasField("timestamp"):
            reader.read_metrics(owner, message.metrics, message.timestamp / 1000, Quality.GOOD)
        else:
            reader.read_metrics(owner, message.metrics, now_s, undated_quality)
        node.needs_birth |= reader.needs_birth
        return reader.decoded


@lru_cache(maxsize=16_384)
def _parse_topic(topic: str) -> tuple[str, str, str]:
    """Return (message type, group/node, node or device name); all empty for a host's message."""
    levels = topic.removeprefix(STORED_BIRTHS).split("/")
    if levels[1:2] == ["STATE"] or levels[2:3] in (["NCMD"], ["DCMD"]):
        return "", "", ""
    if len(levels) < 4 or _TOPIC_LEVEL_COUNTS.get(levels[2]) != len(levels) or not all(levels):
        raise DecodeError("malformed", "not a Sparkplug B topic")
    node = f"{levels[1]}/{levels[3]}"
    return levels[2], node, "/".join([node, *levels[4:]])


def _get_seq(message: Any) -> int | None:
    return message.seq if message.HasField("seq") else None


def _get_bd_seq(message: Any) -> float | str | None:
    return next(
        (
            read_scalar(metric, DataType.INT64)
            for metric in message.metrics
            if metric.name == BD_SEQ
        ),
        None,
    )
