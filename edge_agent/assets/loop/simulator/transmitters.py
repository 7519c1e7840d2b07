"""Injects transmitter faults into a loop's PV."""

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats

PV_FAULTS = ("flatline", "clipping", "dropouts", "spikes")


def inject_pv_fault(rng: np.random.Generator, pv: Floats, kind: str) -> Floats:
    """Return `pv` with fault `kind`, one of `PV_FAULTS`. A flatline covers the last two thirds."""
    faulty = pv.copy()
    pv_range = np.ptp(pv)
    candidate_indices = rng.integers(20, 80, len(pv) // 20 + 1).cumsum()
    fault_indices = candidate_indices[candidate_indices < len(pv)]
    if kind == "flatline":
        faulty[len(pv) // 3 :] = pv[len(pv) // 3]
    elif kind == "clipping":
        faulty = np.minimum(pv, np.quantile(pv, rng.uniform(0.55, 0.8)))
    elif kind == "dropouts":
        for start in fault_indices:
            faulty[start : start + rng.integers(2, 10)] = min(0, pv.min() - 5 * pv_range)
    elif kind == "spikes":
        faulty[fault_indices] += (
            rng.choice([-1, 1], len(fault_indices)) * rng.uniform(3, 8) * pv_range
        )
    else:
        raise PlantwatchError(f"no PV fault {kind!r}: use {', '.join(PV_FAULTS)}")
    return faulty
