"""Trains the vibration starter model on simulated machines only."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from edge_agent.assets.machine.captures import MIN_SEGMENT_REVOLUTIONS, MIN_SEGMENT_S
from edge_agent.assets.machine.detectors.bearing import MIN_DEPTH_KEY
from edge_agent.assets.machine.detectors.channel_features import MIN_TURNS
from edge_agent.assets.machine.features.envelope_combs import (
    CLASSES,
    DEFECTS,
    FRONT_END,
    compute_model_inputs,
    get_defect_orders,
)
from edge_agent.assets.machine.simulator.bearings import Machine, draw_machine, simulate_machine
from edge_agent.core.finding import NORMAL
from edge_agent.core.signals import Floats
from edge_agent.models.bundle import Bundle, Manifest, write_bundle
from trainer.dclsg import Settings, Views, fit
from trainer.export import to_onnx

CAPTURE_COUNT = 14_000
MACHINES_SEED = 0
MIN_MODULATION_DEPTH = 0.2  # set on development data; see docs/bearings.md
# Fraction of machines whose confounders are removed; random draws rarely give none.
NO_CONFOUNDER_FRACTION = 0.15
SETTINGS = Settings(
    widths=(),
    strides=(),
    pooling="position",
    hidden=128,
    dropout=0.05,
    pretrain_epochs=2,
    epochs=24,
    batch_size=256,
    learning_rate=5e-3,
    weight_decay=0.1,
)


def _add_noise(rows: Floats, rng: np.random.Generator, sigma: float = 0.03) -> Floats:
    return rows + sigma * rng.standard_normal(rows.shape, dtype=np.float32)


# The order of harmonics carries meaning, so the paper's permutation would destroy the label.
VIEWS = Views(weak=_add_noise, strong=lambda rows, rng: _add_noise(rows, rng, 0.12))


def build_row_labels(condition: str) -> NDArray[np.int64]:
    """Return one label per defect row of a capture. Only the row of `condition` is not normal."""
    return np.array([CLASSES.index(defect) if defect == condition else 0 for defect in DEFECTS])


def _draw_ambiguous_machine(rng: np.random.Generator, condition: str) -> Machine:
    """Draw a machine with a harmonic confounder and a fault order near a multiple of 0.5."""
    rows = [DEFECTS.index(condition)] if condition in DEFECTS[:3] else [0, 1, 2]
    while True:
        machine = draw_machine(rng)
        doubled_orders = 2 * get_defect_orders(machine.orders)[rows]
        if np.abs(np.rint(doubled_orders) / doubled_orders - 1).min() < 0.012:
            confounder = str(rng.choice(["looseness", "looseness", "vane_pass", "drive_noise"]))
            return replace(machine, confounders=tuple(sorted({*machine.confounders, confounder})))


def simulate_dataset(
    rng: np.random.Generator, capture_count: int
) -> tuple[Floats, NDArray[np.int64]]:
    """Return the rows and labels of `capture_count` captures, each from a different machine."""
    inputs, labels = [], []
    for condition in rng.choice(CLASSES, capture_count, p=[0.43, 0.16, 0.16, 0.19, 0.06]):
        is_ambiguous = rng.random() < (0.3 if condition == NORMAL else 0.1)
        machine = _draw_ambiguous_machine(rng, condition) if is_ambiguous else draw_machine(rng)
        if not is_ambiguous and rng.random() < NO_CONFOUNDER_FRACTION:
            machine = replace(machine, confounders=())
        revolution_s = 60 / machine.rpm
        segment_s = max(MIN_SEGMENT_S, MIN_SEGMENT_REVOLUTIONS * revolution_s)
        seconds = rng.choice([0.1, 0.25, 0.5, segment_s, 2], p=[0.1, 0.08, 0.1, 0.67, 0.05])
        # Round lengths give the fastest FFT.
        seconds = np.ceil(max(seconds, MIN_TURNS * revolution_s) * 10) / 10
        damage = np.exp(rng.uniform(np.log(0.45), np.log(8)))
        capture = simulate_machine(rng, condition, machine, seconds=seconds, damage=damage)
        nominal_rpm = machine.rpm * (1 + rng.uniform(-1, 1) * rng.choice([0.003, 0.03]))
        inputs.append(
            compute_model_inputs(
                capture.samples[:, 0], capture.rate_hz, nominal_rpm, machine.orders
            )
        )
        labels.append(build_row_labels(condition))
    return np.concatenate(inputs), np.concatenate(labels)


def train(output_directory: Path, seed: int, captures: int = CAPTURE_COUNT) -> Bundle:
    """Simulate, train, and write a bundle to `output_directory`. `seed` affects only training."""
    inputs, labels = simulate_dataset(np.random.default_rng(MACHINES_SEED), captures)
    network = fit(inputs, labels, len(CLASSES), SETTINGS, seed, views=VIEWS, progress="vibration")
    manifest = Manifest(
        name="starter-vibration",
        kind="vibration",
        classes=list(CLASSES),
        preprocessing={"front_end": FRONT_END},
        thresholds={MIN_DEPTH_KEY: MIN_MODULATION_DEPTH},
        training={
            "data": "simulated machines only",
            "captures": captures,
            "seed": seed,
            "settings": SETTINGS.model_dump(mode="json"),
        },
    )
    return write_bundle(output_directory, manifest, {"classifier": to_onnx(network)})
