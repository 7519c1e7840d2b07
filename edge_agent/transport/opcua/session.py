"""The read and browse services of a session, within the server's operation limits."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from asyncua import ua
from asyncua.ua.ua_binary import struct_from_binary

from edge_agent.settings.opcua import OpcUaServerConfig, parse_node_tag
from edge_agent.transport.opcua.client import (
    CONFIGURATION_KEYS,
    ReadOnlyClient,
    ServerError,
    connect_client,
    translate_errors,
)
from edge_agent.transport.opcua.security import SettingNames

Operation = TypeVar("Operation")
Result = TypeVar("Result")

STATE_POLL_INTERVAL_S = 5.0
MAX_REFERENCES_PER_RESPONSE = 1000
MAX_REFERENCES_PER_NODE = 100_000
# For each service: the node that states the server's limit, and the client's own limit.
_LIMITS = {
    "read": (ua.ObjectIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerRead, 500),
    "browse": (ua.ObjectIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerBrowse, 100),
    "monitor": (
        ua.ObjectIds.Server_ServerCapabilities_OperationLimits_MaxMonitoredItemsPerCall,
        500,
    ),
    "history": (
        ua.ObjectIds.Server_ServerCapabilities_OperationLimits_MaxNodesPerHistoryReadData,
        8,
    ),
    "subscription": (
        ua.ObjectIds.Server_ServerCapabilities_MaxMonitoredItemsPerSubscription,
        2**31,
    ),
}
_TOO_LARGE_STATUSES = (
    ua.StatusCodes.BadTooManyOperations,
    ua.StatusCodes.BadRequestTooLarge,
    ua.StatusCodes.BadResponseTooLarge,
    ua.StatusCodes.BadEncodingLimitsExceeded,
)


def make_node_id(identifier: Any, namespace_index: Any = 0) -> ua.NodeId:
    return ua.NodeId(identifier, namespace_index)


class Session:
    """Its methods raise asyncua's errors, which `translate_errors` converts."""

    def __init__(self, client: ReadOnlyClient, config: OpcUaServerConfig) -> None:
        self.config = config
        self.client = client.uaclient
        self.namespaces: list[str] = []
        self.limits = dict.fromkeys(_LIMITS, 1)  # operations in one request, by service

    async def read_capabilities(self) -> None:
        await self.check_server_state()
        for service, (identifier, own_limit) in _LIMITS.items():
            limit = await self._read_server_value(identifier)
            is_limited = isinstance(limit, int) and limit > 0
            self.limits[service] = min(limit, own_limit) if is_limited else own_limit
        await self.read_namespaces()

    async def read_namespaces(self) -> None:
        self.namespaces = await self._read_server_value(ua.ObjectIds.Server_NamespaceArray) or []

    async def check_server_state(self) -> None:
        """A server that is suspended, or has lost its devices, holds its last values."""
        state = await self._read_server_value(ua.ObjectIds.Server_ServerStatus_State)
        if state:
            name = next((item.name for item in ua.ServerState if item == state), state)
            raise ServerError(f"its state is {name}, not Running")

    async def watch_server_state(self) -> None:
        while True:
            await asyncio.sleep(STATE_POLL_INTERVAL_S)
            await self.check_server_state()

    def resolve_tag(self, tag: str) -> ua.NodeId | None:
        """Return None if the server does not have the tag's namespace."""
        address = parse_node_tag(tag)
        assert address
        namespace = address.namespace
        if isinstance(namespace, int):
            namespace = self.config.namespaces.get(namespace, namespace)
        if isinstance(namespace, str):
            if namespace not in self.namespaces:
                return None
            namespace = self.namespaces.index(namespace)
        return make_node_id(address.identifier, namespace)

    async def call_service(self, request: Any, response_type: type[Result]) -> Result:
        response: Any = struct_from_binary(response_type, await self.client.send_request(request))
        response.ResponseHeader.ServiceResult.check()
        return response

    async def run_in_chunks(
        self,
        service: str,
        operations: Sequence[Operation],
        run_chunk: Callable[[list[Operation]], Awaitable[Sequence[Result]]],
    ) -> list[Result]:
        """Return one result for each operation. A refusal halves the limit of `service`."""
        results: list[Result] = []
        while chunk := list(operations[len(results) : len(results) + self.limits[service]]):
            try:
                chunk_results = await run_chunk(chunk)
            except ua.UaStatusCodeError as error:
                if error.code not in _TOO_LARGE_STATUSES or len(chunk) == 1:
                    raise
                self.limits[service] = len(chunk) // 2
                continue
            if len(chunk_results or ()) != len(chunk):
                raise ServerError(f"its {service} response has the wrong number of results")
            results += chunk_results
        return results

    async def read_data_values(
        self, node_ids: Sequence[ua.NodeId], attribute: int = ua.AttributeIds.Value
    ) -> list[ua.DataValue]:
        async def read_chunk(chunk: list[Any]) -> list[ua.DataValue]:
            return await self.client.read(
                ua.ReadParameters(TimestampsToReturn=ua.TimestampsToReturn.Both, NodesToRead=chunk)
            )

        operations = [ua.ReadValueId(node_id, ua.IntegerId(attribute)) for node_id in node_ids]
        return await self.run_in_chunks("read", operations, read_chunk)

    async def read_values(
        self, node_ids: Sequence[ua.NodeId], attribute: int = ua.AttributeIds.Value
    ) -> list[Any]:
        """The attribute of each node, or None if it has none."""
        return [item.to_python() for item in await self.read_data_values(node_ids, attribute)]

    async def browse_nodes(
        self,
        node_ids: Sequence[ua.NodeId],
        direction: ua.BrowseDirection = ua.BrowseDirection.Forward,
    ) -> list[list[ua.ReferenceDescription]]:
        """The objects and variables that are the children, or the parents, of each node."""
        operations = [
            ua.BrowseDescription(
                node_id,
                direction,
                make_node_id(ua.ObjectIds.HierarchicalReferences),
                NodeClassMask=ua.UInt32(ua.NodeClass.Object | ua.NodeClass.Variable),
                ResultMask=ua.UInt32(ua.BrowseResultMask.All),
            )
            for node_id in node_ids
        ]
        return await self.run_in_chunks("browse", operations, self._browse_chunk)

    async def _browse_chunk(
        self, chunk: list[ua.BrowseDescription]
    ) -> list[list[ua.ReferenceDescription]]:
        parameters = ua.BrowseParameters(NodesToBrowse=chunk)
        parameters.View.Timestamp = ua.get_win_epoch()  # any other time selects a past view
        parameters.RequestedMaxReferencesPerNode = ua.Counter(MAX_REFERENCES_PER_RESPONSE)
        results = await self.client.browse(parameters)
        references = [await self._read_remaining_references(result) for result in results]
        for index, result in enumerate(results):
            if result.StatusCode.value == ua.StatusCodes.BadNoContinuationPoints and len(chunk) > 1:
                [references[index]] = await self._browse_chunk([chunk[index]])
        return references

    async def _read_remaining_references(
        self, result: ua.BrowseResult
    ) -> list[ua.ReferenceDescription]:
        references = list(result.References or ())
        while result.ContinuationPoint:
            is_last = len(references) >= MAX_REFERENCES_PER_NODE
            parameters = ua.BrowseNextParameters(is_last, [result.ContinuationPoint])
            results = await self.client.browse_next(parameters)
            if is_last or not results:
                break
            result = results[0]
            references += result.References or ()
        return references

    async def _read_server_value(self, identifier: int) -> Any:
        return (await self.read_values([make_node_id(identifier)]))[0]


@asynccontextmanager
async def open_session(
    config: OpcUaServerConfig, state_dir: Path, names: SettingNames = CONFIGURATION_KEYS
) -> AsyncIterator[Session]:
    """Raises `SetupError` or `ServerError`, also for a failure within the block."""
    async with connect_client(config, state_dir, names) as client:
        with translate_errors():
            session = Session(client, config)
            try:
                await session.read_capabilities()
                yield session
            except ExceptionGroup as errors:  # from a task group; the first is the cause
                raise errors.exceptions[0] from None
