"""Labelled views of simulated loops, with gateway effects applied."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.loop.features import (
    OP,
    PV,
    VIEW_LENGTH,
    centre_signals,
    compute_block_means,
)
from edge_agent.assets.loop.simulator.gateway import apply_gateway_effects
from edge_agent.core.signals import Floats
from trainer.starter.loop_population import LoopBatch, has_visible_stiction, iter_loop_batches

Labels = NDArray[np.int64]

_MAX_BLOCK_LENGTH = 8
# Decimation factors: historians log at a lower rate than controllers execute.
_STRIDES = (1, 1, 1, 2, 2, 4)


def simulate_views(rng: np.random.Generator, loop_count: int) -> tuple[Floats, Labels]:
    """Return about four views per loop, as [n, OP PV SP, length], and labels (1 for stiction).

    Views of a sticky loop that do not show its stiction are omitted.
    """
    views, labels = [], []
    for batch in iter_loop_batches(rng, loop_count, _MAX_BLOCK_LENGTH * VIEW_LENGTH):
        for batch_views in _iter_logged_views(rng, batch):
            views.append(batch_views)
            labels.append(np.full(len(batch_views), batch.ground_truth is not None, np.int64))
    return np.concatenate(views, dtype=np.float32), np.concatenate(labels)


def _iter_logged_views(rng: np.random.Generator, batch: LoopBatch) -> Iterator[Floats]:
    """Yield views of `batch` at each block length, after decimation and gateway effects."""
    strides = rng.choice(_STRIDES, len(batch.signals))
    for stride in np.unique(strides):
        rows = strides == stride
        logged = apply_gateway_effects(rng, batch.signals[rows, :, ::stride])
        for block_length in (1, 1, 2, 4, 8):
            if block_length * stride > _MAX_BLOCK_LENGTH:
                break
            start = rng.integers(logged.shape[2] - block_length * VIEW_LENGTH + 1)
            stop = start + block_length * VIEW_LENGTH
            views = compute_block_means(centre_signals(logged[:, :, start:stop]), block_length)
            is_usable = (np.ptp(views[:, [OP, PV]], axis=2) > 1e-5).all(axis=1)
            if batch.ground_truth is not None:
                is_usable &= has_visible_stiction(
                    batch.ground_truth[rows, :, start * stride : stop * stride],
                    is_bump_test=batch.is_bump_test,
                )
            yield views[is_usable]
