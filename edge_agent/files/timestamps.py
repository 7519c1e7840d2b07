"""Converts clock times and counters to seconds on a uniform time scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.files.column_names import SECONDS_PER_UNIT

HOUR_S = 3600.0
DAY_S = 86400.0
SPREADSHEET_EPOCH_DAYS = 25569
_MATLAB_EPOCH_DAYS = 719529
# Windows and .NET timestamps count 100 ns ticks from the years 1601 and 1 respectively.
_TICK_EPOCHS_S = (11_644_473_600, 62_135_596_800)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_QUARTER_HOUR_S = 900.0  # every zone's UTC offset changes on a quarter hour


class TimeBase(Enum):
    UNIFORM = auto()  # UTC or elapsed seconds
    LOCAL = auto()  # local dates and times, subject to daylight saving time (DST)
    TIME_OF_DAY = auto()  # wraps at midnight
    TIME_OF_HOUR = auto()  # wraps every hour
    UNITLESS = auto()  # elapsed time, in a unit that the file does not state


@dataclass(frozen=True, slots=True, eq=False)
class Timestamps:
    """The time of each row in file order, with NaN for a missing timestamp."""

    time_s: Floats
    time_base: TimeBase

    def select_rows(self, rows: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "Timestamps":
        return replace(self, time_s=self.time_s[rows])


def convert_numeric_timestamps(values: Floats, unit: str) -> Timestamps:
    """Interpret `values` by magnitude as epoch times, serial dates or elapsed time."""
    sample = values[np.isfinite(values)][:10_000]
    if len(sample) < 2:
        return Timestamps(values, TimeBase.UNIFORM)
    magnitude, steps = float(np.median(sample)), np.abs(np.diff(sample))
    if unit in SECONDS_PER_UNIT:
        return Timestamps(values * SECONDS_PER_UNIT[unit], TimeBase.UNIFORM)
    for epoch_s in _TICK_EPOCHS_S:
        if 1e9 < magnitude / 1e7 - epoch_s < 3e9:
            return Timestamps(np.round(values / 1e7 - epoch_s, 3), TimeBase.UNIFORM)
    if magnitude >= 1e8:
        return Timestamps(values / _infer_ticks_per_second(np.array(magnitude)), TimeBase.UNIFORM)
    if steps.any() and _is_typical_of_days(float(np.median(steps[steps > 0]))):
        for epoch in (SPREADSHEET_EPOCH_DAYS, _MATLAB_EPOCH_DAYS):
            if 0 < magnitude - epoch < 50_000:
                return Timestamps(convert_days_to_seconds(values - epoch), TimeBase.LOCAL)
    if _is_hhmmss(sample):
        hours, minutes, seconds = values // 10_000, values // 100 % 100, values % 100
        return Timestamps(hours * HOUR_S + minutes * 60 + seconds, TimeBase.TIME_OF_DAY)
    return Timestamps(values, TimeBase.UNITLESS)


def _is_typical_of_days(step: float) -> bool:
    """Return whether `step`, in days, is under 15 minutes, or quarter hours up to four hours."""
    quarter_hours = step * DAY_S / _QUARTER_HOUR_S
    return step < 0.01 or (quarter_hours < 17 and abs(quarter_hours - round(quarter_hours)) < 0.01)


def convert_days_to_seconds(days: Floats) -> Floats:
    """Convert `days` to seconds, rounded to 1 s if Excel has saved only five decimals."""
    sample = days[:1000]
    has_five_decimals = np.allclose(sample, sample.round(5), rtol=0, atol=1e-9, equal_nan=True)
    return np.round(days * DAY_S, 0 if has_five_decimals else 3)


def _is_hhmmss(values: Floats) -> bool:
    """Return whether `values` are HHMMSS times. A counter would exceed 59 in MM or SS."""
    if not (values % 100 < 60).all() or np.ptp(values) < 100 or len(np.unique(values)) < 200:
        return False
    return bool(((values % 10_000 < 6000) & (values % 1 == 0) & (values < 240_000)).all())


def convert_epoch_to_seconds(values: Floats) -> Floats:
    """Convert Unix times in s, ms, µs or ns to seconds. Values below 1e8 become NaN."""
    return np.where(values >= 1e8, values / _infer_ticks_per_second(values), np.nan)


def _infer_ticks_per_second(values: Floats) -> Floats:
    return 1000.0 ** np.searchsorted([1e11, 1e14, 1e17], values)


def convert_to_uniform_seconds(
    time_s: Floats, time_base: TimeBase, timezone: str | None, transitions: Mapping[float, float]
) -> Floats:
    """Remove wraparounds and DST shifts from `time_s`, which is oldest first and has no NaN.

    `transitions`, from `detect_dst_transitions`, apply only if `timezone` is None.
    """
    if time_base in (TimeBase.TIME_OF_DAY, TimeBase.LOCAL) and _is_twelve_hour_clock(time_s):
        return np.unwrap(time_s, period=DAY_S / 2)
    if time_base is TimeBase.TIME_OF_DAY and time_s.max(initial=0) <= DAY_S:
        return np.unwrap(time_s, period=DAY_S)
    if time_base is TimeBase.TIME_OF_HOUR:
        return np.unwrap(time_s, period=HOUR_S)
    if time_base is not TimeBase.LOCAL or not (timezone or transitions):
        return time_s
    earlier, later = (
        convert_local_to_utc(time_s, timezone)
        if timezone
        else _apply_dst_transitions(time_s, transitions)
    )
    ambiguous_rows = np.flatnonzero(later > earlier)
    for rows in np.split(ambiguous_rows, np.flatnonzero(np.diff(ambiguous_rows) > 1) + 1):
        if len(backward_steps := np.flatnonzero(np.diff(time_s[rows]) < 0)):
            earlier[rows[backward_steps[0] + 1 :]] = later[rows[backward_steps[0] + 1 :]]
    return earlier


def _is_twelve_hour_clock(time_s: Floats) -> bool:
    """Return whether the hours range from 1 to 12 and wrap from 12 to 1, with no AM or PM."""
    backward_steps = np.flatnonzero(time_s[1:] < time_s[:-1])
    if not len(backward_steps) or not np.allclose(
        time_s[backward_steps] - time_s[backward_steps + 1], DAY_S / 2, atol=HOUR_S
    ):
        return False
    hours = time_s % DAY_S // HOUR_S
    return bool(hours.min() >= 1 and hours.max() <= 12)


def convert_local_to_utc(local_s: Floats, timezone: str) -> tuple[Floats, Floats]:
    """Return the earlier and the later UTC time of each of `local_s`.

    The two differ in the ambiguous hour at the end of DST.
    """
    try:
        zone = ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise PlantwatchError(
            f"--timezone {timezone!r} is not an IANA time zone: give one such as Europe/Stockholm"
        ) from error
    quarters = np.nan_to_num(local_s).clip(-1e10, 1e10) // _QUARTER_HOUR_S
    unique_quarters = np.unique(quarters)
    local_times = [
        _convert_to_datetime(quarter * _QUARTER_HOUR_S) for quarter in unique_quarters.tolist()
    ]
    index = np.searchsorted(unique_quarters, quarters)

    def convert_with_fold(fold: int) -> Floats:
        utc_s = [
            local_time.replace(tzinfo=zone, fold=fold).timestamp() for local_time in local_times
        ]
        return local_s + (np.array(utc_s) - unique_quarters * _QUARTER_HOUR_S)[index]

    return convert_with_fold(0), convert_with_fold(1)


def detect_dst_transitions(columns: Iterable[Floats]) -> dict[float, float]:
    """Map the local hour after each DST transition to the shift in seconds that reverses it.

    With no time zone, a transition is detected as a one-hour jump, on the hour, at night.
    """
    transitions = {}
    for time_s in columns:
        steps = np.diff(time_s)
        jumps = np.flatnonzero((steps > HOUR_S / 2) | (steps < -HOUR_S / 2))
        jumps = jumps[np.abs(steps[jumps]) < 1.5 * HOUR_S]
        if 0 < len(jumps) < len(steps) / 20 and (steps > 0).any():
            tolerance_s = 2 * float(np.median(steps[steps > 0])) + 1
            for before_s, after_s in zip(time_s[jumps], time_s[jumps + 1], strict=True):
                if _is_dst_transition(before_s, after_s, tolerance_s):
                    transitions[after_s // HOUR_S * HOUR_S] = np.sign(before_s - after_s) * HOUR_S
    return transitions


def _apply_dst_transitions(
    local_s: Floats, transitions: Mapping[float, float]
) -> tuple[Floats, Floats]:
    """Like `convert_local_to_utc`, but convert to the UTC offset at the start of the record."""
    earlier, later = local_s.copy(), local_s.copy()
    for hour_s, shift_s in transitions.items():
        earlier[local_s >= hour_s + max(shift_s, 0)] += shift_s
        later[local_s >= hour_s] += shift_s
    return earlier, later


def _is_dst_transition(before_s: float, after_s: float, tolerance_s: float) -> bool:
    is_forward = after_s > before_s
    step_s = after_s - before_s - (HOUR_S if is_forward else -HOUR_S)
    local_time = _convert_to_datetime(after_s)
    is_on_the_hour = after_s % HOUR_S <= tolerance_s
    if not (
        0 <= step_s <= tolerance_s
        and is_on_the_hour
        and (local_time.hour <= 4 or local_time.hour == 23)
    ):
        return False
    # A one-hour outage resembles a forward transition, so check the weekday and month too.
    return not is_forward or (local_time.isoweekday() == 7 and local_time.month in (3, 4, 9, 10))


def _convert_to_datetime(time_s: float) -> datetime:
    return _EPOCH + timedelta(seconds=time_s)
