"""Reads LabVIEW measurement files: LVM (text) and TDMS (binary)."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.files.arrays import (
    MAX_VARIABLES,
    ChannelInfo,
    Variables,
    build_recordings,
    flatten_arrays,
)
from edge_agent.files.limits import (
    MAX_ARRAY_VALUES,
    MAX_TEXT_BYTES,
    MAX_UNPACKED_BYTES,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording

_MAX_LVM_CELLS = 10_000_000  # lvm_read holds each as a Python float
_MAX_GAP_STEPS = 3  # segments that are closer than this are one capture
_SPECTRUM_ERROR = "is a spectrum: export the time waveform"


@dataclass(slots=True)
class _Run:
    """Consecutive segments of one LVM channel."""

    blocks: list[Floats]
    step_s: float
    unit: str
    start_s: float
    end_s: float


def read_tdms(path: Path, options: ReadOptions) -> Sequence[Recording]:
    from nptdms import TdmsFile

    check_limit(path.stat().st_size, MAX_UNPACKED_BYTES, "bytes")
    variables: Variables = {}
    channels = {}
    # Given a path, nptdms would also read an index file beside it, which may be stale.
    with translate_format_errors("TDMS"), path.open("rb") as stream, TdmsFile.open(stream) as file:
        tdms_channels = [channel for group in file.groups() for channel in group.channels()]
        check_limit(len(tdms_channels), MAX_VARIABLES, "channels")
        check_limit(sum(map(len, tdms_channels)), MAX_ARRAY_VALUES, "values")
        variables.update(flatten_arrays("", file.properties))
        for group in file.groups():
            variables.update(flatten_arrays(group.name, group.properties))
        for channel in tdms_channels:
            name, properties = f"{channel.group_name}.{channel.name}", channel.properties
            if properties.get("wf_xunit_string") == "Hz":
                continue
            variables.update(flatten_arrays(name, channel[:]))
            start_s = _convert_tdms_time(properties.get("wf_start_time"))
            # LabVIEW writes an increment of 1 for data that has no timing.
            step_s = float(properties.get("wf_increment", 0))
            step_s *= 1e-3 if properties.get("wf_xunit_string") == "ms" else 1
            rate_hz = _convert_to_rate_hz(step_s) if step_s != 1 or start_s else None
            unit = properties.get("unit_string") or properties.get("NI_UnitDescription", "")
            channels[name] = ChannelInfo(rate_hz, str(unit), start_s, channel.group_name)
    if tdms_channels and not channels:
        raise PlantwatchError(_SPECTRUM_ERROR)
    return build_recordings(variables, path.stem, options, channels)


def _convert_tdms_time(time: object) -> float:
    """Return seconds since 1970, or 0 for a relative time, which LabVIEW dates 1904."""
    if not isinstance(time, np.datetime64):
        return 0.0
    return max(float((time - np.datetime64(0, "s")) / np.timedelta64(1, "s")), 0.0)


def _convert_to_rate_hz(step_s: float) -> float | None:
    return float(f"{1 / step_s:.6g}") if 0 < step_s < np.inf else None


def read_lvm(path: Path, options: ReadOptions) -> Sequence[Recording]:
    import lvm_read

    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    text = path.read_text(encoding=options.encoding, errors="replace")
    text = re.sub(r"(?<! ) +\n", "\n", text)
    separator = "," if re.search(r"^Separator,", text[:1000], re.MULTILINE) else "\t"
    check_limit(text.count(separator), _MAX_LVM_CELLS, "cells")
    runs_by_name: dict[str, list[_Run]] = {}
    with translate_format_errors("LVM"):
        # Not `lvm_read.read`, which unpickles a file beside `path` whatever its arguments.
        contents = lvm_read.read_str(f"{text.rstrip()}\n", separator)
        for index in range(contents["Segments"]):
            for name, run in _iter_lvm_channels(contents[index]):
                _append_run(runs_by_name.setdefault(name, []), run)
    variables: Variables = {}
    channels = {}
    for name, runs in runs_by_name.items():
        for number, run in enumerate(runs, 1):
            key = f"#{number}.{name}" if len(runs) > 1 else name
            variables[key] = np.concatenate(run.blocks)
            start_s = float(run.start_s - runs[0].start_s)
            channels[key] = ChannelInfo(_convert_to_rate_hz(run.step_s), run.unit, start_s)
    return build_recordings(variables, path.stem, options, channels)


def _iter_lvm_channels(segment: dict[str, Any]) -> Iterator[tuple[str, _Run]]:
    """Yield each channel of `segment`. An X column before a channel overrides its Delta_X."""
    names, data = segment["Channel names"], segment["data"]
    if "Frequency" in segment.get("X_Dimension", ()):
        raise PlantwatchError(_SPECTRUM_ERROR)
    times = None
    for column, name in enumerate(names[: data.shape[-1]]):
        # Header fields align with the columns after the first, whether or not that holds X values.
        field = column - (names[0] == "X_Value")
        values = data[: len(data) - int(np.isfinite(data[::-1, column]).argmax()), column]
        if name == "X_Value":
            times = values if np.isfinite(values).all() and values[-1] > values[0] else None
        elif name not in ("Comment", ""):
            step_s = float(_get_field(segment, "Delta_X", field) or np.nan)
            if times is None:
                offset_s = np.nan_to_num(_get_field(segment, "X0", field) or 0.0)
                start_s = _parse_time_of_day(_get_field(segment, "Time", field) or "") + offset_s
            else:
                start_s, measured_step_s = times[0], np.ptp(times) / (len(times) - 1)
                # Delta_X has six decimals by default, which is 0.4% off at 12 kHz.
                if not abs(step_s - measured_step_s) * len(times) < 2e-6:
                    step_s = measured_step_s
            unit = _get_field(segment, "Y_Unit_Label", field) or ""
            yield name, _Run([values], step_s, unit, start_s, start_s + len(values) * step_s)


def _get_field(segment: dict[str, Any], key: str, index: int) -> Any:
    values = segment.get(key, ())
    return values[index] if index < len(values) else None


def _parse_time_of_day(text: str) -> float:
    match = re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", text.replace(",", "."))
    return int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3]) if match else 0.0


def _append_run(runs: list[_Run], run: _Run) -> None:
    """Append `run` to `runs`, joined to the last one if it continues that."""
    last = runs[-1] if runs else None
    if not last or not abs(run.start_s - last.end_s) < _MAX_GAP_STEPS * last.step_s:
        runs.append(run)
        return
    last.blocks += run.blocks
    last.end_s = run.end_s
