"""`plantwatch notify`."""

import asyncio
from pathlib import Path

import click

from edge_agent.cli.options import config_option
from edge_agent.core.errors import PlantwatchError


@click.command("notify")
@config_option
@click.option("--name", help="One destination, by its `name` or its number. [default: all]")
def command(path: Path, name: str | None) -> None:
    """Send a test message to the configured notification destinations."""
    from edge_agent.config.agent import load_config
    from edge_agent.sinks.notifications.channels import create_channel
    from edge_agent.sinks.notifications.messages import MessageBuilder

    config = load_config(path)
    destinations = config.notifications_by_name
    if not destinations:
        raise PlantwatchError(f"{path} has no `notifications`")
    name = name and f"notification_{name.removeprefix('notification_')}"
    if name and name not in destinations:
        raise PlantwatchError(f"no destination is named {name}: use {', '.join(destinations)}")
    text = f"This is a test from the agent {config.agent}. No action is needed."
    message = MessageBuilder(config).build_announcement("test", "Plantwatch test message", text)
    has_failed = False
    for destination in [name] if name else destinations:
        try:
            asyncio.run(create_channel(destinations[destination]).send_message(message))
            click.echo(f"{destination}: sent")
        except PlantwatchError as error:
            click.echo(f"{destination}: {error}", err=True)
            has_failed = True
    if has_failed:
        raise click.exceptions.Exit(1)
