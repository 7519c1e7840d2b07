"""`plantwatch-trainer notes`."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edge_agent.cli.file_options import add_table_options
from edge_agent.files.options import ReadOptions
from trainer.commands import _note_options as note_options
from trainer.tll.taxonomy import Group, NoteClassification, Phase

if TYPE_CHECKING:
    from trainer.tll.analyzer import Analysis

Edit = tuple[list[int], dict[str, str]]  # cluster ids, and the pin fields to set on them


@click.command("notes")
@click.argument("file", type=note_options.FILE)
@note_options.text_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each row.")
@click.option(
    "--explain",
    is_flag=True,
    help="Like --json, with each note's normalized text, confidence and reason.",
)
@note_options.report_option
@note_options.clusters_option
@note_options.glossary_option
@note_options.model_option
@click.option(
    "--overrides", type=note_options.OUTPUT_FILE, help="The YAML file that stores your corrections."
)
@click.option("--rename", multiple=True, metavar="N=NAME", help="Rename cluster N.")
@click.option("--assign", multiple=True, metavar="N=GROUP", help="Put cluster N in a group.")
@click.option("--merge", multiple=True, metavar="N,M", help="Join clusters.")
@add_table_options
def command(
    *,
    file: Path,
    text: str,
    as_json: bool,
    explain: bool,
    report: Path | None,
    clusters: int | None,
    glossaries: tuple[Path, ...],
    model: str,
    overrides: Path | None,
    rename: tuple[str, ...],
    assign: tuple[str, ...],
    merge: tuple[str, ...],
    read_options: ReadOptions,
) -> None:
    """Cluster the maintenance notes in FILE, and find each one's group and phase.

    FILE is a CSV, Excel or Parquet table. The groups are bearing, sensor (cables too), valve,
    no_fault and other. The phases are found, planned and repaired.
    """
    edits = _parse_edits(merge, rename, assign)
    if edits and overrides is None:
        raise click.UsageError("--rename, --assign and --merge need --overrides FILE to store them")
    note_options.validate_output_paths([report, overrides], [file, *glossaries])

    from trainer.tll.note_tables import read_texts
    from trainer.tll.overrides import Overrides

    texts = read_texts(file, text, read_options)
    corrections = Overrides()
    if overrides and (overrides.exists() or not edits):  # only an edit may create the file
        corrections = Overrides.load(overrides)

    from trainer.tll.analyzer import NoteAnalyzer

    analyzer = NoteAnalyzer(model, glossaries)
    analysis = analyzer.analyze(texts, corrections, clusters)
    if edits and overrides:
        for cluster_ids, fields in edits:
            corrections = corrections.pin(analysis.get_cluster_texts(*cluster_ids), **fields)
        corrections.save(overrides)
        analysis = analyzer.analyze(texts, corrections, clusters)
    if report:
        from trainer.tll.report import write_report

        write_report(report, file.name, analysis)
    if as_json or explain:
        lines = [_format_json(note, explain=explain) for note in analysis.classifications]
    else:
        lines = _format_summary(analysis)
    click.echo("\n".join(lines))


def _parse_edits(
    merge: tuple[str, ...], rename: tuple[str, ...], assign: tuple[str, ...]
) -> list[Edit]:
    """Parse the edit options. Merges are last, so they inherit newly set names and groups."""
    syntaxes = [
        (rename, r"(\d+)=(?P<name>.+)", "--rename '3=Loose cables'"),
        (assign, rf"(\d+)=(?P<group>{'|'.join(Group)})", f"--assign 3={'|'.join(Group)}"),
        (merge, r"(\d+(?:,\d+)+)", "--merge 3,5"),
    ]
    edits = []
    for arguments, pattern, example in syntaxes:
        for argument in arguments:
            if not (match := re.fullmatch(pattern, argument)):
                raise click.UsageError(f"cannot parse {argument!r}: write it like {example}")
            edits.append(([int(number) for number in match[1].split(",")], match.groupdict()))
    return edits


def _format_json(note: NoteClassification, *, explain: bool) -> str:
    fields: dict[str, Any] = {
        "text": note.text,
        "cluster": note.cluster,
        "group": note.group,
        "phase": note.phase,
    }
    if explain:
        fields |= {
            "plain": note.normalized_text,
            "confidence": note.confidence,
            "reason": note.reason,
        }
    return json.dumps(fields)


def _format_summary(analysis: "Analysis") -> list[str]:
    counts = Counter((note.group, note.phase) for note in analysis.classifications)
    lines = [f"{'group':9}" + "".join(f"{phase:>10}" for phase in Phase)]
    lines += [
        f"{group:9}" + "".join(f"{counts[group, phase]:10,}" for phase in Phase) for group in Group
    ]
    lines += ["", f"cluster   notes  {'group':9} {'name':40} typical note"]
    for cluster in analysis.clusters:
        marked_id = f"{'*' if cluster.pinned else ''}{cluster.id}"
        description = f"{cluster.name[:40]:40} {cluster.examples[0][:50]}"
        printable = "".join(char if char.isprintable() else " " for char in description)
        lines.append(f"{marked_id:>7} {cluster.size:7,}  {cluster.group:9} {printable}")
    if any(cluster.pinned for cluster in analysis.clusters):
        lines.append("* has an override")
    return lines
