"""Reads MATLAB files."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from scipy.io import matlab

from edge_agent.files.arrays import build_recordings, flatten_arrays
from edge_agent.files.limits import MAX_UNPACKED_BYTES, check_limit, translate_format_errors
from edge_agent.files.options import ReadOptions
from edge_agent.files.recording import Recording

_MAT_HEADER_BYTES = 128
_MAT_COMPRESSED = 15
_HDF5_VERSION = 2  # MAT 7.3


def read_mat(path: Path, options: ReadOptions) -> Sequence[Recording]:
    with translate_format_errors("MAT"):
        version = matlab.matfile_version(path)[0]
    if version == _HDF5_VERSION:
        from edge_agent.files.hdf5 import read_hdf5

        return read_hdf5(path, options)
    with translate_format_errors("MAT"):
        unpacked_bytes = _count_unpacked_bytes(path) if version else path.stat().st_size
        check_limit(unpacked_bytes, MAX_UNPACKED_BYTES, "bytes once unpacked")
        contents = matlab.loadmat(path, simplify_cells=True)
    contents = {name: value for name, value in contents.items() if not name.startswith("__")}
    return build_recordings(dict(flatten_arrays("", contents)), path.stem, options)


def _count_unpacked_bytes(path: Path) -> int:
    """Count the decompressed bytes, since a MAT file declares only compressed sizes."""
    total_bytes = 0
    with path.open("rb") as file:
        byte_order = "<" if file.read(_MAT_HEADER_BYTES).endswith(b"IM") else ">"
        while len(tag := file.read(8)) == 8 and total_bytes <= MAX_UNPACKED_BYTES:
            element_type, size = struct.unpack(f"{byte_order}II", tag)
            if element_type != _MAT_COMPRESSED:
                total_bytes += size
                file.seek(size, 1)
                continue
            decompressor = zlib.decompressobj()
            while total_bytes <= MAX_UNPACKED_BYTES and (chunk := file.read(min(size, 2**14))):
                size -= len(chunk)
                total_bytes += len(decompressor.decompress(chunk))
    return total_bytes
