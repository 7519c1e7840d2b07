"""Simulates process units: coupled loops with cascades and recycles, and one faulty loop each.

All units are simulated as one batch of loops. Each loop but a unit's source has an upstream loop,
whose process value or flow disturbs it through a dead time and a lag.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.simulator.disturbances import (
    apply_lag,
    generate_drift,
    generate_oscillation,
)
from edge_agent.assets.loop.simulator.loops import SimulatedLoops, convert_to_records
from edge_agent.assets.loop.simulator.plants import (
    CLEAR_STICTION_RANGES,
    BatchSampler,
    ParameterRanges,
    Process,
    Tuning,
    Valves,
    compute_smoothing_factor,
)
from edge_agent.assets.loop.simulator.unit_layout import UnitLayout
from edge_agent.core.signals import Floats, LoopRecord

UNIT_RANGES = ParameterRanges(
    lag=(1.5, 25.0),
    dead_time=(1.0, 6.0),  # with none, an unstable loop reverses at every sample
    gain_margin=(2.5, 10.0),
    slip=(0.2, 1.5),
    noise=(0.003, 0.06),
    load=(0.01, 0.1),
    integrating_fraction=0.2,
)
TIGHT_GAIN_MARGIN = (0.8, 1.1)
MAX_DELAY_SAMPLES = 63
WARM_UP_SAMPLES = 400
# The truth: the fault multiplies a disturbed loop's error variance by at least this.
DISTURBED_VARIANCE_RATIO = 2.0


@dataclass(frozen=True, slots=True, eq=False)
class SimulatedUnit:
    """The records are in random order. The other fields refer to them by name."""

    records: list[LoopRecord]
    cause: str  # one of `CAUSES`
    source: str
    disturbed: frozenset[str]
    cascades: dict[str, str]  # master by slave
    second_sticky: str | None
    source_reversal_count: int  # of the source's valve


def simulate_units(
    rng: np.random.Generator,
    layout: UnitLayout,
    sample_count: int,
    period_s: float = 1.0,
    ranges: ParameterRanges = UNIT_RANGES,
) -> list[SimulatedUnit]:
    """Simulate each unit twice, with and without its fault, to find the loops that it disturbs."""
    seed = rng.integers(2**63)
    op, pv, sp, stem = _simulate_batch(np.random.default_rng(seed), layout, sample_count, ranges)
    healthy = replace(layout, causes=np.full_like(layout.causes, ""))
    _, healthy_pv, healthy_sp, _ = _simulate_batch(
        np.random.default_rng(seed), healthy, sample_count, ranges
    )
    is_disturbed = (pv - sp).var(axis=1) > DISTURBED_VARIANCE_RATIO * (healthy_pv - healthy_sp).var(
        axis=1
    )
    time_s = np.arange(sample_count) * float(period_s)
    units = []
    for unit_index, indices in enumerate(layout.unit_indices):
        names = {
            int(index): f"U{unit_index}L{n}" for n, index in enumerate(rng.permutation(indices))
        }
        source = int(indices[0])
        moves = np.diff(stem[source])
        units.append(
            SimulatedUnit(
                [
                    _build_record(rng, name, time_s, op[index], pv[index], sp[index])
                    for index, name in names.items()
                ],
                str(layout.causes[source]),
                names[source],
                frozenset(names[i] for i in indices[1:].tolist() if is_disturbed[i]),
                {names[layout.slaves[i]]: names[i] for i in names if layout.slaves[i] >= 0},
                next((names[i] for i in names if layout.is_second_sticky[i]), None),
                int(np.count_nonzero(np.diff(np.sign(moves[moves != 0])))),
            )
        )
    return units


def simulate_spreading_cycle(
    rng: np.random.Generator, cause: str, loop_count: int, sample_count: int
) -> list[LoopRecord]:
    """A source with a clear cycle, then loops that it disturbs directly, for the demo and tests."""
    layout = UnitLayout.create_star(cause, loop_count)
    signals = _simulate_batch(rng, layout, sample_count, CLEAR_STICTION_RANGES)
    return convert_to_records(rng, SimulatedLoops(*signals))


def _build_record(
    rng: np.random.Generator, name: str, time_s: Floats, op: Floats, pv: Floats, sp: Floats
) -> LoopRecord:
    op_scale = rng.uniform(2, 20) / np.abs(op).max() * rng.choice([-1, 1])
    pv_offset = 10 ** rng.uniform(0.5, 2.5)
    pv_scale = pv_offset * rng.uniform(0.02, 0.1) / np.abs(pv).max()
    op, pv, sp = 50 + op_scale * op, pv_offset + pv_scale * pv, pv_offset + pv_scale * sp
    return LoopRecord(name, float(time_s[1]), time_s, op, pv, sp)


def _draw_loops(
    sampler: BatchSampler, layout: UnitLayout, ranges: ParameterRanges
) -> tuple[Process, Tuning]:
    """A master is tuned for its own process in series with its slave's closed loop."""
    is_master, slaves = layout.slaves >= 0, layout.slaves
    process = Process.draw(sampler, ranges)
    process = replace(
        process,
        integrating=process.integrating & (layout.masters < 0),
        main_lag=process.main_lag * np.where(is_master, 3, 1),
    )
    margin = sampler.draw_log_uniform(*ranges.gain_margin)
    tight_margin = np.where(
        layout.causes == "tuning", sampler.draw_uniform(*TIGHT_GAIN_MARGIN), margin
    )
    seed = sampler.rng.integers(2**63)

    def draw_tuning(tuned_process: Process, gain_margin: Floats) -> Tuning:
        same_sampler = BatchSampler(np.random.default_rng(seed), sampler.loop_count)
        return Tuning.draw(same_sampler, tuned_process, gain_margin)

    slave_lag = np.minimum(1 / draw_tuning(process, margin).crossover[slaves], 200)
    series = replace(
        process,
        valve_lag=np.where(is_master, slave_lag, process.valve_lag),
        dead_time=process.dead_time + is_master * (process.dead_time[slaves] + 1),
    )
    # The scale of a loop's noise and coupling must not depend on its fault.
    scale = draw_tuning(series, margin).pv_scale
    return process, replace(draw_tuning(series, tight_margin), pv_scale=scale)


def _generate_sensor_error(sampler: BatchSampler, sample_count: int, period: Floats) -> Floats:
    """A false cycle in the measurement: a wave, or a train of pulses."""
    wave = generate_oscillation(sampler.rng, sample_count, period, sine_fraction=0)
    rate = np.exp(0.1 * generate_drift(sampler.rng, sample_count, period)) / period
    pulses = np.cumsum(rate, axis=0) % 1 < sampler.draw_uniform(0.1, 0.4)
    return np.where(sampler.draw_bernoulli(0.5), wave, 2 * (pulses - pulses.mean(axis=0)))


def _simulate_batch(
    rng: np.random.Generator, layout: UnitLayout, sample_count: int, ranges: ParameterRanges
) -> NDArray[np.float32]:
    """Return OP, PV, SP and stem position as [4, loops, samples]."""
    count, sample_count = len(layout.causes), sample_count + WARM_UP_SAMPLES
    sampler, columns = BatchSampler(rng, count), np.arange(count)
    process, tuning = _draw_loops(sampler, layout, ranges)
    valves, scale = Valves(sampler, ranges), tuning.pv_scale
    response_time = np.clip(1 / tuning.crossover, 1, 150)
    load = sampler.draw_log_uniform(*ranges.load) * generate_drift(
        rng, sample_count, response_time * sampler.draw_log_uniform(0.5, 30)
    )
    noise = apply_lag(sampler.draw_noise(sample_count), sampler.draw_log_uniform(0.1, 2))
    noise *= sampler.draw_log_uniform(*ranges.noise)
    sensor_period = np.clip(response_time * sampler.draw_log_uniform(4, 20), 12, 250)
    noise += (layout.causes == "sensor") * _generate_sensor_error(
        sampler, sample_count, sensor_period
    )
    limit = np.where(layout.causes == "tuning", sampler.draw_log_uniform(1.5, 4), 60)
    is_sticky = (layout.causes == "stiction") | layout.is_second_sticky
    is_master, is_slave = layout.slaves >= 0, layout.masters >= 0
    # Each of a loop's two couplings reads a process value or a flow: [2, loops].
    shape = layout.upstream.shape
    coupled_rows = np.where((rng.random(shape) < 0.3) & ~is_master[layout.upstream], 0, 1)
    coupling_delay = np.exp(rng.uniform(0, np.log(20), shape)).astype(np.intp)
    coupling_factor = compute_smoothing_factor(sampler.draw_log_uniform(0.3, 12))
    enters_at_output = sampler.draw_bernoulli(0.4)
    factors = [
        compute_smoothing_factor(lag)
        for lag in (process.valve_lag, process.main_lag, process.second_lag, process.filter_lag)
    ]
    delay_line = np.zeros((MAX_DELAY_SAMPLES + 1, 2, count), np.float32)  # flow, scaled value
    signals = np.zeros((4, sample_count, count), np.float32)
    coupling, flow, main, second, value, pv, op, integral = np.zeros((8, count), np.float32)
    for step in range(sample_count):
        change = factors[3] * (value + noise[step] * scale - pv)
        pv = pv + change
        sp = is_slave * op[layout.masters]
        integral = np.clip(integral + tuning.integral * (sp - pv), -limit, limit)
        action = tuning.proportional * (sp - pv) - tuning.derivative * change
        op = np.clip(integral + action, -limit, limit)
        opening = np.where(is_sticky, valves.move(op), op)
        flow = np.where(is_master, value[layout.slaves], flow + factors[0] * (opening - flow))
        delay_line[step % len(delay_line)] = flow, value / scale
        coupled = delay_line[
            (step - coupling_delay) % len(delay_line), coupled_rows, layout.upstream
        ]
        coupling += coupling_factor * ((layout.coupling_gains * coupled).sum(axis=0) - coupling)
        inflow = delay_line[(step - process.dead_time) % len(delay_line), 0, columns] + load[step]
        main += factors[1] * (inflow + ~enters_at_output * coupling - ~process.integrating * main)
        second += factors[2] * (main - second)
        value = np.add(second, enters_at_output * coupling * scale)
        signals[:, step] = op, pv, sp, np.where(is_sticky, valves.stem, op)
    return np.ascontiguousarray(signals[:, WARM_UP_SAMPLES:].transpose(0, 2, 1))
