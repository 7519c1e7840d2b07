"""Selects the one recording that represents an episode."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from edge_agent.assets.recording import Recording
from edge_agent.cases.episodes import DAY_S, Episode
from edge_agent.cases.signatures import build_feature_matrix, compute_signatures
from edge_agent.core.signals import Floats
from edge_agent.hub_protocol.cases import Signature

LOOKBACK_S = 5 * DAY_S  # before a note, or before the alarm that it refers to
EVIDENCE_TOLERANCE_S = 3600  # between an alarm's time and that of its evidence
MAX_CANDIDATES = 50  # of the evidence, and of the routine recordings of all points
MIN_CANDIDATES_PER_POINT = 10
# Without a fault, a point's recording at this quantile of the distance from their median must be
# this many times further than the median recording. One odd recording therefore does not count.
OUTLIER_QUANTILE, MIN_OUTLIER_RATIO = 0.92, 2.2
MIN_OUTLIER_SET_SIZE = 10
# A feature's spread is this quantile of its absolute deviation, plus the minimum.
SPREAD_QUANTILE, MIN_SPREAD = 0.3, 1e-3


class RecordingEntry(NamedTuple):
    """A stored recording without its signals."""

    number: int
    point: str
    time_s: float
    is_evidence: bool


def list_candidates(episode: Episode, entries: Sequence[RecordingEntry]) -> list[int]:
    """The numbers of the asset's `entries` that may show the episode's problem."""
    if not entries:
        return []
    ends_s = [
        note.alarm.ts_ms / 1000 + EVIDENCE_TOLERANCE_S if note.alarm else note.ts
        for note in episode.notes
    ]
    times_s = np.array([entry.time_s for entry in entries])
    is_covered = np.zeros(len(entries), bool)
    for end_s in set(ends_s):
        is_covered |= (end_s - LOOKBACK_S <= times_s) & (times_s <= end_s)
    evidence: list[int] = []
    numbers_by_point: dict[str, list[int]] = defaultdict(list)
    for entry in sorted(compress(entries, is_covered)):
        (evidence if entry.is_evidence else numbers_by_point[entry.point]).append(entry.number)
    candidates = evidence[-MAX_CANDIDATES:]
    for numbers in numbers_by_point.values():
        count = min(
            max(MAX_CANDIDATES // len(numbers_by_point), MIN_CANDIDATES_PER_POINT), len(numbers)
        )
        candidates += [numbers[index] for index in np.linspace(-1, -len(numbers), count, dtype=int)]
    return candidates


def select_recording(
    recordings: Sequence[Recording], event_ids: Collection[str] = ()
) -> tuple[Recording, Signature] | None:
    """The most representative abnormal recording, or None if all `recordings` look normal.

    By precedence: the evidence of one of `event_ids`, the evidence of any alarm, a recording with
    the most frequent fault, and an outlier.
    """
    evidence = [item for item in recordings if item.event_id]
    evidence = [item for item in evidence if item.event_id in event_ids] or evidence
    recordings = evidence or recordings
    signatures = compute_signatures(recordings)
    by_fault, by_point = defaultdict(list), defaultdict(list)
    for pair in zip(recordings, signatures, strict=True):
        recording, signature = pair
        by_point[signature.space, recording.point].append(pair)
        if signature.fault or evidence:
            by_fault[signature.space, signature.fault, signature.diagnosis].append(pair)
    if by_fault:
        pairs = max(by_fault.values(), key=len)
        return pairs[np.linalg.norm(_compute_deviations(pairs), axis=1).argmin()]
    outlier, max_ratio = None, MIN_OUTLIER_RATIO
    for pairs in by_point.values():
        if len(pairs) < MIN_OUTLIER_SET_SIZE:
            continue
        deviations = np.abs(_compute_deviations(pairs))
        spreads = np.quantile(deviations, SPREAD_QUANTILE, axis=0) + MIN_SPREAD
        distances = np.linalg.norm(deviations / spreads, axis=1)
        index = np.argsort(distances)[int(OUTLIER_QUANTILE * (len(pairs) - 1))]
        if (ratio := distances[index] / max(np.median(distances), 1)) >= max_ratio:
            outlier, max_ratio = pairs[index], ratio
    return outlier


def _compute_deviations(pairs: Sequence[tuple[Recording, Signature]]) -> Floats:
    """Each signature's features minus their medians."""
    matrix = build_feature_matrix([signature for _, signature in pairs])
    deviations: Floats = matrix - np.median(matrix, axis=0)
    return deviations
