"""Draws processes, valves and controller tunings for simulated loops.

Every field holds one value per loop. Times are in samples. OP is in units of the valve's stiction
band, which is defined for healthy valves too.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.signals import Flags, Floats

Interval = tuple[float, float]

_FREQUENCIES = np.geomspace(5e-4, np.pi, 120, dtype=np.float32)[:, None]  # rad/sample


@dataclass(frozen=True, slots=True)
class ParameterRanges:
    """Distributions of the loop parameters. The defaults describe tightly controlled loops."""

    lag: Interval = (0.2, 60.0)
    dead_time: Interval = (0.4, 12.0)
    gain_margin: Interval = (1.4, 15.0)
    reset: Interval = (0.12, 2.0)  # reset time, relative to a self-regulating process's lag
    integrating_reset: Interval = (1.8, 60.0)  # relative to an integrating process's delay
    oscillation_period: Interval = (0.25, 10.0)  # external, relative to the crossover period
    slip: Interval = (0.03, 4.0)  # slip jump, as a fraction of the stiction band
    noise: Interval = (0.002, 0.3)
    load: Interval = (0.01, 1.0)
    load_step_fraction: float = 0.45
    load_step_spacing: Interval = (1.0, 100.0)  # in response times of the loop
    load_step_decay: Interval = (0.3, 30.0)
    sp_amplitude: Interval = (0.1, 5.0)
    sp_time_scale: float = 1.0  # multiplies the period or correlation time of a moving SP
    integrating_fraction: float = 0.3
    moving_sp_fraction: float = 0.4
    erratic_fraction: float = 0.8  # of sticky valves; the rest have a constant slip jump
    sine_fraction: float = 0.6  # of external oscillations; the rest are square or triangular
    has_neighbour: bool = False  # external oscillations are the PV of another simulated loop
    is_bump_test: bool = False  # OP is stepped in manual
    has_seizure: bool = False  # a sticky valve stops moving at a random time


TRAINING_RANGES = ParameterRanges()
# Self-regulating loops in which stiction causes a clear limit cycle, for the demo and tests.
CLEAR_STICTION_RANGES = ParameterRanges(
    lag=(1.5, 4.0),
    dead_time=(1.0, 3.0),
    gain_margin=(6.0, 9.0),
    slip=(0.5, 0.9),
    noise=(0.005, 0.02),
    load=(0.01, 0.02),
    integrating_fraction=0,
    moving_sp_fraction=0,
    erratic_fraction=0,
    sine_fraction=1,
)
# Lags and dead times outside the training ranges, for measuring the false alarm rate.
OUT_OF_DISTRIBUTION_RANGES = ParameterRanges(
    lag=(61.0, 120.0), dead_time=(13.0, 25.0), noise=(0.01, 0.5), load=(0.05, 2.0)
)


class BatchSampler:
    """Draws one value for each of `loop_count` loops."""

    def __init__(self, rng: np.random.Generator, loop_count: int) -> None:
        self.rng = rng
        self.loop_count = loop_count

    def draw_uniform(self, low: float, high: float) -> Floats:
        return self.rng.uniform(low, high, self.loop_count).astype(np.float32)

    def draw_log_uniform(self, low: float, high: float) -> Floats:
        """Draw values whose logarithm is uniform between those of `low` and `high`."""
        return np.exp(self.draw_uniform(np.log(low), np.log(high)))

    def draw_bernoulli(self, probability: float) -> Flags:
        return self.rng.random(self.loop_count) < probability

    def draw_noise(self, sample_count: int) -> Floats:
        return self.rng.standard_normal((sample_count, self.loop_count), dtype=np.float32)


def compute_smoothing_factor(lag: Floats) -> Floats:
    """Return the fraction of the remaining error that a first-order lag removes per sample."""
    return -np.expm1(-1 / np.maximum(lag, 1e-3))


@dataclass(frozen=True, slots=True)
class Process:
    """The stem-to-PV dynamics: dead time and four lags. The main lag may be an integrator."""

    integrating: Flags
    dead_time: NDArray[np.intp]
    valve_lag: Floats
    main_lag: Floats
    second_lag: Floats
    filter_lag: Floats

    @classmethod
    def draw(cls, sampler: BatchSampler, ranges: ParameterRanges) -> "Process":
        main_lag = sampler.draw_log_uniform(*ranges.lag)
        return cls(
            integrating=sampler.draw_bernoulli(ranges.integrating_fraction),
            dead_time=np.minimum(
                sampler.draw_log_uniform(*ranges.dead_time), 2 + 3 * main_lag
            ).astype(np.intp),
            valve_lag=np.where(
                sampler.draw_bernoulli(0.6),
                np.minimum(sampler.draw_log_uniform(0.3, 6), main_lag),
                0,
            ),
            main_lag=main_lag,
            second_lag=sampler.draw_bernoulli(0.5) * main_lag * sampler.draw_log_uniform(0.05, 0.7),
            filter_lag=np.where(
                sampler.draw_bernoulli(0.5),
                np.minimum(sampler.draw_log_uniform(0.5, 6), 1 + 2 * main_lag),
                0,
            ),
        )

    @property
    def delay(self) -> Floats:
        """The effective delay: dead time, one sample, and all lags except the main lag."""
        lags = self.valve_lag + self.second_lag + self.filter_lag
        return (self.dead_time + 1 + lags).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Tuning:
    """Per-sample PID gains, and the loop properties derived from them."""

    proportional: Floats
    integral: Floats
    derivative: Floats
    crossover: Floats  # frequency at which the loop gain is 1, in rad/sample
    pv_scale: Floats  # approximate PV amplitude for an OP amplitude of 1

    @classmethod
    def draw(
        cls,
        sampler: BatchSampler,
        process: Process,
        gain_margin: Floats,
        ranges: ParameterRanges = TRAINING_RANGES,
    ) -> "Tuning":
        """Draw reset and rate times, and compute the gain that gives `gain_margin`."""
        reset = np.where(
            process.integrating,
            process.delay * sampler.draw_log_uniform(*ranges.integrating_reset),
            (process.main_lag + 0.5 * process.delay) * sampler.draw_log_uniform(*ranges.reset),
        )
        rate = (
            sampler.draw_bernoulli(0.12)
            * np.minimum(0.2 * reset, process.delay)
            * sampler.draw_uniform(0.1, 0.6)
        )
        unit_delay = np.exp(-1j * _FREQUENCIES)
        responses = [1 + 1 / (reset * (1 - unit_delay)) + rate * (1 - unit_delay)]
        main_factor = compute_smoothing_factor(process.main_lag)
        responses.append(main_factor / (1 - (1 - main_factor * ~process.integrating) * unit_delay))
        factors = map(
            compute_smoothing_factor, (process.valve_lag, process.second_lag, process.filter_lag)
        )
        responses += [factor / (1 - (1 - factor) * unit_delay) for factor in factors]
        phase = np.sum(np.angle(responses), axis=0) - _FREQUENCIES * (process.dead_time + 1)
        magnitude = np.prod(np.abs(responses), axis=0)
        phase_crossover_index = np.minimum((phase > -np.pi).sum(axis=0), len(_FREQUENCIES) - 1)
        gain = 1 / (magnitude[phase_crossover_index, np.arange(sampler.loop_count)] * gain_margin)
        crossover = _FREQUENCIES[
            np.minimum((magnitude * gain > 1).sum(axis=0), phase_crossover_index), 0
        ]
        pv_scale = np.where(process.integrating, 1 / gain, 1 / (1 + gain))
        return cls(gain, gain / reset, gain * rate, crossover, pv_scale)


class Valves:
    """Stick-slip valves. The stem moves when the difference from OP exceeds static friction.

    With `_slides` it then follows OP until OP stops or reverses, as in the models of Choudhury and
    of Kano. Otherwise it sticks again immediately, as in He's model. A slip jump of the whole band
    is Stenman's model, a larger one overshoots, and one near zero is backlash.
    """

    def __init__(self, sampler: BatchSampler, ranges: ParameterRanges) -> None:
        slip, erratic = ranges.slip, sampler.draw_bernoulli(ranges.erratic_fraction)
        slip_jump = np.where(
            sampler.draw_bernoulli(0.5),
            sampler.draw_uniform(slip[0], min(slip[1], 1)),
            sampler.draw_log_uniform(*slip),
        )
        self._static_friction = (1 + slip_jump) / 2
        self._kinetic_friction = (1 - slip_jump) / 2
        self._slides = sampler.draw_bernoulli(0.6)
        # With worn packing, friction depends on the direction and varies between stops.
        self._bias = (
            erratic * sampler.draw_bernoulli(0.5) * sampler.draw_uniform(-0.7, 0.7) * slip_jump
        )
        self._friction_scatter = (
            erratic * sampler.draw_bernoulli(0.75) * sampler.draw_uniform(0, 0.5) * slip_jump
        )
        # A positioner with integral windup overshoots, and the overshoot then decays.
        self._overshoot = erratic * sampler.draw_bernoulli(0.3) * sampler.draw_log_uniform(0.3, 4)
        self._overshoot_decay = 1 - compute_smoothing_factor(sampler.draw_log_uniform(1, 10))
        self._rng = sampler.rng
        self._direction, self._friction_offset, self._overshoot_offset = np.zeros(
            (3, sampler.loop_count), np.float32
        )
        # Start with an offset; otherwise the stem might never need to move.
        self.stem = np.minimum(slip_jump, 1) * sampler.draw_uniform(0.3, 0.7)

    def seize(self, selected: Flags) -> None:
        """Stop the `selected` stems permanently."""
        self._static_friction[selected] = np.inf
        self._slides[selected] = False

    def move(self, op: Floats) -> Floats:
        """Advance the stems by one sample, and return the valve openings."""
        force = op - self.stem
        direction = np.sign(force)
        sliding = self._slides & (direction == self._direction)
        friction = np.where(
            sliding,
            self._kinetic_friction,
            self._static_friction + self._friction_offset + self._bias * direction,
        )
        is_moving = np.abs(force) > friction
        step = is_moving * (force - direction * self._kinetic_friction)
        self.stem = self.stem + step
        self._direction = direction * is_moving
        self._overshoot_offset = (
            self._overshoot_offset * self._overshoot_decay + step * self._overshoot * ~sliding
        )
        uniform_draw = self._rng.random(len(op), dtype=np.float32)
        self._friction_offset = np.where(
            is_moving, self._friction_scatter * (2 * uniform_draw - 1), self._friction_offset
        )
        return self.stem + self._overshoot_offset
