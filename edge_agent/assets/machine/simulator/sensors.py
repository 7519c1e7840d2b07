"""Injects accelerometer, cable and converter faults into a capture."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from edge_agent.core.signals import Capture, Floats


def _inject_flatline(rng: Generator, signal: Floats) -> Floats:
    return np.full_like(signal, rng.choice([0, signal[0]]))


def _inject_clipping(rng: Generator, signal: Floats) -> Floats:
    clipped_fraction = rng.uniform(0.03, 0.2)
    return np.clip(signal, *np.quantile(signal, [clipped_fraction, 1 - clipped_fraction]))


def _inject_dropouts(rng: Generator, signal: Floats) -> Floats:
    faulty = signal.copy()
    holds_last_value = rng.random() < 0.5
    for _ in range(rng.integers(2, 8)):
        length = round(len(signal) * rng.uniform(0.01, 0.06))
        start = rng.integers(len(signal) - length)
        faulty[start : start + length] = signal[start] if holds_last_value else 0
    return faulty


def _inject_spikes(rng: Generator, signal: Floats) -> Floats:
    """Add electrical spikes, which unlike impacts excite no resonance."""
    spike_count = rng.integers(3, 9) + len(signal) // 2000
    amplitudes = rng.choice([-1, 1], spike_count) * rng.uniform(4, 12, spike_count)
    faulty = signal.copy()
    faulty[rng.choice(len(signal), spike_count, replace=False)] += amplitudes * np.ptp(signal) / 2
    return faulty


def _inject_bias_drift(rng: Generator, signal: Floats) -> Floats:
    ramp = np.linspace(0, rng.choice([-1, 1]) * rng.uniform(8, 40), len(signal))
    return signal + signal.std() * ramp


def _inject_ski_slope(rng: Generator, signal: Floats) -> Floats:
    """Add a large random walk, as from an amplifier repeatedly recovering from overload."""
    random_walk = np.cumsum(rng.standard_normal(len(signal)))
    random_walk -= np.linspace(random_walk[0], random_walk[-1], len(signal))
    return (
        signal
        + signal.std() * rng.uniform(4, 20) * (random_walk - random_walk.mean()) / random_walk.std()
    )


def _inject_byte_swap(rng: Generator, signal: Floats) -> Floats:
    """Reinterpret the floats in the wrong byte order."""
    return signal.byteswap()


SENSOR_FAULTS: dict[str, Callable[[Generator, Floats], Floats]] = {
    "flatline": _inject_flatline,
    "clipping": _inject_clipping,
    "dropouts": _inject_dropouts,
    "spikes": _inject_spikes,
    "bias_drift": _inject_bias_drift,
    "ski_slope": _inject_ski_slope,
    "implausible": _inject_byte_swap,
}


def inject_sensor_fault(
    rng: Generator, capture: Capture, kind: str, channel: int | None = None
) -> Capture:
    """A copy of `capture` with one of `SENSOR_FAULTS` on `channel`, or on every channel."""
    samples = capture.samples.astype(np.float32)
    for channel_index in range(samples.shape[1]) if channel is None else [channel]:
        samples[:, channel_index] = SENSOR_FAULTS[kind](rng, samples[:, channel_index])
    return replace(capture, samples=samples)
