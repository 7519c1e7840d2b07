"""`plantwatch-trainer evaluate plant-wide`."""

from functools import partial
from pathlib import Path

import click

from trainer.commands._worker_options import add_worker_options
from trainer.workers import map_in_workers


@click.command("plant-wide")
@click.option(
    "--units", "unit_count", type=click.IntRange(3, 2000), default=200, help="Default: 200."
)
@click.option(
    "--seed",
    "seeds",
    type=click.IntRange(0),
    multiple=True,
    default=range(1001, 1006),
    help="One for each run. Default: 1001 to 1005. Seeds below 1000 were used in development.",
)
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A loop model bundle. Default: the starter model.",
)
@click.option("--fit", is_flag=True, help="Also print the ranking weights that fit these units.")
@add_worker_options
def command(unit_count: int, seeds: tuple[int, ...], model: Path | None, fit: bool) -> None:
    """Score the analysis across loops on simulated units, and on independent simulated loops."""
    from trainer.evaluate import plant_wide_units

    score_seed = partial(plant_wide_units.score_seed, unit_count=unit_count, model=model)
    runs = list(map_in_workers(score_seed, seeds))
    for name in runs[0].outcomes:
        outcomes = [outcome for run in runs for outcome in run.outcomes[name]]
        click.echo(f"{name}: {sum(outcomes) / len(outcomes):.1%} of {len(outcomes)}")
    if fit:
        weights = plant_wide_units.fit_weights([item for run in runs for item in run.rankings])
        click.echo(", ".join(f"{name} {weight:.1f}" for name, weight in weights.items()))
