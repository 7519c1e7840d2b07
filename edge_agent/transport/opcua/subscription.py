"""Creates a session's monitored items, and receives their notifications."""

import asyncio
from collections import deque
from collections.abc import Sequence
from functools import partial

from asyncua import ua

from edge_agent.transport.opcua.binary import PublishResponse, decode_publish_response
from edge_agent.transport.opcua.client import REQUEST_TIMEOUT_S
from edge_agent.transport.opcua.nodes import Node
from edge_agent.transport.opcua.notifications import NotificationDecoder
from edge_agent.transport.opcua.session import Session

PUBLISHING_INTERVAL_S = 1.0
KEEP_ALIVE_INTERVALS = 3
LIFETIME_INTERVALS = 60
MAX_NOTIFICATIONS_PER_RESPONSE = 20_000
# The server's queue for each item is an equal share of this many values, within these limits.
SERVER_QUEUE_VALUES = 200_000
MIN_QUEUE_SIZE, MAX_QUEUE_SIZE, WAVEFORM_QUEUE_SIZE = 20, 10_000, 32
_FILTER_STATUSES = (
    ua.StatusCodes.BadMonitoredItemFilterUnsupported,
    ua.StatusCodes.BadMonitoredItemFilterInvalid,
    ua.StatusCodes.BadFilterNotAllowed,
)


class Subscriber:
    """Uses as few subscriptions as the server's limit on their items allows."""

    def __init__(self, session: Session, decoder: NotificationDecoder, node_count: int) -> None:
        self._session = session
        self._decoder = decoder
        queue_size = SERVER_QUEUE_VALUES // max(node_count, 1)
        self._queue_size = min(max(queue_size, MIN_QUEUE_SIZE), MAX_QUEUE_SIZE)
        self._subscription_id = 0
        self._free_item_count = 0  # of the newest subscription
        self._has_subscription = asyncio.Event()
        self._keep_alive_s = 0.0
        self._acknowledgements: list[ua.SubscriptionAcknowledgement] = []

    async def monitor_nodes(self, nodes: Sequence[Node]) -> dict[str, str]:
        """Return the reason for each tag that the server refuses."""
        requests: list[ua.MonitoredItemCreateRequest] = []
        tags = {}
        for node in nodes:
            if node.rate_node_id is not None:
                handle = self._decoder.add_item(node, is_rate=True)
                requests.append(self._make_request(node, node.rate_node_id, handle))
            handle = self._decoder.add_item(node)
            requests.append(self._make_request(node, node.node_id, handle))
            tags[handle] = node.spec.tag
        refusals = await self._create_items(requests)
        return {tags[handle]: name for handle, name in refusals.items() if handle in tags}

    async def receive_response(self) -> PublishResponse:
        """Raises `TimeoutError` if not even a keep-alive arrives."""
        await self._has_subscription.wait()
        request = ua.PublishRequest()
        request.Parameters.SubscriptionAcknowledgements = self._acknowledgements
        timeout_s = self._keep_alive_s + REQUEST_TIMEOUT_S
        buffer = await self._session.client.send_request(request, timeout_s)
        response = decode_publish_response(buffer)
        self._acknowledgements = []
        if response.sequence_number is not None:
            self._acknowledgements.append(
                ua.SubscriptionAcknowledgement(
                    ua.IntegerId(response.subscription_id), ua.Counter(response.sequence_number)
                )
            )
        return response

    def _make_request(
        self, node: Node, node_id: ua.NodeId, handle: int
    ) -> ua.MonitoredItemCreateRequest:
        spec = node.spec
        parameters = ua.MonitoringParameters(
            ua.IntegerId(handle),
            ua.Duration(spec.sampling_interval_s * 1000),
            QueueSize=ua.Counter(WAVEFORM_QUEUE_SIZE if spec.is_waveform else self._queue_size),
        )
        if not spec.is_waveform and spec.role not in ("sp", "mode", "running"):
            # A measurement that repeats with a new timestamp may be a frozen transmitter.
            parameters.Filter = ua.DataChangeFilter(ua.DataChangeTrigger.StatusValueTimestamp)
        item = ua.ReadValueId(node_id, ua.IntegerId(ua.AttributeIds.Value))
        return ua.MonitoredItemCreateRequest(item, ua.MonitoringMode.Reporting, parameters)

    async def _create_items(
        self, requests: Sequence[ua.MonitoredItemCreateRequest]
    ) -> dict[int, str]:
        """Return the status name of each refused item, by client handle."""
        pending, refusals = deque(requests), dict[int, str]()
        while pending:
            is_new = not self._free_item_count
            if is_new and (refusal := await self._create_subscription()):
                handles = (request.RequestedParameters.ClientHandle for request in pending)
                return refusals | dict.fromkeys(handles, refusal)
            batch = [pending.popleft() for _ in range(min(len(pending), self._free_item_count))]
            run_chunk = partial(self._send_create_request, self._subscription_id)
            statuses = await self._session.run_in_chunks("monitor", batch, run_chunk)
            created_count = sum(status.is_good() for status in statuses)
            self._free_item_count -= created_count
            # If a new subscription takes no item, the limit is that of the session or server.
            can_add_subscription = created_count > 0 or not is_new
            for request, status in zip(batch, statuses, strict=True):
                parameters = request.RequestedParameters
                has_filter = isinstance(parameters.Filter, ua.DataChangeFilter)
                if status.value in _FILTER_STATUSES and has_filter:
                    parameters.Filter = ua.ExtensionObject()
                    pending.append(request)
                elif (
                    status.value == ua.StatusCodes.BadTooManyMonitoredItems and can_add_subscription
                ):
                    self._free_item_count = 0
                    pending.append(request)
                elif not status.is_good():
                    refusals[parameters.ClientHandle] = status.name
        return refusals

    async def _send_create_request(
        self, subscription_id: int, chunk: list[ua.MonitoredItemCreateRequest]
    ) -> list[ua.StatusCode]:
        parameters = ua.CreateMonitoredItemsParameters(
            ua.IntegerId(subscription_id), ua.TimestampsToReturn.Both, chunk
        )
        results = await self._session.client.create_monitored_items(parameters)
        return [result.StatusCode for result in results]

    async def _create_subscription(self) -> str | None:
        """Return the status name if the server allows no further subscription."""
        request = ua.CreateSubscriptionRequest()
        request.Parameters = ua.CreateSubscriptionParameters(
            ua.Duration(PUBLISHING_INTERVAL_S * 1000),
            ua.Counter(LIFETIME_INTERVALS),
            ua.Counter(KEEP_ALIVE_INTERVALS),
            ua.Counter(MAX_NOTIFICATIONS_PER_RESPONSE),
        )
        try:
            response = await self._session.call_service(request, ua.CreateSubscriptionResponse)
        except ua.uaerrors.BadTooManySubscriptions:
            if not self._has_subscription.is_set():
                raise
            return "BadTooManySubscriptions"
        result = response.Parameters
        keep_alive_s = result.RevisedPublishingInterval / 1000 * result.RevisedMaxKeepAliveCount
        self._keep_alive_s = max(self._keep_alive_s, keep_alive_s)
        self._subscription_id = result.SubscriptionId
        self._free_item_count = self._session.limits["subscription"]
        self._has_subscription.set()
        return None
