import csv
import io
import json

import numpy as np
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.registry import get_asset_type
from edge_agent.commands.diagnose import command as diagnose
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import Finding
from edge_agent.review.rows import COLUMNS, build_row, encode_csv
from tests.support.plant import simulate_record


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_diagnose_csv_ranks_the_records_and_agrees_with_json(tmp_path):
    paths = [str(tmp_path / name) for name in ("FIC1.csv", "=FIC2.csv")]
    for path, condition in zip(paths, ("normal", "stiction"), strict=True):
        record = simulate_record(condition)
        table = np.column_stack([np.arange(len(record.op)), record.op, record.pv, record.sp])
        np.savetxt(path, table[:1000], delimiter=",", header="time,OP,PV,SP", comments="")
    rows = parse_csv(CliRunner().invoke(diagnose, [*paths, "--csv"]).stdout)
    lines = CliRunner().invoke(diagnose, [*paths, "--json"]).stdout.splitlines()
    assert tuple(rows[0])[: len(COLUMNS)] == COLUMNS
    assert [(row["id"], row["faults"]) for row in rows] == [
        ("'=FIC2", "Valve stiction"),
        ("FIC1", ""),
    ]
    for row, expected in zip(rows, map(json.loads, reversed(lines)), strict=True):
        for column in ("verdict", "fault", "diagnosis", "impact", "action", "harris_index"):
            assert row[column] == str(expected[column])
    assert CliRunner().invoke(diagnose, [*paths, "--csv", "--json"]).exit_code == 2


@given(st.text("=+-@;,\t\r\n\"' a1"))
def test_no_text_cell_starts_a_formula_and_numbers_stay_numbers(text):
    finding = Finding.create_fault(STICTION, STICTION, 1, text)
    fields = {"id": text, "area": text, "impact_change": -3.5}
    row = build_row(get_asset_type("loop"), finding, {STICTION: finding}, fields)
    (cells,) = parse_csv(encode_csv([row]).decode("utf-8-sig"))
    assert cells["impact_change"] == "-3.5"
    for column in ("id", "area", "reason"):
        assert not cells[column].lstrip(' "').startswith(tuple("=+-@"))
        assert cells[column].replace("'", "") == text.replace("'", "")
