"""`plantwatch run`."""

from pathlib import Path

import click

from edge_agent.cli.options import agent_option, config_option, start_logging


@click.command("run")
@config_option
@agent_option
def command(path: Path, agent: str | None) -> None:
    """Monitor the plant until stopped. SIGHUP reloads the configuration."""
    from edge_agent.daemon.service import Service

    start_logging()
    Service(path, agent).run()
