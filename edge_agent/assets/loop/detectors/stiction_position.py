"""Measures a valve's deadband, slip and offset from its position feedback."""

import math
from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.features import compute_block_means
from edge_agent.core.signals import Floats, LoopTrace

# Thresholds are in OP units, which are assumed to be percent.
FAULT_DEADBAND_PERCENT = 1.0
STUCK_TRAVEL_PERCENT = 5.0  # of OP, while the stem does not move
END_STOP_MARGIN_PERCENT = 1.0  # a stem this close to 0 or 100 may be at its end stop
MAX_RESPONSE_DELAY_S, MAX_RESPONSE_DELAY_SAMPLES = 5.0, 20  # of a healthy valve and its feedback
MAX_TRACKING_ERROR_FRACTION = 0.25  # of OP's travel in both directions
MIN_REVERSALS = 2
# Sample count and block length. The first that decides is used; block means reduce noise.
_SPANS = ((512, 1), (512, 4), (2048, 1), (2048, 16))
_MIN_POINTS = 48
_MOVEMENT_NOISE_RATIO = 4.5  # a movement exceeds this multiple of the noise of a difference
_MIN_DEADBAND_CONSISTENCY = 0.5  # the lower quartile over the median
_MIN_GAIN_CORRELATION, _MAX_SAME_UNIT_GAIN = 0.9, 1.5
_MAX_REST_MOVEMENT_FRACTION = 0.25  # of OP's travel in the rest
_TRACKING_BLOCK_LENGTH = 8
_MAX_ABS_VALUE = 1e6  # larger values are error codes


@dataclass(frozen=True, slots=True)
class ValveResponse:
    """All values are in OP units. `is_sticky` is None if the measurement does not decide."""

    is_sticky: bool | None
    offset: float  # the centre of the range of position minus OP
    deadband: float | None = None  # OP's travel after a reversal until the stem moves
    slip: float | None = None  # the stem's first movement after that
    is_stuck: bool = False  # the stem has not moved, so `deadband` is a lower bound


def measure_valve_response(trace: LoopTrace) -> ValveResponse | None:
    """Return the newest response of the position to OP, or None without enough valid samples."""
    if trace.position is None:
        return None
    signals = np.stack([trace.op, trace.position])
    is_valid = np.abs(signals).max(axis=0) < _MAX_ABS_VALUE
    if np.count_nonzero(is_valid[-2 * _MIN_POINTS :]) < _MIN_POINTS:
        return None
    op, position = signals[:, is_valid].astype(np.float64)
    is_free = (position > END_STOP_MARGIN_PERCENT) & (position < 100 - END_STOP_MARGIN_PERCENT)
    if np.count_nonzero(is_free[-2 * _MIN_POINTS :]) < _MIN_POINTS // 2:
        return None
    delay_samples = min(MAX_RESPONSE_DELAY_S / trace.period_s, MAX_RESPONSE_DELAY_SAMPLES)
    gain, intercept = _fit_position_scale(op[is_free], position[is_free])
    position = (position - intercept) / gain
    # The median would follow the side of the deadband on which the stem rests longest.
    offset = float(np.quantile((position - op)[is_free][-_SPANS[0][0] :], [0.02, 0.98]).mean())
    # At an end stop the stem cannot follow, as in split-range control.
    signals = np.stack([np.where(is_free, op, position - offset), position])
    response = ValveResponse(None, offset)
    for sample_count, block_length in _SPANS:
        point_count = min(sample_count, len(op)) // block_length
        if point_count < _MIN_POINTS:
            continue
        means = compute_block_means(signals[:, -point_count * block_length :], block_length)
        measured = _measure_span(means, math.ceil(delay_samples / block_length), offset)
        # Block means hide a fast cycle, so only the samples themselves can show a healthy valve.
        if measured.is_sticky or (measured.is_sticky is False and block_length == 1):
            return measured
        if response.deadband is None and measured.is_sticky is None:
            response = measured
    return response


def _fit_position_scale(op: Floats, position: Floats) -> tuple[float, float]:
    """The gain and intercept from OP to position: percent, reversed percent, or another scale."""
    op_deviation, position_deviation = op - op.mean(), position - position.mean()
    op_power, position_power = op_deviation @ op_deviation, position_deviation @ position_deviation
    covariance = op_deviation @ position_deviation
    if covariance**2 > _MIN_GAIN_CORRELATION**2 * op_power * position_power:
        gain = covariance / op_power
        if not 1 / _MAX_SAME_UNIT_GAIN < abs(gain) < _MAX_SAME_UNIT_GAIN:
            return gain, position.mean() - gain * op.mean()
        is_reversed = gain < 0
    else:
        is_reversed = abs(100 - position.mean() - op.mean()) < abs(position.mean() - op.mean()) / 4
    return (-1, 100) if is_reversed else (1, 0)


def _measure_span(signals: Floats, delay_points: int, offset: float) -> ValveResponse:
    """Split the span into rests at the stem's movements, and measure OP's travel in each."""
    op, position = signals
    steps = np.diff(position)
    # For white noise, a step's standard deviation is 0.25 times the median fourth difference.
    noise = 0.25 * np.median(np.abs(np.diff(steps, 3)))
    movements = np.flatnonzero(np.abs(steps) > _MOVEMENT_NOISE_RATIO * noise + 1e-4)
    error = op - position
    # A rest lasts from the point after one movement to the point before the next.
    starts, ends = movements[:-1] + 1, movements[1:]
    directions = np.sign(steps[ends])
    is_reversal = directions != np.sign(steps[movements[:-1]])
    starts, ends, directions = starts[is_reversal], ends[is_reversal], directions[is_reversal]
    # The last `delay_points` of a rest may be a healthy valve's response time.
    confirmed = directions * (error[np.maximum(ends - delay_points, starts)] - error[starts])
    lost_motion = np.abs(error[ends] - error[starts])
    is_at_rest = (
        np.abs(position[ends] - position[starts]) <= _MAX_REST_MOVEMENT_FRACTION * lost_motion
    )
    confirmed *= is_at_rest
    deadband = slip = None
    if len(ends) >= MIN_REVERSALS:
        lower_quartile, median = np.quantile(confirmed, [0.25, 0.5])
        if median > _MOVEMENT_NOISE_RATIO * noise and (
            lower_quartile >= _MIN_DEADBAND_CONSISTENCY * median
        ):
            travel = error[ends] - error[starts] + (op[ends + 1] - op[ends])
            deadband = float(np.median(directions * travel))
            slip = float(np.median(np.abs(steps[ends])))
            if median >= FAULT_DEADBAND_PERCENT:
                return ValveResponse(True, offset, deadband, slip)
    rest = slice(movements[-1] + 1 if len(movements) else 0, -delay_points)
    if len(op[rest]) >= _MIN_POINTS // 2:
        travel_at_rest = float(np.ptp(np.quantile(op[rest], [0.05, 0.95])))
        if travel_at_rest >= max(
            STUCK_TRAVEL_PERCENT, float(np.ptp(position[rest])) / _MAX_REST_MOVEMENT_FRACTION
        ):
            return ValveResponse(True, offset, travel_at_rest, is_stuck=True)
    # Short rests, as in a fast cycle, vanish from the block means of the tracking error.
    rest_errors = lost_motion[is_at_rest]
    if len(rest_errors) >= MIN_REVERSALS and np.median(rest_errors) >= FAULT_DEADBAND_PERCENT:
        return ValveResponse(None, offset, deadband, slip)
    tracking_error = _measure_tracking_error(op, position, delay_points)
    if tracking_error is None:
        return ValveResponse(None, offset, deadband, slip)
    return ValveResponse(False, offset, deadband or tracking_error, slip or 0.0)


def _measure_tracking_error(op: Floats, position: Floats, delay_points: int) -> float | None:
    """Return the range of OP minus position, if the stem follows OP in both directions."""
    start = len(op) % _TRACKING_BLOCK_LENGTH
    # A lag makes the error proportional to the stem's speed, which is not a deadband.
    speed, error = np.gradient(position), op - position
    lag = np.clip(speed @ (error - error.mean()) / (speed @ speed + 1e-12), 0, 2 * delay_points)
    signals = np.stack([op, error - lag * speed])[:, start:]
    op_means, error_means = compute_block_means(signals, _TRACKING_BLOCK_LENGTH)
    rise = (op_means - np.minimum.accumulate(op_means)).max()
    fall = (np.maximum.accumulate(op_means) - op_means).max()
    error_range = float(np.ptp(error_means))
    limit = min(FAULT_DEADBAND_PERCENT, MAX_TRACKING_ERROR_FRACTION * min(rise, fall))
    return error_range if error_range < limit else None
