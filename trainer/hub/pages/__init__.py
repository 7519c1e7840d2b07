"""The hub's HTML pages. The handlers are read-only: the forms post to the JSON API."""

from pathlib import Path
from shlex import quote

from aiohttp import web

from edge_agent.pages.rendering import Renderer, parse_integer_query
from trainer.hub.pages.note_map import NoteQuery, build_notes_context
from trainer.hub.pages.search import SearchPages
from trainer.hub.service import Hub


def add_pages(app: web.Application, hub: Hub) -> None:
    renderer = Renderer(app, Path(__file__).parent / "templates")
    token_command = f"plantwatch-trainer hub token edge-1 --config {quote(str(hub.config_path))}"

    async def render_notes_page(request: web.Request) -> web.Response:
        query = NoteQuery(
            search=request.query.get("q", ""),
            selected_note=parse_integer_query(request, "note"),
            group=request.query.get("group", ""),
            order=request.query.get("order", ""),
            page=parse_integer_query(request, "page"),
        )
        analysis = await hub.describe_notes()
        context = await renderer.run(build_notes_context, analysis, query)
        return await renderer.render_page("notes.html", hub=await hub.get_overview(), **context)

    async def render_models_page(_: web.Request) -> web.Response:
        overview, models = await hub.get_overview(), await hub.describe_models()
        return await renderer.render_page("models.html", hub=overview, models=models)

    async def render_agents_page(_: web.Request) -> web.Response:
        overview = await hub.get_overview()
        return await renderer.render_page("agents.html", hub=overview, token_command=token_command)

    app.add_routes(
        [
            web.get("/", render_notes_page),
            web.get("/models", render_models_page),
            web.get("/agents", render_agents_page),
            *SearchPages(hub, renderer).list_routes(),
        ]
    )
