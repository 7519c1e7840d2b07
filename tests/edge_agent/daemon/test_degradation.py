"""An agent in this process, so that its disk can be filled and its detectors slowed."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager, suppress
from itertools import chain
from types import SimpleNamespace

import numpy as np
import pytest

from edge_agent.cli import systemd
from edge_agent.config.agent import AgentConfig
from edge_agent.daemon import agent as agent_module
from edge_agent.daemon import detection
from edge_agent.daemon.agent import Agent
from edge_agent.sources import ingest_queue
from edge_agent.store import async_storage
from tests.support.agent import Scada
from tests.support.broker import find_free_port, wait_until_async
from tests.support.plant import (
    START_S,
    make_capture_messages,
    make_loop_config,
    make_loop_messages,
    make_settings,
)


@pytest.fixture
def scada(mosquitto):
    with Scada(mosquitto.port) as client:
        yield client


@pytest.fixture
def run_agent(mosquitto, tmp_path):
    @asynccontextmanager
    async def run(keepalive="15s", **changes):
        broker = {"url": mosquitto.url, "keepalive": keepalive}
        config = make_settings(broker, state_dir=tmp_path, http=find_free_port(), **changes)
        agent = Agent(AgentConfig.model_validate(config))
        task = asyncio.create_task(agent.run())
        await agent.subscribed.wait()
        try:
            yield agent
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    return run


def block_detectors(agent):
    release, run_jobs = threading.Event(), agent.runner.run_jobs
    agent.runner.run_jobs = lambda jobs: release.wait(60) and run_jobs(jobs)
    return release


async def test_overload_is_bounded_counted_and_reported_as_unknown(run_agent, scada, monkeypatch):
    monkeypatch.setattr(ingest_queue, "MAX_BYTES", 100_000)
    monkeypatch.setattr(detection, "MAX_QUEUED_JOBS", 2)
    async with run_agent() as agent:
        health, release = agent.health, block_detectors(agent)
        await asyncio.to_thread(scada.publish_all, make_loop_messages("normal", 2000))
        await wait_until_async(lambda: health.message_count == 2000)
        assert health.dropped["overload"] > 1000
        assert agent.get_status().queued_bytes < 101_000
        release.set()
        await wait_until_async(lambda: not agent.get_status().queued_bytes)
        await asyncio.to_thread(scada.publish_all, make_loop_messages("normal", 5, first=2000))
        await wait_until_async(
            lambda: "overload" in agent.engine.alarms.alarms["FIC101", "stiction"].reason
        )


async def test_blocked_detector_stops_watchdog_notifications_but_not_the_connection(
    run_agent, scada, monkeypatch
):
    monkeypatch.setattr(agent_module, "STALL_TIMEOUT_S", 5.0)
    monkeypatch.setenv("WATCHDOG_USEC", "100000")
    notifications = []
    monkeypatch.setattr(systemd, "notify", notifications.append)
    async with run_agent(keepalive="2s") as agent:
        watchdog = asyncio.create_task(systemd.run_watchdog(lambda: agent.is_progressing))
        release = block_detectors(agent)
        await asyncio.to_thread(scada.publish_all, make_capture_messages("outer", 10))
        await wait_until_async(lambda: not agent.is_progressing)
        notifications.clear()
        await asyncio.sleep(0.2)
        assert notifications == []
        release.set()
        await wait_until_async(lambda: notifications and scada.get_events("raised"))
        assert all(status["online"] for status in scada.get_payloads("plantwatch/agents/edge-1"))
        watchdog.cancel()


async def test_a_full_disk_loses_neither_alarms_nor_notes(run_agent, scada, monkeypatch):
    async with run_agent() as agent:
        database, problems = agent.storage.state.database, agent.health.problems
        await wait_until_async(lambda: scada.get_latest("plantwatch/agents/edge-1").get("online"))
        monkeypatch.setattr(async_storage, "disk_usage", lambda _: SimpleNamespace(free=0))
        await agent.storage.run(
            database.execute, "PRAGMA max_page_count = 1"
        )  # limits it to its current size
        note = {"id": "n1", "asset": "P7", "text": "grease " * 1000}
        messages = [("plantwatch/annotations", note), *make_capture_messages("outer", 10)]
        await asyncio.to_thread(scada.publish_all, messages)
        await wait_until_async(
            lambda: scada.get_events("raised") and {"notes", "history"} <= problems.keys()
        )
        assert not agent.get_status().describe()["healthy"]

        await agent.storage.run(database.execute, "PRAGMA max_page_count = 100000")
        await wait_until_async(lambda: not {"notes", "state"} & problems.keys())
        assert len(await agent.storage.run(agent.storage.state.load_notes)) == 1
        assert (await agent.storage.run(agent.storage.state.load_events))[0]["type"] == "raised"


async def test_corrupt_history_is_renamed_and_alarms_continue(run_agent, scada, tmp_path):
    (tmp_path / "history.sqlite").write_bytes(b"bad sector" * 1000)
    async with run_agent() as agent:
        await asyncio.to_thread(scada.publish_all, list(make_capture_messages("outer", 10)))
        await wait_until_async(lambda: scada.get_events("raised"))
        assert agent.get_status().describe()["degraded"] == "old_history"
    assert (tmp_path / "damaged-history.sqlite").read_bytes().startswith(b"bad sector")


async def test_backward_clock_step_affects_only_samples_without_timestamps(
    run_agent, scada, monkeypatch
):
    undated = [
        ("plant/loops/UNDATED", body.replace(b'"ts"', b'"other"'))
        for _, body in make_loop_messages("stiction", 1100)
    ]
    pairs = list(zip(make_loop_messages("stiction", 1100), undated, strict=True))
    async with run_agent(loops=[make_loop_config(), make_loop_config("UNDATED")]) as agent:
        health, monitors = agent.health, agent.engine.monitors

        def get_time():  # a second for each pair of messages, and a day back after 350
            seconds = health.message_count // 2
            return START_S + seconds - 86400 * (seconds > 350)

        monkeypatch.setattr(time, "time", get_time)
        await asyncio.to_thread(scada.publish_all, chain.from_iterable(pairs))
        await wait_until_async(lambda: len(scada.get_events("raised")) == 2)
        dated, on_arrival = (monitors[name].points[""] for name in ("FIC101", "UNDATED"))
        assert np.all(np.diff(dated.score_history[::2]) == 100)  # it missed no window
        assert on_arrival.score_history[-2] < START_S - 80_000
        assert agent.is_progressing
        assert not scada.get_events("gateway_down")


async def test_blocked_storage_is_reported_as_no_progress(run_agent, monkeypatch):
    monkeypatch.setattr(agent_module, "STALL_TIMEOUT_S", 2.0)
    async with run_agent() as agent:
        release = threading.Event()
        call = asyncio.create_task(agent.storage.run(release.wait, 60))
        await wait_until_async(lambda: agent.storage.busy_s > 2)
        is_progressing = agent.is_progressing
        release.set()
        await call
        assert not is_progressing
        await wait_until_async(lambda: agent.is_progressing)
