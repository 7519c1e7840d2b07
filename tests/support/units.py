"""Simulated loops that disturb each other, or only resemble each other."""

from dataclasses import replace
from functools import cache

import numpy as np

from edge_agent.assets.loop.simulator.units import simulate_spreading_cycle
from edge_agent.core.signals import LoopRecord
from tests.support.plant import START_S


def name_records(records, prefix):
    return [replace(record, name=f"{prefix}{index}") for index, record in enumerate(records)]


@cache
def simulate_unit(cause="stiction", seed=0, loop_count=4, sample_count=2000):
    """FIC0 is the source, and disturbs the other loops."""
    rng = np.random.default_rng(seed)
    return name_records(simulate_spreading_cycle(rng, cause, loop_count, sample_count), "FIC")


@cache
def simulate_twins(loop_count=6, sample_count=2000):
    """Independent sticky valves with the same parameters, and so the same period."""
    rng = np.random.default_rng(0)
    op, pv = np.empty((2, sample_count, loop_count))
    valve = flow = integral = np.full(loop_count, 48.0)
    for step in range(sample_count):
        pv[step] = flow + rng.normal(0, 0.1, loop_count)
        integral = integral + 0.1 * (50 - pv[step])
        op[step] = integral + 0.2 * (50 - pv[step])
        valve = np.where(abs(op[step] - valve) >= 4, op[step], valve)
        flow = flow + 0.5 * (valve - flow)
    time_s, sp = np.arange(float(sample_count)), np.full(sample_count, 50.0)
    records = [LoopRecord("", 1.0, time_s, *rows, sp) for rows in zip(op.T, pv.T, strict=True)]
    return name_records(records, "TWIN")


@cache
def simulate_cascade(sample_count=2000):
    """The master TIC, and its slave FIC with a sticky valve. FIC's SP is TIC's scaled OP."""
    rng = np.random.default_rng(0)
    rows = np.empty((sample_count, 4))
    temperature, flow, valve, master_integral, slave_integral = 0.0, 1.0, 1.0, 0.0, 0.0
    for step in range(sample_count):
        master_pv, slave_pv = np.array([temperature, flow]) + rng.normal(0, 0.05, 2)
        master_integral -= 0.01 * master_pv
        master_op = master_integral - 0.5 * master_pv
        slave_integral += 0.1 * (master_op - slave_pv)
        slave_op = slave_integral + 0.2 * (master_op - slave_pv)
        valve = slave_op if abs(slave_op - valve) >= 3 else valve
        flow += 0.5 * (valve - flow)
        temperature += 0.08 * (flow - temperature) + rng.normal(0, 0.02)
        rows[step] = master_op, master_pv, slave_op, slave_pv
    master_op, master_pv, slave_op, slave_pv = 50 + rows.T
    time_s = np.arange(float(sample_count))
    return [
        LoopRecord("TIC", 1.0, time_s, master_op, master_pv, np.full(sample_count, 50.0)),
        LoopRecord("FIC", 1.0, time_s, slave_op, 3 * slave_pv + 20, 3 * master_op + 20),
    ]


def make_unit_messages(records, first=0, count=None, start_s=START_S):
    for index in range(first, first + count if count else len(records[0].pv)):
        for record in records:
            values = {role: float(getattr(record, role)[index]) for role in ("op", "pv", "sp")}
            yield f"plant/loops/{record.name}", {"ts": start_s + index} | values
