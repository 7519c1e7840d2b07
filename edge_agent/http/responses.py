"""JSON, error and streamed responses."""

from collections.abc import AsyncIterator, Mapping
from contextlib import suppress

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from edge_agent.store.async_storage import StorageError
from edge_agent.user_requests import RequestError


def create_json_response(document: object, status: int = 200) -> web.Response:
    """NaN becomes null, and numpy arrays become lists."""
    body = orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)
    return web.Response(body=body, status=status, content_type="application/json")


def create_error_response(status: int, message: str) -> web.Response:
    return web.json_response({"error": message}, status=status)


@web.middleware
async def handle_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RequestError as error:
        return create_error_response(400, str(error))
    except StorageError as error:
        return create_error_response(507, str(error))


async def stream_response(
    request: web.Request, chunks: AsyncIterator[bytes], headers: Mapping[str, str]
) -> web.StreamResponse:
    """The first chunk is built before the headers are sent, so its failure gets an error status."""
    first_chunk = await anext(chunks)
    response = web.StreamResponse(headers=headers)
    with suppress(ConnectionError):  # the client cancelled the download
        await response.prepare(request)
        if request.method != "HEAD":
            await response.write(first_chunk)
            async for chunk in chunks:
                await response.write(chunk)
    return response
