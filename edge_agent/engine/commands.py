"""Executes users' commands on an asset's alarms and baseline, with an audit trail."""

from collections.abc import Callable
from functools import partial

from edge_agent.core.alarms import Alarm
from edge_agent.core.durations import format_duration
from edge_agent.engine.alarm_registry import AlarmRegistry
from edge_agent.engine.alarm_transitions import (
    AlarmUpdate,
    acknowledge_alarm,
    shelve_alarm,
    unshelve_alarm,
)
from edge_agent.engine.monitor import AssetMonitor
from edge_agent.user_requests import Command, RequestError


def execute_command(
    command: Command,
    monitor: AssetMonitor,
    registry: AlarmRegistry,
    now_s: float,
    max_shelve_s: float,
) -> None:
    audit = {"by": command.by, "comment": command.comment}
    if command.command == "relearn":
        if not monitor.asset_type.has_baseline:
            kind = monitor.asset_type.id
            raise RequestError(f"{monitor.id} is a {kind}, and only machines have a baseline")
        monitor.relearn_baseline()
        registry.attach_checkpoint(monitor.id, monitor.save_checkpoint())
        registry.emit_event("relearned", now_s, asset=monitor.id, **audit)
        return
    if command.command == "shelve" and command.duration > max_shelve_s:
        raise RequestError(f"an alarm can be shelved for at most {format_duration(max_shelve_s)}")
    operations: dict[str, Callable[[Alarm], AlarmUpdate]] = {
        "acknowledge": acknowledge_alarm,
        "shelve": partial(shelve_alarm, until_s=now_s + command.duration),
        "unshelve": unshelve_alarm,
    }
    for target in _select_target_alarms(command, monitor):
        alarm, transition = operations[command.command](target)
        if transition:
            registry.record_transition(alarm, transition, now_s, **audit)


def _select_target_alarms(command: Command, monitor: AssetMonitor) -> list[Alarm]:
    alarms = [alarm for fault, alarm in monitor.alarms.items() if command.fault in (None, fault)]
    if not alarms:
        raise RequestError(f"{monitor.id} has no {command.fault or 'enabled'} alarm")
    if command.event_id:
        alarms = [alarm for alarm in alarms if alarm.event_id == command.event_id]
        if not alarms:
            raise RequestError("the alarm has changed since that event: review it again")
    return alarms
