"""Measures the CPU time of `plantwatch diagnose`, and of its reader against pandas.

POLARS_MAX_THREADS=1 python -m benchmarks.files [--year]
"""

import os
import shutil
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
import polars as pl
import scipy.io

from benchmarks.meter import measure_process_cost
from edge_agent.assets.loop.simulator.loops import simulate_loop
from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.files import read_recordings

DAY_S = 86_400
ROUNDS = 3
ROLES = ["op", "pv", "sp"]
LOOP = simulate_loop(np.random.default_rng(0), "stiction", 4000)
PANDAS_SCRIPT = """
import pandas, sys
for path in sys.argv[1:]:
    pandas.read_csv(path, parse_dates={dates})
"""


def build_loop_table(row_count, first_row=0):
    """Build a table of a loop with stiction, sampled at 1 Hz."""
    steps = np.arange(first_row, first_row + row_count)
    signals = {role: getattr(LOOP, role).astype(float).round(4)[steps % 4000] for role in ROLES}
    return pl.DataFrame({"time": np.datetime64("2023-01-01", "ms") + steps * 1000} | signals)


def write_days(path, days):
    with path.open("wb") as file:
        for day in range(days):
            table = build_loop_table(DAY_S, day * DAY_S)
            table.write_csv(file, include_header=not day, datetime_format="%F %T")
    return path


def write_plant(path, loop_count, row_count):
    """Write a wide export with three columns per loop."""
    table = build_loop_table(row_count)
    tags = {f"FIC{n}.{role}": table[role] for n in range(loop_count) for role in ROLES}
    table.select("time", **tags).write_csv(path, datetime_format="%F %T")
    return path


def write_formats(directory, row_count):
    """Write one loop in every format that supports loops."""
    directory.mkdir()
    table = build_loop_table(row_count)
    table.write_csv(directory / "iso.csv", datetime_format="%F %T")
    table.write_csv(directory / "quoted.csv", datetime_format="%F %T", quote_style="always")
    table.write_csv(
        directory / "german.csv", separator=";", decimal_comma=True, datetime_format="%d.%m.%Y %T"
    )
    table.unpivot(ROLES, index="time").write_csv(directory / "long.csv", datetime_format="%F %T")
    table.write_parquet(directory / "loop.parquet")
    table.write_excel(directory / "loop.xlsx")
    arrays = {role: table[role].to_numpy() for role in ROLES} | {"Ts": 1}
    np.savez(directory / "loop.npz", **arrays)
    scipy.io.savemat(directory / "loop.mat", arrays)
    return sorted(directory.iterdir())


def write_waveform(path, seconds):
    rng = np.random.default_rng(0)
    capture = simulate_machine(rng, "outer", draw_machine(rng, rate_hz=12000), seconds=seconds)
    if path.suffix == ".wav":
        scipy.io.wavfile.write(path, 12000, capture.samples)
    else:
        time_s = np.arange(len(capture.samples)) / 12000
        pl.DataFrame({"time_s": time_s, "g": capture.samples[:, 0]}).write_csv(
            path, float_precision=6
        )
    return path


def copy_file(path, count):
    return [Path(shutil.copy(path, path.with_stem(f"{path.stem}{n}"))) for n in range(count)]


def measure_diagnose(title, paths, rounds=ROUNDS):
    command = [Path(sys.executable).with_name("plantwatch"), "diagnose", "--json", *paths]
    print(f"{title}\n  diagnose: {measure_process_cost(command, rounds)}")


def measure_read_times(paths, readers, rounds=ROUNDS):
    """Return each reader's minimum CPU time in seconds over `rounds` interleaved rounds."""

    def measure_once(read):
        start_s = time.process_time()
        for path in paths:
            read(path)
        return time.process_time() - start_s

    return np.min([[measure_once(read) for read in readers] for _ in range(rounds)], axis=0)


def compare_with_pandas(title, paths, dates=("time",), rounds=ROUNDS):
    measure_diagnose(title, paths, rounds)
    pandas_command = [sys.executable, "-c", PANDAS_SCRIPT.format(dates=list(dates)), *paths]
    print(f"  a pandas script that only reads: {measure_process_cost(pandas_command, rounds)}")
    readers = [read_recordings, partial(pd.read_csv, parse_dates=list(dates))]
    plantwatch_s, pandas_s = measure_read_times(paths, readers, rounds)
    print(
        f"  reading: {plantwatch_s:.4f} s; pandas {pandas_s:.4f} s; "
        f"speed-up {pandas_s / plantwatch_s:.2f}"
    )


@click.command()
@click.option("--year", is_flag=True, help="Also a year, which needs 1.5 GB of disk.")
def main(year):
    if os.environ.get("POLARS_MAX_THREADS") != "1":
        raise click.UsageError("set POLARS_MAX_THREADS=1, as pandas reads on one thread")
    with TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        # Both programs start from bytecode, as they do after an ordinary install.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(directory / "bytecode"))
        small_path = directory / "small.csv"
        build_loop_table(1000).write_csv(small_path, datetime_format="%F %T")
        for count in (1, 100, 1000):
            compare_with_pandas(f"{count:,} × 1,000 rows", copy_file(small_path, count))
        for days in (3, 30):
            compare_with_pandas(f"{days} days at 1 Hz", [write_days(directory / "days.csv", days)])
        if year:
            compare_with_pandas(
                "a year at 1 Hz", [write_days(directory / "days.csv", 365)], rounds=1
            )
        for loop_count in (50, 500):
            compare_with_pandas(
                f"{loop_count} loops × 5,000 rows",
                [write_plant(directory / "plant.csv", loop_count, 5000)],
            )
        wav = write_waveform(directory / "short.wav", 10)
        for count in (1, 10, 100):
            measure_diagnose(f"{count} × 10 s of WAV at 12 kHz", copy_file(wav, count))
        measure_diagnose("100 s of WAV", [write_waveform(directory / "long.wav", 100)])
        compare_with_pandas(
            "100 × 10 s of CSV", copy_file(write_waveform(directory / "g.csv", 10), 100), dates=()
        )
        for row_count in (10_000, 100_000):
            for path in write_formats(directory / f"rows{row_count}", row_count):
                (elapsed_s,) = measure_read_times([path], [read_recordings])
                print(f"reading {row_count:,} rows of {path.name}: {elapsed_s * 1000:.1f} ms")


if __name__ == "__main__":
    main()
