"""Kills an agent, its broker and its hub at random moments, then counts what was lost."""

import random
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from itertools import count, cycle, islice
from pathlib import Path

import click
import orjson

from benchmarks.faults.report import find_mosquitto, print_report
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import Mosquitto, wait_until
from tests.support.deployed import read_anonymous_broker_settings
from tests.support.hub import HubProcess
from tests.support.plant import START_S, make_capture_messages, make_machine_config, make_settings

MAX_KILL_INTERVAL_S = 2.0
MAX_OUTAGE_S = 1.0
STEP_S = 0.1
RECEIPT_TIMEOUT_S = 10.0  # with no receipt for any note, so that a backlog causes no duplicates
RECEIPT_TOPIC = "plantwatch/agents/edge-1/receipts"
DRAIN_TIMEOUT_S = 600  # on a busy machine, a broker that saves every change builds a backlog
# The interval in data time, long enough that no alarm is suppressed as chattering.
CAPTURE_INTERVAL_S = 700
CYCLE_LENGTH = 24  # captures, of which the first 8 are flatlined
COMMANDS = ("shelve", "acknowledge", "unshelve")


class TrafficGenerator:
    """Generates captures with an intermittent sensor fault, operator commands, and notes."""

    def __init__(self, agent: AgentProcess, scada: Scada) -> None:
        self.shelve_comments: set[str] = set()  # comments of confirmed shelve commands
        self.http_notes: set[str] = set()  # ids of confirmed notes
        self.mqtt_notes: set[str] = set()  # ids of published notes
        self.republished_count = 0
        self._agent = agent
        self._client = scada.client
        self._scada = scada
        self._last_sent_s: dict[str, float] = {}  # by the id of each note without a receipt
        self._read_message_count = 0
        self._last_receipt_s = 0.0
        self._captures = [
            orjson.loads(body) for _, body in make_capture_messages("normal", CYCLE_LENGTH)
        ]
        for capture in self._captures[:8]:
            capture["samples"] = [0] * len(capture["samples"])

    def republish_unconfirmed_notes(self) -> bool:
        """Publish each note whose receipt is overdue. Returns whether every note has a receipt."""
        messages = self._scada.messages[self._read_message_count :]
        self._read_message_count += len(messages)
        for message in messages:
            if message.topic == RECEIPT_TOPIC and (body := orjson.loads(message.payload))["stored"]:
                self._last_sent_s.pop(body["id"], None)
                self._last_receipt_s = time.monotonic()
        for note_id, sent_s in list(self._last_sent_s.items()):
            if time.monotonic() - max(sent_s, self._last_receipt_s) > RECEIPT_TIMEOUT_S:
                self.republished_count += 1
                self._publish_note(note_id)
        return not self._last_sent_s

    def publish_messages(self, stop: threading.Event) -> None:
        for step, capture in enumerate(cycle(self._captures)):
            body = capture | {"ts": START_S + step * CAPTURE_INTERVAL_S}
            self._client.publish("plant/vib/P7", orjson.dumps(body))
            self._publish_note(f"mqtt-{step}")
            self.republish_unconfirmed_notes()
            if stop.wait(STEP_S):
                return

    def post_requests(self, stop: threading.Event) -> None:
        for step in count():
            name, command = f"http-{step}", COMMANDS[step % len(COMMANDS)]
            body = {"command": command, "asset": "P7", "fault": "sensor", "comment": name}
            if self._try_post("/api/commands", body) and command == "shelve":
                self.shelve_comments.add(name)
            # Retry an unconfirmed note, as a user would.
            while not self._try_post("/api/annotations", _make_note(name)):
                time.sleep(STEP_S)
                if stop.is_set():
                    return
            self.http_notes.add(name)
            if stop.wait(STEP_S):
                return

    def _publish_note(self, note_id: str) -> None:
        self.mqtt_notes.add(note_id)
        self._last_sent_s[note_id] = time.monotonic()
        self._client.publish("plantwatch/annotations", orjson.dumps(_make_note(note_id)), qos=1)

    def _try_post(self, path: str, body: dict) -> bool:
        with suppress(OSError, HTTPException):
            return self._agent.request(path, body)[0] < 300
        return False


def _make_note(name: str) -> dict[str, str]:
    return {"id": name, "asset": "P7", "text": f"Checked the cable ({name})"}


def run_kill_test(
    directory: Path, mosquitto: str, kills: int, seed: int = 0, persistence: bool = True
) -> dict:
    broker_settings = read_anonymous_broker_settings(*() if persistence else ["persistence"])
    with (
        Mosquitto(mosquitto, directory / "broker", broker_settings) as broker,
        HubProcess(directory / "hub", {"retrain_every": "never"}) as hub,
        Scada(broker.port, session="scada") as scada,
    ):
        config = make_settings(
            broker.url,
            loops=[],
            machines=[make_machine_config()],
            hub=hub.enrol_agent(every="0.5s"),
        )
        with AgentProcess(directory / "agent", config) as agent, ThreadPoolExecutor(5) as threads:
            wait_until(lambda: scada.get_latest("plantwatch/agents/edge-1").get("online"))
            traffic, stop = TrafficGenerator(agent, scada), threading.Event()
            senders = [
                threads.submit(send, stop)
                for send in (traffic.publish_messages, traffic.post_requests)
            ]
            starts = {agent: partial(agent.start, False), broker: broker.start, hub: hub.start}
            try:
                wait_until(lambda: scada.get_events("raised"))
                _kill_components(starts, kills, random.Random(seed), threads)
            finally:
                stop.set()
            for sender in senders:
                sender.result()
            wait_until(traffic.republish_unconfirmed_notes, DRAIN_TIMEOUT_S, interval=STEP_S)
            _wait_until_drained(agent, hub, scada)
            return (
                {"kills": kills}
                | _count_transitions(agent, scada, traffic)
                | _count_notes(agent, hub, traffic)
            )


def _kill_components(
    starts: dict, kills: int, rng: random.Random, threads: ThreadPoolExecutor
) -> None:
    """Kill and restart the components in `starts`. Their outages may overlap."""

    def restart_component(component: object, outage_s: float) -> None:
        time.sleep(outage_s)
        starts[component]()

    restarts: dict[object, Future[None]] = {}
    for component in rng.sample(list(islice(cycle(starts), kills)), kills):
        if component in restarts:
            restarts[component].result()
        time.sleep(rng.uniform(0, MAX_KILL_INTERVAL_S))
        assert component.process.poll() is None, f"{type(component).__name__} exited unexpectedly"
        component.kill()
        restarts[component] = threads.submit(
            restart_component, component, rng.uniform(0, MAX_OUTAGE_S)
        )
    for future in restarts.values():
        future.result()


def _wait_until_drained(agent: AgentProcess, hub: HubProcess, scada: Scada) -> None:
    """Wait for a sentinel note and event. Delivery is ordered, so all others precede them."""

    wait = partial(wait_until, timeout=DRAIN_TIMEOUT_S, interval=1)

    def is_sentinel_note_stored() -> bool:
        # Publish on every poll, since the agent may not have restored a lost session yet.
        scada.client.publish("plantwatch/annotations", orjson.dumps(_make_note("last")), qos=1)
        return any(note["id"] == "last" for note in agent.get("/api/annotations?limit=1"))

    wait(is_sentinel_note_stored)
    wait(lambda: not agent.get_metric("inbox_bytes"))
    agent.request("/api/commands", {"command": "relearn", "asset": "P7"})
    wait(lambda: any(note["id"] == "last" for note in hub.get("/api/notes")["notes"]))
    wait(lambda: scada.get_events("relearned"))
    wait(lambda: scada.get_events()[-1]["id"] == agent.get("/api/events?limit=1")[0]["id"])


def _count_transitions(
    agent: AgentProcess, scada: Scada, traffic: TrafficGenerator
) -> dict[str, int]:
    audit_trail = agent.get("/api/events")
    stored, received = (
        {event["id"] for event in audit_trail},
        Counter(event["id"] for event in scada.get_events()),
    )
    transitions = [
        event["type"]
        for event in audit_trail
        if event["type"] in ("raised", "cleared") and "figures" in event
    ]
    alarm = agent.get("/api/assets/P7")["alarms"]["sensor"]
    retained = scada.get_latest("plantwatch/alarms/P7/sensor")
    return {
        "transitions": len(stored),
        "raises_and_clears": len(transitions),
        "redelivered_transitions": received.total() - len(received),
        "lost_transitions": len(stored ^ received.keys()),
        "lost_confirmed_commands": len(
            traffic.shelve_comments - {event.get("comment") for event in audit_trail}
        ),
        "wrong_order_of_raise_and_clear": sum(
            transition != expected
            for transition, expected in zip(transitions, cycle(["raised", "cleared"]))
        ),
        "wrong_retained_state": int(
            any(alarm[key] != retained[key] for key in ("state", "event_id"))
        ),
    }


def _count_notes(agent: AgentProcess, hub: HubProcess, traffic: TrafficGenerator) -> dict[str, int]:
    agent_notes = Counter(note["id"] for note in agent.get("/api/annotations"))
    hub_notes = Counter(note["id"] for note in hub.get("/api/notes")["notes"])
    return {
        "notes_published_over_mqtt": len(traffic.mqtt_notes),
        "notes_republished_for_lack_of_a_receipt": traffic.republished_count,
        "lost_notes_from_mqtt": len(traffic.mqtt_notes - agent_notes.keys()),
        "notes_acknowledged_over_http": len(traffic.http_notes),
        "lost_notes_from_http": len(traffic.http_notes - agent_notes.keys()),
        "lost_notes_between_agent_and_hub": len(agent_notes.keys() - hub_notes.keys()),
        "wrong_duplicate_notes": sum(
            counts.total() - len(counts) for counts in (agent_notes, hub_notes)
        ),
    }


@click.command(help=__doc__)
@click.option("--kills", default=200, show_default=True, help="Total for agent, broker and hub.")
@click.option("--seed", default=0, show_default=True)
@click.option("--persistence/--no-persistence", default=True, help="The broker's persistence.")
def main(kills: int, seed: int, persistence: bool) -> None:
    with tempfile.TemporaryDirectory() as directory:
        print_report(run_kill_test(Path(directory), find_mosquitto(), kills, seed, persistence))


if __name__ == "__main__":
    main()
