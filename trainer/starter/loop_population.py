"""The population of simulated loops that the loop starter model is trained on."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from edge_agent.assets.loop.features import PV, SP, VIEW_LENGTH, compute_block_means
from edge_agent.assets.loop.simulator.disturbances import generate_drift
from edge_agent.assets.loop.simulator.gateway import apply_deadband
from edge_agent.assets.loop.simulator.loop_kinds import (
    BUMP_TEST_RANGES,
    DETUNED_FLOW_RANGES,
    LEVEL_RANGES,
    PROPORTIONAL_RANGES,
    SLAVE_RANGES,
    SLOW_SLIP_RANGES,
    SLUGGISH_RANGES,
)
from edge_agent.assets.loop.simulator.loops import SimulatedLoops, simulate_loops
from edge_agent.assets.loop.simulator.plants import TRAINING_RANGES, BatchSampler
from edge_agent.assets.loop.simulator.transmitters import inject_pv_fault
from edge_agent.core.signals import Flags, Floats

# Condition, fraction of the loops, and parameter ranges. None means unrelated OP and PV.
CONDITION_MIX = (
    # Each sticky loop also yields a twin with a healthy valve.
    ("stiction", 0.19, TRAINING_RANGES),
    ("stiction", 0.06, DETUNED_FLOW_RANGES),
    ("stiction", 0.1, SLOW_SLIP_RANGES),
    ("stiction", 0.07, LEVEL_RANGES),
    ("stiction", 0.04, SLAVE_RANGES),
    ("stiction", 0.05, BUMP_TEST_RANGES),
    ("stiction", 0.02, replace(DETUNED_FLOW_RANGES, has_seizure=True, load=(0.5, 3))),
    ("outside_oscillation", 0.1, TRAINING_RANGES),
    ("outside_oscillation", 0.06, PROPORTIONAL_RANGES),
    ("outside_oscillation", 0.045, LEVEL_RANGES),
    ("outside_oscillation", 0.03, replace(TRAINING_RANGES, has_neighbour=True)),
    ("outside_oscillation", 0.02, replace(PROPORTIONAL_RANGES, has_neighbour=True)),
    ("normal", 0.07, SLUGGISH_RANGES),
    ("tight_tuning", 0.03, TRAINING_RANGES),
    # Without these, every slow oscillation in the training set would be labelled stiction.
    ("tight_tuning", 0.025, replace(TRAINING_RANGES, lag=(20, 60), dead_time=(6, 12))),
    ("saturation", 0.02, TRAINING_RANGES),
    ("quantisation", 0.035, TRAINING_RANGES),
    (None, 0.035, TRAINING_RANGES),
)
_SAMPLES_PER_BATCH = 3_000_000  # bounds memory
_TWIN_STRIDE = 2  # every second twin is used


@dataclass(frozen=True, slots=True, eq=False)
class LoopBatch:
    signals: Floats  # [loops, OP PV SP, samples]
    # Sticky loops only: [loops, OP, stem, error caused by the valve, twin's error, samples].
    ground_truth: Floats | None = None
    is_bump_test: bool = False


def iter_loop_batches(
    rng: np.random.Generator, loop_count: int, sample_count: int
) -> Iterator[LoopBatch]:
    """Yield about `loop_count` loops of `CONDITION_MIX`, and the sticky loops' healthy twins."""
    max_batch_size = _SAMPLES_PER_BATCH // sample_count
    for condition, fraction, ranges in CONDITION_MIX:
        target_count = round(loop_count * fraction)
        for batch_start in range(0, target_count, max_batch_size):
            size = min(target_count - batch_start, max_batch_size)
            if condition is None:
                loops = _simulate_unrelated_signals(rng, size, sample_count)
                yield LoopBatch(_stack_signals(rng, loops))
            elif condition == "stiction":
                twins = simulate_loops(copy.deepcopy(rng), "normal", size, sample_count, ranges)
                loops = simulate_loops(rng, condition, size, sample_count, ranges)
                twin_error = twins.pv - twins.sp
                truth = [loops.op, loops.stem, loops.pv - loops.sp - twin_error, twin_error]
                signals = _stack_signals(rng, loops, fault_probability=0)
                yield LoopBatch(signals, np.stack(truth, axis=1), ranges.is_bump_test)
                yield LoopBatch(_stack_signals(rng, twins)[::_TWIN_STRIDE])
            else:
                loops = simulate_loops(rng, condition, size, sample_count, ranges)
                yield LoopBatch(_stack_signals(rng, loops))


def _simulate_unrelated_signals(
    rng: np.random.Generator, loop_count: int, sample_count: int
) -> SimulatedLoops:
    """Simulate OP and PV without feedback, as with a misconfigured tag or a test signal."""
    sampler = BatchSampler(rng, loop_count)
    angle = (
        2
        * np.pi
        * np.arange(sample_count, dtype=np.float32)[:, None]
        / sampler.draw_log_uniform(6, 600)
    )
    has_sine, noise = sampler.draw_bernoulli(0.7), sampler.draw_log_uniform(0.002, 0.5)
    op, pv = (
        has_sine * np.sin(angle + sampler.draw_uniform(0, 2 * np.pi))
        + noise * sampler.draw_bernoulli(0.8) * sampler.draw_noise(sample_count)
        + sampler.draw_bernoulli(0.3)
        * sampler.draw_log_uniform(0.01, 0.5)
        * generate_drift(rng, sample_count, sampler.draw_log_uniform(2, 1000))
        for _ in range(2)
    )
    # A staircase signal is the most likely false positive.
    band = sampler.draw_bernoulli(0.4) * sampler.draw_log_uniform(0.05, 0.5)
    held_op, held_pv = (
        apply_deadband(op.T, band * sampler.draw_bernoulli(0.7)),
        apply_deadband(pv.T, band),
    )
    return SimulatedLoops(held_op, held_pv, np.zeros_like(held_pv), held_op)


def _stack_signals(
    rng: np.random.Generator, loops: SimulatedLoops, fault_probability: float = 0.04
) -> Floats:
    """Return [loops, OP PV SP, samples], with some PV faults and missing or distorted SPs."""
    signals = np.stack([loops.op, loops.pv, loops.sp], axis=1)
    sampler = BatchSampler(rng, len(signals))
    for loop_index in np.flatnonzero(sampler.draw_bernoulli(fault_probability)):
        signals[loop_index, PV] = inject_pv_fault(
            rng, signals[loop_index, PV], rng.choice(["clipping", "spikes"])
        )
    # Exports that normalise each column independently give SP and PV different scales and origins.
    rescaled, shifted = sampler.draw_bernoulli(0.05), sampler.draw_bernoulli(0.15)
    signals[rescaled, SP] *= sampler.draw_log_uniform(0.2, 5)[rescaled, None]
    pv_deviation = signals[:, PV].std(axis=1)
    shift = sampler.draw_log_uniform(0.2, 10) * sampler.draw_uniform(-1, 1) * pv_deviation
    signals[shifted, SP] += shift[shifted, None]
    signals[:, PV:] += pv_deviation[:, None, None]  # an SP of zero would count as missing
    signals[sampler.draw_bernoulli(0.2), SP] = 0
    return signals


def has_visible_stiction(ground_truth: Floats, *, is_bump_test: bool) -> Flags:
    """Whether the valve causes most of the error, at a rate that a view of this span resolves.

    No cycle is required: one slip suffices, and so does a stem at rest if the error is large.
    """
    stem = ground_truth[:, 1]
    loop_index, sample_index = np.nonzero(np.diff(stem))
    upwards = stem[loop_index, sample_index + 1] > stem[loop_index, sample_index]
    is_reversal = (upwards[1:] != upwards[:-1]) & (loop_index[1:] == loop_index[:-1])
    reversals = np.bincount(loop_index[1:][is_reversal], minlength=len(stem))
    means = compute_block_means(ground_truth, stem.shape[1] // VIEW_LENGTH)
    op, stem, valve_error, twin_error = means.swapaxes(0, 1)
    lost_motion, motion = (
        (signal[:, 6:] - signal[:, :-6]).std(axis=1) for signal in (op - stem, op)
    )
    error_ratio = valve_error.std(axis=1) / (twin_error.std(axis=1) + 1e-9)
    is_moving = np.ptp(stem, axis=1) > 0
    if is_bump_test:
        return is_moving & (error_ratio > 0.12)
    min_error_ratio = np.where(is_moving, 1, 5)
    return (
        (reversals <= VIEW_LENGTH // 3)
        & (lost_motion > 0.35 * motion)
        & (error_ratio > min_error_ratio)
    )
