"""`plantwatch-trainer evaluate ablation`."""

from pathlib import Path
from typing import Any

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, seeds_option
from trainer.workers import map_in_workers

LABEL_FRACTIONS = (0.1, 1.0)
FINE_TUNING_SAMPLE_COUNT = 2500
ENCODER_SETTINGS: dict[str, dict[str, Any]] = {
    "strided": {"pretrain_epochs": 20, "batch_size": 32},
    "tcn": {"encoder": "tcn", "pretrain_epochs": 100, "batch_size": 16},
}
WITH_SS = {"pseudo_labels": False, "gaussian_distance": False}
WITH_CA = WITH_SS | {"supervisory_signal": False}
NO_STABILISERS = {
    "standardised_features": False,
    "seeded_clusters": False,
    "pretrain_decay": False,
    "contrastive_rate": 1,
    "angular_temperature": 1,
}
# Each table row's changes to the whole method, and its accuracies in the paper's table III.
VARIANTS: dict[str, tuple[dict[str, Any], str]] = {
    "Basic": (WITH_CA | {"channel_augmentation": False}, "0.214, 0.450"),
    "+ CA": (WITH_CA, "0.240, 0.484"),
    "+ CA + SS": (WITH_SS, "0.330, 0.997"),
    "+ CA + SS + GDM": ({"pseudo_labels": False}, "0.362, 0.992"),
    "+ CA + SS + PL": ({"gaussian_distance": False}, "0.496, 0.989"),
    "+ CA + SS + PL + GDM": ({}, "0.550, 0.996"),
    "All four, no stabilisers": (NO_STABILISERS, ""),
    "CA, no pretraining": ({"pretrain_epochs": 0, "freeze_encoder": False}, ""),
}


@click.command("ablation")
@data_option
@seeds_option
@click.option(
    "--encoder",
    type=click.Choice(list(ENCODER_SETTINGS)),
    default="strided",
    help="Default: strided. The paper's 'tcn' needs a GPU.",
)
@add_worker_options
def command(data: Path, seeds: int, encoder: str) -> None:
    """The DCLSG paper's ablation on CWRU's ten classes, under the paper's protocol."""
    from trainer.evaluate.cwru_windows import format_mean_and_std

    click.echo(f"Accuracy by share of labels; mean and standard deviation of {seeds} seeds.\n")
    headers = " | ".join(f"{fraction:.0%}" for fraction in LABEL_FRACTIONS)
    click.echo(f"| Parts | {headers} | The paper's |\n|---|---|---|---|")
    for title, (changes, published) in VARIANTS.items():
        cells = []
        for fraction in LABEL_FRACTIONS:
            jobs = [(data, encoder, changes, fraction, seed) for seed in range(seeds)]
            accuracies = map_in_workers(lambda job: score_variant(*job), jobs)
            cells.append(format_mean_and_std(list(accuracies)))
        click.echo(f"| {title} | {' | '.join(cells)} | {published} |")


def score_variant(
    data: Path, encoder: str, changes: dict[str, Any], label_fraction: float, seed: int
) -> float:
    """Return the test accuracy of the whole method on `encoder`, after applying `changes`."""
    from trainer.dclsg import STABILISERS
    from trainer.evaluate import cwru_windows as cwru
    from trainer.training import TrainingConfig

    training, test = cwru.split_windows_at_random(data, seed)
    # As in the paper's table III, the encoder is frozen after pretraining.
    settings: dict[str, Any] = STABILISERS | ENCODER_SETTINGS[encoder] | {"freeze_encoder": True}
    epochs = round(FINE_TUNING_SAMPLE_COUNT / (label_fraction * len(training.labels)))
    if changes.get("pretrain_epochs") == 0:
        # The supervisory signal would have drawn three views of each labelled window per epoch.
        epochs += 3 * settings["pretrain_epochs"]
    config = TrainingConfig.model_validate(
        {"inputs": "fft", "validation": False, "dclsg": settings | changes | {"epochs": epochs}}
    )
    method = cwru.make_bundle_method(config)
    return test.compute_accuracy(method(training.mask_labels(label_fraction), seed))
