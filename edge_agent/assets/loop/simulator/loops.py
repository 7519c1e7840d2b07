"""Simulates batches of closed control loops, with stiction or a condition that resembles it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.simulator.disturbances import (
    apply_lag,
    generate_bump_test,
    generate_drift,
    generate_oscillation,
    generate_steps,
)
from edge_agent.assets.loop.simulator.plants import (
    CLEAR_STICTION_RANGES,
    TRAINING_RANGES,
    BatchSampler,
    ParameterRanges,
    Process,
    Tuning,
    Valves,
    compute_smoothing_factor,
)
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Flags, Floats, LoopRecord

CONFOUNDING_CONDITIONS = ("tight_tuning", "outside_oscillation", "saturation", "quantisation")
CONDITIONS = ("normal", "stiction", *CONFOUNDING_CONDITIONS)
_WARM_UP_SAMPLES = 300
_NEIGHBOUR_RANGES = replace(
    TRAINING_RANGES, lag=(0.5, 20), slip=(0.3, 1.5), noise=(0.002, 0.05), load=(0.01, 0.2)
)


@dataclass(frozen=True, slots=True, eq=False)
class SimulatedLoops:
    """Signals as [loops, samples], centred near zero. `stem` is the valve position in OP units."""

    op: Floats
    pv: Floats
    sp: Floats
    stem: Floats


@dataclass(frozen=True, slots=True, eq=False)
class _Disturbances:
    """The external inputs of the loops, as [samples, loops]."""

    load: Floats  # adds to the flow through the valve
    noise: Floats  # adds to the measurement
    sp: Floats
    manual_op: Floats | None = None  # replaces the controller's output
    seizure_index: NDArray[np.intp] | None = None  # the sample at which each sticky stem stops


def simulate_loop(
    rng: np.random.Generator,
    condition: str,
    sample_count: int,
    period_s: float = 1.0,
    ranges: ParameterRanges = CLEAR_STICTION_RANGES,
) -> LoopRecord:
    """Simulate one loop in one of `CONDITIONS`, starting at time zero."""
    return convert_to_records(
        rng, simulate_loops(rng, condition, 1, sample_count, ranges), period_s
    )[0]


def convert_to_records(
    rng: np.random.Generator, loops: SimulatedLoops, period_s: float = 1.0
) -> list[LoopRecord]:
    """Convert `loops` to records: OP in percent, a random PV unit and controller direction."""
    time_s = np.arange(loops.op.shape[1]) * float(period_s)
    records = []
    for op, pv, sp in zip(loops.op, loops.pv, loops.sp, strict=True):
        op_scale = min(rng.uniform(1, 5), 30 / np.abs(op).max(initial=1)) * rng.choice([-1, 1])
        pv_offset = 10 ** rng.uniform(0.5, 2.5)
        pv_scale = pv_offset * rng.uniform(0.02, 0.1) / np.abs(pv).max(initial=1e-3)
        op, pv, sp = (
            rng.uniform(35, 65) + op_scale * op,
            pv_offset + pv_scale * pv,
            pv_offset + pv_scale * sp,
        )
        records.append(LoopRecord("simulated", period_s, time_s, op, pv, sp))
    return records


def simulate_loops(
    rng: np.random.Generator,
    condition: str,
    loop_count: int,
    sample_count: int,
    ranges: ParameterRanges = TRAINING_RANGES,
) -> SimulatedLoops:
    """Simulate `loop_count` random loops in `condition`, vectorised over the loops.

    With the same seed, "normal" and "stiction" give loops that differ only in their valves.
    """
    if condition not in CONDITIONS:
        raise PlantwatchError(f"no loop condition {condition!r}: use {', '.join(CONDITIONS)}")
    sampler = BatchSampler(rng, loop_count)
    process = Process.draw(sampler, ranges)
    is_tightly_tuned = condition == "tight_tuning"
    # These conditions exclude cascades, whose master controller would wind up at the limits.
    has_tight_limits = is_tightly_tuned or condition == "saturation"
    tuning = Tuning.draw(
        sampler,
        process,
        sampler.draw_log_uniform(*((0.97, 1.5) if is_tightly_tuned else ranges.gain_margin)),
        ranges,
    )
    moving_sp = sampler.draw_bernoulli(ranges.moving_sp_fraction) & ~(
        process.integrating & sampler.draw_bernoulli(0.7)
    )
    cascade = (
        moving_sp & ~process.integrating & sampler.draw_bernoulli(0.4) & (not has_tight_limits)
    )
    disturbances = _generate_disturbances(
        sampler, condition, sample_count + _WARM_UP_SAMPLES, tuning, ranges, moving_sp
    )

    limits = np.full((2, loop_count), 60, np.float32)
    if condition == "saturation":
        limits = np.stack(
            [sampler.draw_log_uniform(0.05, 1.5), sampler.draw_log_uniform(0.5, 20)]
        ) * disturbances.load.std(axis=0)
    elif is_tightly_tuned:
        limits = np.stack([sampler.draw_log_uniform(3, 30), sampler.draw_log_uniform(3, 30)])
    quantisation_step = (
        tuning.pv_scale * sampler.draw_log_uniform(0.1, 2) if condition == "quantisation" else None
    )
    master_gain = cascade * tuning.crossover * sampler.draw_log_uniform(0.08, 0.6)
    master = (
        master_gain,
        master_gain * sampler.draw_bernoulli(0.8) * sampler.draw_log_uniform(0.1, 1.2),
    )
    signals = _simulate_closed_loops(
        process,
        tuning,
        Valves(sampler, ranges) if condition == "stiction" else None,
        disturbances,
        limits=(-limits[0], limits[1]),
        quantisation_step=quantisation_step,
        master=master,
    )
    return SimulatedLoops(
        *(np.ascontiguousarray(signal[_WARM_UP_SAMPLES:].T) for signal in signals)
    )


def _generate_disturbances(
    sampler: BatchSampler,
    condition: str,
    sample_count: int,
    tuning: Tuning,
    ranges: ParameterRanges,
    moving_sp: Flags,
) -> _Disturbances:
    rng = sampler.rng
    response_time = np.clip(1 / tuning.crossover, 1, 150)
    load_amplitude = sampler.draw_log_uniform(*ranges.load)
    load = load_amplitude * generate_drift(
        rng, sample_count, response_time * sampler.draw_log_uniform(0.5, 60)
    )
    affected = sampler.draw_bernoulli(ranges.load_step_fraction)
    spacing, decay_time = (
        response_time * sampler.draw_log_uniform(*ranges.load_step_spacing),
        response_time * sampler.draw_log_uniform(*ranges.load_step_decay),
    )
    step_amplitude = load_amplitude * sampler.draw_log_uniform(0.5, 10)
    load[:, affected] += step_amplitude[affected] * generate_steps(
        rng, sample_count, spacing[affected], decay_time[affected]
    )

    noise_lag = sampler.draw_bernoulli(0.5) * sampler.draw_log_uniform(0.3, 6)
    noise = apply_lag(sampler.draw_noise(sample_count), noise_lag) * (
        np.sqrt(1 + noise_lag) * sampler.draw_log_uniform(*ranges.noise)
    )
    # Any loop may have an oscillating disturbance, but it dominates only in this condition.
    is_dominant = condition == "outside_oscillation"
    amplitude = (
        sampler.draw_log_uniform(0.3, 4)
        if is_dominant
        else load_amplitude * sampler.draw_log_uniform(0.1, 1)
    )
    period = np.clip(
        2 * np.pi * response_time * sampler.draw_log_uniform(*ranges.oscillation_period), 4, 600
    )
    oscillating, at_valve = sampler.draw_bernoulli(0.2) | is_dominant, sampler.draw_bernoulli(0.65)
    for signal, affected in ((load, oscillating & at_valve), (noise, oscillating & ~at_valve)):
        signal[:, affected] += amplitude[affected] * (
            _simulate_neighbour_oscillation(rng, int(affected.sum()), sample_count)
            if ranges.has_neighbour and affected.any()
            else generate_oscillation(rng, sample_count, period[affected], ranges.sine_fraction)
        )

    sp = np.zeros_like(load)
    sp_response_time = response_time * ranges.sp_time_scale
    has_steps, has_drift, has_oscillation = moving_sp & (
        rng.integers(3, size=sampler.loop_count) == np.c_[0:3]
    )
    sp[:, has_steps] = generate_steps(
        rng,
        sample_count,
        sampler.draw_log_uniform(100, 1500)[has_steps],
        1e3 * decay_time[has_steps],
    )
    sp[:, has_drift] = generate_drift(
        rng, sample_count, (sp_response_time * sampler.draw_log_uniform(1, 50))[has_drift]
    )
    sp[:, has_oscillation] = generate_oscillation(
        rng,
        sample_count,
        (sp_response_time * sampler.draw_log_uniform(6, 100))[has_oscillation],
        ranges.sine_fraction,
    )
    return _Disturbances(
        load,
        noise * tuning.pv_scale,
        sp * (sampler.draw_log_uniform(*ranges.sp_amplitude) * tuning.pv_scale),
        generate_bump_test(sampler, sample_count) if ranges.is_bump_test else None,
        rng.integers(sample_count, size=sampler.loop_count) if ranges.has_seizure else None,
    )


def _simulate_neighbour_oscillation(
    rng: np.random.Generator, loop_count: int, sample_count: int
) -> Floats:
    """Return the PV of sticky loops after a process lag, as [samples, loops] of unit variance."""
    source = simulate_loops(rng, "stiction", loop_count, sample_count, _NEIGHBOUR_RANGES).pv.T
    wave = apply_lag(source, BatchSampler(rng, loop_count).draw_log_uniform(1, 30))
    return (wave - wave.mean(axis=0)) / (wave.std(axis=0) + 1e-9)


def _simulate_closed_loops(
    process: Process,
    tuning: Tuning,
    valves: Valves | None,
    disturbances: _Disturbances,
    *,
    limits: tuple[Floats, Floats],
    quantisation_step: Floats | None,
    master: tuple[Floats, Floats],
) -> tuple[Floats, Floats, Floats, Floats]:
    """Integrate the loops over time, and return OP, PV, SP and stem position.

    `master` is the gain and reset rate of the level controller that sets SP in a cascade.
    `disturbances.sp` is then the flow into its vessel.
    """
    sample_count, loop_count = disturbances.load.shape
    op, pv, sp, stem = np.zeros((4, sample_count, loop_count), np.float32)
    max_dead_time = int(process.dead_time.max())
    flows = np.zeros((max_dead_time + sample_count + 1, loop_count), np.float32)
    delayed_indices = (max_dead_time + 1 - process.dead_time) * loop_count + np.arange(loop_count)
    main_state, second_state, measured, integral, level, level_sum = np.zeros(
        (6, loop_count), np.float32
    )
    lags = (process.valve_lag, process.main_lag, process.second_lag, process.filter_lag)
    valve_factor, main_factor, second_factor, filter_factor = (
        compute_smoothing_factor(lag) for lag in lags
    )
    is_self_regulating, has_no_master = ~process.integrating, master[0] == 0
    for step_index in range(sample_count):
        measured += filter_factor * (second_state + disturbances.noise[step_index] - measured)
        pv[step_index] = (
            measured
            if quantisation_step is None
            else (np.floor(measured / quantisation_step) + 0.3) * quantisation_step
        )
        level += disturbances.sp[step_index] - second_state
        level_sum += master[1] * level
        sp[step_index] = np.where(
            has_no_master, disturbances.sp[step_index], master[0] * (level + level_sum)
        )
        error = sp[step_index] - pv[step_index]
        integral = np.minimum(np.maximum(integral + tuning.integral * error, limits[0]), limits[1])
        action = tuning.proportional * error - tuning.derivative * (
            pv[step_index] - pv[step_index - 1]
        )
        op[step_index] = np.minimum(np.maximum(integral + action, limits[0]), limits[1])
        if disturbances.manual_op is not None:
            op[step_index] = disturbances.manual_op[step_index]
        if valves and disturbances.seizure_index is not None:
            valves.seize(disturbances.seizure_index == step_index)
        opening = valves.move(op[step_index]) if valves else op[step_index]
        stem[step_index] = valves.stem if valves else opening
        flow = flows[max_dead_time + step_index]
        flows[max_dead_time + step_index + 1] = flow + valve_factor * (opening - flow)
        delayed = flows.take(delayed_indices + step_index * loop_count)
        main_state += main_factor * (
            delayed + disturbances.load[step_index] - is_self_regulating * main_state
        )
        second_state += second_factor * (main_state - second_state)
    return op, pv, sp, stem
