import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.agent import PLANTWATCH, AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.deployed import ROOT
from tests.support.plant import make_capture_messages, make_loop_messages, make_settings

AGENT_UNIT = ROOT / "systemd" / "plantwatch.service"
parametrize_units = pytest.mark.parametrize(
    "unit", [AGENT_UNIT, AGENT_UNIT.with_stem("plantwatch-hub")], ids=["agent", "hub"]
)


@parametrize_units
def test_unit_verifies_and_has_low_exposure_score(program, tmp_path, unit):
    copy = tmp_path / unit.name  # `verify` requires the commands to exist
    bin_directory = str(Path(sys.executable).parent)
    copy.write_text(unit.read_text().replace("/opt/plantwatch/current/bin", bin_directory))
    analyze = program("systemd-analyze")
    verified = subprocess.run([analyze, "verify", copy], capture_output=True, text=True, check=True)
    assert unit.name not in verified.stderr  # an unknown key is only a warning
    subprocess.run([analyze, "security", "--offline=true", "--threshold=20", copy], check=True)


def test_agent_runs_under_unit_system_call_filter(program, mosquitto, tmp_path):
    program("systemd-analyze")
    confined = [sys.executable, ROOT / "tests" / "support" / "confine.py", AGENT_UNIT]
    denied = subprocess.run([*confined, "nice", "true"], capture_output=True, check=False)
    assert denied.stderr.startswith(b"nice:")  # confirms that the filter is active

    config = make_settings(mosquitto.url.replace("127.0.0.1", "localhost"))
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config, confined) as agent:
        scada.publish_all(
            [*make_loop_messages("stiction", 700), *make_capture_messages("outer", 10)]
        )
        wait_until(lambda: len(scada.get_events("raised")) == 2)
        assert agent.request("/api/annotations", {"asset": "P7", "text": "noisy"})[0] == 201
        assert agent.request("/assets/P7")[0] == 200
        assert agent.get("/healthz")["degraded"] == ""
        assert agent.stop() == 0


def test_reload_needs_no_credentials_and_rejects_an_invalid_file(mosquitto, tmp_path):
    (line,) = (
        line for line in AGENT_UNIT.read_text().splitlines() if line.startswith("ExecReload")
    )
    (tmp_path / "broker").write_text("secret\n")
    broker = {
        "url": mosquitto.url,
        "username": "edge",
        "password_file": "$CREDENTIALS_DIRECTORY/broker",
    }
    environment = {"CREDENTIALS_DIRECTORY": str(tmp_path)}
    with AgentProcess(tmp_path, make_settings(broker), environment=environment) as agent:
        arguments = line.replace("/etc/plantwatch/agent.yaml", str(agent.config))
        arguments = shlex.split(arguments.replace("$MAINPID", str(agent.process.pid)))[1:]
        agent.write_config(unknown_key=1)
        assert subprocess.run([*PLANTWATCH, *arguments], check=False).returncode == 1
        del agent.settings["unknown_key"]
        agent.write_config(machines=[])
        subprocess.run([*PLANTWATCH, *arguments], check=True)
        wait_until(lambda: " 1 assets" in agent.log.read_text())
