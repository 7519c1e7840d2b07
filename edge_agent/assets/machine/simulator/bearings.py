"""Simulated accelerometer captures, in g, of rotating machines with and without bearing damage."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.random import Generator

from edge_agent.assets.machine.config import Geometry
from edge_agent.assets.machine.simulator.vibration_components import (
    CaptureBuilder,
    draw_log_uniform,
    normalize_rms,
)
from edge_agent.core.signals import Capture, Floats, Orders

CONDITIONS = ("normal", "inner", "outer", "ball", "cage")
RATES_HZ = (5_120, 8_192, 10_000, 12_000, 12_800, 16_000, 20_000, 25_600)
DISTRIBUTED_DEFECT_IMPACTS = 12


@dataclass(frozen=True, slots=True)
class Machine:
    """One machine and its sensor. `seed` determines all that is constant between captures."""

    rate_hz: float
    rpm: float
    orders: Orders
    confounders: tuple[str, ...]
    seed: int


def _simulate_background(builder: CaptureBuilder) -> Floats:
    """Flow and rolling noise of unit RMS, and the shaft's first harmonics."""
    spectrum = scipy.fft.rfft(builder.generate_noise())
    knots = builder.machine_rng.normal(0, builder.machine_rng.uniform(0, 0.8), 10)
    spectral_shape = np.exp(np.interp(np.linspace(0, 9, len(spectrum)), np.arange(10), knots))
    broadband = normalize_rms(scipy.fft.irfft(spectrum * spectral_shape, len(builder.revolutions)))
    noise = normalize_rms(
        broadband + builder.draw_level(0.1, 2) * builder.apply_resonances(builder.generate_noise())
    )
    return noise + builder.generate_tones(
        [1, 2, 3, 4], builder.draw_level(0.1, 2) * builder.machine_rng.random(4) / [1, 2, 3, 4]
    )


def _simulate_imbalance(builder: CaptureBuilder) -> Floats:
    return builder.generate_tones([1], [builder.draw_level(2, 12)])


def _simulate_misalignment(builder: CaptureBuilder) -> Floats:
    return builder.generate_tones(
        [1, 2, 3, 4, 6], builder.draw_level(2, 8) * np.array([0.6, 1, 0.5, 0.3, 0.15])
    )


def _simulate_looseness(builder: CaptureBuilder) -> Floats:
    """Shaft-synchronous impacts, and a long series of shaft harmonics."""
    order = builder.machine_rng.choice([0.5, 1, 1, 1, 2, 3])
    angles = builder.generate_event_angles(order) + builder.machine_rng.random()
    angles += builder.rng.normal(0, builder.draw_level(0.001, 0.01), len(angles)) - 1
    impacts = builder.generate_impacts(
        angles, builder.rng.lognormal(0, builder.machine_rng.uniform(0.05, 0.4), len(angles))
    )
    harmonics = builder.generate_tones(
        np.arange(1.0, 11), builder.draw_level(0.3, 2) * builder.machine_rng.random(10)
    )
    return builder.draw_level(0.2, 3) * impacts + harmonics


def _simulate_gear_mesh(builder: CaptureBuilder) -> Floats:
    """Mesh harmonics, modulated by both shafts."""
    tooth_count, mating_tooth_count = (
        builder.machine_rng.integers(13, 70),
        builder.machine_rng.integers(17, 110),
    )
    mesh = builder.generate_tones(
        tooth_count * np.arange(1.0, 5), builder.draw_level(0.5, 6) * builder.machine_rng.random(4)
    )
    depths = builder.machine_rng.random(4) * [0.5, 0.25, 0.1, 0.3]
    return mesh * (1 + builder.generate_tones([1, 2, 3, tooth_count / mating_tooth_count], depths))


def _simulate_vane_pass(builder: CaptureBuilder) -> Floats:
    """A pump's or fan's blade-pass tone, and turbulence modulated at that frequency."""
    vane_count = int(builder.machine_rng.integers(3, 13))
    tone = builder.generate_tones(
        vane_count * np.arange(1.0, 4), builder.draw_level(1, 6) * np.array([1, 0.4, 0.2])
    )
    pulse = 1 + builder.generate_tones(
        [vane_count, 2 * vane_count], builder.machine_rng.random(2) * [0.7, 0.2]
    )
    return tone + builder.draw_level(0.2, 2) * pulse * builder.apply_resonances(
        builder.generate_noise()
    )


def _simulate_drive_noise(builder: CaptureBuilder) -> Floats:
    """An inverter's carrier with supply sidebands, supply harmonics and switching pulses."""
    supply = builder.machine_rng.integers(1, 4) / (1 - builder.machine_rng.uniform(0.003, 0.04))
    carrier = builder.machine_rng.uniform(0.15, 0.42) * builder.rate_hz / builder.shaft_hz
    sidebands = (
        carrier
        + supply * np.array([-5, -3, -1, 1, 3, 5])
        + builder.machine_rng.integers(2) * supply
    )
    carrier_tones = builder.generate_tones(
        sidebands, builder.draw_level(0.3, 4) * builder.machine_rng.random(6)
    )
    supply_tones = builder.generate_tones(
        [2 * supply, 4 * supply], builder.draw_level(0.2, 2) * np.array([1, 0.3])
    )
    angles = builder.generate_event_angles(supply * builder.machine_rng.choice([2, 6]))
    return (
        carrier_tones
        + supply_tones
        + builder.draw_level(0.02, 0.6) * builder.generate_impacts(angles, np.ones(len(angles)))
    )


def _simulate_random_impacts(builder: CaptureBuilder) -> Floats:
    """Impacts at random times: cavitation, or solids in the flow."""
    seconds = len(builder.revolutions) / builder.rate_hz
    impact_count = builder.rng.poisson(builder.draw_level(1, 150) * seconds)
    angles = builder.rng.uniform(builder.revolutions[0], builder.revolutions[-1], impact_count)
    return builder.draw_level(0.2, 2) * builder.generate_impacts(
        angles, builder.rng.lognormal(0, 0.6, impact_count)
    )


def _simulate_rectifier(builder: CaptureBuilder) -> Floats:
    """Mains-synchronous pulses that a rectifier couples into the sensor cable."""
    order = builder.machine_rng.choice([100, 120, 300, 360]) / builder.shaft_hz
    angles = builder.generate_event_angles(order)
    return builder.draw_level(0.1, 1) * builder.generate_impacts(angles, np.ones(len(angles)))


def _simulate_ball_pass(builder: CaptureBuilder) -> Floats:
    """A healthy bearing's rolling noise, weakly modulated at a ball-pass frequency."""
    race = builder.machine_rng.choice(["inner", "outer"])
    if builder.machine_rng.random() < 0.5:
        return builder.draw_level(0.08, 0.33) * _simulate_defect(builder, race)
    order = (
        builder.orders.bpfi if race == "inner" else builder.orders.bpfo
    ) * builder.machine_rng.normal(1, 0.004)
    amplitudes = builder.draw_level(0.04, 0.2) * builder.machine_rng.random() ** np.arange(3)
    modulation = builder.generate_tones(order * np.arange(1.0, 4), amplitudes)
    return (
        builder.draw_level(0.5, 2)
        * (1 + modulation)
        * builder.apply_resonances(builder.generate_noise())
    )


def _simulate_waviness(builder: CaptureBuilder) -> Floats:
    """Harmonics of the defect frequencies, caused by the waviness of healthy races.

    The tones have independent phases, so they beat but produce no impacts.
    """
    slip = builder.machine_rng.normal(0, 0.005)
    outer = builder.generate_harmonics(builder.orders.bpfo * (1 - slip))
    inner = builder.generate_harmonics(builder.orders.bpfi + builder.orders.bpfo * slip)
    inner *= 1 + builder.generate_tones([1, 2], builder.machine_rng.random(2) * [1.5, 0.7])
    amplitudes = builder.draw_level(0.3, 3) * builder.machine_rng.random(3)
    return (
        amplitudes[0] * outer
        + amplitudes[1] * inner
        + amplitudes[2] * builder.generate_harmonics(1)
    )


CONFOUNDERS: dict[str, Callable[[CaptureBuilder], Floats]] = {
    "imbalance": _simulate_imbalance,
    "misalignment": _simulate_misalignment,
    "looseness": _simulate_looseness,
    "gear_mesh": _simulate_gear_mesh,
    "vane_pass": _simulate_vane_pass,
    "drive_noise": _simulate_drive_noise,
    "knocks": _simulate_random_impacts,
    "rectifier": _simulate_rectifier,
    "ball_pass": _simulate_ball_pass,
    "waviness": _simulate_waviness,
}
# The probability that a machine has each confounder. The default is 0.2.
CONFOUNDER_PROBABILITIES = {"ball_pass": 0.45, "waviness": 0.55}


def _simulate_defect(builder: CaptureBuilder, condition: str) -> Floats:
    """One defect's unit-RMS response, after Randall and Antoni's impact model with slip."""
    orders = builder.orders
    # Cage slip lowers the outer-race frequency and raises the inner-race frequency.
    slip = builder.machine_rng.normal(
        0, 0.012 if condition == "ball" else builder.draw_level(0.003, 0.012)
    )
    slip += builder.rng.normal(0, 0.001)
    cage = orders.ftf * (1 - slip)
    # The load on a fixed outer race is constant, unless imbalance or unequal balls modulate it.
    outer_load_order = builder.machine_rng.choice([1.0, 1.0, cage])
    order, load_order, depth = {
        "outer": (
            orders.bpfo * (1 - slip),
            outer_load_order,
            builder.machine_rng.uniform(0, 1) ** 3,
        ),
        "inner": (
            orders.bpfi + orders.bpfo * slip,
            1.0,
            max(0, builder.machine_rng.uniform(-0.15, 1)),
        ),
        "ball": (2 * orders.bsf * (1 - slip), cage, max(0, builder.machine_rng.uniform(-0.1, 1))),
        "cage": (cage, 1.0, builder.machine_rng.uniform(0, 0.3)),
    }[condition]
    jitter = (
        builder.draw_level(0.004, 0.08)
        if condition == "ball"
        else builder.draw_level(0.0005, 0.025)
    )
    # A heavily loaded bearing has almost no slip, and its impacts have equal amplitude.
    variability = float(builder.machine_rng.random() < 0.72)
    angles = (
        builder.generate_event_angles(order, variability * jitter) + builder.rng.random() / order
    )
    load_zone = (1 + np.cos(2 * np.pi * (load_order * angles + builder.machine_rng.random()))) / 2
    amplitudes = 1 - depth + depth * load_zone ** builder.machine_rng.uniform(1, 4)
    amplitudes *= builder.rng.lognormal(
        0, variability * builder.machine_rng.uniform(0, 0.7), len(angles)
    )
    if condition == "ball":
        # The defect hits the two races with unequal force, and intermittently misses both.
        amplitudes[::2] *= 1 - variability * builder.machine_rng.uniform(0, 0.7)
        slow_gains = builder.rng.lognormal(
            0, variability * builder.machine_rng.uniform(0, 0.9), len(angles) // 15 + 2
        )
        amplitudes *= np.interp(np.arange(len(angles)) / 15, np.arange(len(slow_gains)), slow_gains)
    if variability and builder.machine_rng.random() < 0.4:
        # A distributed defect produces a burst of impacts per period; a pit produces one.
        impact_offsets = (
            builder.rng.random((DISTRIBUTED_DEFECT_IMPACTS, len(angles)))
            * builder.machine_rng.uniform(0.1, 0.7)
            / order
        )
        return builder.generate_impacts(
            (angles + impact_offsets).ravel(),
            (builder.rng.normal(size=impact_offsets.shape) * amplitudes).ravel(),
        )
    # A wide spall produces two impacts: one at the ball's entry and one at its exit.
    width, exit_gain = (
        builder.machine_rng.uniform(0.02, 0.25) / order,
        max(0, builder.machine_rng.uniform(-1, 0.8)),
    )
    return builder.generate_impacts(
        np.concatenate([angles, angles + width]),
        np.concatenate([amplitudes, exit_gain * amplitudes]),
    )


def _estimate_noise_rms(signal: Floats) -> float:
    """The RMS of `signal` without its tones."""
    power = np.abs(scipy.fft.rfft(signal)) ** 2
    blocks = power[: len(power) // 32 * 32].reshape(-1, 32)
    return float(np.sqrt(np.median(blocks, axis=1).mean() / np.log(2) / len(signal)))


def draw_machine(
    rng: Generator,
    *,
    rate_hz: float | None = None,
    rpm: float | None = None,
    orders: Orders | None = None,
    confounders: Sequence[str] | None = None,
) -> Machine:
    """Return a machine, drawing each omitted parameter at random."""
    ball_count = int(rng.integers(7, 19))
    geometry = Geometry(
        balls=ball_count,
        ball_diameter=rng.uniform(0.5, 0.85) * np.sin(np.pi / ball_count),
        pitch_diameter=1,
        contact_angle_deg=rng.choice([0, 0, 15, 40]),
    )
    if confounders is None:
        confounders = [
            name for name in CONFOUNDERS if rng.random() < CONFOUNDER_PROBABILITIES.get(name, 0.2)
        ]
    return Machine(
        rate_hz=rate_hz or float(rng.choice(RATES_HZ)),
        rpm=rpm or draw_log_uniform(rng, 500, 3600),
        orders=orders or geometry.compute_orders(),
        confounders=tuple(confounders),
        seed=int(rng.integers(2**63)),
    )


def simulate_machine(
    rng: Generator,
    condition: str,
    machine: Machine | None = None,
    *,
    seconds: float = 1.0,
    damage: float = 1.5,
    channels: int = 1,
    tag: str = "simulated",
    time_s: float = 0.0,
) -> Capture:
    """Simulate one capture of `machine`, or of a random one, in one of `CONDITIONS`.

    `damage` is the ratio of defect RMS to noise RMS, excluding tones: 0.5 is weak and 5 is severe.
    For another speed, pass `dataclasses.replace(machine, rpm=...)`.
    """
    machine = machine or draw_machine(rng)
    sample_count = round(seconds * machine.rate_hz)
    speed_sigma = np.random.default_rng(machine.seed).choice([0.00003, 0.0003, 0.001])
    speed_deviations = rng.normal(0, speed_sigma, int(2 * seconds) + 2)
    speed = 1 + np.interp(
        np.linspace(0, len(speed_deviations) - 1, sample_count),
        np.arange(len(speed_deviations)),
        speed_deviations,
    )
    revolutions = rng.uniform(0, 100) + np.cumsum(speed) * machine.rpm / 60 / machine.rate_hz

    def create_builder(*stream_key: int) -> CaptureBuilder:
        machine_rng = np.random.default_rng([machine.seed, *stream_key])
        return CaptureBuilder(rng, machine_rng, machine.rate_hz, machine.orders, revolutions)

    sources = np.zeros(sample_count)
    for name in machine.confounders:
        sources += CONFOUNDERS[name](create_builder(0, list(CONFOUNDERS).index(name)))
    backgrounds = [_simulate_background(create_builder(2, channel)) for channel in range(channels)]
    if condition != "normal":
        sources += (
            damage
            * _estimate_noise_rms(backgrounds[0] + sources)
            * _simulate_defect(create_builder(1), condition)
        )
    # Each successive channel is further from the bearing, so the sources are attenuated.
    signals = [noise + sources * 0.6**channel for channel, noise in enumerate(backgrounds)]
    amplitude_g = (
        create_builder(3).draw_level(0.02, 0.2) * machine.rpm / 1800 * rng.lognormal(0, 0.05)
    )
    samples = (amplitude_g * np.stack(signals, axis=1)).astype(np.float32)
    return Capture(tag, time_s, machine.rate_hz, samples, machine.rpm, "g")
