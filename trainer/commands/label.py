"""`plantwatch-trainer label`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from edge_agent.cli.file_options import add_table_options
from edge_agent.files.options import ReadOptions
from trainer.commands import _note_options as note_options


@click.command("label")
@click.argument("notes", type=note_options.FILE)
@click.argument("recordings", type=note_options.FILE)
@click.option(
    "--out",
    "output_path",
    required=True,
    type=note_options.OUTPUT_FILE,
    help="The training manifest to write.",
)
@note_options.text_option
@click.option("--asset", default="asset", metavar="COL", help="In NOTES. Default: asset.")
@click.option("--date", default="date", metavar="COL", help="In NOTES. Default: date.")
@note_options.report_option
@note_options.clusters_option
@note_options.glossary_option
@note_options.model_option
@click.option(
    "--overrides", type=note_options.FILE, help="Corrections that the notes command saved."
)
@add_table_options
def command(
    *,
    notes: Path,
    recordings: Path,
    output_path: Path,
    text: str,
    asset: str,
    date: str,
    report: Path | None,
    clusters: int | None,
    glossaries: tuple[Path, ...],
    model: str,
    overrides: Path | None,
    read_options: ReadOptions,
) -> None:
    """Label RECORDINGS from the maintenance NOTES written about their assets.

    NOTES has the columns asset, date and text, and optionally id, verdict (confirmed, false_alarm
    or other_fault), event_time and alarm (a fault id, such as stiction). RECORDINGS is a manifest
    with the columns file, asset and time.
    """
    note_options.validate_output_paths(
        [output_path, report], [notes, recordings, overrides, *glossaries]
    )

    from edge_agent.core.errors import PlantwatchError
    from trainer.tll import note_tables
    from trainer.tll.labels import label_other_faults, label_recordings, mark_unannotated
    from trainer.tll.overrides import Overrides

    note_table = note_tables.read_notes(notes, text, asset, date, read_options)
    table, recording_list = note_tables.read_recording_list(
        recordings, replace(read_options, sheet=None)
    )
    recorded_assets = {recording.asset for recording in recording_list}
    unmatched_assets = [
        note.asset for note in note_table.notes if note.asset not in recorded_assets
    ]
    if len(unmatched_assets) == len(note_table.notes):
        raise PlantwatchError(
            f"no asset in {notes} (such as {unmatched_assets[0]!r}) is in {recordings} "
            f"(which has {recording_list[0].asset!r}): use the same asset names in both"
        )
    corrections = Overrides.load(overrides) if overrides else Overrides()

    from trainer.tll.analyzer import NoteAnalyzer

    analysis = NoteAnalyzer(model, glossaries).analyze(note_table.texts, corrections, clusters)
    labels = label_recordings(note_table.notes, analysis.classifications, recording_list)
    is_unannotated = mark_unannotated(note_table.notes, recording_list)
    other_faults = label_other_faults(note_table.notes, analysis.classifications, recording_list)
    manifest = note_tables.build_labelled_manifest(
        table, labels, other_faults, is_unannotated, note_table
    )
    recording_paths = note_tables.resolve_recording_paths(table, recordings.parent)
    note_tables.write_manifest(manifest, recording_paths, output_path)

    counts = Counter(manifest["label"].fill_null("unlabelled"))
    summary = ", ".join(f"{count:,} {name}" for name, count in counts.most_common())
    click.echo(f"Wrote {output_path}: {summary}.")
    used_note_count = manifest["note_id"].drop_nulls().n_unique()
    click.echo(f"{used_note_count:,} of {len(note_table.notes):,} notes gave labels.")
    if unmatched_assets:
        click.echo(
            f"{len(unmatched_assets):,} are about assets with no recordings, "
            f"such as {unmatched_assets[0]!r}."
        )
    if note_table.skipped_row_count:
        click.echo(f"Skipped {note_table.skipped_row_count:,} more without an asset or a date.")
    if report:
        from trainer.tll.report import write_report
        from trainer.tll.spectra import compute_labelled_spectra

        write_report(
            report, notes.name, analysis, compute_labelled_spectra(output_path, note_table.notes)
        )
