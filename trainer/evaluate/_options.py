"""Options common to the evaluation protocols."""

from pathlib import Path

import click

data_option = click.option(
    "--data",
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The directory of public data sets.",
)
models_option = click.option(
    "--model",
    "models",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model bundle; give one for each seed. Default: the starter model.",
)
seeds_option = click.option(
    "--seeds", type=click.IntRange(1, 100), default=5, help="Runs to average. Default: 5."
)
