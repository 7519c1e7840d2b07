"""A real OPC UA server on loopback, which records the type of every request that it receives."""

import asyncio
import logging
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from asyncua import Server, ua
from asyncua.crypto import cert_gen
from asyncua.server.uaprocessor import UaProcessor
from cryptography.x509.oid import ExtendedKeyUsageOID

from edge_agent.config.agent import AgentConfig
from edge_agent.daemon.agent import Agent
from tests.support.broker import find_free_port

NAMESPACE_URI = "urn:example:plant"
logging.getLogger("asyncua").setLevel(logging.ERROR)

_process_message = UaProcessor._process_message


async def _count_request(processor, type_id, *arguments):
    service = ua.ObjectIdNames[type_id.Identifier].partition("Request_")[0]
    getattr(processor.iserver, "request_counts", Counter())[service] += 1
    return await _process_message(processor, type_id, *arguments)


UaProcessor._process_message = _count_request


async def wait_for_condition(get_result, timeout_s=60):
    async with asyncio.timeout(timeout_s):
        while not (result := get_result()):  # noqa: ASYNC110 (the conditions have no event)
            await asyncio.sleep(0.02)
    return result


@asynccontextmanager
async def run_agent(directory, **settings):
    """An agent on the running event loop. Its `events` lists those that it has emitted."""
    defaults = {"state_dir": directory / "state", "http": find_free_port()}
    agent = Agent(AgentConfig.model_validate(defaults | settings))
    agent.events, take_changes = [], agent.engine.alarms.take_changes

    def record_changes():
        changes = take_changes()
        agent.events += changes.events
        return changes

    agent.engine.alarms.take_changes = record_changes
    task = asyncio.create_task(agent.run())
    try:
        await wait_for_condition(lambda: agent.ready.is_set() or task.done())
        yield agent
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


def make_data_value(value, time_s=None, status=0):
    timestamp = datetime.fromtimestamp(time.time() if time_s is None else time_s, UTC)
    variant = value if isinstance(value, ua.Variant) else ua.Variant.from_python(value)
    return ua.DataValue(variant, ua.StatusCode(status), timestamp, datetime.now(UTC))


def make_node_loop_config(name="FIC101", prefix="ns=2;s=", roles=("op", "pv", "sp"), **extra):
    tags = {role: f"{prefix}{name}.{role.upper()}" for role in roles}
    return {"id": name, "period": "1s"} | tags | extra


class PlantServer:
    """Its nodes are named by their browse path, joined with dots, in namespace 2."""

    def __init__(self):
        self.url = f"opc.tcp://127.0.0.1:{find_free_port()}"
        self.server = Server()
        self.requests = self.server.iserver.request_counts = Counter()  # by service name
        self.nodes = {}
        self._is_running = False

    @property
    def settings(self):
        return {"url": self.url, "security": "none"}

    async def initialize(self):
        await self.server.init()
        self.server.set_endpoint(self.url)
        self.server.set_security_policy([ua.SecurityPolicyType.NoSecurity])
        self.namespace_index = await self.server.register_namespace(NAMESPACE_URI)
        return self

    async def enable_encryption(self, directory):
        key_path, self.certificate_path = directory / "server.pem", directory / "server.der"
        await cert_gen.setup_self_signed_certificate(
            key_path,
            self.certificate_path,
            self.server.get_application_uri(),
            "localhost",
            [ExtendedKeyUsageOID.SERVER_AUTH],
            {},
        )
        await self.server.load_certificate(self.certificate_path)
        await self.server.load_private_key(key_path)
        self.server.set_security_policy([ua.SecurityPolicyType.Basic256Sha256_SignAndEncrypt])

    async def start(self):
        await self.server.start()
        self._is_running = True
        return self

    async def stop(self):
        if self._is_running:
            self._is_running = False
            await self.server.stop()

    async def add_object(self, path):
        if not path:
            return self.server.nodes.objects
        if path not in self.nodes:
            parent = await self.add_object(path.rpartition(".")[0])
            self.nodes[path] = await parent.add_object_with_id(*self._make_names(path))
        return self.nodes[path]

    async def add_variable(self, path, value, time_s=None, **options):
        parent = await self.add_object(path.rpartition(".")[0])
        node = self.nodes[path] = await parent.add_variable_with_id(
            *self._make_names(path), make_data_value(value).Value, **options
        )
        await self.write_value(path, value, time_s)
        return node

    async def add_loop(self, name="FIC101", time_s=None):
        for role, value in (("OP", 48.0), ("PV", 49.0), ("SP", 50.0)):
            await self.add_variable(f"{name}.{role}", value, time_s)

    async def write_value(self, path, value, time_s=None, status=0):
        data_value = make_data_value(value, time_s, status)
        await self.server.write_attribute_value(self.nodes[path].nodeid, data_value)

    async def write_record(self, record, indices, start_s, name="FIC101", roles=("op", "pv")):
        """Write rows of a `LoopRecord` at once, each with its own source timestamp."""
        for index in indices:
            for role in roles:
                value, time_s = getattr(record, role)[index], start_s + index * record.period_s
                await self.write_value(f"{name}.{role.upper()}", float(value), time_s)
            await asyncio.sleep(0)

    async def add_history(self, path, values, start_s):
        """Archive one value a second. The last becomes the node's current value."""
        node, storage = self.nodes[path], self.server.iserver.history_manager.storage
        await node.set_attr_bit(ua.AttributeIds.AccessLevel, ua.AccessLevel.HistoryRead)
        await storage.new_historized_node(node.nodeid, None)
        for index, value in enumerate(values):
            if value is not None:
                await storage.save_node_value(node.nodeid, make_data_value(value, start_s + index))
        await self.write_value(path, values[-1], start_s + len(values) - 1)

    def _make_names(self, path):
        name = ua.QualifiedName(path.rpartition(".")[2], self.namespace_index)
        return ua.NodeId(path, self.namespace_index), name
