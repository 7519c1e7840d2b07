"""The transport cases that users of similar products have reported, against a real broker."""

import socket
import subprocess
import threading
import time
from contextlib import suppress

import pytest
import trustme

from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.plant import make_capture_messages, make_loop_messages, make_settings

STICTION = "plantwatch/alarms/FIC101/stiction"
STATUS = "plantwatch/agents/edge-1"


def make_note(number):
    return "plantwatch/annotations", {"id": f"n{number}", "asset": "P7", "text": f"note {number}"}


@pytest.mark.parametrize("protocol", ["3.1.1", "5"])
def test_alarms_reach_scada_and_only_the_agents_own_topics_are_used(mosquitto, tmp_path, protocol):
    config = make_settings({"url": mosquitto.url, "protocol": protocol})
    with Scada(mosquitto.port, "#") as scada, AgentProcess(tmp_path, config) as agent:
        wait_until(lambda: scada.get_latest(STATUS).get("online"))
        assert not scada.get_latest(STATUS)["healthy"]  # subscribed, but nothing has arrived
        assert wait_until(lambda: scada.get_latest(STICTION))["reason_code"] in (
            "waiting_for_data",
            "source_down",
        )
        sent = [*make_loop_messages("stiction", 700), *make_capture_messages("outer", 10)]
        scada.publish_all([*sent, ("plant/loops/FIC101", b"{")])
        wait_until(
            lambda: len(scada.get_events("raised")) == 2 and scada.get_latest(STATUS)["healthy"]
        )
        alarm = scada.get_latest(STICTION)
        assert (alarm["active"], alarm["diagnosis"], alarm["ne107"]) == (True, "stiction", 4)
        assert scada.get_payloads(f"{STICTION}/active") == [0, 1]
        wait_until(lambda: agent.get_metric("dropped_total", reason="malformed") == 1)
        assert agent.get_metric("alarm_active", asset="P7", fault="bearing") == 1
        assert agent.get_metric("messages_total") == 711
        assert agent.stop() == 0
        wait_until(lambda: not scada.get_latest(STATUS)["online"])
        assert (
            scada.get_latest(f"{STICTION}/active"),
            scada.get_latest(f"{STICTION}/evaluable"),
        ) == (1, 0)
        assert scada.get_latest(STICTION)["reason_code"] == "agent_stopped"
        assert all("reason_code" in event for event in scada.get_events("raised"))
        assert scada.get_payloads(f"{STATUS}/heartbeat")[0] == 1
        assert sum(not message.topic.startswith("plantwatch/") for message in scada.messages) == 711


def test_restart_after_kill_keeps_alarms_and_shelving_and_receives_missed_notes(
    mosquitto, tmp_path
):
    shelve = {"command": "shelve", "asset": "FIC101", "fault": "stiction", "duration": "1h"}
    with (
        Scada(mosquitto.port) as scada,
        AgentProcess(tmp_path, make_settings(mosquitto.url)) as agent,
    ):
        scada.publish_all([*make_loop_messages("stiction", 700), make_note(0)])
        wait_until(lambda: scada.get_events("raised") and agent.get("/api/annotations"))
        scada.publish("plantwatch/commands", shelve)
        wait_until(lambda: scada.get_events("shelved") and not agent.get_metric("outbox_events"))
        agent.kill()
        wait_until(lambda: not scada.get_latest(STATUS)["online"])
        scada.publish("plantwatch/commands", shelve | {"command": "unshelve"}, retain=True)
        scada.publish_all([make_note(0), make_note(1), make_note(1), make_note(2)])
        agent.write_config(machines=[])
        agent.start()
        wait_until(lambda: len(agent.get("/api/annotations")) == 3)
        wait_until(lambda: scada.get_latest("plantwatch/alarms/P7/bearing") is None)
        wait_until(lambda: agent.get_metric("dropped_total", reason="retained_command"))
        wait_until(lambda: not scada.get_latest(STICTION)["evaluable"])
        assert [note["id"] for note in agent.get("/api/annotations")] == ["n0", "n1", "n2"]
        assert scada.get_payloads(f"{STICTION}/active") == [0, 1, 1]
        assert scada.get_latest(STICTION)["state"] == "shelved"
        assert len({event["id"] for event in scada.get_events()}) == 2


def test_agent_resubscribes_and_republishes_after_broker_loses_its_state(mosquitto, tmp_path):
    with AgentProcess(tmp_path, make_settings(mosquitto.url)) as agent:
        with Scada(mosquitto.port) as scada:
            scada.publish_all(make_loop_messages("stiction", 700))
            wait_until(lambda: scada.get_events("raised"))
        mosquitto.kill()
        wait_until(lambda: not agent.get_metric("broker_connected"))
        assert agent.request("/healthz")[0] == 200
        mosquitto.start()
        with Scada(mosquitto.port) as scada:
            wait_until(
                lambda: scada.get_latest(STATUS).get("online") and scada.get_latest(STICTION)
            )
            assert scada.get_latest(STICTION)["active"]
            scada.publish_all([*make_loop_messages("stiction", 5, first=700), make_note(1)])
            wait_until(
                lambda: agent.get_metric("messages_total") == 705 and agent.get("/api/annotations")
            )


def test_invalid_notes_do_not_block_later_ones(mosquitto, tmp_path):
    with (
        Scada(mosquitto.port) as scada,
        AgentProcess(tmp_path, make_settings(mosquitto.url)) as agent,
    ):
        wait_until(lambda: scada.get_latest(STATUS).get("online"))
        scada.publish_all([("plantwatch/annotations", b"no note")] * 50 + [make_note(1)])
        assert wait_until(lambda: agent.get("/api/annotations"))[0]["text"] == "note 1"
        assert agent.get_metric("dropped_total", reason="bad_note") == 50


def test_agent_retries_a_server_that_disconnects_after_connack(program, tmp_path):
    broker = Mosquitto(program("mosquitto"), tmp_path / "mosquitto")
    disconnects = []

    def disconnect_clients(server):
        with suppress(OSError):
            while len(disconnects) < 6:
                with server.accept()[0] as client:
                    client.recv(4096)
                    disconnects.append(client.send(b"\x20\x02\x00\x00"))

    with socket.create_server(("127.0.0.1", broker.port)) as server:
        mock = threading.Thread(target=disconnect_clients, args=[server], daemon=True)
        mock.start()
        agent = AgentProcess(tmp_path, make_settings(broker.url)).start(connected=False)
        mock.join(60)
    with agent, broker, Scada(broker.port) as scada:
        assert len(disconnects) == 6
        wait_until(lambda: scada.get_latest(STATUS).get("online"))
        scada.publish_all(make_loop_messages("normal", 3))
        wait_until(lambda: agent.get_metric("messages_total") == 3)


def test_tls_with_a_client_certificate_and_a_password(program, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "untrusted.pem")
    pair = tmp_path / "pair.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pair)
    (tmp_path / "password").write_text("hunter2\n")
    users = tmp_path / "users"
    subprocess.run([program("mosquitto_passwd"), "-c", "-b", users, "ann", "hunter2"], check=True)
    listener = f"cafile {tmp_path}/ca.pem\ncertfile {pair}\nkeyfile {pair}\n"
    listener += f"require_certificate true\npassword_file {users}"
    with Mosquitto(program("mosquitto"), tmp_path / "mosquitto", listener) as broker:
        broker_settings = {"url": f"mqtts://ann@127.0.0.1:{broker.port}", "cert_file": "pair.pem"}
        broker_settings |= {"password_file": "password", "ca_file": "untrusted.pem"}
        with AgentProcess(tmp_path, make_settings(broker_settings)).start(connected=False) as agent:
            wait_until(lambda: "CERTIFICATE_VERIFY_FAILED" in agent.log.read_text())
            assert not agent.get_metric("broker_connected")
        with AgentProcess(
            tmp_path, make_settings(broker_settings | {"ca_file": "ca.pem"})
        ) as agent:
            assert "hunter2" not in agent.log.read_text()


def test_agent_runs_on_one_core_and_is_idle_between_windows(mosquitto, program, tmp_path):
    config, pinned = make_settings(mosquitto.url), [program("taskset"), "-c", "0"]
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config, pinned) as agent:
        scada.publish_all([*make_loop_messages("normal", 202), *make_capture_messages("normal", 1)])
        wait_until(lambda: agent.get_metric("windows_total") == 2)
        before_s = agent.get_metric("process_cpu_seconds_total")
        time.sleep(2)
        # A spinning thread would take all two seconds.
        assert agent.get_metric("process_cpu_seconds_total") - before_s < 0.5
