"""CPU time of `notes` and `label`, against a baseline sentence-transformers and k-means script.

python -m benchmarks.notes DATA [--whole]

DATA contains notes/maintnorm.csv (see docs/data.md).
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import polars as pl

from benchmarks.meter import measure_process_cost
from trainer.tll.taxonomy import DEFAULT_MODEL

TRAINER = Path(sys.executable).with_name("plantwatch-trainer")
BASELINE_SCRIPT = f"""
import csv, sys
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans
texts = [row["text"] for row in csv.DictReader(open(sys.argv[1]))]
vectors = SentenceTransformer("{DEFAULT_MODEL}").encode(texts, normalize_embeddings=True)
print(*KMeans(min(30, len(texts) // 3), random_state=0).fit_predict(vectors), sep="\\n")
"""
YEAR_S = 365 * 86_400
NOTES_PER_ASSET = 5
RECORDINGS_PER_ASSET = 365


def load_work_orders(data_directory, count):
    """Return `count` real work orders, padded with concatenated pairs if there are too few.

    Padding with duplicates would understate the CPU time, since they are processed once.
    """
    table = pl.read_csv(data_directory / "notes" / "maintnorm.csv")
    texts = table["text"].shuffle(seed=0).to_list()
    pairs = np.random.default_rng(0).integers(len(texts), size=(max(count - len(texts), 0), 2))
    return texts[:count] + [f"{texts[first]}, {texts[second]}" for first, second in pairs]


def generate_timestamps(asset_count, rows_per_asset):
    """Return asset names and random timestamps within one year, `rows_per_asset` per asset."""
    row_count = asset_count * rows_per_asset
    seconds = np.random.default_rng(rows_per_asset).integers(YEAR_S, size=row_count)
    names = [f"P{row // rows_per_asset}" for row in range(row_count)]
    return names, np.datetime64("2025-01-01", "ms") + 1000 * seconds


def measure_baseline(path, round_count):
    cost = measure_process_cost([sys.executable, "-c", BASELINE_SCRIPT, path], round_count)
    print(f"  baseline script: {cost}")


def measure_notes_command(directory, texts, include_baseline):
    path = directory / "notes.csv"
    pl.DataFrame({"text": texts}).write_csv(path)
    round_count = 2 if len(texts) < 1000 else 1
    cost = measure_process_cost([TRAINER, "notes", path, "--json"], round_count)
    print(f"notes, {len(texts):,} rows: {cost}")
    if include_baseline:
        measure_baseline(path, round_count)


def measure_label_command(directory, data_directory, asset_count):
    notes, recordings = directory / "dated.csv", directory / "recordings.csv"
    names, dates = generate_timestamps(asset_count, NOTES_PER_ASSET)
    texts = load_work_orders(data_directory, len(names))
    pl.DataFrame({"asset": names, "date": dates, "text": texts}).write_csv(notes)
    names, times = generate_timestamps(asset_count, RECORDINGS_PER_ASSET)
    files = [f"{name}/{row}.wav" for row, name in enumerate(names)]
    columns = {"file": files, "asset": names, "time": times, "sample_rate_hz": 12_000}
    pl.DataFrame(columns).write_csv(recordings)
    cost = measure_process_cost(
        [TRAINER, "label", notes, recordings, "--out", directory / "train.csv"], 1
    )
    print(f"label, {len(texts):,} notes and {len(files):,} recordings: {cost}")
    measure_baseline(notes, 1)


@click.command()
@click.argument(
    "data_directory", metavar="DATA", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--whole", is_flag=True, help="Run the baseline script on 100,000 rows too.")
def main(data_directory, whole):
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))
    with TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        for count in (10, 10_000, 100_000):
            measure_notes_command(
                directory,
                load_work_orders(data_directory, count),
                include_baseline=whole or count < 100_000,
            )
        for asset_count in (50, 500):
            measure_label_command(directory, data_directory, asset_count)


if __name__ == "__main__":
    main()
