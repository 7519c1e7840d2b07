"""The agent's HTTP API."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any

from aiohttp import web

from edge_agent.config.agent import AgentConfig
from edge_agent.core.snapshots import AgentView, AssetDetail
from edge_agent.http.authentication import create_authentication_middleware
from edge_agent.http.responses import (
    create_error_response,
    create_json_response,
    handle_errors,
    stream_response,
)
from edge_agent.review.status import compute_held_impact
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.batch_queries import DocumentType, iter_batches, iter_documents
from edge_agent.user_requests import (
    MAX_REQUEST_BYTES,
    Command,
    Note,
    RequestError,
    RequestHandler,
)
from edge_agent.web.metrics import CONTENT_TYPE, render_metrics

DEFAULT_LIMIT = 100_000
MAX_LIMIT_DIGITS = 9


def create_application(
    config: AgentConfig, view: AgentView, handler: RequestHandler, storage: AsyncStorage
) -> web.Application:
    middlewares = [create_authentication_middleware(config.http.read_password()), handle_errors]
    application = web.Application(middlewares=middlewares, client_max_size=MAX_REQUEST_BYTES)
    console_url = (config.console_url or config.http.url).rstrip("/")
    application.add_routes(Api(view, handler, storage, console_url).list_routes())
    return application


class Api:
    def __init__(
        self, view: AgentView, handler: RequestHandler, storage: AsyncStorage, console_url: str
    ) -> None:
        self._console_url = console_url
        self._view = view
        self._handler = handler
        self._storage = storage

    def list_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/healthz", self._get_health),
            web.get("/metrics", self._get_metrics),
            web.get("/api/assets/{id:.+}", self._get_asset),
            web.get("/api/events", partial(self._list_documents, "event")),
            web.get("/api/annotations", partial(self._list_documents, "note")),
            web.post("/api/annotations", self._add_note),
            web.post("/api/commands", self._execute_command),
        ]

    async def _get_health(self, _: web.Request) -> web.Response:
        status = self._view.get_status()
        body = status.describe() | {"problems": status.problems}
        return create_json_response(body, 200 if status.is_progressing else 503)

    async def _get_metrics(self, _: web.Request) -> web.Response:
        view = self._view
        snapshots = view.get_status(), view.get_hub_status(), view.list_assets()
        body = await asyncio.to_thread(render_metrics, *snapshots, self._console_url)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE})

    async def _get_asset(self, request: web.Request) -> web.Response:
        if (detail := self._view.get_asset(request.match_info["id"])) is None:
            return create_error_response(404, "no such asset")
        history = await self._storage.run(self._storage.history.get_time_range, detail.asset.id)
        return create_json_response(describe_asset(detail) | {"history": history})

    async def _list_documents(
        self, document_type: DocumentType, request: web.Request
    ) -> web.StreamResponse:
        """Streams the stored JSON, so that a long list needs little memory and blocks nothing."""
        database, asset = self._storage.state.database, request.query.get("asset")
        documents = iter_documents(database, document_type, asset, _parse_limit(request))
        headers = {"Content-Type": "application/json"}
        return await stream_response(request, self._encode_list(documents), headers)

    async def _encode_list(self, documents: Iterator[bytes]) -> AsyncIterator[bytes]:
        prefix = b"["
        async for batch in iter_batches(self._storage, documents):
            yield prefix + b",".join(batch)
            prefix = b","
        yield b"[]" if prefix == b"[" else b"]"

    async def _add_note(self, request: web.Request) -> web.Response:
        stored = await self._handler.add_note(Note.parse(await request.read()))
        return create_json_response(stored, 201)

    async def _execute_command(self, request: web.Request) -> web.Response:
        command = Command.parse(await request.read())
        self._handler.execute_command(command)
        await self._handler.commit_changes()
        detail = self._view.get_asset(command.asset)
        assert detail  # the command would have failed for an unknown asset
        return create_json_response(describe_asset(detail))


def describe_asset(detail: AssetDetail) -> dict[str, Any]:
    asset = detail.asset
    return {
        "id": asset.id,
        "kind": asset.kind,
        "description": asset.description,
        "tags": asset.tags,
        "latest": {item.role: item.value for item in detail.inputs if item.value is not None},
        "alarms": {fault: alarm.describe() for fault, alarm in asset.alarms.items()},
        "findings": [finding.describe() for finding in asset.findings.values()],
        "figures": {point.id or asset.kind: point.indicators for point in asset.points},
        "area": asset.area,
        "impact": compute_held_impact(asset),
        **asset.role.describe(),
    }


def _parse_limit(request: web.Request) -> int:
    limit = request.query.get("limit", str(DEFAULT_LIMIT))
    if not (limit.isdecimal() and len(limit) <= MAX_LIMIT_DIGITS):
        raise RequestError("limit must be a whole number")
    return int(limit)
