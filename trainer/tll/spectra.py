"""Log spectra of labelled recordings, for the report's views."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import welch

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Capture, Floats, TrendRecord
from edge_agent.files import ReadOptions, parse_numbers, read_recordings, read_table
from edge_agent.files.table_readers import find_column
from trainer.tll.labels import Note
from trainer.tll.projection import MAX_POINTS

SEGMENT_LENGTH = 256


@dataclass(frozen=True, slots=True, eq=False)
class LabelledSpectrum:
    file: str
    note_index: int
    log_power: Floats


def compute_labelled_spectra(manifest_path: Path, notes: Sequence[Note]) -> list[LabelledSpectrum]:
    """Compute spectra for up to MAX_POINTS recordings labelled by `notes`. A loop uses its PV."""
    index_by_id = {note.id: index for index, note in enumerate(notes)}
    table = read_table(manifest_path)
    table = table.filter(table["note_id"].is_in(list(index_by_id)))
    table = table.sample(min(table.height, MAX_POINTS), seed=0)
    rate_column = find_column(table, "sample_rate_hz")
    rates = parse_numbers(table[rate_column]) if rate_column else np.full(table.height, np.nan)
    files = table[find_column(table, "file") or "file"]
    spectra = []
    for file, note_id, rate in zip(files, table["note_id"], rates, strict=True):
        options = ReadOptions(rate_hz=rate if rate > 0 else None)
        recording = read_recordings(manifest_path.parent / file, options)[0]
        if isinstance(recording, TrendRecord):
            raise PlantwatchError(f"{file} holds scalar trends, which have no spectrum")
        signal = recording.samples[:, 0] if isinstance(recording, Capture) else recording.pv
        signal = signal[np.isfinite(signal)].astype(np.float64)
        padded_signal = np.pad(signal, (0, max(SEGMENT_LENGTH - len(signal), 0)))
        _, power = welch(padded_signal, nperseg=SEGMENT_LENGTH)
        log_power = np.log10(power / (power.sum() or 1) + 1e-9)
        spectra.append(LabelledSpectrum(file, index_by_id[note_id], log_power))
    return spectra
