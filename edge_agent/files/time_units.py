"""Decides the unit of an elapsed time whose column states none."""

from edge_agent.core.errors import PlantwatchError
from edge_agent.files.column_names import SECONDS_PER_UNIT
from edge_agent.files.notices import add_notice
from edge_agent.files.options import ReadOptions

_SUBSECOND_PERIODS_S = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)
_MIN_STEP_S = 0.9  # other steps below this are typical of minutes or hours
_MIN_MILLISECOND_STEP = 90  # steps from this on are typical of milliseconds, unless whole minutes
_MAX_STEP_S = 900
_TOLERANCE = 0.1


def infer_seconds_per_unit(step: float, options: ReadOptions) -> float:
    """Return the seconds per unit of times that are `step` apart. Raise if that is ambiguous."""
    if options.period_s and step == 1:  # a sample counter
        return options.period_s
    if period_s := options.period_s or options.fallback_period_s:
        for unit_s in SECONDS_PER_UNIT.values():
            if abs(step * unit_s / period_s - 1) < _TOLERANCE:
                return unit_s
    if _is_typical_of_seconds(step):
        add_notice(
            f"the unit of its times, {step:g} apart, is ambiguous, and seconds were assumed: "
            "state it in the column name, as in 'time_s' or 'Time (min)'"
        )
        return 1.0
    if options.period_s:
        return options.period_s / step
    raise PlantwatchError(
        f"has times {step:g} apart, with no unit, which is ambiguous: add one to the column name, "
        "as in 'time_s', 'time_ms' or 'Time (h)', or give the sampling period with --period"
    )


def _is_typical_of_seconds(step: float) -> bool:
    if step < _MIN_STEP_S:
        return any(abs(step / period_s - 1) < 0.02 for period_s in _SUBSECOND_PERIODS_S)
    return step < _MIN_MILLISECOND_STEP or (round(step) <= _MAX_STEP_S and round(step) % 60 == 0)
