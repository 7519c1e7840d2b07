"""Tests the installed package, outside the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import pytest

from tests.support.plant import simulate_record

ROOT = Path(__file__).parents[1]


def run_command(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    directory = tmp_path_factory.mktemp("venv")
    venv.create(directory)
    return directory / "bin"


@pytest.mark.timeout(600)
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_diagnose_works_without_torch(environment, tmp_path, origin):
    pip = [sys.executable, "-m", "pip", "--python", environment / "python"]
    if origin == "wheel":
        run_command(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    run_command(*pip, "uninstall", "--yes", "plantwatch")
    run_command(*pip, "install", "--no-compile", source)
    assert "torch" not in run_command(*pip, "list")

    signals = simulate_record("stiction")
    rows = np.column_stack([signals.time_s, signals.op, signals.pv])
    np.savetxt(tmp_path / "loop.csv", rows, delimiter=",", header="time,op,pv", comments="")
    command = [environment / "plantwatch", "diagnose", "loop.csv", "--json"]
    assert json.loads(run_command(*command, cwd=tmp_path))["diagnosis"] == "stiction"
    assert "train" in run_command(environment / "plantwatch-trainer", "--help", cwd=tmp_path)


def test_the_daemon_loads_no_heavy_library():
    code = "import sys, edge_agent.daemon.service; print(*sys.modules)"
    heavy = {"torch", "sklearn", "trainer", "polars", "plotly", "scipy.signal", "scipy.stats"}
    assert not heavy & set(run_command(sys.executable, "-c", code).split())
