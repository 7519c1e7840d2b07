"""The plant page, and the same rows as JSON and CSV."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from dataclasses import asdict, fields
from functools import partial
from typing import Any

from aiohttp import web

from edge_agent.config.agent import AgentConfig
from edge_agent.console.note_search import NoteMatches, NoteSearch, list_excerpts
from edge_agent.console.plant_table import (
    build_sparkline_path,
    format_indicator_cell,
    select_indicator_columns,
)
from edge_agent.core.snapshots import AgentView
from edge_agent.http.responses import create_json_response
from edge_agent.pages.pagination import paginate
from edge_agent.pages.rendering import Renderer, parse_integer_query
from edge_agent.review.ranking import DEFAULT_SORT, AssetRanking, RankingQuery, Selection
from edge_agent.review.rows import Row, encode_csv
from edge_agent.review.status import STATES
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.impact_trends import CHANGE_DAYS, TREND_DAYS, load_impact_trends
from edge_agent.user_requests import RequestError

MAX_QUERY_LENGTH = 200
TREND_CACHE_S = 30.0
# A larger plant is ranked in the background, so that a request recomputes only a few assets.
MAX_ON_DEMAND_ASSETS = 2000
UPDATE_INTERVAL_S = 3.0


class PlantReview:
    def __init__(
        self,
        application: web.Application,
        config: AgentConfig,
        view: AgentView,
        storage: AsyncStorage,
        renderer: Renderer,
    ) -> None:
        self._view = view
        self._renderer = renderer
        self._state_directory = config.state_dir
        self._areas = sorted({asset.area for asset in config.assets} - {""}, key=str.casefold)
        self._asset_indexes = {asset.id: index for index, asset in enumerate(config.assets)}
        self._ranking = AssetRanking()
        self._notes = NoteSearch(storage)
        self._daily_impacts: Any = None  # [assets, days], in the order of `_asset_indexes`
        self._trends_expiry_s = -math.inf
        if len(config.assets) > MAX_ON_DEMAND_ASSETS:
            application.cleanup_ctx.append(self._run_updates_in_background)

    def list_routes(self) -> list[web.RouteDef]:
        return [
            web.get("/", self._get_page),
            web.get("/api/assets", self._get_json),
            web.get("/assets.csv", self._get_csv),
        ]

    async def _get_page(self, request: web.Request) -> web.Response:
        query = _parse_query(request)
        selection, note_matches = await self._select_assets(query)
        listing = paginate(selection.statuses, parse_integer_query(request, "page"))
        rows = self._ranking.list_rows(listing.rows)
        return await self._renderer.render_page(
            "plant.html",
            status=self._view.get_status(),
            filters=asdict(query),
            sort=query.sort if query.sort and query.is_sortable else DEFAULT_SORT,
            states=STATES,
            areas=self._areas,
            selection=selection,
            listing=listing,
            rows=rows,
            list_note_excerpts=partial(list_excerpts, note_matches),
            columns=select_indicator_columns(rows),
            format_indicator_cell=format_indicator_cell,
            build_sparkline=self._build_sparkline,
            trend_days=TREND_DAYS,
            change_days=CHANGE_DAYS,
        )

    async def _get_json(self, request: web.Request) -> web.Response:
        return await self._renderer.run(create_json_response, await self._list_rows(request))

    async def _get_csv(self, request: web.Request) -> web.Response:
        headers = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": 'attachment; filename="assets.csv"',
        }
        body = await self._renderer.run(encode_csv, await self._list_rows(request))
        return web.Response(body=body, headers=headers)

    async def _list_rows(self, request: web.Request) -> list[Row]:
        query = _parse_query(request)
        if not query.is_sortable:
            raise RequestError(f"sort must be a column such as id or -impact, not {query.sort!r}")
        if query.state and query.state not in STATES:
            raise RequestError(f"state must be one of {', '.join(STATES)}, not {query.state!r}")
        selection, _ = await self._select_assets(query)
        return await self._renderer.run(self._ranking.list_rows, selection.statuses)

    async def _select_assets(self, query: RankingQuery) -> tuple[Selection, NoteMatches]:
        matches = await self._notes.find_matches(query.words)
        await self._update_ranking()
        await self._renderer.run(self._update_trends)
        return await self._renderer.run(self._ranking.select_assets, query, matches), matches

    async def _update_ranking(self) -> None:
        await self._renderer.run(self._ranking.update_assets, self._view.list_assets())

    def _update_trends(self) -> None:
        if time.monotonic() < self._trends_expiry_s:
            return
        asset_ids = list(self._asset_indexes)
        trends = load_impact_trends(self._state_directory, asset_ids, time.time())
        changes = zip(asset_ids, trends.changes.astype(float).round(1).tolist(), strict=True)
        self._ranking.impact_changes = {key: item for key, item in changes if not math.isnan(item)}
        self._daily_impacts = trends.daily
        self._trends_expiry_s = time.monotonic() + TREND_CACHE_S

    def _build_sparkline(self, asset_id: str) -> str:
        return build_sparkline_path(self._daily_impacts[self._asset_indexes[asset_id]].tolist())

    async def _run_updates_in_background(self, _: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(self._run_updates())
        yield
        task.cancel()

    async def _run_updates(self) -> None:
        while True:
            await asyncio.sleep(UPDATE_INTERVAL_S)
            await self._update_ranking()


def _parse_query(request: web.Request) -> RankingQuery:
    names = (field.name for field in fields(RankingQuery))
    return RankingQuery(*(request.query.get(name, "")[:MAX_QUERY_LENGTH] for name in names))
