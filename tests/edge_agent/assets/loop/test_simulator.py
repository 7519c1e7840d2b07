import numpy as np
import pytest

from edge_agent.assets.loop.simulator.gateway import (
    apply_deadband,
    apply_sample_hold,
    compress,
    quantize,
)
from edge_agent.assets.loop.simulator.loops import CONDITIONS, simulate_loop, simulate_loops
from edge_agent.assets.loop.simulator.plants import CLEAR_STICTION_RANGES
from edge_agent.core.errors import PlantwatchError

RANDOM_WALKS = np.random.default_rng(0).normal(size=(5, 400)).cumsum(axis=1)
MAGNITUDES = np.linspace(0.5, 3, 5)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_seed_gives_the_same_finite_loops(condition):
    first, second = (simulate_loops(np.random.default_rng(1), condition, 30, 100) for _ in range(2))
    assert first.pv.shape == (30, 100)
    assert np.isfinite([first.op, first.pv, first.sp]).all()
    assert np.array_equal(first.pv, second.pv)


def test_sticky_valve_oscillates_and_healthy_twin_does_not():
    healthy, sticky = (
        simulate_loops(np.random.default_rng(2), condition, 30, 600, CLEAR_STICTION_RANGES)
        for condition in ("normal", "stiction")
    )
    assert np.array_equal(healthy.stem, healthy.op)
    assert (np.mean(np.diff(sticky.stem) == 0, axis=1) > 0.5).all()
    assert np.median(sticky.pv.std(axis=1) / healthy.pv.std(axis=1)) > 5
    assert np.abs(sticky.op - sticky.stem).max() <= 1  # bounded by static friction


def test_unknown_condition_error_names_the_condition():
    with pytest.raises(PlantwatchError, match="'sticky': use normal, stiction"):
        simulate_loop(np.random.default_rng(0), "sticky", 10)


def test_a_deadband_holds_until_the_signal_leaves_it():
    held = apply_deadband(np.array([[0, 0.5, 1.0, 1.1, 0.2, 0.0]]), np.array([1.0]))
    assert held.tolist() == [[0, 0, 0, 1.1, 1.1, 0]]


@pytest.mark.parametrize("effect", [apply_deadband, compress, quantize])
def test_gateway_effect_error_is_bounded_by_its_magnitude(effect):
    errors = np.abs(effect(RANDOM_WALKS, MAGNITUDES) - RANDOM_WALKS).max(axis=1)
    assert (errors > 0.3 * MAGNITUDES).all()
    assert (errors <= MAGNITUDES + 1e-4).all()


def test_missing_sample_repeats_previous_value():
    arrived = np.array([[True, False, False, True]])
    assert apply_sample_hold(np.array([[1.0, 2, 3, 4]]), arrived).tolist() == [[1, 1, 1, 4]]
