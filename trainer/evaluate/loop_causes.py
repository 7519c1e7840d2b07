"""`plantwatch-trainer evaluate loop-causes`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trainer.evaluate._options import seeds_option

if TYPE_CHECKING:
    from edge_agent.core.signals import LoopRecord
    from edge_agent.offline.records import RecordEvaluator

SAMPLE_COUNT = 6000
NO_FAULT = "no fault"


@click.command("loop-causes")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The directory of public data sets, to also list the development loops' causes.",
)
@click.option(
    "--loops",
    "loop_count",
    type=click.IntRange(0, 10_000),
    default=20,
    help="Simulated loops for each cause and seed. Default: 20.",
)
@click.option("--development", is_flag=True, help="Use the development parameter ranges.")
@seeds_option
def command(data: Path | None, loop_count: int, development: bool, seeds: int) -> None:
    """Score the causes that `diagnose` finds in simulated loops and in industrial loops."""
    import numpy as np

    from edge_agent.assets.loop.simulator import causes
    from edge_agent.assets.registry import get_asset_type
    from edge_agent.offline.records import RecordEvaluator

    evaluator = RecordEvaluator(get_asset_type("loop"))
    ranges = causes.DEVELOPMENT_RANGES if development else causes.HELD_OUT_RANGES
    expected_causes = {causes.WELL_TUNED: NO_FAULT, causes.EXTERNAL_RESONANCE: "external"}
    for index, cause in enumerate(causes.CAUSES if loop_count else ()):
        counts = Counter(
            find_main_cause(evaluator, record)
            for seed in range(seeds)
            for record in causes.simulate_cause(
                np.random.default_rng([seed, index]), cause, loop_count, SAMPLE_COUNT, ranges
            )
        )
        accuracy = counts[expected_causes.get(cause, cause)] / counts.total()
        found = ", ".join(f"{name} {count}" for name, count in counts.most_common())
        click.echo(f"{cause}: {accuracy:.0%} correct of {counts.total()} ({found})")
    if data:
        _print_stated_causes(evaluator, data / "loops")


def find_main_cause(evaluator: "RecordEvaluator", record: "LoopRecord") -> str:
    """The diagnosis of the record's main fault, or `NO_FAULT`."""
    from edge_agent.core.finding import Verdict

    finding = evaluator.select_main_finding(evaluator.evaluate_record(record))
    return finding.diagnosis if finding.verdict is Verdict.FAULT else NO_FAULT


def _print_stated_causes(evaluator: "RecordEvaluator", directory: Path) -> None:
    """Print the cause found in each development loop whose contributor states one."""
    from edge_agent.core.signals import LoopRecord
    from edge_agent.files import ReadOptions, read_recordings, read_table

    for row in read_table(directory / "recordings.csv").to_dicts():
        if row["in_26_benchmark"] == "1" or not row["label_basis"].startswith("contributor"):
            continue
        for record in read_recordings(directory / row["file"], ReadOptions()):
            if isinstance(record, LoopRecord):
                cause = find_main_cause(evaluator, record)
                click.echo(f"{record.name}: {cause}; stated: {row['root_cause_comment']}")
