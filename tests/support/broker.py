"""A private Mosquitto on loopback."""

import asyncio
import getpass
import socket
import subprocess
import time


def find_free_port():
    """Leave the port in TIME_WAIT, so that the kernel does not assign it to a parallel test."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address):
            server.accept()[0].close()
        return address[1]


def wait_until(condition, timeout=60, interval=0.05):
    """Return the first truthy result of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition is still false after {timeout} s"
        time.sleep(interval)
    return result


async def wait_until_async(condition):
    return await asyncio.to_thread(wait_until, condition)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Mosquitto:
    def __init__(self, program, directory, settings="allow_anonymous true"):
        self.program = program
        self.directory = directory
        self.settings = settings
        self.port = find_free_port()
        self.url = f"mqtt://127.0.0.1:{self.port}"
        self.process = None

    def start(self):
        self.directory.mkdir(parents=True, exist_ok=True)
        config = self.directory / "mosquitto.conf"
        config.write_text(
            f"user {getpass.getuser()}\nlog_dest none\npersistence_location {self.directory}/\n"
            f"listener {self.port} 127.0.0.1\n{self.settings}\n"
        )
        self.process = subprocess.Popen([self.program, "-c", config])
        wait_until(lambda: is_listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()
