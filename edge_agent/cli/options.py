"""Options and logging setup of the commands that read a configuration file."""

import logging
import os
from pathlib import Path

import click

config_option = click.option(
    "--config",
    "path",
    required=True,
    type=click.Path(path_type=Path),
    help="The YAML configuration file.",
)

agent_option = click.option(
    "--agent",
    metavar="NAME",
    envvar="PLANTWATCH_AGENT",
    help="This agent's name in the configuration's `agents`. [default: the hostname]",
)


def start_logging(level: int = logging.INFO) -> None:
    timestamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "  # journald adds one
    logging.basicConfig(level=level, format=f"{timestamp}%(levelname)s %(message)s")
