"""`plantwatch-trainer evaluate similar-cases`."""

from collections import defaultdict
from pathlib import Path

import click

from trainer.evaluate.mill import ASSET_COUNT, DEVELOPMENT_SEED

TEST_SEED = 3


@click.command("similar-cases")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The directory of public data sets, to also score the semi-simulated mill.",
)
@click.option(
    "--assets",
    "asset_count",
    type=click.IntRange(10, 2000),
    default=ASSET_COUNT,
    help=f"Annotated assets, and unseen assets, of each type. Default: {ASSET_COUNT}.",
)
@click.option("--seeds", type=click.IntRange(1, 100), default=3, help="Runs. Default: 3.")
@click.option("--development", is_flag=True, help="Use the signals and seeds reserved for tuning.")
def command(data: Path | None, asset_count: int, seeds: int, development: bool) -> None:
    """The fraction of the five most similar cases that share an unseen asset's true cause."""
    import numpy as np

    from trainer.cases.joint_space import TermExtractor
    from trainer.evaluate import similar_cases_assets as assets
    from trainer.evaluate.semi_simulated_assets import RIGS, load_sources
    from trainer.evaluate.similar_cases_scores import score_assets

    loops_per_cause = asset_count // len(assets.LOOP_CAUSES)
    samplers = {
        "simulated loops": lambda rng, half: assets.iter_loop_assets(
            rng, half, loops_per_cause, development=development
        )
    }
    if data:
        rigs = [load_sources(data, rig, development) for rig in RIGS]
        samplers["semi-simulated mill"] = lambda rng, half: assets.iter_mill_assets(
            rng, rigs, half, asset_count
        )
    extract_terms, first_seed = TermExtractor(), DEVELOPMENT_SEED if development else TEST_SEED
    for title, iter_assets in samplers.items():
        runs = defaultdict(list)
        for seed in range(first_seed, first_seed + seeds):
            rng = np.random.default_rng(seed)
            library, unseen = (list(iter_assets(rng, half)) for half in (0, 1))
            for name, value in score_assets(library, unseen, extract_terms).items():
                runs[name].append(value)
        click.echo(title)
        for name, values in runs.items():
            click.echo(
                f"  {name:40} {np.mean(values):.3f}  ({min(values):.3f} to {max(values):.3f})"
            )
