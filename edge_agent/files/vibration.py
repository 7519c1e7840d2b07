"""Builds vibration captures from channels of samples."""

import re
from collections.abc import Iterable

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, Floats
from edge_agent.files.column_names import find_name, normalize_name
from edge_agent.files.options import ReadOptions

MAX_CHANNELS = 64
MIN_RATE_HZ = 50.0  # data at a lower rate is a trend, not a waveform
# Unitless times that imply a lower rate in seconds imply a plausible rate in milliseconds too.
MIN_UNITLESS_RATE_HZ = 200.0
RATE_NAMES = (
    "rate_hz",
    "sample_rate_hz",
    "sample_rate",
    "sampling_rate",
    "sampling_frequency",
    "fs",
    "sr",
    "rate",
)
_UNITS = {unit: unit for unit in ("g", "m/s2", "mm/s2", "mm/s", "in/s")}
_UNITS |= {"gs": "g", "m/s/s": "m/s2", "ips": "in/s"}
_OTHER_UNITS = re.compile(r"rpm|1/min|k?Nm?|lbf|[kM]?Pa|bar|psi|(°|deg) ?[CF]|[CK]|m?A", re.I)
_NOT_VIBRATION = re.compile(
    r"id|index|n|load|class|status|quality|(tach|temp).*"
    r"|.*(speed|tacho?|keyphasor|trigger|temp|temperature|current|torque|labels?)"
)


def normalize_unit(text: str) -> str | None:
    """Return the unit of a `Capture` that `text` spells, or None."""
    return _UNITS.get(
        re.sub(r"[\s^*()\[\]'’]", "", text).lower().replace("²", "2").replace("sec", "s")
    )


def is_other_quantity(unit: str) -> bool:
    """Return whether `unit` is that of a speed, force, pressure, temperature or current."""
    return bool(_OTHER_UNITS.fullmatch(unit.strip()))


def is_channel(name: str) -> bool:
    """Exclude columns such as speed, whose constant values would indicate a failed sensor."""
    is_speed_or_rate = find_speed_names([name]) or find_name([name], *RATE_NAMES)
    return not (is_speed_or_rate or _NOT_VIBRATION.fullmatch(normalize_name(name)))


def find_speed_names(names: Iterable[str]) -> list[str]:
    return [name for name in names if "rpm" in name.casefold()]


def build_capture(
    name: str,
    samples: Floats,
    options: ReadOptions,
    *,
    rate_hz: float | None = None,
    rpm: float | None = None,
    unit: str | None = None,
    time_s: float = 0.0,
) -> Capture:
    """Build a capture from `samples`, of shape [samples, channels].

    The keyword arguments are metadata from the file. `options` takes precedence over them.
    """
    if rate_hz and options.rate_hz and abs(options.rate_hz / rate_hz - 1) > 0.02:
        raise PlantwatchError(
            f"was recorded at {rate_hz:g} Hz, but --rate is {options.rate_hz:g}: omit --rate"
        )
    rate_hz = options.rate_hz or rate_hz
    if not rate_hz or not 0 < rate_hz < np.inf:
        raise PlantwatchError("does not specify its sample rate: give it in Hz with --rate")
    channel_count = samples.shape[1]
    if options.channel is not None:
        if not 0 <= options.channel < channel_count:
            raise PlantwatchError(
                f"has no --channel {options.channel}: "
                f"its channels are numbered 0 to {channel_count - 1}"
            )
        samples = samples[:, [options.channel]]
    elif channel_count > MAX_CHANNELS:
        raise PlantwatchError(
            f"has {channel_count:,} channels, over the limit of {MAX_CHANNELS}: "
            "select one with --channel"
        )
    with np.errstate(over="ignore"):
        samples = np.ascontiguousarray(samples, np.float32)
    if not np.isfinite(samples).any():
        raise PlantwatchError("has no samples")
    rpm = options.rpm if options.rpm is not None else rpm
    return Capture(name, time_s, float(rate_hz), samples, rpm, options.unit or unit)
