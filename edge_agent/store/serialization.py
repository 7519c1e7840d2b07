"""A JSON header and named arrays as one blob: the form in which signals are stored and sent."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from edge_agent.core.errors import PlantwatchError

FORMAT_VERSION = 1
_DTYPES = ("<f4", "<f8", "|b1")


def pack(fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> bytes:
    """One line of JSON, followed by the bytes of the arrays in order."""
    little_endian = {
        name: array.astype(array.dtype.newbyteorder("<"), copy=False)
        for name, array in arrays.items()
    }
    layout = [(name, array.dtype.str, array.shape) for name, array in little_endian.items()]
    header = {"format_version": FORMAT_VERSION, "fields": fields, "arrays": layout}
    line = orjson.dumps(header, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY)
    return b"".join([line, *(array.tobytes() for array in little_endian.values())])


def unpack(blob: bytes) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    try:
        offset = blob.index(b"\n") + 1
        header = orjson.loads(blob[:offset])
        if header["format_version"] > FORMAT_VERSION:
            raise ValueError("a later release wrote it; upgrade Plantwatch")
        arrays = {}
        for name, dtype, shape in header["arrays"]:
            if dtype not in _DTYPES or min(shape) < 0:
                raise ValueError(f"{name} has an unsupported dtype or shape")
            arrays[name] = np.frombuffer(blob, dtype, math.prod(shape), offset).reshape(shape)
            offset += arrays[name].nbytes
        return dict(header["fields"]), arrays
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise PlantwatchError(f"stored signals cannot be read: {error}") from error
