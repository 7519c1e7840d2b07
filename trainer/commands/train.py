"""`plantwatch-trainer train`."""

from pathlib import Path

import click

from edge_agent.cli.file_options import add_file_options
from edge_agent.files.options import ReadOptions
from trainer.commands._worker_options import add_worker_options

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("train")
@click.argument("manifest", type=FILE)
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The bundle to write.")
@click.option("--config", type=FILE, help="Training settings, as YAML.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Default: 0.")
@click.option(
    "--base",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A bundle to resume training from.",
)
@add_file_options
@add_worker_options
def command(
    manifest: Path,
    out: Path,
    config: Path | None,
    seed: int,
    base: Path | None,
    read_options: ReadOptions,
) -> None:
    """Train a model on the recordings that MANIFEST lists.

    MANIFEST is a table with the columns file, label (empty: unlabelled; normal: healthy) and
    optionally group. Vibration also needs sample_rate_hz, and does better with rpm.
    """
    from edge_agent.core.finding import NORMAL
    from edge_agent.models.bundle import Bundle
    from edge_agent.settings.load import load_yaml
    from trainer.evaluate.confusion import format_confusion_matrix
    from trainer.manifest import read_manifest
    from trainer.training import DEFAULTS, TrainingConfig, train

    training_config = load_yaml(config, TrainingConfig) if config else DEFAULTS
    examples = read_manifest(manifest, read_options)
    bundle = train(
        examples, out, seed=seed, config=training_config, base=Bundle(base) if base else None
    )
    classes = bundle.manifest.classes
    click.echo(f"Wrote {bundle.id} to {out}. Classes: {', '.join(classes)}.")
    if NORMAL not in classes:
        click.echo(f"Warning: no label is '{NORMAL}', so this model calls every machine faulty.")
    training = bundle.manifest.training
    if training["unlabelled_recordings"] and not training["settings"]["pretrain_epochs"]:
        click.echo(
            f"Unlabelled recordings not used: {training['unlabelled_recordings']}. "
            "To pretrain on them, set dclsg.pretrain_epochs in --config."
        )
    scores = bundle.manifest.scores.get("validation")
    if scores and "reason" in scores:
        click.echo(f"No validation score: {scores['reason']}")
    elif scores:
        click.echo(
            f"Grouped validation, {scores['folds']} folds: {format_confusion_matrix(scores)}"
        )
        if unscored := scores["unscored_classes"]:
            click.echo(f"Not scored, for want of a second group: {', '.join(unscored)}.")
