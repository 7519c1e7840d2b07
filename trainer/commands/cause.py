"""`plantwatch-trainer cause`."""

from pathlib import Path

import click

from trainer.commands._note_options import FILE
from trainer.commands._worker_options import add_worker_options


@click.command("cause")
@click.argument("manifest", type=FILE)
@click.option(
    "--out",
    "output_directory",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The bundle to write.",
)
@click.option(
    "--base",
    "base_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The vibration bundle to add it to. Default: the starter.",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Default: 0.")
@add_worker_options
def command(manifest: Path, output_directory: Path, base_directory: Path | None, seed: int) -> None:
    """Train the model that distinguishes sensor and cable faults from bearing faults.

    MANIFEST is the output of the label command.
    """
    from edge_agent.core.errors import PlantwatchError
    from edge_agent.models.bundle import Bundle
    from trainer.tll.cause_model import add_cause_model, load_labelled_intervals

    has_files = output_directory.is_dir() and any(output_directory.iterdir())
    if has_files and not (base_directory and output_directory.samefile(base_directory)):
        raise PlantwatchError(
            f"{output_directory} is not empty: choose a new directory, or give it as --base too"
        )
    base = Bundle(base_directory) if base_directory else Bundle.load_starter("vibration")
    bundle = add_cause_model(base, output_directory, load_labelled_intervals(manifest), seed)
    counts = bundle.manifest.training["cause"]["episodes"]
    periods = ", ".join(f"{count} {cause}" for cause, count in sorted(counts.items()))
    click.echo(f"Wrote {bundle.id} to {output_directory}. Training periods: {periods}.")
