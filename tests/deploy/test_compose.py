"""No container is started: these check that the files are valid, and mutually consistent."""

import re
import subprocess

import yaml

from edge_agent.config.agent import load_config
from tests.support.deployed import DEPLOY
from trainer.hub.config import load_config as load_hub_config

COMPOSE_DIRECTORY = DEPLOY / "compose"


def test_each_service_mounts_the_files_and_secrets_it_references():
    stack = yaml.safe_load((COMPOSE_DIRECTORY / "compose.yaml").read_text())
    for name, service in stack["services"].items():
        sources = [volume.partition(":")[0] for volume in service["volumes"]]
        files = [COMPOSE_DIRECTORY / source for source in sources if source not in stack["volumes"]]
        assert all(file.exists() for file in files), name
        text = "".join([str(service), *(file.read_text() for file in files if file.is_file())])
        assert set(re.findall(r"/run/secrets/([\w-]+)", text)) == set(service["secrets"]), name
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", [])), name


def test_container_settings_are_valid(program):
    assert load_config(COMPOSE_DIRECTORY / "agent.yaml").broker.host == "mosquitto"
    assert load_hub_config(COMPOSE_DIRECTORY / "hub.yaml").http.password_file
    check = [
        program("promtool"),
        "check",
        "config",
        "--syntax-only",
        COMPOSE_DIRECTORY / "prometheus.yml",
    ]
    subprocess.run(check, check=True)
