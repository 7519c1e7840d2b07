"""Reads the hourly and daily summaries, from any thread or process."""

import logging
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.summaries import DAY_S, HOUR_S, HOURS_PER_DAY, Summary, SummarySeries, Values
from edge_agent.store.summary_format import (
    ASSET_NUMBER_BITS,
    FILE_NAME,
    MIGRATIONS,
    create_row_key,
    decode_values,
)

log = logging.getLogger(__name__)

# Data that ends longer ago than this, as after a replay, is shown up to its own end.
MAX_DATA_AGE_S = 7 * DAY_S
MAX_CLOCK_LEAD_S = HOUR_S


class PlantSeries(NamedTuple):
    """Each has a row for each asset, and a column for each interval."""

    evaluated_s: Values
    impact_integrals: Values  # the impact multiplied by `evaluated_s`

    def compute_impacts(self) -> Values:
        """NaN where the asset was not evaluated."""
        with np.errstate(invalid="ignore"):
            return self.impact_integrals / self.evaluated_s

    def sum_intervals(self, start: int, stop: int | None = None) -> "PlantSeries":
        """The intervals from index `start` to `stop` as one, in one-dimensional arrays."""
        return PlantSeries(*(values[:, start:stop].sum(axis=1) for values in self))


class SummaryReader:
    """Hours and days are numbered from the epoch, and each range excludes its end."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._layouts: dict[int, list[str]] = {}

    def find_end_s(self, now_s: float, asset_id: str | None = None) -> float:
        """`now_s`, or the time of the newest data if no data is near `now_s`."""
        where, values = ("TRUE", []) if asset_id is None else ("id = ?", [asset_id])
        query = (
            "SELECT max(CASE WHEN time_s <= ? THEN time_s END), max(time_s)"
            f" FROM assets WHERE {where}"
        )
        past_s, newest_s = self._database.execute(
            query, (now_s + MAX_CLOCK_LEAD_S, *values)
        ).fetchone()
        if newest_s is None or (past_s is not None and past_s > now_s - MAX_DATA_AGE_S):
            return max(now_s, past_s or now_s)
        return float(newest_s)

    def find_data_range_s(self) -> tuple[float, float] | None:
        """The start of the first stored hour, and the end of the newest data."""
        query = "SELECT min(key), (SELECT max(time_s) FROM assets) FROM plant_hours"
        first_hour, newest_s = self._database.execute(query).fetchone()
        return None if first_hour is None else (first_hour * HOUR_S, newest_s)

    def load_days(self, asset_id: str, start_day: int, end_day: int) -> SummarySeries:
        rows = self._load_rows("days", asset_id, range(start_day, end_day))
        parts = {day - start_day: row for day, row in rows.items()}
        return SummarySeries.from_parts(parts, end_day - start_day)

    def load_hours(self, asset_id: str, start_hour: int, end_hour: int) -> SummarySeries:
        days = range(start_hour // HOURS_PER_DAY, -(-end_hour // HOURS_PER_DAY))
        rows = self._load_rows("hours", asset_id, days)
        parts = {(day - days.start) * HOURS_PER_DAY: row for day, row in rows.items()}
        series = SummarySeries.from_parts(parts, len(days) * HOURS_PER_DAY)
        offset = days.start * HOURS_PER_DAY
        return series.slice_intervals(start_hour - offset, end_hour - offset)

    def load_summary(self, asset_id: str, start_hour: int, end_hour: int) -> Summary:
        """The whole range as one interval. A partial day is absent if its hours were evicted."""
        head, days, tail = _split_hours(start_hour, end_hour)
        parts = {
            0: self.load_hours(asset_id, head.start, head.stop),
            len(head): self.load_days(asset_id, days.start, days.stop),
        }
        if tail:
            parts[len(head) + len(days)] = self.load_hours(asset_id, tail.start, tail.stop)
        durations = np.repeat([1, HOURS_PER_DAY, 1], [len(head), len(days), len(tail)])
        series = SummarySeries.from_parts(parts, len(durations))
        return series.summarize(durations.astype(np.float32))

    def load_plant_series(self, asset_ids: Sequence[str], edge_hours: Sequence[int]) -> PlantSeries:
        """An interval between each two consecutive `edge_hours`."""
        numbers = dict(self._database.execute("SELECT id, number FROM assets").fetchall())
        totals = np.zeros(
            (2, len(edge_hours) - 1, max(numbers.values(), default=0) + 1), np.float32
        )
        for index, (start_hour, end_hour) in enumerate(pairwise(edge_hours)):
            head, days, tail = _split_hours(start_hour, end_hour)
            for keys, step_s in ((head, HOUR_S), (days, DAY_S), (tail, HOUR_S)):
                for fractions, impacts in self.load_plant_rows(step_s, keys):
                    totals[0, index, : len(fractions)] += fractions * step_s
                    totals[1, index, : len(fractions)] += fractions * step_s * impacts
        indices = np.array([numbers.get(asset_id, 0) for asset_id in asset_ids], int)  # 0 is unused
        return PlantSeries(totals[0].T[indices], totals[1].T[indices])

    def load_plant_rows(self, step_s: int, keys: range) -> Iterator[Values]:
        """The stored ones of the hours or days `keys`, each as (evaluated fractions, impacts)."""
        query = f"SELECT data FROM {get_plant_table(step_s)} WHERE key >= ? AND key < ?"
        for (data,) in self._database.execute(query, (keys.start, keys.stop)).fetchall():
            if (values := _decode_intact_values(data, 2)) is not None:
                yield values

    def decode_row(self, layout: int, data: bytes) -> SummarySeries | None:
        """None if the row is damaged."""
        if layout not in self._layouts:
            query = "SELECT names FROM layouts WHERE number = ?"
            row = self._database.execute(query, (layout,)).fetchone()
            self._layouts[layout] = orjson.loads(row[0]) if row else []
        values = _decode_intact_values(data, len(self._layouts[layout]))
        return None if values is None else SummarySeries(self._layouts[layout], values)

    def _load_rows(self, table: str, asset_id: str, days: range) -> dict[int, SummarySeries]:
        query = (
            f"SELECT item.key, layout, data FROM assets, json_each(?) AS day CROSS JOIN {table}"
            " AS item ON item.key = day.value + assets.number WHERE assets.id = ?"
        )
        keys = orjson.dumps([create_row_key(day) for day in days]).decode()
        return {
            key >> ASSET_NUMBER_BITS: row
            for key, layout, data in self._database.execute(query, (keys, asset_id)).fetchall()
            if (row := self.decode_row(layout, data))
        }


@contextmanager
def open_summary_reader(directory: Path) -> Iterator[SummaryReader]:
    """A consistent, read-only view of the state `directory`. It is empty without the file."""
    path = directory / FILE_NAME
    try:
        is_stored = path.exists()
        uri = f"{path.absolute().as_uri()}?mode=ro" if is_stored else ":memory:"
        with closing(sqlite3.connect(uri, uri=True)) as database:
            if not is_stored:
                database.executescript(";".join(MIGRATIONS))
            database.execute("BEGIN")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > len(MIGRATIONS):
                raise PlantwatchError(f"{path} has format {version}: upgrade Plantwatch")
            yield SummaryReader(database)
    except (sqlite3.Error, OSError, orjson.JSONDecodeError) as error:
        raise PlantwatchError(f"cannot read the history in {directory}: {error}") from error


def get_plant_table(step_s: int) -> str:
    return "plant_hours" if step_s == HOUR_S else "plant_days"


def _split_hours(start_hour: int, end_hour: int) -> tuple[range, range, range]:
    """The hours before the first whole day, the whole days, and the hours after the last."""
    days = range(-(-start_hour // HOURS_PER_DAY), end_hour // HOURS_PER_DAY)
    if not days:
        return range(start_hour, end_hour), range(0), range(0)
    head = range(start_hour, days.start * HOURS_PER_DAY)
    return head, days, range(days.stop * HOURS_PER_DAY, end_hour)


def _decode_intact_values(data: bytes, row_count: int) -> Values | None:
    try:
        return decode_values(data, row_count)
    except (zlib.error, ValueError, TypeError) as error:
        log.warning("a damaged row of %s is skipped: %s", FILE_NAME, error)
        return None
