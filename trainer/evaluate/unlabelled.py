"""`plantwatch-trainer evaluate unlabelled`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, seeds_option
from trainer.workers import map_in_workers

# A source of recordings, then the model: a new model of the rig, or the adapted starter.
TASKS = ("simulated-rig", "simulated-starter", "cwru-rig", "cwru-starter", "loops-starter")
STARTER_PRETRAIN_EPOCHS = 2


@click.command("unlabelled")
@data_option
@seeds_option
@click.option(
    "--task",
    "tasks",
    type=click.Choice(TASKS),
    multiple=True,
    default=TASKS,
    help="Repeatable. Default: all.",
)
@add_worker_options
def command(data: Path, seeds: int, tasks: tuple[str, ...]) -> None:
    """Errors on unseen assets after training on a few labelled ones, with and without the rest."""
    click.echo(f"Wrong diagnoses of unseen assets; the sum of {seeds} seeds.\n")
    click.echo("| Task | Recordings | Labels alone | With unlabelled assets |\n|---|---|---|---|")
    for task in tasks:
        jobs = [(data, task, seed) for seed in range(seeds)]
        runs = map_in_workers(lambda job: count_errors(*job), jobs)
        cells = [str(sum(counts)) for counts in zip(*runs, strict=True)]
        click.echo(f"| {task} | {' | '.join(cells)} |")


def count_errors(data: Path, task: str, seed: int) -> tuple[int, int, int]:
    """Return the number of unseen recordings, and the errors without and with unlabelled assets."""
    from edge_agent.models.bundle import Bundle
    from trainer.evaluate import unlabelled_sites as sites
    from trainer.evaluate.confusion import ConfusionMatrix
    from trainer.training import TrainingConfig, train

    source, model = task.split("-")
    if source == "simulated":
        site = sites.simulate_machine_site(seed)
    elif source == "cwru":
        site = sites.split_site(sites.read_development_bearings(data), seed)
    else:
        site = sites.split_site(sites.read_development_loops(data), seed)
    kind = site.labelled[0].kind
    base = Bundle.load_starter(kind) if model == "starter" else None
    # The vibration starter is the only one of these models that is not pretrained by default.
    pretraining = {}
    if base and kind == "vibration":
        pretraining = {"pretrain_epochs": STARTER_PRETRAIN_EPOCHS}
    error_counts = []
    for examples, settings in ((site.labelled, {}), (site.labelled + site.unlabelled, pretraining)):
        config = TrainingConfig.model_validate({"validation": False, "dclsg": settings})
        with TemporaryDirectory() as directory:
            bundle = train(
                examples, Path(directory), seed=seed, config=config, base=base, progress=False
            )
        matrix = ConfusionMatrix().add(bundle, site.unseen)
        error_counts.append(matrix.total_count - matrix.correct_count)
    return len(site.unseen), error_counts[0], error_counts[1]
