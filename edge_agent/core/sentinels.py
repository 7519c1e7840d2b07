"""The numbers that control systems and historians write in place of a missing value."""

import numpy as np

from edge_agent.core.signals import Floats

_MAGNITUDES = (
    *(10.0**digit_count - 1 for digit_count in range(3, 10)),
    *(
        999.25,
        999.9,
        999.99,
        999.999,
        3276.7,
        3276.8,
        6553.5,
        9999.9,
        9999.99,
        99999.9,
        8888.0,
        88888.0,
    ),
    *(2.0**bit_count - offset for bit_count in (15, 16, 31, 32) for offset in (0, 1)),
)
_CODES = (-99.0, -99.9, -99.99, *_MAGNITUDES, *(-magnitude for magnitude in _MAGNITUDES))
# In double and in single precision.
SENTINEL_CODES = frozenset((*_CODES, *np.array(_CODES, np.float32).tolist()))
MIN_SENTINEL_MAGNITUDE = 1e12  # any larger value is a code
_CODE_ARRAY = np.array(_MAGNITUDES, np.float32)
_MIN_MAGNITUDE_RATIO = 4.0  # to the largest other value; a clipped sample's ratio is about 1


def is_sentinel_code(value: float | str) -> bool:
    """Whether `value` is a customary code. A signal may still pass through it, as through 999."""
    return isinstance(value, float) and (
        value in SENTINEL_CODES or abs(value) >= MIN_SENTINEL_MAGNITUDE
    )


def mask_sentinels(values: Floats) -> None:
    """Set the sentinel codes in `values` to NaN, unless other values are of their magnitude."""
    magnitudes = np.abs(values)
    if not (magnitudes >= _CODE_ARRAY.min()).any():
        return
    is_overflow = magnitudes >= MIN_SENTINEL_MAGNITUDE
    values[is_overflow] = magnitudes[is_overflow] = np.nan
    is_code = np.isin(magnitudes.astype(np.float32), _CODE_ARRAY)
    largest = np.nanmax(magnitudes[~is_code], initial=0)
    values[is_code & (magnitudes > _MIN_MAGNITUDE_RATIO * largest)] = np.nan
