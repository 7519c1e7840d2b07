"""Reads time waveforms from Universal File Format dataset 58, in text or binary."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyuff

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.arrays import MAX_VARIABLES, ChannelInfo, Variables, build_recordings
from edge_agent.files.column_names import SECONDS_PER_UNIT, find_time_names
from edge_agent.files.limits import MAX_TEXT_BYTES, check_limit, translate_format_errors
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording

_FUNCTION_DATASET = 58
_GENERAL_FUNCTION, _TIME_RESPONSE = 0, 1
_UNKNOWN_ABSCISSA, _TIME_ABSCISSA = 0, 17
_MAX_STEP_DEVIATION = 0.5  # as a fraction of the mean step

Dataset = dict[str, Any]


def read_uff(path: Path, options: ReadOptions) -> Sequence[Recording]:
    check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    variables: Variables = {}
    channels = {}
    with translate_format_errors("UFF"):
        file = pyuff.UFF(str(path))
        indices = np.flatnonzero(file.get_set_types() == _FUNCTION_DATASET).tolist()
        check_limit(len(indices), MAX_VARIABLES, "datasets")
        for number, index in enumerate(indices, 1):
            if not _is_waveform(dataset := file.read_sets(index)):
                continue
            title = dataset["id1"].replace(".", " ")
            name = f"#{number}" if find_time_names([title]) else f"#{number}.{title}"
            variables[name] = _get_samples(dataset, name)
            unit = dataset["ordinate_axis_units_lab"]
            channels[name] = ChannelInfo(
                _compute_rate_hz(dataset, name), unit, group=dataset["id3"]
            )
    if not variables:
        content = "only spectra or other functions" if indices else "no complete dataset 58"
        raise PlantwatchError(f"has {content}: export the time waveform as UFF58")
    if other_count := len(indices) - len(variables):
        add_notice(f"left out {other_count} datasets that are not time waveforms")
    return build_recordings(variables, path.stem, options, channels)


def _is_waveform(dataset: Dataset) -> bool:
    abscissa = dataset["abscissa_spec_data_type"]
    if np.iscomplexobj(dataset["data"]) or abscissa not in (_UNKNOWN_ABSCISSA, _TIME_ABSCISSA):
        return False
    has_time_axis = abscissa == _TIME_ABSCISSA or dataset["abscissa_axis_units_lab"] == "s"
    return dataset["func_type"] == _TIME_RESPONSE or (
        dataset["func_type"] == _GENERAL_FUNCTION and has_time_axis
    )


def _get_samples(dataset: Dataset, name: str) -> Any:
    """Return the declared samples. Writers may pad the last line with zeros."""
    samples, declared_count = dataset["data"], dataset["num_pts"]
    if len(samples) < declared_count:
        raise PlantwatchError(
            f"dataset {name} has {len(samples):,} of its {declared_count:,} samples"
        )
    return samples[:declared_count]


def _compute_rate_hz(dataset: Dataset, name: str) -> float | None:
    step = dataset["abscissa_inc"]
    if not dataset["abscissa_spacing"]:  # each sample has its own time
        steps = np.diff(dataset["x"][: dataset["num_pts"]])
        step = float(steps.mean())
        if np.abs(steps - step).max() > _MAX_STEP_DEVIATION * step:
            raise PlantwatchError(f"dataset {name} is unevenly sampled, which is not supported")
    unit_s = SECONDS_PER_UNIT.get(dataset["abscissa_axis_units_lab"].lower(), 1.0)
    return float(f"{1 / (step * unit_s):.5g}") if step > 0 else None
