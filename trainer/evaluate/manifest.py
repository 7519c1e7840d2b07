"""`plantwatch-trainer evaluate manifest`."""

import json
from pathlib import Path

import click

from edge_agent.cli.file_options import add_file_options
from edge_agent.files.options import ReadOptions
from trainer.commands._worker_options import add_worker_options


@click.command("manifest")
@click.argument("manifest", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A bundle. Default: the starter model.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@add_file_options
@add_worker_options
def command(manifest: Path, model: Path | None, as_json: bool, read_options: ReadOptions) -> None:
    """Score a bundle on the labelled recordings that MANIFEST lists."""
    from edge_agent.core.errors import PlantwatchError
    from edge_agent.models.bundle import Bundle
    from trainer.evaluate.confusion import ConfusionMatrix, format_confusion_matrix
    from trainer.manifest import read_manifest

    examples = read_manifest(manifest, read_options)
    bundle = Bundle(model) if model else Bundle.load_starter(examples[0].kind)
    confusion = ConfusionMatrix().add(bundle, examples)
    if not confusion.total_count:
        raise PlantwatchError(f"no recording in {manifest} has a label, so none can be scored")
    scores = {"model": bundle.id, **confusion.to_json()}
    click.echo(json.dumps(scores) if as_json else f"{bundle.id}: {format_confusion_matrix(scores)}")
