"""A new fault needs one module and one registration line, and then appears in every output."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import edge_agent
from tests.support.agent import PLANTWATCH, AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.plant import make_loop_messages, make_settings, simulate_record

TITLE = "Toy high level"
ACTION = "Lower the toy set point."
SAMPLE_COUNT = 1200
DETECTOR_MODULE = f"""
import numpy as np

from edge_agent.assets.detector import Detector
from edge_agent.core.faults import FaultSpec, IndicatorSpec
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.signals import LoopWindow

TOY_FAULT = FaultSpec(
    "toy",
    title={TITLE!r},
    subject="Toy level",
    action={ACTION!r},
    indicators={{"mean_pv": IndicatorSpec("Mean PV")}},
)


class ToyDetector(Detector[LoopWindow]):
    faults = (TOY_FAULT,)
    window_type = LoopWindow

    def detect_faults(self, inputs):
        return [{{"toy": check_level(item.window.recent.pv)}} for item in inputs]


def check_level(pv):
    indicators = {{"mean_pv": float(np.nanmean(pv))}}
    if indicators["mean_pv"] > 40:
        return Finding("toy", Verdict.FAULT, "toy", 1.0, indicators=indicators)
    return Finding("toy", Verdict.HEALTHY, indicators=indicators)
"""
REGISTRATION_LINE = '        "edge_agent.assets.loop.detectors.toy:ToyDetector",\n'


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """Environment variables with which Python imports the extended copy of the package."""
    root = tmp_path_factory.mktemp("toy")
    shutil.copytree(Path(edge_agent.__file__).parent, root / "edge_agent")
    loop_directory = root / "edge_agent/assets/loop"
    (loop_directory / "detectors/toy.py").write_text(DETECTOR_MODULE)
    lines = (loop_directory / "asset_type.py").read_text().splitlines(keepends=True)
    end_index = lines.index("    )\n", lines.index("    detector_paths = (\n"))
    lines.insert(end_index, REGISTRATION_LINE)
    (loop_directory / "asset_type.py").write_text("".join(lines))
    # PYTHONSAFEPATH removes the working directory, which has the original, from sys.path.
    return {"PYTHONPATH": str(root), "PYTHONSAFEPATH": "1"}


def test_the_daemon_publishes_shows_and_acknowledges_the_fault(environment, mosquitto, tmp_path):
    settings = make_settings(mosquitto.url, machines=[], stale_after="1h")
    topic = "plantwatch/alarms/FIC101/toy"
    with (
        Scada(mosquitto.port) as scada,
        AgentProcess(tmp_path, settings, (), environment) as agent,
    ):
        scada.publish_all(make_loop_messages("normal", SAMPLE_COUNT))
        wait_until(lambda: scada.get_events("raised") and scada.get_latest(topic).get("active"))
        (event,) = scada.get_events("raised")
        assert (event["fault"], event["action"]) == ("toy", ACTION)
        assert scada.get_latest(topic)["action"] == ACTION

        assert agent.get_metric("alarm_active", asset="FIC101", fault="toy") == 1
        assert agent.get_metric("alarm_active") == 1
        assert agent.get_metric("score", asset="FIC101", fault="toy") == 1

        alarm_path = f"/alarms/{event['id']}"
        for path in ("/", "/assets/FIC101", "/history", alarm_path):
            assert TITLE in agent.request(path)[1], path
        assert ACTION in agent.request(alarm_path)[1]
        for path in ("/assets/FIC101", alarm_path):
            assert "<dt>Mean PV</dt>" in agent.request(path)[1], path

        command = {"command": "acknowledge", "asset": "FIC101", "fault": "toy"}
        assert agent.request("/api/commands", command)[0] == 200
        wait_until(lambda: scada.get_latest(topic)["state"] == "acknowledged")


def test_diagnose_reports_the_fault_when_stiction_is_healthy(environment, tmp_path):
    record, path = simulate_record("normal"), tmp_path / "loop.csv"
    rows = np.column_stack([record.time_s, record.op, record.pv, record.sp])[:SAMPLE_COUNT]
    np.savetxt(path, rows, delimiter=",", header="time,op,pv,sp", comments="")

    def run_diagnose(*options):
        command = [*PLANTWATCH, "diagnose", path, *options]
        return subprocess.check_output(command, env=os.environ | environment, text=True)

    result = json.loads(run_diagnose("--json"))
    assert (result["verdict"], result["fault"], result["action"]) == ("fault", "toy", ACTION)
    verdicts = {finding["fault"]: finding["verdict"] for finding in result["findings"]}
    assert verdicts.pop("toy") == "fault"
    assert set(verdicts.values()) == {"healthy"}

    text = run_diagnose("--report", tmp_path / "report.html")
    assert text.startswith(f"FAULT    {path}: toy, score 1.00")
    assert ACTION in text
    report = (tmp_path / "report.html").read_text()
    assert TITLE in report
    assert ACTION in report
