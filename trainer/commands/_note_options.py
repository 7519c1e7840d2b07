"""Options and argument checks common to the commands that read notes."""

from pathlib import Path

import click

from trainer.tll.taxonomy import DEFAULT_MODEL

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

model_option = click.option(
    "--model",
    default=DEFAULT_MODEL,
    help="A sentence-transformers model, by name or directory. Default: a multilingual MiniLM.",
)
glossary_option = click.option(
    "--glossary", "glossaries", type=FILE, multiple=True, help="Your site's own terms, as YAML."
)
text_option = click.option(
    "--text", default="text", metavar="COL", help="The column of notes. Default: text."
)
clusters_option = click.option(
    "--clusters",
    type=click.IntRange(1, 1000),
    help="The cluster count. Default: the square root of the number of distinct notes, up to 30.",
)
report_option = click.option(
    "--report", type=OUTPUT_FILE, help="Write t-SNE views, as one HTML file."
)


def validate_output_paths(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Reject an output path that has no parent directory, or equals another input or output."""
    used_paths = {path.resolve() for path in inputs if path}
    for path in filter(None, outputs):
        if path.resolve() in used_paths:
            raise click.UsageError(f"{path} would be overwritten: choose another name")
        if not path.absolute().parent.is_dir():
            raise click.UsageError(f"cannot write {path}: there is no directory {path.parent}")
        used_paths.add(path.resolve())
