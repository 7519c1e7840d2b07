"""Sites with few labelled assets, many unlabelled ones, and unseen ones to test on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.core.finding import NORMAL
from trainer.datasets.training_set import Example, list_classes
from trainer.evaluate.loops_industrial import IndustrialLoops
from trainer.evaluate.vibration_data import read_rig
from trainer.manifest import read_manifest

UNLABELLED_ASSET_COUNT = 60
UNSEEN_ASSET_COUNT = 200
MACHINE_CLASSES = (NORMAL, "inner", "outer", "ball")
MACHINE_CLASS_PROBABILITIES = (0.4, 0.2, 0.2, 0.2)
MIN_DAMAGE, MAX_DAMAGE = 0.7, 3.0  # defect RMS over noise RMS


@dataclass(frozen=True, slots=True)
class Site:
    """No physical asset is in more than one of the three lists."""

    labelled: list[Example]
    unlabelled: list[Example]
    unseen: list[Example]


def simulate_machine_site(seed: int) -> Site:
    """Simulate machines with one type of bearing. Two are labelled, in each condition."""
    rng = np.random.default_rng(seed)
    orders = draw_machine(rng).orders

    def simulate_asset(group: str, labels: Sequence[str]) -> list[Example]:
        machine = draw_machine(rng, rate_hz=12_000, rpm=rng.uniform(1000, 2000), orders=orders)
        damages = np.exp(rng.uniform(np.log(MIN_DAMAGE), np.log(MAX_DAMAGE), len(labels)))
        captures = [
            simulate_machine(rng, label, machine, seconds=3, damage=damage)
            for label, damage in zip(labels, damages, strict=True)
        ]
        return [
            Example(f"{group} {label}", capture, label, group, orders)
            for label, capture in zip(labels, captures, strict=True)
        ]

    labelled = [*simulate_asset("A", MACHINE_CLASSES), *simulate_asset("B", MACHINE_CLASSES)]
    labels = rng.choice(
        MACHINE_CLASSES, UNLABELLED_ASSET_COUNT + UNSEEN_ASSET_COUNT, p=MACHINE_CLASS_PROBABILITIES
    ).tolist()
    others = [simulate_asset(str(index), [label])[0] for index, label in enumerate(labels)]
    return _build_site(labelled, others[:UNLABELLED_ASSET_COUNT], others[UNLABELLED_ASSET_COUNT:])


def read_development_loops(data: Path) -> list[Example]:
    return [example for example in IndustrialLoops.read(data).development if example.label]


def read_development_bearings(data: Path) -> list[Example]:
    """Read CWRU's development records, with the drive-end channel only."""
    examples = read_manifest(data / "vibration" / "cwru" / "recordings.csv")
    captures = {record.name: record.capture for record in read_rig(data, "cwru", benchmark=False)}
    return [
        replace(example, recording=captures[example.name])
        for example in examples
        if example.name in captures
    ]


def split_site(examples: Sequence[Example], seed: int) -> Site:
    """Label one random group of each class, and divide the class's other groups in half."""
    rng = np.random.default_rng(seed)
    splits = [_split_groups(examples, label, rng) for label in list_classes(examples)]
    return _build_site(
        *(
            [example for example in examples if any(example.group in part for part in parts)]
            for parts in zip(*splits, strict=True)
        )
    )


def _split_groups(examples: Sequence[Example], label: str, rng: Generator) -> list[list[str]]:
    groups = sorted({example.group for example in examples if example.label == label})
    rng.shuffle(groups)
    return [groups[:1], groups[1::2], groups[2::2]]


def _build_site(labelled: list[Example], unlabelled: list[Example], unseen: list[Example]) -> Site:
    return Site(labelled, [replace(example, label=None) for example in unlabelled], unseen)
