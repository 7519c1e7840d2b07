import subprocess

import numpy as np
import pytest
import trustme
import yaml
from click.testing import CliRunner

from edge_agent.commands import main
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, find_free_port, wait_until
from tests.support.gateways import GATEWAYS, ROLES, Json, Sparkplug
from tests.support.plant import START_S, make_capture_messages, simulate_record
from tests.support.publishing import publish_in_background, stop_listening_after


@pytest.fixture
def run_discover(monkeypatch):
    def run_command(url, *options, message_count):
        stop_listening_after(monkeypatch, message_count)
        return CliRunner().invoke(main, ["discover", "--broker", url, "--listen", "2min", *options])

    return run_command


def get_loop_values(names, index):
    loop = {role: float(getattr(simulate_record("stiction"), role)[index]) for role in ROLES}
    return dict.fromkeys(names, loop)


def test_the_result_for_500_simulated_loops_runs_unedited(mosquitto, run_discover, tmp_path):
    names = [f"FIC{number}" for number in range(1000, 1500)]
    name_groups = np.split(np.array(names), [200, 210, 300, 390, 480, 490])
    gateways = [
        (gateway_class(), name_group.tolist())
        for gateway_class, name_group in zip(GATEWAYS, name_groups, strict=True)
    ]

    def build_messages(index, _=None):
        messages = list(make_capture_messages("normal", 1, index))
        for gateway, name_group in gateways:
            time_s, loops = START_S + 2 * index, get_loop_values(name_group, index)
            messages += gateway.encode_births(time_s, loops) + gateway.encode_data(time_s, loops)
        return messages

    with publish_in_background(mosquitto.port, build_messages):
        result = run_discover(mosquitto.url, message_count=5 * len(build_messages(0)))
    assert result.exit_code == 0, result.output
    assert "Found 500 loops and 1 machines" in result.stderr
    config = yaml.safe_load(result.stdout)
    assert len(config["sources"]) == 8
    expected = {
        name: gateway.build_loop_config(name)
        for gateway, name_group in gateways
        for name in name_group
    }
    for loop in config["loops"]:
        assert loop | {"period": 1} == expected[loop["id"]]
        assert loop["period"] == "2s" or loop["pv"].startswith(("plant/tags", "U1/"))

    agent = AgentProcess(tmp_path / "agent", {})
    # Change only the HTTP port, as the default may be in use.
    agent.config.write_text(f"{result.stdout}http: {agent.port}\n")
    with agent, Scada(mosquitto.port) as plant:
        plant.publish_all(build_messages(7))
        latest = get_loop_values(["any"], 7)["any"]
        for name in names:
            wait_until(lambda name=name: agent.get(f"/api/assets/{name}")["latest"] == latest)
        assert agent.get_metric("dropped_total") == 0


@pytest.mark.parametrize("request_rebirth", [False, True])
def test_a_rebirth_is_requested_only_with_the_option(mosquitto, run_discover, request_rebirth):
    node, after_birth = Sparkplug(), []
    node.encode_births(START_S, get_loop_values(["FIC1"], 0))

    def build_messages(index, client):
        loops = get_loop_values(["FIC1"], index)
        if client.messages and not after_birth:
            after_birth.append(index)
            return node.encode_births(START_S + index, loops)
        return node.encode_data(START_S + index, loops)

    with publish_in_background(mosquitto.port, build_messages) as client:
        result = run_discover(
            mosquitto.url, *["--request-rebirth"] * request_rebirth, message_count=25
        )
    assert len(client.messages) == request_rebirth
    config = yaml.safe_load(result.stdout)
    assert config["sources"] == [
        node.source | ({"request_rebirth": True} if request_rebirth else {})
    ]
    assert len(config.get("loops", [])) == request_rebirth
    assert ("--request-rebirth" in result.stderr) != request_rebirth


def test_tls_and_password_options_are_copied_to_the_result(program, run_discover, tmp_path):
    authority, port = trustme.CA(), find_free_port()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    for name in ("127.0.0.1", "client"):
        pem = authority.issue_cert(name).private_key_and_cert_chain_pem
        pem.write_to_path(tmp_path / f"{name}.pem")
    (tmp_path / "password").write_text("s3cret\n")
    users, server = tmp_path / "users", tmp_path / "127.0.0.1.pem"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", users, "edge", "s3cret"], check=True)
    settings = (
        f"allow_anonymous true\npassword_file {users}\nlistener {port} 127.0.0.1\n"
        f"cafile {tmp_path}/ca.pem\ncertfile {server}\nkeyfile {server}\nrequire_certificate true"
    )
    files = {"password_file": "password", "ca_file": "ca.pem", "cert_file": "client.pem"}
    options = {"username": "edge", "protocol": "5"} | {
        key: str(tmp_path / file_name) for key, file_name in files.items()
    }
    url = f"mqtts://127.0.0.1:{port}"
    with Mosquitto(program("mosquitto"), tmp_path, settings) as broker, Scada(broker.port) as plant:
        plant.publish_all(Json().encode_data(START_S, get_loop_values(["FIC1"], 0)), retain=True)
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        result = run_discover(url, *flags, message_count=1)
    assert yaml.safe_load(result.stdout)["broker"] == {"url": url} | options
    assert "s3cret" not in result.output


def test_an_idle_broker_gives_an_error_and_no_configuration(mosquitto):
    result = CliRunner().invoke(main, ["discover", "--broker", mosquitto.url, "--listen", "200ms"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "received no plant data" in result.stderr
