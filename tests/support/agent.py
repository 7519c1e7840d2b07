"""A real agent process, and an independent MQTT client for testing it."""

import json
import os
import signal
import subprocess
import sys
import threading
import urllib.error
import urllib.request

import paho.mqtt.client as mqtt
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.broker import find_free_port, is_listening, wait_until

PLANTWATCH = [sys.executable, "-m", "edge_agent"]


class AgentProcess:
    def __init__(self, directory, settings, prefix=(), environment=None):
        self.directory = directory
        self.port = find_free_port()
        self.config = directory / "agent.yaml"
        self.log = directory / "agent.log"
        self.settings = {"http": f"127.0.0.1:{self.port}"} | settings
        self.prefix = list(prefix)
        self.environment = os.environ | (environment or {})
        self.process = None
        self.write_config()

    def write_config(self, **changes):
        self.settings |= changes
        self.directory.mkdir(parents=True, exist_ok=True)
        self.config.write_text(yaml.safe_dump(self.settings))

    def start(self, connected=True):
        command = [*self.prefix, *PLANTWATCH, "run", "--config", self.config]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stderr=log, env=self.environment)
        wait_until(lambda: is_listening(self.port) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        if connected:
            wait_until(lambda: self.get_metric("broker_connected"))
        return self

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self if self.process else self.start()

    def __exit__(self, *exception):
        self.kill()

    def request(self, path, body=None, headers=None):
        """Return the status and text of a GET request, or of a POST request if `body` is given."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        url = f"http://127.0.0.1:{self.port}{path}"
        try:
            with urllib.request.urlopen(
                urllib.request.Request(url, data, headers or {})
            ) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def get(self, path):
        status, text = self.request(path)
        assert status == 200, text
        return json.loads(text)

    def get_metric(self, name, **labels):
        """Return the sum of the plantwatch_<name> series that have `labels`."""
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.request("/metrics")[1])
            for sample in family.samples
            if sample.name in (name, f"plantwatch_{name}")
            and labels.items() <= sample.labels.items()
        )


class Scada:
    """An MQTT client that records every message it receives, and reconnects automatically."""

    def __init__(self, port, topic="plantwatch/#", session="", login=None):
        """`session` is the client id of a persistent session. `login` is (username, password)."""
        self.messages = []
        subscribed = threading.Event()
        self.client = mqtt.Client(mqtt.CallbackAPIVersion.VERSION2, session, not session)
        if login:
            self.client.username_pw_set(*login)
        self.client.reconnect_delay_set(0.1, 0.5)
        self.client.on_connect = lambda client, *_: client.subscribe(topic, qos=1)
        self.client.on_subscribe = lambda *_: subscribed.set()
        self.client.on_message = lambda _client, _data, message: self.messages.append(message)
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        assert subscribed.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.client.disconnect()
        self.client.loop_stop()

    def publish(self, topic, payload, retain=False):
        self.publish_all([(topic, payload)], retain)

    def publish_all(self, messages, retain=False):
        for topic, payload in messages:
            body = json.dumps(payload) if isinstance(payload, dict) else payload
            sent = self.client.publish(topic, body, qos=1, retain=retain)
        wait_until(sent.is_published, interval=0.005)

    def get_payloads(self, topic):
        return [
            json.loads(message.payload or "null")
            for message in list(self.messages)
            if message.topic == topic
        ]

    def get_latest(self, topic):
        return (self.get_payloads(topic) or [{}])[-1]

    def get_events(self, event_type=None):
        return [
            event
            for event in self.get_payloads("plantwatch/events")
            if event_type in (None, event["type"])
        ]
