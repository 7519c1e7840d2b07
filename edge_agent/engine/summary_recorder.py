"""Sums each asset's snapshots into hourly summaries, in the data's own time."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import orjson

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.finding import Verdict
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.core.summaries import (
    DAY_S,
    EVALUATED,
    FAULT,
    HOUR_S,
    IMPACT,
    INDICATOR,
    INTERVAL,
    OBSERVED,
    SOURCE,
    UNKNOWN,
    Summary,
    SummaryUpdate,
    format_column,
)

# A window stands for the time since the previous one, unless that is an outage: longer than
# `MIN_OUTAGE_S`, and than `OUTAGE_INTERVALS` of the asset's longest recent interval.
MIN_OUTAGE_S = 600.0
OUTAGE_INTERVALS = 2.5
MAX_BURST_S = 180.0
MAX_INTERVAL_S = 2.0 * DAY_S
INTERVAL_DECAY = 0.5  # seconds by which that interval shrinks in each second of data
MAX_TIME_S = 2.5e11  # before the year 10000
MAX_UNSAVED_HOURS = 50_000  # of all assets together


@dataclass(slots=True)
class DataClock:
    """Follows a step in the timestamps only after a second timestamp confirms it."""

    time_s: float | None = None
    interval_s: float = 0.0
    unconfirmed_s: float | None = None
    resumed_s: float = 0.0  # the end of the last outage

    def advance_time(self, time_s: float) -> float:
        """Return the duration before `time_s` that its window stands for, which may be 0."""
        elapsed_s = math.inf if self.time_s is None else time_s - self.time_s
        outage_s = min(max(MIN_OUTAGE_S, OUTAGE_INTERVALS * self.interval_s), MAX_INTERVAL_S)
        if abs(elapsed_s) > outage_s:
            elapsed_s = math.inf if self.unconfirmed_s is None else time_s - self.unconfirmed_s
            if not 0 < elapsed_s <= MAX_INTERVAL_S:
                self.unconfirmed_s = time_s
                return 0.0
            self._end_outage(time_s - elapsed_s)
        self.unconfirmed_s = None
        if elapsed_s <= 0:
            return 0.0
        self.time_s = time_s
        self.interval_s = max(elapsed_s, self.interval_s - INTERVAL_DECAY * elapsed_s)
        return elapsed_s

    def _end_outage(self, resumed_s: float) -> None:
        """A long capture is a burst of windows, and the gap after a burst is its interval."""
        if self.time_s is not None and self.time_s - self.resumed_s < MAX_BURST_S:
            gap_s = resumed_s - self.time_s
            self.interval_s = max(self.interval_s, gap_s if gap_s <= MAX_INTERVAL_S else 0.0)
        self.resumed_s = resumed_s


@dataclass(slots=True)
class _HourSums:
    """Integrals over time. `durations_s` has the time in which each mean's column had a value."""

    hour: int = 0
    integrals: dict[str, float] = field(default_factory=dict)
    durations_s: dict[str, float] = field(default_factory=dict)

    def add_state(self, fractions: list[str], means: Summary, duration_s: float) -> None:
        integrals, durations_s = self.integrals, self.durations_s
        for column in fractions:
            integrals[column] = integrals.get(column, 0.0) + duration_s
        for column, value in means.items():
            integrals[column] = integrals.get(column, 0.0) + value * duration_s
            durations_s[column] = durations_s.get(column, 0.0) + duration_s

    def summarize(self) -> Summary:
        # A clock that steps back within the hour covers some time twice.
        hour_s = max(HOUR_S, self.integrals[OBSERVED])
        return {
            column: integral / self.durations_s.get(column, hour_s)
            for column, integral in self.integrals.items()
        }


class SummaryRecorder:
    def __init__(self, health: AgentHealth) -> None:
        self._health = health
        self._clocks: dict[str, DataClock] = defaultdict(DataClock)
        self._open_hours: dict[str, _HourSums] = {}
        # By asset, the longest unsaved first: the hours that have changed.
        self._unsaved: dict[str, dict[int, _HourSums]] = {}
        self._unsaved_hour_count = 0

    @property
    def unsaved_asset_count(self) -> int:
        return len(self._unsaved)

    def add_snapshot(self, asset: AssetSnapshot, time_s: float) -> None:
        """`asset` is the state after the vote on a window that ends at `time_s`."""
        if not 0 <= time_s < MAX_TIME_S:
            return
        if not (duration_s := self._clocks[asset.id].advance_time(time_s)):
            return
        fractions, means = _extract_columns(asset)
        means[INTERVAL] = duration_s
        for hour, overlap_s in iter_hour_overlaps(time_s - duration_s, time_s):
            sums = self._open_hours.get(asset.id)
            if sums is None or sums.hour != hour:
                sums = self._open_hours[asset.id] = _HourSums(hour)
            sums.add_state(fractions, means, overlap_s)
            self._mark_unsaved(asset.id, sums)

    def list_updates(self, max_asset_count: int) -> list[SummaryUpdate]:
        """The changes of the assets that have been unsaved longest. Then call `mark_saved`."""
        updates = []
        for asset_id, hours in islice(self._unsaved.items(), max_asset_count):
            clock = self._clocks[asset_id]
            summaries = {hour: sums.summarize() for hour, sums in hours.items()}
            state = orjson.dumps(
                [clock, self._open_hours[asset_id]], option=orjson.OPT_SERIALIZE_NUMPY
            )
            updates.append(SummaryUpdate(asset_id, summaries, clock.time_s or 0.0, state))
        return updates

    def mark_saved(self, update: SummaryUpdate) -> None:
        """An hour that has changed since `list_updates` stays unsaved."""
        hours = self._unsaved.pop(update.asset_id)
        self._unsaved_hour_count -= len(hours)
        for hour, sums in hours.items():
            if sums.summarize() != update.hours.get(hour):
                self._mark_unsaved(update.asset_id, sums)

    def restore_state(self, asset_id: str, state: bytes) -> None:
        clock, sums = orjson.loads(state)
        self._clocks[asset_id], self._open_hours[asset_id] = DataClock(**clock), _HourSums(**sums)

    def _mark_unsaved(self, asset_id: str, sums: _HourSums) -> None:
        hours = self._unsaved.setdefault(asset_id, {})
        if sums.hour not in hours:
            if hours and self._unsaved_hour_count >= MAX_UNSAVED_HOURS:
                del hours[next(iter(hours))]
                self._health.count_drop("summary", f"{asset_id}: its oldest unsaved hour is lost")
            else:
                self._unsaved_hour_count += 1
        hours[sums.hour] = sums


def iter_hour_overlaps(start_s: float, end_s: float) -> Iterator[tuple[int, float]]:
    """Each hour that the range overlaps, and the duration of the overlap."""
    for hour in range(math.floor(start_s / HOUR_S), math.ceil(end_s / HOUR_S)):
        yield hour, min(end_s, (hour + 1) * HOUR_S) - max(start_s, hour * HOUR_S)


def _extract_columns(asset: AssetSnapshot) -> tuple[list[str], dict[str, float]]:
    """The fraction columns that hold for `asset`, and the values of its mean columns."""
    fractions = [OBSERVED]
    means = {
        format_column(INDICATOR, name, point.id): float(value)
        for point in asset.points
        for name, value in point.indicators.items()
        if not isinstance(value, str | bool) and math.isfinite(value)
    }
    for fault, finding in asset.findings.items():
        if finding.verdict is not Verdict.UNKNOWN:
            fractions.append(format_column(EVALUATED, fault))
        if finding.verdict is Verdict.FAULT:
            fractions.append(format_column(FAULT, fault, finding.diagnosis, finding.severity))
    if asset.role.group and asset.role.is_disturbed:
        fractions.append(format_column(SOURCE, asset.role.group.source.name))
    main = get_asset_type(asset.kind).select_main_finding(asset.findings)
    if main.verdict is Verdict.UNKNOWN:
        fractions.append(format_column(UNKNOWN, main.reason_code))
    else:
        fractions.append(EVALUATED)
        means[IMPACT] = float(asset.impact)
    return fractions, means
