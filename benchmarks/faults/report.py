"""Helpers for the fault-injection runs. A result named lost_* or wrong_* must be zero."""

import os
import shutil
from pathlib import Path

import click


def find_mosquitto() -> str:
    if path := shutil.which("mosquitto", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin"):
        return path
    raise click.ClickException("mosquitto is not installed")


def get_memory_mb() -> float:
    """Return this process's resident memory."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def find_failures(results: dict) -> dict:
    return {
        name: value
        for name, value in results.items()
        if name.startswith(("lost_", "wrong_")) and value
    }


def print_report(results: dict) -> None:
    for name, value in results.items():
        click.echo(f"{name.replace('_', ' ')}: {value}")
    if failed := find_failures(results):
        raise click.ClickException(f"results that must be zero: {', '.join(failed)}")
