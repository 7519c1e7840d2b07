"""Publishes the alarms as a Sparkplug B edge node, so that SCADA discovers their tags itself.

Each asset is a device. Metrics have names and no aliases, so a late subscriber can decode them.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from edge_agent.config.agent import AgentConfig
from edge_agent.core.alarms import Alarm, AlarmChangeSet
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AgentView
from edge_agent.decode import DecodeError
from edge_agent.decode.config import SparkplugNodeConfig
from edge_agent.decode.sparkplug.schema import BD_SEQ, REBIRTH, DataType, Payload
from edge_agent.decode.sparkplug.sequence import MODULUS
from edge_agent.decode.sparkplug.topics import SPARKPLUG_ROOT
from edge_agent.decode.sparkplug.values import parse_payload
from edge_agent.sinks.feed import AlarmFeed
from edge_agent.sinks.publisher import VerifiedPublisher
from edge_agent.store.async_storage import AsyncStorage, StorageError
from edge_agent.transport.mqtt import (
    BrokerError,
    Connection,
    Message,
    OutgoingMessage,
    run_with_reconnect,
)
from edge_agent.transport.verification import DeliveryVerifier

# Changes and rebirth requests are coalesced for this long, which bounds the publishing rate.
MIN_PUBLISH_INTERVAL_S = 0.2
STATUS_POLL_INTERVAL_S = 1.0
# A host that missed the birth requests a rebirth when it receives data, so data is sent regularly.
HEARTBEAT_INTERVAL_S = 5.0
REFUSED_RETRY_INTERVAL_S = 5.0
PROBE_INTERVAL_S = 60.0
BD_SEQ_PROPERTY = "sparkplug_bd_seq"  # the value for the next connection
MAX_COMMAND_BYTES = 65536
GOOD_QUALITY, STALE_QUALITY = 192, 500
_ALARM_FIELDS = (
    "evaluable",
    "shelved",
    "state",
    "ne107",
    "reason",
    "reason_code",
    "diagnosis",
    "priority",
    "action",
)
_STATUS_FIELDS = ("healthy", "receiving", "gateways_down", "degraded")

# Each metric's value, and its quality where it has one.
Metrics = dict[str, tuple[bool | int | float | str, int | None]]


class SparkplugNode:
    """An `AlarmSink` that buffers the changes, and publishes them while it is connected."""

    def __init__(
        self,
        config: AgentConfig,
        node: SparkplugNodeConfig,
        view: AgentView,
        health: AgentHealth,
        storage: AsyncStorage,
    ) -> None:
        self._storage = storage
        self._config = config
        self._view = view
        self._health = health
        self._group, self._node = node.group, node.node or config.agent
        self._devices: dict[str, Metrics] = defaultdict(dict)
        self._changed: dict[str, Metrics] = defaultdict(dict)
        self._has_work = asyncio.Event()
        self._is_birth_pending = True
        self._seq = self._heartbeat_count = 0
        self._bd_seq: int = storage.state.load_property(BD_SEQ_PROPERTY, 0)
        client_id = config.required_broker.get_client_id(config.agent, is_shard=bool(config.agents))
        self._client_id = f"{client_id}-sparkplug"
        probe_intervals_s = {f"{self._build_topic('+')}/#": PROBE_INTERVAL_S}
        self._verifier = DeliveryVerifier(
            config.required_broker, self._client_id, probe_intervals_s, lambda _: None
        )
        self._publisher = VerifiedPublisher(self._verifier, health, "sparkplug_delivery")

    async def run(self, feed: AlarmFeed) -> None:
        await self.publish_changes(AlarmChangeSet(feed.alarms))  # the first birth lists them all
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(feed.deliver_forever(self))
            tasks.create_task(self._verifier.run())
            tasks.create_task(run_with_reconnect("Sparkplug node", self._run_tracked_session))

    async def publish_changes(self, changes: AlarmChangeSet) -> None:
        for alarm in changes.alarms.values():
            device = self._devices[alarm.asset]
            if changed := _select_changed_metrics(_build_alarm_metrics(alarm), device):
                device |= changed
                self._changed[alarm.asset] |= changed
                self._has_work.set()

    def _on_command(self, message: Message) -> None:
        """A rebirth is the only command. A retained one would repeat at every reconnection."""
        if message.retain or len(message.payload) > MAX_COMMAND_BYTES:
            return
        with suppress(DecodeError):
            metrics = parse_payload(message.payload, MAX_COMMAND_BYTES).metrics
            if any(metric.name == REBIRTH and metric.boolean_value for metric in metrics):
                self._is_birth_pending = True
                self._has_work.set()

    async def _run_tracked_session(self) -> None:
        try:
            await self._run_session()
        except* BrokerError as errors:
            problem = f"cannot publish {self._build_topic('+')}/#: {errors.exceptions[0]}"
            self._health.set_problem("sparkplug_node", problem)
            raise

    async def _run_session(self) -> None:
        await self._verifier.wait_until_subscribed()
        config, bd_seq = self._config, self._bd_seq
        death = Payload()
        _add_metric(death, BD_SEQ, bd_seq)
        async with Connection(
            config.required_broker,
            client_id=self._client_id,
            on_message=self._on_command,
            will=OutgoingMessage(self._build_topic("NDEATH"), death.SerializeToString()),
            disconnect_with_will=True,
        ) as connection:
            self._bd_seq = (bd_seq + 1) % MODULUS
            with suppress(StorageError):
                save_property = self._storage.state.save_property
                await self._storage.run(save_property, BD_SEQ_PROPERTY, self._bd_seq)
            health = self._health
            if await connection.subscribe([self._build_topic("NCMD")], qos=1):
                health.set_problem(
                    "sparkplug_node", f"the broker refuses {self._build_topic('NCMD')}"
                )
            else:
                health.clear_problem("sparkplug_node")
            self._is_birth_pending = True
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(connection.wait_for_disconnect())
                tasks.create_task(self._publish_forever(connection, bd_seq))

    async def _publish_forever(self, connection: Connection, bd_seq: int) -> None:
        published: Metrics = {}
        refused_devices: list[str] = []
        last_heartbeat_s = time.monotonic()
        while True:
            self._has_work.clear()
            agent_status = self._view.get_status()
            if (
                agent_status.is_progressing
                and time.monotonic() - last_heartbeat_s >= HEARTBEAT_INTERVAL_S
            ):
                last_heartbeat_s = time.monotonic()
                self._heartbeat_count += 1
            status = self._build_status_metrics(agent_status.describe())
            changed, self._changed = self._changed, defaultdict(dict)
            if self._is_birth_pending:
                self._is_birth_pending = False
                self._publisher.refused.clear()
                messages = list(self._iter_birth_messages(bd_seq, status))
                # Data is verified with the births, in case the access list refuses only data.
                changed = {device: self._devices.get(device, status) for device in refused_devices}
                messages += [self._build_message("DATA", *item) for item in changed.items()]
            else:
                changed[""] = _select_changed_metrics(status, published)
                messages = [
                    self._build_message("DATA", *item) for item in changed.items() if item[1]
                ]
            published = status
            if await self._publisher.publish(connection, messages):
                self._is_birth_pending = True  # a host cannot use data after a missing message
                refused_devices = list(changed)
                await asyncio.sleep(REFUSED_RETRY_INTERVAL_S)
            else:
                refused_devices = []
            await asyncio.sleep(MIN_PUBLISH_INTERVAL_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(STATUS_POLL_INTERVAL_S):
                    await self._has_work.wait()

    def _build_status_metrics(self, status: Mapping[str, Any]) -> Metrics:
        return {key: (status[key], None) for key in _STATUS_FIELDS} | {
            "heartbeat": (self._heartbeat_count, None)
        }

    def _iter_birth_messages(self, bd_seq: int, status: Metrics) -> Iterator[OutgoingMessage]:
        self._seq = 0
        control: Metrics = {BD_SEQ.decode(): (bd_seq, None), REBIRTH.decode(): (False, None)}
        yield self._build_message("BIRTH", "", control | status)
        for device, metrics in self._devices.items():
            yield self._build_message("BIRTH", device, metrics)

    def _build_message(self, message_type: str, device: str, metrics: Metrics) -> OutgoingMessage:
        payload = Payload(timestamp=round(time.time() * 1000), seq=self._seq)
        self._seq = (self._seq + 1) % MODULUS
        for name, (value, quality) in metrics.items():
            metric = _add_metric(payload, name.encode(), value)
            metric.timestamp = payload.timestamp
            if quality is not None:
                metric.properties.keys.append(b"Quality")
                metric.properties.values.add(type=DataType.INT32, int_value=quality)
        if device:
            topic = self._build_topic(f"D{message_type}") + f"/{device}"
        else:
            topic = self._build_topic(f"N{message_type}")
        return OutgoingMessage(topic, payload.SerializeToString(), qos=0)

    def _build_topic(self, message_type: str) -> str:
        return f"{SPARKPLUG_ROOT}/{self._group}/{message_type}/{self._node}"


def _build_alarm_metrics(alarm: Alarm) -> Metrics:
    """`active` has stale quality while the alarm is not evaluable, so it never reads as healthy."""
    fields = alarm.describe()
    metrics: Metrics = {f"{alarm.fault}/{key}": (fields[key], None) for key in _ALARM_FIELDS}
    quality = GOOD_QUALITY if alarm.evaluable else STALE_QUALITY
    metrics[f"{alarm.fault}/active"] = alarm.active, quality
    metrics[f"{alarm.fault}/score"] = float(alarm.score), None
    return metrics


def _select_changed_metrics(metrics: Metrics, previous: Mapping[str, object]) -> Metrics:
    return {name: state for name, state in metrics.items() if previous.get(name) != state}


def _add_metric(payload: Any, name: bytes, value: bool | int | float | str) -> Any:
    add = payload.metrics.add
    if isinstance(value, bool):
        return add(name=name, datatype=DataType.BOOLEAN, boolean_value=value)
    if isinstance(value, int):
        return add(name=name, datatype=DataType.INT64, long_value=value)
    if isinstance(value, float):
        return add(name=name, datatype=DataType.DOUBLE, double_value=value)
    return add(name=name, datatype=DataType.STRING, string_value=value.encode())
