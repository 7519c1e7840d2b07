"""Filters and sorts the plant's assets, worst first by default."""

import math
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from edge_agent.assets.registry import get_asset_type
from edge_agent.core.plant import OscillationGroup
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.review.rows import COLUMNS, Row, get_indicator_specs
from edge_agent.review.status import STATE_INDEXES, AssetStatus

DEFAULT_SORT = "-impact"


@dataclass(frozen=True, slots=True)
class RankingQuery:
    """An empty filter matches every asset. `sort` is a column, with "-" for descending."""

    q: str = ""
    kind: str = ""  # an asset type's `id` or `model_kind`
    area: str = ""
    state: str = ""
    sort: str = ""

    @property
    def words(self) -> frozenset[str]:
        return frozenset(self.q.casefold().split())

    @property
    def sort_column(self) -> str:
        return (self.sort or DEFAULT_SORT).removeprefix("-")

    @property
    def is_sortable(self) -> bool:
        column = self.sort_column
        return column != "faults" and (column in COLUMNS or column in get_indicator_specs())


class Selection(NamedTuple):
    statuses: Sequence[AssetStatus]
    # These three ignore the query's `state`.
    asset_count: int
    state_counts: Counter[str]
    groups: Sequence[OscillationGroup]  # by the rank of their worst member


@dataclass
class AssetRanking:
    """Recomputes only the assets whose snapshots have changed. Use it from one thread."""

    impact_changes: Mapping[str, float] = field(default_factory=dict)  # by asset id
    _statuses: dict[str, AssetStatus] = field(default_factory=dict)
    _search_texts: dict[str, str] = field(default_factory=dict)
    _ranked: list[AssetStatus] | None = None

    def update_assets(self, assets: Sequence[AssetSnapshot]) -> None:
        statuses = self._statuses
        for asset in assets:
            if (status := statuses.get(asset.id)) is None or status.asset is not asset:
                statuses[asset.id], self._ranked = AssetStatus.from_snapshot(asset), None

    def select_assets(
        self, query: RankingQuery, note_matches: Mapping[str, Container[str]]
    ) -> Selection:
        """`note_matches` has, for each of `query.words`, the assets with a note containing it."""
        if self._ranked is None:
            self._ranked = sorted(self._statuses.values(), key=attrgetter("sort_key"))
        matches = self._ranked
        if query.kind:
            matches = [item for item in matches if query.kind in _get_kind_names(item.asset)]
        if query.area:
            matches = [item for item in matches if item.asset.area == query.area]
        for word in query.words:
            noted_ids = note_matches.get(word, ())
            matches = [
                item
                for item in matches
                if word in self._get_search_text(item.asset) or item.asset.id in noted_ids
            ]
        asset_count = len(matches)
        state_counts = Counter(chain.from_iterable(map(attrgetter("states"), matches)))
        groups = {group.id: group for item in matches if (group := item.asset.role.group)}
        if query.state:
            matches = [item for item in matches if query.state in item.states]
        if query.sort and query.is_sortable:
            matches = self._sort_statuses(matches, query.sort_column, query.sort.startswith("-"))
        return Selection(matches, asset_count, state_counts, list(groups.values()))

    def list_rows(self, statuses: Sequence[AssetStatus]) -> list[Row]:
        changes = self.impact_changes
        return [item.row | {"impact_change": changes.get(item.asset.id)} for item in statuses]

    def _get_search_text(self, asset: AssetSnapshot) -> str:
        if (text := self._search_texts.get(asset.id)) is None:
            parts = [asset.id, asset.description, asset.area, *asset.tags.values()]
            text = self._search_texts[asset.id] = "\n".join(parts).casefold()
        return text

    def _sort_statuses(
        self, statuses: Sequence[AssetStatus], column: str, is_descending: bool
    ) -> list[AssetStatus]:
        """Assets without a value come last, and ties keep their order."""
        keyed = [(self._get_sort_value(item, column), item) for item in statuses]
        present = [pair for pair in keyed if pair[0] is not None]
        present.sort(key=lambda pair: pair[0], reverse=is_descending)
        return [item for _, item in present] + [item for value, item in keyed if value is None]

    def _get_sort_value(self, status: AssetStatus, column: str) -> Any:
        if column == "state":
            return -STATE_INDEXES[status.states[0]]
        if column == "impact_change":
            return self.impact_changes.get(status.asset.id)
        value = status.row.get(column)
        if isinstance(value, str):
            return (math.inf, value.casefold()) if value else None
        return None if value is None else (value, "")


def _get_kind_names(asset: AssetSnapshot) -> tuple[str, str]:
    return asset.kind, get_asset_type(asset.kind).model_kind
