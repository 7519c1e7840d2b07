"""The shipped Mosquitto settings and access list, on a real Mosquitto with a real agent."""

import shutil
import subprocess

import pytest

from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.deployed import DEPLOY, read_broker_settings
from tests.support.plant import make_loop_messages, make_settings


@pytest.fixture
def secrets(tmp_path):
    shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns("secrets"))
    subprocess.run([tmp_path / "deploy" / "compose" / "make-secrets"], check=True)
    return tmp_path / "deploy" / "compose" / "secrets"


@pytest.fixture
def broker(program, secrets, tmp_path):
    directory = tmp_path / "deploy" / "mosquitto"
    passwords = shutil.copy(secrets / "broker-users", directory / "plantwatch.passwords")
    subprocess.run([program("mosquitto_passwd"), "-U", passwords], check=True)
    shipped_settings = read_broker_settings().replace("/etc/mosquitto", str(directory))
    with Mosquitto(program("mosquitto"), directory, shipped_settings) as running:
        yield running


def test_access_list_restricts_each_user_to_its_topics(broker, secrets, tmp_path):
    def make_client(user, topic="#"):
        return Scada(broker.port, topic, login=(user, (secrets / f"broker-{user}").read_text()))

    broker_config = {"url": broker.url, "username": "plantwatch"}
    config = make_settings(broker_config | {"password_file": str(secrets / "broker-plantwatch")})
    shelve = {"command": "shelve", "asset": "FIC101", "fault": "stiction"}
    with (
        make_client("gateway") as gateway,
        make_client("scada") as scada,
        make_client("maintenance") as maintenance,
        make_client("plantwatch") as agent_client,
        AgentProcess(tmp_path, config) as agent,
    ):
        wait_until(lambda: scada.get_latest("plantwatch/agents/edge-1").get("online"))
        # The access list drops these four messages, and allows the later ones.
        agent_client.publish("plant/loops/FIC101", {"op": 0})
        agent_client.publish("spBv1.0/U1/NCMD/gw", b"write")
        gateway.publish("plantwatch/events", {"type": "raised"})
        maintenance.publish("plantwatch/commands", shelve | {"by": "maintenance"})
        gateway.publish_all(make_loop_messages("stiction", 700))
        wait_until(lambda: maintenance.get_events("raised"))
        scada.publish("plantwatch/commands", shelve | {"by": "scada"})
        maintenance.publish("plantwatch/annotations", {"asset": "FIC101", "text": "It sticks"})
        wait_until(lambda: scada.get_events("shelved") and agent.get("/api/annotations"))

        assert [event.get("by") for event in scada.get_events()] == [None, "scada"]
        assert agent.get_metric("messages_total") == 700
        assert agent.get("/healthz")["degraded"] == ""
        assert gateway.messages == []

    with AgentProcess(tmp_path, make_settings(broker.url)).start(connected=False) as anonymous:
        wait_until(lambda: "cannot connect" in anonymous.log.read_text())
        assert not anonymous.get_metric("broker_connected")
