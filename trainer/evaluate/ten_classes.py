"""`plantwatch-trainer evaluate ten-classes`."""

from pathlib import Path

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, seeds_option
from trainer.workers import map_in_workers

METHODS = ("default", "log-spectrum", "minirocket", "paper")


@click.command("ten-classes")
@data_option
@seeds_option
@click.option(
    "--method",
    "names",
    type=click.Choice(METHODS),
    multiple=True,
    default=METHODS,
    help="Repeatable. Default: all. 'paper' takes minutes per seed.",
)
@click.option("--load", type=click.Choice([0, 3]), default=0, help="The training load. Default: 0.")
@add_worker_options
def command(data: Path, seeds: int, names: tuple[str, ...], load: int) -> None:
    """Accuracy on CWRU's ten classes in short windows, against the paper and two baselines."""
    from trainer.evaluate import cwru_windows as cwru
    from trainer.evaluate import window_baselines

    methods: dict[str, cwru.Method] = {
        "default": cwru.make_bundle_method(cwru.DEFAULT_CONFIG),
        "log-spectrum": window_baselines.fit_log_spectrum,
        "minirocket": window_baselines.fit_minirocket,
        "paper": cwru.make_bundle_method(cwru.PAPER_CONFIG),
    }
    other_load = 3 - load
    click.echo(f"Trained at load {load}; mean and standard deviation of {seeds} seeds.\n")
    click.echo(f"| Method | A tenth labelled | All labelled | Tested at load {other_load} |")
    click.echo("|---|---|---|---|")
    splits = [
        (*cwru.split_records(data, load, seed), cwru.split_records(data, other_load, seed)[1])
        for seed in range(seeds)
    ]

    def score_method(job: tuple[cwru.Method, int, tuple[cwru.Windows, ...]]) -> tuple[float, ...]:
        method, seed, (training, test, other_load_test) = job
        partial_predictor, full_predictor = (
            method(training.mask_labels(0.1), seed),
            method(training, seed),
        )
        return (
            test.compute_accuracy(partial_predictor),
            test.compute_accuracy(full_predictor),
            other_load_test.compute_accuracy(full_predictor),
        )

    for name in names:
        runs = map_in_workers(
            score_method, [(methods[name], seed, split) for seed, split in enumerate(splits)]
        )
        cells = map(cwru.format_mean_and_std, zip(*runs, strict=True))
        click.echo(f"| {name} | {' | '.join(cells)} |")
