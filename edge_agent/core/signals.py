"""The signal records that pass between stages."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]


class Quality(IntEnum):
    """A sample's quality, normalized from its source's dialect."""

    GOOD = 0
    BAD = 1  # bad, uncertain or null: the tag has no usable value from this time on
    UNDATED = 2  # retained without a timestamp, so of unknown age
    HISTORICAL = 3  # backfill: true at its own time, but never the current value


# (tag, seconds since the epoch, value, quality). A plain tuple, as one is built per value received.
# Booleans arrive as 0.0 and 1.0; text, such as a controller mode, stays text.
Sample = tuple[str, float, float | str, Quality]


@dataclass(frozen=True, slots=True)
class GatewayChange:
    """The gateway or device whose tags start with `prefix` reported that it is up or down."""

    gateway: str
    prefix: str
    alive: bool


@dataclass(frozen=True, slots=True)
class Orders:
    """A bearing's fault frequencies, in multiples of shaft speed."""

    bpfo: float
    bpfi: float
    bsf: float
    ftf: float


@dataclass(frozen=True, slots=True, eq=False)
class Capture:
    """One continuous vibration recording. Separate captures are never joined."""

    tag: str
    time_s: float
    rate_hz: float
    samples: Floats  # float32 [samples, channels]
    rpm: float | None = None
    unit: str | None = None  # such as "g" or "m/s2", if the source gives it


@dataclass(frozen=True, slots=True, eq=False)
class LoopRecord:
    """A loop's history as a file holds it: oldest first, maybe irregular, NaN where it was bad."""

    name: str
    period_s: float
    time_s: Floats  # float64
    op: Floats
    pv: Floats
    sp: Floats | None = None
    manual: Flags | None = None
    pv_reported: Flags | None = None  # as in `LoopTrace`
    position: Floats | None = None  # the measured valve position


@dataclass(frozen=True, slots=True, eq=False)
class TrendRecord:
    """A machine's scalar measurements as a file holds them: oldest first, NaN where bad."""

    name: str
    time_s: Floats  # float64
    # By quantity: "velocity" and "acceleration" (both RMS), and "temperature".
    values: Mapping[str, Floats]
    units: Mapping[str, str]  # by quantity, where known: "mm/s", "in/s", "g", "m/s2", "C" or "F"


@dataclass(frozen=True, slots=True, eq=False)
class LoopTrace:
    """A loop's signals on a regular grid: float32, oldest first, NaN where bad or missing."""

    period_s: float
    end_s: float
    op: Floats
    pv: Floats
    sp: Floats | None = None
    manual: Flags | None = None
    # False where PV was not reported and its last value is held. None: every value was reported.
    pv_reported: Flags | None = None
    position: Floats | None = None


@dataclass(frozen=True, slots=True, eq=False)
class LoopWindow:
    """A loop detector's input: recent samples, and a longer decimated trace for slow cycles."""

    recent: LoopTrace
    slow: LoopTrace | None = None

    @property
    def time_s(self) -> float:
        return self.recent.end_s


class Window(Protocol):
    """The signals that detectors evaluate together. Each asset type defines its own classes."""

    @property
    def time_s(self) -> float:
        """The data time that dates the findings."""
