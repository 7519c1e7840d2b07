"""Reviews a period of the history: the worst assets, what changed, and what was evaluated."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.config import AssetConfig
from edge_agent.assets.registry import get_asset_type
from edge_agent.console.repairs import compute_required_absence
from edge_agent.core.finding import Finding
from edge_agent.core.summaries import (
    EVALUATED,
    HOUR_S,
    OBSERVED,
    SOURCE,
    UNKNOWN,
    FaultShare,
    Summary,
    Values,
    format_column,
    list_fault_shares,
    select_columns,
)
from edge_agent.store.summary_reader import PlantSeries, SummaryReader

LISTED_ASSETS = 10
MAX_INTERVALS = 28  # into which a period is divided
FINAL_PART_DIVISOR = 7  # the final part of a week is its last day
LAST_HOURS = 2  # as the last one may have just begun
MIN_IMPACT = 1.0  # a fault that was too brief to reach it is not listed
MIN_IMPACT_INCREASE = 10.0
MIN_FIXED_FRACTION = 0.25  # of the final part, which must be evaluated and free of faults
MIN_LISTED_FAULT_FRACTION = 0.05  # for an asset's faults after its main one
FULL_COVERAGE = 0.9


class AssetEntry(NamedTuple):
    asset: AssetConfig
    faults: Sequence[FaultShare]  # the main one first
    source: str  # the loop whose cycle disturbs this one, if any
    impact: float
    previous_impact: float  # NaN if it was not evaluated in the previous period
    trend: Values  # the impact in each interval
    is_fixed: bool


class AssetList(NamedTuple):
    entries: Sequence[AssetEntry]  # the first `LISTED_ASSETS`
    total: int


class CoverageGap(NamedTuple):
    asset: AssetConfig
    coverage: float
    reason_code: str


@dataclass(frozen=True, slots=True)
class Coverage:
    """`fraction` is the evaluated part of all assets' time."""

    fraction: float
    full_count: int
    partial_count: int
    never_count: int
    gaps: Sequence[CoverageGap]  # the least evaluated assets


class PeriodReview:
    """An asset's impact is the highest of its means over the period, final part and last hours.

    A fault that has just begun therefore ranks by its full harm.
    """

    def __init__(
        self, reader: SummaryReader, assets: Sequence[AssetConfig], start_s: float, end_s: float
    ) -> None:
        """The period is widened to whole hours. The previous one has the same length."""
        self._reader, self._assets = reader, assets
        start_hour, end_hour = math.floor(start_s / HOUR_S), math.ceil(end_s / HOUR_S)
        self.start_s, self.end_s = start_hour * HOUR_S, end_s
        self._count = count = min(MAX_INTERVALS, end_hour - start_hour)
        self._final_count = final_count = -(-count // FINAL_PART_DIVISOR)
        edges = np.linspace(2 * start_hour - end_hour, end_hour, 2 * count + 1)
        self._edges: list[int] = edges.round().astype(int).tolist()
        self.final_part_s = (end_hour - self._edges[-final_count - 1]) * HOUR_S
        series = reader.load_plant_series([asset.id for asset in assets], self._edges)
        self._evaluated_s, self._impacts = series.evaluated_s, series.compute_impacts()
        self._is_faulty = self._impacts > 0
        self._previous_impact = self._compute_impact(series, count)
        self._impact = self._compute_impact(series, 2 * count)
        self._is_fixed = self._find_fixed_assets()
        self._is_open = (self._impact >= MIN_IMPACT) & ~self._is_fixed
        self._was_open = self._previous_impact >= MIN_IMPACT

    @property
    def has_previous_period(self) -> bool:
        return bool(self._evaluated_s[:, : self._count].any())

    @property
    def open_count(self) -> int:
        return int(self._is_open.sum())

    def list_worst(self) -> AssetList:
        """Fixed assets follow all others."""
        return self._list_assets(self._impact >= MIN_IMPACT, self._impact - 1e4 * self._is_fixed)

    def list_new(self) -> AssetList:
        return self._list_assets(self._is_open & ~self._was_open, self._impact)

    def list_worse(self) -> AssetList:
        increase = self._impact - self._previous_impact
        is_worse = self._was_open & (increase >= MIN_IMPACT_INCREASE)
        return self._list_assets(self._is_open & is_worse, increase)

    def list_fixed(self) -> AssetList:
        return self._list_assets(self._is_fixed, np.fmax(self._impact, self._previous_impact))

    def compute_coverage(self) -> Coverage:
        evaluated_s = self._evaluated_s[:, self._count :].sum(axis=1)
        fractions = np.minimum(evaluated_s / (self.end_s - self.start_s), 1.0)
        full_count, never_count = (
            int((fractions >= FULL_COVERAGE).sum()),
            int((fractions == 0).sum()),
        )
        gaps = [
            CoverageGap(self._assets[index], float(fractions[index]), self._find_gap_reason(index))
            for index in np.argsort(fractions, kind="stable")[:LISTED_ASSETS].tolist()
            if fractions[index] < FULL_COVERAGE
        ]
        partial_count = len(fractions) - full_count - never_count
        mean = float(fractions.sum() / max(len(fractions), 1))
        return Coverage(mean, full_count, partial_count, never_count, gaps)

    def _compute_impact(self, series: PlantSeries, stop: int) -> Values:
        """Of the period whose intervals end at index `stop`."""
        end_hour = self._edges[stop]
        start_hour = max(end_hour - LAST_HOURS, self._edges[stop - self._final_count])
        ids = [asset.id for asset in self._assets]
        parts = (
            series.sum_intervals(stop - self._count, stop),
            series.sum_intervals(stop - self._final_count, stop),
            self._reader.load_plant_series(ids, [start_hour, end_hour]).sum_intervals(0),
        )
        return np.fmax.reduce([part.compute_impacts() for part in parts])

    def _find_fixed_assets(self) -> NDArray[np.bool_]:
        """Those that had a fault in the period or just before it, and have shown that it ended."""
        count, final_count = self._count, self._final_count
        min_evaluated_s = MIN_FIXED_FRACTION * self.final_part_s
        is_fixed: NDArray[np.bool_] = (
            self._is_faulty[:, count - final_count :].any(axis=1)
            & (np.fmax(self._impact, self._previous_impact) >= MIN_IMPACT)
            & ~self._is_faulty[:, -final_count:].any(axis=1)
            & (self._evaluated_s[:, -final_count:].sum(axis=1) >= min_evaluated_s)
        )
        for index in np.flatnonzero(is_fixed).tolist():
            evaluated_s, last = self._evaluated_s[index], self._find_last_faulty(index)
            required_s = compute_required_absence(evaluated_s, self._is_faulty[index])
            is_fixed[index] = evaluated_s[last + 1 :].sum() >= required_s and (
                self._are_faults_reevaluated(index, last)
            )
        return is_fixed

    def _are_faults_reevaluated(self, index: int, last_faulty: int) -> bool:
        """A fault whose detector has become unknown is not fixed."""
        faults = list_fault_shares(self._load_summary(index, last_faulty, last_faulty + 1))
        final = self._load_summary(index, 2 * self._count - self._final_count, 2 * self._count)
        columns = (format_column(EVALUATED, share.fault) for share in faults)
        return all(final.get(column, 0) >= MIN_FIXED_FRACTION for column in columns)

    def _list_assets(self, is_selected: NDArray[np.bool_], sort_keys: Values) -> AssetList:
        indices = np.flatnonzero(is_selected)
        first = indices[np.argsort(-sort_keys[indices], kind="stable")[:LISTED_ASSETS]]
        return AssetList([self._build_entry(index) for index in first.tolist()], len(indices))

    def _build_entry(self, index: int) -> AssetEntry:
        """The faults are described as they last were, since the action depends on that."""
        asset, count, last = self._assets[index], self._count, self._find_last_faulty(index)
        start = count if last >= count else 0
        summary = self._load_summary(index, start, start + count)
        latest_summary = self._load_summary(
            index, max(start, last + 1 - self._final_count), last + 1
        )
        latest = {share.fault: share for share in _list_asset_shares(latest_summary)}
        asset_type = get_asset_type(asset.kind)

        def rank_fault(share: FaultShare) -> tuple[float, float]:
            finding = Finding.create_fault(share.fault, share.diagnosis, 1.0, "")
            impact = asset_type.compute_impact({share.fault: finding})
            latest_fraction = latest[share.fault].fraction if share.fault in latest else 0.0
            return impact * latest_fraction, impact * share.fraction

        shares = [
            latest.get(share.fault, share)._replace(fraction=share.fraction)
            for share in _list_asset_shares(summary)
        ]
        shares.sort(key=rank_fault, reverse=True)
        shares[1:] = [
            share
            for share in shares[1:]
            if max(share.fraction, latest.get(share.fault, share).fraction)
            >= MIN_LISTED_FAULT_FRACTION
        ]
        sources = select_columns(latest_summary, SOURCE)
        return AssetEntry(
            asset,
            shares,
            max(sources, key=sources.__getitem__, default=""),
            float(self._impact[index]),
            float(self._previous_impact[index]),
            self._impacts[index, count:],
            bool(self._is_fixed[index]),
        )

    def _find_gap_reason(self, index: int) -> str:
        summary = self._load_summary(index, self._count, 2 * self._count)
        reasons = select_columns(summary, UNKNOWN) | {"no_data": 1 - summary.get(OBSERVED, 0)}
        return max(reasons, key=reasons.__getitem__)

    def _find_last_faulty(self, index: int) -> int:
        return int(np.flatnonzero(self._is_faulty[index])[-1])

    def _load_summary(self, index: int, start: int, stop: int) -> Summary:
        """Over the intervals from `start` to `stop`, of which the previous period's come first."""
        edges = self._edges
        return self._reader.load_summary(self._assets[index].id, edges[start], edges[stop])


def _list_asset_shares(summary: Summary) -> list[FaultShare]:
    """As fractions of the asset's evaluated time, since one detector may have evaluated little."""
    shares = []
    for share in list_fault_shares(summary):
        coverage = summary[format_column(EVALUATED, share.fault)] / summary[EVALUATED]
        shares.append(share._replace(fraction=min(share.fraction * coverage, 1.0)))
    return shares
