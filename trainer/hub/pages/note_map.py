"""Builds the notes page: the scatter plot of note embeddings, and the filtered note list."""

import textwrap
from collections.abc import Sequence
from html import escape
from operator import itemgetter
from statistics import median
from typing import Any, NamedTuple

from edge_agent.pages.pagination import paginate
from edge_agent.pages.plots import GREY, INK, STEEL, Fields, Plot

MAX_PLOTTED_NOTES = 3000
MAX_CLUSTER_LABELS = 12
MAX_LISTED_CORRECTIONS = 50
_MARKERS = {
    "bearing": ("circle", INK),
    "sensor": ("square", STEEL),
    "valve": ("diamond", "#5f8575"),
    "no_fault": ("circle-open", GREY),
    "other": ("x-thin-open", GREY),
}


class NoteQuery(NamedTuple):
    search: str
    selected_note: int  # selects that note's cluster, because corrections change cluster ids
    group: str
    order: str  # "oldest" first, or else newest first
    page: int


def build_notes_context(analysis: Fields, query: NoteQuery) -> dict[str, Any]:
    search, selected_note = query.search, query.selected_note
    notes = sorted(
        analysis["notes"], key=itemgetter("ts", "number"), reverse=query.order != "oldest"
    )
    clusters = {
        cluster["id"]: cluster
        for cluster in sorted(analysis["clusters"], key=lambda cluster: -cluster["size"])
    }
    members: dict[int, list[Fields]] = {}
    for note in notes:
        members.setdefault(note["cluster"], []).append(note)
    cluster = next(
        (clusters.get(note["cluster"]) for note in notes if note["number"] == selected_note), None
    )
    matching_notes = members[cluster["id"]] if cluster else notes
    matching_notes = [note for note in matching_notes if query.group in ("", note["group"])]
    for word in set(search.casefold().split()):
        matching_notes = [
            note for note in matching_notes if word in f"{note['asset']} {note['text']}".casefold()
        ]
    plotted_notes = [note for note in notes if note["x"] is not None]
    return {
        **{key: analysis[key] for key in ("revision", "groups", "phases")},
        "clusters": clusters,
        "first_notes": {key: members[key][0]["number"] for key in clusters},
        "cluster": cluster,
        "query": query,
        "corrections": analysis["corrections"][::-1][:MAX_LISTED_CORRECTIONS],
        "listing": paginate(
            sorted(matching_notes, key=lambda note: note["number"] != selected_note), query.page
        ),
        "plots": [_plot_note_map(plotted_notes, list(clusters.values()), cluster)]
        if plotted_notes
        else [],
    }


def _plot_note_map(
    notes: Sequence[Fields], clusters: Sequence[Fields], selected_cluster: Fields | None
) -> Plot:
    step = len(notes) // MAX_PLOTTED_NOTES + 1
    traces = [
        _build_group_trace(group, members, selected_cluster)
        for group in dict.fromkeys([*_MARKERS, *(note["group"] for note in notes)])
        if (members := [note for note in notes[::step] if note["group"] == group])
    ]
    labelled_clusters = [selected_cluster] if selected_cluster else clusters[:MAX_CLUSTER_LABELS]
    layout = {
        "xaxis": {"visible": False},
        "yaxis": {"visible": False},
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "showlegend": True,
        "annotations": [_build_cluster_label(cluster, notes) for cluster in labelled_clusters],
    }
    caption = "Similar notes are close together. Click one to open its cluster."
    caption += f" One note in {step} is drawn." if step > 1 else ""
    return Plot("map", "Map of notes", caption, traces, layout, tall=True)


def _build_group_trace(
    group: str, notes: Sequence[Fields], selected_cluster: Fields | None
) -> Fields:
    symbol, colour = _MARKERS.get(group, _MARKERS["other"])
    opacity = [
        0.85 if not selected_cluster or note["cluster"] == selected_cluster["id"] else 0.2
        for note in notes
    ]
    return {
        "name": group.replace("_", " ").capitalize(),
        "x": [note["x"] for note in notes],
        "y": [note["y"] for note in notes],
        "text": [_format_label(f"{note['asset']}: {note['text']}", max_lines=4) for note in notes],
        "customdata": [f"/?note={note['number']}#notes" for note in notes],
        "mode": "markers",
        "hoverinfo": "text",
        "marker": {"symbol": symbol, "color": colour, "size": 8, "opacity": opacity},
    }


def _build_cluster_label(cluster: Fields, notes: Sequence[Fields]) -> Fields:
    members = [note for note in notes if note["cluster"] == cluster["id"]]
    position = {key: median(note[key] for note in members) for key in ("x", "y")}
    style = {"showarrow": False, "yshift": 18, "bgcolor": "#ffffffcc", "font": {"size": 11}}
    return {"text": _format_label(cluster["name"], max_lines=1)} | position | style


def _format_label(text: str, max_lines: int) -> str:
    """Wrap and escape `text`, because Plotly interprets HTML, including links, in labels."""
    wrapped = textwrap.wrap(text[:200], 36, max_lines=max_lines, placeholder="…")
    return "<br>".join(escape(line, quote=False) for line in wrapped)
