"""Publishes messages in the background, for tests of commands that capture traffic."""

import itertools
import threading
from contextlib import contextmanager

from edge_agent.commission.traffic_capture import Traffic
from tests.support.agent import Scada


@contextmanager
def publish_in_background(port, build_messages, interval_s=0.1):
    """Publish `build_messages(n, client)` for n = 0, 1, ... `client` receives Sparkplug NCMDs."""
    stop = threading.Event()

    def publish_until_stopped():
        for count in itertools.count():
            client.publish_all(build_messages(count, client))
            if stop.wait(interval_s):
                return

    with Scada(port, "spBv1.0/+/NCMD/#") as client:
        thread = threading.Thread(target=publish_until_stopped)
        thread.start()
        try:
            yield client
        finally:
            stop.set()
            thread.join()


def stop_listening_after(monkeypatch, message_count):
    """End a traffic capture after `message_count` messages, regardless of elapsed time."""
    is_full = property(lambda traffic: len(traffic.messages) >= message_count)
    monkeypatch.setattr(Traffic, "is_full", is_full)
