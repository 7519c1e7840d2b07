"""`plantwatch report`."""

from pathlib import Path

import click

from edge_agent.cli.options import agent_option, config_option
from edge_agent.core.errors import PlantwatchError


@click.command("report")
@config_option
@agent_option
@click.option(
    "--from",
    "from_text",
    metavar="TIME",
    help="The start: an ISO 8601 date or time, or a duration before the end. [default: 7d]",
)
@click.option("--to", "to_text", metavar="TIME", help="The end. [default: now]")
@click.option(
    "--out",
    "output_path",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT.html",
    help="The page to write.",
)
def command(
    path: Path, agent: str | None, from_text: str | None, to_text: str | None, output_path: Path
) -> None:
    """Write one printable page about a period: the worst assets, and what changed.

    It reads the agent's state directory, whether or not the agent is running.
    """
    from edge_agent.config.agent import load_config
    from edge_agent.console.period_report import render_period_report, resolve_period

    if output_path.suffix.lower() not in (".html", ".htm"):  # protects the configuration file
        raise PlantwatchError(f"--out must end in .html, and is {output_path.name}")
    config = load_config(path).select_shard(agent)
    if not config.state_dir.is_dir():
        raise PlantwatchError(f"state_dir {config.state_dir} does not exist: run the agent first")
    text = render_period_report(config, *resolve_period(config, from_text, to_text))
    try:
        output_path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise PlantwatchError(f"cannot write the report {output_path}: {error.strerror}") from error
    click.echo(f"Report: {output_path}", err=True)
