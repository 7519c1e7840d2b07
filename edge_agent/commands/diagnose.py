"""`plantwatch diagnose`."""

import atexit
import gc
import json
from codecs import BOM_UTF8
from pathlib import Path
from typing import TYPE_CHECKING

import click

from edge_agent.cli.file_options import add_file_options, model_option
from edge_agent.cli.record_options import add_record_options
from edge_agent.core.errors import PlantwatchError

if TYPE_CHECKING:
    from edge_agent.assets.record_options import RecordOptions
    from edge_agent.files import ReadOptions
    from edge_agent.offline.results import RecordResult


def _parse_report_path(text: str) -> Path:
    path = Path(text)
    # `--report *.csv` must not overwrite the first recording.
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"expected a file name that ends in .html, not {path.name}")
    if not path.parent.is_dir():
        raise ValueError(f"directory {path.parent} does not exist")
    return path


@click.command("diagnose")
@click.argument("files", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the ranking as CSV, worst first.")
@click.option(
    "--report",
    "report_path",
    type=_parse_report_path,
    metavar="OUT.html",
    help="Also write the ranking and its plots as one printable page.",
)
@model_option
@add_record_options
@add_file_options
def command(
    files: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    report_path: Path | None,
    model: Path | None,
    record_options: "RecordOptions",
    read_options: "ReadOptions",
) -> None:
    """Diagnose the loops, waveforms or trends in files.

    Reads CSV, Excel, Parquet, MAT, HDF5, NPZ, WAV, UFF, LVM and TDMS.

    Exits with 0 for any verdict, and with 1 if a file could not be read.
    """
    if as_json and as_csv:
        raise click.UsageError("--json and --csv cannot be combined")
    _reduce_garbage_collection()
    from edge_agent.offline.diagnosis import Diagnoser
    from edge_agent.offline.listing import iter_listing_lines
    from edge_agent.offline.plant import PlantDiagnoser

    diagnoser = Diagnoser(read_options, record_options, model)
    plant = PlantDiagnoser()
    results_by_file: list[list[RecordResult]] = []
    read_errors: list[str] = []
    report = None
    if report_path:
        from edge_agent.console.report import Report

        report = Report()
    for file in files:
        try:
            diagnoses = diagnoser.diagnose_file(Path(file), file)
        except PlantwatchError as error:
            click.echo(f"Error: {error}", err=True)
            read_errors.append(str(error))
            continue
        results_by_file.append([diagnosis.result for diagnosis in diagnoses])
        plant.add_file(diagnoses)
        if report:
            for diagnosis in diagnoses:
                report.add_diagnosis(diagnosis)
        del diagnoses  # frees this file's signals before the next is read
    plant.analyse_loops()
    results_by_file = [list(map(plant.apply_role, results)) for results in results_by_file]
    results = [result for file_results in results_by_file for result in file_results]
    if as_json:
        _print_json(results_by_file)
    elif as_csv:
        _print_csv(results)
    elif results:
        click.echo("\n".join(iter_listing_lines(results, len(read_errors))))
    if report and report_path:
        report.write(report_path, results, plant.groups, read_errors)
        click.echo(f"Report: {report_path}", err=True)
    if read_errors:
        raise click.exceptions.Exit(1)


def _print_json(results_by_file: "list[list[RecordResult]]") -> None:
    from edge_agent.offline.results import describe_file

    for results in results_by_file:
        click.echo(json.dumps(describe_file(results[0].file, results)))


def _print_csv(results: "list[RecordResult]") -> None:
    from edge_agent.offline.results import rank_results
    from edge_agent.review.rows import build_record_row, encode_csv

    table = encode_csv(map(build_record_row, rank_results(results)))
    # A byte order mark would become part of the first column's name in a pipeline.
    click.echo(table.removeprefix(BOM_UTF8), nl=False)


def _reduce_garbage_collection() -> None:
    """Garbage collection during imports and at exit takes a fifth of a short run."""
    thresholds = gc.get_threshold()
    click.get_current_context().call_on_close(lambda: gc.set_threshold(*thresholds))
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
