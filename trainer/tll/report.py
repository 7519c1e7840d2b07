"""Writes a self-contained HTML report: clusters, t-SNE views and low-confidence notes."""

import html
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from edge_agent.pages.rendering import create_environment, find_plotly_script
from trainer.tll.analyzer import Analysis
from trainer.tll.projection import MAX_POINTS, compute_projection
from trainer.tll.taxonomy import Group, NoteClassification, Phase

if TYPE_CHECKING:
    from trainer.tll.spectra import LabelledSpectrum

MAX_LOW_CONFIDENCE_NOTES = 50
MAX_HOVER_CHARACTERS = 100
# The Okabe-Ito palette, which is colour-blind safe. Further series vary the marker symbol.
COLOURS = ("#0072b2", "#d55e00", "#cc79a7", "#009e73", "#8c8c8c", "#e69f00", "#56b4e9", "#000000")
SYMBOLS = ("circle", "diamond", "square", "cross", "triangle-up")


def write_report(
    path: Path, source: str, analysis: Analysis, spectra: Sequence["LabelledSpectrum"] = ()
) -> None:
    classifications = analysis.classifications
    unique_rows = list(
        {note.normalized_text: row for row, note in enumerate(classifications)}.values()
    )
    views = [_build_note_view(analysis, unique_rows)]
    if spectra:
        views += _build_spectrum_views(analysis, spectra)
    unique_notes = (classifications[row] for row in unique_rows)
    by_confidence = sorted(unique_notes, key=lambda note: note.confidence)
    page = (
        create_environment(Path(__file__).parent)
        .get_template("report.html")
        .render(
            source=source,
            analysis=analysis,
            groups=list(Group),
            phases=list(Phase),
            counts=Counter((note.group, note.phase) for note in classifications),
            views=views,
            low_confidence_notes=[
                (note, note.normalized_text) for note in by_confidence[:MAX_LOW_CONFIDENCE_NOTES]
            ],
            plotly=find_plotly_script().read_text("utf-8"),
        )
    )
    try:
        path.write_text(page, "utf-8")
    except OSError as error:
        raise PlantwatchError(f"cannot write {path}: {error.strerror}") from error


def _build_note_view(analysis: Analysis, unique_rows: list[int]) -> dict[str, Any]:
    rows = np.random.default_rng(0).permutation(unique_rows)[:MAX_POINTS]
    notes = [analysis.classifications[row] for row in rows]
    caption = f"{len(rows):,} of {len(unique_rows):,} distinct notes, projected by text."
    hover_texts = [note.text for note in notes]
    return _build_view("Notes", caption, analysis, analysis.vectors[rows], notes, hover_texts)


def _build_spectrum_views(
    analysis: Analysis, spectra: Sequence["LabelledSpectrum"]
) -> list[dict[str, Any]]:
    rows = [spectrum.note_index for spectrum in spectra]
    notes = [analysis.classifications[row] for row in rows]
    hover_texts = [
        f"{spectrum.file}: {note.text}" for spectrum, note in zip(spectra, notes, strict=True)
    ]
    spectrum_vectors = _normalize_variance(np.array([spectrum.log_power for spectrum in spectra]))
    joint_vectors = np.hstack([spectrum_vectors, _normalize_variance(analysis.vectors[rows])])
    prefix = f"{len(spectra):,} recordings, coloured by their notes and projected by log spectrum"
    return [
        _build_view(title, caption, analysis, vectors, notes, hover_texts)
        for title, caption, vectors in (
            ("Spectra", f"{prefix}.", spectrum_vectors),
            ("Spectra and notes", f"{prefix} and note together.", joint_vectors),
        )
    ]


def _normalize_variance(rows: Floats) -> Floats:
    """Scale `rows` to a total variance of 1, so that concatenated features have equal weight."""
    return rows / (np.sqrt(rows.var(axis=0).sum()) or 1)


def _build_view(
    title: str,
    caption: str,
    analysis: Analysis,
    vectors: Floats,
    notes: list[NoteClassification],
    hover_texts: list[str],
) -> dict[str, Any]:
    """Plot one projection of `vectors` twice, as in the paper: coloured by cluster and by group."""
    coordinates = compute_projection(vectors).round(2)
    names = {cluster.id: f"{cluster.id} {cluster.name[:32]}" for cluster in analysis.clusters}
    group_indices = [list(Group).index(note.group) for note in notes]
    plots = [
        _build_traces(coordinates, hover_texts, [note.cluster for note in notes], names),
        _build_traces(coordinates, hover_texts, group_indices, dict(enumerate(Group))),
    ]
    return {"title": title, "caption": caption, "plots": plots}


def _build_traces(
    coordinates: Floats, hover_texts: list[str], keys: list[int], names: dict[int, str]
) -> list[dict[str, Any]]:
    """Return one Plotly trace per distinct value in `keys`."""
    rows_by_key = defaultdict(list)
    for row, key in enumerate(keys):
        rows_by_key[key].append(row)
    return [
        {
            # Plotly interprets HTML tags such as <a> in labels.
            "name": html.escape(names[key], quote=False),
            "text": [
                html.escape(hover_texts[row][:MAX_HOVER_CHARACTERS], quote=False) for row in rows
            ],
            "x": coordinates[rows, 0].tolist(),
            "y": coordinates[rows, 1].tolist(),
            "mode": "markers",
            "hoverinfo": "text",
            "marker": {
                "color": COLOURS[key % len(COLOURS)],
                "symbol": SYMBOLS[key // len(COLOURS) % len(SYMBOLS)],
                "size": 6,
                "opacity": 0.8,
            },
        }
        for key, rows in sorted(rows_by_key.items())
    ]
