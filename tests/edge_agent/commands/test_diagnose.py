import json
from dataclasses import astuple, replace

import numpy as np
import polars as pl
import pytest
from click.testing import CliRunner

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.commands import main
from edge_agent.models.bundle import Bundle, write_bundle
from tests.support.plant import PUMP, simulate_record


@pytest.fixture
def plant_csv(tmp_path):
    loops = {"Good": simulate_record("normal"), "Sticky": simulate_record("stiction")}
    columns = {
        f"{name}.{role}": getattr(loop, role)
        for name, loop in loops.items()
        for role in ("op", "pv")
    }
    pl.DataFrame({"time_s": loops["Good"].time_s} | columns).write_csv(tmp_path / "plant.csv")
    return str(tmp_path / "plant.csv")


def test_json_gives_one_line_with_the_worst_loop(plant_csv):
    result = CliRunner().invoke(main, ["diagnose", plant_csv, "--json"])
    line = json.loads(result.stdout)
    assert result.exit_code == 0
    assert list(line)[:6] == ["file", "verdict", "fault", "diagnosis", "score", "reason"]
    assert (line["verdict"], line["fault"], line["name"]) == ("fault", "stiction", "Sticky")
    assert [record["verdict"] for record in line["recordings"]] == ["fault", "healthy"]


def test_unreadable_file_does_not_stop_the_ranking(plant_csv, tmp_path):
    result = CliRunner().invoke(main, ["diagnose", str(tmp_path / "none.csv"), plant_csv])
    assert result.exit_code == 1
    assert "none.csv: No such file" in result.stderr
    assert result.stdout.startswith("FAULT    Sticky in")
    assert "packing" in result.stdout
    assert result.stdout.endswith("1 fault, 1 healthy, 0 unknown, 1 not read\n")


def test_a_constant_waveform_is_a_sensor_fault(tmp_path):
    np.savez(tmp_path / "a.npz", signal=np.zeros(12000), rate_hz=12000)
    result = CliRunner().invoke(main, ["diagnose", str(tmp_path / "a.npz"), "--json"])
    line = json.loads(result.stdout)
    assert (line["verdict"], line["fault"], line["diagnosis"]) == ("fault", "sensor", "flatline")


def run_diagnose(path, *options):
    result = CliRunner().invoke(main, ["diagnose", str(path), "--json", *map(str, options)])
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) | {"file": "", "name": ""}


@pytest.fixture
def stiction_table():
    loop = simulate_record("stiction")
    columns = {"time": loop.time_s * 10, "op": loop.op, "pv": loop.pv, "sp": loop.sp}
    return pl.DataFrame(columns).head(800)


@pytest.fixture
def reference_result(stiction_table, tmp_path):
    stiction_table.write_csv(tmp_path / "reference.csv")
    line = run_diagnose(tmp_path / "reference.csv")
    assert (line["diagnosis"], line["period_s"]) == ("stiction", 10)
    return line


def test_options_name_the_columns_and_the_period(stiction_table, reference_result, tmp_path):
    path, names = tmp_path / "a.csv", ["--op", "FV 1", "--pv", "FT 1", "--sp", "Target"]
    stiction_table.columns = ["When", *names[1::2]]
    stiction_table.with_columns(time=pl.col("When") * 3).write_csv(path)
    assert run_diagnose(path, "--time", "When", *names) == reference_result
    stiction_table.drop("When").write_csv(path)
    assert run_diagnose(path, "--period", "10s", *names) == reference_result


def test_auto_mode_names_a_numbered_mode(stiction_table, reference_result, tmp_path):
    stiction_table.with_columns(mode=16 + 16 * (pl.col("time") > 999)).write_csv(tmp_path / "a.csv")
    line = run_diagnose(tmp_path / "a.csv")
    assert (line["verdict"], "--auto-mode" in line["reason"]) == ("unknown", True)
    assert (
        run_diagnose(tmp_path / "a.csv", "--auto-mode", 16, "--auto-mode", 32) == reference_result
    )


def test_model_replaces_the_starter(reference_result, tmp_path):
    starter = Bundle.load_starter("loop")
    models = {"classifier": (starter.directory / "classifier.onnx").read_bytes()}
    custom = write_bundle(tmp_path / "custom", replace(starter.manifest, name="custom"), models)
    assert run_diagnose(
        tmp_path / "reference.csv", "--model", custom.directory
    ) == reference_result | {"model": custom.id}
    other = ["--model", str(Bundle.load_starter("vibration").directory)]
    result = CliRunner().invoke(main, ["diagnose", str(tmp_path / "reference.csv"), *other])
    assert (result.exit_code, "not a loop model" in result.stderr) == (1, True)


def test_pv_that_is_not_reported_is_not_frozen(stiction_table, tmp_path):
    long = stiction_table.unpivot(["op", "pv"], index="time")
    stopped = (pl.col("variable") == "pv") & (pl.col("time") > 3000)
    long.filter(~stopped).write_csv(tmp_path / "held.csv")
    long.with_columns(value=pl.when(stopped).then(50).otherwise("value")).write_csv(
        tmp_path / "frozen.csv"
    )
    assert run_diagnose(tmp_path / "frozen.csv")["diagnosis"] == "flatline"
    assert run_diagnose(tmp_path / "held.csv")["fault"] != "sensor"


def test_vibration_options_choose_the_channel_and_locate_the_fault(tmp_path):
    rng = np.random.default_rng(0)
    channels = [
        simulate_machine(rng, condition, PUMP, damage=4).samples
        for condition in ("normal", "outer")
    ]
    np.savez(tmp_path / "a.npz", signal=np.hstack(channels))
    orders = ",".join(map(str, astuple(PUMP.orders)))
    options = ["--rate", PUMP.rate_hz, "--rpm", PUMP.rpm, "--orders", orders, "--channel"]
    diagnoses = [
        run_diagnose(tmp_path / "a.npz", *options, channel)["diagnosis"] for channel in (0, 1)
    ]
    assert diagnoses == ["normal", "outer"]
