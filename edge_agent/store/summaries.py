"""Writes each asset's hourly and daily summaries, within the retention period and the quota."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import orjson

from edge_agent.core.summaries import (
    DAY_S,
    EVALUATED,
    HOUR_S,
    HOURS_PER_DAY,
    IMPACT,
    OBSERVED,
    RETENTION_DAYS,
    Summary,
    SummarySeries,
    SummaryUpdate,
)
from edge_agent.store.database import get_used_bytes, open_database
from edge_agent.store.history import HistoryConfig, limit_log_size
from edge_agent.store.summary_format import (
    ASSET_NUMBER_BITS,
    FILE_NAME,
    MIGRATIONS,
    create_row_key,
    encode_values,
)
from edge_agent.store.summary_reader import SummaryReader, get_plant_table

MAX_QUOTA_FRACTION = 0.8  # of `history.quota_mb`; recordings have all that summaries do not use
MAX_LOG_FRACTION = 0.1  # of that share
ROUNDING_TOLERANCE = 0.01  # of a stored fraction

# By step and by hour or day, then by asset number.
_PlantChanges = dict[tuple[int, int], dict[int, Summary]]


class SummaryStore:
    def __init__(self, directory: Path, config: HistoryConfig) -> None:
        self.database = open_database(directory / FILE_NAME, MIGRATIONS, durable=False)
        self.evicted_count = 0  # rows of `hours`: one asset's day each
        self._quota_bytes = config.quota_mb * 1e6 * MAX_QUOTA_FRACTION
        self._log_bytes = limit_log_size(self.database, self._quota_bytes * MAX_LOG_FRACTION)

    def get_size_bytes(self) -> int:
        """Including the bound of the write-ahead log."""
        return get_used_bytes(self.database) + self._log_bytes

    def load_recorder_states(self) -> list[tuple[str, bytes]]:
        query = "SELECT id, state FROM recorder_states JOIN assets ON number = asset"
        return self.database.execute(query).fetchall()

    def is_task_completed(self, name: str) -> bool:
        query = "SELECT 1 FROM completed_tasks WHERE name = ?"
        return self.database.execute(query, (name,)).fetchone() is not None

    def mark_task_completed(self, name: str) -> None:
        with self.database as database:
            database.execute("INSERT OR IGNORE INTO completed_tasks VALUES (?)", (name,))

    def save_updates(self, updates: Iterable[SummaryUpdate], now_s: float) -> None:
        """An hour replaces the stored one unless that has more observed time, so it may repeat."""
        reader = SummaryReader(self.database)
        plant_changes: _PlantChanges = defaultdict(dict)
        with self.database:
            for update in updates:
                number = self._save_asset(update)
                days: dict[int, dict[int, Summary]] = defaultdict(dict)
                for hour, summary in update.hours.items():
                    days[hour // HOURS_PER_DAY][hour % HOURS_PER_DAY] = summary
                for day, hours in days.items():
                    self._save_day(reader, number, day, hours, plant_changes)
            for (step_s, key), summaries in plant_changes.items():
                self._save_plant_row(reader, step_s, key, summaries)
        self._delete_old_days(int(now_s // DAY_S))

    def _save_asset(self, update: SummaryUpdate) -> int:
        database = self.database
        database.execute("INSERT OR IGNORE INTO assets (id) VALUES (?)", (update.asset_id,))
        query = "SELECT number, time_s FROM assets WHERE id = ?"
        number, time_s = database.execute(query, (update.asset_id,)).fetchone()
        if update.recorder_state:
            query = "INSERT OR REPLACE INTO recorder_states VALUES (?, ?)"
            database.execute(query, (number, update.recorder_state))
        if update.recorder_state or time_s is None or time_s < update.time_s:
            query = "UPDATE assets SET time_s = ? WHERE number = ?"
            database.execute(query, (update.time_s, number))
        return number

    def _save_day(
        self,
        reader: SummaryReader,
        number: int,
        day: int,
        hours: Mapping[int, Summary],
        plant_changes: _PlantChanges,
    ) -> None:
        """`hours` are keyed by the hour of `day`."""
        key = create_row_key(day, number)
        query = "SELECT layout, data FROM hours WHERE key = ?"
        row = self.database.execute(query, (key,)).fetchone()
        if not row and self.database.execute("SELECT 1 FROM days WHERE key = ?", (key,)).fetchone():
            self.evicted_count += 1  # the day's other hours are already evicted
            return
        series = (row and reader.decode_row(*row)) or SummarySeries.create_empty([], HOURS_PER_DAY)
        minimum_observed = series.get_column(OBSERVED) * (1 - ROUNDING_TOLERANCE)
        hours = {
            hour: summary
            for hour, summary in hours.items()
            if summary.get(OBSERVED, 0) >= minimum_observed[hour]
        }
        series = series.replace_intervals(hours)
        day_summary = series.summarize()
        self._save_row("hours", key, series)
        self._save_row("days", key, SummarySeries.from_summary(day_summary))
        plant_changes[DAY_S, day][number] = day_summary
        for hour, summary in hours.items():
            plant_changes[HOUR_S, day * HOURS_PER_DAY + hour][number] = summary

    def _save_row(self, table: str, key: int, series: SummarySeries) -> None:
        database, day, names = self.database, key >> ASSET_NUMBER_BITS, orjson.dumps(series.columns)
        query = "SELECT number, last_day FROM layouts WHERE names = ?"
        layout, last_day = database.execute(query, (names,)).fetchone() or (None, day)
        if layout is None or last_day < day:
            query = "INSERT OR REPLACE INTO layouts VALUES (?, ?, ?)"
            layout = database.execute(query, (layout, names, day)).lastrowid
        query = f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)"
        database.execute(query, (key, layout, encode_values(series.values)))

    def _save_plant_row(
        self, reader: SummaryReader, step_s: int, key: int, summaries: Mapping[int, Summary]
    ) -> None:
        empty = np.zeros((2, 0), np.float32)
        stored = next(reader.load_plant_rows(step_s, range(key, key + 1)), empty)
        values = np.zeros((2, max(stored.shape[1], max(summaries) + 1)), np.float32)
        values[:, : stored.shape[1]] = stored
        for row, column in enumerate((EVALUATED, IMPACT)):
            values[row, list(summaries)] = [item.get(column, 0) for item in summaries.values()]
        query = f"INSERT OR REPLACE INTO {get_plant_table(step_s)} VALUES (?, ?)"
        self.database.execute(query, (key, encode_values(values)))

    def _delete_old_days(self, today: int) -> None:
        """Retention counts stored days, past and future apart, so no wrong clock expires any."""
        days = [row[0] for row in self.database.execute("SELECT key FROM plant_days ORDER BY key")]
        past, future = [day for day in days if day <= today], [day for day in days if day > today]
        for day in past[: -RETENTION_DAYS - 1] + future[: -RETENTION_DAYS - 1]:
            self._delete_day(day)
        # Past the quota, the hours of old days go first, and then those days. The two newest
        # days stay, as they may still be written.
        evictable = past[:-2] + future[:-2]
        for delete in (self._evict_hours, self._delete_day):
            for day in evictable:
                if self.get_size_bytes() <= self._quota_bytes:
                    return
                delete(day)

    def _evict_hours(self, day: int) -> None:
        with self.database as database:
            query = "DELETE FROM hours WHERE key >= ? AND key < ?"
            cursor = database.execute(query, (create_row_key(day), create_row_key(day + 1)))
        self.evicted_count += cursor.rowcount

    def _delete_day(self, day: int) -> None:
        keys_per_day = {"hours": create_row_key(1), "days": create_row_key(1)}
        keys_per_day |= {"plant_hours": HOURS_PER_DAY, "plant_days": 1}
        with self.database as database:
            for table, count in keys_per_day.items():
                query = f"DELETE FROM {table} WHERE key >= ? AND key < ?"
                database.execute(query, (day * count, (day + 1) * count))
            database.execute(
                "DELETE FROM layouts WHERE last_day < (SELECT min(key) FROM plant_days)"
            )
