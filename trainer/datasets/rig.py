"""Builds training windows from the vibration recordings of one rig.

Sample rate, recording length, channel count and the availability of a speed often correlate with
the label. Each is equalised here, so that the model cannot use it as a shortcut.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from edge_agent.assets.machine.captures import split_capture
from edge_agent.assets.machine.detectors.rig import FRONT_END, ORDER_INPUTS, VERSION
from edge_agent.assets.machine.features import channels
from edge_agent.assets.machine.features.rig import (
    MIN_COVERAGE,
    USABLE_BAND,
    compute_coverage,
    compute_fingerprint,
    extract_rig_features,
)
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, Floats
from trainer.datasets.rig_views import ORDER_VIEWS, WINDOW_VIEWS
from trainer.datasets.training_set import Example, TrainingSet, list_classes
from trainer.dclsg import STABILISERS, UNLABELLED, Settings, Views, compute_balanced_weights
from trainer.workers import map_in_workers

# Below either limit, an envelope spectrum cannot resolve adjacent fault frequencies.
MIN_ORDER_SAMPLES = 1024
MIN_ORDER_S = 0.09
# Approximate number of rows from the labelled recordings, and again from the unlabelled ones.
TARGET_ROW_COUNT = 2400
MAX_CROPS = 60  # per recording
CROP_LENGTH_RANGE = (0.35, 1.5)  # in multiples of the agent's segment length
SPEED_DROPOUT = 0.2  # fraction of crops whose features are computed without the speed
MAX_FINGERPRINTS = 12  # per class

SPECTRUM_SETTINGS = Settings(
    pooling="position",
    hidden=64,
    dropout=0.1,
    label_smoothing=0.1,
    learning_rate=5e-3,
    pretrain_epochs=0,
)
ORDER_SETTINGS = SPECTRUM_SETTINGS.copy_with(
    widths=(16,),
    strides=(4,),
    kernel=7,
    hidden=128,
    dropout=0.3,
    weight_decay=0.2,
    batch_size=128,
    loss="l1",
)
# In the ablation, pretraining does not improve short windows at any labelled fraction.
WAVEFORM_SETTINGS = Settings(pretrain_epochs=0).copy_with(**STABILISERS)
PRETRAINING_DRAWS = 4000
# Per input type: settings, views, and the total number of windows drawn in fine-tuning.
PRESETS: dict[str, tuple[Settings, Views, int]] = {
    ORDER_INPUTS: (ORDER_SETTINGS, ORDER_VIEWS, 25_000),
    "log_spectrum": (
        SPECTRUM_SETTINGS.copy_with(widths=(), strides=(), **STABILISERS),
        WINDOW_VIEWS,
        10_000,
    ),
    "fft": (WAVEFORM_SETTINGS, Views(channels=channels.append_fft), 10_000),
    "waveform": (WAVEFORM_SETTINGS, Views(), 10_000),
}

RowExtractor = Callable[[Capture, int, Generator], Floats]


def build_training_set(examples: Sequence[Example], seed: int, inputs: str = "auto") -> TrainingSet:
    """Build the training set. `inputs` is "auto" or a key of `PRESETS`."""
    classes = list_classes(examples)
    if len(classes) < 2:
        raise PlantwatchError(f"every label is '{classes[0]}': label a second class")
    captures = [cast(Capture, example.recording) for example in examples]
    by_class = [
        [
            capture
            for example, capture in zip(examples, captures, strict=True)
            if example.label == label
        ]
        for label in classes
    ]
    # Only labelled recordings set the rig's parameters; an unlabelled outlier must not lower them.
    labelled = [capture for group in by_class for capture in group]
    rate_hz = min(capture.rate_hz for capture in labelled)
    sensor_count = min(capture.samples.shape[1] for capture in labelled)
    longest_s = min(max(map(_get_duration_s, group)) for group in by_class)
    shortest_s = max(MIN_ORDER_S, MIN_ORDER_SAMPLES / rate_hz)
    if inputs == "auto":
        inputs = ORDER_INPUTS if longest_s >= shortest_s else "log_spectrum"
    rig: dict[str, Any] = {"front_end": FRONT_END, "version": VERSION, "inputs": inputs}
    if inputs == ORDER_INPUTS:
        rig |= {
            "top_hz": USABLE_BAND * rate_hz,
            "sensors": sensor_count,
            "shortest_s": shortest_s,
            "uses_rpm": all(any(capture.rpm for capture in group) for group in by_class),
        }
        rig["fingerprints"] = list(_compute_fingerprints(by_class, rig))
        extract_rows = _build_order_extractor(rig, longest_s)
    else:
        rig |= {"rate_hz": rate_hz, "sensors": sensor_count}
        extract_rows = _build_window_extractor(rig)

    jobs = []
    rngs = np.random.default_rng(seed).spawn(len(examples))
    for example, capture, rng in zip(examples, captures, rngs, strict=True):
        recording_divisor = (
            len(by_class[classes.index(example.label)]) * len(classes) if example.label else 0
        )
        target_row_count = TARGET_ROW_COUNT / (recording_divisor or len(examples) - len(labelled))
        jobs.append((capture, math.ceil(target_row_count), rng))
    rows = list(map_in_workers(lambda job: extract_rows(*job), jobs, may_be_short=True))
    for example, example_rows in zip(examples, rows, strict=True):
        if example.label and not len(example_rows):
            raise PlantwatchError(
                f"{example.name} is constant, has gaps throughout, or is too short for "
                f"inputs '{inputs}': remove it from the manifest"
            )
    row_counts = [len(example_rows) for example_rows in rows]
    labels = np.repeat(
        [classes.index(example.label) if example.label else UNLABELLED for example in examples],
        row_counts,
    )
    settings, views, draw_count = PRESETS[inputs]
    epochs = int(np.clip(math.ceil(draw_count / (labels != UNLABELLED).sum()), 5, 500))
    if inputs == ORDER_INPUTS and (labels == UNLABELLED).any():
        settings = settings.copy_with(pretrain_epochs=max(PRETRAINING_DRAWS // len(labels), 2))
    return TrainingSet(
        np.concatenate([example_rows for example_rows in rows if len(example_rows)]),
        labels,
        classes,
        settings.copy_with(epochs=epochs),
        views,
        rig,
        weights=compute_balanced_weights(labels, np.repeat(np.arange(len(rows)), row_counts)),
    )


def _get_duration_s(capture: Capture) -> float:
    return len(capture.samples) / capture.rate_hz


def _compute_fingerprints(
    by_class: list[list[Capture]], rig: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """Yield up to `MAX_FINGERPRINTS` fingerprints per class, spanning the class's speeds."""
    for index, captures in enumerate(by_class):
        by_speed = sorted(captures, key=lambda capture: capture.rpm or 0)
        for capture in by_speed[:: math.ceil(len(captures) / MAX_FINGERPRINTS)]:
            segments = [segment.samples[:, : rig["sensors"]] for segment in split_capture(capture)]
            levels = [
                compute_fingerprint(samples, capture.rate_hz, rig["top_hz"])
                for samples in segments[:: math.ceil(len(segments) / 10)]
                if len(samples) >= MIN_ORDER_SAMPLES and np.isfinite(samples).all()
            ]
            if levels:
                median_levels = np.median(levels, axis=0).round(2).tolist()
                yield {"class": index, "rpm": capture.rpm, "levels": median_levels}


def _build_order_extractor(rig: dict[str, Any], longest_s: float) -> RowExtractor:
    def extract_rows(capture: Capture, row_count: int, rng: Generator) -> Floats:
        is_rate_too_low = compute_coverage(capture.rate_hz, rig["top_hz"]) < MIN_COVERAGE
        if is_rate_too_low or _get_duration_s(capture) < rig["shortest_s"]:
            return np.empty(0)
        samples, segments = capture.samples[:, : rig["sensors"]], split_capture(capture)
        max_crop_s = min(
            CROP_LENGTH_RANGE[1] * _get_duration_s(segments[0]), longest_s, _get_duration_s(capture)
        )
        min_crop_s = min(
            max(max_crop_s * CROP_LENGTH_RANGE[0] / CROP_LENGTH_RANGE[1], rig["shortest_s"]),
            max_crop_s,
        )
        crop_count = min(math.ceil(row_count / rig["sensors"]), MAX_CROPS, 16 * len(segments))
        feature_rows = []
        for seconds in np.exp(rng.uniform(np.log(min_crop_s), np.log(max_crop_s), crop_count)):
            sample_count = min(round(seconds * capture.rate_hz), len(samples))
            start = rng.integers(len(samples) - sample_count + 1)
            rpm = capture.rpm if rig["uses_rpm"] and rng.random() > SPEED_DROPOUT else None
            crop = samples[start : start + sample_count]
            feature_rows.append(
                extract_rig_features(crop, capture.rate_hz, rpm, rig["top_hz"], rig["sensors"])
            )
        return np.concatenate(feature_rows)

    return extract_rows


def _build_window_extractor(rig: dict[str, Any]) -> RowExtractor:
    rate_hz, sensor_count, inputs = rig["rate_hz"], rig["sensors"], rig["inputs"]
    # The paper augments the waveform first, and applies the FFT afterwards.
    preprocess = (
        channels.compute_log_spectrum if inputs == "log_spectrum" else channels.normalize_waveform
    )

    def extract_rows(capture: Capture, row_count: int, rng: Generator) -> Floats:
        length = round(_get_duration_s(capture) * rate_hz)
        if length < channels.WINDOW or capture.samples.shape[1] < sensor_count:
            return np.empty(0)
        samples = channels.resample_to_rig_rate(
            capture.samples[:, :sensor_count], capture.rate_hz, rate_hz, inputs
        )
        all_windows = np.lib.stride_tricks.sliding_window_view(samples, channels.WINDOW, axis=0)
        windows = all_windows[
            rng.integers(len(all_windows), size=min(row_count, 1 + len(all_windows) // 128))
        ]
        peak_to_peak = np.ptp(windows, axis=2).max(axis=1)
        windows = windows[np.isfinite(peak_to_peak) & (peak_to_peak > 0)].astype(np.float32)
        return preprocess(windows) if len(windows) else np.empty(0)

    return extract_rows
