"""The history section of an asset's page: its plots, and before against after for its repairs."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type
from edge_agent.console.history_plots import Marker, Timeline, plot_findings, plot_indicator
from edge_agent.console.repairs import RepairAssessment, assess_repair, list_repairs
from edge_agent.console.templating import format_fault_title
from edge_agent.core.alarms import Event, Transition
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import IndicatorSpec
from edge_agent.core.snapshots import AssetDetail
from edge_agent.core.summaries import (
    DAY_S,
    EVALUATED,
    HOUR_S,
    HOURS_PER_DAY,
    IMPACT,
    INDICATOR,
    OBSERVED,
    RETENTION_DAYS,
    Summary,
    SummarySeries,
    format_column,
    list_fault_shares,
)
from edge_agent.pages.formatting import format_indicators
from edge_agent.pages.plots import Plot
from edge_agent.pages.rendering import Renderer
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.summary_reader import SummaryReader, open_summary_reader

RANGES_DAYS = (7, 30, 90, RETENTION_DAYS)
DEFAULT_DAYS = 30
MAX_HOURLY_DAYS = 31
KEY_INDICATOR_COUNT = 3
REPAIRS_SHOWN = 3
NOTES_SEARCHED = 200
EVENTS_SEARCHED = 1000


class ComparisonRow(NamedTuple):
    label: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class AssetHistory:
    days: int
    shows_all_indicators: bool
    plots: Sequence[Plot] = ()
    indicator_count: int = 0
    repairs: Sequence[tuple[RepairAssessment, list[ComparisonRow]]] = ()  # newest first
    error: str = ""
    ranges_days: Sequence[int] = RANGES_DAYS


async def load_asset_history(
    storage: AsyncStorage,
    renderer: Renderer,
    detail: AssetDetail,
    point_id: str,
    query: Mapping[str, str],
) -> AssetHistory:
    """`query` may have `days`, one of `RANGES_DAYS`, and `indicators=all`."""
    days = next((days for days in RANGES_DAYS if str(days) == query.get("days")), DEFAULT_DAYS)
    history = AssetHistory(days, query.get("indicators") == "all")
    notes = await storage.run(storage.state.load_notes, detail.asset.id, NOTES_SEARCHED)
    events = await storage.run(storage.state.load_events, detail.asset.id, EVENTS_SEARCHED)
    builder = _HistoryBuilder(detail, point_id, notes, events)
    return await renderer.run(builder.build_history, storage.directory, history)


async def restore_window(storage: AsyncStorage, detail: AssetDetail, point_id: str) -> AssetDetail:
    """After a restart, a point shows its newest recording until its next window arrives."""
    signals = detail.signals[point_id]
    point = next(point for point in detail.asset.points if point.id == point_id)
    if signals.window is not None or not point.unavailable_reason:
        return detail
    blob = await storage.run(storage.history.load_newest_recording, detail.asset.id, point_id)
    with suppress(PlantwatchError):  # a damaged recording
        if blob and (recording := Recording.from_bytes(blob)).kind == detail.asset.kind:
            signals = replace(signals, window=recording.window)
    return replace(detail, signals={**detail.signals, point_id: signals})


class _HistoryBuilder:
    def __init__(
        self,
        detail: AssetDetail,
        point_id: str,
        notes: Sequence[Mapping[str, Any]],
        events: Sequence[Event],
    ) -> None:
        self._asset_id, self._point_id = detail.asset.id, point_id
        self._notes, self._events = notes, events
        self._asset_type = asset_type = get_asset_type(detail.asset.kind)
        self._faults = [asset_type.faults[fault] for fault in detail.asset.findings]
        window = detail.signals[point_id].window
        self._unit = asset_type.plotter.get_unit(window) if window else None

    def build_history(self, directory: Path, history: AssetHistory) -> AssetHistory:
        try:
            with open_summary_reader(directory) as reader:
                timeline = self._load_timeline(reader, history.days)
                history = replace(history, repairs=self._assess_repairs(reader))
        except PlantwatchError as error:
            return replace(history, error=str(error))
        if timeline is None:
            return history
        indicators = [
            plot_indicator(timeline, name, spec, values, spec.unit.format(unit=self._unit or ""))
            for name, spec in self._list_indicators(timeline.series.summarize()).items()
            if not np.isnan(values := timeline.series.get_column(self._get_column(name))).all()
        ]
        shown = indicators if history.shows_all_indicators else indicators[:KEY_INDICATOR_COUNT]
        plots = [plot_findings(timeline, self._faults), *shown]
        return replace(history, plots=plots, indicator_count=len(indicators))

    def _load_timeline(self, reader: SummaryReader, day_count: int) -> Timeline | None:
        """From the first data in the range: by hour if that is recent and its hours are kept."""
        end_s = reader.find_end_s(time.time(), self._asset_id)
        end_day, end_hour = int(end_s // DAY_S) + 1, int(end_s // HOUR_S) + 1
        series = reader.load_days(self._asset_id, end_day - day_count - 1, end_day)
        if (first := _find_first_data(series)) is None:
            return None
        start, step_s = end_day - day_count - 1, DAY_S
        if day_count - first < MAX_HOURLY_DAYS:
            start_hour = (start + first) * HOURS_PER_DAY
            hours = reader.load_hours(self._asset_id, start_hour, end_hour)
            if (first_hour := _find_first_data(hours)) is not None and first_hour < HOURS_PER_DAY:
                series, start, step_s, first = hours, start_hour, HOUR_S, first_hour
        length = series.values.shape[1]
        edges_s = step_s * (start + np.arange(first, length + 1, dtype=float))
        notes, alarms = (
            [marker for marker in markers if edges_s[0] <= marker.time_s <= edges_s[-1]]
            for markers in self._list_markers()
        )
        step_name = "hour" if step_s == HOUR_S else "day"
        return Timeline(series.slice_intervals(first, length), edges_s, notes, alarms, step_name)

    def _list_markers(self) -> tuple[list[Marker], list[Marker]]:
        notes = [
            Marker(note["ts"], note["text"] or note["verdict"].replace("_", " "), "#notes")
            for note in self._notes
        ]
        alarms = []
        for event in self._events:
            time_s = event["ts_ms"] / 1000
            if event["type"] == "relearned":
                notes.append(Marker(time_s, f"Relearned: {event['comment']}", "#events"))
            elif event["type"] in (Transition.RAISED, Transition.WORSENED):
                title = format_fault_title(event["fault"], event["diagnosis"])
                url = f"/alarms/{quote(event['id'], safe='')}"
                alarms.append(Marker(time_s, f"{title} ({event['type']})", url))
        return notes, alarms

    def _assess_repairs(
        self, reader: SummaryReader
    ) -> list[tuple[RepairAssessment, list[ComparisonRow]]]:
        repairs = list_repairs(self._notes, self._events)[-REPAIRS_SHOWN:]
        assessments = (
            assess_repair(reader, self._asset_type, self._asset_id, *pair)
            for pair in reversed(list(zip_longest(repairs, repairs[1:])))
        )
        return [(item, self._compare_sides(item)) for item in assessments if item.before]

    def _compare_sides(self, assessment: RepairAssessment) -> list[ComparisonRow]:
        shares = [*(item.share for item in assessment.faults), *assessment.new_faults]
        specs = self._list_indicators(assessment.before)
        before, after = (
            self._format_summary(summary, [share.fault for share in shares], specs)
            for summary in (assessment.before, assessment.after)
        )
        return [
            ComparisonRow(label, before.get(label, "–"), after.get(label, "–"))
            for label in before | after
        ]

    def _format_summary(
        self, summary: Summary, faults: Sequence[str], specs: Mapping[str, IndicatorSpec]
    ) -> dict[str, str]:
        """Texts by label."""
        fractions = {share.fault: share.fraction for share in list_fault_shares(summary)}
        texts = {
            f"{format_fault_title(fault, '')} (share of the time)": f"{fractions.get(fault, 0):.0%}"
            for fault in faults
            if format_column(EVALUATED, fault) in summary
        }
        if IMPACT in summary:
            texts["Impact"] = f"{summary[IMPACT]:.0f}"
        values = {
            name: summary[key] for name in specs if (key := self._get_column(name)) in summary
        }
        rows = format_indicators(values, specs, self._unit)
        return texts | {f"{label} ({unit})" if unit else label: text for label, text, unit in rows}

    def _list_indicators(self, summary: Summary) -> dict[str, IndicatorSpec]:
        """In display order, but those of the faults in `summary` first."""
        found = {share.fault for share in list_fault_shares(summary)}
        faults = sorted(self._faults, key=lambda spec: spec.id not in found)
        return {name: spec for fault in faults for name, spec in fault.indicators.items()}

    def _get_column(self, name: str) -> str:
        return format_column(INDICATOR, name, self._point_id)


def _find_first_data(series: SummarySeries) -> int | None:
    has_data = series.get_column(OBSERVED) + series.get_column(EVALUATED) > 0
    return int(has_data.argmax()) if has_data.any() else None
