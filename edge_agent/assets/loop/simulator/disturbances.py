"""External disturbances of a loop. Signals are [samples, loops], of roughly unit amplitude."""

import numpy as np

from edge_agent.assets.loop.simulator.plants import BatchSampler, compute_smoothing_factor
from edge_agent.core.signals import Floats


def apply_lag(signal: Floats, lag: Floats) -> Floats:
    """Filter `signal` with a first-order lag of `lag` samples."""
    smoothing_factor = compute_smoothing_factor(lag)
    filtered = signal * smoothing_factor
    retention = 1 - smoothing_factor
    for step_index in range(1, len(filtered)):
        filtered[step_index] += retention * filtered[step_index - 1]
    return filtered


def generate_drift(rng: np.random.Generator, sample_count: int, lag: Floats) -> Floats:
    """Return noise with correlation time `lag`, filtered a second time in some loops."""
    sampler = BatchSampler(rng, len(lag))
    # Uniform noise is faster to generate than Gaussian noise.
    innovations = rng.random((sample_count, len(lag)), dtype=np.float32) - 0.5
    first_order_noise = apply_lag(innovations, lag) * np.sqrt(12 + 24 * lag)
    return apply_lag(
        first_order_noise, lag * sampler.draw_bernoulli(0.6) * sampler.draw_log_uniform(0.03, 1)
    )


def generate_steps(
    rng: np.random.Generator, sample_count: int, spacing: Floats, decay_time: Floats
) -> Floats:
    """Return steps at a mean interval of `spacing` samples that decay over `decay_time` samples."""
    changes = np.zeros((sample_count, len(spacing)), np.float32)
    has_step = rng.random(changes.shape, dtype=np.float32) < 1 / spacing
    changes[has_step] = rng.standard_normal(np.count_nonzero(has_step))
    return apply_lag(changes, decay_time) / compute_smoothing_factor(decay_time)


def generate_oscillation(
    rng: np.random.Generator, sample_count: int, period: Floats, sine_fraction: float
) -> Floats:
    """Return sine, square, triangle and sawtooth waves, from periodic to highly irregular."""
    sampler = BatchSampler(rng, len(period))
    irregularity = sampler.draw_bernoulli(0.85) * sampler.draw_log_uniform(0.05, 0.7)
    frequency = np.exp(0.6 * irregularity * generate_drift(rng, sample_count, period / 2)) / period
    cycles = np.cumsum(frequency, axis=0, dtype=float) + sampler.draw_uniform(0, 1)
    phase = (cycles - np.floor(cycles)).astype(np.float32)
    rise_fraction = np.where(
        sampler.draw_bernoulli(0.5), np.float32(0.5), sampler.draw_uniform(0.1, 0.9)
    )
    triangle = 2 * np.minimum(phase / rise_fraction, (1 - phase) / (1 - rise_fraction)) - 1
    square = np.sign(rise_fraction - phase)
    shaped = apply_lag(
        np.where(sampler.draw_bernoulli(0.5), triangle, square),
        period * sampler.draw_log_uniform(0.005, 0.2),
    )
    wave = np.where(sampler.draw_bernoulli(sine_fraction), np.sin(2 * np.pi * phase), shaped)
    wave *= 1 + irregularity * generate_drift(rng, sample_count, period)
    # An underdamped neighbouring loop excited by noise oscillates with a varying amplitude.
    is_resonant = sampler.draw_bernoulli(0.3)
    correlation_time = (period * sampler.draw_log_uniform(0.15, 1.5))[is_resonant]
    angle = 2 * np.pi * phase[:, is_resonant]
    wave[:, is_resonant] = sum(
        generate_drift(rng, sample_count, correlation_time) * basis_function(angle)
        for basis_function in (np.sin, np.cos)
    )
    return wave


def generate_bump_test(sampler: BatchSampler, sample_count: int) -> Floats:
    """Return a manually stepped OP: runs of similar steps in alternating directions."""
    rng, shape = sampler.rng, (sample_count, sampler.loop_count)
    run_length = sampler.draw_log_uniform(2, 40)
    interval = np.maximum(sampler.draw_log_uniform(50, 900) / run_length, 5)
    step_index = np.cumsum(rng.random(shape, dtype=np.float32) < 4 / interval, axis=0) // 4
    step_shape = (int(step_index.max()) + 1, sampler.loop_count)
    run_index = np.cumsum(rng.random(step_shape) < 2 / run_length, axis=0) // 2
    sizes = np.exp(sampler.draw_uniform(-0.4, 0.6).clip(0) * rng.standard_normal(step_shape))
    levels = np.cumsum((1 - 2 * (run_index % 2)) * sizes, axis=0, dtype=np.float32)
    run_travel = sampler.draw_log_uniform(1.5, 10)  # in stiction bands
    return np.take_along_axis(levels, step_index, axis=0) * (run_travel / run_length)
