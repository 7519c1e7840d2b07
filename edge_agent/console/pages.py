"""The console's routes. Each takes snapshots on the event loop, and renders them on a thread."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from aiohttp import web

from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type, iter_asset_types
from edge_agent.config.agent import AgentConfig
from edge_agent.console import timeline
from edge_agent.console.alarm_occurrences import AlarmOccurrence
from edge_agent.console.asset_history import load_asset_history, restore_window
from edge_agent.console.evidence import Evidence, build_evidence
from edge_agent.console.period_report import serve_period_report
from edge_agent.console.plant_review import PlantReview
from edge_agent.console.similar_cases import load_similar_cases
from edge_agent.console.templating import TEMPLATE_DIRECTORY, TEMPLATE_GLOBALS
from edge_agent.console.trends import TrendCache
from edge_agent.console.vote_plot import plot_votes
from edge_agent.core.alarms import Event
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.snapshots import AgentView, AssetDetail, AssetSnapshot, PointSnapshot
from edge_agent.http.responses import stream_response
from edge_agent.pages.pagination import paginate
from edge_agent.pages.rendering import Renderer
from edge_agent.review.status import AssetStatus, get_alarm_state, get_finding_state
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.batch_queries import iter_batches
from edge_agent.store.state import MAX_NOTES

NOTES_SHOWN = 50
EVENTS_SHOWN = 10
HISTORY_SHOWN = 200
EVENTS_SEARCHED = 500


class Console:
    def __init__(
        self,
        application: web.Application,
        config: AgentConfig,
        view: AgentView,
        storage: AsyncStorage,
    ) -> None:
        self._config = config
        self._view = view
        self._storage = storage
        self._trends = TrendCache(storage)
        self._renderer = Renderer(
            application,
            TEMPLATE_DIRECTORY,
            **TEMPLATE_GLOBALS,
            config=config,
            add_shelve_durations=timeline.add_shelve_durations,
            get_alarm_state=get_alarm_state,
            get_finding_state=get_finding_state,
            iter_asset_types=iter_asset_types,
            notes_shown=NOTES_SHOWN,
        )
        self._review = PlantReview(application, config, view, storage, self._renderer)

    def list_routes(self) -> list[web.RouteDef]:
        return [
            *self._review.list_routes(),
            web.get("/assets/{id:.+}", self._get_asset_page),
            web.get("/alarms/{event_id}", self._get_alarm_page),
            web.get("/groups/{id:.+}", self._get_group_page),
            web.get("/history", self._get_history_page),
            web.get("/history.csv", self._get_history_csv),
            web.get("/report", partial(serve_period_report, self._config, self._renderer)),
            web.get("/system", self._get_system_page),
        ]

    async def _get_asset_page(self, request: web.Request) -> web.Response:
        if (detail := self._view.get_asset(request.match_info["id"])) is None:
            return await self._get_unmonitored_asset_page(request.match_info["id"])
        asset, storage = detail.asset, self._storage
        points = {point.id: point for point in asset.points}
        worst_point = next((alarm.point for alarm in AssetStatus.from_snapshot(asset).alarms), "")
        point = points.get(request.query.get("point", worst_point), asset.points[0])
        detail = await restore_window(storage, detail, point.id)
        return await self._render_page(
            "asset.html",
            history=await load_asset_history(
                storage, self._renderer, detail, point.id, request.query
            ),
            asset=asset,
            inputs=detail.inputs,
            point=point,
            window=detail.signals[point.id].window,
            evidence=await self._build_live_evidence(detail, point),
            time_range=await storage.run(storage.history.get_time_range, asset.id),
            **await self._load_notes_and_events(asset.id),
        )

    async def _get_unmonitored_asset_page(self, asset_id: str) -> web.Response:
        """History links to assets that were removed from the configuration."""
        context = await self._load_notes_and_events(asset_id)
        if not any(context.values()):
            return await self._render_not_found(f"This agent has no asset “{asset_id}”.")
        return await self._render_page("unmonitored.html", asset_id=asset_id, **context)

    async def _load_notes_and_events(self, asset_id: str) -> dict[str, Any]:
        storage = self._storage
        return {
            "notes": await storage.run(storage.state.load_notes, asset_id, NOTES_SHOWN),
            "entries": await storage.run(storage.state.load_events, asset_id, EVENTS_SHOWN),
        }

    async def _build_live_evidence(self, detail: AssetDetail, point: PointSnapshot) -> Evidence:
        asset_type, signals = get_asset_type(detail.asset.kind), detail.signals[point.id]
        plotter, window = asset_type.plotter, signals.window
        finding = _select_plotted_finding(point, asset_type.primary_fault)
        plots = await self._renderer.run(plotter.plot_window, window, finding) if window else []
        if window and plotter.has_trend:
            channel = plotter.get_trend_channel(finding)
            trend = await self._trends.load_trend(asset_type.id, detail.asset.id, point.id, channel)
            trend.append(await self._renderer.run(plotter.compute_trend_point, window, channel))
            plots += await self._renderer.run(plotter.plot_trends, trend, window)
        if len(signals.scores):
            spec = asset_type.faults[asset_type.primary_fault]
            scores = signals.score_times_s, signals.scores
            plots.append(
                plot_votes(*scores, spec.id, spec.vote_rule, is_half_width=plotter.has_trend)
            )
        return build_evidence(asset_type, finding, window, plots)

    async def _get_alarm_page(self, request: web.Request) -> web.Response:
        storage, event_id = self._storage, request.match_info["event_id"]
        event = await storage.run(storage.state.load_event, event_id)
        event = event or _reconstruct_event(self._view.list_assets(), event_id)
        if not event or "fault" not in event:
            return await self._render_not_found("This alarm is not in the agent's history.")
        audit_trail = await storage.run(storage.state.load_events, event["asset"], EVENTS_SEARCHED)
        occurrence = AlarmOccurrence.from_event(event, audit_trail)
        blob = await storage.run(storage.history.load_evidence, occurrence.cause["id"])
        detail = self._view.get_asset(event["asset"])
        asset = detail.asset if detail else None
        alarm = asset.alarms.get(event["fault"]) if asset else None
        return await self._render_page(
            "alarm.html",
            occurrence=occurrence,
            alarm=alarm if alarm and occurrence.contains_event(alarm.event_id) else None,
            asset=asset,
            evidence=await self._renderer.run(_build_stored_evidence, blob, occurrence.finding),
            similar_cases=await self._renderer.run(
                load_similar_cases, self._config, occurrence, blob
            ),
            notes=await storage.run(storage.state.load_notes, event["asset"], NOTES_SHOWN),
        )

    async def _get_group_page(self, request: web.Request) -> web.Response:
        detail = self._view.get_asset(request.match_info["id"])
        if not (detail and detail.asset.role.group):
            return await self._render_not_found("This loop is in no oscillation group now.")
        return await self._render_page("group.html", group=detail.asset.role.group)

    async def _get_history_page(self, request: web.Request) -> web.Response:
        asset = request.query.get("asset") or None
        entries: Sequence[timeline.Entry] = await self._storage.run(
            list, timeline.iter_timeline(self._storage.state.database, asset, HISTORY_SHOWN)
        )
        return await self._render_page(
            "history.html", asset=asset, entries=entries[-HISTORY_SHOWN:], limit=HISTORY_SHOWN
        )

    async def _get_history_csv(self, request: web.Request) -> web.StreamResponse:
        asset = request.query.get("asset") or None
        headers = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": 'attachment; filename="alarm-history.csv"',
        }
        return await stream_response(request, self._encode_csv(asset), headers)

    async def _encode_csv(self, asset: str | None) -> AsyncIterator[bytes]:
        yield timeline.encode_csv_header()
        entries = timeline.iter_timeline(self._storage.state.database, asset, MAX_NOTES)
        async for batch in iter_batches(self._storage, timeline.add_shelve_durations(entries)):
            yield await self._renderer.run(timeline.encode_csv_rows, batch)

    async def _get_system_page(self, _: web.Request) -> web.Response:
        report, status = self._view.get_input_report(), self._view.get_status()
        gateways = [(name, "Down") for name in status.gateways_down]
        gateways += [(name, "Unknown") for name in report.gateways_unknown]
        gateways += [(name, "Up") for name in report.gateways_up]
        return await self._render_page(
            "system.html",
            hub=self._view.get_hub_status(),
            gateways=paginate(gateways, 1),
            tag_problems=paginate(report.tag_problems, 1),
            unmapped=paginate(report.unmapped_tags, 1),
        )

    async def _render_page(self, template: str, code: int = 200, /, **context: Any) -> web.Response:
        return await self._renderer.render_page(
            template, code, status=self._view.get_status(), **context
        )

    async def _render_not_found(self, message: str) -> web.Response:
        return await self._render_page("missing.html", 404, message=message)


def _select_plotted_finding(point: PointSnapshot, primary_fault: str) -> Finding:
    """The primary fault's finding if it is a fault or there is none, or else the first fault."""
    finding = point.findings.get(primary_fault) or next(iter(point.findings.values()))
    if finding.verdict is not Verdict.FAULT:
        faults = (item for item in point.findings.values() if item.verdict is Verdict.FAULT)
        finding = next(faults, finding)
    return replace(finding, indicators=point.indicators)


def _reconstruct_event(assets: Sequence[AssetSnapshot], event_id: str) -> Event | None:
    """An alarm can outlast its entry in the audit trail, and still needs its page."""
    for alarm in (alarm for asset in assets for alarm in asset.alarms.values()):
        if alarm.event_id == event_id:
            fields = alarm.describe()
            event_type = "raised" if alarm.active else "cleared"
            return fields | {"id": event_id, "type": event_type, "ts_ms": fields["since_ms"]}
    return None


def _build_stored_evidence(blob: bytes | None, finding: Finding) -> Evidence:
    """Without the recording, the event's indicators are still shown."""
    if blob is None:
        # Asset types may share a fault id, so the indicators identify the type.
        candidates = (
            build_evidence(asset_type, finding, None, [])
            for asset_type in iter_asset_types()
            if finding.fault in asset_type.faults
        )
        return max(candidates, key=lambda evidence: len(evidence.indicators), default=Evidence())
    recording = Recording.from_bytes(blob)
    asset_type = get_asset_type(recording.kind)
    plots = asset_type.plotter.plot_window(recording.window, finding)
    return build_evidence(asset_type, finding, recording.window, plots)
