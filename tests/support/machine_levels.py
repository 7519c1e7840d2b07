"""Waveforms with given velocities, and scalar trends, for tests."""

from functools import cache

import numpy as np

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.signals import Capture, TrendRecord
from edge_agent.decode.encode import encode_waveform
from edge_agent.offline.records import RecordEvaluator
from tests.support.plant import START_S

HOUR_S = 3600.0
MM_S2_PER_G = 9806.65
# RMS velocity in mm/s, by shaft order.
BALANCED = {1: 1.0, 2: 0.3}
ORDER_PATTERNS = {
    "imbalance": {1: 18.0, 2: 0.6},
    "misalignment": {1: 4.0, 2: 10.0, 3: 3.0},
    "looseness": {0.5: 2.0, 1: 5.0, 1.5: 1.5, 2: 4.0, 3: 4.0, 4: 3.0, 5: 2.5, 6: 2.0},
    "high_level": {1: 1.0, 7: 9.0},
}


@cache
def get_full_evaluator():
    return RecordEvaluator(get_asset_type("machine"))


def make_rotor_capture(velocities, seed=0, *, rpm=1480.0, unit="g", noise_g=0.03, seconds=1.0):
    rng, rate_hz = np.random.default_rng(seed), 12_000
    time_s = np.arange(round(seconds * rate_hz)) / rate_hz
    signal = noise_g * rng.standard_normal(len(time_s))
    for order, velocity_mm_s in velocities.items():
        angular_rate = 2 * np.pi * order * rpm / 60
        amplitude_g = np.sqrt(2) * velocity_mm_s * angular_rate / MM_S2_PER_G
        signal += amplitude_g * np.sin(angular_rate * time_s + rng.uniform(0, 2 * np.pi))
    samples = signal.astype(np.float32)[:, None]
    return Capture("vib", START_S + seed * HOUR_S, rate_hz, samples, rpm, unit)


def make_rotor_messages(velocities, seeds, **options):
    for seed in seeds:
        yield "plant/vib/P7", encode_waveform(make_rotor_capture(velocities, seed, **options))


def add_noise(levels, seed=0, fraction=0.02):
    levels = np.asarray(levels, float)
    return levels * (1 + fraction * np.random.default_rng(seed).standard_normal(len(levels)))


def make_trend_record(period_s=HOUR_S, **values):
    units = {"velocity": "mm/s", "acceleration": "g", "temperature": "C"}
    time_s = START_S + period_s * np.arange(len(next(iter(values.values()))))
    return TrendRecord("P8", time_s, values, {quantity: units[quantity] for quantity in values})
