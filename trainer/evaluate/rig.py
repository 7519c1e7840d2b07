"""`plantwatch-trainer evaluate rig`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, seeds_option
from trainer.workers import map_in_workers

if TYPE_CHECKING:
    from trainer.datasets.training_set import Example

# The training recordings, and the test recordings. None has a bearing geometry.
Task = tuple[Sequence["Example"], Sequence["Example"]]

SIMULATED_CLASSES = ("normal", "inner", "outer", "ball")
SIMULATED_SPEEDS = (0.6, 1.4)  # times the speed of the training recordings


@click.command("rig")
@data_option
@seeds_option
@add_worker_options
def command(data: Path, seeds: int) -> None:
    """Train with defaults on one recording per class, and diagnose other speeds and loads."""
    from trainer.evaluate.cwru_windows import format_mean_and_std

    tasks = {title: [task] * seeds for title, task in _load_rig_tasks(data / "vibration")}
    tasks["Simulated, 4 classes: to 40% slower and faster"] = [
        *map(_simulate_rig_task, range(seeds))
    ]
    click.echo(f"Share of recordings right; mean and standard deviation of {seeds} seeds.\n")
    click.echo("| Task | Recordings | Diagnosed with rpm | Without |\n|---|---|---|---|")
    for title, by_seed in tasks.items():
        runs = map_in_workers(lambda job: _compute_accuracies(*job), list(enumerate(by_seed)))
        cells = map(format_mean_and_std, zip(*runs, strict=True))
        click.echo(f"| {title} | {len(by_seed[0][1])} | {' | '.join(cells)} |")


def _compute_accuracies(seed: int, task: Task) -> list[float]:
    """Return the test accuracy with the recordings' `rpm`, and without it."""
    from edge_agent.core.signals import Capture
    from trainer.evaluate.confusion import ConfusionMatrix
    from trainer.evaluate.cwru_windows import DEFAULT_CONFIG
    from trainer.training import train

    training, test = task
    without_rpm = [
        replace(example, recording=replace(cast(Capture, example.recording), rpm=None))
        for example in test
    ]
    with TemporaryDirectory() as directory:
        bundle = train(training, Path(directory), seed=seed, config=DEFAULT_CONFIG, progress=False)
    return [
        ConfusionMatrix().add(bundle, examples).correct_count / len(test)
        for examples in (test, without_rpm)
    ]


def _simulate_rig_task(seed: int) -> Task:
    """Simulate one machine per seed, since no available public rig varies its speed by 40%."""
    import numpy as np

    from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
    from trainer.datasets.training_set import Example

    rng = np.random.default_rng(seed)
    machine = draw_machine(rng, rpm=rng.uniform(900, 2400))

    def simulate_at_speed(speed: float) -> list[Example]:
        running = replace(machine, rpm=speed * machine.rpm)
        return [
            Example(label, simulate_machine(rng, label, running, seconds=5), label, label)
            for label in SIMULATED_CLASSES
        ]

    return simulate_at_speed(1), [
        example for speed in SIMULATED_SPEEDS for example in simulate_at_speed(speed)
    ]


def _load_rig_tasks(directory: Path) -> Iterator[tuple[str, Task]]:
    from trainer.evaluate.cwru_windows import RECORDS
    from trainer.manifest import read_manifest

    cwru, harbin = (
        {
            Path(example.name).stem: replace(example, orders=None)
            for example in read_manifest(rig / "recordings.csv")
        }
        for rig in (directory / "cwru", directory / "hit_mfs")
    )
    at_900 = [example for name, example in harbin.items() if name.endswith("_900")]
    other_speeds = [example for example in harbin.values() if example not in at_900]
    labelled = [harbin[f"{bearing}_900"] for bearing in ("Normal", "IR5", "OR5")]
    partly_labelled_900 = [
        example if example in labelled else replace(example, label=None) for example in at_900
    ]
    yield "Harbin, 3 classes: 900 rpm to 600 and 1200", (partly_labelled_900, other_speeds)

    def label_by_bearing(examples: Sequence["Example"]) -> list["Example"]:
        return [
            example if example.label == "normal" else replace(example, label=example.group)
            for example in examples
        ]

    yield (
        "Harbin, 7 classes: 900 rpm to 600 and 1200",
        (label_by_bearing(at_900), label_by_bearing(other_speeds)),
    )

    def select_loads(*loads: int) -> list["Example"]:
        names = [str(number + load) for number in RECORDS.values() for load in loads]
        return label_by_bearing([cwru[name] for name in names if name in cwru])

    yield "CWRU, 10 classes: load 0 to loads 2 and 3", (select_loads(0), select_loads(2, 3))
