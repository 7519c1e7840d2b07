"""Reads raw values from a server's history."""

from collections.abc import Sequence
from datetime import UTC, datetime

from asyncua import ua

from edge_agent.transport.opcua.binary import HistoryPage, NodeValue, decode_history_response
from edge_agent.transport.opcua.session import Session

MAX_VALUES_PER_NODE = 20_000
MAX_PAGES_PER_NODE = 50
_BOUND_STATUSES = (ua.StatusCodes.BadBoundNotFound, ua.StatusCodes.BadBoundNotSupported)


async def read_history(
    session: Session, node_ids: Sequence[ua.NodeId], start_s: float, end_s: float
) -> list[list[NodeValue]]:
    """Each node's values, oldest first, from the last before `start_s` if the server returns it."""
    details = ua.ReadRawModifiedDetails(
        False,
        datetime.fromtimestamp(start_s, UTC),
        datetime.fromtimestamp(end_s, UTC),
        ua.Counter(MAX_VALUES_PER_NODE),
        True,
    )

    async def read_pages(
        operations: list[ua.HistoryReadValueId], *, release: bool = False
    ) -> list[HistoryPage]:
        request = ua.HistoryReadRequest()
        request.Parameters = ua.HistoryReadParameters(
            details, ua.TimestampsToReturn.Source, release, operations
        )
        return decode_history_response(await session.client.send_request(request))

    async def read_chunk(chunk: list[ua.NodeId]) -> list[list[NodeValue]]:
        pages = await read_pages([ua.HistoryReadValueId(node_id) for node_id in chunk])
        series = []
        for node_id, page in zip(chunk, pages, strict=False):
            values, page_count = page.values, 1
            while page.continuation_point:
                release = len(values) >= MAX_VALUES_PER_NODE or page_count >= MAX_PAGES_PER_NODE
                operation = ua.HistoryReadValueId(node_id)
                operation.ContinuationPoint = ua.ContinuationPoint(page.continuation_point)
                if not (next_pages := await read_pages([operation], release=release)) or release:
                    break
                page, page_count = next_pages[0], page_count + 1
                values += page.values
            series.append(
                [
                    item
                    for item in values
                    if item.time_s <= end_s and item.status not in _BOUND_STATUSES
                ]
            )
        return series

    return await session.run_in_chunks("history", node_ids, read_chunk)
