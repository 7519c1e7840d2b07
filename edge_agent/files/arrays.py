"""Builds recordings from named arrays, and reads them from NumPy files."""

import math
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.modes import is_manual
from edge_agent.core.signals import Capture, LoopRecord
from edge_agent.files.column_names import (
    extract_unit,
    find_name,
    find_time_names,
    format_names,
    resolve_option_name,
)
from edge_agent.files.limits import (
    MAX_ARRAY_VALUES,
    MAX_ROWS,
    check_archive,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.loop_names import group_loops, report_unused_names
from edge_agent.files.loops import build_loop_record, generate_timestamps, select_loops
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording
from edge_agent.files.timeline import SignalGroup
from edge_agent.files.timestamps import TimeBase, Timestamps, convert_numeric_timestamps
from edge_agent.files.trends import build_trend_record, find_trend_unit, group_machines
from edge_agent.files.vibration import (
    MIN_RATE_HZ,
    MIN_UNITLESS_RATE_HZ,
    RATE_NAMES,
    build_capture,
    find_speed_names,
    is_channel,
    is_other_quantity,
    normalize_unit,
)

Variables = dict[str, NDArray[Any]]

PERIOD_NAMES = ("period_s", "period", "sample_time", "ts", "dt")
MAX_NESTING = 8
MAX_VARIABLES = 10_000
_MIN_WAVEFORM_SAMPLES = 64
_MAX_CAPTURES = 1000


@dataclass(frozen=True, slots=True)
class ChannelInfo:
    """What a format states about one array. Arrays of different `group`s are separate captures."""

    rate_hz: float | None = None
    unit: str = ""
    start_s: float = 0.0
    group: str = ""


Channels = Mapping[str, ChannelInfo]
_NO_INFO = ChannelInfo()


def read_npz(path: Path, options: ReadOptions) -> Sequence[Recording]:
    variables: Variables = {}
    value_count = 0
    with translate_format_errors("NPZ"), zipfile.ZipFile(path) as archive:
        check_archive(archive)
        for member in archive.namelist():
            with archive.open(member) as file:
                value_count += _read_value_count(file)
                check_limit(value_count, MAX_ARRAY_VALUES, "values")
                file.seek(0)
                array = np.lib.format.read_array(file, allow_pickle=False)
            variables |= dict(flatten_arrays(member.removesuffix(".npy"), array))
    return build_recordings(variables, path.stem, options)


def _read_value_count(file: IO[bytes]) -> int:
    if np.lib.format.read_magic(file) == (1, 0):
        return math.prod(np.lib.format.read_array_header_1_0(file)[0])
    return math.prod(np.lib.format.read_array_header_2_0(file)[0])


def flatten_arrays(name: str, value: object, depth: int = 0) -> Iterator[tuple[str, NDArray[Any]]]:
    """Yield the numeric arrays in `value`. Structure fields get dotted names, as in "FIC7.PV"."""
    check_limit(depth, MAX_NESTING, "levels of nested structures")
    if isinstance(value, np.ndarray) and value.dtype.names:
        value = {field: value[field] for field in value.dtype.names}
    elif isinstance(value, list):
        value = dict(enumerate(value, 1))
    if isinstance(value, Mapping):
        for key, child in value.items():
            yield from flatten_arrays(f"{name}.{key}".lstrip("."), child, depth + 1)
    elif (array := np.asarray(value)).dtype.kind in "biufM" and array.size:
        yield name, array.squeeze()


def build_recordings(
    variables: Variables, name: str, options: ReadOptions, channels: Channels = MappingProxyType({})
) -> Sequence[Recording]:
    """Build the loops in `variables`, or the trends that `options` names, or else captures."""
    check_limit(sum(array.size for array in variables.values()), MAX_ARRAY_VALUES, "values")
    vectors = [key for key, array in variables.items() if array.ndim == 1]
    if find_name(vectors, *options.trend_columns.values()):
        ((machine, keys),) = group_machines(vectors, name, options).items()
        units = {
            quantity: find_trend_unit(quantity, key, channels.get(key, _NO_INFO).unit, options)
            for quantity, key in keys.items()
        }
        signals = _build_signal_group(variables, keys, channels, options)
        return [build_trend_record(machine or name, [signals], units, options)]
    use_loop_options = not options.rate_hz or find_name(vectors, options.pv or "", options.op or "")
    loops = group_loops(vectors, options if use_loop_options else ReadOptions())
    if not loops:
        return _build_captures(variables, name, channels, options)
    signal_keys = [key for key in vectors if not find_time_names([key.rpartition(".")[2]])]
    report_unused_names(signal_keys, loops, options)
    records: list[LoopRecord] = [
        build_loop_record(
            loop or name, [_build_signal_group(variables, keys, channels, options)], options
        )
        for loop, keys in loops.items()
    ]
    return select_loops(records, options)


def _build_signal_group(
    variables: Variables, keys: dict[str, str], channels: Channels, options: ReadOptions
) -> SignalGroup:
    main_key = keys.get("pv") or next(iter(keys.values()))
    row_count, info = len(variables[main_key]), channels.get(main_key, _NO_INFO)
    check_limit(row_count, MAX_ROWS, "samples of a signal")
    scope = _get_scope(variables, main_key)
    timestamps = _find_timestamps(scope, options)
    if timestamps is None:
        rate_hz = info.rate_hz or _find_scalar(scope, RATE_NAMES)
        stated_period_s = _find_scalar(scope, PERIOD_NAMES) or (rate_hz and 1 / rate_hz)
        period_s = options.period_s or stated_period_s or options.fallback_period_s
        timestamps = generate_timestamps(row_count, period_s, info.start_s)
    if {len(timestamps.time_s), *(len(variables[key]) for key in keys.values())} != {row_count}:
        raise PlantwatchError(
            f"{format_names(list(keys.values()))} and their time differ in length"
        )
    signals: Variables = {role: variables[key].astype(np.float64) for role, key in keys.items()}
    if (modes := signals.get("mode")) is not None:
        manual_modes = [
            mode for mode in np.unique(modes).tolist() if is_manual(mode, options.auto_modes)
        ]
        signals["mode"] = np.isin(modes, manual_modes).astype(np.float64)
    for values in signals.values():
        values[np.isinf(values)] = np.nan
    return timestamps, signals


def _get_scope(variables: Variables, key: str) -> Variables:
    """Return `variables`, overridden by the fields of the structure that contains `key`."""
    prefix = key[: key.rfind(".") + 1]
    return variables | {
        other[len(prefix) :]: array
        for other, array in variables.items()
        if other.startswith(prefix)
    }


def _find_timestamps(variables: Variables, options: ReadOptions) -> Timestamps | None:
    vectors = [key for key, array in variables.items() if array.ndim == 1]
    names = (
        [resolve_option_name(vectors, options.time, "--time")]
        if options.time
        else find_time_names(vectors)
    )
    if not names:
        return None
    times = variables[names[0]]
    if times.dtype.kind == "M":
        return Timestamps((times - np.datetime64(0, "s")) / np.timedelta64(1, "s"), TimeBase.LOCAL)
    return convert_numeric_timestamps(times.astype(np.float64), extract_unit(names[0]))


def _find_scalar(variables: Variables, names: Sequence[str]) -> float | None:
    """Return the value of the first of `names`, at any depth, that is a positive scalar."""
    scalars = {
        key.rpartition(".")[2]: float(array)
        for key, array in variables.items()
        if array.ndim == 0 and array.dtype.kind != "M" and 0 < array < np.inf
    }
    return scalars.get(find_name(scalars, *names) or "")


def _build_captures(
    variables: Variables, name: str, channels: Channels, options: ReadOptions
) -> list[Capture]:
    """Build one capture per array length and `ChannelInfo`, with those arrays as its channels."""
    waveforms = {
        key: array.reshape(-1, 1) if array.ndim == 1 else max(array, array.T, key=len)
        for key, array in variables.items()
        if array.ndim in (1, 2) and max(array.shape) >= _MIN_WAVEFORM_SAMPLES
        if array.dtype.kind in "iuf" and not find_time_names([key.rpartition(".")[2]])
    }
    other_keys = [
        key
        for key in waveforms
        if not is_channel(key.rpartition(".")[2])
        or is_other_quantity(channels.get(key, _NO_INFO).unit)
    ]
    if other_keys:
        add_notice(f"left out the signals {format_names(other_keys)}, which are not vibration")
    for key in other_keys:
        del waveforms[key]
    if not waveforms:
        raise PlantwatchError(
            f"has neither a waveform nor an OP and PV among its numeric variables: "
            f"{format_names(list(variables))}"
        )
    if signal_name := find_name(waveforms, "signal", "samples"):
        waveforms = {signal_name: waveforms[signal_name]}
    keys_by_layout: dict[tuple[int, ChannelInfo], list[str]] = {}
    for key, samples in waveforms.items():
        keys_by_layout.setdefault((len(samples), channels.get(key, _NO_INFO)), []).append(key)
    check_limit(len(keys_by_layout), _MAX_CAPTURES, "captures")
    captures = []
    for (_, info), keys in keys_by_layout.items():
        scope = _get_scope(variables, keys[0])
        rate_hz = info.rate_hz or _find_rate_hz(scope, options)
        if not (options.rate_hz or rate_hz):
            raise PlantwatchError(
                f"does not specify the sample rate of {format_names(keys)}: give it in Hz with "
                "--rate, or for a loop name its signals with --op and --pv"
            )
        with np.errstate(over="ignore"):
            samples = np.concatenate([waveforms[key] for key in keys], axis=1, dtype=np.float32)
        captures.append(
            build_capture(
                name if len(keys_by_layout) == 1 else keys[0],
                samples,
                options,
                rate_hz=rate_hz,
                rpm=_find_rpm(scope),
                unit=normalize_unit(info.unit),
                time_s=info.start_s,
            )
        )
    return captures


def _find_rpm(variables: Variables) -> float | None:
    """Return a scalar speed, or else the median of a speed channel."""
    rpm = _find_scalar(variables, find_speed_names(key.rpartition(".")[2] for key in variables))
    vectors = [key for key in find_speed_names(variables) if variables[key].ndim == 1]
    speed_keys = [key for key in vectors if not is_channel(key.rpartition(".")[2])]
    if not rpm and speed_keys and variables[speed_keys[0]].dtype.kind in "iuf":
        rpm = float(np.median(variables[speed_keys[0]]))
    return rpm if rpm and rpm > 0 else None


def _find_rate_hz(variables: Variables, options: ReadOptions) -> float | None:
    if (rate_hz := _find_scalar(variables, RATE_NAMES)) or options.rate_hz:
        return rate_hz
    timestamps = _find_timestamps(variables, options)
    if timestamps and (duration_s := timestamps.time_s[-1] - timestamps.time_s[0]) > 0:
        rate_hz = float(f"{(len(timestamps.time_s) - 1) / duration_s:.5g}")
    elif period_s := _find_scalar(variables, PERIOD_NAMES):
        rate_hz = 1 / period_s
    is_unitless = not timestamps or timestamps.time_base is TimeBase.UNITLESS
    min_rate_hz = MIN_UNITLESS_RATE_HZ if is_unitless else MIN_RATE_HZ
    return rate_hz if rate_hz and rate_hz >= min_rate_hz else None
