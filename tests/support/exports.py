"""A reference loop, and helpers that write it as an export and read it back."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from edge_agent.files import ReadOptions, read_recordings

ROW_COUNT = 900
OP = np.round(50 + 9 * np.sin(np.arange(ROW_COUNT) / 20), 4)
PV = np.round(1200 + 3 * np.cos(np.arange(ROW_COUNT) / 20), 4)
START = datetime(2024, 2, 1, 23, 0, 20, tzinfo=UTC)
STOCKHOLM = ZoneInfo("Europe/Stockholm")


def generate_samples(start=START):
    return [(start + timedelta(seconds=10 * i), OP[i], PV[i]) for i in range(ROW_COUNT)]


def build_lines(header, format_line, start=START):
    return [header, *(format_line(*sample) for sample in generate_samples(start))]


def read_lines(directory, rows, **options):
    (directory / "loop.csv").write_text("\n".join(rows), encoding="utf-8")
    return read_recordings(directory / "loop.csv", ReadOptions(**options))


def assert_matches_reference(record):
    assert record.period_s == 10
    np.testing.assert_allclose(np.diff(record.time_s), 10, atol=0.01)
    np.testing.assert_allclose([record.op, record.pv], [OP, PV])
