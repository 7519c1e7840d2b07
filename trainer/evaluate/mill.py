"""`plantwatch-trainer evaluate mill`."""

from collections import defaultdict
from pathlib import Path

import click

from trainer.commands._note_options import model_option
from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option
from trainer.evaluate.notes import BENCHMARK
from trainer.tll.taxonomy import Group, Phase

ASSET_COUNT = 200  # in each of the training and test sets
DEVELOPMENT_SEED = 100


@click.command("mill")
@data_option
@click.option("--mills", type=click.IntRange(1), default=3, help="Number of mills. Default: 3.")
@click.option("--development", is_flag=True, help="Use the signals and seeds reserved for tuning.")
@model_option
@add_worker_options
def command(data: Path, mills: int, development: bool, model: str) -> None:
    """Sensor or cable against bearing, on semi-simulated mills.

    The scores are not comparable with the paper's, whose data is restricted.
    """
    import numpy as np

    from edge_agent.files import read_table
    from trainer.evaluate.semi_simulated_assets import RIGS, load_sources, sample_asset
    from trainer.evaluate.semi_simulated_scores import Scores, score_mill
    from trainer.tll.analyzer import NoteAnalyzer
    from trainer.workers import map_in_workers

    rigs = [load_sources(data, rig, development) for rig in RIGS]
    notes = defaultdict(list)
    table = read_table(BENCHMARK)
    for text, group, phase in table.select("text", "group", "phase").rows():
        notes[Group(group), Phase(phase)].append(text)
    reading_by_text = {
        reading.text: reading
        for reading in NoteAnalyzer(model).analyze(list(table["text"])).classifications
    }

    def score_seed(seed: int) -> dict[str, Scores]:
        rng = np.random.default_rng(seed)
        halves = ([rig.select_half(index) for rig in rigs] for index in (0, 1))
        training_assets, test_assets = (
            [sample_asset(rng, half, notes) for _ in range(ASSET_COUNT)] for half in halves
        )
        return score_mill(
            training_assets,
            [reading_by_text[asset.note] for asset in training_assets],
            test_assets,
            seed,
        )

    first_seed = DEVELOPMENT_SEED if development else 0
    results = list(map_in_workers(score_seed, range(first_seed, first_seed + mills)))
    for protocol in results[0]:
        runs = [result[protocol] for result in results]
        click.echo(protocol)
        for metric in runs[0]:
            values = [run[metric] for run in runs]
            value_range = f"{min(values):.3f} to {max(values):.3f}"
            click.echo(f"  {metric:22} {np.mean(values):.3f}  ({value_range})")
