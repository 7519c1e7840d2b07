"""The report of a period: one self-contained, printable page without scripts."""

import re
import time
from datetime import datetime

from aiohttp import web

from edge_agent.config.agent import AgentConfig
from edge_agent.console import period_review
from edge_agent.console.period_review import PeriodReview
from edge_agent.console.templating import TEMPLATE_DIRECTORY, TEMPLATE_GLOBALS
from edge_agent.core.durations import parse_duration
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.summaries import DAY_S, RETENTION_DAYS
from edge_agent.pages.formatting import to_local_time
from edge_agent.pages.rendering import STATIC, Renderer, create_environment
from edge_agent.store.summary_reader import open_summary_reader

DEFAULT_PERIOD_S = 7 * DAY_S
MAX_TIME_CHARACTERS = 60
_EPOCH_SECONDS = re.compile(r"\d{9,11}(\.\d*)?")


def render_period_report(
    config: AgentConfig, start_s: float, end_s: float, *, is_served: bool = False
) -> str:
    """Blocks, and reads only files, so any thread or process may call it.

    With `is_served`, the page links to the console.
    """
    with open_summary_reader(config.state_dir) as reader:
        review = PeriodReview(reader, config.assets, start_s, end_s)
        environment = create_environment(TEMPLATE_DIRECTORY)
        environment.globals |= TEMPLATE_GLOBALS
        environment.filters["minute"] = _format_minute
        return environment.get_template("period_report.html").render(
            agent=config.agent,
            asset_count=len(config.assets),
            review=review,
            limits=period_review,
            data_range_s=reader.find_data_range_s(),
            is_served=is_served,
            style=(STATIC / "console.css").read_text(encoding="utf-8"),
        )


def resolve_period(
    config: AgentConfig, from_text: str | None, to_text: str | None
) -> tuple[float, float]:
    """The start and end time. A duration counts back: `from_text` from the end, `to_text` from now.

    The period is limited to what the history can hold.
    """
    now_s = time.time()
    with open_summary_reader(config.state_dir) as reader:
        data_end_s = reader.find_end_s(now_s)
    end_s = _parse_time(to_text, "to", now_s) if to_text else data_end_s
    start_s = _parse_time(from_text, "from", end_s) if from_text else end_s - DEFAULT_PERIOD_S
    if start_s >= end_s:
        start, end = _format_minute(start_s), _format_minute(end_s)
        raise PlantwatchError(f"the period's start, {start}, is not before its end, {end}")
    if start_s < (latest_s := max(now_s, data_end_s)) < end_s:
        end_s = latest_s
    return max(start_s, end_s - (RETENTION_DAYS + 1) * DAY_S), end_s


async def serve_period_report(
    config: AgentConfig, renderer: Renderer, request: web.Request
) -> web.Response:
    def render_report() -> str:
        try:
            period = resolve_period(config, request.query.get("from"), request.query.get("to"))
        except PlantwatchError as error:
            raise web.HTTPBadRequest(text=str(error)) from error
        return render_period_report(config, *period, is_served=True)

    try:
        text = await renderer.run(render_report)
    except PlantwatchError as error:
        raise web.HTTPServiceUnavailable(text=str(error)) from error
    return web.Response(text=text, content_type="text/html", headers={"Cache-Control": "no-store"})


def _parse_time(text: str, name: str, reference_s: float) -> float:
    """A time without a zone is the host's local time, in which the report prints its times."""
    text = text.strip()[:MAX_TIME_CHARACTERS]
    try:
        if _EPOCH_SECONDS.fullmatch(text):
            return float(text)
        if text.endswith(("d", "h")):
            return max(reference_s - parse_duration(text), 0.0)
        return datetime.fromisoformat(text).astimezone().timestamp()
    except (ValueError, OverflowError, OSError):
        raise PlantwatchError(
            f"`{name}` is {text!r}: give a time like 2026-09-21 or 2026-09-21T06:00+02:00, "
            "or a duration like 30d"
        ) from None


def _format_minute(time_s: float) -> str:
    local_time = to_local_time(time_s)
    return f"{local_time:%Y-%m-%d %H:%M %Z}" if local_time else "no valid time"
