"""Wires the configured notification destinations to the outbox."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from datetime import date
from functools import partial
from typing import Any

from edge_agent.config.agent import AgentConfig
from edge_agent.console.period_report import render_period_report
from edge_agent.core.alarms import Event
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Severity
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.sinks.notifications.messages import MessageBuilder
from edge_agent.sinks.notifications.notifier import Notifier
from edge_agent.sinks.notifications.weekly_report import send_weekly
from edge_agent.sinks.outbox import Outbox


def create_notification_tasks(
    config: AgentConfig, engine: MonitoringEngine, outbox: Outbox
) -> Iterator[Callable[[], Coroutine[Any, Any, None]]]:
    def get_last_severity(event: Event) -> Severity:
        alarm = engine.alarms.alarms.get((event["asset"], event["fault"]))
        return alarm.severity if alarm else Severity.URGENT  # removed: no filter may hide that

    async def send_report(notifier: Notifier, start_s: float, end_s: float) -> None:
        title = f"Plantwatch report on {config.agent}, week to {date.fromtimestamp(end_s)}"  # noqa: DTZ012
        try:
            html = await asyncio.to_thread(render_period_report, config, start_s, end_s)
        except PlantwatchError as error:
            message = builder.build_announcement("report", title, f"It failed: {error}")
        else:
            message = builder.build_announcement("report", title, "It is attached.")
            message |= {"html": html}
        await notifier.deliver_message(message)

    builder = MessageBuilder(config)
    for name, destination in config.notifications_by_name.items():
        notifier = Notifier(name, destination, builder, engine.health, get_last_severity)
        yield partial(notifier.run, outbox.open_event_queue(name))
        if destination.weekly_report:
            marker = config.state_dir / f"{name}.reported"
            yield partial(send_weekly, marker, partial(send_report, notifier))
