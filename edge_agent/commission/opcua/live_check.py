"""Compares a configuration with what its OPC UA servers deliver."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress

from edge_agent.assets.config import AssetConfig
from edge_agent.commission.live_check import CheckResult, ResultKind, find_tag_problems
from edge_agent.commission.opcua.observation import Observation, observe_nodes
from edge_agent.config.agent import AgentConfig
from edge_agent.config.opcua import is_node_tag, list_node_specs
from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.opcua import OpcUaServerConfig
from edge_agent.transport.opcua.session import open_session


def check_servers(config: AgentConfig, duration_s: float) -> tuple[list[CheckResult], int]:
    """Return the results, and the number of values received."""
    observations = {server.label: Observation() for server in config.opcua}
    results: list[CheckResult] = []

    async def observe_server(server: OpcUaServerConfig) -> None:
        specs = list_node_specs(server, config.assets)
        try:
            async with open_session(server, config.state_dir) as session:
                await observe_nodes(session, specs, duration_s, observations[server.label])
        except PlantwatchError as error:
            results.append(CheckResult("down", f"{server.source_name}: {error}"))

    async def observe_servers() -> None:
        await asyncio.gather(*map(observe_server, config.opcua))

    with suppress(KeyboardInterrupt):
        asyncio.run(observe_servers())
    for observation in observations.values():
        results += [CheckResult("undecoded", detail) for detail in observation.errors.values()]
    for asset in config.assets:
        for role, tag in asset.tags.items():
            if is_node_tag(tag, config.opcua):
                results += [
                    CheckResult(kind, f"{asset.id} {role}: {tag} {detail}".rstrip())
                    for kind, detail in _find_node_problems(asset, role, observations)
                ]
    statistics = (tag for item in observations.values() for tag in item.statistics.values())
    return results, sum(tag.report_count for tag in statistics)


def _find_node_problems(
    asset: AssetConfig, role: str, observations: Mapping[str, Observation]
) -> Iterator[tuple[ResultKind, str]]:
    tag = asset.tags[role]
    owners = [server for server, observation in observations.items() if tag in observation.nodes]
    if len(owners) > 1:
        yield "ambiguous", f"is on {' and '.join(owners)}: name each server, and write NAME/{tag}"
    elif not owners:
        if reasons := {
            item.failures[tag] for item in observations.values() if tag in item.failures
        }:
            yield "unreadable", f"({', '.join(sorted(reasons))})"
    elif statistics := observations[owners[0]].statistics.get(tag):
        yield from find_tag_problems(asset, role, statistics)
        is_process_value = role in asset.sampled_roles[-1:]
        if is_process_value and statistics.report_count == 1 and not statistics.bad_count:
            yield "not heard", "did not change"
    elif role not in asset.waveform_roles:
        yield "silent", ""
    elif observations[owners[0]].nodes[tag].rate_hz is None:
        yield "undecoded", "has no sample rate: set rate_hz in its server's opcua entry"
    else:
        yield "not heard", ""
