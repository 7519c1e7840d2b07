"""Polars and the `csv` fallback give the same result for any CSV that both can parse."""

import subprocess
import sys
from dataclasses import asdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_agent.core.errors import PlantwatchError
from edge_agent.files import ReadOptions, delimited, read_recordings
from tests.support.exports import assert_matches_reference, generate_samples

SAMPLES = generate_samples()[:250]
HEADERS = ["time,op,pv", "Time (min), F7.MV, F7.PV", "t,OP,PV,SP", "time,op,pv,mode", "time,a,b"]
TIME_FORMATS = ["%F %T", "%FT%T.%f", "%FT%TZ", "%s", "%Y%m%d%H%M%S", "%H%M%S", "%F %R"]
IRREGULAR_CELLS = ["", "nan", "1e999", "Bad", " 7", "987", "1_0", "now", "2024", "1,2", '"3"']
IRREGULAR_CELLS += ["1800-01-01 00:00:00", "2024-02-01T23:00:00+01:00", "2024-02-01 23:05"]
IRREGULAR_CELLS += ["0x10", "\n"]
OPTIONS = [{}, {"op": "a", "pv": "b"}, {"period_s": 10}, {"timezone": "Europe/Oslo"}, {"time": "a"}]


def build_rows(header, time_format, decimals):
    rows = [
        [f"{time:{time_format}}", *(f"{value:.{decimals}f}" for value in (op, pv / 9, 1))]
        for time, op, pv in SAMPLES
    ]
    return [[header], *(row[: header.count(",") + 1] for row in rows)]


def write_csv(path, rows):
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    return path


def read_without_polars_parser(path, options):
    with patch.object(delimited, "_parse_with_polars", return_value=None):
        return read_recordings(path, options)


@given(
    rows=st.builds(build_rows, *map(st.sampled_from, (HEADERS, TIME_FORMATS, range(5)))),
    replacements=st.lists(
        st.tuples(st.integers(1, 250), st.integers(0, 2), st.sampled_from(IRREGULAR_CELLS)),
        max_size=1,
    ),
    options=st.sampled_from([ReadOptions(**values) for values in OPTIONS]),
)
@settings(max_examples=300)
def test_polars_and_csv_module_agree(tmp_path_factory, rows, replacements, options):
    for row, column, cell in replacements:
        rows[row][column] = cell
    path = write_csv(tmp_path_factory.getbasetemp() / "loop.csv", rows)
    try:
        records = read_recordings(path, options)
    except PlantwatchError:
        with pytest.raises(PlantwatchError):
            read_without_polars_parser(path, options)
        return
    expected = read_without_polars_parser(path, options)
    np.testing.assert_equal([*map(asdict, records)], [*map(asdict, expected)])


def test_loop_csv_is_diagnosed_without_scipy(tmp_path):
    rows = [["time,op,pv"], *([f"{t:%F %T},{op},{pv}"] for t, op, pv in generate_samples())]
    path = write_csv(tmp_path / "a.csv", rows)
    assert_matches_reference(*read_recordings(path))
    code = (
        "import sys; from edge_agent.commands import main; main(standalone_mode=False);"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.call([sys.executable, "-c", code, "diagnose", path]) == 0
