"""The phrase search page, its JSON endpoint, and the page that plots one recording."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from aiohttp import web

from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import find_fault_spec, get_asset_type
from edge_agent.cases.signatures import detect_with_starter
from edge_agent.http.responses import create_json_response
from edge_agent.pages.rendering import Renderer
from edge_agent.user_requests import RequestError
from trainer.hub.service import Hub

if TYPE_CHECKING:
    from trainer.hub.phrase_search import PhraseSearch

MAX_PHRASE_CHARACTERS = 200


class SearchPages:
    def __init__(self, hub: Hub, renderer: Renderer) -> None:
        self._hub = hub
        self._renderer = renderer

    def list_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/search", self._get_search_page),
            web.get("/api/search", self._get_search_results),
            web.get("/recordings/{number:[0-9]{1,15}}", self._get_recording_page),
        ]

    @cached_property
    def _search(self) -> "PhraseSearch":
        from trainer.hub.phrase_search import PhraseSearch  # loads scikit-learn

        return PhraseSearch(self._hub.store.config)

    async def _search_phrase(self, phrase: str) -> dict[str, Any]:
        if len(phrase) > MAX_PHRASE_CHARACTERS:
            raise RequestError(f"`q` exceeds {MAX_PHRASE_CHARACTERS} characters")
        return await self._renderer.run(lambda: self._search.search_phrase(phrase))

    async def _get_search_results(self, request: web.Request) -> web.Response:
        if not (phrase := request.query.get("q", "").strip()):
            raise RequestError("`q` must be a phrase, such as q=sticky+valve")
        return create_json_response(await self._search_phrase(phrase))

    async def _get_search_page(self, request: web.Request) -> web.Response:
        phrase = request.query.get("q", "").strip()
        results = await self._search_phrase(phrase) if phrase else None
        return await self._render_page(
            "search.html", phrase=phrase, results=results, max_length=MAX_PHRASE_CHARACTERS
        )

    async def _get_recording_page(self, request: web.Request) -> web.Response:
        number, hub = int(request.match_info["number"]), self._hub
        if (blob := await hub.run_in_store_thread(hub.store.recordings.load_blob, number)) is None:
            raise web.HTTPNotFound(text=f"recording {number} is not stored")
        context = await self._renderer.run(_build_recording_context, blob)
        return await self._render_page("recording.html", **context)

    async def _render_page(self, template: str, **context: Any) -> web.Response:
        overview = await self._hub.get_overview()
        return await self._renderer.render_page(
            template, hub=overview, find_fault_spec=find_fault_spec, **context
        )


def _build_recording_context(blob: bytes) -> dict[str, Any]:
    recording = Recording.from_bytes(blob)
    asset_type = get_asset_type(recording.kind)
    finding = asset_type.select_main_finding(detect_with_starter([recording])[0])
    plots = asset_type.plotter.plot_window(recording.window, finding)
    return {"recording": recording, "finding": finding, "plots": plots}
