"""Splits one asset's recordings into earlier and later sets with no sample in common."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.grid import FIRST_WINDOW
from edge_agent.assets.machine.window import WaveformWindow
from edge_agent.assets.recording import Recording
from edge_agent.core.signals import LoopRecord, LoopTrace, LoopWindow
from trainer.datasets.training_set import Example
from trainer.hub.recordings import RecordingMetadata

LoadedRecordings = Sequence[tuple[RecordingMetadata, Recording]]
TemporalSplit = tuple[list[Example], list[Example]]

HOLDOUT_FRACTION = 1 / 3


def split_by_time(loaded: LoadedRecordings) -> TemporalSplit:
    """Return (earlier, later) examples. Each label's last third is later, if it is long enough."""
    earlier: list[Example] = []
    later: list[Example] = []
    # For duplicate samples, a labelled recording takes precedence, then the earliest one.
    loaded = sorted(loaded, key=lambda pair: (pair[0].label is None, pair[0].time_s))
    for before, after in (_split_loop_samples if loaded[0][0].kind == "loop" else _split_captures)(
        loaded
    ):
        earlier += before
        later += after
    return earlier, later


def _split_captures(loaded: LoadedRecordings) -> Iterator[TemporalSplit]:
    # Deduplicate: an alarm's evidence is often also stored as a routine recording.
    distinct = {
        (entry.point, entry.time_s): (entry, recording) for entry, recording in reversed(loaded)
    }
    for label in dict.fromkeys(entry.label for entry, _ in distinct.values()):
        captures = [
            (
                entry.time_s,
                Example(
                    _format_point_name(entry),
                    recording.window.capture,
                    label,
                    entry.asset,
                    recording.window.orders,
                ),
            )
            for entry, recording in reversed(distinct.values())
            if entry.label == label and isinstance(recording.window, WaveformWindow)
        ]
        # Split by timestamp, so that simultaneous captures of a machine's points are in one set.
        times_s = sorted({time_s for time_s, _ in captures})
        last_s = times_s[max(0, int(len(times_s) * (1 - HOLDOUT_FRACTION)) - 1)]
        yield (
            [example for time_s, example in captures if time_s <= last_s],
            [example for time_s, example in captures if time_s > last_s],
        )


def _split_loop_samples(loaded: LoadedRecordings) -> Iterator[TemporalSplit]:
    """Merge a loop's overlapping recordings, then split each label's samples by time."""
    traces = [
        (entry, recording.window.recent)
        for entry, recording in loaded
        if isinstance(recording.window, LoopWindow)
    ]
    # Different sampling periods cannot be merged. Use the latest, which the agent uses now.
    period_s = max(traces, key=lambda pair: pair[0].time_s)[1].period_s
    traces = [(entry, trace) for entry, trace in traces if trace.period_s == period_s]
    table = np.concatenate([_build_sample_table(trace) for _, trace in traces], axis=1)
    labels = np.concatenate([np.full(len(trace.op), entry.label or "") for entry, trace in traces])
    _, first_indices = np.unique(table[0], return_index=True)
    for label in dict.fromkeys(entry.label for entry, _ in traces):
        samples = table[:, first_indices[labels[first_indices] == (label or "")]]
        split_index = _find_split_index(samples[0])
        before, after = (
            [Example(traces[0][0].asset, record, label, traces[0][0].asset) for record in records]
            for records in (
                _build_loop_records(samples[:, :split_index], period_s),
                _build_loop_records(samples[:, split_index:], period_s),
            )
        )
        yield before, after


def _build_sample_table(trace: LoopTrace) -> NDArray[np.float64]:
    """Return one column per sample, with the rows grid index, OP, PV, SP and manual."""
    count = len(trace.op)
    grid_indices = np.round(trace.end_s / trace.period_s) - np.arange(count)[::-1]
    sp = np.full(count, np.nan) if trace.sp is None else trace.sp
    manual = np.zeros(count) if trace.manual is None else trace.manual
    return np.stack([grid_indices, trace.op, trace.pv, sp, manual])


def _find_split_index(grid_indices: NDArray[np.float64]) -> int:
    """Return the index at which the later set starts.

    A nearby gap is preferred, because a segment shorter than FIRST_WINDOW would be discarded.
    """
    split_index = int(len(grid_indices) * (1 - HOLDOUT_FRACTION))
    if len(grid_indices) - split_index < FIRST_WINDOW:
        return len(grid_indices)
    gaps = np.flatnonzero(np.diff(grid_indices) > 1) + 1
    nearby_gaps = gaps[np.abs(gaps - split_index) < FIRST_WINDOW]
    return int(nearby_gaps[0]) if len(nearby_gaps) else split_index


def _build_loop_records(table: NDArray[np.float64], period_s: float) -> list[LoopRecord]:
    segments = np.split(table, np.flatnonzero(np.diff(table[0]) > 1) + 1, axis=1)
    return [
        LoopRecord(
            "", period_s, grid_indices * period_s, op, pv, _get_setpoint_or_none(sp), manual > 0
        )
        for grid_indices, op, pv, sp, manual in segments
        if len(grid_indices) >= FIRST_WINDOW
    ]


def _get_setpoint_or_none(sp: NDArray[np.float64]) -> NDArray[np.float64] | None:
    return None if np.isnan(sp).all() else sp


def _format_point_name(entry: RecordingMetadata) -> str:
    return entry.asset if entry.point == "waveform" else f"{entry.asset}/{entry.point}"
