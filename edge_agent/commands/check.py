"""`plantwatch check`."""

from pathlib import Path
from typing import TYPE_CHECKING, get_args

import click

from edge_agent.cli.options import config_option
from edge_agent.commands._listen_option import listen_option
from edge_agent.core.errors import PlantwatchError

if TYPE_CHECKING:
    from edge_agent.config.agent import AgentConfig

_MAX_LINES_SHOWN = 10


@click.command("check")
@config_option
@click.option(
    "--live",
    is_flag=True,
    help="Also listen, and report silent, unmapped, bad-quality and too-coarse tags.",
)
@listen_option
@click.option(
    "--all", "show_all", is_flag=True, help=f"List every tag, not {_MAX_LINES_SHOWN} of each kind."
)
def command(path: Path, live: bool, duration_s: float, show_all: bool) -> None:
    """Check a configuration and the models, secrets and certificates that it names."""
    from edge_agent.commission.formatting import escape_control_characters, format_names
    from edge_agent.commission.routes import find_unreachable_tags
    from edge_agent.config.agent import load_config
    from edge_agent.daemon.service import check_referenced_files

    config = check_referenced_files(load_config(path))
    keys = [key for key in ("sources", "opcua") if getattr(config, key)] + ["loops", "machines"]
    counts = (f"{key}: {len(getattr(config, key)):,}" for key in keys)
    click.echo(f"{path} is valid ({', '.join(counts)}).")
    for shard in config.agents:
        click.echo(f"{shard.name} monitors {len(config.select_shard(shard.name).assets):,} assets.")
    if tags := find_unreachable_tags(config):
        click.echo(
            escape_control_characters(f"Warning: no source's topic can give {format_names(tags)}."),
            err=True,
        )
    if live:
        _check_live(config, duration_s, None if show_all else _MAX_LINES_SHOWN)


def _check_live(config: "AgentConfig", duration_s: float, max_lines: int | None) -> None:
    from edge_agent.commission.formatting import escape_control_characters
    from edge_agent.commission.live_check import NOTICES, ResultKind, check_traffic
    from edge_agent.commission.traffic_capture import capture_traffic

    results = []
    if broker := config.broker:
        listen_s = duration_s if config.sources else 0.0
        click.echo(f"Listening to {broker.url} for {listen_s:g} s; Ctrl-C ends it early.")
        traffic = capture_traffic(broker, config.subscriptions, listen_s, config.sources)
        results += check_traffic(config, traffic)
        click.echo(f"Received {len(traffic.messages):,} messages in {traffic.duration_s:.0f} s.")
    if config.opcua:
        from edge_agent.commission.opcua.live_check import check_servers

        urls = ", ".join(server.url for server in config.opcua)
        click.echo(f"Listening to {urls} for {duration_s:g} s; Ctrl-C ends it early.")
        server_results, value_count = check_servers(config, duration_s)
        results += server_results
        click.echo(f"Received {value_count:,} values.")
    for kind in get_args(ResultKind):
        if lines := [result.text for result in results if result.kind == kind]:
            click.echo(f"{kind.capitalize()} ({len(lines):,}){NOTICES.get(kind, '')}:")
            for line in lines[:max_lines]:
                click.echo(f"  {escape_control_characters(line)}")
            if max_lines and len(lines) > max_lines:
                click.echo(f"  and {len(lines) - max_lines:,} more; --all lists them")
    if problem_count := sum(result.kind not in NOTICES for result in results):
        raise PlantwatchError(f"problems with the live data: {problem_count:,}")
    click.echo("No problems with the live data.")
