"""The hub service. It accesses the store from one thread, and retrains in a subprocess."""

import asyncio
import io
import logging
import os
import sqlite3
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, TypeVar

from edge_agent import __version__
from edge_agent.hub_protocol.archive import Archive
from edge_agent.hub_protocol.messages import KINDS
from edge_agent.store.async_storage import StorageError
from edge_agent.user_requests import RequestError
from trainer.hub.exchange import read_sync_request, store_sync_request, write_sync_response
from trainer.hub.signing import load_signing_key
from trainer.hub.store import Store

ResultT = TypeVar("ResultT")
log = logging.getLogger(__name__)

POLL_INTERVAL_S = 2.0
STALL_TIMEOUT_S = 120.0
RUN_TIMEOUT_S = 6 * 3600
# Removed from the subprocess's environment, so that it sends no systemd notifications.
_SYSTEMD_VARIABLES = ("NOTIFY_SOCKET", "WATCHDOG_USEC", "WATCHDOG_PID")


class Hub:
    def __init__(self, store: Store, config_path: Path) -> None:
        self.store = store
        self.config_path = config_path.absolute()
        self._signing_key = load_signing_key(store.config)
        self._executor = ThreadPoolExecutor(1, "store")
        self._last_store_call_s = time.monotonic()
        # The `train` argument of the pending run request, or None if there is no request.
        self._requested_train: bool | None = None
        self._run_placeholder: dict[str, Any] | None = None
        self._run_requested = asyncio.Event()

    async def run_in_store_thread(
        self, function: Callable[..., ResultT], *arguments: Any
    ) -> ResultT:
        """Call `function` with `arguments` on the store's thread."""
        try:
            return await asyncio.wrap_future(self._executor.submit(function, *arguments))
        except (sqlite3.Error, OSError) as error:
            raise StorageError(f"the hub's store failed: {error}") from error
        finally:
            self._last_store_call_s = time.monotonic()

    def close(self) -> None:
        self._executor.shutdown()

    @property
    def is_responsive(self) -> bool:
        return time.monotonic() - self._last_store_call_s < STALL_TIMEOUT_S

    def request_run(self, *, train: bool) -> None:
        """Start a run now, or after the current one. Pending requests are coalesced."""
        self._requested_train = train or bool(self._requested_train)
        self._run_requested.set()

    async def handle_sync(self, agent: str, body: IO[bytes]) -> bytes:
        return await self.run_in_store_thread(self._handle_sync, agent, body)

    async def get_overview(self) -> dict[str, Any]:
        return await self.run_in_store_thread(
            self._build_overview, self._requested_train, self._run_placeholder
        )

    async def describe_notes(self) -> dict[str, Any]:
        store = self.store
        return await self.run_in_store_thread(
            lambda: store.note_store.describe(store.recordings.count_by_note())
        )

    async def describe_models(self) -> dict[str, Any]:
        return {
            kind: await self.run_in_store_thread(self.store.models.describe, kind) for kind in KINDS
        }

    def _handle_sync(self, agent: str, body: IO[bytes]) -> bytes:
        archive, response_file = Archive(body), io.BytesIO()
        sync_request = read_sync_request(archive)
        if sync_request.agent != agent:
            raise RequestError(f"this token is for agent {agent!r}, not {sync_request.agent!r}")
        acknowledgement = store_sync_request(self.store, sync_request, archive)
        write_sync_response(
            self.store,
            self._signing_key,
            response_file,
            agent,
            acknowledgement,
            sync_request.bundles,
            sync_request.cases_digest,
        )
        return response_file.getvalue()

    def _build_overview(
        self, requested_train: bool | None, run_placeholder: dict[str, Any] | None
    ) -> dict[str, Any]:
        store = self.store
        note_counts, recording_counts = (
            store.note_store.count_by_agent(),
            store.recordings.count_by_agent(),
        )
        run = store.runs.get_latest_run()
        # Until the subprocess has recorded its run, report a placeholder instead of the previous
        # run.
        if run_placeholder and (run is None or run["started_s"] < run_placeholder["started_s"]):
            run = run_placeholder
        elif requested_train is not None and (run is None or run["state"] != "running"):
            run = _build_run_placeholder(train=requested_train)
        return {
            "version": __version__,
            "notes": sum(note_counts.values()),
            "unread_notes": store.note_store.count_unanalyzed(),
            "recordings": sum(recording_counts.values()),
            "labelled": sum(store.recordings.count_by_note().values()),
            "size_mb": round(store.recordings.get_size_bytes() / 1e6, 1),
            "next_run_s": self._get_next_run_s(),
            "run": run,
            "training_run": store.runs.get_latest_run(training_only=True),
            "agents": [
                agent
                | {"notes": note_counts.get(agent["name"], 0)}
                | {"recordings": recording_counts.get(agent["name"], 0)}
                for agent in store.agents.describe()
            ],
        }

    def _get_next_run_s(self) -> float | None:
        interval_s = self.store.config.retrain_every
        return interval_s and self.store.runs.get_last_training_s() + interval_s

    async def run_scheduler(self) -> None:
        """Trigger a run when one is due. Its store queries also serve as the liveness check."""
        while True:
            with suppress(StorageError):
                is_idle = not self._run_placeholder
                if await self.run_in_store_thread(self._is_run_due) and is_idle:
                    self._run_requested.set()
            await asyncio.sleep(POLL_INTERVAL_S)

    def _is_run_due(self) -> bool:
        last_s, interval_s = self.store.runs.get_last_training_s(), self.store.config.retrain_every
        # abs(): a timestamp in the future, after a clock correction, must not suspend the schedule.
        return interval_s is not None and abs(time.time() - last_s) >= interval_s

    async def process_run_requests(self) -> None:
        while True:
            await self._run_requested.wait()
            self._run_requested.clear()
            requested_train, self._requested_train = self._requested_train, None
            options = {None: ["--if-changed"], True: [], False: ["--notes-only"]}[requested_train]
            self._run_placeholder = _build_run_placeholder(train=requested_train is not False)
            try:
                await self._retrain(options, self._run_placeholder)
            except (StorageError, OSError) as error:
                log.error("cannot retrain: %s", error)
                await asyncio.sleep(STALL_TIMEOUT_S)
            finally:
                self._run_placeholder = None

    async def _retrain(self, options: list[str], run_placeholder: dict[str, Any]) -> None:
        command = ["-P", "-m", "trainer", "hub", "retrain", "--config", str(self.config_path)]
        environment = {
            name: value for name, value in os.environ.items() if name not in _SYSTEMD_VARIABLES
        }
        child = await asyncio.create_subprocess_exec(
            sys.executable, *command, *options, stdin=asyncio.subprocess.DEVNULL, env=environment
        )
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(child.wait(), RUN_TIMEOUT_S)
        finally:
            if child.returncode is None:
                child.kill()
                await child.wait()
        runs = self.store.runs
        run = await self.run_in_store_thread(runs.get_latest_run)
        if run is None or run["started_s"] < run_placeholder["started_s"]:
            await self.run_in_store_thread(partial(runs.start_run, train=run_placeholder["train"]))
            await self.run_in_store_thread(
                runs.finish_run, "failed", ["The run could not start: see the hub's log."]
            )


def _build_run_placeholder(*, train: bool) -> dict[str, Any]:
    times = {"started_s": time.time(), "ended_s": None}
    return {"train": train, "state": "running", "step": "starting", "outcome": []} | times
