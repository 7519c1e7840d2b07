"""Classifies all notes, and labels the recordings in the time range that each note covers."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from edge_agent.core.signals import Floats
from trainer.hub.corrections import GROUP_REASON
from trainer.hub.note_store import HubNote
from trainer.hub.store import Store
from trainer.tll import labels
from trainer.tll.analyzer import MAX_NOTES, NoteAnalyzer
from trainer.tll.projection import MAX_POINTS, compute_projection
from trainer.tll.taxonomy import ALL_KINDS, Group, NoteClassification, Phase


def relabel(store: Store) -> str:
    """Recompute the note classifications and recording labels, and return a summary."""
    config = store.config.notes
    notes = store.note_store.load_notes()[-MAX_NOTES:]
    analyzer = NoteAnalyzer(config.model, config.glossaries)
    analysis = analyzer.analyze([stored.note.text for stored in notes])
    positions = _project_notes(analysis.vectors).tolist()
    rows = list(zip(notes, analysis.classifications, positions, strict=True))
    store.note_store.save_analysis(
        {
            stored.number: _serialize_classification(original, position)
            for stored, original, position in rows
        },
        {cluster.id: cluster.name for cluster in analysis.clusters},
    )
    _, (corrected, _) = store.note_store.load_analysis()
    entries = store.recordings.list_metadata()
    label_inputs = (
        [_convert_note(stored) for stored in notes],
        [_apply_fields(original, corrected[stored.number]) for stored, original, _ in rows],
        [
            labels.Recording(_build_asset_key(*entry.asset.split("/", 1)), entry.time_s, entry.kind)
            for entry in entries
        ],
    )
    label_rows = [
        (entry.number, label.label, int(label.note_id))
        for entry, training_label, other_label in zip(
            entries,
            labels.label_recordings(*label_inputs),
            labels.label_other_faults(*label_inputs),
            strict=True,
        )
        if (label := training_label or other_label)
    ]
    store.recordings.relabel(label_rows)
    return (
        f"Read {len(notes):,} notes, which label "
        f"{len(label_rows):,} of {len(entries):,} recordings."
    )


def _project_notes(vectors: Floats) -> Floats:
    """Project `vectors` to two dimensions.

    t-SNE is slow above MAX_POINTS, so it then projects a subset, and every vector takes the
    position of its nearest neighbour in that subset.
    """
    if len(vectors) <= MAX_POINTS:
        return compute_projection(vectors)
    subset = vectors[np.linspace(0, len(vectors) - 1, MAX_POINTS, dtype=int)]
    return compute_projection(subset)[pairwise_distances_argmin(vectors, subset)]


def _serialize_classification(
    classification: NoteClassification, position: list[float]
) -> dict[str, Any]:
    fields = {key: getattr(classification, key) for key in ("cluster", "group", "phase", "reason")}
    x, y = (round(coordinate, 4) for coordinate in position)
    return fields | {"confidence": round(classification.confidence, 3), "x": x, "y": y}


def _apply_fields(original: NoteClassification, fields: dict[str, Any]) -> NoteClassification:
    """Return `original` with the corrections in its stored `fields`."""
    corrected = replace(original, phase=Phase(fields["phase"]))
    if fields["reason"] != GROUP_REASON:
        return corrected
    group = Group(fields["group"])
    other_faults = original.other_faults if group is Group.OTHER else {}
    return replace(
        corrected, group=group, confidence=1.0, recording_kinds=ALL_KINDS, other_faults=other_faults
    )


def _build_asset_key(agent: str, asset: str) -> str:
    return f"{agent}/{asset.casefold()}"  # asset ids in notes are case-insensitive


def _convert_note(stored: HubNote) -> labels.Note:
    note, alarm = stored.note, stored.note.alarm
    asset = _build_asset_key(stored.agent, note.asset)
    event_s, fault = (alarm.ts_ms / 1000, alarm.fault) if alarm else (None, None)
    return labels.Note(str(stored.number), asset, note.ts, note.verdict, event_s, fault)
