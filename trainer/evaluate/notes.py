"""`plantwatch-trainer evaluate notes`."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean

import click

from trainer.commands._note_options import FILE, model_option

BENCHMARK = Path(__file__).with_name("notes_benchmark.csv")


@click.command("notes")
@click.argument("file", type=FILE, default=BENCHMARK)
@click.option("--language", "languages", multiple=True, help="Use only this glossary, such as en.")
@model_option
def command(file: Path, languages: tuple[str, ...], model: str) -> None:
    """Score group and phase on FILE (text, group, phase, language), or on the benchmark notes."""
    from edge_agent.files import read_table
    from trainer.tll.analyzer import NoteAnalyzer
    from trainer.tll.note_tables import get_required_column

    table = read_table(file)
    texts, groups, phases, note_languages = (
        get_required_column(file, table, name).fill_null("").to_list()
        for name in ("text", "group", "phase", "language")
    )
    readings = NoteAnalyzer(model, languages=languages).analyze(texts).classifications
    matches_by_language = defaultdict(list)
    for reading, group, phase, language in zip(
        readings, groups, phases, note_languages, strict=True
    ):
        for key in ("all", language):
            matches_by_language[key].append((reading.group == group, reading.phase == phase))
    click.echo("language   notes  group  phase")
    for key, matches in sorted(matches_by_language.items(), key=lambda item: -len(item[1])):
        group, phase = map(fmean, zip(*matches, strict=True))
        click.echo(f"{key:9} {len(matches):6}  {group:.3f}  {phase:.3f}")
