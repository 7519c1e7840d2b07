"""Reads HDF5 files, MAT 7.3 included."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.arrays import (
    MAX_NESTING,
    MAX_VARIABLES,
    ChannelInfo,
    Variables,
    build_recordings,
    flatten_arrays,
)
from edge_agent.files.column_names import find_name, find_time_names
from edge_agent.files.limits import (
    MAX_ARRAY_VALUES,
    MAX_UNPACKED_BYTES,
    check_limit,
    translate_format_errors,
)
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording
from edge_agent.files.vibration import RATE_NAMES

_MAX_CHUNKS = 200_000  # the library allocates several kilobytes per chunk of a read
_MATLAB_NUMERIC_CLASSES = ("double", "single", "int", "uint", "logical", "cell", "struct")


def read_hdf5(path: Path, options: ReadOptions) -> Sequence[Recording]:
    collector = _VariableCollector()
    with translate_format_errors("HDF5"), h5py.File(path, "r", locking=False) as file:
        collector.add_node("", file, {}, depth=0)
    return build_recordings(collector.variables, path.stem, options, collector.channels)


class _VariableCollector:
    """Collects numeric datasets and attributes, checking each size before it reads the data."""

    def __init__(self) -> None:
        self.variables: Variables = {}
        self.channels: dict[str, ChannelInfo] = {}
        self._node_count = self._value_count = self._byte_count = 0

    def add_node(self, name: str, node: Any, inherited: dict[str, Any], depth: int) -> None:
        """`inherited` holds the attributes of the enclosing groups."""
        self._node_count += 1
        check_limit(self._node_count, MAX_VARIABLES, "groups and datasets")
        check_limit(depth, MAX_NESTING, "levels of nested groups")
        own = _read_scalar_attributes(node)
        if "pandas_type" in own:
            raise PlantwatchError("is a pandas store, which is not supported: save it as Parquet")
        matlab_class = own.get("MATLAB_class", "double")
        if own.get("MATLAB_empty") or not matlab_class.startswith(_MATLAB_NUMERIC_CLASSES):
            return
        self.variables.update(
            flatten_arrays(name, {k: v for k, v in own.items() if "MATLAB" not in k})
        )
        if isinstance(node, h5py.Dataset):
            self._add_dataset(name, node, inherited | own, depth)
        elif isinstance(node, h5py.Group):
            for key in node:
                # Other links may lead to another file. MATLAB's own groups start with "#".
                if isinstance(node.get(key, getlink=True), h5py.HardLink) and key[0] != "#":
                    child_name = f"{name}.{key}".lstrip(".")
                    self.add_node(child_name, node[key], inherited | own, depth + 1)

    def _add_dataset(self, name: str, dataset: Any, attributes: dict[str, Any], depth: int) -> None:
        is_cell_array = h5py.check_dtype(ref=dataset.dtype) is h5py.Reference
        if not dataset.size or not (is_cell_array or dataset.dtype.kind in "biufV"):
            return
        if dataset.external or dataset.is_virtual:
            raise PlantwatchError(f"{name!r} is stored in another file, which is not supported")
        chunk_size = math.prod(dataset.chunks or dataset.shape)
        self._value_count += dataset.size
        self._byte_count += max(dataset.size, chunk_size) * dataset.dtype.itemsize
        check_limit(self._value_count, MAX_ARRAY_VALUES, "values")
        check_limit(self._byte_count, MAX_UNPACKED_BYTES, "bytes once unpacked")
        check_limit(dataset.size // chunk_size, _MAX_CHUNKS, "chunks in a dataset")
        if is_cell_array:
            check_limit(dataset.size, MAX_VARIABLES, "cells in an array")
            for number, reference in enumerate(np.ravel(dataset[()]), 1):
                self.add_node(f"{name}.{number}", dataset.file[reference], attributes, depth + 1)
            return
        rate_hz = attributes.get(find_name(attributes, *RATE_NAMES) or "")
        unit = str(attributes.get(find_name(attributes, "unit", "units") or "", ""))
        group, _, leaf = name.rpartition(".")
        if unit and find_time_names([leaf]):
            name = f"{name} ({unit})"
        for key, array in flatten_arrays(name, dataset[()]):
            self.variables[key] = array
            self.channels[key] = ChannelInfo(float(rate_hz) if rate_hz else None, unit, group=group)


def _read_scalar_attributes(node: Any) -> dict[str, Any]:
    attributes = {}
    for key in node.attrs:
        if math.prod(node.attrs.get_id(key).shape or ()) == 1:
            value = np.asarray(node.attrs[key]).item()
            if isinstance(value, bytes | str | int | float):
                attributes[key] = (
                    value.decode(errors="replace") if isinstance(value, bytes) else value
                )
    return attributes
