"""The tables and the packed rows of `summaries.sqlite`."""

import zlib

import numpy as np

from edge_agent.core.summaries import Values

# A separate file, so that damaged or deleted recordings do not affect it.
FILE_NAME = "summaries.sqlite"
MIGRATIONS = [
    """
    CREATE TABLE assets (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time_s REAL);
    CREATE TABLE recorder_states (asset INTEGER PRIMARY KEY, state BLOB NOT NULL);
    -- The column names of rows in `hours` and `days`, as a JSON list.
    CREATE TABLE layouts (
        number INTEGER PRIMARY KEY AUTOINCREMENT, names BLOB NOT NULL UNIQUE, last_day INTEGER);
    -- A row for each UTC day and asset. The day leads the key, so that writes touch few pages.
    CREATE TABLE hours (key INTEGER PRIMARY KEY, layout INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE days (key INTEGER PRIMARY KEY, layout INTEGER NOT NULL, data BLOB NOT NULL);
    -- The evaluated fraction and the impact of every asset, indexed by the asset's number.
    CREATE TABLE plant_hours (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE plant_days (key INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE completed_tasks (name TEXT PRIMARY KEY)
    """
]
ASSET_NUMBER_BITS = 24
_MAX_MAGNITUDE = 1e38  # a larger value could round to infinity
_RAW_DEFLATE = -zlib.MAX_WBITS  # without a header, which would add 6 bytes to every row


def create_row_key(day: int, asset_number: int = 0) -> int:
    """`day` is the number of days since the epoch."""
    return day << ASSET_NUMBER_BITS | asset_number


def encode_values(values: Values) -> bytes:
    """As bfloat16, which is exact to 0.4%. All high bytes come first, as they compress well."""
    bits = np.clip(values, -_MAX_MAGNITUDE, _MAX_MAGNITUDE).astype("<f4").ravel().view("<u4")
    planes = (bits + 0x8000).astype("<u4").view(np.uint8).reshape(-1, 4)[:, :1:-1].T
    return zlib.compress(planes.tobytes(), wbits=_RAW_DEFLATE)


def decode_values(data: bytes, row_count: int) -> Values:
    """Raises `zlib.error` or `ValueError` if `data` is damaged."""
    planes = np.frombuffer(zlib.decompress(data, _RAW_DEFLATE), np.uint8).reshape(2, -1)
    octets = np.zeros((planes.shape[1], 4), np.uint8)
    octets[:, 3], octets[:, 2] = planes
    return octets.view("<f4").reshape(row_count, -1)
