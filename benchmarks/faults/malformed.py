"""Mixes malformed messages of every format into a plant's traffic, and compares the verdicts."""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click
import numpy as np
import orjson

from benchmarks.faults.damage import Message, corrupt_message
from benchmarks.faults.report import find_mosquitto, print_report
from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport.mqtt import Connection, OutgoingMessage
from tests.support import gateways
from tests.support.agent import AgentProcess
from tests.support.broker import Mosquitto, wait_until
from tests.support.plant import (
    PUMP,
    START_S,
    make_capture_messages,
    make_machine_config,
    make_settings,
    simulate_record,
)

SAMPLE_COUNT = 800
ROUND_COUNT = 10
BATCH_SIZE = 5000
CONDITIONS = {"faulty": "stiction", "healthy": "normal"}
CHUNKS = {"chunk_topic": "chunks/{tag}/{capture}/{index}/{count}"}
VIBRATION_SOURCES = [
    {"topic": "plant/vib/#", "format": "waveform"},
    {"topic": "raw/#", "format": "binary", "rate_hz": PUMP.rate_hz},
    {"topic": "chunks/#", "format": "binary", "rate_hz": PUMP.rate_hz, "binary": CHUNKS},
]
# The device whose messages are corrupted. It shares every decoder with the valid assets.
BROKEN_ID = "broken-0000"


class Site:
    """A faulty and a healthy loop per gateway type, two machines, and the broken device."""

    def __init__(self) -> None:
        self._gateways = [gateway_class() for gateway_class in gateways.GATEWAYS]
        # Bare values are timestamped on arrival, so they cannot be replayed faster than real time.
        self._timestamped_gateways = [
            gateway for gateway in self._gateways if not isinstance(gateway, gateways.Value)
        ]
        self.valid_loops = [
            gateway.build_loop_config(name)
            for gateway in self._timestamped_gateways
            for name in _get_loop_conditions(gateway)
        ]
        self.valid_machines = [
            make_machine_config("worn"),
            make_machine_config("new", waveform="raw/new", rpm=PUMP.rpm),
        ]

    def build_settings(self, broker: str) -> dict:
        tags = (f"plant/vib/{BROKEN_ID}", f"raw/{BROKEN_ID}", BROKEN_ID)
        loops = [
            _move_to_separate_node(gateway.build_loop_config(BROKEN_ID))
            for gateway in self._gateways
        ]
        return make_settings(
            broker,
            sources=[gateway.source for gateway in self._gateways] + VIBRATION_SOURCES,
            loops=self.valid_loops + [loop | {"id": f"L{n}"} for n, loop in enumerate(loops)],
            machines=self.valid_machines
            + [make_machine_config(f"M{n}", waveform=tag) for n, tag in enumerate(tags)],
        )

    def iter_valid_messages(self, round_index: int) -> Iterator[Message]:
        for index in range(
            round_index * SAMPLE_COUNT // ROUND_COUNT,
            (round_index + 1) * SAMPLE_COUNT // ROUND_COUNT,
        ):
            for gateway in self._timestamped_gateways:
                values = {
                    name: _get_loop_values(condition, index)
                    for name, condition in _get_loop_conditions(gateway).items()
                }
                encode = gateway.encode_data if index else gateway.encode_births
                yield from encode(START_S + index, values)
        yield from make_capture_messages("outer", 1, round_index, "worn")
        ((_, body),) = make_capture_messages("normal", 1, round_index)
        yield "raw/new", np.float32(orjson.loads(body)["samples"]).tobytes()

    def build_corruptible_messages(self, index: int) -> list[Message]:
        """Return the broken device's messages, a command and a note, before corruption."""
        time_s, values = START_S + index, {BROKEN_ID: _get_loop_values("stiction", index)}
        messages = [
            (topic.replace("/gw", "/other"), payload)
            for gateway in (gateway_class() for gateway_class in gateways.GATEWAYS)
            for topic, payload in gateway.encode_births(time_s, values)
            + gateway.encode_data(time_s, values)
        ]
        samples = np.sin(np.arange(64, dtype=np.float32) + index)
        capture = {"ts": time_s, "rate_hz": 12000, "rpm": 1480, "samples": samples.tolist()}
        return [
            *messages,
            (f"plant/vib/{BROKEN_ID}", orjson.dumps(capture)),
            (f"raw/{BROKEN_ID}", samples.tobytes()),
            *((f"chunks/{BROKEN_ID}/{index}/{n}/2", samples.tobytes()) for n in range(2)),
            ("plantwatch/commands", orjson.dumps({"command": "acknowledge", "asset": "L0"})),
            ("plantwatch/annotations", orjson.dumps({"id": "n1", "asset": "L0", "text": "x"})),
        ]


def _get_loop_conditions(gateway: gateways.Gateway) -> dict[str, str]:
    return {
        f"{name}-{gateway.source['format']}": condition for name, condition in CONDITIONS.items()
    }


def _get_loop_values(condition: str, index: int) -> dict[str, float]:
    return {
        role: float(getattr(simulate_record(condition), role)[index % 4000])
        for role in gateways.ROLES
    }


def _move_to_separate_node(loop: dict) -> dict:
    return loop | {role: loop[role].replace("U1/gw", "U1/other") for role in gateways.ROLES}


def _iter_malformed_messages(site: Site, seed: int) -> Iterator[Message]:
    rng, index = random.Random(seed), 0
    valid = [message for message in Site().iter_valid_messages(0) if message[1].startswith(b"{")][
        :100
    ]
    while index := index + 1:
        originals = site.build_corruptible_messages(index)
        yield from (corrupt_message(rng, message, originals) for message in originals * 10)
        # Only truncate these: other corruption could produce a valid sample for a valid asset.
        for topic, payload in rng.sample(valid, 5):
            yield topic, payload[: rng.randrange(len(payload))]


async def _send_traffic(agent: AgentProcess, site: Site, refusals: int, seed: int) -> dict:
    """Send each round's valid messages, then malformed ones up to its quota of rejections."""
    malformed, expected_count, sent_count, slowest_s = (
        _iter_malformed_messages(site, seed),
        0,
        0,
        0.0,
    )

    def is_caught_up() -> bool:
        nonlocal slowest_s
        request_start_s = time.monotonic()
        assert agent.request("/healthz")[0] == 200, "the pipeline has stalled"
        slowest_s = max(slowest_s, time.monotonic() - request_start_s)
        has_received_all = agent.get_metric("messages_total") == expected_count
        return has_received_all and not agent.get_metric("inbox_bytes")

    async def send_messages(messages: list[Message]) -> None:
        nonlocal expected_count
        await connection.publish(
            OutgoingMessage(topic, payload, qos=0) for topic, payload in messages
        )
        expected_count += sum(not topic.startswith("plantwatch/") for topic, _ in messages)
        await asyncio.to_thread(wait_until, is_caught_up, interval=0.2)

    async with Connection(BrokerConfig(url=agent.settings["broker"])) as connection:
        for round_index in range(ROUND_COUNT):
            await send_messages(list(site.iter_valid_messages(round_index)))
            while agent.get_metric("dropped_total") < refusals * (round_index + 1) / ROUND_COUNT:
                batch = list(islice(malformed, min(BATCH_SIZE, refusals // ROUND_COUNT)))
                await send_messages(batch)
                sent_count += len(batch)
    return {"malformed_messages": sent_count, "slowest_health_check_s": round(slowest_s, 2)}


def _run_agent(directory: Path, broker: str, refusals: int, seed: int) -> tuple[dict, dict]:
    """Run a new agent, and return each valid asset's verdict and the run's results."""
    site = Site()
    valid = [asset["id"] for asset in site.valid_loops + site.valid_machines]
    with AgentProcess(directory, site.build_settings(broker) | {"stale_after": "1h"}) as agent:
        results = asyncio.run(_send_traffic(agent, site, refusals, seed))
        unexpected_reasons = ("internal_error", "detector_error", "overload")
        results |= {
            "refusals_counted": round(agent.get_metric("dropped_total")),
            "memory_mb": round(agent.get_metric("process_resident_memory_bytes") / 1e6),
            "wrong_drops": {
                reason: count
                for reason in unexpected_reasons
                if (count := agent.get_metric("dropped_total", reason=reason))
            },
        }
        wait_until(lambda: _is_idle(agent))
        verdicts = {asset: _fetch_verdict(agent, asset) for asset in valid}
        results["wrong_exit_status"] = agent.stop()
    results["wrong_tracebacks"] = agent.log.read_text().count("Traceback")
    return verdicts, results


def _is_idle(agent: AgentProcess) -> bool:
    windows = agent.get_metric("windows_total")
    time.sleep(1.5)  # longer than one tick
    return agent.get_metric("windows_total") == windows


def _fetch_verdict(agent: AgentProcess, asset: str) -> dict:
    details, events = agent.get(f"/api/assets/{asset}"), agent.get(f"/api/events?asset={asset}")
    keys = ("active", "evaluable", "diagnosis", "score", "severity")
    return {
        "alarms": [[alarm[key] for key in keys] for alarm in details["alarms"].values()],
        "events": [(event["type"], event["fault"], event["ts_ms"]) for event in events],
        "figures": details["figures"],
    }


def run_malformed_test(directory: Path, mosquitto: str, refusals: int, seed: int = 0) -> dict:
    # The queue holds a whole batch, so that only the agent drops messages.
    broker_settings = f"allow_anonymous true\nmax_queued_messages {10 * BATCH_SIZE}"
    with Mosquitto(mosquitto, directory / "broker", broker_settings) as broker:
        clean, _ = _run_agent(directory / "clean", broker.url, 0, seed)
        flooded, results = _run_agent(directory / "flooded", broker.url, refusals, seed)
    return results | {
        "valid_assets": len(clean),
        "valid_assets_in_alarm": sum(bool(verdict["events"]) for verdict in clean.values()),
        "wrong_verdicts": [asset for asset in clean if flooded[asset] != clean[asset]],
    }


@click.command(help=__doc__)
@click.option("--refusals", default=1_000_000, show_default=True, help="Rejections to reach.")
@click.option("--seed", default=0, show_default=True)
def main(refusals: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        print_report(run_malformed_test(Path(directory), find_mosquitto(), refusals, seed))


if __name__ == "__main__":
    main()
