"""`plantwatch reload`."""

import os
import signal
from pathlib import Path

import click

from edge_agent.cli.options import config_option
from edge_agent.core.errors import PlantwatchError


@click.command("reload")
@config_option
@click.option("--pid", type=click.IntRange(min=1), required=True, help="The agent's process id.")
def command(path: Path, pid: int) -> None:
    """Check a configuration and its models, then make a running agent load it.

    It reads no secrets, since systemd gives a reload command no credentials. The agent checks
    those itself, and keeps its old configuration if one is unreadable.
    """
    from edge_agent.config.agent import load_config
    from edge_agent.core.health import AgentHealth
    from edge_agent.engine.detector_runner import DetectorRunner

    health = AgentHealth()
    DetectorRunner(load_config(path), health)
    if health.problems:
        raise PlantwatchError("\n".join(health.problems.values()))
    try:
        os.kill(pid, signal.SIGHUP)
    except OSError as error:
        raise PlantwatchError(f"cannot signal process {pid}: {error.strerror}") from error
