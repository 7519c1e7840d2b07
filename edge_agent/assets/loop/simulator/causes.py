"""Simulates PI loops with a healthy valve and one known cause of poor control, or none."""

from dataclasses import dataclass

import numpy as np

from edge_agent.assets.loop.simulator.disturbances import apply_lag, generate_drift, generate_steps
from edge_agent.assets.loop.simulator.plants import BatchSampler, compute_smoothing_factor
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Flags, Floats, LoopRecord

WELL_TUNED = "well_tuned"
# A disturbance from an underdamped upstream loop, which has the statistics of tight tuning.
EXTERNAL_RESONANCE = "external_resonance"
CAUSES = (
    *(WELL_TUNED, "tuning", "external", EXTERNAL_RESONANCE, "quantization"),
    *("manual", "saturation", "offset", "sluggish", "noise"),
)
# On an integrating process, these causes drain the vessel or are intended (averaging control).
_SELF_REGULATING_CAUSES = ("manual", "saturation", "sluggish")
_INTEGRATING_FRACTION = 0.3
_WARM_UP_SAMPLES = 1000
_FREQUENCIES = np.geomspace(2e-3, np.pi, 1500)[:, None]  # rad/sample


@dataclass(frozen=True, slots=True)
class CauseRanges:
    """The intervals of the process parameters, in samples."""

    lag: tuple[float, float]
    dead_time: tuple[float, float]


DEVELOPMENT_RANGES = CauseRanges(lag=(2, 30), dead_time=(1, 8))
HELD_OUT_RANGES = CauseRanges(lag=(31, 80), dead_time=(9, 16))


@dataclass(slots=True, eq=False)
class _Loops:
    """One value per loop, or [samples, loops]. OP is in percent, and the process gain is 1."""

    is_integrating: Flags
    lag: Floats
    second_lag: Floats
    dead_time: Floats
    gain: Floats
    reset: Floats  # the integral time, in samples
    load: Floats
    noise: Floats
    sp: Floats
    manual: Flags
    resolution: Floats  # of PV


def simulate_cause(
    rng: np.random.Generator,
    cause: str,
    loop_count: int,
    sample_count: int,
    ranges: CauseRanges = DEVELOPMENT_RANGES,
) -> list[LoopRecord]:
    """Simulate loops with one of `CAUSES`, each with a random PV unit and controller direction."""
    if cause not in CAUSES:
        raise PlantwatchError(f"unknown cause {cause!r}: expected one of {', '.join(CAUSES)}")
    sampler = BatchSampler(rng, loop_count)
    loops = _draw_well_tuned_loops(sampler, cause, sample_count + _WARM_UP_SAMPLES, ranges)
    _apply_oscillation_cause(sampler, cause, loops)
    _apply_performance_cause(sampler, cause, loops)
    signals = (*_integrate_loops(loops), loops.sp, loops.manual)
    time_s = np.arange(sample_count, dtype=float)
    records = []
    for op, pv, sp, manual in zip(*(rows[_WARM_UP_SAMPLES:].T for rows in signals), strict=True):
        scale, offset = 10 ** rng.uniform(-2, 2), rng.uniform(60, 200)
        op = 50 + op * rng.choice([-1, 1])
        pv, sp = scale * (pv + offset), scale * (sp + offset)
        records.append(LoopRecord(cause, 1.0, time_s, op, pv, sp, manual))
    return records


def _draw_well_tuned_loops(
    sampler: BatchSampler, cause: str, sample_count: int, ranges: CauseRanges
) -> _Loops:
    """Tune by Skogestad's SIMC rule, with a closed-loop time constant of 1 to 3 delays."""
    lag = sampler.draw_log_uniform(*ranges.lag)
    second_lag = lag * sampler.draw_uniform(0, 0.2)
    dead_time = sampler.draw_log_uniform(*ranges.dead_time).round()
    is_integrating = sampler.draw_bernoulli(
        _INTEGRATING_FRACTION * (cause not in _SELF_REGULATING_CAUSES)
    )
    response_time = (dead_time + 1 + second_lag) * sampler.draw_uniform(2, 4)
    gain = lag / response_time
    reset = np.where(is_integrating, 4 * response_time, np.minimum(lag, 4 * response_time))
    rng = sampler.rng
    load = generate_drift(rng, sample_count, response_time * sampler.draw_log_uniform(1, 30))
    load += sampler.draw_bernoulli(0.4) * generate_steps(rng, sample_count, 100 * lag, 100 * lag)
    sp = generate_steps(rng, sample_count, sampler.draw_log_uniform(500, 3000), 1e6 * lag)
    has_sp_steps = sampler.draw_bernoulli(0.4 * (cause in (WELL_TUNED, "sluggish", "offset")))
    noise = sampler.draw_noise(sample_count) * sampler.draw_log_uniform(0.03, 0.3)
    return _Loops(
        *(is_integrating, lag, second_lag, dead_time, gain, reset),
        load=load * sampler.draw_log_uniform(0.2, 1.5),
        noise=noise / np.maximum(gain, 1),
        sp=sp * has_sp_steps * sampler.draw_uniform(1, 4),
        manual=np.zeros(load.shape, bool),
        resolution=np.full_like(lag, 1e-4),
    )


def _apply_oscillation_cause(sampler: BatchSampler, cause: str, loops: _Loops) -> None:
    rng, sample_count = sampler.rng, len(loops.load)
    if cause in (WELL_TUNED, "tuning", "external", EXTERNAL_RESONANCE):
        loops.load += sampler.draw_uniform(-35, 35)  # the operating point
    if cause == "tuning":
        loops.reset *= sampler.draw_log_uniform(0.4, 1.5)
        loops.gain = _compute_ultimate_gain(loops) * sampler.draw_uniform(0.9, 1.3)
    elif cause in ("external", EXTERNAL_RESONANCE):
        period = (loops.lag / loops.gain * sampler.draw_log_uniform(2, 20)).clip(8, 400)
        jitter = sampler.draw_bernoulli(0.7) * sampler.draw_uniform(0, 0.08)
        frequency = (1 + jitter * generate_drift(rng, sample_count, period)) / period
        phase = 2 * np.pi * frequency.cumsum(axis=0, dtype=float)
        if cause == EXTERNAL_RESONANCE:
            wave = np.sin(phase) * generate_drift(rng, sample_count, 3 * period)
            wave += np.cos(phase) * generate_drift(rng, sample_count, 3 * period)
        else:
            square = apply_lag(np.sign(np.sin(phase)), period * sampler.draw_uniform(0.05, 0.3))
            wave = np.where(sampler.draw_bernoulli(0.7), np.sin(phase), square)
            wave *= 1 + 2 * jitter * generate_drift(rng, sample_count, 2 * period)
        loops.load += wave * sampler.draw_uniform(4, 12)
    elif cause == "quantization":
        loops.resolution = sampler.draw_log_uniform(0.5, 3)
        loops.sp += loops.resolution * sampler.draw_uniform(0.25, 0.75)
        loops.noise *= 0.05
        loops.load *= 0.05


def _apply_performance_cause(sampler: BatchSampler, cause: str, loops: _Loops) -> None:
    sample_count = len(loops.load)
    progress = (np.arange(sample_count)[:, None] - _WARM_UP_SAMPLES) / (
        sample_count - _WARM_UP_SAMPLES
    )
    is_affected = progress > sampler.draw_uniform(-0.2, 0.3)
    if cause == "manual":
        loops.manual = is_affected
    elif cause == "saturation":
        loops.load += is_affected * sampler.draw_uniform(53, 75)
    elif cause == "offset":
        loops.reset = np.full_like(loops.reset, np.inf)
        loops.load += sampler.draw_uniform(12, 30)
    elif cause == "sluggish":
        loops.gain /= sampler.draw_log_uniform(15, 60)
        loops.load += 3 * generate_steps(
            sampler.rng, sample_count, sampler.draw_uniform(400, 1200), 1e3 * loops.lag
        )
    elif cause == "noise":
        loops.noise = sampler.draw_noise(sample_count) * sampler.draw_uniform(2, 8) / loops.gain


def _compute_ultimate_gain(loops: _Loops) -> Floats:
    """The controller gain at which each loop becomes unstable, given its `reset`."""
    delay = np.exp(-1j * _FREQUENCIES)
    main, second = compute_smoothing_factor(loops.lag), compute_smoothing_factor(loops.second_lag)
    responses = [
        1 + 1 / (loops.reset * (1 - delay)),
        main / (1 - (1 - main * ~loops.is_integrating) * delay),
        second / (1 - (1 - second) * delay),
    ]
    phase = np.angle(responses).sum(axis=0) - _FREQUENCIES * (loops.dead_time + 1)
    index = (phase > -np.pi).sum(axis=0).clip(max=len(_FREQUENCIES) - 1)
    gain: Floats = 1 / np.abs(responses).prod(axis=0)[index, np.arange(len(index))]
    return gain


def _integrate_loops(loops: _Loops) -> tuple[Floats, Floats]:
    """Return OP and PV as [samples, loops], both relative to their operating point."""
    op, pv = np.zeros((2, *loops.load.shape))
    main_state, second_state, integral = np.zeros((3, len(loops.lag)))
    main, second = compute_smoothing_factor(loops.lag), compute_smoothing_factor(loops.second_lag)
    columns, dead_time = np.arange(len(main)), loops.dead_time.astype(int)
    is_self_regulating, integral_gain = ~loops.is_integrating, loops.gain / loops.reset
    for index, manual in enumerate(loops.manual):
        pv[index] = np.rint((second_state + loops.noise[index]) / loops.resolution)
        pv[index] *= loops.resolution
        error = loops.sp[index] - pv[index]
        integral = (integral + integral_gain * error).clip(-50, 50)
        op[index] = np.where(manual, op[index - 1], (integral + loops.gain * error).clip(-50, 50))
        flow = op[index - dead_time, columns] + loops.load[index]
        main_state += main * (flow - is_self_regulating * main_state)
        second_state += second * (main_state - second_state)
    return op, pv
