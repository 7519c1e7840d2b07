"""Synchronizes a running agent with its hub. It makes outbound connections only."""

import asyncio
import io
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
import orjson

from edge_agent import __version__
from edge_agent.cases.hub_cases import HubCases
from edge_agent.config.agent import AgentConfig
from edge_agent.config.hub import HubClientConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Verdict
from edge_agent.core.health import AgentHealth
from edge_agent.core.snapshots import AssetSnapshot
from edge_agent.engine.detector_runner import DetectorRunner, ModelKey
from edge_agent.hub_client.response import HubModels, read_verified_response
from edge_agent.hub_client.upload import UploadQueue
from edge_agent.hub_protocol.archive import MAX_HTTP_BYTES, Archive
from edge_agent.hub_protocol.messages import (
    EXCHANGE_PATH,
    KINDS,
    AgentStatusReport,
    Kind,
    ModelSelection,
    ModelsInUse,
    ShadowComparison,
)
from edge_agent.models.bundle import STARTER_DIRECTORY
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.store.uploads import UploadLog

log = logging.getLogger(__name__)

TARGET_REQUEST_BYTES = 2 * 2**20
# The maximum delay until the assignment from an imported archive is applied.
REFRESH_INTERVAL_S = 5.0
TIMEOUT = aiohttp.ClientTimeout(total=900, sock_connect=15, sock_read=300)
MAX_PROBLEM_LENGTH = 500


class HubClient:
    """An error degrades only the components "hub" and "hub_models"."""

    def __init__(
        self,
        agent_config: AgentConfig,
        config: HubClientConfig,
        storage: AsyncStorage,
        runner: DetectorRunner,
        health: AgentHealth,
        list_assets: Callable[[], Sequence[AssetSnapshot]],
    ) -> None:
        self._list_assets = list_assets
        self._config = config
        self._storage = storage
        self._health = health
        self._runner = runner
        asset_ids = runner.model_keys.keys()
        self._upload_queue = UploadQueue(
            agent_config.agent,
            asset_ids,
            storage.state,
            storage.history,
            UploadLog(agent_config.state_dir),
        )
        self._models = HubModels(agent_config.state_dir)
        self._cases = HubCases(agent_config.state_dir)
        # The hub's models derive from the starter models, so they never replace a configured one.
        used_keys = {
            (key.model_kind, key.configured_directory): key for key in runner.model_keys.values()
        }
        self._model_keys = {
            kind: key for kind in KINDS if (key := used_keys.get((kind, STARTER_DIRECTORY / kind)))
        }
        self._applied_selections: dict[Kind, ModelSelection] = {}
        self._pending_note_count, self._pending_recording_count = self._upload_queue.count_pending()
        self._last_contact_s: float | None = None
        self._apply_assignment()  # so that the assigned model evaluates the first window

    def get_status(self) -> dict[str, Any]:
        return self._build_report().model_dump(include={"version", "problem", "models"}) | {
            "url": self._config.url,
            "connected": self._last_contact_s is not None and "hub" not in self._health.problems,
            "contact_s": self._last_contact_s,
            "waiting_notes": self._pending_note_count,
            "waiting_recordings": self._pending_recording_count,
        }

    async def run(self) -> None:
        refresh_interval_s = min(REFRESH_INTERVAL_S, self._config.every)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._run_periodically(self._refresh_state, refresh_interval_s))
            if self._config.url:
                tasks.create_task(self._run_periodically(self._send_backlog, self._config.every))

    async def _run_periodically(
        self, step: Callable[[], Awaitable[None]], interval_s: float
    ) -> None:
        while True:
            try:
                await step()
            except Exception as error:
                self._health.set_problem("hub", str(error) or type(error).__name__)
            await asyncio.sleep(interval_s)

    async def _refresh_state(self) -> None:
        await self._storage.run(self._apply_assignment)
        self._pending_note_count, self._pending_recording_count = await self._storage.run(
            self._upload_queue.count_pending
        )
        if not self._config.url:
            self._health.clear_problem("hub")

    async def _send_backlog(self) -> None:
        # The certificates and the token are read for every session, so renewal needs no reload.
        tls_context = await asyncio.to_thread(self._config.create_tls_context)
        async with aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=tls_context or True),
            headers={"Authorization": f"Bearer {self._config.read_token()}"},
            timeout=TIMEOUT,
            auto_decompress=False,
            skip_auto_headers=["Accept-Encoding"],
        ) as session:
            while await self._exchange_archives(session) >= TARGET_REQUEST_BYTES / 2:
                pass

    async def _exchange_archives(self, session: aiohttp.ClientSession) -> int:
        """Send one sync request, apply the response, and return the request's size in bytes."""
        body, storage = io.BytesIO(), self._storage
        stored_digests = await storage.run(self._models.bundle_store.list_valid_digests)
        cases_digest = await storage.run(self._cases.compute_digest)
        request = await storage.run(
            partial(self._upload_queue.write_request, cases_digest=cases_digest),
            body,
            self._build_report().model_copy(update=self._describe_coverage()),
            stored_digests,
            TARGET_REQUEST_BYTES,
        )
        size_bytes = body.tell()
        archive = Archive(await self._post_request(session, body))
        response = read_verified_response(archive, self._config.public_key_file, request.agent)
        if response.acknowledgement.request_id != request.id:
            raise PlantwatchError("the response is a replay: its request_id does not match")
        self._last_contact_s = time.time()
        await storage.run(self._upload_queue.apply_acknowledgement, response.acknowledgement)
        assignment = response.assignment
        is_applied = assignment.models == self._applied_selections
        if not is_applied or assignment.bundles != set(stored_digests):
            await storage.run(self._models.install_assignment, archive, assignment)
        await self._refresh_state()
        if response.cases_digest != (cases_digest or None):
            await storage.run(self._cases.install_cases, archive, response.cases_digest)
        if response.acknowledgement.problem:
            raise PlantwatchError(f"the hub reports: {response.acknowledgement.problem}")
        self._health.clear_problem("hub")
        return size_bytes

    async def _post_request(self, session: aiohttp.ClientSession, body: io.BytesIO) -> io.BytesIO:
        url = f"{str(self._config.url).rstrip('/')}{EXCHANGE_PATH}"
        body.seek(0)
        response_body = io.BytesIO()
        try:
            async with session.post(url, data=body, allow_redirects=False) as response:
                async for chunk in response.content.iter_any():
                    response_body.write(chunk)
                    if response_body.tell() > MAX_HTTP_BYTES:
                        raise PlantwatchError(f"the response exceeds {MAX_HTTP_BYTES // 2**20} MiB")
        except (aiohttp.ClientError, TimeoutError) as error:
            raise PlantwatchError(f"cannot reach the hub: {str(error) or 'timed out'}") from error
        if response.status != 200:
            cause = response.reason
            with suppress(ValueError, KeyError, TypeError):
                cause = str(orjson.loads(response_body.getvalue())["error"])[:MAX_PROBLEM_LENGTH]
            raise PlantwatchError(f"the hub returned HTTP {response.status}: {cause!r}")
        return response_body

    def _apply_assignment(self) -> None:
        """Load the stored assignment's models. If one fails to load, the current model is kept."""
        problems = []
        try:
            assignment = self._models.load_assignment()
        except (PlantwatchError, OSError) as error:
            assignment, problems = None, [f"the stored model assignment is unreadable: {error}"]
            self._applied_selections.clear()
        for kind, selection in assignment.models.items() if assignment else ():
            if selection == self._applied_selections.get(kind):
                continue
            try:
                self._apply_selection(kind, selection)
                self._applied_selections[kind] = selection
            except PlantwatchError as error:
                problems.append(str(error))
                self._applied_selections.pop(kind, None)
        if problems:
            self._health.set_problem("hub_models", "; ".join(problems))
        else:
            self._health.clear_problem("hub_models")

    def _apply_selection(self, kind: Kind, selection: ModelSelection) -> None:
        if key := self._model_keys.get(kind):
            bundle_directory = self._models.bundle_store.directory
            self._runner.activate_model(
                key,
                bundle_directory / selection.live if selection.live else STARTER_DIRECTORY / kind,
            )
            self._runner.set_shadow_model(
                key, bundle_directory / selection.shadow if selection.shadow else None
            )

    def _describe_models(self, key: ModelKey) -> ModelsInUse:
        chain, shadow = self._runner.chains.get(key), self._runner.shadows.get(key)
        live = chain.bundle.id if chain else ""
        if shadow is None:
            return ModelsInUse(live=live)
        comparison = ShadowComparison(
            windows=shadow.window_count,
            live_only_fault_count=shadow.live_only_fault_count,
            shadow_only_fault_count=shadow.shadow_only_fault_count,
            assets=dict(shadow.list_largest_differences()),
        )
        return ModelsInUse(live=live, shadow=shadow.model_id, shadow_comparison=comparison)

    def _describe_coverage(self) -> dict[str, float]:
        assets = self._list_assets()
        unknown_count = sum(
            all(finding.verdict is Verdict.UNKNOWN for finding in asset.findings.values())
            for asset in assets
        )
        counts = {"asset_count": len(assets), "unknown_asset_count": unknown_count}
        return {"interval_s": self._config.every, **counts}

    def _build_report(self) -> AgentStatusReport:
        problems = [self._health.problems.get(component) for component in ("hub", "hub_models")]
        problems += [shadow.problem for shadow in list(self._runner.shadows.values())]
        return AgentStatusReport(
            version=__version__,
            problem="; ".join(filter(None, problems))[:MAX_PROBLEM_LENGTH],
            models={kind: self._describe_models(key) for kind, key in self._model_keys.items()},
        )
