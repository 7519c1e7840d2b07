"""Builds a machine's scalar trends: overall velocity, acceleration and temperature."""

from collections.abc import Mapping, Sequence

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.machine_tag_names import parse_scalar_name, recognize_machines
from edge_agent.core.sentinels import mask_sentinels
from edge_agent.core.signals import Floats, TrendRecord
from edge_agent.files.column_names import extract_unit, resolve_option_name
from edge_agent.files.loop_names import SignalNames
from edge_agent.files.options import ReadOptions
from edge_agent.files.timeline import SignalGroup, Timeline, build_timelines, measure_period

# Maps a stated unit to a unit of `TrendRecord`, with the scale and offset that convert to it.
_CONVERSIONS = {"m/s": ("mm/s", 1000.0, 0.0), "mg": ("g", 0.001, 0.0), "K": ("C", 1.0, -273.15)}
_OPTION_UNITS = {"velocity": ("mm/s", "in/s"), "acceleration": ("g", "m/s2"), "temperature": ()}
_MIN_VALUES = {"velocity": 0.0, "acceleration": 0.0, "temperature": -273.0}
_MAX_HOLD_PERIODS = 3


def group_machines(names: Sequence[str], file_name: str, options: ReadOptions) -> SignalNames:
    """Map each machine to its signal names by quantity. Options select a single machine."""
    machines = {}
    for machine, recognized in recognize_machines(names).machines.items():
        signal_names = {quantity: signal.name for quantity, signal in recognized.items()}
        has_stem = any(
            parsed and parsed.stem for parsed in map(parse_scalar_name, signal_names.values())
        )
        # Without a stem, `machine` is empty or only an axis.
        machines[f"{file_name}.{machine}" if machine and not has_stem else machine] = signal_names
    selected = {
        quantity: resolve_option_name(names, requested, f"--{quantity}")
        for quantity, requested in options.trend_columns.items()
    }
    if not selected:
        # Beside unrecognized signals, a temperature alone is likelier to be a process value.
        used_count = sum(map(len, machines.values()))
        has_vibration = any(signals.keys() - {"temperature"} for signals in machines.values())
        return machines if has_vibration or used_count == len(names) else {}
    for machine, signals in machines.items():
        others = {key: name for key, name in signals.items() if name not in selected.values()}
        if len(others) < len(signals):
            return {machine: others | selected}
    return {"": selected}


def find_trend_unit(quantity: str, name: str, stated_unit: str, options: ReadOptions) -> str | None:
    """Return the unit from `--unit`, or else from `stated_unit`, or else from the signal's name."""
    if options.unit in _OPTION_UNITS[quantity]:
        return options.unit
    if parsed := parse_scalar_name(f"{quantity} {stated_unit}"):
        if parsed.unit:
            return parsed.unit
    elif stated_unit:
        raise PlantwatchError(f"{name!r} is in {stated_unit!r}, which is not a unit of {quantity}")
    candidates = map(parse_scalar_name, (name, f"{quantity} {extract_unit(name)}"))
    return next(
        (item.unit for item in candidates if item and item.role == quantity and item.unit), None
    )


def build_trend_record(
    name: str,
    signal_groups: Sequence[SignalGroup],
    stated_units: Mapping[str, str | None],
    options: ReadOptions,
) -> TrendRecord:
    timelines = build_timelines(signal_groups, options)
    merged = timelines[0] if len(timelines) == 1 else _merge_timelines(timelines)
    if len(merged.time_s) < 2:
        raise PlantwatchError("has fewer than two rows with a time")
    values, units = {}, {}
    for quantity, signal in merged.signals.items():
        mask_sentinels(signal)
        stated_unit = stated_units[quantity] or ""
        unit, scale, offset = _CONVERSIONS.get(stated_unit, (stated_unit, 1.0, 0.0))
        signal = signal * scale + offset
        values[quantity] = np.where(signal >= _MIN_VALUES[quantity], signal, np.nan)
        if unit:
            units[quantity] = unit
    return TrendRecord(name, merged.time_s, values, units)


def _merge_timelines(timelines: Sequence[Timeline]) -> Timeline:
    """Resample to the union of the timestamps, holding each value for a few of its own periods."""
    time_s = np.unique(np.concatenate([timeline.time_s for timeline in timelines]))
    signals: dict[str, Floats] = {}
    for timeline in timelines:
        report_counts = np.searchsorted(timeline.time_s, time_s, side="right")
        age_s = time_s - np.append(-np.inf, timeline.time_s)[report_counts]
        period_s = measure_period(timeline.time_s) if len(timeline.time_s) > 1 else 0.0
        report_counts[age_s > _MAX_HOLD_PERIODS * period_s] = 0
        for quantity, values in timeline.signals.items():
            signals[quantity] = np.append(np.nan, values)[report_counts]
    return Timeline(time_s, signals)
