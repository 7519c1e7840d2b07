"""`plantwatch-trainer starter`."""

from importlib import import_module
from pathlib import Path

import click

MODULES = {"loop": "trainer.starter.loops", "vibration": "trainer.starter.bearings"}


@click.command("starter")
@click.argument("kind", type=click.Choice(list(MODULES)), required=False)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The output directory, with one bundle per kind.",
)
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Default: 0.")
def command(kind: str | None, out: Path, seed: int) -> None:
    """Train one starter model, or both, on simulated data alone."""
    for model_kind in [kind] if kind else MODULES:
        bundle = import_module(MODULES[model_kind]).train(out / model_kind, seed)
        click.echo(f"Wrote {bundle.id} to {bundle.directory}.")
