"""The hub's HTTP API: the sync endpoint for agents, and the JSON endpoints for users."""

import asyncio
from tempfile import SpooledTemporaryFile

import orjson
from aiohttp import web

from edge_agent.http.authentication import get_presented_secret
from edge_agent.http.responses import create_error_response, create_json_response
from edge_agent.hub_protocol.archive import MAX_HTTP_BYTES, ArchiveError
from edge_agent.hub_protocol.messages import EXCHANGE_PATH, Kind
from edge_agent.user_requests import Label, Request, RequestError
from trainer.hub.corrections import CorrectionRequest
from trainer.hub.service import Hub

# A larger sync request is spooled to disk, so slow uploads need no limit on their concurrency.
MAX_BUFFERED_BYTES = 3 * 2**20
STALL_TIMEOUT_S = 30.0


class RunRequest(Request):
    train: bool = True


class PromotionRequest(Request):
    id: Label


class RollbackRequest(Request):
    kind: Kind
    to: Label | None = None


class UndoRequest(Request):
    correction: int


class Api:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._store = hub.store

    def get_routes(self) -> list[web.RouteDef]:
        return [
            web.post(EXCHANGE_PATH, self._handle_sync),
            web.get("/healthz", self._get_health),
            web.get("/api/hub", self._get_overview),
            web.post("/api/runs", self._start_run),
            web.get("/api/notes", self._get_notes),
            web.post("/api/notes/{action:pin|unpin}", self._correct_notes),
            web.post("/api/notes/undo", self._undo_correction),
            web.post("/api/notes/import", self._import_notes),
            web.get("/api/models", self._get_models),
            web.post("/api/models/promote", self._promote_model),
            web.post("/api/models/rollback", self._roll_back_model),
        ]

    async def _handle_sync(self, request: web.Request) -> web.Response:
        agent = await self._hub.run_in_store_thread(
            self._store.agents.find_agent_by_token, get_presented_secret(request)
        )
        if agent is None:
            return create_error_response(401, "unknown token: issue a new one at the hub")
        if (request.content_length or 0) > MAX_HTTP_BYTES:
            return _reject_oversized_request()
        with SpooledTemporaryFile(
            MAX_BUFFERED_BYTES, dir=str(self._store.config.state_dir)
        ) as body:
            try:
                while chunk := await asyncio.wait_for(request.content.readany(), STALL_TIMEOUT_S):
                    if body.tell() + body.write(chunk) > MAX_HTTP_BYTES:
                        return _reject_oversized_request()
                response_body = await self._hub.handle_sync(agent, body)
            except (TimeoutError, ConnectionError):
                return create_error_response(408, "the request body is incomplete")
            except ArchiveError as error:
                return create_error_response(400, str(error))
        return web.Response(body=response_body, content_type="application/zip")

    async def _get_health(self, _: web.Request) -> web.Response:
        is_healthy = self._hub.is_responsive
        return create_json_response({"healthy": is_healthy}, 200 if is_healthy else 503)

    async def _get_overview(self, _: web.Request) -> web.Response:
        return create_json_response(await self._hub.get_overview())

    async def _start_run(self, request: web.Request) -> web.Response:
        self._hub.request_run(train=RunRequest.parse(await request.read() or b"{}").train)
        return create_json_response(await self._hub.get_overview(), 202)

    async def _get_notes(self, _: web.Request) -> web.Response:
        return create_json_response(await self._hub.describe_notes())

    async def _correct_notes(self, request: web.Request) -> web.Response:
        correction = CorrectionRequest.parse(await request.read())
        undo = request.match_info["action"] == "unpin"
        await self._hub.run_in_store_thread(
            self._store.note_store.correct, correction.model_copy(update={"undo": undo})
        )
        return await self._get_notes(request)

    async def _undo_correction(self, request: web.Request) -> web.Response:
        number = UndoRequest.parse(await request.read()).correction
        await self._hub.run_in_store_thread(self._store.note_store.delete_correction, number)
        return await self._get_notes(request)

    async def _import_notes(self, request: web.Request) -> web.Response:
        from trainer.hub import work_orders  # loads polars

        if (request.content_length or 0) > MAX_HTTP_BYTES:
            return _reject_oversized_request()
        form = await request.clone(client_max_size=MAX_HTTP_BYTES).post()
        upload = form.get("file")
        if not isinstance(upload, web.FileField):
            raise RequestError("`file` must be an uploaded CSV or Excel file")
        fields = {name: value for name, value in form.items() if value and isinstance(value, str)}
        settings = work_orders.ImportRequest.parse(orjson.dumps(fields))
        with upload.file as file:
            table = await asyncio.to_thread(
                work_orders.read_uploaded_notes, file, upload.filename, settings
            )
        message = await self._hub.run_in_store_thread(
            work_orders.import_notes, self._store, settings.agent, table
        )
        return create_json_response({"message": message})

    async def _get_models(self, _: web.Request) -> web.Response:
        return create_json_response(await self._hub.describe_models())

    async def _promote_model(self, request: web.Request) -> web.Response:
        await self._hub.run_in_store_thread(
            self._store.models.promote, PromotionRequest.parse(await request.read()).id
        )
        return await self._get_models(request)

    async def _roll_back_model(self, request: web.Request) -> web.Response:
        rollback = RollbackRequest.parse(await request.read())
        await self._hub.run_in_store_thread(
            self._store.models.roll_back, rollback.kind, rollback.to
        )
        return await self._get_models(request)


def _reject_oversized_request() -> web.Response:
    return create_error_response(413, f"the request body exceeds {MAX_HTTP_BYTES // 2**20} MiB")
