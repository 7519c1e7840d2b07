"""Trains the loop starter model."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from edge_agent.assets.loop.detectors.stiction_pooling import (
    POOLING_KEY,
    Pooling,
    collect_view_evidence,
)
from edge_agent.assets.loop.features import OP, PREPROCESSING, VIEW_LENGTH, compute_channels
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Floats
from edge_agent.models.bundle import Bundle, Manifest, write_bundle
from trainer.dclsg import Settings, Views, fit
from trainer.export import to_onnx
from trainer.starter.loop_views import simulate_views
from trainer.starter.loop_windows import iter_labelled_windows

CLASSES = [NORMAL, STICTION]
LOOPS = 50_000
POOLING_LOOP_FRACTION = 0.05  # further loops, on which the pooling is fitted
SETTINGS = Settings(
    widths=(24, 32, 48, 48, 64),
    strides=(2, 2, 2, 2, 2),
    kernel=7,
    hidden=32,
    pretrain_epochs=0,
    epochs=4,
    batch_size=128,
    learning_rate=6e-3,
    weight_decay=0.05,
)


def _add_op_trend(views: Floats, rng: np.random.Generator) -> Floats:
    """Add a linear trend to OP only, as a slow load change does."""
    tilted = views.copy()
    slopes = views[:, OP].std(axis=1) * rng.standard_normal(len(views))
    tilted[:, OP] += slopes[:, None] * np.linspace(-1, 1, VIEW_LENGTH)
    return tilted


def _scale_time(views: Floats, rng: np.random.Generator) -> Floats:
    """Simulate a slower loop. The paper's permutation would add jumps that resemble slip jumps."""
    speed_factor = rng.uniform(0.6, 1)
    start = rng.uniform(0, (1 - speed_factor) * (VIEW_LENGTH - 1))
    fraction, left_index = np.modf(start + speed_factor * np.arange(VIEW_LENGTH, dtype=np.float32))
    left_values = views[..., left_index.astype(int)]
    right_values = views[..., np.minimum(left_index.astype(int) + 1, VIEW_LENGTH - 1)]
    return left_values + fraction * (right_values - left_values)


VIEWS = Views(weak=_add_op_trend, strong=_scale_time, channels=compute_channels)


def train(
    output_directory: Path, seed: int, loop_count: int = LOOPS, settings: Settings = SETTINGS
) -> Bundle:
    views, labels = simulate_views(np.random.default_rng(seed), loop_count)
    network = fit(views, labels, len(CLASSES), settings, seed, views=VIEWS, progress="loops")
    training = {
        "data": f"{len(views)} views of {loop_count} simulated loops",
        "seed": seed,
        "settings": settings.model_dump(),
    }
    manifest = Manifest("loop-starter", "loop", CLASSES, PREPROCESSING, training=training)
    models = {"classifier": to_onnx(network)}
    pooling = fit_pooling(
        write_bundle(output_directory, manifest, models),
        np.random.default_rng([seed, 2]),
        round(POOLING_LOOP_FRACTION * loop_count),
    )
    thresholds = {POOLING_KEY: pooling._asdict()}
    return write_bundle(output_directory, replace(manifest, thresholds=thresholds), models)


def fit_pooling(bundle: Bundle, rng: np.random.Generator, loop_count: int) -> Pooling:
    """Fit the pooling of `bundle`'s views by maximum likelihood, on new simulated loops."""
    model_inputs, is_sticky = zip(*iter_labelled_windows(rng, loop_count), strict=True)
    evidence, signs = collect_view_evidence(bundle, model_inputs), np.where(is_sticky, -1, 1)

    def compute_loss(coefficients: Floats) -> float:
        return float(np.logaddexp(0, signs * Pooling(*coefficients).pool_views(evidence)).mean())

    return Pooling(*minimize(compute_loss, Pooling()).x.round(3).tolist())
