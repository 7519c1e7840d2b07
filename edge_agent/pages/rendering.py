"""Renders templates and serves static files, for the console and the hub."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote

import orjson
from aiohttp import web
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from edge_agent import __version__
from edge_agent.core.errors import PlantwatchError
from edge_agent.pages import formatting

ResultT = TypeVar("ResultT")
STATIC = Path(__file__).parent / "static"
TEMPLATES = Path(__file__).parent / "templates"


def find_plotly_script() -> Path:
    """Locate plotly.js in the plotly package, without importing the package."""
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise PlantwatchError("the plotly package is missing: reinstall Plantwatch")
    return Path(spec.origin).parent / "package_data" / "plotly.min.js"


def create_environment(*directories: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*directories, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "number": formatting.format_number,
        "duration": formatting.format_display_duration,
        "percent": "{:.0%}".format,
        "sentence": formatting.format_sentence,
        "words": lambda name: name.replace("_", " ").capitalize(),
        "when": _format_time_element,
        "script_json": _encode_script_json,
        "segment": lambda text: quote(text, safe=""),
    }
    environment.globals |= {
        "version": __version__,
        "now": time.time,
    }
    return environment


class Renderer:
    """Renders on one dedicated thread, which bounds the CPU that clients can use."""

    def __init__(self, app: web.Application, *directories: Path, **template_globals: Any) -> None:
        self._environment = create_environment(*directories)
        self._environment.globals |= template_globals
        self._executor = ThreadPoolExecutor(1, "pages")
        self._files = {path.name: path for path in (*STATIC.iterdir(), find_plotly_script())}
        app.router.add_get("/static/{name}", self._get_static_file)
        app.on_cleanup.append(self._close)

    async def run(self, function: Callable[..., ResultT], *arguments: Any) -> ResultT:
        return await asyncio.get_running_loop().run_in_executor(
            self._executor, function, *arguments
        )

    async def render_page(
        self, template: str, status: int = 200, /, **context: Any
    ) -> web.Response:
        def render() -> bytes:
            return self._environment.get_template(template).render(context).encode()

        headers = {"Cache-Control": "no-store", "Content-Type": "text/html; charset=utf-8"}
        return web.Response(body=await self.run(render), status=status, headers=headers)

    async def _get_static_file(self, request: web.Request) -> web.FileResponse:
        if (path := self._files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        # Revalidated on every use, so that no stale script is cached after an upgrade.
        return web.FileResponse(path, headers={"Cache-Control": "no-cache"})

    async def _close(self, _: web.Application) -> None:
        self._executor.shutdown(wait=False, cancel_futures=True)


def parse_integer_query(request: web.Request, key: str) -> int:
    """The query parameter `key` as an integer, or 0 if it is missing or invalid."""
    text = request.query.get(key, "")
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _format_time_element(time_s: float) -> Markup:
    """Uses the server's time zone; times.js converts it to the browser's."""
    if (local_time := formatting.to_local_time(time_s)) is None:
        return Markup("no valid time")
    texts = local_time.isoformat(timespec="seconds"), f"{local_time:%Y-%m-%d %H:%M:%S %Z}"
    return Markup('<time datetime="{}">{}</time>').format(*texts)


def _encode_script_json(document: object) -> Markup:
    """JSON with "<" escaped, so that it cannot close its <script> element."""
    encoded = orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY)
    return Markup(encoded.replace(b"<", rb"\u003c").decode())
