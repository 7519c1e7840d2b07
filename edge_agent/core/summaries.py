"""An asset's findings, impact and indicators, summarised by hour or by day as named columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_agent.core.finding import Severity

HOUR_S, DAY_S, HOURS_PER_DAY = 3600, 86400, 24
RETENTION_DAYS = 400

# A column's name is its kind and its qualifiers, joined by colons. These kinds are fractions of
# the interval, and are 0 where absent:
OBSERVED = "observed"  # windows arrived
EVALUATED = "evaluated"  # the main finding had a verdict; with a fault id, that fault had one
FAULT = "fault"  # with a fault id, a diagnosis and a severity
UNKNOWN = "unknown"  # with the main finding's reason code
SOURCE = "source"  # with the id of the loop whose cycle disturbed this one
# These are means, and are NaN where absent:
IMPACT = "impact"  # over the evaluated time
INTERVAL = "interval"  # between windows, in seconds, over the observed time
INDICATOR = "indicator"  # with a name and a point id, over the observed time

Summary = Mapping[str, float]  # one interval's values, by column
Values = NDArray[np.float32]


class SummaryUpdate(NamedTuple):
    """An asset's new or changed hours, keyed by the number of hours since the epoch."""

    asset_id: str
    hours: Mapping[int, Summary]
    time_s: float  # the end of its data
    recorder_state: bytes = b""  # lets the recorder continue the last hour after a restart


class FaultShare(NamedTuple):
    """`fraction` is the part of the fault's evaluated time in which it was found."""

    fault: str
    diagnosis: str  # the most frequent one
    severity: Severity  # the most frequent one of that diagnosis
    fraction: float


@lru_cache(maxsize=4096)
def format_column(kind: str, *qualifiers: str) -> str:
    """Cached, so that the summaries of a whole plant share the strings."""
    return ":".join((kind, *qualifiers))


def is_mean_column(column: str) -> bool:
    return column.startswith((IMPACT, INTERVAL, INDICATOR))


def select_columns(summary: Summary, kind: str) -> dict[str, float]:
    """The values of the columns of `kind`, by their joined qualifiers."""
    prefix = f"{kind}:"
    return {
        column.removeprefix(prefix): value
        for column, value in summary.items()
        if column.startswith(prefix)
    }


def list_fault_shares(summary: Summary) -> list[FaultShare]:
    """One entry for each fault that was found, the most frequent first."""
    shares: dict[str, FaultShare] = {}
    fractions = select_columns(summary, FAULT)
    for key in sorted(fractions, key=fractions.__getitem__, reverse=True):
        fault, _, qualifiers = key.partition(":")
        diagnosis, _, severity = qualifiers.rpartition(":")
        share = shares.get(fault) or FaultShare(fault, diagnosis, Severity(severity), 0.0)
        fraction = share.fraction + fractions[key] / summary[format_column(EVALUATED, fault)]
        shares[fault] = share._replace(fraction=min(fraction, 1.0))
    return sorted(shares.values(), key=lambda share: -share.fraction)


@dataclass(frozen=True, slots=True, eq=False)
class SummarySeries:
    """`values` has a row for each of `columns`, and a column for each interval."""

    columns: Sequence[str]
    values: Values

    @classmethod
    def create_empty(cls, columns: Sequence[str], length: int) -> "SummarySeries":
        values = np.zeros((len(columns), length), np.float32)
        values[[is_mean_column(column) for column in columns]] = np.nan
        return cls(columns, values)

    @classmethod
    def from_parts(cls, parts: Mapping[int, "SummarySeries"], length: int) -> "SummarySeries":
        """`parts` are keyed by their first index."""
        columns = sorted({column for part in parts.values() for column in part.columns})
        series = cls.create_empty(columns, length)
        rows = {column: row for row, column in enumerate(columns)}
        for index, part in parts.items():
            stop = index + part.values.shape[1]
            series.values[[rows[column] for column in part.columns], index:stop] = part.values
        return series

    @classmethod
    def from_summary(cls, summary: Summary) -> "SummarySeries":
        return cls(list(summary), np.array(list(summary.values()), np.float32).reshape(-1, 1))

    def get_column(self, column: str) -> Values:
        if column in self.columns:
            return self.values[self.columns.index(column)]
        return self.create_empty([column], self.values.shape[1]).values[0]

    def sum_columns(self, kind: str, qualifier: str) -> Values:
        """The sum of the fraction columns of `kind` whose first qualifier is `qualifier`."""
        prefix = format_column(kind, qualifier, "")
        rows = [row for row, column in enumerate(self.columns) if column.startswith(prefix)]
        return self.values[rows].sum(axis=0)

    def slice_intervals(self, start: int, stop: int) -> "SummarySeries":
        return SummarySeries(self.columns, self.values[:, start:stop])

    def replace_intervals(self, summaries: Mapping[int, Summary]) -> "SummarySeries":
        """A copy in which the intervals at the keys of `summaries` have those values."""
        columns = sorted({*self.columns}.union(*summaries.values()))
        rows = {column: row for row, column in enumerate(columns)}
        series = self.create_empty(columns, self.values.shape[1])
        defaults = series.values[:, 0].copy()
        series.values[[rows[column] for column in self.columns]] = self.values
        for index, summary in summaries.items():
            series.values[:, index] = defaults
            series.values[[rows[column] for column in summary], index] = list(summary.values())
        return series

    def summarize(self, durations: Values | None = None) -> dict[str, float]:
        """All intervals as one, without its absent columns. `durations` default to equal ones."""
        weights = np.ones(self.values.shape, np.float64)
        weights[[is_mean_column(column) for column in self.columns]] = self.get_column(OBSERVED)
        if IMPACT in self.columns:
            weights[self.columns.index(IMPACT)] = self.get_column(EVALUATED)
        is_absent = np.isnan(self.values)
        weights[is_absent] = 0
        if durations is not None:
            weights *= durations
        sums = (np.where(is_absent, 0, self.values) * weights).sum(axis=1)
        totals = zip(self.columns, sums.tolist(), weights.sum(axis=1).tolist(), strict=True)
        return {
            column: total / weight
            for column, total, weight in totals
            if weight and (total or is_mean_column(column))
        }
