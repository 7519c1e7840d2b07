"""`plantwatch-trainer evaluate loops`."""

from pathlib import Path
from statistics import fmean, pstdev

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, models_option
from trainer.workers import map_in_workers


@click.command("loops")
@data_option
@models_option
@click.option(
    "--benchmark", is_flag=True, help="Score the 26 benchmark loops, not the development loops."
)
@click.option("--train", is_flag=True, help="Also train each model on the other loops.")
@add_worker_options
def command(data: Path, models: tuple[Path, ...], benchmark: bool, train: bool) -> None:
    """Score loop models on industrial loops, against a curve-fitting baseline."""
    from edge_agent.models.bundle import Bundle
    from trainer.evaluate import loops_industrial

    bundles = [Bundle(directory) for directory in models] or [Bundle.load_starter("loop")]
    loops = loops_industrial.IndustrialLoops.read(data)
    examples = loops.benchmark if benchmark else loops.development

    def score_seed(seed: int) -> loops_industrial.Scores:
        scores = loops_industrial.score_model(bundles[seed], examples)
        if train:
            scores |= loops_industrial.score_trained(
                bundles[seed], seed, loops, benchmark=benchmark
            )
        return scores

    runs = list(map_in_workers(score_seed, range(len(bundles))))
    for name in runs[0]:
        counts = [run[name] for run in runs]
        summary = f"{fmean(counts):.3g} ± {pstdev(counts):.2g} {counts}"
        click.echo(f"{name}: {summary if len(counts) > 1 else counts[0]}")
    for name, count in loops_industrial.score_curve_fitting(
        examples, loops.level_loop_names
    ).items():
        click.echo(f"{name}: {count}")
