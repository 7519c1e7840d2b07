"""`plantwatch-trainer evaluate machines`."""

from pathlib import Path

import click

from trainer.evaluate._options import data_option


@click.command("machines")
@data_option
def command(data: Path) -> None:
    """Score the vibration fault, scalar trends and zone forecasts on real machines."""
    from trainer.evaluate import machines_rigs as rigs

    directory = data / "vibration"
    click.echo("| Measure | Result |\n|---|---|")
    for score in (rigs.score_adi, rigs.score_sound_records, rigs.score_skab, rigs.score_lives):
        for name, result in score(directory).items():
            click.echo(f"| {name} | {result} |")
