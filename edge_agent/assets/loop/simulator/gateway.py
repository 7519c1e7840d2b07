"""Signal distortions caused by gateways and historians. Signals are [loops, samples]."""

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.simulator.disturbances import apply_lag
from edge_agent.assets.loop.simulator.plants import BatchSampler
from edge_agent.core.signals import Flags, Floats


def apply_deadband(signals: Floats, band: Floats) -> Floats:
    """Report by exception: hold the last value until the signal differs by more than `band`."""
    held = signals.T.copy()
    for step_index in range(1, len(held)):
        np.copyto(
            held[step_index],
            held[step_index - 1],
            where=np.abs(held[step_index] - held[step_index - 1]) <= band,
        )
    return held.T


def compress(signals: Floats, deviation: Floats) -> Floats:
    """Apply swinging-door compression, and interpolate linearly between the stored points."""
    values = np.ascontiguousarray(signals.T)
    stored = np.zeros(values.shape, bool)
    anchor, age = values[0], np.zeros(len(signals), np.float32)
    low, high = age - np.inf, age + np.inf
    for step_index in range(1, len(values)):
        age = age + 1
        slope = (values[step_index] - anchor) / age
        stored[step_index - 1] = exceeds_deviation = (slope < low) | (slope > high)
        anchor, age = (
            np.where(exceeds_deviation, values[step_index - 1], anchor),
            np.where(exceeds_deviation, 1, age),
        )
        rise = values[step_index] - anchor
        low = np.maximum(np.where(exceeds_deviation, -np.inf, low), (rise - deviation) / age)
        high = np.minimum(np.where(exceeds_deviation, np.inf, high), (rise + deviation) / age)
    stored[[0, -1]] = True
    stored_indices = np.flatnonzero(stored.T)
    interpolated = np.interp(
        np.arange(signals.size), stored_indices, signals.ravel()[stored_indices]
    )
    return interpolated.reshape(signals.shape).astype(signals.dtype)


def quantize(signals: Floats, step: Floats) -> Floats:
    return np.round(signals / step[:, None]) * step[:, None]


def apply_sample_hold(signals: Floats, arrived: Flags) -> Floats:
    """Repeat the previous value where `arrived` is False, as after jitter or slow polling."""
    last_arrived: NDArray[np.intp] = np.maximum.accumulate(
        arrived * np.arange(signals.shape[1]), axis=1
    )
    return np.take_along_axis(signals, last_arrived, axis=1)


def apply_gateway_effects(rng: np.random.Generator, signals: Floats) -> Floats:
    """Apply random effects to [loops, tags, samples]. About half of the loops are unchanged."""
    loop_count, tag_count, sample_count = signals.shape
    sampler = BatchSampler(rng, loop_count)
    result = signals.reshape(-1, sample_count).copy()
    signal_range = np.ptp(result, axis=1) + 1e-9

    def draw_affected_rows(probability: float) -> Flags:
        """Select loops with `probability`, then 80% of the selected loops' tags."""
        return np.repeat(sampler.draw_bernoulli(probability), tag_count) & (
            rng.random(loop_count * tag_count) < 0.8
        )

    def draw_magnitudes(low: float, high: float) -> Floats:
        loop_magnitudes = np.repeat(sampler.draw_log_uniform(low, high), tag_count)
        return (
            signal_range
            * loop_magnitudes
            * rng.uniform(0.7, 1.3, loop_count * tag_count).astype(np.float32)
        )

    rows = draw_affected_rows(0.2)  # low-pass filter configured for operator displays
    result[rows] = (
        apply_lag(
            result[rows].T - result[rows, 0],
            np.repeat(sampler.draw_log_uniform(0.5, 3), tag_count)[rows],
        ).T
        + result[rows, :1]
    )
    for effect, probability, magnitude in (
        (quantize, 0.15, draw_magnitudes(0.004, 0.12)),
        (compress, 0.08, draw_magnitudes(0.005, 0.07)),
        (apply_deadband, 0.22, draw_magnitudes(0.015, 0.2)),
    ):
        if (rows := draw_affected_rows(probability)).any():
            result[rows] = effect(result[rows], magnitude[rows])
    rows = draw_affected_rows(0.06)
    result[rows] = apply_sample_hold(
        result[rows], rng.random(result[rows].shape) > rng.uniform(0, 0.4, (rows.sum(), 1))
    )
    rows = draw_affected_rows(0.05)
    result[rows] = apply_sample_hold(
        result[rows], np.arange(sample_count) % rng.integers(2, 6, (rows.sum(), 1)) == 0
    )
    return result.reshape(signals.shape)
