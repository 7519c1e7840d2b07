"""A short version of each fault-injection run. docs/reliability.md has the full results."""

import subprocess
import sys

import pytest

from benchmarks.faults import kills, malformed, soak
from benchmarks.faults.report import find_failures
from tests.support.deployed import ROOT


def test_hard_kills_lose_nothing_that_the_agent_or_the_hub_acknowledged(program, tmp_path):
    results = kills.run_kill_test(tmp_path, program("mosquitto"), kills=3)
    assert find_failures(results) == {}
    assert results["raises_and_clears"] > 0
    assert results["notes_published_over_mqtt"] > 0
    assert results["notes_acknowledged_over_http"] > 0


def test_malformed_messages_change_no_verdict(program, tmp_path):
    results = malformed.run_malformed_test(tmp_path, program("mosquitto"), refusals=5000)
    assert find_failures(results) == {}
    assert results["refusals_counted"] >= 5000
    assert results["valid_assets_in_alarm"] == results["valid_assets"] / 2


def test_fuzzing_breaks_no_decoder(tmp_path):
    pytest.importorskip("atheris")
    options = ["-runs=5000", "-seed=1", f"-artifact_prefix={tmp_path}/"]
    command = [sys.executable, "-m", "benchmarks.faults.fuzz", *options]
    process = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr[-3000:]
    assert "Done 5000 runs" in process.stderr


def test_a_simulated_day_stays_within_its_quota(tmp_path):
    results = soak.run_soak_test(tmp_path, assets=10, days=1, quota_mb=2, seed=1)
    assert find_failures(results) == {}
    assert results["recordings_evicted"] > 0
    assert results["largest_history_mb"] <= 2
    assert "machine-outer-2" in results["faulty_assets_found"]
    assert len(results["false_alarms"]) <= 2
