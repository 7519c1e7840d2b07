"""The parameters of an asset whose record comes from a file, and so has no configuration."""

from dataclasses import dataclass
from pathlib import Path

from edge_agent.assets.machine.catalogue import find_bearing
from edge_agent.assets.machine.catalogue_file import read_catalogue
from edge_agent.assets.machine.zones import (
    DEFAULT_FOUNDATION,
    DEFAULT_GROUP,
    DEFAULT_ZONE_LIMITS,
    ZONE_LIMITS,
    ZoneLimits,
)
from edge_agent.core.signals import Orders


@dataclass(frozen=True, slots=True)
class RecordOptions:
    orders: Orders | None = None
    is_geometry_estimated: bool = False
    zone_limits: ZoneLimits = DEFAULT_ZONE_LIMITS


DEFAULT_RECORD_OPTIONS = RecordOptions()


def create_record_options(
    orders: list[float] | None,
    bearing: str | None,
    bearing_catalogue: Path | None,
    iso_group: str | None,
    foundation: str | None,
) -> RecordOptions:
    """From the command-line options of the same names. Raise ValueError if they are invalid."""
    limits = ZONE_LIMITS[int(iso_group or DEFAULT_GROUP), foundation or DEFAULT_FOUNDATION]
    if bearing is None:
        return RecordOptions(Orders(*orders) if orders else None, zone_limits=limits)
    if orders:
        raise ValueError("give --bearing or --orders, not both")
    entry = find_bearing(bearing, read_catalogue(bearing_catalogue))
    return RecordOptions(entry.orders, entry.is_estimated, limits)
