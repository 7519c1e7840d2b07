"""Labelled windows of simulated loops, on which the pooling over views is fitted."""

from collections.abc import Iterator

import numpy as np

from edge_agent.assets.loop.detectors.preconditions import ModelInput, prepare_model_input
from edge_agent.assets.loop.features import VIEW_LENGTH, compute_block_means
from edge_agent.assets.loop.grid import FIRST_WINDOW, HISTORY, SLOW_FACTOR
from edge_agent.assets.loop.simulator.gateway import apply_gateway_effects
from edge_agent.core.signals import Flags, Floats, LoopTrace, LoopWindow
from trainer.starter.loop_population import LoopBatch, has_visible_stiction, iter_loop_batches

# The samples of history in each loop's windows.
_HISTORY_LENGTHS = (FIRST_WINDOW, 400, 600, 800, 1600, 3200)


def iter_labelled_windows(
    rng: np.random.Generator, loop_count: int
) -> Iterator[tuple[ModelInput, bool]]:
    """Yield windows, and whether the valve sticks. Stiction that no view shows is omitted."""
    for batch in iter_loop_batches(rng, loop_count, _HISTORY_LENGTHS[-1]):
        logged = apply_gateway_effects(rng, batch.signals)
        for length in _HISTORY_LENGTHS:
            for signals in logged[_select_usable_loops(batch, length), :, :length]:
                model_input = prepare_model_input(_build_window(signals))
                if isinstance(model_input, ModelInput):
                    yield model_input, batch.ground_truth is not None


def _select_usable_loops(batch: LoopBatch, length: int) -> Flags:
    """Every healthy loop, or the sticky loops whose stiction shows in one of the recent views."""
    if batch.ground_truth is None:
        return np.ones(len(batch.signals), bool)
    spans = {
        min(block_length, length // VIEW_LENGTH) * VIEW_LENGTH for block_length in (1, 2, 4, 8)
    }
    is_visible = [
        has_visible_stiction(
            batch.ground_truth[..., length - span : length], is_bump_test=batch.is_bump_test
        )
        for span in spans
    ]
    return np.asarray(np.any(is_visible, axis=0))


def _build_window(signals: Floats) -> LoopWindow:
    recent = LoopTrace(1.0, 0.0, *signals[:, -HISTORY:])
    if signals.shape[1] <= HISTORY:
        return LoopWindow(recent)
    means = compute_block_means(signals, SLOW_FACTOR)
    return LoopWindow(recent, LoopTrace(SLOW_FACTOR, 0.0, *means))
