"""Adapts the vibration starter to a site. Simulated machines are included to prevent forgetting."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import median
from typing import Any, cast

import numpy as np

from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.detectors.bearing import MIN_DEPTH_KEY
from edge_agent.assets.machine.detectors.channel_features import extract_channel_features
from edge_agent.assets.machine.detectors.preconditions import MIN_SAMPLES, check_channels
from edge_agent.assets.machine.features.envelope_combs import CLASSES, DEFECTS, compute_model_inputs
from edge_agent.assets.machine.features.modulation import compute_modulation_depth
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.faults import BEARING, SENSOR
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Capture, Floats
from edge_agent.models.bundle import Bundle
from trainer.datasets.mixing import compute_mixed_weights
from trainer.datasets.training_set import Example, TrainingSet, list_classes
from trainer.dclsg import STABILISERS, UNLABELLED
from trainer.dclsg.training import Integers
from trainer.export import load_bundle_network
from trainer.starter import bearings
from trainer.workers import map_in_workers

SIMULATED_CAPTURES = 1500
SITE_SEGMENT_COUNT = 1500  # approximate total; each recording contributes at least one
SITE_FRACTION = 0.3  # fraction of the labelled draws that come from the site
MAX_DEPTH_EXAMPLES = 100
SITE_DEPTH_FRACTION = 0.7  # of the labelled faults' median depth; such a fault then scores 0.95
LABELS = (*CLASSES, BEARING)


def build_training_set(examples: Sequence[Example], seed: int, base: Bundle) -> TrainingSet:
    """Build the training set, omitting sensor faults and recordings without speed or geometry."""
    examples = [example for example in examples if example.label != SENSOR]
    if unknown_labels := [label for label in list_classes(examples) if label not in LABELS]:
        raise PlantwatchError(
            f"the starter supports only the labels {', '.join(LABELS)}, not '{unknown_labels[0]}': "
            "train without a base model to use labels of your own"
        )
    inputs, labels, groups = [], [], []
    extract = partial(
        _extract_features, max_segments=math.ceil(SITE_SEGMENT_COUNT / (len(examples) or 1))
    )
    for example, channel_rows in zip(
        examples, map_in_workers(extract, examples, may_be_short=True), strict=True
    ):
        if channel_rows:
            inputs += channel_rows
            labels += _label_rows(example.label, channel_rows, base)
            groups += [example.group] * len(channel_rows) * len(DEFECTS)
    site_labels = np.array(labels, dtype=np.int64).ravel()
    if (site_labels == UNLABELLED).all():
        raise PlantwatchError(
            "adapting the starter needs labelled recordings with rpm, bpfo, bpfi, bsf and ftf. "
            f"Without them, label a fault as well as '{NORMAL}' and train a model of the rig"
        )
    simulated_inputs, simulated_labels = bearings.simulate_dataset(
        np.random.default_rng(seed), SIMULATED_CAPTURES
    )
    initial_network = load_bundle_network(base)
    return TrainingSet(
        np.concatenate([*inputs, simulated_inputs]),
        np.concatenate([site_labels, simulated_labels]),
        list(CLASSES),
        # Pretraining on the site's unlabelled rows has shown no gain, so it runs only on request.
        initial_network.settings.copy_with(
            pretrain_epochs=0, epochs=15, learning_rate=1e-3, **STABILISERS
        ),
        bearings.VIEWS,
        base.manifest.preprocessing,
        _adapt_thresholds(examples, base),
        compute_mixed_weights(site_labels, groups, SITE_FRACTION, len(simulated_labels)),
        initial_network,
        len(simulated_labels),
    )


def _adapt_thresholds(examples: Sequence[Example], base: Bundle) -> dict[str, Any]:
    """Lower the minimum modulation depth if it would hide the site's typical labelled fault."""
    thresholds = base.manifest.thresholds
    faulty = [example for example in examples if example.label not in (NORMAL, None)]
    sample = faulty[:: math.ceil(len(faulty) / MAX_DEPTH_EXAMPLES) or 1]
    depths = [depth for example in sample if (depth := _measure_fault_depth(example))]
    if not depths or MIN_DEPTH_KEY not in thresholds:
        return thresholds
    site_depth = SITE_DEPTH_FRACTION * median(depths)
    return thresholds | {MIN_DEPTH_KEY: min(thresholds[MIN_DEPTH_KEY], site_depth)}


def _measure_fault_depth(example: Example) -> float:
    """Return the deepest modulation at the labelled defect's rate, or 0 if it is unmeasurable."""
    segment = split_capture(cast(Capture, example.recording))[0]
    segment, signals, states = check_channels(segment, None)
    rows = [DEFECTS.index(example.label)] if example.label in DEFECTS else range(len(DEFECTS))
    depths = [0.0]
    for channel in (channel for channel, state in enumerate(states) if state is None):
        features = extract_channel_features(segment, channel, signals[channel], example.orders)
        if features.combs:
            rates_hz = features.combs.hz[list(rows)]
            depths += compute_modulation_depth(
                features.spectra, rates_hz, features.shaft.hz
            ).tolist()
    return max(depths)


def _extract_features(example: Example, max_segments: int) -> list[Floats]:
    """Return the starter's rows, one per defect, for each channel of up to `max_segments`."""
    capture = cast(Capture, example.recording)
    if not capture.rpm or not example.orders:
        return []
    segments = split_capture(capture)
    return [
        compute_model_inputs(signal, capture.rate_hz, abs(capture.rpm), example.orders)
        for segment in segments[:: math.ceil(len(segments) / max_segments)]
        for signal in np.ascontiguousarray(segment.samples.T, dtype=np.float32)
        if len(signal) >= MIN_SAMPLES and 0 < np.ptp(signal) < math.inf
    ]


def _label_rows(label: str | None, channel_rows: list[Floats], base: Bundle) -> list[Integers]:
    """Label the rows of one recording.

    Every row of a healthy machine is normal, but a fault may appear in only one channel. Only
    channels whose fault probability under `base` is at least the median are labelled. If `label`
    names no defect, only the row of the most probable defect is labelled.
    """
    labels = np.full((len(channel_rows), len(DEFECTS)), 0 if label == NORMAL else UNLABELLED)
    if label not in (NORMAL, None):
        fault_probability = 1 - base.predict(np.concatenate(channel_rows))[:, 0].reshape(
            labels.shape
        )
        defect = (
            DEFECTS.index(label)
            if label in DEFECTS
            else int(fault_probability.mean(axis=0).argmax())
        )
        is_selected = fault_probability[:, defect] >= np.median(fault_probability[:, defect])
        if label in DEFECTS:
            labels[is_selected] = bearings.build_row_labels(label)
        labels[is_selected, defect] = CLASSES.index(DEFECTS[defect])
    return list(labels)
