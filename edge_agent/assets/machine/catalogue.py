"""The fault orders of common deep groove ball bearings, by bearing number."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from edge_agent.assets.machine.geometry import compute_fault_orders
from edge_agent.core.signals import Orders

BALL_DIAMETER_FRACTION = 0.3  # of the outside diameter minus the bore

# For bore codes 00 to 24: the bore and outside diameter of ISO 15 in mm, and the usual ball count.
_BORE_CODES = (*range(23), 24)
_BORES_MM = (10, 12, 15, 17, *(5 * code for code in _BORE_CODES[4:]))
_SERIES = {
    "60": (
        "26 28 32 35 42 47 55 62 68 75 80 90 95 100 110 115 125 130 140 145 150 160 170 180",
        "7 8 9 10 9 10 11 11 12 13 14 13 14 15 14 15 14 15 14 15 15 14 14 15",
    ),
    "62": (
        "30 32 35 40 47 52 62 72 80 85 90 100 110 120 125 130 140 150 160 170 180 190 200 215",
        "8 7 8 8 8 9 9 9 9 10 10 10 10 10 10 11 10 11 10 10 10 10 10 10",
    ),
    "63": (
        "35 37 42 47 52 62 72 80 90 100 110 120 130 140 150 160 170 180 190 200 215 225 240 260",
        "6 6 7 7 7 7 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8 8",
    ),
}
# The ball count and the ratio of ball to pitch diameter, where they are known.
_KNOWN_GEOMETRIES = {"6203": (8, 0.2656 / 1.122), "6205": (9, 0.3126 / 1.537), "6309": (8, 0.238)}
# An optional maker, the number, then suffixes for seals, clearance or cage, as in SKF 6205-2RS/C3.
_DESIGNATION = re.compile(r"(?:[A-Z]{1,8}[ .-]*)?(\d{4,5}?)(?:2[RZ].*|\D.*)?")


class BearingEntry(NamedTuple):
    orders: Orders
    is_estimated: bool = False


Catalogue = Mapping[str, BearingEntry]  # by normalized designation


def estimate_bearing(bore_mm: float, outside_mm: float, ball_count: int) -> BearingEntry:
    ball_mm, pitch_mm = BALL_DIAMETER_FRACTION * (outside_mm - bore_mm), (outside_mm + bore_mm) / 2
    return BearingEntry(compute_fault_orders(ball_count, ball_mm / pitch_mm), is_estimated=True)


BUILT_IN_CATALOGUE: Catalogue = {
    f"{series}{code:02}": estimate_bearing(bore_mm, int(outside_mm), int(ball_count))
    for series, (diameters, counts) in _SERIES.items()
    for code, bore_mm, outside_mm, ball_count in zip(
        _BORE_CODES, _BORES_MM, diameters.split(), counts.split(), strict=True
    )
} | {
    number: BearingEntry(compute_fault_orders(*geometry))
    for number, geometry in _KNOWN_GEOMETRIES.items()
}


def normalize_designation(designation: str) -> str:
    return re.sub(r"[\s_-]", "", designation.upper())


def find_bearing(designation: str, site_catalogue: Catalogue) -> BearingEntry:
    """Look up the whole `designation`, then its number. Raise ValueError if neither is listed."""
    match = _DESIGNATION.fullmatch(designation.strip().upper())
    number = match[1] if match else ""
    entry = (
        site_catalogue.get(normalize_designation(designation))
        or site_catalogue.get(number)
        or BUILT_IN_CATALOGUE.get(number)
    )
    if entry is None:
        raise ValueError(
            f"bearing {designation!r} is not in the catalogue, which has 6000 to 6024, 6200 to "
            "6224 and 6300 to 6324: give its orders, or add it to the site's bearing catalogue"
        )
    return entry
