"""Runs the hub's HTTP server and background tasks until SIGTERM or SIGINT."""

import asyncio
import logging
import signal
from contextlib import closing
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from edge_agent.cli.systemd import notify, run_watchdog
from edge_agent.core.errors import PlantwatchError
from edge_agent.http.authentication import create_authentication_middleware
from edge_agent.http.responses import create_error_response, handle_errors
from edge_agent.http.server import serve_application
from edge_agent.hub_protocol.messages import EXCHANGE_PATH
from edge_agent.user_requests import MAX_REQUEST_BYTES
from trainer.hub.api import Api
from trainer.hub.config import load_config
from trainer.hub.pages import add_pages
from trainer.hub.service import Hub
from trainer.hub.store import open_store

log = logging.getLogger(__name__)


def make_app(hub: Hub) -> web.Application:
    app = web.Application(
        middlewares=[
            _make_authentication_middleware(hub.store.config.http.read_password()),
            handle_errors,
        ],
        client_max_size=MAX_REQUEST_BYTES,
        handler_args={"auto_decompress": False},
    )
    app.add_routes(Api(hub).get_routes())
    add_pages(app, hub)
    return app


async def serve(config_path: Path) -> None:
    config, stop_event = load_config(config_path), asyncio.Event()
    loop = asyncio.get_running_loop()
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(signal_number, stop_event.set)
    loop.add_signal_handler(signal.SIGHUP, log.warning, "restart the hub to change its settings")
    with open_store(config) as store, closing(Hub(store, config_path)) as hub:
        async with serve_application(make_app(hub), config.http), asyncio.TaskGroup() as tasks:
            background_tasks = [
                tasks.create_task(hub.run_scheduler()),
                tasks.create_task(hub.process_run_requests()),
                tasks.create_task(run_watchdog(lambda: hub.is_responsive)),
            ]
            log.info("the hub is at %s", config.http.url)
            notify("READY=1")
            await stop_event.wait()
            notify("STOPPING=1")
            for task in background_tasks:
                task.cancel()


def _make_authentication_middleware(password: str | None) -> Middleware:
    """Require `password` on every route except the sync endpoint, which checks agent tokens."""
    require_password = create_authentication_middleware(password)

    @web.middleware
    async def authenticate(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if request.path == EXCHANGE_PATH:
                return await handler(request)
            return await require_password(request, handler)
        except PlantwatchError as error:
            log.error("%s", error)
            return create_error_response(500, str(error))

    return authenticate
