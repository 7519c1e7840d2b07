"""Adapts a loop model to a site. Simulated loops are included to prevent forgetting."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np

from edge_agent.assets.loop.detectors.preconditions import ModelInput, prepare_model_input
from edge_agent.assets.loop.detectors.stiction_pooling import (
    POOLING_KEY,
    get_channel_count,
    load_pooling,
)
from edge_agent.assets.loop.detectors.transmitter import check_transmitter
from edge_agent.assets.loop.features import compute_channels
from edge_agent.assets.loop.record_windows import iter_loop_windows
from edge_agent.assets.loop.simulator.loops import convert_to_records, simulate_loops
from edge_agent.assets.loop.simulator.plants import CLEAR_STICTION_RANGES
from edge_agent.assets.registry import get_asset_type
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import SENSOR, STICTION
from edge_agent.core.finding import NORMAL, Verdict
from edge_agent.core.signals import Floats, LoopRecord
from edge_agent.models.bundle import Bundle
from trainer.datasets.mixing import compute_mixed_weights
from trainer.datasets.training_set import Example, TrainingSet, list_classes
from trainer.dclsg import UNLABELLED, Network
from trainer.export import load_bundle_network
from trainer.starter import loops as starter
from trainer.starter.loop_views import simulate_views
from trainer.workers import map_in_workers

SIMULATED_LOOPS = 5000
SITE_WINDOW_COUNT = 1500  # approximate total; each recording contributes at least one
SITE_FRACTION = 0.25  # fraction of the labelled draws that come from the site
SEVERE_STICTION = "plain stiction"


def build_training_set(examples: Sequence[Example], seed: int, base: Bundle) -> TrainingSet:
    """Build the training set, omitting `sensor` recordings, whose faults are detected by rules.

    Simulated severe stiction is always added, since a site's labels are mostly false alarms.
    """
    get_asset_type("loop").load_detectors(base)  # raises if the bundle has different preprocessing
    examples = [example for example in examples if example.label != SENSOR]
    examples += simulate_severe_stiction(np.random.default_rng(seed))
    classes = list(dict.fromkeys([*base.manifest.classes, *list_classes(examples)]))
    inputs, labels, groups = [], [], []
    extract = partial(
        _extract_window_views, max_windows=math.ceil(SITE_WINDOW_COUNT / (len(examples) or 1))
    )
    for example, windows in zip(
        examples, map_in_workers(extract, examples, may_be_short=True), strict=True
    ):
        for views in windows:
            inputs.append(views)
            labels += _label_views(example.label, views, classes, base)
            groups += [example.group] * len(views)
    site_labels = np.array(labels, dtype=np.int64)
    if (site_labels[np.array(groups, str) != SEVERE_STICTION] == UNLABELLED).all():
        raise PlantwatchError(
            "no labelled loop can be evaluated: each needs 200 samples in automatic, a working "
            "sensor and a varying OP. `plantwatch diagnose` gives the reason for each file"
        )
    # Use a separate random stream, or a starter trained with `seed` would get the same loops.
    simulated_inputs, simulated_labels = simulate_views(
        np.random.default_rng([seed, 1]), SIMULATED_LOOPS
    )
    initial_network = _extend_classes(load_bundle_network(base), len(classes))
    return TrainingSet(
        np.concatenate([*inputs, simulated_inputs]),
        np.concatenate([site_labels, simulated_labels]),
        classes,
        initial_network.settings.copy_with(pretrain_epochs=1, epochs=2, learning_rate=1e-3),
        replace(starter.VIEWS, channels=partial(_compute_bundle_channels, base)),
        base.manifest.preprocessing,
        {POOLING_KEY: load_pooling(base)._asdict()},
        weights=compute_mixed_weights(site_labels, groups, SITE_FRACTION, len(simulated_labels)),
        start=initial_network,
        simulated_windows=len(simulated_labels),
    )


def simulate_severe_stiction(rng: np.random.Generator, loop_count: int = 60) -> Iterator[Example]:
    """Yield severe stiction examples, so that training on false alarms does not unlearn them."""
    label = STICTION
    for record in convert_to_records(
        rng, simulate_loops(rng, label, loop_count, 800, CLEAR_STICTION_RANGES)
    ):
        yield Example(SEVERE_STICTION, record, label, SEVERE_STICTION)


def _extract_window_views(example: Example, max_windows: int) -> list[Floats]:
    """Return the views of up to `max_windows` windows that meet the detector's preconditions."""
    model_inputs = [
        prepare_model_input(window)
        for window in iter_loop_windows(cast(LoopRecord, example.recording))
        if check_transmitter(window.recent).verdict is not Verdict.FAULT
    ]
    views = [
        np.stack([view.signals for view in model_input.views])
        for model_input in model_inputs
        if isinstance(model_input, ModelInput)
    ]
    return views[:: -math.ceil(len(views) / max_windows) or 1]


def _label_views(label: str | None, views: Floats, classes: list[str], base: Bundle) -> list[int]:
    """Label the views of one window.

    A healthy loop is healthy at every time scale, but a fault may appear at only one. In a faulty
    window, only the two views with the highest fault probability under `base` are labelled.
    """
    if label is None or label == NORMAL:
        return [UNLABELLED if label is None else classes.index(NORMAL)] * len(views)
    faultiest_views = base.predict(_compute_bundle_channels(base, views))[
        :, classes.index(NORMAL)
    ].argsort()[:2]
    return [
        classes.index(label) if index in faultiest_views else UNLABELLED
        for index in range(len(views))
    ]


def _compute_bundle_channels(bundle: Bundle, views: Floats) -> Floats:
    return compute_channels(views)[:, : get_channel_count(bundle)]


def _extend_classes(network: Network, class_count: int) -> Network:
    """Return `network` with `class_count` outputs. New outputs are copies of the last one."""
    rows = np.minimum(np.arange(class_count), network.classes - 1)
    output_prefix = f"head.{len(network.head) - 1}."
    weights = network.state_dict()
    extended = Network(network.shape, class_count, network.settings)
    extended.load_state_dict(
        {
            name: tensor[rows] if name.startswith(output_prefix) else tensor
            for name, tensor in weights.items()
        }
    )
    return extended
