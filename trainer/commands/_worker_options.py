"""The options of every command that can run jobs in parallel."""

import functools
from collections.abc import Callable
from typing import Any

import click

from trainer.workers import open_worker_pool


def add_worker_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option(
        "--workers",
        "count",
        type=click.IntRange(1, 1024),
        envvar="PLANTWATCH_WORKERS",
        metavar="N",
        help="Local processes to use. Default: one per core, up to 8.",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster instead.")
    @functools.wraps(command)
    def wrapper(*args: Any, count: int | None, scheduler: str | None, **kwargs: Any) -> None:
        with open_worker_pool(count, scheduler):
            command(*args, **kwargs)

    return wrapper
