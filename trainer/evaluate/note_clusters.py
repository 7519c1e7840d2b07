"""`plantwatch-trainer evaluate note-clusters`."""

from pathlib import Path

import click

from trainer.commands._note_options import model_option
from trainer.evaluate._options import data_option

SEED_COUNT = 5


@click.command("note-clusters")
@data_option
@model_option
def command(data: Path, model: str) -> None:
    """Agreement (AMI) of note clusters with the 22 failure modes of fmc_mwo2kg.csv."""
    import numpy as np
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_mutual_info_score

    from edge_agent.files import read_table
    from trainer.tll.analyzer import NoteAnalyzer
    from trainer.tll.embedding import SentenceModel

    table = read_table(data / "notes" / "fmc_mwo2kg.csv")
    texts, modes = table["text"].to_list(), table["label"].to_numpy()
    held_out = (table["split"] != "train").to_numpy()
    mode_count = len(set(modes))
    encode = SentenceModel(model)
    reader = NoteAnalyzer(encode)
    analysis = reader.analyze(texts)
    spaces = {
        "embeddings, with substitution": encode(
            [reading.normalized_text for reading in analysis.classifications]
        ),
        "embeddings, without": encode(texts),
        "with substitution and technical words": analysis.vectors,
    }
    runs = {
        f"{name}, k={mode_count}": [
            KMeans(mode_count, n_init=5, random_state=seed).fit_predict(space)
            for seed in range(SEED_COUNT)
        ]
        for name, space in spaces.items()
    }
    default_clusters = np.array([reading.cluster for reading in analysis.classifications])
    runs[f"the notes command, k={len(analysis.clusters)}"] = [default_clusters]
    click.echo(f"{'':46} all {len(texts)}  dev and test {held_out.sum()}")
    for name, clusterings in runs.items():
        overall_score, held_out_score = (
            np.mean(
                [
                    adjusted_mutual_info_score(modes[rows], clusters[rows])
                    for clusters in clusterings
                ]
            )
            for rows in (slice(None), held_out)
        )
        click.echo(f"{name:46} {overall_score:7.3f}  {held_out_score:16.3f}")
