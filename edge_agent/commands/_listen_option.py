"""The `--listen` option of the commands that capture broker traffic."""

import click

from edge_agent.core.durations import parse_duration

listen_option = click.option(
    "--listen",
    "duration_s",
    type=parse_duration,
    default="20s",
    show_default=True,
    metavar="DURATION",
    help="How long to listen: at least twice the slowest loop's period.",
)
