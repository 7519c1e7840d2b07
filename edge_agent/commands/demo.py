"""`plantwatch demo`."""

import asyncio
import logging

import click

from edge_agent.cli.options import start_logging
from edge_agent.core.durations import parse_duration


@click.command("demo")
@click.option(
    "--http", metavar="HOST:PORT", help="The console's address. [default: 127.0.0.1:9464]"
)
@click.option(
    "--for", "duration_s", type=parse_duration, metavar="DURATION", help="Stop after this duration."
)
def command(http: str | None, duration_s: float | None) -> None:
    """Monitor a simulated plant, with an embedded broker on loopback. No state persists."""
    from edge_agent.demo.runner import run_demo

    start_logging(logging.ERROR)
    asyncio.run(run_demo(http, duration_s, click.echo))
