import json

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from edge_agent.commands.diagnose import command
from tests.support.plant import START_S
from tests.support.units import simulate_cascade, simulate_unit


def write_export(path, records, start_s=None):
    """Without `start_s`, the times are elapsed seconds."""
    time_s = records[0].time_s
    columns = (
        {"time_s": time_s}
        if start_s is None
        else {"time": np.datetime_as_string((start_s + time_s).astype("datetime64[s]"))}
    )
    for record in records:
        columns |= {
            f"{record.name}.{role}": getattr(record, role.lower()) for role in ("SP", "PV", "OP")
        }
    pl.DataFrame(columns).write_csv(path)
    return str(path)


def diagnose_files(*arguments):
    """The JSON of every record, by name."""
    result = CliRunner().invoke(command, [*arguments, "--json"], catch_exceptions=False)
    lines = map(json.loads, result.stdout.splitlines())
    return {item["name"]: item for line in lines for item in line.get("recordings", [line])}


def test_only_the_source_is_blamed_and_the_report_shows_its_group(tmp_path):
    report = tmp_path / "report.html"
    path = write_export(tmp_path / "unit.csv", simulate_unit())
    source, *others = diagnose_files(path, "--report", str(report)).values()
    assert (source["name"], source["fault"], source["disturbed_loops"]) == ("FIC0", "stiction", 3)
    assert {(item["oscillation_group"], item["root_cause"]) for item in (source, *others)} == {
        (1, "FIC0")
    }
    assert [(item["diagnosis"], item["reason_code"]) for item in others] == [
        ("external", "disturbed")
    ] * 3
    alone = diagnose_files(write_export(tmp_path / "alone.csv", simulate_unit()[:1]))
    assert source["impact"] > next(iter(alone.values()))["impact"]
    assert "Likeliest source: FIC0" in report.read_text()


@pytest.mark.parametrize(
    ("starts_s", "expected"),
    [((START_S, START_S), "FIC0"), ((START_S, START_S + 86400), None), ((None, None), None)],
    ids=["same dates", "other dates", "no dates"],
)
def test_files_are_simultaneous_only_if_their_dates_overlap(tmp_path, starts_s, expected):
    first, second = starts_s
    results = diagnose_files(
        write_export(tmp_path / "a.csv", simulate_unit()[:2], first),
        write_export(tmp_path / "b.csv", simulate_unit()[2:], second),
    )
    root_cause = results["FIC3"].get("root_cause")
    assert (root_cause if root_cause == "FIC0" else None) == expected


def test_a_cascade_master_gets_no_valve_diagnosis(tmp_path):
    results = diagnose_files(write_export(tmp_path / "cascade.csv", simulate_cascade()))
    assert (results["FIC"]["fault"], results["FIC"]["cascade_master"]) == ("stiction", "TIC")
    valve = next(item for item in results["TIC"]["findings"] if item["fault"] == "stiction")
    assert (valve["verdict"], valve["reason_code"]) == ("healthy", "cascade_master")
