"""The `plantwatch-trainer` command. Each module here holds one subcommand, as `command`."""

import click

from edge_agent import __version__
from edge_agent.cli.group import LazyGroup


@click.group(
    cls=LazyGroup,
    package=__name__,
    missing_hint='Install the trainer from a checkout: pip install ".[trainer]"',
)
@click.version_option(__version__)
def main() -> None:
    """Train and evaluate Plantwatch's models."""
