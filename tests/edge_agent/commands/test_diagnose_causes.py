"""`diagnose` on loops with oscillation and performance faults."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from edge_agent.assets.loop.simulator.causes import simulate_cause
from edge_agent.assets.registry import get_asset_type
from edge_agent.commands.diagnose import command
from edge_agent.core.finding import Finding
from edge_agent.offline.listing import iter_listing_lines
from edge_agent.offline.results import RecordResult

CAUSES = {"FIC1": "well_tuned", "FIC2": "offset", "FIC3": "saturation"}


@pytest.fixture(scope="module")
def plant_csv(tmp_path_factory):
    columns = {"time_s": np.arange(1500.0)}
    for name, cause in CAUSES.items():
        (record,) = simulate_cause(np.random.default_rng(2), cause, 1, 1500)
        columns |= {f"{name}.{role.upper()}": getattr(record, role) for role in ("sp", "pv", "op")}
    path = tmp_path_factory.mktemp("causes") / "plant.csv"
    pl.DataFrame(columns).write_csv(path)
    return str(path)


def make_result(*faults):
    findings = {finding.fault: finding for finding in faults}
    return RecordResult("loop.csv", "loop", get_asset_type("loop"), findings)


def test_each_recording_has_findings_impact_and_indicators(plant_csv):
    recordings = json.loads(CliRunner().invoke(command, [plant_csv, "--json"]).stdout)["recordings"]
    assert [entry["diagnosis"] for entry in recordings] == ["saturation", "offset", "normal"]
    assert recordings[0]["impact"] > recordings[1]["impact"] > recordings[2]["impact"] == 0
    for entry in recordings:
        faults = [finding["fault"] for finding in entry["findings"]]
        assert faults == ["sensor", "stiction", "oscillation", "performance"]
        assert {"manual_percent", "saturation_percent", "error_std", "harris_index"} <= set(entry)
    assert recordings[2]["oscillating"] is False


def test_report_ranks_by_impact_and_gives_actions(plant_csv, tmp_path):
    path = tmp_path / "report.html"
    assert CliRunner().invoke(command, [plant_csv, "--report", str(path)]).exit_code == 0
    page = path.read_text(encoding="utf-8")
    assert page.index("FIC3 in") < page.index("FIC2 in") < page.index("FIC1 in")
    assert "Enable or strengthen integral action" in page


def test_listing_shows_every_fault_with_its_onset():
    saturation = Finding.create_fault("performance", "saturation", 1, "OP was at a limit")
    result = make_result(
        Finding.create_fault("stiction", "stiction", 0.9, "slips"),
        replace(saturation, indicators={"onset_s": 1200.0}),
    )
    text = "\n".join(iter_listing_lines([result], 0))
    assert "also performance (saturation)" in text
    assert "Since t = 1,200 s. Check the valve's size" in text


def test_symptoms_of_stiction_are_not_further_faults():
    result = make_result(
        Finding.create_fault("stiction", "stiction", 0.9, "slips"),
        Finding.create_fault("oscillation", "tuning", 0.9, "a cycle"),
        Finding.create_fault("performance", "sluggish", 1, "errors persist"),
    )
    assert [entry.finding.fault for entry in result.list_entries()] == ["stiction"]
