import signal
import socket
import subprocess

import pytest

from tests.support.agent import PLANTWATCH, AgentProcess
from tests.support.broker import find_free_port, wait_until
from tests.support.plant import make_loop_config, make_settings


@pytest.fixture
def systemd():
    """A real notification socket, and a function that reads until a message has a prefix."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("")
        listener.settimeout(60)

        def read_until(prefix):
            while not (message := listener.recv(4096).decode()).startswith(prefix):
                pass
            return message

        yield "@" + listener.getsockname()[1:].decode(), read_until


def test_the_notify_protocol_through_reloads_and_a_broker_outage(systemd, tmp_path):
    address, read_until = systemd
    environment = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "2000000"}
    config = make_settings(f"mqtt://127.0.0.1:{find_free_port()}")
    with AgentProcess(tmp_path, config, environment=environment).start(connected=False) as agent:
        assert "2 assets" in read_until("READY=1")
        read_until("WATCHDOG=1")

        agent.write_config(loops=[make_loop_config(), make_loop_config("NEW")])
        agent.process.send_signal(signal.SIGHUP)
        assert "MONOTONIC_USEC=" in read_until("RELOADING=1")
        assert "3 assets" in read_until("READY=1")

        with socket.create_server(("127.0.0.1", 0)) as bound_socket:
            for invalid_settings in (
                {"loops": "none"},
                {"loops": [], "http": bound_socket.getsockname()[1]},
            ):
                agent.write_config(**invalid_settings)
                agent.process.send_signal(signal.SIGHUP)
                read_until("READY=1\nSTATUS=reload failed")
                assert agent.get("/api/assets/NEW")["id"] == "NEW"
        assert agent.get("/healthz")["degraded"] == "reload"

        read_until("WATCHDOG=1")
        agent.process.send_signal(signal.SIGTERM)
        read_until("STOPPING=1")
        assert agent.process.wait(60) == 0
        assert "Traceback" not in agent.log.read_text()


def test_second_agent_cannot_share_the_state_directory(mosquitto, tmp_path):
    with AgentProcess(tmp_path, make_settings(mosquitto.url)) as agent:
        command = [*PLANTWATCH, "run", "--config", agent.config]
        second = subprocess.run(command, capture_output=True, text=True, check=False)
        assert second.returncode == 1
        assert "another agent is using" in second.stderr
        wait_until(lambda: agent.get_metric("broker_connected"))
