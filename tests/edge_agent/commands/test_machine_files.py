import json

import numpy as np
import pytest
import soundfile
import yaml
from click.testing import CliRunner

from edge_agent.commands import main
from tests.support.machine_levels import HOUR_S, add_noise, make_rotor_capture
from tests.support.plant import make_settings


def run_command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def waveform_file(tmp_path):
    capture = make_rotor_capture({1: 5.5}, seconds=6)
    soundfile.write(tmp_path / "pump.wav", capture.samples, capture.rate_hz, subtype="FLOAT")
    return tmp_path / "pump.wav"


@pytest.fixture
def trend_file(tmp_path):
    rows = [HOUR_S * np.arange(200), add_noise(np.geomspace(2, 9, 200)), np.linspace(120, 180, 200)]
    header = "time_s,P8.vel_rms_mm_s,P8.temp_F"
    np.savetxt(
        tmp_path / "P8.csv", np.column_stack(rows), delimiter=",", header=header, comments=""
    )
    return tmp_path / "P8.csv"


def write_config(directory, **machine):
    path = directory / "plant.yaml"
    path.write_text(yaml.safe_dump(make_settings(machines=[{"id": "P8"} | machine])))
    return path


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--bearing 6309", ("vibration", "imbalance", "C")),
        ("--bearing 6310-2Z --foundation rigid", ("vibration", "imbalance", "D")),
        ("--bearing 6309 --iso-group 1", ("bearing", "normal", "B")),
    ],
)
def test_diagnose_applies_the_machine_class(waveform_file, options, expected):
    arguments = f"--json --rpm 1480 --unit g {options}".split()
    result = json.loads(run_command("diagnose", waveform_file, *arguments).stdout)
    assert (result["fault"], result["diagnosis"], result["zone"]) == expected
    assert "bpfo_peak" in result


def test_diagnose_refuses_an_unlisted_bearing(waveform_file):
    result = run_command("diagnose", waveform_file, "--bearing", "7777")
    assert result.exit_code == 2
    assert "not in the catalogue" in result.stderr


def test_report_plots_orders_waterfall_and_trends(waveform_file, trend_file, tmp_path):
    report = tmp_path / "report.html"
    run_command("diagnose", waveform_file, trend_file, "--rpm", 1480, "--report", report)
    text = report.read_text()
    for title in ("Velocity spectrum", "Waterfall", "Velocity trend", "Temperature trend"):
        assert title in text


def test_replay_sends_each_file_to_its_own_inputs(waveform_file, trend_file, tmp_path):
    tags = {name: f"plant/loops/P8/{name}" for name in ("velocity", "temperature")}
    config = write_config(tmp_path, waveform="plant/vib/P8", rpm=1480, unit="g", **tags)
    output = run_command("replay", trend_file, "--config", config, "--asset", "P8").stdout
    assert "ALARM raised: P8 vibration, diagnosis rising_level" in output
    assert "P8 temperature: ALARM, diagnosis rising_level" in output
    assert "bearing" not in output
    output = run_command("replay", waveform_file, "--config", config, "--asset", "P8").stdout
    assert "P8 vibration: ALARM, diagnosis imbalance" in output


def test_replay_refuses_a_file_that_the_machine_has_no_tag_for(waveform_file, tmp_path):
    config = write_config(tmp_path, velocity="plant/loops/P8/velocity")
    result = run_command("replay", waveform_file, "--config", config, "--asset", "P8")
    assert result.exit_code == 1
    assert "P8 has no waveform tag" in result.stderr
