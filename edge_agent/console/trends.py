"""A measurement point's trend over its stored recordings."""

from functools import lru_cache
from typing import Any

from edge_agent.assets.recording import Recording
from edge_agent.assets.registry import get_asset_type
from edge_agent.store.async_storage import AsyncStorage

MAX_TREND_POINTS = 500
CACHED_TRENDS = 20
READS_PER_BATCH = 10  # recordings read before the storage thread is released


class TrendCache:
    """Caches trend points, so that a page that refreshes reads each recording once."""

    def __init__(self, storage: AsyncStorage) -> None:
        self._storage = storage
        self._get_point = lru_cache(CACHED_TRENDS * MAX_TREND_POINTS)(self._read_point)

    async def load_trend(self, kind: str, asset_id: str, point_id: str, channel: int) -> list[Any]:
        storage, points = self._storage, []
        list_numbers = storage.history.list_recording_numbers
        numbers = await storage.run(list_numbers, asset_id, point_id, MAX_TREND_POINTS)
        while numbers:
            points += await storage.run(self._read_batch, numbers, kind, channel)
        return points

    def _read_batch(self, numbers: list[int], kind: str, channel: int) -> list[Any]:
        """Consumes `numbers` from the end."""
        miss_limit = self._get_point.cache_info().misses + READS_PER_BATCH
        points = []
        while numbers and self._get_point.cache_info().misses < miss_limit:
            if point := self._get_point(numbers.pop(), kind, channel):
                points.append(point)
        return points

    def _read_point(self, number: int, kind: str, channel: int) -> Any:
        blob = self._storage.history.load_recording(number)
        if blob is None or (recording := Recording.from_bytes(blob)).kind != kind:
            return None
        return get_asset_type(kind).plotter.compute_trend_point(recording.window, channel)
