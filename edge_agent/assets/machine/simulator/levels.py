"""The simulated levels of sound machines: their overall velocity, and their scalar trends."""

import numpy as np
from numpy.random import Generator

from edge_agent.assets.machine.detectors.vibration_cause import measure_channel
from edge_agent.assets.machine.simulator.bearings import Machine, simulate_machine
from edge_agent.core.signals import TrendRecord

MAX_SOUND_VELOCITY_MM_S = 3.5  # in zone B of the default limits
HOUR_S, DAY_HOURS, WEEK_HOURS = 3600.0, 24, 168
OUTLIER_PROBABILITY, DROPOUT_PROBABILITY = 0.005, 0.01


def compute_sound_gain(machine: Machine) -> float:
    """The gain, at most 1, that puts `machine`'s captures in zone A or B.

    `simulate_machine` draws levels for bearing models, which ignore scale. Many are in zone D.
    """
    capture = simulate_machine(np.random.default_rng(machine.seed), "normal", machine, seconds=4)
    velocity_mm_s = measure_channel(capture, 0, capture.samples[:, 0]).rms
    return min(1.0, MAX_SOUND_VELOCITY_MM_S / velocity_mm_s)


def simulate_sound_trend(rng: Generator, hour_count: int) -> TrendRecord:
    """Hourly readings, with daily load and ambient cycles, weather, stops, outliers and gaps."""
    hours = np.arange(hour_count)

    def draw_cycle() -> np.ndarray:
        return np.sin(2 * np.pi * (hours / DAY_HOURS + rng.random()))

    def draw_drift(knot_hours: int) -> np.ndarray:
        knots = rng.standard_normal(hour_count // knot_hours + 2)
        return np.asarray(np.interp(hours / knot_hours, np.arange(len(knots)), knots))

    load = 1 + rng.uniform(0, 0.15) * draw_cycle() + rng.uniform(0, 0.07) * draw_drift(DAY_HOURS)
    stopped_hours = rng.choice([0, 0, 12, 48])
    is_running = (hours + rng.integers(WEEK_HOURS)) % WEEK_HOURS >= stopped_hours
    ambient_c = rng.uniform(10, 30) + rng.uniform(1, 6) * draw_cycle() + 3 * draw_drift(72)
    heating_c = rng.uniform(15, 45) * load * is_running
    values = {"temperature": ambient_c + heating_c + rng.normal(0, 0.3, hour_count)}
    for quantity, running, stopped in (
        ("velocity", rng.uniform(0.7, 3.0), rng.uniform(0.05, 0.2)),
        ("acceleration", rng.uniform(0.1, 1.5), rng.uniform(0.005, 0.03)),
    ):
        noise = rng.lognormal(0, rng.uniform(0.02, 0.12), hour_count)
        outliers = np.where(rng.random(hour_count) < OUTLIER_PROBABILITY, rng.uniform(2, 8), 1)
        values[quantity] = np.where(is_running, running * load, stopped) * noise * outliers
    is_missing = rng.random(hour_count) < DROPOUT_PROBABILITY
    values = {name: np.where(is_missing, np.nan, item.round(3)) for name, item in values.items()}
    units = {"velocity": "mm/s", "acceleration": "g", "temperature": "C"}
    return TrendRecord("simulated", HOUR_S * hours, values, units)
