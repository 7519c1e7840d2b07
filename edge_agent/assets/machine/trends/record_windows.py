"""Turns a file's scalar trends into the windows that live data would produce."""

import math
from collections.abc import Iterator
from dataclasses import replace

from edge_agent.assets.machine.trends.baseline import LEARNING_S
from edge_agent.assets.machine.trends.tracker import TrendTracker, infer_running
from edge_agent.assets.machine.trends.window import QUANTITIES, TrendWindow, get_window_type
from edge_agent.assets.machine.zones import ZoneLimits
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.reasons import ReasonCode
from edge_agent.core.signals import TrendRecord
from edge_agent.core.timeouts import TIMEOUT_INTERVALS

MAX_BASELINE_FRACTION = 0.25  # of the record's duration
# Of a longer record, about this many rows are evaluated, and each of its last rows.
MAX_WINDOWS, FINAL_ROW_COUNT = 5000, 100


def iter_trend_windows(record: TrendRecord, limits: ZoneLimits) -> Iterator[TrendWindow]:
    times_s = record.time_s.tolist()
    if not times_s:
        return
    learning_s = min(LEARNING_S, MAX_BASELINE_FRACTION * (times_s[-1] - times_s[0]))
    trackers = {
        quantity: TrendTracker(quantity, record.units.get(quantity), learning_s)
        for quantity in QUANTITIES
        if quantity in record.values
    }
    window_type = get_window_type(trackers)
    columns = [(tracker, record.values[name].tolist()) for name, tracker in trackers.items()]
    stride, next_index = math.ceil(len(times_s) / MAX_WINDOWS), 0
    for index, time_s in enumerate(times_s):
        is_due = False
        for tracker, values in columns:
            value = tracker.convert_value(values[index])
            if value is not None or _is_overdue(tracker, time_s):
                is_running = infer_running(trackers, tracker.quantity)
                is_due |= tracker.add_reading(time_s, value, is_running)
        is_selected = index >= min(next_index, len(times_s) - FINAL_ROW_COUNT)
        if (is_due and is_selected) or index == len(times_s) - 1:
            next_index = index + stride
            trends = {quantity: tracker.build_trend() for quantity, tracker in trackers.items()}
            yield window_type(time_s, trends, limits)


def describe_present(aggregate: Finding, final: Finding) -> Finding:
    """The `aggregate` finding of a record, with the figures of its `final` window."""
    if final.verdict is Verdict.UNKNOWN:
        is_outdated = aggregate.verdict is Verdict.HEALTHY
        return final if is_outdated and final.reason_code is not ReasonCode.STOPPED else aggregate
    interval = {
        name: value for name, value in aggregate.indicators.items() if name in ("onset_s", "end_s")
    }
    indicators = {**final.indicators, **interval}
    if aggregate.verdict is final.verdict is Verdict.FAULT:
        return replace(final, indicators=indicators)
    if aggregate.verdict is Verdict.FAULT:
        aggregate = replace(aggregate, reason=f"until the last readings, {aggregate.reason}")
    return replace(aggregate, indicators=indicators)


def _is_overdue(tracker: TrendTracker, time_s: float) -> bool:
    """An empty cell is no fault in a column that is sampled less often than the others."""
    readings = tracker.readings
    timeout_s = TIMEOUT_INTERVALS * min(readings.change_intervals_s, default=0.0)
    return time_s - readings.reading_time_s > timeout_s
