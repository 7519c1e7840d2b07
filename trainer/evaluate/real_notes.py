"""`plantwatch-trainer evaluate real-notes`."""

from pathlib import Path

import click
import yaml

from trainer.commands._note_options import model_option
from trainer.evaluate._options import data_option
from trainer.tll.taxonomy import Group

LABELS_PATH = Path(__file__).with_name("real_notes_labels.yaml")
SCORED_GROUPS = (Group.BEARING, Group.SENSOR)


def load_labelled_notes(data_directory: Path, split: str) -> list[tuple[str, Group]]:
    from edge_agent.files import read_table

    notes = []
    for source in yaml.safe_load(LABELS_PATH.read_bytes()):
        if source["split"] == split:
            texts = read_table(data_directory / source["file"])[source["column"]].fill_null("")
            groups = {row: group for group in SCORED_GROUPS for row in source[group]}
            rows = source["rows"]
            notes += [
                (texts[row - 1], groups.get(row, Group.OTHER))
                for row in range(rows["first"], rows["last"] + 1, rows["step"])
            ]
    return notes


@click.command("real-notes")
@data_option
@click.option("--development", is_flag=True, help="Use the sources that are reserved for tuning.")
@model_option
def command(data: Path, development: bool, model: str) -> None:
    """Precision and recall of the bearing and sensor groups on real work orders."""
    from trainer.tll.analyzer import NoteAnalyzer
    from trainer.tll.labels import MIN_CONFIDENCE

    notes = load_labelled_notes(data, "development" if development else "test")
    results = NoteAnalyzer(model).analyze([text for text, _ in notes]).classifications
    click.echo(f"{len(notes):,} notes\ngroup    min confidence  precision        recall")
    for group in SCORED_GROUPS:
        expected = {index for index, (_, label) in enumerate(notes) if label is group}
        for min_confidence in (0, MIN_CONFIDENCE):
            predicted = {
                index
                for index, result in enumerate(results)
                if result.group is group and result.confidence >= min_confidence
            }
            true_count = len(expected & predicted)
            precision, recall = (
                f"{true_count / max(len(indices), 1):.3f} ({true_count}/{len(indices)})"
                for indices in (predicted, expected)
            )
            click.echo(f"{group:8} {min_confidence:14.1f}  {precision:16} {recall}")
