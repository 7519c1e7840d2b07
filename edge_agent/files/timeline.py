"""Sorts a file's rows by time, resolves duplicate timestamps and measures the period."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.files.options import ReadOptions
from edge_agent.files.time_units import infer_seconds_per_unit
from edge_agent.files.timestamps import (
    DAY_S,
    TimeBase,
    Timestamps,
    convert_days_to_seconds,
    convert_to_uniform_seconds,
    detect_dst_transitions,
)

_GAP_STEPS = 5  # a step of at least this many median steps is a gap
_TRUNCATED_RESOLUTIONS_S = (1.0, 60.0)  # exports truncate timestamps to seconds or minutes

# Signals with common timestamps, keyed by role. A mode is 1 in manual and 0 in automatic.
SignalGroup = tuple[Timestamps, dict[str, Floats]]


@dataclass(frozen=True, slots=True, eq=False)
class Timeline:
    """Signals with their timestamps, which `build_timelines` makes strictly increasing."""

    time_s: Floats
    signals: dict[str, Floats]

    def select_rows(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "Timeline":
        signals = {role: values[rows] for role, values in self.signals.items()}
        return Timeline(self.time_s[rows], signals)


def build_timelines(signal_groups: Sequence[SignalGroup], options: ReadOptions) -> list[Timeline]:
    """Build one timeline per group. Timestamps may be unsorted, missing or duplicated."""
    signal_groups = [
        (_convert_day_fractions(timestamps), signals) for timestamps, signals in signal_groups
    ]
    timelines = [
        (_order_oldest_first(timestamps.time_s, signals), timestamps.time_base)
        for timestamps, signals in signal_groups
    ]
    # A sparse tag does not reveal DST transitions, so detect them over all groups together.
    transitions = detect_dst_transitions(
        [timeline.time_s for timeline, time_base in timelines if time_base is TimeBase.LOCAL]
    )
    results = [
        _make_strictly_increasing(timeline, time_base, transitions, options)
        for timeline, time_base in timelines
    ]
    # A sparse tag does not reveal the unit either.
    longest = max(results, key=lambda timeline: len(timeline.time_s))
    if timelines[0][1] is not TimeBase.UNITLESS or len(longest.time_s) < 2:
        return results
    unit_s = infer_seconds_per_unit(measure_period(longest.time_s), options)
    return [Timeline(timeline.time_s * unit_s, timeline.signals) for timeline in results]


def _convert_day_fractions(timestamps: Timestamps) -> Timestamps:
    """Convert spreadsheet times of day, which are fractions of a day. Elapsed time starts at 0."""
    days = timestamps.time_s
    if (
        timestamps.time_base is TimeBase.UNITLESS
        and len(days)
        and days[0]
        and not (np.abs(days) > 1).any()
    ):
        return Timestamps(convert_days_to_seconds(days), TimeBase.TIME_OF_DAY)
    return timestamps


def _order_oldest_first(time_s: Floats, signals: dict[str, Floats]) -> Timeline:
    timeline = Timeline(time_s, signals)
    if not (has_time := np.isfinite(time_s)).all():
        timeline = timeline.select_rows(has_time)
    later, earlier = timeline.time_s[1:], timeline.time_s[:-1]
    is_descending = np.count_nonzero(later < earlier) > np.count_nonzero(later > earlier)
    return timeline.select_rows(slice(None, None, -1)) if is_descending else timeline


def _make_strictly_increasing(
    timeline: Timeline, time_base: TimeBase, transitions: dict[float, float], options: ReadOptions
) -> Timeline:
    time_s = convert_to_uniform_seconds(timeline.time_s, time_base, options.timezone, transitions)
    timeline = Timeline(time_s, timeline.signals)
    is_sorted = bool((timeline.time_s[1:] >= timeline.time_s[:-1]).all())
    if not is_sorted:
        timeline = timeline.select_rows(np.argsort(timeline.time_s, kind="stable"))
    return _resolve_duplicate_timestamps(
        _drop_outlier_timestamps(timeline), options, is_sorted=is_sorted
    )


def measure_period(time_s: Floats) -> float:
    """Estimate the sampling period of `time_s`, tolerating gaps, missed samples and jitter."""
    stride = len(time_s) // 100_003 + 1
    steps = time_s[1::stride] - time_s[:-1:stride]
    median_step = float(np.sort(steps)[(len(steps) - 1) // 2])
    ratios = steps[steps < _GAP_STEPS * median_step] / median_step
    is_one_step = np.abs(ratios - 1) < 0.02
    on_grid = np.abs(ratios - np.round(ratios)) < 0.02
    if on_grid.mean() > 0.95 and is_one_step.mean() > 0.6:
        return float(f"{median_step * ratios[is_one_step].mean():.4g}")
    return float(f"{median_step * ratios.mean():.3g}")


def _drop_outlier_timestamps(timeline: Timeline) -> Timeline:
    """Drop rows whose timestamp is far outside the range of the others, such as one in 1970."""
    time_s = timeline.time_s
    margin_rows = len(time_s) // 100 + 1
    if len(time_s) < 10:
        return timeline
    first, last = time_s[margin_rows], time_s[-1 - margin_rows]
    max_distance_s = max(10 * (last - first), 30 * DAY_S)
    return timeline.select_rows(
        slice(*np.searchsorted(time_s, [first - max_distance_s, last + max_distance_s]))
    )


def _resolve_duplicate_timestamps(
    timeline: Timeline, options: ReadOptions, *, is_sorted: bool
) -> Timeline:
    is_duplicate = timeline.time_s[1:] == timeline.time_s[:-1]
    if not is_duplicate.any():
        return timeline
    differs = np.zeros_like(is_duplicate)
    for values in timeline.signals.values():
        differs |= np.abs(np.diff(values)) > 0
    conflicts = is_duplicate & differs
    if conflicts.any() and is_sorted and is_duplicate.mean() > 0.1:
        unique_times, counts = np.unique(timeline.time_s, return_counts=True)
        if len(unique_times) > 1 and measure_period(unique_times) in _TRUNCATED_RESOLUTIONS_S:
            if options.period_s or not _is_interleaved(timeline, max(2, int(np.median(counts)))):
                return Timeline(_interpolate_timestamps(unique_times, counts), timeline.signals)
        elif options.period_s:
            return Timeline(
                unique_times[0] + np.arange(counts.sum()) * options.period_s, timeline.signals
            )
    if conflicts.sum() > max(10, (0.25 if is_sorted else 0.01) * len(is_duplicate)):
        remedies = [
            remedy
            for remedy, is_applicable in (
                ("if clocks changed, give --timezone", not options.timezone),
                (
                    "if the timestamps are too coarse, give --period",
                    is_sorted and not options.period_s,
                ),
                ("if another column holds the time, name it with --time", True),
                (
                    "if the rows are of several loops or machines, name their id column 'asset'",
                    True,
                ),
            )
            if is_applicable
        ]
        raise PlantwatchError(
            f"{conflicts.sum():,} rows repeat a time with other values: {'; '.join(remedies)}"
        )
    return timeline.select_rows(np.append(~is_duplicate, True))


def _is_interleaved(timeline: Timeline, rows_per_timestamp: int) -> bool:
    """Return whether rows with equal timestamps belong to several loops rather than to one."""
    for values in timeline.signals.values():
        row_variation = np.nansum(np.abs(np.diff(values)))
        timestamp_variation = np.nansum(
            np.abs(values[rows_per_timestamp:] - values[:-rows_per_timestamp])
        )
        if timestamp_variation < row_variation / 2:
            return True
    return False


def _interpolate_timestamps(unique_times: Floats, counts: NDArray[np.intp]) -> Floats:
    """Space the `counts` rows of each of `unique_times` evenly over its interval."""
    slot_indices = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    # The first and last intervals may be partial.
    slot_counts = counts.copy()
    slot_counts[[0, -1]] = np.maximum(
        counts[[0, -1]], np.median(counts[1:-1] if counts[2:].size else 1)
    )
    slot_indices[: counts[0]] += slot_counts[0] - counts[0]
    interval_s = np.minimum(measure_period(unique_times), np.diff(unique_times, append=np.inf))
    return np.repeat(unique_times, counts) + slot_indices * np.repeat(
        interval_s / slot_counts, counts
    )
