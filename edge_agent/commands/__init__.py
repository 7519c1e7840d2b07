"""The `plantwatch` command. Each module defines one subcommand, named `command`."""

import click

from edge_agent import __version__
from edge_agent.cli.group import LazyGroup


@click.group(cls=LazyGroup, package=__name__)
@click.version_option(__version__)
def main() -> None:
    """Find sticky valves, failing bearings and broken sensors."""
