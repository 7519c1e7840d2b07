import numpy as np
import pytest
from scipy import signal

from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from tests.support.machines import ORDERS, RATES


def make_machine(seed):
    rng = np.random.default_rng(seed)
    return draw_machine(rng, rate_hz=12_000, rpm=1800, orders=ORDERS, confounders=[])


@pytest.mark.parametrize("condition", ["inner", "outer", "cage"])
def test_a_defect_modulates_the_envelope_at_its_own_order(condition):
    capture = simulate_machine(
        np.random.default_rng(0), condition, make_machine(1), seconds=2, damage=5
    )
    orders, power = signal.periodogram(np.abs(signal.hilbert(capture.samples[:, 0])), 12_000 / 30)
    assert power[np.abs(orders / RATES[condition] - 1) < 0.03].max() > 0.25 * power.max()


def test_spectrum_is_stable_per_machine_and_differs_between_machines():
    rng = np.random.default_rng(0)
    first, repeated, other = (
        np.log(signal.welch(simulate_machine(rng, "normal", make_machine(seed)).samples[:, 0])[1])
        for seed in (1, 1, 2)
    )
    assert np.std(first - repeated) < 0.3 < np.std(first - other)


def test_the_same_seed_gives_the_same_capture():
    first, second = (simulate_machine(np.random.default_rng(3), "ball", channels=3) for _ in "12")
    assert first.samples.shape == (first.rate_hz, 3)
    assert np.array_equal(first.samples, second.samples)
