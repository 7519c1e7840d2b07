"""Options of the commands that read files, passed to each as one `read_options` argument."""

import functools
import math
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from edge_agent.core.durations import parse_duration
from edge_agent.files.options import ReadOptions

Command = Callable[..., Any]
Options = list[Callable[[Command], Command]]


def _parse_positive_number(text: str) -> float:
    if not 0 < (number := float(text)) < math.inf:
        raise ValueError(f"{text} is not a number above 0")
    return number


model_option = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="BUNDLE",
    help="A trained model to use instead of the starter model.",
)
_TABLE_OPTIONS: Options = [
    click.option("--sheet", metavar="NAME", help="The Excel sheet to read."),
    click.option(
        "--encoding", metavar="NAME", help="The text encoding, such as cp1252, if not Unicode."
    ),
    click.option(
        "--decimal",
        type=click.Choice([".", ","]),
        help="The decimal separator, if 1,234 is ambiguous.",
    ),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
        help="The date order, if dates such as 01/02/2024 are ambiguous.",
    ),
    click.option(
        "--timezone", metavar="ZONE", help="The zone of local times, such as Europe/Stockholm."
    ),
]
_RECORDING_OPTIONS: Options = [
    click.option("--time", metavar="COL", help="The time column."),
    click.option(
        "--from",
        "from_time",
        metavar="TIME",
        help="Skip samples before this date, or this duration since the first sample, such as 2h.",
    ),
    click.option(
        "--to", "to_time", metavar="TIME", help="Skip samples after this date or duration."
    ),
    click.option("--op", metavar="COL", help="Loops: the controller output's column or tag."),
    click.option("--pv", metavar="COL", help="Loops: the process value's column or tag."),
    click.option("--sp", metavar="COL", help="Loops: the set point's column or tag."),
    click.option(
        "--position", metavar="COL", help="Loops: the measured valve position's column or tag."
    ),
    click.option("--mode", metavar="COL", help="Loops: the controller mode's column or tag."),
    click.option(
        "--auto-mode",
        "auto_modes",
        metavar="VALUE",
        multiple=True,
        help="Loops: a mode that means automatic, if not AUTO or CAS. Repeatable.",
    ),
    click.option("--loop", metavar="NAME", help="Loops: one loop of a file that has several."),
    click.option(
        "--period",
        "period_s",
        type=parse_duration,
        metavar="10s",
        help="Loops: the sampling period, if not the time column's.",
    ),
    click.option(
        "--rate",
        "rate_hz",
        type=_parse_positive_number,
        metavar="HZ",
        help="Vibration: sample rate.",
    ),
    click.option("--rpm", type=_parse_positive_number, metavar="N", help="Vibration: shaft speed."),
    click.option(
        "--channel",
        type=click.IntRange(min=0),
        metavar="N",
        help="Vibration: one channel, counted from 0.",
    ),
    click.option(
        "--unit",
        type=click.Choice(["g", "m/s2", "mm/s2", "mm/s", "in/s"]),
        help="Vibration: the samples' unit, for velocity in mm/s.",
    ),
    click.option("--velocity", metavar="COL", help="Trends: the RMS velocity's column or tag."),
    click.option(
        "--acceleration", metavar="COL", help="Trends: the RMS acceleration's column or tag."
    ),
    click.option("--temperature", metavar="COL", help="Trends: the temperature's column or tag."),
]


def add_table_options(command: Command) -> Command:
    """Add the options of a command that reads generic tables."""
    return _add_options(command, _TABLE_OPTIONS)


def add_file_options(command: Command) -> Command:
    """Add the options of a command that reads recordings."""
    return _add_options(command, _RECORDING_OPTIONS + _TABLE_OPTIONS)


def _add_options(command: Command, options: Options) -> Command:
    names = [field.name for field in fields(ReadOptions)]
    if options is _TABLE_OPTIONS:  # the command may define its own --time or --unit
        names = names[: len(_TABLE_OPTIONS)]

    @functools.wraps(command)
    def call_with_read_options(*args: Any, **kwargs: Any) -> Any:
        values = {name: value for name in names if (value := kwargs.pop(name, None)) is not None}
        return command(*args, read_options=ReadOptions(**values), **kwargs)

    decorated: Command = call_with_read_options
    for option in reversed(options):
        decorated = option(decorated)
    return decorated
