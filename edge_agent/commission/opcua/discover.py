"""Proposes the loops and machines of an OPC UA server from their browse paths."""

import asyncio
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from asyncua import ua

from edge_agent.commission.asset_recognition import ObservedTag, propose_assets
from edge_agent.commission.formatting import format_names
from edge_agent.commission.opcua.browse import browse_variables
from edge_agent.commission.opcua.observation import Observation, observe_nodes
from edge_agent.commission.proposal import Proposal
from edge_agent.config.opcua import DEFAULT_SAMPLING_INTERVAL_S, NodeSpec
from edge_agent.core.errors import PlantwatchError
from edge_agent.decode.arrays import MIN_WAVEFORM_SAMPLES
from edge_agent.settings.opcua import NODE_ID_EXAMPLE, OpcUaServerConfig, parse_node_tag
from edge_agent.transport.opcua.security import SettingNames
from edge_agent.transport.opcua.session import Session, make_node_id, open_session

OPTION_NAMES = SettingNames(
    "--opcua-security {}", "--opcua-fingerprint {}", "--username and --password-file"
)
MAX_ARRAYS_READ = 1000
# Servers often omit or misstate ValueRank, so a name is a reason to read the value too.
_WAVEFORM_NAME = re.compile(r"(?:wave|vib|raw|twf|sample|signal|accel)[^/]*$", re.IGNORECASE)
_SPECTRUM_NAME = re.compile(r"(?:spectr|fft|psd)[^/]*$", re.IGNORECASE)


class ServerSurvey:
    """Only the variables whose names suggest an asset are subscribed to, which spares the DCS."""

    def __init__(self) -> None:
        self.candidates: dict[str, ObservedTag] = {}  # every variable, by tag
        self.observation = Observation()
        self.namespaces: list[str] = []
        self.remarks: list[str] = []

    async def browse_server(self, session: Session, root_tag: str | None) -> list[NodeSpec]:
        """Return the nodes to observe."""
        self.namespaces = session.namespaces
        space = await browse_variables(session, *await _find_root(session, root_tag))
        if space.exceeded_limit:
            self.remarks.append(
                f"Stopped browsing at the limit of {space.exceeded_limit}: "
                "browse one part of the plant at a time with --opcua-root."
            )
        array_lengths = await self._read_array_lengths(session, space.paths)
        for node_id, path in space.paths.items():
            is_array = node_id in array_lengths
            is_short = 0 < array_lengths.get(node_id, 0) < MIN_WAVEFORM_SAMPLES
            tag = node_id.to_string()
            if parse_node_tag(tag) and not (is_short or (is_array and _SPECTRUM_NAME.search(path))):
                # The placeholder value keeps a mode in the first proposal.
                self.candidates[tag] = ObservedTag(
                    path, "auto", is_waveform=is_array, by_exception=True
                )
        proposal = propose_assets(self.candidates)
        return [
            NodeSpec(tag, role, is_waveform=role == "waveform")
            for asset in (*proposal.loops, *proposal.machines)
            for role, tag in asset.items()
            if tag in proposal.used_tags
        ]

    def propose_config(self) -> Proposal:
        observation, tags = self.observation, dict(self.candidates)
        without_rate = [
            tag
            for tag, node in observation.nodes.items()
            if node.spec.is_waveform and node.rate_node_id is None
        ]
        for tag in (*observation.failures, *without_rate):
            del tags[tag]
        for tag in tags.keys() & observation.nodes.keys():
            statistics = observation.statistics[tag]
            tags[tag] = replace(
                tags[tag], latest_value=statistics.latest_value, period_s=statistics.period_s
            )
        proposal = propose_assets(tags, DEFAULT_SAMPLING_INTERVAL_S)
        proposal.remarks[:0] = self.remarks
        if without_rate:
            proposal.remarks.append(
                f"Omitted the arrays {format_names(without_rate)}, with no sample rate beside "
                "them: if they are waveforms, add them as machines and set the server's rate_hz."
            )
        if failures := [f"{tag} ({reason})" for tag, reason in observation.failures.items()]:
            proposal.remarks.append(f"Omitted {format_names(failures)}: the server refuses them.")
        if bad_tags := [tag for tag in proposal.used_tags if observation.statistics[tag].bad_count]:
            proposal.remarks.append(f"Bad or uncertain status on {format_names(bad_tags)}.")
        return proposal

    async def _read_array_lengths(
        self, session: Session, paths: Mapping[ua.NodeId, str]
    ) -> dict[ua.NodeId, int]:
        """The length is 0 if an array has no value yet, and 1 if it does not hold numbers."""
        ranks = await session.read_values(list(paths), ua.AttributeIds.ValueRank)
        ranks_by_id = dict(zip(paths, ranks, strict=True))
        lengths = {node_id: 1 for node_id, rank in ranks_by_id.items() if (rank or -1) > 0}
        node_ids = [node_id for node_id, path in paths.items() if _WAVEFORM_NAME.search(path)]
        node_ids += [node_id for node_id, rank in ranks_by_id.items() if rank != -1]
        node_ids.sort(key=lambda node_id: node_id not in lengths)
        for node_id in list(dict.fromkeys(node_ids))[:MAX_ARRAYS_READ]:
            [value] = await session.read_values([node_id])  # singly, as each may be megabytes
            if isinstance(value, list):
                rows = value if value and isinstance(value[0], list) else [value]
                is_numeric = all(type(item) in (int, float) for item in rows[0][:1])
                lengths[node_id] = max(len(value), len(rows[0])) if is_numeric else 1
            elif value is None and node_id in lengths:
                lengths[node_id] = 0
        return lengths


def discover_server(
    server: OpcUaServerConfig,
    state_dir: Path,
    root_tag: str | None,
    duration_s: float,
    report_progress: Callable[[str], None],
) -> tuple[Proposal, dict[int, str]]:
    """Return the proposal, and the URI of each namespace index that it uses."""
    survey = ServerSurvey()

    async def run_survey() -> None:
        async with open_session(server, state_dir, OPTION_NAMES) as session:
            report_progress(f"Browsing {server.url}.")
            if specs := await survey.browse_server(session, root_tag):
                report_progress(
                    f"Listening to {len(specs):,} of {len(survey.candidates):,} variables "
                    f"for {duration_s:g} s; Ctrl-C ends it early."
                )
                await observe_nodes(session, specs, duration_s, survey.observation)

    try:
        asyncio.run(run_survey())
    except PlantwatchError as error:
        raise PlantwatchError(f"{server.source_name}: {error}") from error
    except KeyboardInterrupt:
        if not survey.observation.nodes:
            raise
    proposal = survey.propose_config()
    indices = {ua.NodeId.from_string(tag).NamespaceIndex for tag in proposal.used_tags}
    return proposal, {int(index): str(survey.namespaces[index]) for index in sorted(indices)}


async def _find_root(session: Session, root_tag: str | None) -> tuple[ua.NodeId, str]:
    """Return the node at which browsing starts, and the first level of the browse paths."""
    if root_tag is None:
        return make_node_id(ua.ObjectIds.ObjectsFolder), ""
    if not parse_node_tag(root_tag):
        raise PlantwatchError(f"--opcua-root must be a node id such as {NODE_ID_EXAMPLE}")
    if (root_id := session.resolve_tag(root_tag)) is not None:
        [name] = await session.read_values([root_id], ua.AttributeIds.BrowseName)
        if name:
            return root_id, name.Name
    raise PlantwatchError(f"it has no node {root_tag}")
