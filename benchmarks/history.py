"""Measures the history's size and its read and write costs, on a simulated plant of loops.

python -m benchmarks.history
"""

import sqlite3
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
import numpy as np

from edge_agent.config.agent import AgentConfig
from edge_agent.console.period_report import render_period_report
from edge_agent.core.summaries import DAY_S, HOUR_S, SummaryUpdate
from edge_agent.daemon.summaries import ASSETS_PER_INTERVAL, INTERVAL_S
from edge_agent.store.impact_trends import load_impact_trends
from edge_agent.store.summaries import SummaryStore
from edge_agent.store.summary_format import ASSET_NUMBER_BITS, FILE_NAME, encode_values
from edge_agent.store.summary_reader import SummaryReader, open_summary_reader
from tests.support.plant import make_loop_config, make_settings
from tests.support.summaries import make_hour

DISTINCT_ASSETS = 20  # the store writes these, and their rows are copied for the others
HEALTHY_INDICATORS, FAULTY_INDICATORS = 7, 10  # that vary; two more are constant
HOURLY_SPREAD = 0.15  # of each indicator, relative to its mean


def simulate_hours(rng, hours):
    """A loop that is faulty for a quarter of the time, in episodes of about two weeks."""
    means, summaries, impact = 10 ** rng.uniform(-1, 3, FAULTY_INDICATORS), {}, 0
    for hour in hours:
        if rng.random() < (1 / 336 if impact else 1 / 1008):
            impact = 0 if impact else rng.uniform(20, 90)
        values = means * rng.lognormal(0, HOURLY_SPREAD, len(means))
        values = [0, 0, *values[: None if impact else HEALTHY_INDICATORS]]
        summary = make_hour(impact * rng.normal(1, 0.03))
        del summary["indicator:valve_travel_op_per_hour:"]
        summaries[hour] = summary | {f"indicator:x{n}:": value for n, value in enumerate(values)}
    return summaries


def fill_store(store, asset_ids, day_count, now_s):
    """Return the number of days that have hours, after the quota is applied."""
    rng, end_hour = np.random.default_rng(0), int(now_s // HOUR_S)
    hours = range(end_hour - 24 * day_count, end_hour)
    for asset_id in asset_ids[:DISTINCT_ASSETS]:
        store.save_updates([SummaryUpdate(asset_id, simulate_hours(rng, hours), now_s)], now_s)
    originals = np.arange(len(asset_ids)) % DISTINCT_ASSETS
    with store.database as database:
        rows = [(asset_id, now_s) for asset_id in asset_ids[DISTINCT_ASSETS:]]
        database.executemany("INSERT INTO assets VALUES (NULL, ?, ?)", rows)
        for step_s, table in ((HOUR_S, "plant_hours"), (DAY_S, "plant_days")):
            for (key,) in database.execute(f"SELECT key FROM {table}").fetchall():
                (values,) = SummaryReader(database).load_plant_rows(step_s, range(key, key + 1))
                values = values[:, np.r_[0, originals + 1]]
                values[1] *= rng.normal(1, 0.03, len(values[1]))  # copies would compress too well
                query = f"UPDATE {table} SET data = ? WHERE key = ?"
                database.execute(query, (encode_values(values), key))
    for table in ("hours", "days"):
        rows_by_day = defaultdict(list)
        for key, layout, data in store.database.execute(f"SELECT * FROM {table} ORDER BY key"):
            rows_by_day[key >> ASSET_NUMBER_BITS].append((layout, data))
        store.database.execute(f"DELETE FROM {table}")
        for day, rows in rows_by_day.items():
            copies = enumerate(originals.tolist(), (day << ASSET_NUMBER_BITS) + 1)
            with store.database as database:
                query = f"INSERT INTO {table} VALUES (?, ?, ?)"
                database.executemany(query, ((key, *rows[index]) for key, index in copies))
    store.save_updates([], now_s)
    first_key = store.database.execute("SELECT min(key) FROM hours").fetchone()[0]
    return min(day_count, int(now_s // DAY_S) - (first_key >> ASSET_NUMBER_BITS))


def print_cost(name, function, *arguments):
    start_s, start_cpu_s = time.perf_counter(), time.process_time()
    function(*arguments)
    elapsed_s, cpu_s = time.perf_counter() - start_s, time.process_time() - start_cpu_s
    click.echo(f"{name}: {1000 * elapsed_s:,.0f} ms, {1000 * cpu_s:,.0f} ms of CPU")


def load_asset_month(directory, asset_id, now_s):
    with open_summary_reader(directory) as reader:
        reader.load_hours(asset_id, int(now_s // HOUR_S) - 720, int(now_s // HOUR_S))


@click.command(help=__doc__)
@click.option("--assets", default=10_000, type=click.IntRange(min=ASSETS_PER_INTERVAL))
@click.option("--days", default=400)
def main(assets, days):
    now_s, ids = time.time(), [f"L{number}" for number in range(assets)]
    with tempfile.TemporaryDirectory() as name:
        directory, loops = Path(name), [make_loop_config(asset_id) for asset_id in ids]
        settings = make_settings(loops=loops, machines=[], state_dir=directory)
        config = AgentConfig.model_validate(settings)
        store = SummaryStore(directory, config.history)
        hourly_days = fill_store(store, ids, days, now_s)
        store.database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        size_mb = (directory / FILE_NAME).stat().st_size / 1e6
        click.echo(
            f"SQLite {sqlite3.sqlite_version}: {size_mb:,.0f} MB, {hourly_days} days by hour"
        )
        hours = simulate_hours(np.random.default_rng(1), [int(now_s // HOUR_S)])
        updates = [SummaryUpdate(asset_id, hours, now_s) for asset_id in ids[:ASSETS_PER_INTERVAL]]
        print_cost(f"one save, every {INTERVAL_S:g} s", store.save_updates, updates, now_s)
        click.echo(f"  it wrote {(directory / f'{FILE_NAME}-wal').stat().st_size / 1000:.0f} kB")
        print_cost("trends of all assets", load_impact_trends, directory, ids, now_s)
        print_cost("one asset's month", load_asset_month, directory, ids[-1], now_s)
        for period_days in (7, 30, 365):
            period = now_s - period_days * DAY_S, now_s
            print_cost(f"report of {period_days} days", render_period_report, config, *period)
        store.database.close()


if __name__ == "__main__":
    main()
