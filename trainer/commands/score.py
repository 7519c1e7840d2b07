"""`plantwatch-trainer score`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge_agent.cli.file_options import add_file_options, model_option
from edge_agent.cli.record_options import add_record_options
from edge_agent.core.errors import PlantwatchError
from trainer.commands._worker_options import add_worker_options
from trainer.workers import map_in_workers

if TYPE_CHECKING:
    from edge_agent.assets.record_options import RecordOptions
    from edge_agent.files import ReadOptions
    from edge_agent.offline.diagnosis import Diagnoser


@click.command("score")
@click.argument("archive", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--match", default="*", metavar="'*.csv'", help="Which files. Default: all.")
@model_option
@add_record_options
@add_file_options
@add_worker_options
def command(
    archive: Path,
    match: str,
    model: Path | None,
    record_options: "RecordOptions",
    read_options: "ReadOptions",
) -> None:
    """Print the line of `plantwatch diagnose --json` for each file in the ARCHIVE directory.

    A cluster's workers must mount the directory at the same path. Exits with 1 if a file could
    not be read.
    """
    from edge_agent.offline.diagnosis import Diagnoser

    diagnoser = Diagnoser(read_options, record_options, model)
    archive = archive.resolve()
    relative_paths = (path.relative_to(archive) for path in archive.rglob("*") if path.is_file())
    names = sorted(
        name for name in relative_paths if name.match(match or "*") and not _is_hidden(name)
    )
    if not names:
        raise PlantwatchError(f"no file under {archive} matches {match}")
    any_failed = False
    for line in map_in_workers(partial(_score_file, diagnoser, archive), names, may_be_short=True):
        failed = isinstance(line, PlantwatchError)
        click.echo(f"Error: {line}" if failed else line, err=failed)
        any_failed |= failed
    if any_failed:
        raise click.exceptions.Exit(1)


def _is_hidden(name: Path) -> bool:
    return any(part.startswith(".") for part in name.parts)


def _score_file(diagnoser: "Diagnoser", archive: Path, name: Path) -> str | PlantwatchError:
    from edge_agent.offline.results import describe_file

    try:
        diagnoses = diagnoser.diagnose_file(archive / name, str(name))
        return json.dumps(describe_file(str(name), (item.result for item in diagnoses)))
    except PlantwatchError as error:
        return error
