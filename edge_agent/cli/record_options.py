"""Options that describe the recorded asset, passed to a command as one `record_options`."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


def _parse_fault_orders(text: str) -> list[float]:
    orders = [float(part) for part in text.split(",")]
    if len(orders) != 4 or not all(0 < order < math.inf for order in orders):
        raise ValueError("give four numbers above 0, such as 3.5848,5.4152,2.3568,0.3983")
    if orders[3] >= 1:
        raise ValueError("give multiples of shaft speed, not Hz; FTF comes last and is below 1")
    return orders


def add_record_options(command: Callable[..., Any]) -> Callable[..., Any]:
    @click.option(
        "--orders",
        type=_parse_fault_orders,
        metavar="BPFO,BPFI,BSF,FTF",
        help="Vibration: the bearing's fault frequencies, in multiples of shaft speed.",
    )
    @click.option("--bearing", metavar="NUMBER", help="Vibration: a bearing such as 6205-2RS.")
    @click.option(
        "--bearing-catalogue",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="CSV",
        help="Vibration: the site's own bearings, for --bearing.",
    )
    @click.option(
        "--iso-group",
        type=click.Choice(["1", "2"]),
        help="ISO 20816-3 zones: 1 above 300 kW, 2 below. [default: 2]",
    )
    @click.option(
        "--foundation",
        type=click.Choice(["rigid", "flexible"]),
        help="ISO 20816-3 zones: the machine's support. [default: flexible]",
    )
    @functools.wraps(command)
    def run_command(*args: Any, **kwargs: Any) -> Any:
        from edge_agent.assets.record_options import create_record_options  # loads numpy

        names = ("orders", "bearing", "bearing_catalogue", "iso_group", "foundation")
        try:
            options = create_record_options(**{name: kwargs.pop(name) for name in names})
        except ValueError as error:
            raise click.UsageError(str(error)) from error
        return command(*args, record_options=options, **kwargs)

    return run_command
